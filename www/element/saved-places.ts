import { openingOf, owned, type Place, placeOf, SHARED_KEYS } from "../model/places.js";
import { type Changes, changed, only, type Settings } from "../model/settings.js";
import { recallJson, remember } from "../model/storage.js";

/** What each place showed when it was left. */
export class SavedPlaces {
  /** Whether that outlasts a reload. Other elements in the tab must not read it as theirs. */
  isStored = false;
  readonly #left = new Map<Place, Settings>();
  #shown: Settings | undefined;

  /** Notes what is shown, and says whether that is another place than before. */
  follow(settings: Settings): boolean {
    const before = this.#shown;
    this.#shown = settings;
    if (!before || placeOf(before) === placeOf(settings)) return false;
    this.#keep(placeOf(before), before);
    return true;
  }

  /** A place's own keys. */
  lastOf(place: Place): Settings {
    const stored = this.isStored ? recallJson<Settings>("sessionStorage", nameOf(place)) : undefined;
    return this.#left.get(place) ?? stored ?? openingOf(place);
  }

  /** Back has led to an entry from which another place's keys were replaced. */
  restore(replaced: Settings): void {
    // If that place is the one being left, it is about to be noted as it is shown.
    if (this.#shown && placeOf(this.#shown) === placeOf(replaced)) this.#shown = replaced;
    this.#keep(placeOf(replaced), replaced);
  }

  /** For work that ends after its place has been left. */
  amend(place: Place, changes: Changes): void {
    this.#keep(place, changed(this.lastOf(place), changes));
  }

  #keep(place: Place, settings: Settings): void {
    const own = only(owned(settings), (key) => !SHARED_KEYS.includes(key));
    this.#left.set(place, own);
    if (this.isStored) remember("sessionStorage", nameOf(place), JSON.stringify(own));
  }
}

const nameOf = (place: Place): string => `place:${location.pathname} ${place}`;
