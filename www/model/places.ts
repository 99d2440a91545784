// Explore, Questions, Lessons, Lab, Training and Your cluster, and the keys that each of them owns.
import { TRAINING_KEYS } from "../core/types.js";
import { DIAGNOSIS_KEYS, only, type SettingKey, type Settings } from "./settings.js";
import { type Section, sectionOf } from "./view-keys.js";

export type Place = "explore" | Section;

/** How the page looks. These go with the user from place to place. */
export const SHARED_KEYS: SettingKey[] = ["theme", "notation", "units", "language", "hide"];

/** The keys that only Your cluster has. */
export const CLUSTER_KEYS: SettingKey[] = ["side", ...DIAGNOSIS_KEYS];

const OWNERS: Partial<Record<SettingKey, Place>> = {
  lesson: "lessons",
  student: "lessons",
  challenge: "lab",
  starter: "lab",
  fitted: "training",
  ...Object.fromEntries(CLUSTER_KEYS.map((key) => [key, "cluster"])),
  ...Object.fromEntries(TRAINING_KEYS.map((key) => [key, "training"])),
};

export function placeOf(settings: Settings): Place {
  return sectionOf(settings) ?? "explore";
}

/** Whether a place has a scenario of its own. */
export function hasScenario(place: Place): boolean {
  return place !== "lessons" && place !== "questions";
}

/** Whether it runs that scenario's collective, and so has a clock. */
export function hasRun(place: Place): boolean {
  return hasScenario(place) && place !== "training";
}

/** The settings without the keys of other places. */
export function owned(settings: Settings): Settings {
  const place = placeOf(settings);
  return only(settings, (key) => {
    if (key === "question") return place === "explore" || place === "training";
    if (OWNERS[key]) return OWNERS[key] === place;
    return hasScenario(place) || key === "view" || SHARED_KEYS.includes(key);
  });
}

/** What a place shows at the first visit. On a switch, each algorithm that is picked stands in its own shape. */
export function openingOf(place: Place): Settings {
  if (place === "training") return { view: place, gpu: "a100", ranks: "16", tokens: "2048" };
  return place === "explore" ? { topology: "switch" } : { view: place };
}
