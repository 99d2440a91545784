// The API's results hold English text wherever the core's hold a `Msg`.
import { english, isMsg, type Msg } from "../core/msg.js";

export type English<Value> = Value extends Msg
  ? string
  : Value extends ArrayBufferView
    ? Value
    : Value extends object
      ? { [Key in keyof Value]: English<Value[Key]> }
      : Value;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

function converted(value: unknown): unknown {
  if (!isObject(value) || ArrayBuffer.isView(value)) return value;
  // Rows of results can have millions of numbers, so an array of plain values is not copied.
  if (Array.isArray(value)) return value.some(isObject) ? value.map(converted) : value;
  if (isMsg(value)) return english(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, converted(item)]));
}

/** Plain data with each `Msg` in it, at any depth, as English text. The original is left as it is. */
export function inEnglish<Value>(value: Value): English<Value> {
  return converted(value) as English<Value>;
}
