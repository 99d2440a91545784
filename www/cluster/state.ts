// The files that the user has opened, and their diagnosis. The element's scenario becomes the model of that cluster.
import { readDecoded } from "../api/files.js";
import { type AllreduceError, toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { joined, msg, type Words } from "../core/msg.js";
import { type Diagnosis, type Measurements, SCENARIO_KEYS } from "../core/types.js";
import type { Changes, Settings } from "../model/settings.js";
import type { Context } from "../views/context.js";
import { inTools } from "../workers/prepare.js";
import { type Answers, FileStore, type Files, type OpenedFile } from "./file-store.js";

/** Links hold 64 KiB, so a long table goes in without some of its rows. */
const MOST_LINKED_ROWS = 400;

/** In a link's table: its topology was assumed, and is not the user's own. */
const ASSUMED = "# network: assumed";

/** A series as a plain table, which is how it travels in the key `measured`. */
function tableOf({ hosts, points }: Measurements, ranks: number | null, { answers, network }: Files): string {
  const { bandwidth, algorithm } = answers;
  const rows = points.filter((_, at) => at % Math.ceil(points.length / MOST_LINKED_ROWS) === 0);
  const lines = [
    ranks && `# ranks: ${ranks}`,
    hosts && `# hosts: ${hosts}`,
    bandwidth.trim() && `# link: ${bandwidth}`,
    algorithm && `# fitted as: ${algorithm}`,
    !network && ASSUMED,
    "bytes time(us)",
  ];
  return [
    ...lines.filter(Boolean),
    ...rows.map(([bytes, seconds]) => `${bytes} ${Number((seconds * 1e6).toPrecision(10))}`),
  ].join("\n");
}

/** A file that is yet to be read. */
type Source = Pick<OpenedFile, "name" | "isPasted"> & { text(): Promise<string> };

export class ClusterState {
  log: OpenedFile | undefined;
  network: OpenedFile | undefined;
  schedule: OpenedFile | undefined;
  /** The position of the log's table that is studied. */
  chosen = 0;
  answers: Answers = { ranks: "", bandwidth: "", algorithm: "" };
  diagnosis: Diagnosis | undefined;
  /** Why the latest files could not be read. */
  fileErrors: Words[] = [];
  /** Why there is no diagnosis. */
  problem: AllreduceError | undefined;
  isBusy = false;
  #context!: Context;
  readonly #store = new FileStore();
  /** The files that the settings were made from. A link's settings have none. */
  #shown: Files | undefined;
  #linked: string | undefined;
  /** The topology of a link, which stands in for a file. */
  #linkedTopology: string | undefined;
  /** The keys of the model as things are. */
  #model: Changes = {};
  #work = new AbortController();

  get series(): Measurements | undefined {
    return this.log?.reading.series[this.chosen];
  }

  get #files(): Files {
    const { log, network, schedule, chosen, answers } = this;
    return { log, network, schedule, chosen, answers: { ...answers } };
  }

  /** Call it with each drawing. After Back or a link, it takes up the files that belong to the settings. */
  follow(context: Context): void {
    const { settings, arrivals } = context;
    const isSame = arrivals === this.#context?.arrivals && settings.measured === this.#linked;
    [this.#context, this.#store.isStored] = [context, context.isFullPage];
    if (!isSame) this.#arrive(settings);
    else if (this.#shown) this.#store.keep(settings, this.#shown);
  }

  /** Measurements that come in a link are diagnosed, and its scenario is left as it is. */
  #arrive(settings: Settings): void {
    const [{ measured = "", topology }, files] = [settings, this.#store.find(settings)];
    const noted = (label: string): string => new RegExp(`^# ${label}: (.*)`, "m").exec(measured)?.[1] ?? "";
    this.#linked = settings.measured;
    if (files && files === this.#shown && !this.isBusy) return;
    this.#linkedTopology = files || measured.includes(ASSUMED) ? undefined : topology;
    [this.#shown, this.diagnosis, this.fileErrors] = [files, undefined, []];
    [this.log, this.network, this.schedule, this.chosen] = [
      files?.log,
      files?.network,
      files?.schedule,
      files?.chosen ?? 0,
    ];
    this.answers = { ranks: "", algorithm: noted("fitted as"), bandwidth: noted("link"), ...files?.answers };
    if (!files && measured.trim())
      void this.open([{ name: msg`The link`, text: async () => measured }], false);
    else void this.diagnose(false);
  }

  async open(files: Source[], isPublished = true): Promise<void> {
    const signal = this.#restart();
    this.fileErrors = [];
    for (const file of files) {
      try {
        const text = await file.text();
        const opened = { ...file, text, reading: await readDecoded(text, signal) };
        if (opened.reading.kind === "benchmark") [this.log, this.chosen] = [opened, 0];
        if (opened.reading.kind === "schedule") this.schedule = opened;
        if (opened.reading.topology) this.network = opened;
        if (isPublished) this.#linkedTopology = undefined;
      } catch (thrown) {
        if (signal.aborted) return;
        const { key, reason, words } = toError(thrown);
        this.fileErrors.push(key === "file" ? joined([file.name, reason], ": ") : words);
      }
    }
    await this.diagnose(isPublished && this.fileErrors.length < files.length);
  }

  async diagnose(isPublished = true): Promise<void> {
    const [signal, series] = [this.#restart(), this.series];
    const files = { topology: this.network?.text ?? this.#linkedTopology, schedule: this.schedule?.text };
    const given = Object.entries({ ...this.answers, ...files }).filter(([, text]) => text?.trim()) as Fields;
    try {
      this.diagnosis = series && (await inTools({ verb: "diagnose", series, fields: given }, signal));
      this.problem = undefined;
    } catch (thrown) {
      if (signal.aborted) return;
      [this.diagnosis, this.problem] = [undefined, toError(thrown)];
    }
    if (signal.aborted) return;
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
      this.#shown = this.#files;
      const table = series && tableOf(series, diagnosis?.fit.ranks ?? series.ranks, this.#shown);
      this.#linked = this.#linkedTopology ? table?.replace(`${ASSUMED}\n`, "") : table;
      this.#context.change({
        ...this.#model,
        measured: this.#linked ?? null,
        tab: this.schedule && !diagnosis ? null : "network",
      });
    }
    this.#context.show({});
  }

  /** Shows the model with some keys changed. */
  showWhatIf(keys: Fields): void {
    const isOtherAlgorithm = keys.some(([key]) => key === "algorithm");
    this.#context.change({
      ...this.#model,
      ...(isOtherAlgorithm && { schedule: null }),
      ...Object.fromEntries(keys),
      side: "model",
    });
  }

  #restart(): AbortSignal {
    this.#work.abort();
    [this.#work, this.isBusy] = [new AbortController(), true];
    this.#context.show({});
    return this.#work.signal;
  }
}
