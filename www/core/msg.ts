// Text for people, marked where it is written so that each element can show it in its own language.
// The core's src/base/msg.rs makes the same values. The build gathers the templates from `msg` and `plural`.
import type { Msg } from "./types.js";

export type { Msg };

/** Anything to show. A plain string is a name, a number or a user's text, and is never translated. */
export type Words = Msg | string;

type Argument = Words | number;

/** A language: the template to use for an English one. For a count, it also gets the English template for one. */
export type Lookup = (msgid: string, plural?: [count: number, one: string]) => string | undefined;

const msgids = new WeakMap<TemplateStringsArray, string>();

export function isMsg(value: unknown): value is Msg {
  return typeof value === "object" && value !== null && "msgid" in value;
}

const toMsg = (value: Argument): Msg =>
  isMsg(value) ? value : { msgid: String(value), args: [], form: "verbatim" };

/** The English template of a tagged one. It may be broken over lines. */
export function msgidOf(strings: readonly string[]): string {
  return strings.reduce((all, text, index) => `${all}{${index - 1}}${text}`).replace(/ *\n */g, " ");
}

/** Marks a text: msg`Step ${step} of ${steps}` has the template `Step {0} of {1}`. */
export function msg(strings: TemplateStringsArray, ...args: Argument[]): Msg {
  const msgid = msgids.get(strings) ?? msgidOf(strings);
  msgids.set(strings, msgid);
  return { msgid, args: args.map(toMsg), form: "marked" };
}

/** A number with commas between its thousands. The first use of `Intl` takes a frame, so whole numbers do without. */
export function grouped(value: number): string {
  return Number.isSafeInteger(value)
    ? String(value).replace(/\B(?=(\d{3})+$)/g, ",")
    : value.toLocaleString("en");
}

/** Marks a text that depends on a count, which is `{0}`: plural(ranks, "{0} rank", "{0} ranks"). */
export function plural(count: number, one: string, other: string, ...args: Argument[]): Msg {
  return {
    msgid: other,
    args: [grouped(count), ...args].map(toMsg),
    form: { plural: [count, one] },
  };
}

/** Texts one after another, such as sentences with " " or a list with ", ". */
export function joined(parts: readonly Argument[], separator: string): Msg {
  return { msgid: separator, args: parts.map(toMsg), form: "joined" };
}

/** The same with a full stop. */
export function stopped(words: Words): Msg {
  return joined([words, "."], "");
}

/** The same with a capital first letter, to start a sentence. */
export function capitalised(words: Words): Msg {
  return { msgid: "", args: [toMsg(words)], form: "capitalised" };
}

/** The same text with a notation's letter wherever the core has P for the number of ranks. */
export function withRanksLetter(words: Msg, letter: string): Msg {
  if (words.form === "ranks-letter") return toMsg(letter);
  return { ...words, args: words.args.map((arg) => withRanksLetter(arg, letter)) };
}

/** The name or value that a text is, unless it is words. */
export function verbatimOf(words: Words): string | undefined {
  return !isMsg(words) ? words : words.form === "verbatim" ? words.msgid : undefined;
}

/** Whether two texts have the same template and arguments. */
export function isSameText(one: Words | undefined, other: Words | undefined): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** The text in a language. What the language lacks stays English. */
export function inLanguage(words: Words, lookup?: Lookup): string {
  if (!isMsg(words)) return words;
  const { msgid, form } = words;
  if (form === "verbatim" || form === "ranks-letter") return msgid;
  const args = words.args.map((arg) => inLanguage(arg, lookup));
  if (form === "joined") return args.join(msgid);
  if (form === "capitalised") return args.join("").replace(/^./u, (first) => first.toUpperCase());
  const counted = form === "marked" ? undefined : form.plural;
  const template = lookup?.(msgid, counted) ?? (counted?.[0] === 1 ? counted[1] : msgid);
  return template.replace(/\{(\d+)\}/g, (hole, index) => args[index] ?? hole);
}

export function english(words: Words): string {
  return inLanguage(words);
}
