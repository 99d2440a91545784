import { published } from "../api/published.js";

/** A long list is written this many items at a time. */
const BATCH = 8192;
/** The text of a list of up to this many is kept while the same list follows. */
const MOST_KEPT = 2 ** 25;

/** A result as the API gives it, in JSON. */
export function toJson(result: unknown): string {
  return stringify(published(result));
}

/** The same in pieces, for a result whose text would take many times its own memory. */
export function toJsonPieces(result: unknown): Iterable<string> {
  return pieces(published(result));
}

const isList = (value: unknown): value is unknown[] => Array.isArray(value) || ArrayBuffer.isView(value);
const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const isPlain = (value: unknown): boolean => Number.isFinite(value) && !Object.is(value, -0);

/** JSON that loses no value: NaN and the infinities become text, −0 stays, typed arrays become arrays. */
function stringify(value: unknown): string {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? String(value) : `"${value}"`;
  if (typeof value === "number" && !Number.isFinite(value)) return `"${value}"`;
  if (Object.is(value, -0)) return "-0.0";
  return isObject(value) ? [...pieces(value)].join("") : JSON.stringify(value ?? null);
}

function* pieces(value: unknown): Generator<string> {
  if (!isObject(value)) return yield stringify(value);
  if (isList(value) && !isObject(value[0])) {
    yield "[";
    for (let start = 0; start < value.length; start += BATCH) {
      const batch = [...value.slice(start, start + BATCH)];
      if (start > 0) yield ",";
      yield batch.every(isPlain) ? JSON.stringify(batch).slice(1, -1) : batch.map(stringify).join(",");
    }
    return yield "]";
  }
  let [comma, written] = ["", undefined as Iterable<string> | undefined];
  yield isList(value) ? "[" : "{";
  for (const [key, item] of isList(value) ? value.entries() : Object.entries(value)) {
    yield isList(value) ? comma : `${comma}${JSON.stringify(key)}:`;
    // Ranks that agree share a row, and turning numbers into text takes most of the time.
    const isRepeated =
      isList(value) && isList(item) && item.length <= MOST_KEPT && item === value[Number(key) + 1];
    written ??= isRepeated ? [...pieces(item)] : pieces(item);
    yield* written;
    if (!isRepeated) written = undefined;
    comma = ",";
  }
  yield isList(value) ? "]" : "}";
}
