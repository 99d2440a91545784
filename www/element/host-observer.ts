import type { ReactiveController } from "lit";

interface Reactions {
  onVisible(isVisible: boolean): void;
  /** The slide that holds the element has been left. */
  onLeft(): void;
}

/** Watches what the host page does with the element. */
export class HostObserver implements ReactiveController {
  readonly #element: HTMLElement;
  readonly #reactions: Reactions;
  #observer: IntersectionObserver | undefined;

  constructor(element: HTMLElement, reactions: Reactions) {
    this.#element = element;
    this.#reactions = reactions;
  }

  hostConnected(): void {
    this.#observer = new IntersectionObserver((entries) =>
      this.#reactions.onVisible(entries.at(-1)?.isIntersecting ?? true),
    );
    this.#observer.observe(this.#element);
    addEventListener("message", this.#onMessage);
    document.addEventListener("slidechanged", this.#onSlide);
  }

  hostDisconnected(): void {
    this.#observer?.disconnect();
    removeEventListener("message", this.#onMessage);
    document.removeEventListener("slidechanged", this.#onSlide);
  }

  /** reveal.js tells an iframe so. */
  readonly #onMessage = ({ data }: MessageEvent): void => {
    if (data === "slide:stop") this.#reactions.onLeft();
  };

  readonly #onSlide = (event: Event & { previousSlide?: Element }): void => {
    if (event.previousSlide?.contains(this.#element)) this.#reactions.onLeft();
  };
}
