// The numbers in a lesson. `ring.cost.seconds` is the field `seconds` of the call `cost` on the case `ring`.

import { cost, curves, lowerBound, predict, prove, rounding, simulate, synthesize } from "../api/calls.js";
import { diagnose, read } from "../api/files.js";
import { published } from "../api/published.js";
import { run } from "../api/run.js";
import type { Scenario, Training } from "../api/scenario.js";
import { trainingCharts, trainingStep } from "../api/training.js";
import { fieldsOf, hasOwnKeys, inputsIn } from "../cluster/inputs.js";
import { toError } from "../core/errors.js";
import { msg } from "../core/msg.js";
import * as format from "../format/index.js";
import { type Settings, scenarioOf } from "../model/settings.js";
import type { Document } from "../prose/document.js";
import { SHORT, shortened } from "../views/cell.js";
import { type Expression, evaluate, LONGEST_LIST, parserFor, type Value } from "./arithmetic.js";
import type { Kind } from "./units.js";

const CALLS: Record<string, (scenario: Scenario, settings: Settings) => Promise<unknown>> = {
  cost: (scenario) => cost(scenario),
  simulate: (scenario) => simulate(scenario),
  lowerBound: (scenario) => lowerBound(scenario),
  synthesize: (scenario) => synthesize(scenario),
  predict: (scenario) => predict(scenario),
  prove: (scenario) => prove(scenario),
  run: (scenario) => run({ ...scenario, engine: "single-thread" }),
  rounding: (scenario) => rounding(scenario),
  curves: (scenario, { rivals }) => curves(scenario, rivals),
  trainingStep: (scenario, { timing }) => trainingStep({ ...scenario, timing } as Training),
  trainingCharts: (scenario, { timing }) => trainingCharts({ ...scenario, timing } as Training),
  diagnose: async (scenario, settings) => {
    const { series, main } = await read(settings.measured ?? "");
    const own = hasOwnKeys(settings) ? Object.fromEntries(fieldsOf(inputsIn(settings))) : {};
    return diagnose(series[main] ?? [], { ...scenario, ...own });
  },
};

const FORMATS = {
  time: (value) => format.seconds(value, 3),
  bytes: (value) => format.bytes(value, 3),
  memory: (value) => format.decimalBytes(value, 3),
  rate: (value) => `${format.decimalBytes(value, 3)}/s`,
  bitrate: (value) => `${format.significant(value / 125e6, 3)} Gb/s`,
  percent: (value) => format.percent(value),
  number: (value) =>
    (Number.isInteger(value) ? value.toLocaleString("en") : format.significant(value, 3)).replace("-", "−"),
  exact: (value) => String(value).replace("-", "−"),
} satisfies Record<string, (value: number) => string>;

/** The format that goes without saying for a field. */
const USUAL: [RegExp, Kind][] = [
  [/\.(seconds|exact|alpha|lowerBound|shortcut|fitted|low|high)$/, "time"],
  [/\.(bytes|busiest|balance)$/, "bytes"],
  [/\.(algbw|busbw|busbwRange\.[01]|bandwidth)$/, "rate"],
  [
    /^\.training.*\.(compute|exposed|forward|backward|withoutOverlap|ready|start|end|waits\.\d+\.[01])$/,
    "time",
  ],
  [/^\.trainingStep\.(job\.bucket|bucketCaps\.\d)$/, "bytes"],
  [/^\.trainingStep\.memory\./, "memory"],
];

/** The scenario's values that need no call, and the result that has each as the core has read it. */
const KEYS = new Map([
  ["ranks", "cost.ranks"],
  ["bytes", "cost.bytes"],
  ["alpha", "cost.hardware.alpha"],
  ["bandwidth", "cost.hardware.bandwidth"],
  ["gamma", "cost.hardware.gamma"],
  ["tokens", "trainingStep.job.tokens"],
  ["flops", "trainingStep.job.flops"],
]);

type Refuse = Document["refuse"];

interface Case {
  settings: Settings;
  /** The line of the file that gives each key. */
  lines: Record<string, number | undefined>;
}

export class Values {
  readonly #cases: Map<string, Case>;
  readonly #scenario: Case;
  readonly #parse: ReturnType<typeof parserFor>;
  readonly #results = new Map<Case, Map<string, Promise<unknown>>>();

