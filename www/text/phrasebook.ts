// Translates finished English, whether the page or the core wrote it, by the catalogue's patterns such as `Step {0} of {1}`.
import { capitalised } from "../format/index.js";

/** A translation, and how many letters of the English are still in it. */
type Attempt = { text: string; left: number };

/** Matching takes longer than linear time, so a longer text is only translated part by part. */
const LONGEST = 400;
const MOST_REMEMBERED = 20_000;
/** Where a text may have been joined: sentences, punctuation at its ends, clauses, lists, and a name before a number. */
const JOINTS = [/((?<=[.?]) (?=\S))/u, /(^[^\p{L}\d]+|[^\p{L}\d]+$)/u, /( ?[·;:] )/, /(, )/, /( (?=\d))/];
const HOLE = /\{\d+\}/g;

const lowered = (text: string): string => text.charAt(0).toLowerCase() + text.slice(1);

export function phrasebook(entries: [english: string, translation: string][]): (text: string) => string {
  const exact = new Map(entries.filter(([english]) => !english.match(HOLE)));
  const patterns = entries
    .filter(([english]) => !exact.has(english))
    .map(([english, translation]) => ({ own: lowered(english).split(HOLE), translation }))
    .sort((one, other) => other.own.join("").length - one.own.join("").length)
    .map(({ own, translation }) => {
      const literal = own.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
      return { match: new RegExp(`^${literal.join("(.*?)")}$`), own, translation };
    });
  const remembered = new Map<string, Attempt>();

  const joined = (parts: string[], join: (texts: string[]) => string): Attempt => {
    const attempts = parts.map(attempt);
    return {
      text: join(attempts.map(({ text }) => text)),
      left: attempts.reduce((sum, { left }) => sum + left, 0),
    };
  };

  function* readings(text: string): Generator<Attempt> {
    const known = exact.get(text) ?? exact.get(lowered(text)) ?? exact.get(`${text}.`)?.replace(/\.$/, "");
    if (known !== undefined) yield { text: known, left: 0 };
    for (const { match, own, translation } of text.length > LONGEST ? [] : patterns) {
      const form = [text, lowered(text)].find(
        (each) => own.every((part) => each.includes(part)) && match.test(each),
      );
      const filled = form && match.exec(form)?.slice(1);
      if (filled && filled.join("").length < text.length)
        yield joined(filled, (texts) => translation.replace(/\{(\d+)\}/g, (_, at) => texts[at] ?? ""));
    }
    for (const parts of JOINTS.map((joint) => text.split(joint)))
      if (parts.every((part) => part.length < text.length)) yield joined(parts, (texts) => texts.join(""));
  }

  /** Of all the ways to take a text apart, the first that leaves the least English. */
  function best(text: string): Attempt {
    let chosen: Attempt = { text, left: text.match(/\p{L}{2,}/gu)?.join("").length ?? 0 };
    for (const reading of chosen.left > 0 ? readings(text) : []) {
      if (reading.left < chosen.left) chosen = reading;
      if (chosen.left === 0) break;
    }
    return /^\p{Lu}/u.test(text) ? { ...chosen, text: capitalised(chosen.text) } : chosen;
  }

  function attempt(text: string): Attempt {
    const core = text.trim().replace(/ *\n *| {2,}/g, " ");
    if (remembered.size > MOST_REMEMBERED) remembered.clear();
    const found = remembered.get(core) ?? best(core);
    remembered.set(core, found);
    return found.text === core
      ? { ...found, text }
      : { ...found, text: text.replace(text.trim(), () => found.text) };
  }

  return (text) => attempt(text).text;
}
