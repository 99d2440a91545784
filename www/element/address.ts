import type { ReactiveController } from "lit";
import { type AllreduceError, toError } from "../core/errors.js";
import { fromFragment, toFragment } from "../model/link.js";
import type { Settings } from "../model/settings.js";

/** What the page shows when its address has no settings. */
const OPENING = "#topology=ring";

/** Browsers refuse more than a few history updates a second. */
const PAUSE_MS = 350;

interface Owner {
  readonly settings: Settings;
  replaceSettings(settings: Settings): void;
  requestUpdate(): void;
}

/** Keeps the page's address and the settings the same. Only the full page has one. */
export class Address implements ReactiveController {
  /** Why the address does not hold all the settings. */
  error: AllreduceError | null = null;
  readonly #owner: Owner;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isStale = false;
  /** The settings that the address has. A link that was only opened is left as it is. */
  #held = "";

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  hostConnected(): void {
    addEventListener("hashchange", this.#read);
    this.#read();
  }

  hostDisconnected(): void {
    removeEventListener("hashchange", this.#read);
    this.#forgetWrite();
  }

  #forgetWrite(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#isStale = false;
  }

  readonly #read = (): void => {
    this.#forgetWrite();
    const { settings, error } = fromFragment(location.hash.length > 1 ? location.hash : OPENING);
    this.error = error;
    this.#owner.replaceSettings(settings);
    this.#held = JSON.stringify(this.#owner.settings);
  };

  /** Writes the settings now, or after a short pause if it has only just done so. */
  write(): void {
    this.#isStale = this.#timer !== undefined;
    const settings = JSON.stringify(this.#owner.settings);
    if (this.#isStale || settings === this.#held) return;
    this.#held = settings;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#isStale) this.write();
    }, PAUSE_MS);
    try {
      history.replaceState(history.state, "", toFragment(this.#owner.settings));
      this.error = null;
    } catch (thrown) {
      // A sandboxed frame may not touch its history, and nobody sees its address anyway.
      if (!(thrown instanceof DOMException)) this.error = toError(thrown);
    }
    this.#owner.requestUpdate();
  }
}
