import type { ReactiveController, ReactiveElement } from "lit";
import { type AllreduceError, toError } from "../core/errors.js";
import type { LazyPanel, LazyPanelName, LazyViews } from "../views/context.js";

const PANELS: Record<LazyPanelName, () => Promise<{ styles: string[]; open(): LazyPanel }>> = {
  questions: () => import("../questions/index.js"),
  lessons: () => import("../lessons/index.js"),
  lab: () => import("../lab/index.js"),
  training: () => import("../training/index.js"),
  cluster: () => import("../cluster/index.js"),
  export: () => import("../export/index.js"),
};

/** How long the last drawing may stay on screen in place of one that lacks a view. */
const HOLD_MS = 500;

/** Fetches the scripts that the next click is likely to need. If that fails, the click tries again. */
export function prefetch(): void {
  void Promise.allSettled([import("../workers/index.js"), import("../views/index.js")]);
}

/** The views that are loaded when they are first asked for. A panel keeps its own state until the element goes. */
export class LazyPanels implements ReactiveController {
  /** Resolves once those asked for so far are there. */
  loaded: Promise<unknown> = Promise.resolve();
  /** Why views/index.ts did not load. */
  error: AllreduceError | undefined;
  /** Whether a drawing would lack views that are about to come, so that the last one should stay. */
  isHolding = false;
  readonly #host: ReactiveElement;
  readonly #panels = new Map<LazyPanelName, LazyPanel | AllreduceError | undefined>();
  readonly #styles = new Set<string>();
  #views: LazyViews | undefined;
  #hasAskedForViews = false;

  constructor(host: ReactiveElement) {
    this.#host = host;
  }

  get isViewDue(): boolean {
    return this.#hasAskedForViews && !this.#views && !this.error;
  }

  /** None while they load, or if they did not. */
  views(): LazyViews | undefined {
    if (!this.#hasAskedForViews) {
      [this.#hasAskedForViews, this.isHolding] = [true, true];
      const timer = setTimeout(() => {
        this.isHolding = false;
        this.#host.requestUpdate();
      }, HOLD_MS);
      this.#load(import("../views/index.js"), (views, error) => {
        [this.#views, this.error, this.isHolding] = [views, error, false];
        clearTimeout(timer);
      });
    }
    return this.#views;
  }

  /** Forgets what failed to load, so that it is fetched again when it is next drawn. */
  retry(): void {
    if (this.error) [this.error, this.#hasAskedForViews] = [undefined, false];
    for (const [name, panel] of this.#panels) if (panel && !this.opened(name)) this.#panels.delete(name);
  }

  /** None while it loads. */
  get(name: LazyPanelName): LazyPanel | AllreduceError | undefined {
    if (!this.#panels.has(name)) {
      this.#panels.set(name, undefined);
      this.#load(PANELS[name](), (part, error) => this.#panels.set(name, part?.open() ?? error));
    }
    return this.#panels.get(name);
  }

  /** A lazy panel, if it has been loaded. */
  opened(name: LazyPanelName | undefined): LazyPanel | undefined {
    const panel = name && this.#panels.get(name);
    return panel && "render" in panel ? panel : undefined;
  }

  #load<Part extends { styles: string[] }>(
    loading: Promise<Part>,
    end: (part?: Part, error?: AllreduceError) => void,
  ): void {
    const done = loading
      .then(async (part) => {
        for (const styles of part.styles) this.#adopt(styles);
        // Starting a part and drawing it for the first time would together be a long task.
        await new Promise((resolve) => setTimeout(resolve));
        end(part);
      })
      .catch((thrown) => end(undefined, toError(thrown)))
      .then(() => this.#host.requestUpdate());
    this.loaded = Promise.all([this.loaded, done]);
  }

  /** A sheet that several parts bring is added once, so that it stays below their own. */
  #adopt(styles: string): void {
    if (this.#styles.has(styles)) return;
    this.#styles.add(styles);
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    (this.#host.renderRoot as ShadowRoot).adoptedStyleSheets.push(sheet);
  }

  hostDisconnected(): void {
    for (const name of this.#panels.keys()) this.opened(name)?.pause?.();
  }
}
