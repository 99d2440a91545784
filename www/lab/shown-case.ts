// Selecting a problem sets the ranks and elements of its case. They are the program's, and go when it does.
import { type Changes, restoring, type SettingKey, type Settings } from "../model/settings.js";

export class ShownCase {
  #shown: Changes = {};
  #before: Changes = {};

  /** Call it before `shown` is applied to the settings. */
  enter(settings: Settings, shown: Changes): void {
    const before = restoring(settings, Object.keys(shown) as SettingKey[]);
    [this.#before, this.#shown] = [{ ...before, ...this.undoing(settings) }, shown];
  }

  /** The changes that take it back, but for what the user has set since. */
  undoing(settings: Settings): Changes {
    return Object.fromEntries(
      (Object.entries(this.#before) as [SettingKey, string | null][]).filter(
        ([key]) => (settings[key] || null) === this.#shown[key],
      ),
    );
  }

  leave(settings: Settings): Changes {
    const changes = this.undoing(settings);
    [this.#before, this.#shown] = [{}, {}];
    return changes;
  }
}
