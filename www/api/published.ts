// The edge of the API: its results have English text where the core's have a `Msg`, and no internal fields.
import { english, isMsg, type Msg } from "../core/msg.js";

/** Fields of the core's results that only the front end's own code reads. */
const INTERNAL = ["constant", "diagram", "isSum", "ranksWarning"] as const;

export type Published<Value> = Value extends Msg
  ? string
  : Value extends ArrayBufferView
    ? Value
    : Value extends readonly unknown[]
      ? { [Index in keyof Value]: Published<Value[Index]> }
      : Value extends object
        ? { [Key in keyof Value as Exclude<Key, (typeof INTERNAL)[number]>]: Published<Value[Key]> }
        : Value;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

function converted(value: unknown): unknown {
  if (!isObject(value) || ArrayBuffer.isView(value)) return value;
  // Rows of results can have millions of numbers, so an array of plain values is not copied.
  if (Array.isArray(value)) return value.some(isObject) ? value.map(converted) : value;
  if (isMsg(value)) return english(value);
  const kept = Object.entries(value).filter(([key]) => !INTERNAL.some((name) => name === key));
  return Object.fromEntries(kept.map(([key, item]) => [key, converted(item)]));
}

/** Converts plain data at any depth. The original is left as it is. */
export function published<Value>(value: Value): Published<Value> {
  return converted(value) as Published<Value>;
}
