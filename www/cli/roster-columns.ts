// Which of a roster's columns hold the names.

export interface Choice {
  /** From 0. */
  columns: number[];
  /** What goes between their cells. */
  joint: string;
}

/** Headings, without case, accents, spaces or punctuation. */
const HEADINGS = {
  full: /^((students?|full|display|preferred|participant|learner|sortable)+names?|nameof(the)?students?|nomcomplet|nombrecompleto|姓名|氏名|фио)$/,
  /** The whole name, or the other half where one half has a column. */
  name: /^(names?|nom|nombre|nome|naam|namn|navn|имя)$/,
  first: /^(students?)?(first|firstnames?|fname|givennames?|forenames?|vorname|prenom|voornaam)$/,
  last: /^(students?)?(last|lastnames?|lname|familynames?|surnames?|nachname|familienname|nomdefamille|apellidos?|cognome|achternaam|фамилия)$/,
  student: /^(students?|participants?|learners?|pupils?)$/,
  number:
    /^(id|idnumber|(student|user|sisuser|matriculation|roll|registration)(id|number|no|nr)|matrikel(nummer|nr))$/,
  account: /^((student)?e?mail(address)?|username|login|netid)$/,
};

const plain = (heading: string): string =>
  heading
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** A remark in brackets, as in `Name (Last, First)`, is no part of a heading. */
function columnsOf(kind: keyof typeof HEADINGS, cells: string[]): number[] {
  return cells.flatMap((cell, at) => (HEADINGS[kind].test(plain(cell.replace(/\(.*\)/, ""))) ? at : []));
}

/** A user's text in quotes, cut short. */
export function shown(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

/** `Last` alone makes no header, since people have that name. */
export function isHeader(cells: string[]): boolean {
  const has = (kind: keyof typeof HEADINGS): boolean => columnsOf(kind, cells).length > 0;
  const halves = [...columnsOf("first", cells), ...columnsOf("last", cells)];
  return (
    (["full", "name", "student", "number", "account"] as const).some(has) ||
    halves.length > 1 ||
    halves.some((at) => /name/i.test(cells[at] ?? ""))
  );
}

/** The columns that a header points to, unless several could be meant. A name goes before a number. */
export function choose(cells: string[], line: string): Choice | undefined {
  const of = (kind: keyof typeof HEADINGS): number[] => columnsOf(kind, cells);
  const [name, first, last] = [of("name"), of("first"), of("last")];
  const only = (columns: number[]): Choice | undefined =>
    columns.length === 1 ? { columns, joint: "" } : undefined;
  const isHalf = first.length + last.length === 1;
  const whole = [...of("full"), ...(isHalf ? [] : name)];
  if (whole.length > 0) return only(whole);
  const halves = [first, last].map((half) => (half.length > 0 ? half : name));
  if (halves.every((half) => half.length === 1)) {
    // Under `Last, First`, each line reads as one name.
    const isList = cells.length === 2 && last[0] === 0 && line.includes(", ");
    return isList ? { columns: [0, 1], joint: ", " } : { columns: halves.flat(), joint: " " };
  }
  if (of("student").length > 0) return only(of("student"));
  // Beside a column that is not understood, a number may not be what students type.
  const known = [...of("number"), ...of("account")];
  return known.length === cells.filter(Boolean).length ? only(known) : undefined;
}

/** The columns that `--column` names: headings or numbers, separated by `+` or by a comma. */
export function chosenBy(asked: string, cells: string[]): Choice | undefined {
  const headings = cells.map(plain);
  const find = (part: string): number => {
    if (/^\s*\d+\s*$/.test(part)) return Number(part) <= cells.length ? Number(part) - 1 : -1;
    const exact = plain(part) ? headings.indexOf(plain(part)) : -1;
    const half = /^(first|last)$/.exec(plain(part))?.[0] as "first" | "last" | undefined;
    return exact < 0 && half ? (columnsOf(half, cells)[0] ?? -1) : exact;
  };
  const whole = cells.findIndex((cell) => cell !== "" && cell.toLowerCase() === asked.trim().toLowerCase());
  const columns = whole >= 0 && /\p{L}/u.test(asked) ? [whole] : asked.split(/[+,]/).map(find);
  return columns.includes(-1) ? undefined : { columns, joint: asked.includes(",") ? ", " : " " };
}
