import type { ReactiveController, ReactiveElement } from "lit";
import { type AllreduceError, toError } from "../core/errors.js";
import type { Room, RoomName } from "../views/context.js";

const BUILDERS: Record<RoomName, () => Promise<{ styles?: string; open(): Room }>> = {
  lessons: () => import("../lessons/index.js"),
  lab: () => import("../lab/index.js"),
  cluster: () => import("../cluster/index.js"),
  reports: () => import("../reports/index.js"),
  export: () => import("../export/index.js"),
};

/** The views that are loaded when they are first asked for. Each keeps its own state until the element goes. */
export class Rooms implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #rooms = new Map<RoomName, Room | AllreduceError | undefined>();
  #loading: Promise<unknown> = Promise.resolve();

  constructor(host: ReactiveElement) {
    this.#host = host;
  }

  /** Resolves once those asked for so far are there. */
  get loaded(): Promise<unknown> {
    return this.#loading;
  }

  /** None while it loads. */
  get(name: RoomName): Room | AllreduceError | undefined {
    if (!this.#rooms.has(name)) {
      this.#rooms.set(name, undefined);
      this.#loading = Promise.all([this.#loading, this.#load(name)]);
    }
    return this.#rooms.get(name);
  }

  /** A room, if it has been loaded. */
  opened(name: RoomName | undefined): Room | undefined {
    const room = name && this.#rooms.get(name);
    return room && "render" in room ? room : undefined;
  }

  async #load(name: RoomName): Promise<void> {
    try {
      const [{ styles = "", open }, sheet] = [await BUILDERS[name](), new CSSStyleSheet()];
      sheet.replaceSync(styles);
      (this.#host.renderRoot as ShadowRoot).adoptedStyleSheets.push(sheet);
      this.#rooms.set(name, open());
    } catch (thrown) {
      this.#rooms.set(name, toError(thrown));
    }
    this.#host.requestUpdate();
  }

  hostDisconnected(): void {
    for (const room of this.#rooms.values()) if (room && "render" in room) room.pause?.();
  }
}
