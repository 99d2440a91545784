// Pan and zoom for any picture. Zooming draws the picture for a larger size, so that detail appears and text stays
// as it is. A plain wheel and a swipe up or down are left to the page.

import { msg, type Words } from "../core/msg.js";
import { html, nothing, svg, type TemplateResult } from "../text/templates.js";
import type { Context, Size } from "./context.js";
import { icon } from "./icons.js";
import { pointOf } from "./pointer.js";
import { clamp, distance, type Patch, type Point, towards } from "./wires.js";

/** The buttons have a strip of their own beside the picture, so that they cover nothing. */
const STRIP = 28;
const STEP = 2;
/** During a gesture the last drawing is only stretched. It is drawn anew after this long a pause. */
const SETTLE_MS = 120;
/** A pointer that moves less than this is still a click. */
const SLOP = 5;
const ARROWS: Record<string, Point> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** What to draw. It stays the same object until the picture has to be drawn anew. */
export interface Viewport {
  /** The size to draw the picture for. */
  size: Size;
  /** What is in sight of that, and the part that may come into sight before the next drawing. The rest can be left out. */
  sight: Patch;
  part: Patch;
}

const onAxes = (each: (axis: 0 | 1) => number): Point => [each(0), each(1)];
const sizeOf = ([width, height]: Point): Size => ({ width, height });

export class Zoom {
  /** How many times wider and taller the picture can get. It is asked only once somebody zooms. */
  growth: () => Point = () => [4, 4];
  /** What the buttons and keys zoom in on, given the middle of what is in sight. The middle of a ring is empty. */
  aim = (middle: Point): Point => middle;
  #redraw = (): void => {};
  #subject: unknown;
  #frame: Point = [0, 0];
  #scale = 1;
  #factors: Point = [1, 1];
  /** The share of the picture that is to the left of the frame, and above it. */
  #corner: Point = [0, 0];
  #viewport: Viewport | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #pointers = new Map<number, Point>();
  #isDragged = false;

  static readonly #all = new WeakMap<object, Map<string, Zoom>>();

