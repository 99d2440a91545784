// The numbers in a lesson. `ring.cost.seconds` is the field `seconds` of the call `cost` on the case `ring`.

import { cost, curves, predict, prove, rounding, simulate } from "../api/calls.js";
import { diagnose, read } from "../api/files.js";
import { published } from "../api/published.js";
import { run } from "../api/run.js";
import type { Scenario } from "../api/scenario.js";
import { fieldsOf, hasOwnKeys, inputsIn } from "../cluster/inputs.js";
import { toError } from "../core/errors.js";
import { msg } from "../core/msg.js";
import * as format from "../format/index.js";
import { type Settings, scenarioOf } from "../model/settings.js";
import type { Document } from "../prose/document.js";
import { SHORT, shortened } from "../views/cell.js";

const CALLS: Record<string, (scenario: Scenario, settings: Settings) => Promise<unknown>> = {
  cost: (scenario) => cost(scenario),
  simulate: (scenario) => simulate(scenario),
  predict: (scenario) => predict(scenario),
  prove: (scenario) => prove(scenario),
  run: (scenario) => run({ ...scenario, engine: "single-thread" }),
  rounding: (scenario) => rounding(scenario),
  curves: (scenario, { rivals }) => curves(scenario, rivals),
  diagnose: async (scenario, settings) => {
    const { series, main } = await read(settings.measured ?? "");
    const own = hasOwnKeys(settings) ? Object.fromEntries(fieldsOf(inputsIn(settings))) : {};
    return diagnose(series[main] ?? [], { ...scenario, ...own });
  },
};

const FORMATS: Record<string, (value: number) => string> = {
  time: (value) => format.seconds(value, 3),
  bytes: (value) => format.bytes(value, 3),
  rate: (value) => `${format.decimalBytes(value, 3)}/s`,
  bitrate: (value) => `${format.significant(value / 125e6, 3)} Gb/s`,
  percent: (value) => format.percent(value),
  number: (value) =>
    (Number.isInteger(value) ? value.toLocaleString("en") : format.significant(value, 3)).replace("-", "−"),
  exact: (value) => String(value).replace("-", "−"),
};

/** The format that goes without saying for a field. */
const USUAL: [RegExp, string][] = [
  [/\.(seconds|exact|alpha|lowerBound|shortcut|fitted|low|high)$/, "time"],
  [/\.(bytes|busiest|balance)$/, "bytes"],
  [/\.(algbw|busbw|busbwRange\.[01]|bandwidth)$/, "rate"],
];

type Refuse = Document["refuse"];

interface Case {
  settings: Settings;
  /** The line of the file that gives each key. */
  lines: Record<string, number | undefined>;
}

export class Values {
  readonly #cases: Map<string, Case>;
  readonly #results = new Map<string, Promise<unknown>>();

  constructor(cases: Map<string, Case>) {
    this.#cases = cases;
  }

  /** A field, or one over another. */
  async of(expression: string, refuse: Refuse): Promise<unknown> {
    const [value, ...divisors] = await Promise.all(
      expression.split("/").map((path) => this.#field(path.trim(), refuse)),
    );
    return divisors.reduce((quotient, divisor) => Number(quotient) / Number(divisor), value);
  }

  /** `expression` or `expression | format`, ready to be written in whatever the conventions are by then. */
  async writer(placeholder: string, refuse: Refuse): Promise<() => string> {
    const [expression = "", asked] = placeholder.split("|").map((part) => part.trim());
    const name =
      asked ??
      (expression.includes("/") ? undefined : USUAL.find(([field]) => field.test(expression))?.[1]) ??
      "number";
    const write = Object.hasOwn(FORMATS, name) && FORMATS[name];
    if (!write)
      throw refuse(
        msg`${JSON.stringify(name)} is not a format. Use one of: ${Object.keys(FORMATS).join(", ")}.`,
      );
    const value = await this.of(expression, refuse);
    // A rank's value is data and no estimate, so any rounding is marked.
    const isData = !asked && /^[^/]*\.run\.outputs\b[^/]*$/.test(expression);
    const text = (each: number): string =>
      isData && !Number.isInteger(each) ? shortened(String(each), SHORT + 2) : write(each);
    return () =>
      [value]
        .flat()
        .map((each) => (typeof each === "number" ? text(each) : String(each)))
        .join(", ");
  }

  async #field(path: string, refuse: Refuse): Promise<unknown> {
    const [name = "", callName = "", ...fields] = path.split(".");
    const { settings, lines = {} } = this.#cases.get(name) ?? {};
    const call = Object.hasOwn(CALLS, callName) && CALLS[callName];
    if (!settings)
      throw refuse(
        msg`${JSON.stringify(path)} does not start with the name of a case. The cases are: ${[...this.#cases.keys()].join(", ")}.`,
      );
    if (!call)
      throw refuse(
        msg`${JSON.stringify(path)} needs a call after its case: ${Object.keys(CALLS).join(", ")}.`,
      );
    const asked = `${name}.${callName}`;
    // A lesson names the fields of the API's results, so it gets them as the API gives them.
    if (!this.#results.has(asked))
      this.#results.set(asked, call(Object.fromEntries(scenarioOf(settings)), settings).then(published));
    let value = await this.#results.get(asked)?.catch((thrown) => {
      const { key, words } = toError(thrown);
      throw refuse(msg`in the case ${name}, ${words}`, lines[key ?? ""]);
    });
    for (const field of fields) {
      const known = Object.keys(Object(value));
      if (!Object.hasOwn(Object(value), field))
        throw refuse(msg`${JSON.stringify(path)} has no ${field}. It has: ${known.slice(0, 20).join(", ")}.`);
      value = Object(value)[field];
    }
    if ([value].flat().some((each) => typeof each === "object"))
      throw refuse(msg`${JSON.stringify(path)} is not a number or a text. Name one of its fields.`);
    return value;
  }
}
