// The students in a roster: a list with a name on each line, or a table as a spreadsheet saves it.

import { stripVTControlCharacters } from "node:util";
import { parse } from "csv-parse/sync";
import { AllreduceError } from "../core/errors.js";
import { isGarbled } from "../files.js";
import { identityOf } from "../lessons/student.js";
import { type Choice, choose, chosenBy, isHeader, shown } from "./roster-columns.js";

export interface Roster {
  names: string[];
  /** What was chosen or left out, so that nothing is guessed in silence. */
  notes: string[];
}

interface Row {
  line: number;
  /** Without the empty ones at the end. */
  cells: string[];
  raw: string;
}

type Entry = [line: number, name: string];

const DELIMITERS = ["\t", ";", "|", ","];
/** A header is looked for in this many rows. */
const TOP_ROWS = 20;
/** `Lovelace, Ada` or `King, Martin Luther, Jr.`, but not `Ada, 1815` or `Ada, ada@example.org`. */
const COMMA_NAME = /^[^,"]+, +[^\s,"\d@]+( [^,"@]*)?(, +[\p{L}.]{1,5})?[,\s]*$/u;
/** A comment, Excel's `sep=` line, or the second heading of Canvas's gradebook. */
const NO_ROW = /^(# .*|"?sep=."?|[" ]*Points Possible\b.*)$/gm;
const BULLET = /^(\d+[.)]|[-*•]) /;

const refuse = (why: string): AllreduceError => AllreduceError.at("invalid-value", "roster", why);
const notUtf8 = (line: number, text: string): AllreduceError =>
  refuse(`line ${line}, ${shown(text)}, is not UTF-8 text. Save the file as CSV in UTF-8.`);
const tidy = (text: string): string => text.normalize("NFC").replace(/\s+/g, " ").trim();

function rowsOf(text: string, delimiter: string): Row[] | AllreduceError {
  const [rows, lines] = [[] as Row[], text.split("\n")];
  let next = 1;
  try {
    parse(text, {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      on_record(record: string[], { lines: last }) {
        const cells = record.map(tidy);
        cells.length = cells.findLastIndex(Boolean) + 1;
        // Rules and empty rows have no letter or digit. U+FFFD may stand for one.
        if (/[\p{L}\p{N}\ufffd]/u.test(cells.join("")))
          rows.push({
            line: next,
            cells,
            raw: lines
              .slice(next - 1, last)
              .join(" ")
              .trim(),
          });
        next = last + 1;
        return null;
      },
    });
  } catch {
    return refuse(`a quotation mark on line ${next} is never closed.`);
  }
  return rows;
}

/** A row's one name, unless it has several columns. Each reading is by another delimiter. */
function soleName(readings: Row[]): string | undefined {
  const [{ raw = "" } = {}] = readings;
  const split = readings.find(({ cells }) => cells.filter(Boolean).length > 1 || cells[0] !== tidy(raw));
  const filled = split?.cells.filter(Boolean) ?? [tidy(raw)];
  if (filled.length === 1) return filled[0];
  return COMMA_NAME.test(raw) && !/[\t;|]/.test(raw) ? tidy(raw).replace(/[, ]+$/, "") : undefined;
}

/** The names of a list. Only a row that is the exception may hold a bare comma. */
function listed(tables: Row[][], after: number): Entry[] {
  const readings = new Map<number, Row[]>();
  for (const row of tables.flat())
    if (row.line > after) readings.set(row.line, [...(readings.get(row.line) ?? []), row]);
  const all = [...readings.values()].map((rows) => ({ ...(rows[0] as Row), name: soleName(rows) }));
  const divided = all.filter(({ name }) => name === undefined);
  const isTable = after === 0 && divided.length >= all.length / 2;
  const unclear = divided.find(({ raw }) => isTable || /[\t;|"@]|,\s*\d/.test(raw));
  if (unclear && isGarbled(unclear.raw)) throw notUtf8(unclear.line, unclear.raw);
  if (unclear)
    throw refuse(
      `line ${unclear.line}, ${shown(tidy(unclear.raw))}, has several columns, and no heading says which holds the names. Choose with --column 1, --column 1+2 or --column 2,1.`,
    );
  const entries = all.map(({ line, raw, name = tidy(raw) }): Entry => [line, name]);
  return entries.every(([, name]) => BULLET.test(name))
    ? entries.map(([line, name]) => [line, name.replace(BULLET, "")])
    : entries;
}

function tabled(rows: Row[], header: Row | undefined, { columns, joint }: Choice): Entry[] {
  const isTight = header?.raw.includes(",") && !header.raw.includes(", ");
  return rows
    .filter(({ line, raw }) => !header || (line > header.line && raw !== header.raw))
    .map(({ line, cells, raw }) => {
      const parts = columns.map((column) => cells[column] ?? "").filter(Boolean);
      // A bare comma in any cell up to the name's would shift or cut the name.
      const isCut =
        isTight && parts.some((part) => `,${raw}`.includes(`,${part}, `) && !raw.includes(`${part}, "`));
      if (header && (cells.length > header.cells.length || (isCut && COMMA_NAME.test(raw))))
        throw refuse(
          `line ${line} does not fit the header's columns. Put a name with a comma in quotation marks.`,
        );
      return [line, parts.join(joint)];
    });
}

function distinct(entries: Entry[], notes: string[]): Roster {
  const firsts = new Map<string, Entry>();
  for (const [line, name] of entries) {
    // A garbled name would get other exercises than its student does.
    if (isGarbled(name)) throw notUtf8(line, name);
    const [earlier] = firsts.get(identityOf(name)) ?? [];
    if (!name) notes.push(`Line ${line} has no name, and is left out.`);
    else if (!earlier) firsts.set(identityOf(name), [line, name]);
    else
      notes.push(
        `${shown(name)} is on lines ${earlier} and ${line}. The same name gets the same answer key, which is printed once.`,
      );
  }
  if (firsts.size === 0) throw refuse("it has no names.");
  return { names: [...firsts.values()].map(([, name]) => name), notes };
}

/** `column` is the text of `--column`. */
export function readRoster(file: string, column?: string): Roster {
  if (/\0|^%PDF|^\{\\rtf/.test(file))
    throw refuse("it is not plain text, or is UTF-16 without a byte-order mark. Save it as CSV in UTF-8.");
  const text = stripVTControlCharacters(file)
    .replace(/\r\n?/g, "\n")
    .replace(NO_ROW, "")
    // A space after a closing quotation mark would make the marks part of the name.
    .replace(/" +(?=[,;|\t]|$)/gm, '"');
  const readings = DELIMITERS.map((delimiter) => rowsOf(text, delimiter));
  const tables = readings.filter((rows): rows is Row[] => Array.isArray(rows));
  if (readings.at(-1) instanceof AllreduceError) throw readings.at(-1);
  const aligned = rowsOf(text.replace(/ {2,}/g, "\t"), "\t");

  const isNamed = column !== undefined && !/^[\d\s+,]*$/.test(column);
  const [found] = [...tables, Array.isArray(aligned) ? aligned : []]
    .flatMap((rows) =>
      rows
        .slice(0, TOP_ROWS)
        .filter(({ cells }) => (isNamed ? chosenBy(column, cells) : isHeader(cells)))
        .map((header) => ({ rows, header })),
    )
    .sort((one, other) => other.header.cells.length - one.header.cells.length);
  const { header } = found ?? {};
  const above = found?.rows.filter(({ line }) => line < found.header.line) ?? [];
  const notes = above.map(
    ({ line, raw }) => `Line ${line}, ${shown(raw)}, is above the header, and is left out.`,
  );
  if (
    header ? header.cells.length === 1 && (isNamed || (column ?? "1").trim() === "1") : column === undefined
  )
    return distinct(listed(tables, header?.line ?? 0), notes);

  const isDivided = (rows: Row[]): boolean =>
    rows.filter(({ cells }) => cells.length > 1).length >= rows.length / 2;
  const rows = found?.rows ?? tables.find(isDivided) ?? tables[0] ?? [];
  const widest = header ?? rows.toSorted((one, other) => other.cells.length - one.cells.length)[0];
  const cells = widest?.cells ?? [];
  const choice = column === undefined ? choose(cells, header?.raw ?? "") : chosenBy(column, cells);
  // A garbled heading may be that of the names, or of a half of them.
  if (widest && isGarbled(widest.raw) && (column === undefined || !choice))
    throw notUtf8(widest.line, widest.raw);
  if (!choice) {
    const why =
      column === undefined ? "several columns could hold the names" : `it has no column ${shown(column)}`;
    const known = cells.slice(0, TOP_ROWS).flatMap((cell, at) => (cell ? `${at + 1} (${shown(cell)})` : []));
    throw refuse(`${why}. Give --column one of: ${known.join(", ")}.`);
  }
  const roster = distinct(tabled(rows, header, choice), notes);
  if (column === undefined && cells.filter(Boolean).length > 1)
    notes.unshift(
      `Students must type their names like ${shown(roster.names[0] ?? "")}, from ${choice.columns.map((at) => shown(cells[at] ?? "")).join(" and ")}. Use --column to choose other columns.`,
    );
  return roster;
}
