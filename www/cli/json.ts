import { published } from "../api/published.js";

/** A result as the API gives it, in JSON. */
export function toJson(result: unknown): string {
  return stringify(published(result));
}

/** JSON that loses no value: NaN and the infinities become text, −0 stays, typed arrays become arrays. */
function stringify(value: unknown): string {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? String(value) : `"${value}"`;
  if (typeof value === "number" && !Number.isFinite(value)) return `"${value}"`;
  if (Object.is(value, -0)) return "-0.0";
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    return `[${Array.from(value as ArrayLike<unknown>, stringify).join(",")}]`;
  }
  if (typeof value === "object" && value !== null) {
    return `{${Object.entries(value)
      .map(([key, item]) => `${JSON.stringify(key)}:${stringify(item)}`)
      .join(",")}}`;
  }
  return JSON.stringify(value ?? null);
}
