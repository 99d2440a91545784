// What the browser keeps for the user. Where it will not, a text lasts as long as the page.

/** `v1` is the version of what is stored under each name. */
const PREFIX = "allreduce-playground:v1:";

/** For good, or as long as the tab. */
type Area = "localStorage" | "sessionStorage";

const unsaved = new Map<string, string>();

export function recall(area: Area, name: string): string | undefined {
  try {
    return unsaved.get(name) ?? globalThis[area].getItem(PREFIX + name) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(area: Area, name: string, text: string): void {
  try {
    globalThis[area].setItem(PREFIX + name, text);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, text);
  }
}

export function forget(area: Area, name: string): void {
  try {
    unsaved.delete(name);
    globalThis[area].removeItem(PREFIX + name);
  } catch {
    // Storage that cannot be reached has kept nothing.
  }
}

/** What was stored as JSON, unless it has been damaged. */
export function recallJson<Value>(area: Area, name: string): Value | undefined {
  try {
    return JSON.parse(recall(area, name) ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}
