import type { ReactiveController, ReactiveElement } from "lit";
import type { Size } from "../views/context.js";

/** Measures the parts marked `data-measure`, so that pictures are drawn pixel for pixel. */
export class Sizes implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #sizes = new Map<string, Size>();
  readonly #watched = new Set<HTMLElement>();
  // A frame later, because redrawing within the observer's call is reported as a loop.
  readonly #observer = new ResizeObserver(() => requestAnimationFrame(() => this.#measure()));

  constructor(host: ReactiveElement) {
    this.#host = host;
  }

  of(name: string): Size {
    return this.#sizes.get(name) ?? { width: 0, height: 0 };
  }

  hostUpdated(): void {
    if (!this.#host.isConnected) return;
    const parts = new Set(this.#host.renderRoot.querySelectorAll<HTMLElement>("[data-measure]"));
    const gone = [...this.#watched].filter((part) => !parts.has(part));
    const added = [...parts].filter((part) => !this.#watched.has(part));
    for (const part of gone) {
      this.#observer.unobserve(part);
      this.#watched.delete(part);
    }
    for (const part of added) {
      this.#observer.observe(part);
      this.#watched.add(part);
    }
    if (added.length > 0) this.#measure();
  }

  hostDisconnected(): void {
    this.#observer.disconnect();
    this.#watched.clear();
  }

  #measure(): void {
    for (const { dataset, clientWidth: width, clientHeight: height } of this.#watched) {
      const known = this.of(dataset.measure ?? "");
      if (known.width === width && known.height === height) continue;
      this.#sizes.set(dataset.measure ?? "", { width, height });
      this.#host.requestUpdate();
    }
  }
}