  /** The zoom of the part with this `data-measure`. It starts afresh when `subject` changes. */
  static of(context: Context, name: string, subject: unknown): Zoom {
    // An element has one transport for life, and a new context for each drawing.
    const zooms = Zoom.#all.get(context.transport) ?? new Map<string, Zoom>();
    const zoom = zooms.get(name) ?? new Zoom();
    Zoom.#all.set(context.transport, zooms.set(name, zoom));
    const { width, height } = context.sizeOf(name);
    const frame: Point = [Math.max(0, width - STRIP), height];
    if (subject !== zoom.#subject) [zoom.#scale, zoom.#factors, zoom.#corner] = [1, [1, 1], [0, 0]];
    if (subject !== zoom.#subject || distance(frame, zoom.#frame) > 0) zoom.#viewport = undefined;
    [zoom.#subject, zoom.#frame, zoom.#redraw] = [subject, frame, () => context.show({})];
    return zoom;
  }

  /** The size of the picture when all of it is in sight. */
  get frame(): Size {
    return sizeOf(this.#frame);
  }

  get viewport(): Viewport {
    if (this.#viewport) return this.#viewport;
    const [frame, whole] = [this.#frame, this.#whole];
    const start = onAxes((axis) => this.#corner[axis] * whole[axis]);
    const patch = (margin: number): Patch => {
      const from = onAxes((axis) => Math.max(0, start[axis] - margin * frame[axis]));
      const to = onAxes((axis) => Math.min(whole[axis], start[axis] + (1 + margin) * frame[axis]));
      return { centre: towards(from, to, 0.5), size: sizeOf(onAxes((axis) => to[axis] - from[axis])) };
    };
    this.#viewport = { size: sizeOf(whole), sight: patch(0), part: patch(0.35) };
    return this.#viewport;
  }

  /** Where a pointer is in the picture as it was drawn. */
  pointOf(event: MouseEvent): Point {
    const [point, whole, { size }] = [this.#inFrame(event), this.#whole, this.viewport];
    return onAxes(
      (axis) => (this.#corner[axis] + point[axis] / whole[axis]) * (axis ? size.height : size.width),
    );
  }

  /** Goes inside the picture's `svg`, round all that was drawn for the viewport. */
  moved(content: unknown): unknown {
    const [whole, { size }] = [this.#whole, this.viewport];
    const [x, y] = onAxes((axis) => -this.#corner[axis] * whole[axis]);
    return svg`<g transform="matrix(${whole[0] / size.width || 1} 0 0 ${whole[1] / size.height || 1} ${x} ${y})">${content}</g>`;
  }

  /** Goes round the picture's `svg`, and adds the buttons. */
  framed(picture: TemplateResult): TemplateResult {
    const isZoomed = this.#scale > 1;
    const button = (label: Words, name: "plus" | "minus" | "fit", key: string): TemplateResult =>
      html`<button class="quiet" aria-label=${label} title=${isZoomed ? msg`${label} (${key}). Drag the picture, or press Shift and an arrow key, to move it.` : msg`${label} (${key}, or Ctrl and the wheel)`} @click=${(event: Event) => this.#press(key, event)}>${icon(name)}</button>`;
    return html`<div class="zoom" ?data-zoomed=${isZoomed} @keydown=${this.#onKey}>
      <div class="zoom-frame" @wheel=${this.#onWheel} @touchmove=${this.#onTouch} @click=${this.#onClick} @pointerdown=${this.#onDown} @pointermove=${this.#onMove} @pointerup=${this.#onUp} @pointercancel=${this.#onUp}>${picture}</div>
      <div class="zoom-buttons">${button(msg`Zoom in`, "plus", "+")}${isZoomed ? [button(msg`Zoom out`, "minus", "-"), button(msg`Show all`, "fit", "0")] : nothing}</div>
    </div>`;
  }

  get #whole(): Point {
    return onAxes((axis) => this.#frame[axis] * this.#factors[axis]);
  }

  #inFrame(event: MouseEvent): Point {
    return pointOf(event, this.#frame[0]);
  }

  /** Enlarges the picture, and moves what was at one point of the frame to another. */
  #move(times: number, from: Point, to: Point, isGesture: boolean): void {
    const before = this.#whole;
    if (times !== 1) {
      const most = this.growth();
      this.#scale = clamp(this.#scale * times, 1, Math.max(...most));
      this.#factors = onAxes((axis) => Math.min(this.#scale, most[axis]));
    }
    const after = this.#whole;
    this.#corner = onAxes((axis) =>
      clamp(
        this.#corner[axis] + (from[axis] / before[axis] - to[axis] / after[axis] || 0),
        0,
        1 - 1 / this.#factors[axis],
      ),
    );
    const settle = (): void => {
      this.#viewport = undefined;
      this.#redraw();
    };
    clearTimeout(this.#timer);
    if (isGesture) this.#timer = setTimeout(settle, SETTLE_MS);
    if (isGesture && !(times === 1 && this.#hasLeftDrawing)) this.#redraw();
    else settle();
  }

  get #hasLeftDrawing(): boolean {
    const { size, sight } = this.viewport;
    return [size.width, size.height].some((length, axis) => {
      const frame = this.#frame[axis] ?? 0;
      return (
        Math.abs((this.#corner[axis] ?? 0) * length + frame / 2 - (sight.centre[axis] ?? 0)) > 0.35 * frame
      );
    });
  }

  #press(key: string, { currentTarget, target }: Event): void {
    const middle = towards([0, 0], this.#frame, 0.5);
    const times = key === "0" ? 0 : key === "-" ? 1 / STEP : STEP;
    const { centre } = this.viewport.sight;
    const goal = times > 1 ? this.aim(centre) : centre;
    this.#move(
      times,
      onAxes((axis) => middle[axis] + goal[axis] - centre[axis]),
      middle,
      false,
    );
    // Two of the buttons are about to go.
    if (this.#scale === 1 && (target as Element).closest("button"))
      (currentTarget as Element).closest(".zoom")?.querySelector("button")?.focus({ preventScroll: true });
  }

  readonly #onKey = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // The plain arrow keys step through the run.
    const way = event.shiftKey && this.#scale > 1 && ARROWS[event.key];
    if (way)
      this.#move(
        1,
        [0, 0],
        onAxes((axis) => (way[axis] * this.#frame[axis]) / 4),
        false,
      );
    else if (["+", "=", "-", "0"].includes(event.key)) this.#press(event.key, event);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  /** A pinch on a touchpad comes as the wheel with Ctrl, in much smaller steps than a mouse's. */
  readonly #onWheel = {
    passive: false,
    handleEvent: (event: WheelEvent): void => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const point = this.#inFrame(event);
      this.#move(2 ** (-clamp(event.deltaY * (event.deltaMode ? 16 : 1), -30, 30) / 60), point, point, true);
    },
  };

  /** Two fingers that move up or down together would otherwise scroll the page. */
  readonly #onTouch = {
    passive: false,
    handleEvent: (event: TouchEvent): void => {
      if (this.#pointers.size > 1 && event.cancelable) event.preventDefault();
    },
  };

  /** The end of a drag selects nothing. */
  readonly #onClick = {
    capture: true,
    handleEvent: (event: Event): void => {
      if (this.#isDragged) event.stopPropagation();
      this.#isDragged = false;
    },
  };

  readonly #onDown = (event: PointerEvent): void => {
    if (event.isPrimary) this.#pointers.clear();
    this.#isDragged = false;
    if (event.button === 0) this.#pointers.set(event.pointerId, this.#inFrame(event));
  };

  readonly #onMove = (event: PointerEvent): void => {
    const from = this.#pointers.get(event.pointerId);
    if (!from || event.buttons === 0) return;
    const to = this.#inFrame(event);
    const other = [...this.#pointers.values()].find((point) => point !== from);
    if (!other && (this.#scale === 1 || (!this.#isDragged && distance(from, to) < SLOP))) return;
    this.#isDragged = true;
    this.#pointers.set(event.pointerId, to);
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    if (!other) this.#move(1, from, to, true);
    else {
      const times = distance(to, other) / distance(from, other);
      this.#move(
        Number.isFinite(times) ? times : 1,
        towards(from, other, 0.5),
        towards(to, other, 0.5),
        true,
      );
    }
  };

  readonly #onUp = ({ pointerId }: PointerEvent): void => {
    this.#pointers.delete(pointerId);
  };
}
