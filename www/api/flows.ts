import { AllreduceError } from "../core/errors.js";

/** Any traffic on any links, in seconds, bytes and bytes per second. Hosts and links are numbered from 0. */
export interface FlowCase {
  hosts?: number;
  /** Each is one direction. */
  links: readonly { bandwidth: number; latency?: number }[];
  /** One for each ordered pair of hosts that is used. */
  routes: readonly { src: number; dst: number; links: readonly number[] }[];
  /** A message sets out once all those in its `after` have arrived. */
  messages: readonly { id?: number; src: number; dst: number; bytes: number; after?: readonly number[] }[];
}

/** Each list's fields: a number or a list of numbers, and `?` if it may be left out. */
const LISTS = {
  links: { bandwidth: "number", latency: "number?" },
  routes: { src: "number", dst: "number", links: "list" },
  messages: { id: "number?", src: "number", dst: "number", bytes: "number", after: "list?" },
};

const isNumber = (value: unknown): boolean => typeof value === "number";
const invalid = (key: string, why: string): AllreduceError => AllreduceError.at("invalid-value", key, why);

function parsed(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""));
  } catch (cause) {
    throw invalid("case", `it is not JSON (${(cause as Error).message.replace(/\s+/g, " ").slice(0, 120)}).`);
  }
}

/** The parts of a case that the core reads, once each has the right type. The core judges their values. */
export function readCase(given: unknown): FlowCase {
  const whole: Record<string, unknown> = Object(typeof given === "string" ? parsed(given) : given);
  const lists = Object.entries(LISTS).map(([name, fields]) => {
    const entries = whole[name];
    if (!Array.isArray(entries))
      throw invalid("case", `it has no list of ${name}. A case has links, routes and messages.`);
    const read = (entry: unknown, at: number): unknown =>
      Object.fromEntries(
        Object.entries(fields).map(([field, kind]) => {
          const value = Object(entry)[field] ?? undefined;
          const [isList, isOptional] = [kind.startsWith("list"), kind.endsWith("?")];
          const fits = isList ? Array.isArray(value) && Array.from(value).every(isNumber) : isNumber(value);
          if (fits || (isOptional && value === undefined)) return [field, value];
          throw invalid(
            name,
            `entry ${at} needs ${isList ? "a list of numbers" : "a number"} as its ${field}.`,
          );
        }),
      );
    return [name, Array.from(entries, read)];
  });
  if (whole.hosts != null && !isNumber(whole.hosts)) throw invalid("case", "hosts must be their number.");
  return { hosts: whole.hosts, ...Object.fromEntries(lists) };
}
