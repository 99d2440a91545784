import { english, isMsg } from "../core/msg.js";

/** JSON that loses no value: NaN and the infinities become text, −0 stays, typed arrays become arrays. A `Msg` is English. */
export function toJson(value: unknown): string {
  if (isMsg(value)) return JSON.stringify(english(value));
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? String(value) : `"${value}"`;
  if (typeof value === "number" && !Number.isFinite(value)) return `"${value}"`;
  if (Object.is(value, -0)) return "-0.0";
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    return `[${Array.from(value as ArrayLike<unknown>, toJson).join(",")}]`;
  }
  if (typeof value === "object" && value !== null) {
    return `{${Object.entries(value)
      .map(([key, item]) => `${JSON.stringify(key)}:${toJson(item)}`)
      .join(",")}}`;
  }
  return JSON.stringify(value ?? null);
}
