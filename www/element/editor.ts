import { openingOf, type Place, placeOf, SHARED_KEYS } from "../model/places.js";
import {
  type Changes,
  changed,
  differ,
  INPUT_KEYS,
  only,
  restoring,
  SETTING_KEYS,
  type SettingKey,
  type Settings,
} from "../model/settings.js";
import type { ChoiceState, Context, Decision } from "../views/context.js";
import type { Address } from "./address.js";
import type { Gestures } from "./gestures.js";
import { SavedPlaces } from "./saved-places.js";

type Host = HTMLElement & { readonly settings: Settings };

/** The one way in which the user's actions reach the attributes, and so the history. */
export class Editor {
  readonly savedPlaces = new SavedPlaces();
  address: Address | undefined;
  gestures: Gestures | undefined;
  readonly #host: Host;
  /** The gesture that made the present entry of the history. */
  #entered: object | undefined;
  #decision: (Decision & { gesture: object | undefined; made: Settings }) | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  /** The latest choice, until any input is changed again. */
  get decision(): Decision | undefined {
    if (this.#decision && differ(this.#decision.made, this.#host.settings)) this.#decision = undefined;
    return this.#decision;
  }

  apply(changes: Changes): void {
    for (const [key, value] of Object.entries(changes)) {
      if (value === null) this.#host.removeAttribute(key);
      else this.#host.setAttribute(key, value);
    }
  }

  /** Changes the keys of one place, whether or not it is still shown. */
  change(place: Place, changes: Changes, isAmended = false): void {
    const [before, gesture] = [this.#host.settings, this.gestures?.current];
    if (place !== placeOf(before)) {
      this.savedPlaces.amend(place, changes);
      return;
    }
    // A lesson, a challenge or a model may have been all that named the place.
    const after = changed(before, changes);
    this.apply(
      placeOf(after) === place ? changes : { ...changes, view: place === "explore" ? "all" : place },
    );
    this.address?.write(isAmended || (gesture !== undefined && gesture === this.#entered));
    if (differ(before, after) && !isAmended) this.#entered = gesture;
  }

  /** Within one gesture each choice starts from what was there before it, so passing over a value leaves no trace. */
  choose(
    now: ChoiceState,
    asked: SettingKey[],
    changesFor: (from: ChoiceState) => Changes,
    isBehind: boolean,
  ): void {
    const gesture = this.gestures?.current;
    const { from, wasBehind = false } =
      gesture && this.decision && this.#decision?.gesture === gesture
        ? this.#decision
        : { from: now, wasBehind: isBehind };
    this.change(placeOf(now.settings), { ...restoring(from.settings, INPUT_KEYS), ...changesFor(from) });
    this.#decision = { from, asked, wasBehind, gesture, made: this.#host.settings };
  }

  /** Goes to a place as it was left, or with other keys of its own, which may depend on those. */
  go(now: ChoiceState, place: Place, given?: Parameters<Context["go"]>[1]): void {
    const { settings } = this.#host;
    this.savedPlaces.follow(settings);
    const last = this.savedPlaces.lastOf(place);
    const own = typeof given === "function" ? given(last) : given;
    if (own) this.address?.keepReplaced(last);
    const shared = only(settings, (key) => SHARED_KEYS.includes(key));
    this.apply(restoring({ ...(own ?? last), ...shared }, SETTING_KEYS));
    this.address?.write();
    this.forget();
    // One question takes the place of another without a word.
    if (own && !(own.question && last.question) && differ(last, own) && differ(last, openingOf(place)))
      this.#decision = {
        from: { ...now, settings: last },
        asked: [...INPUT_KEYS],
        isReplacement: true,
        gesture: undefined,
        made: this.#host.settings,
      };
  }

  /** What follows belongs to no earlier gesture or choice. */
  forget(): void {
    [this.#entered, this.#decision] = [undefined, undefined];
  }
}
