// What a diagnosis is made from, and the keys that hold it. They are apart from the scenario's keys, which are the
// model's: a what-if changes those, and the machine that was measured stays as it is.
import type { Fields } from "../core/fields.js";
import { type Diagnosis, SCENARIO_KEYS } from "../core/types.js";
import { DIAGNOSIS_KEYS, type Settings } from "../model/settings.js";

export const ANSWER_KEYS = ["gpu", "ranks", "hosts", "nics", "bandwidth", "fabric", "algorithm"] as const;

export type AnswerKey = (typeof ANSWER_KEYS)[number];

/** What the user says where the files do not. */
export type Answers = Partial<Record<AnswerKey, string>>;

export interface Inputs {
  /** One table of a log. */
  measured?: string | undefined;
  answers: Answers;
  /** The inside of one machine. */
  machine?: string | undefined;
  /** What joins the machines: a file, or a topology's name. */
  network?: string | undefined;
  schedule?: string | undefined;
}

const answered = (answers: Answers): Fields =>
  ANSWER_KEYS.flatMap((key): Fields => (answers[key]?.trim() ? [[key, answers[key].trim()]] : []));

/** What `diagnose` takes beside the series. */
export function fieldsOf({ answers, machine, network, schedule }: Inputs): Fields {
  const files = { topology: [machine, network].filter(Boolean).join("\n"), schedule };
  return [...answered(answers), ...(Object.entries(files).filter(([, text]) => text) as Fields)];
}

/** The inputs' own keys. Without a log the files are the scenario, and need none. */
export function keysOf({ measured, answers, machine, network, schedule }: Inputs): Settings {
  if (!measured) return {};
  const given = answered(answers).map((answer) => answer.join(": "));
  return {
    measured,
    given: given.join("\n"),
    ...(machine && { "machine-file": machine }),
    ...(network && { "network-file": network }),
    ...(schedule && { "schedule-file": schedule }),
  };
}

/** The scenario of the measured cluster. Without a diagnosis, it is that of the files alone. */
export function modelOf(inputs: Inputs, diagnosis: Diagnosis | undefined): Settings {
  const fields = diagnosis ? [...fieldsOf(inputs), ...diagnosis.keys] : fieldsOf({ ...inputs, answers: {} });
  return Object.fromEntries(fields.filter(([key]) => SCENARIO_KEYS.some((each) => each === key)));
}

/** Whether the inputs are in keys of their own. If not, the scenario's files are theirs. */
export const hasOwnKeys = (settings: Settings): boolean =>
  DIAGNOSIS_KEYS.some((key) => settings[key] !== undefined);

const valueIn = (lines: string, label: string): string =>
  new RegExp(`^\\s*${label}:(.*)`, "m").exec(lines)?.[1]?.trim() ?? "";

export function inputsIn(settings: Settings): Inputs {
  const { measured = "", given = "" } = settings;
  if (hasOwnKeys(settings))
    return {
      measured,
      answers: Object.fromEntries(ANSWER_KEYS.map((key) => [key, valueIn(given, key)])),
      machine: settings["machine-file"],
      network: settings["network-file"],
      schedule: settings["schedule-file"],
    };
  return {
    measured,
    answers: { bandwidth: valueIn(measured, "# link"), algorithm: valueIn(measured, "# fitted as") },
    network: valueIn(measured, "# network") === "assumed" ? undefined : settings.topology,
    schedule: settings.schedule,
  };
}
