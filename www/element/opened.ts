import type { ReactiveElement } from "lit";
import type { Model } from "../model/model.js";
import type { Settings } from "../model/settings.js";
import { hiddenOf } from "../model/view-keys.js";
import type { Transient } from "../views/context.js";

export const NO_POPUPS = { inspected: null, selected: null };
export const NO_DIALOG = { dialog: null, outcome: null };
const NOTHING_OPEN: Transient = {
  ...NO_POPUPS,
  ...NO_DIALOG,
  isMoreOpen: false,
  problem: null,
  timing: null,
  measuring: null,
};

/** What is open on screen and is in no link: popups, a dialog, More, and the runs of the Workers tab. */
export class Opened {
  transient = NOTHING_OPEN;
  readonly #host: ReactiveElement;
  readonly #onPanel: () => void;
  /** The network that the popups are about. */
  #network = "";

  /** `onPanel` is called when More or a dialog opens. */
  constructor(host: ReactiveElement, onPanel: () => void) {
    this.#host = host;
    this.#onPanel = onPanel;
  }

  show(transient: Partial<Transient>): void {
    if (transient.isMoreOpen || transient.dialog) this.#onPanel();
    this.transient = { ...this.transient, ...transient };
    this.#host.requestUpdate();
  }

  follow({ topology, preset }: Settings, model: Model | null): void {
    const network = JSON.stringify([topology, preset, model?.cost.ranks]);
    if (network !== this.#network) this.transient = { ...this.transient, ...NO_POPUPS };
    this.#network = network;
  }

  closeAll(): void {
    this.transient = NOTHING_OPEN;
  }

  cancelRuns(): void {
    this.transient.timing?.cancel();
    this.transient.measuring?.cancel();
  }

  /** Closes a menu or a popup, or else ends a trace. */
  escape(event: KeyboardEvent, settings: Settings, endTrace: () => void): void {
    const [{ inspected, selected, dialog }, root] = [this.transient, this.#host.renderRoot];
    const menu = root.querySelector<HTMLDetailsElement>(".menu[open]");
    const isOpen = Boolean(menu || selected || inspected !== null);
    const isTraced = Boolean(settings.trace) && !hiddenOf(settings).includes("trace");
    if (dialog || !(isOpen || isTraced)) return;
    // A slide deck and a dialog each have a use of their own for this key.
    event.stopPropagation();
    event.preventDefault();
    menu?.removeAttribute("open");
    (menu ?? root)
      .querySelector<HTMLElement>(menu ? "summary" : ".stage .picture, .run-panel .scrolls")
      ?.focus({ preventScroll: true });
    if (!isOpen) endTrace();
    this.show(NO_POPUPS);
  }
}
