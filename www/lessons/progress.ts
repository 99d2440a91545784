// Which lessons have been read to their end.

/** `v1` is the version of what is stored: a key for each lesson, with the time at which it was finished. */
const FINISHED = "allreduce-playground:v1:finished:";

const finished = new Set<string>();

export function isFinished(name: string): boolean {
  try {
    return finished.has(name) || localStorage.getItem(FINISHED + name) !== null;
  } catch {
    return false;
  }
}

export function noteFinished(name: string): void {
  finished.add(name);
  try {
    localStorage.setItem(FINISHED + name, String(Date.now()));
  } catch {
    // Without storage it is kept until the page closes.
  }
}
