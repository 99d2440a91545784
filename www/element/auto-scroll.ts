import type { ReactiveController, ReactiveElement } from "lit";

/** Scrolls to what the user must see: a new error, or what they have just asked for. It never scrolls the host page. */
export class AutoScroll implements ReactiveController {
  readonly #host: ReactiveElement;
  #said: string[] = [];
  #wanted: string | undefined;

  constructor(host: ReactiveElement) {
    this.#host = host;
  }

  /** Brings the first part with this selector into sight, once it has been drawn. */
  reveal(selector: string): void {
    this.#wanted = selector;
    this.#host.requestUpdate();
  }

  hostUpdated(): void {
    const root = this.#host.renderRoot as ShadowRoot;
    const alerts = [...root.querySelectorAll<HTMLElement>(".workspace [role=alert]")];
    // A program is wrong after most keystrokes, and the editor must stay where it is.
    const isWriting = (root.activeElement as HTMLElement | null)?.isContentEditable;
    const fresh = alerts.find(({ textContent }) => textContent?.trim() && !this.#said.includes(textContent));
    const part = this.#wanted ? root.querySelector<HTMLElement>(this.#wanted) : !isWriting && fresh;
    this.#said = alerts.map(({ textContent }) => textContent ?? "");
    this.#wanted = undefined;
    if (part) scrollTo(part);
  }
}

function scrollTo(part: HTMLElement): void {
  for (let frame = part.parentElement; frame; frame = frame.parentElement) {
    if (frame.scrollHeight <= frame.clientHeight) continue;
    const [inner, outer] = [part.getBoundingClientRect(), frame.getBoundingClientRect()];
    const [above, below] = [inner.top - outer.top - 8, inner.bottom - outer.bottom + 8];
    frame.scrollTop += above < 0 ? above : Math.max(0, Math.min(above, below));
  }
}
