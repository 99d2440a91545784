// Marks a student's reply to an exercise, however they write numbers and units.
import { type Msg, msg } from "../core/msg.js";

export interface Marking {
  /** `unclear` is no attempt yet: the text asks for the reply again. */
  verdict: "right" | "wrong" | "unclear";
  text: Msg;
}

export interface Expected {
  /** In `unit`. */
  answer: number;
  /** `ms`, `kB`, or none for a whole number. */
  unit: string;
  /** The share by which a reply may be off. */
  tolerance: number;
}

/** For each unit that is asked for, the units of its kind and their sizes in it. Letter case is ignored. */
const UNITS: Record<string, [RegExp, number][]> = {
  ms: [
    [/^(s|secs?|seconds?)$/, 1e3],
    [/^(m|milli ?)(s|secs?|seconds?)$/, 1],
    [/^([uμ]|micro ?)(s|secs?|seconds?)$/, 1e-3],
    [/^(n|nano ?)(s|secs?|seconds?)$/, 1e-6],
  ],
  kB: [
    [/^b(ytes?)?$/, 1e-3],
    [/^k(ilo ?)?b(ytes?)?$/, 1],
    [/^m(ega ?)?b(ytes?)?$/, 1e3],
    [/^g(iga ?)?b(ytes?)?$/, 1e6],
    [/^ki(bi)?b(ytes?)?$/, 2 ** 10 / 1e3],
    [/^m(i|ebi)b(ytes?)?$/, 2 ** 20 / 1e3],
    [/^gi(bi)?b(ytes?)?$/, 2 ** 30 / 1e3],
  ],
};

const LONGEST = 100;
const LEAD = /^(\p{L} ?(?=[=≈]))?([=≈~]|about|approx\.?|approximately|roughly|ca\.?)? ?/u;
const TAIL = /( per rank| each)?[.!]?$/;
const QUANTITY =
  /^([+-]?) ?([.,]?\d(?:[\d.,'’_ ]*\d)?)\.?(?: ?(?:e|[x×*·] ?10 ?(?:\^|\*\*) ?)([+-]?\d+))? ?(.*)$/;
/** Thousands in threes, or in twos before the last three as in India; then perhaps decimals. */
const GROUPED = /^([1-9]\d{0,2}([.,'’_ ])(?:(?:\d{3}\2)*|(?:\d{2}\2)*)\d{3})(?:(?!\2)[.,](\d+))?$/;

function plain(reply: string): string {
  return reply
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^$&")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−–]/g, "-")
    .replace(/\s+/g, " ")
    .trim()
    .replace(LEAD, "")
    .replace(TAIL, "");
}

/** What digits and marks can mean. Only the likes of 1,234 and 1.234 have both readings. */
function readingsOf(digits: string): { decimal: string | undefined; grouped: string | undefined } {
  const [, whole, , decimals] = GROUPED.exec(digits) ?? [];
  return {
    decimal: /^\d*[.,]?\d+$/.test(digits) ? digits.replace(",", ".") : undefined,
    grouped: whole && whole.replace(/\D/g, "") + (decimals ? `.${decimals}` : ""),
  };
}

export function mark({ answer, unit, tolerance }: Expected, reply: string): Marking {
  const unclear = (text: Msg): Marking => ({ verdict: "unclear", text });
  const [, sign = "", digits = "", exponent, named = ""] =
    QUANTITY.exec(reply.length > LONGEST ? "" : plain(reply)) ?? [];
  const size = named ? UNITS[unit]?.find(([pattern]) => pattern.test(named))?.[1] : 1;
  const { decimal, grouped } = readingsOf(digits);
  if (size === undefined || !(decimal || grouped))
    return unclear(unit ? msg`Give one number, in ${unit}.` : msg`Give one whole number.`);
  const judge = (number: string | undefined): Marking =>
    Math.abs(Number(`${sign}${number}e${exponent ?? 0}`) * size - answer) <= tolerance * answer
      ? { verdict: "right", text: msg`✓ Right.` }
      : { verdict: "wrong", text: msg`✗ Incorrect.` };
  if (!decimal || !grouped || exponent) return judge(decimal ?? grouped);
  // Nobody gives a sum of whole numbers, or a count of bytes, to three decimals.
  if (!unit || /^b/.test(named)) return judge(grouped);
  const [asDecimal, asGrouped] = [judge(decimal), judge(grouped)];
  // The page's own decimal mark is the point, so one that gives the answer needs no question.
  if (asDecimal.verdict === asGrouped.verdict || (digits === decimal && asDecimal.verdict === "right"))
    return asDecimal;
  // A fourth decimal cannot be taken for thousands.
  return unclear(
    msg`${digits} can be read in two ways. Write ${grouped} or ${decimal}${digits === decimal ? "0" : ""}.`,
  );
}
