// How a student's name chooses their numbers. Printed keys depend on it, so it must never change.

/** Names that differ only in case, spacing or the encoding of accents are one student's. */
export function identityOf(student: string): string {
  return student.normalize("NFC").trim().toLowerCase().replace(/\s+/g, " ");
}

export function picker(student: string): <Choice>(choices: Choice[]) => Choice {
  let state = 0x811c9dc5;
  for (const letter of identityOf(student))
    state = Math.imul(state ^ (letter.codePointAt(0) ?? 0), 0x01000193);
  return (choices) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x9e3779b9;
    return choices[(state >>> 8) % choices.length] as (typeof choices)[number];
  };
}