  constructor(cases: Map<string, Case>, scenario: Case) {
    this.#cases = cases;
    this.#scenario = scenario;
    this.#parse = parserFor([...cases.keys()]);
  }

  async number(text: string, refuse: Refuse): Promise<number> {
    return Number((await this.#evaluate(this.#parse(text, refuse), refuse)).value);
  }

  /** `expression` or `expression | format`, ready to be written in whatever the conventions are by then. */
  async writer(placeholder: string, refuse: Refuse): Promise<() => string> {
    const [written = "", asked] = placeholder.split("|").map((part) => part.trim());
    if (asked !== undefined && !Object.hasOwn(FORMATS, asked))
      throw refuse(
        msg`${JSON.stringify(asked)} is not a format. Use one of: ${Object.keys(FORMATS).join(", ")}.`,
      );
    const expression = this.#parse(written, refuse);
    const { value, kind = "number" } = await this.#evaluate(expression, refuse);
    const write = FORMATS[(asked ?? kind) as keyof typeof FORMATS];
    // A rank's value is data and no estimate, so any rounding is marked.
    const isData = !asked && expression.type === "name" && /\.run\.outputs\b/.test(expression.name);
    const text = (each: number): string =>
      isData && !Number.isInteger(each) ? shortened(String(each), SHORT + 2) : write(each);
    return () =>
      [value]
        .flat()
        .map((each) => (typeof each === "number" ? text(each) : String(each)))
        .join(", ");
  }

  #evaluate(expression: Expression, refuse: Refuse): Promise<Value> {
    return evaluate(expression, (path) => this.#field(path, refuse), refuse);
  }

  async #field(path: string, refuse: Refuse): Promise<Value> {
    const [name = "", ...rest] = path.split(".");
    const isBare = KEYS.has(path);
    const place = isBare ? this.#scenario : this.#cases.get(name);
    if (!place)
      throw refuse(
        rest.length > 0
          ? msg`${JSON.stringify(path)} does not start with the name of a case. The cases are: ${[...this.#cases.keys()].join(", ")}.`
          : msg`${JSON.stringify(path)} is not known. Write case.call.field, or one of: ${[...KEYS.keys()].join(", ")}.`,
      );
    const [callName = "", ...fields] = KEYS.get(isBare ? path : rest.join("."))?.split(".") ?? rest;
    const call = Object.hasOwn(CALLS, callName) && CALLS[callName];
    if (!call)
      throw refuse(
        msg`${JSON.stringify(path)} needs a call after its case: ${Object.keys(CALLS).join(", ")}.`,
      );
    const { settings, lines } = place;
    const results = this.#results.get(place) ?? new Map<string, Promise<unknown>>();
    this.#results.set(place, results);
    // A lesson names the fields of the API's results, so it gets them as the API gives them.
    if (!results.has(callName))
      results.set(callName, call(Object.fromEntries(scenarioOf(settings)), settings).then(published));
    const result = await results.get(callName)?.catch((thrown) => {
      const { key, words } = toError(thrown);
      throw refuse(isBare ? words : msg`in the case ${name}, ${words}`, lines[key ?? ""]);
    });
    const value = fields.reduce((whole, field) => fieldOf(whole, field, path, refuse), result);
    if ([value].flat().some((each) => typeof each === "object"))
      throw refuse(msg`${JSON.stringify(path)} is not a number or a text. Name one of its fields.`);
    return { value, kind: USUAL.find(([usual]) => usual.test(["", callName, ...fields].join(".")))?.[1] };
  }
}

/** Only a result's own fields can be named. That of a list of records is the list of each one's. */
function fieldOf(whole: unknown, field: string, path: string, refuse: Refuse): unknown {
  const has = (each: unknown): boolean => Object.hasOwn(Object(each), field);
  if (has(whole)) return Object(whole)[field];
  const list = Array.isArray(whole) && whole.length <= LONGEST_LIST ? whole : [];
  if (/^\D/.test(field) && list.length > 0 && list.every(has)) return list.map((each) => each[field]);
  const known = Object.keys(Object(whole)).slice(0, 20);
  throw refuse(msg`${JSON.stringify(path)} has no ${field}. It has: ${known.join(", ")}.`);
}
