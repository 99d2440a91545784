// Drafts in the browser's storage. Each has a key of its own, so two tabs never write over each other.
import { forget, recall, remember } from "../model/storage.js";
import type { Submission } from "../tools/report.js";

/** `v1` is the version of what is stored: a `Draft` without its id, as JSON. */
const DRAFT = "allreduce-playground:v1:draft:";
/** Before a title: the text of a challenge from a link or a file, which leads back to its drafts. */
const CHALLENGE = "challenge:";
/** In session storage: the id of the draft that this tab was writing, for after a reload. */
const CURRENT = "current-draft:";

export interface Draft extends Submission {
  id: string;
  challenge: string;
  savedAt: number;
}

/** What storage would not take. It lasts as long as the page. */
const unsaved = new Map<string, Draft>();

function stored(id: string): Draft | undefined {
  try {
    const draft = unsaved.get(id) ?? JSON.parse(localStorage.getItem(DRAFT + id) ?? "");
    return typeof draft.text === "string" ? { ...draft, id } : undefined;
  } catch {
    return undefined;
  }
}

function storedIds(): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(DRAFT) ? key.slice(DRAFT.length) : []));
  } catch {
    return [];
  }
}

/** The newest first. */
function allDrafts(): Draft[] {
  const all = [...new Set([...storedIds(), ...unsaved.keys()])].flatMap((id) => stored(id) ?? []);
  return all.sort((one, other) => other.savedAt - one.savedAt);
}

export function draftsOf(challenge: string): Draft[] {
  return allDrafts().filter((draft) => draft.challenge === challenge);
}

export function keepChallenge(title: string, text: string): void {
  if (recall("localStorage", CHALLENGE + title) !== text) remember("localStorage", CHALLENGE + title, text);
}

/** The texts of the kept challenges that have drafts, by title. */
export function keptChallenges(): Map<string, string> {
  const titles = [...new Set(allDrafts().map(({ challenge }) => challenge))];
  return new Map(
    titles.flatMap((title): [string, string][] => {
      const text = recall("localStorage", CHALLENGE + title);
      return text ? [[title, text]] : [];
    }),
  );
}

export function isStorageAvailable(): boolean {
  try {
    localStorage.setItem(`${DRAFT}probe`, "");
    localStorage.removeItem(`${DRAFT}probe`);
    return unsaved.size === 0;
  } catch {
    return false;
  }
}

/** Saves over `before` if nobody else has changed it since, and otherwise as a new draft. */
export function save(challenge: string, { kind, text }: Submission, before: Draft | undefined): Draft {
  const isOurs = before && stored(before.id)?.text === before.text;
  const id = isOurs ? before.id : crypto.getRandomValues(new Uint32Array(2)).join("-");
  const record = { challenge, kind, text, savedAt: Date.now() };
  try {
    localStorage.setItem(DRAFT + id, JSON.stringify(record));
    unsaved.delete(id);
  } catch {
    unsaved.set(id, { ...record, id });
  }
  return { ...record, id };
}

export function discard({ id, challenge }: Draft): void {
  if (!unsaved.delete(id)) localStorage.removeItem(DRAFT + id);
  if (draftsOf(challenge).length === 0) forget("localStorage", CHALLENGE + challenge);
}

export function noteCurrent(place: string, draft: Draft | undefined): void {
  remember("sessionStorage", CURRENT + place, draft?.id ?? "");
}

/** The draft that was being written before a reload. The address may lag behind it. */
export function interrupted(place: string): Draft | undefined {
  return stored(recall("sessionStorage", CURRENT + place) ?? "");
}
