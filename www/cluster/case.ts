// What an engineer has brought, and the diagnosis of it. The element's scenario becomes the model of that cluster.
import { type AllreduceError, toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { type Diagnosis, type Measurements, type Reading, SCENARIO_KEYS } from "../core/types.js";
import type { Changes } from "../model/settings.js";
import type { Context } from "../views/context.js";
import { inWorkshop } from "../workers/prepare.js";

export interface Brought {
  name: string;
  text: string;
  reading: Reading;
}

/** What the files do not say. */
export type Answers = Record<"ranks" | "bandwidth" | "algorithm", string>;

/** Links hold 64 KiB, so a long table goes in without some of its rows. */
const MOST_LINKED_ROWS = 400;

/** A series as a plain table, which is how it travels in the key `measured`. */
function tableOf({ hosts, points }: Measurements, ranks: number, { bandwidth }: Answers): string {
  const rows = points.filter((_, at) => at % Math.ceil(points.length / MOST_LINKED_ROWS) === 0);
  const lines = [
    `# ranks: ${ranks}`,
    hosts && `# hosts: ${hosts}`,
    bandwidth.trim() && `# link: ${bandwidth}`,
    "bytes time(us)",
  ];
  return [
    ...lines.filter(Boolean),
    ...rows.map(([bytes, seconds]) => `${bytes} ${Number((seconds * 1e6).toPrecision(10))}`),
  ].join("\n");
}

export class Case {
  log: Brought | undefined;
  network: Brought | undefined;
  schedule: Brought | undefined;
  /** The position of the log's table that is studied. */
  chosen = 0;
  answers: Answers = { ranks: "", bandwidth: "", algorithm: "" };
  diagnosis: Diagnosis | undefined;
  /** Why the latest files were refused. */
  refusals: string[] = [];
  /** Why there is no diagnosis. */
  problem: AllreduceError | undefined;
  isBusy = false;
  #context!: Context;
  #linked: string | undefined;
  /** The topology of a link, which stands in for a file. */
  #linkedTopology: string | undefined;
  /** The keys of the model as things are. */
  #model: Changes = {};
  #work = new AbortController();

  get series(): Measurements | undefined {
    return this.log?.reading.series[this.chosen];
  }

  /** Call it with each drawing. Measurements that come in a link are diagnosed, and its scenario is left as it is. */
  follow(context: Context): void {
    this.#context = context;
    const { measured, topology } = context.settings;
    if (measured === this.#linked) return;
    [this.#linked, this.#linkedTopology, this.log, this.diagnosis] = [
      measured,
      topology,
      undefined,
      undefined,
    ];
    this.answers = { ranks: "", algorithm: "", bandwidth: /^# link: (.*)/m.exec(measured ?? "")?.[1] ?? "" };
    if (measured?.trim()) void this.bring([{ name: "The link", text: async () => measured }], false);
  }

  async bring(files: { name: string; text(): Promise<string> }[], isPublished = true): Promise<void> {
    const signal = this.#restart();
    this.refusals = [];
    for (const file of files) {
      try {
        const text = await file.text();
        const brought = { name: file.name, text, reading: await inWorkshop({ verb: "read", text }, signal) };
        if (brought.reading.kind === "benchmark") [this.log, this.chosen] = [brought, 0];
        if (brought.reading.kind === "schedule") this.schedule = brought;
        if (brought.reading.topology) this.network = brought;
        if (isPublished) this.#linkedTopology = undefined;
      } catch (thrown) {
        if (signal.aborted) return;
        this.refusals.push(toError(thrown).message.replace(/^file/, () => file.name));
      }
    }
    await this.study(isPublished && this.refusals.length < files.length);
  }

  async study(isPublished = true): Promise<void> {
    const [signal, series] = [this.#restart(), this.series];
    const files = { topology: this.network?.text ?? this.#linkedTopology, schedule: this.schedule?.text };
    const given = Object.entries({ ...this.answers, ...files }).filter(([, text]) => text?.trim()) as Fields;
    try {
      this.diagnosis = series && (await inWorkshop({ verb: "diagnose", series, fields: given }, signal));
      this.problem = undefined;
    } catch (thrown) {
      if (signal.aborted) return;
      [this.diagnosis, this.problem] = [undefined, toError(thrown)];
    }
    this.isBusy = false;
    const { diagnosis } = this;
    const kept = diagnosis ? given : given.filter(([key]) => key in files);
    const blank = Object.fromEntries(SCENARIO_KEYS.map((key) => [key, null]));
    this.#model = {
      ...blank,
      ...Object.fromEntries([...kept, ...(diagnosis?.keys ?? [])]),
      compare: null,
      step: null,
    };
    if (isPublished) {
      this.#linked = series && diagnosis && tableOf(series, diagnosis.fit.ranks, this.answers);
      this.#context.change({
        ...this.#model,
        measured: this.#linked ?? null,
        tab: this.schedule && !diagnosis ? null : "network",
      });
    }
    this.#context.show({});
  }

  /** Shows the model with some keys changed. */
  suppose(keys: Fields): void {
    const isOtherAlgorithm = keys.some(([key]) => key === "algorithm");
    this.#context.change({
      ...this.#model,
      ...(isOtherAlgorithm && { schedule: null }),
      ...Object.fromEntries(keys),
    });
  }

  #restart(): AbortSignal {
    this.#work.abort();
    [this.#work, this.isBusy] = [new AbortController(), true];
    this.#context.show({});
    return this.#work.signal;
  }
}
