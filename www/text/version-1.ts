// Migrates a translation file of version 1, whose keys need not be exactly today's templates.
import { capitalised, english, type Lookup } from "../core/msg.js";
import { RENAMED } from "./renamed.js";

type Entry = [msgid: string, translation: string];

const HOLE = /\{(\d+)\}/g;

function renamed([msgid, translation]: Entry): Entry[] {
  return RENAMED.filter(([old]) => old === msgid).flatMap(([, template, change]): Entry[] => {
    const own = (
      typeof change === "function"
        ? change(translation)
        : translation.replace(HOLE, (hole, index) => change?.[index] ?? hole)
    ).trim();
    // Version 1 has no spaces at the ends of a text, so they come from the template.
    return own ? [[template, template.replace(template.trim(), () => own)]] : [];
  });
}

/** The key that an error is about, as in `ranks: ` or `{0}: `, stands outside its template. */
function withoutKey([msgid, translation]: Entry): Entry[] {
  const [lead, key] = /^([a-z]+|\{0\}): /.exec(msgid) ?? [];
  if (!lead) return [];
  const [template, own] = [msgid.slice(lead.length), translation.replace(/^(\S+?) ?[:：] ?/, "")];
  if (key !== "{0}") return [[template, own]];
  const shifted = (text: string): string =>
    text.replace(HOLE, (_, index) => (index > 0 ? `{${index - 1}}` : ""));
  return [[shifted(template), shifted(own)]];
}

function inOtherCase([msgid, translation]: Entry): Entry[] {
  const upper = english(capitalised(msgid));
  // The translation keeps its capital, which a German noun needs.
  return upper === msgid
    ? [[msgid.charAt(0).toLowerCase() + msgid.slice(1), translation]]
    : [[upper, english(capitalised(translation))]];
}

function withOtherStop([msgid, translation]: Entry): Entry[] {
  return msgid.endsWith(".")
    ? [[msgid.slice(0, -1), translation.replace(/[.。]$/, "")]]
    : [[`${msgid}.`, `${translation}.`]];
}

export function fromVersion1(text: Record<string, unknown>): Lookup {
  const entries = new Map(
    Object.entries(text).filter(
      (entry): entry is Entry => typeof entry[1] === "string" && entry[1] !== "" && entry[1] !== entry[0],
    ),
  );
  // An entry of the file's own goes before one that is derived.
  for (const derive of [renamed, withoutKey, inOtherCase, withOtherStop])
    for (const [msgid, translation] of [...entries].flatMap(derive))
      if (!entries.has(msgid)) entries.set(msgid, translation);
  // A count has the two forms of English, each as an entry of its own.
  return (msgid, plural) => entries.get(plural?.[0] === 1 ? plural[1] : msgid);
}
