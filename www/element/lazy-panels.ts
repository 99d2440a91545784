import type { ReactiveController, ReactiveElement } from "lit";
import { type AllreduceError, toError } from "../core/errors.js";
import type { LazyPanel, LazyPanelName } from "../views/context.js";

const BUILDERS: Record<LazyPanelName, () => Promise<{ styles?: string; open(): LazyPanel }>> = {
  lessons: () => import("../lessons/index.js"),
  lab: () => import("../lab/index.js"),
  cluster: () => import("../cluster/index.js"),
  reports: () => import("../reports/index.js"),
  export: () => import("../export/index.js"),
};

/** The views that are loaded when they are first asked for. Each keeps its own state until the element goes. */
export class LazyPanels implements ReactiveController {
  readonly #host: ReactiveElement;
  readonly #lazyPanels = new Map<LazyPanelName, LazyPanel | AllreduceError | undefined>();
  #loading: Promise<unknown> = Promise.resolve();

  constructor(host: ReactiveElement) {
    this.#host = host;
  }

  /** Resolves once those asked for so far are there. */
  get loaded(): Promise<unknown> {
    return this.#loading;
  }

  /** None while it loads. */
  get(name: LazyPanelName): LazyPanel | AllreduceError | undefined {
    if (!this.#lazyPanels.has(name)) {
      this.#lazyPanels.set(name, undefined);
      this.#loading = Promise.all([this.#loading, this.#load(name)]);
    }
    return this.#lazyPanels.get(name);
  }

  /** A lazy panel, if it has been loaded. */
  opened(name: LazyPanelName | undefined): LazyPanel | undefined {
    const lazyPanel = name && this.#lazyPanels.get(name);
    return lazyPanel && "render" in lazyPanel ? lazyPanel : undefined;
  }

  async #load(name: LazyPanelName): Promise<void> {
    try {
      const [{ styles = "", open }, sheet] = [await BUILDERS[name](), new CSSStyleSheet()];
      sheet.replaceSync(styles);
      (this.#host.renderRoot as ShadowRoot).adoptedStyleSheets.push(sheet);
      this.#lazyPanels.set(name, open());
    } catch (thrown) {
      this.#lazyPanels.set(name, toError(thrown));
    }
    this.#host.requestUpdate();
  }

  hostDisconnected(): void {
    for (const lazyPanel of this.#lazyPanels.values())
      if (lazyPanel && "render" in lazyPanel) lazyPanel.pause?.();
  }
}
