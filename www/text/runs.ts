// Finds the text in a template: what stands between its tags, and the attributes that are read out.

/** Static text, or the position of a value. */
export type Piece = string | number;

export interface Slot {
  /** `other` is a value that is not text, such as a listener or a class. */
  kind: "text" | "attribute" | "other";
  pieces: Piece[];
}

/** Stands for a value. It is from the range of private use. */
const HOLE = "\ue000";
const TAG = /(<[a-z/](?:"[^"]*"|[^">])*>)/i;
const SPOKEN = /\s(?:aria-label|aria-valuetext|title|placeholder|label)=("[^"]*"|\ue000)/;
/** What is in these is code, or the user's own. */
const VERBATIM = /^<(pre|code|textarea)\b/;

/** The same template with one value for each run of text. */
export function runsOf(strings: readonly string[]): { statics: string[]; slots: Slot[] } {
  const [statics, slots] = [[""], [] as Slot[]];
  let next = 0;
  const append = (text: string): void => void statics.push(statics.pop() + text);
  const open = (kind: Slot["kind"], text: string): void => {
    const pieces = text
      .replaceAll("&nbsp;", "\u00a0")
      .split(/(\ue000)/)
      .filter(Boolean);
    slots.push({ kind, pieces: pieces.map((piece) => (piece === HOLE ? next++ : piece)) });
    statics.push("");
  };
  const keep = (markup: string): void =>
    markup.split(HOLE).forEach((part, index) => {
      if (index > 0) open("other", HOLE);
      append(part);
    });
  const parts = strings.join(HOLE).split(TAG);
  for (const [index, part] of parts.entries()) {
    if (index % 2 === 0) {
      if (part.trim() && !VERBATIM.test(parts[index - 1] ?? "")) open("text", part);
      else keep(part);
      continue;
    }
    let rest = part;
    for (let found = SPOKEN.exec(rest); found; found = SPOKEN.exec(rest)) {
      const [end, value = ""] = [found.index + found[0].length, found[1]];
      keep(rest.slice(0, end - value.length));
      open("attribute", value.replace(/^"|"$/g, ""));
      rest = rest.slice(end);
    }
    keep(rest);
  }
  return { statics, slots };
}
