import type { ReactiveController } from "lit";
import type { AllreduceError } from "../core/errors.js";
import { fromFragment, type Link, toFragment, toPlainFragment } from "../model/link.js";
import { openingOf, placeOf } from "../model/places.js";
import { differ, type Settings } from "../model/settings.js";

/** Browsers refuse more than 100 history updates in 30 s. This many go through at once, and the rest at this pace. */
const [BURST, PACE_MS] = [25, 400];

/** The entries of a frame would join its host's history. */
export const isFramed = (): boolean => parent !== window;

export function visitType(): NavigationTimingType | undefined {
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return visit?.type;
}

export const wasReloaded = (): boolean => visitType() === "reload";

/** `history.state`. */
interface Kept {
  version: 1;
  /** Settings that are too long for a plain link. */
  settings?: Settings;
  /** Another place's keys, which were replaced on the way to the next entry. */
  replaced?: Settings;
}

type Arrive = (settings: Settings, replaced: Settings | undefined) => void;

/** Keeps the page's address and history in step with the settings. Only the full page has one. */
export class Address implements ReactiveController {
  /** What could not be read of the link. */
  error: AllreduceError | null = null;
  /** Set while a link is being unpacked. */
  reading: Promise<void> | undefined;
  /** Whether the page has been reloaded, and has not moved to another entry since. */
  isReloaded = false;
  /** Whether the present entry was reached with no fragment. A frame is somebody's embed, even without one. */
  isBare = false;
  readonly #owner: { readonly settings: Settings };
  readonly #arrive: Arrive;
  /** The settings of the present entry. A link that was only opened is left as it is. */
  #held: Settings = {};
  /** Set while the address lags behind them. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** When the updates so far would have ended at the steady pace. */
  #busyUntil = 0;
  /** Counts reads and writes, so that a slow one can tell that it has been overtaken. */
  #turn = 0;

  /** `arrive` shows what the address has after a load, a link, Back or Forward. */
  constructor(owner: { readonly settings: Settings }, arrive: Arrive) {
    [this.#owner, this.#arrive] = [owner, arrive];
  }

  hostConnected(): void {
    addEventListener("popstate", this.#read);
    this.#read();
    this.isReloaded = wasReloaded();
  }

  hostDisconnected(): void {
    removeEventListener("popstate", this.#read);
    this.#nextTurn();
  }

  #nextTurn(): number {
    clearTimeout(this.#timer);
    [this.#timer, this.reading] = [undefined, undefined];
    return ++this.#turn;
  }

  readonly #read = (): void => {
    const [turn, kept] = [this.#nextTurn(), history.state as Kept | null];
    const isBare = location.hash.length <= 1;
    [this.isReloaded, this.isBare] = [false, isBare && !isFramed()];
    const show = ({ settings, error }: Link): void => {
      if (turn !== this.#turn) return;
      [this.#held, this.error, this.reading] = [settings, error, undefined];
      this.#arrive(settings, kept?.replaced);
      this.#held = this.#owner.settings;
    };
    const known = (kept?.version === 1 && kept.settings) || (isBare && openingOf("explore"));
    const link = known ? { settings: known, error: null } : fromFragment(location.hash);
    if (link instanceof Promise) this.reading = link.then(show);
    else show(link);
  };

  /** Another place or another input makes a new entry, unless it `isAmended` to the present one. */
  write(isAmended = false): void {
    const [{ settings }, held] = [this.#owner, this.#held];
    if (this.reading || JSON.stringify(settings) === JSON.stringify(held)) return;
    const isOther = placeOf(settings) !== placeOf(held) || differ(settings, held);
    const isEntry = isOther && !isAmended && !isFramed();
    if (isEntry && this.#timer !== undefined) this.#store("replaceState");
    this.#held = settings;
    if (!isAmended) this.error = null;
    const wait = this.#busyUntil - BURST * PACE_MS - performance.now();
    if (isEntry) [this.isReloaded, this.isBare] = [false, false];
    if (isEntry || wait <= 0) this.#store(isEntry ? "pushState" : "replaceState");
    else this.#timer ??= setTimeout(() => this.#store("replaceState"), wait);
  }

  /** So that Back to the present entry also brings back what is about to be replaced elsewhere. */
  keepReplaced(replaced: Settings): void {
    if (isFramed()) return;
    if (this.#timer !== undefined) this.#store("replaceState");
    history.replaceState({ ...history.state, version: 1, replaced } satisfies Kept, "");
  }

  #store(method: "pushState" | "replaceState"): void {
    const [turn, settings] = [this.#nextTurn(), this.#held];
    const update = (how: typeof method, kept: Kept | null, fragment: string | undefined): void => {
      this.#busyUntil = Math.max(this.#busyUntil, performance.now()) + PACE_MS;
      try {
        history[how](kept, "", fragment);
      } catch {
        // A sandboxed frame may not touch its history, and nobody sees its address anyway.
      }
    };
    const plain = toPlainFragment(settings);
    if (plain) {
      update(method, null, plain);
      return;
    }
    // The address names the place until the link is packed, and for good if even that is too long. Share says why.
    const kept: Kept = { version: 1, settings };
    update(method, kept, toPlainFragment(openingOf(placeOf(settings))));
    toFragment(settings).then(
      (packed) => turn === this.#turn && update("replaceState", kept, packed),
      () => {},
    );
  }
}
