// How files and fits read, in the page and in the command alike.
import { english, joined, type Msg, msg, plural, type Words } from "../core/msg.js";
import type { Calibration, Fact, Measurements, Reading } from "../core/types.js";
import * as format from "../format/index.js";

const FORMATS: Record<string, Msg> = {
  "nccl-tests": msg`nccl-tests log`,
  osu: msg`OSU log`,
  imb: msg`Intel MPI Benchmarks log`,
  table: msg`Table of times`,
  "nvidia-smi-topo": msg`nvidia-smi matrix`,
  slurm: msg`Slurm topology`,
  "nccl-xml": msg`NCCL topology`,
  links: msg`List of links`,
  msccl: msg`MSCCL schedule`,
  json: msg`Schedule`,
};

/** The counts of a topology file that are shown. Those of its kinds of link are left to the API. */
const COUNTS: Record<string, (count: number) => Msg> = {
  blocks: (count) => plural(count, "{0} block", "{0} blocks"),
  cpus: (count) => plural(count, "{0} CPU", "{0} CPUs"),
  gpus: (count) => plural(count, "{0} GPU", "{0} GPUs"),
  "leaf switches": (count) => plural(count, "{0} leaf switch", "{0} leaf switches"),
  links: (count) => plural(count, "{0} link", "{0} links"),
  nics: (count) => plural(count, "{0} NIC", "{0} NICs"),
  nodes: (count) => plural(count, "{0} node", "{0} nodes"),
  "nodes on several leaves": (count) =>
    plural(count, "{0} node on several leaves", "{0} nodes on several leaves"),
  "pci bridges": (count) => plural(count, "{0} PCI bridge", "{0} PCI bridges"),
  roots: (count) => plural(count, "{0} root", "{0} roots"),
  switches: (count) => plural(count, "{0} switch", "{0} switches"),
};

export function seriesText({ points, ranks, hosts }: Measurements): Msg {
  const size = (pick: typeof Math.min): string =>
    format.bytes(points.reduce((best, [bytes]) => pick(best, bytes), points[0]?.[0] ?? 0));
  const where = hosts ? [msg`on ${plural(hosts, "{0} host", "{0} hosts")}`] : [];
  const who = ranks === null ? "" : joined([",", plural(ranks, "{0} rank", "{0} ranks"), ...where], " ");
  const rows = plural(points.length, "{0} row", "{0} rows");
  if (size(Math.min) === size(Math.max)) return msg`${rows} of ${size(Math.min)}${who}`;
  return msg`${rows} from ${size(Math.min)} to ${size(Math.max)}${who}`;
}

export function readingText({ format: name, series, topology, ranks, chunks }: Reading): Msg {
  const counts = Object.entries(topology?.counts ?? {}).flatMap(([kind, count]) =>
    count ? (COUNTS[kind]?.(count) ?? []) : [],
  );
  const parts = [
    series.length > 1 ? plural(series.length, "{0} table", "{0} tables") : series[0] && seriesText(series[0]),
    counts.length > 0 && joined(counts, ", "),
    ranks !== null &&
      joined([plural(ranks, "{0} rank", "{0} ranks"), plural(chunks ?? 0, "{0} chunk", "{0} chunks")], ", "),
  ];
  return joined(
    [
      FORMATS[name] ?? name,
      joined(
        parts.flatMap((part) => part || []),
        "; ",
      ),
    ],
    ": ",
  );
}

/** A file's warnings, less the one that asks for the number of ranks once that is given. */
export function warningsOf({ warnings, ranksWarning }: Reading, hasRanks: boolean): Msg[] {
  return warnings.filter((_, at) => !(hasRanks && at === ranksWarning));
}

/** The texts that are not among the others. A link's have lost their templates, so English is what counts. */
export function besides<Text extends Words>(texts: Text[], others: Words[]): Text[] {
  const known = new Set(others.map(english));
  return texts.filter((text) => !known.has(english(text)) && known.add(english(text)));
}

export const SOURCES: Record<Fact["source"], Msg> = {
  given: msg`given`,
  log: msg`from the log`,
  file: msg`from the topology`,
  guessed: msg`guessed`,
};

export const FABRICS: Record<string, string> = {
  infiniband: "InfiniBand",
  roce: "RoCE",
  efa: "EFA",
  slingshot: "Slingshot",
  tcp: "TCP",
};

export const speed = (rate: number): string =>
  Number.isFinite(rate) ? `${format.decimalBytes(rate)}/s` : "∞";

export function fitText({
  algorithm,
  ranks,
  alpha,
  bandwidth,
  determinesAlpha,
  determinesBandwidth,
  error,
}: Calibration): Msg {
  const [start, rate] = [
    determinesAlpha ? `= ${format.seconds(alpha, 3)}` : msg`is not determined`,
    determinesBandwidth ? `= ${speed(bandwidth)}` : msg`is not determined`,
  ];
  return msg`Fitted as ${algorithm} on ${plural(ranks, "{0} rank", "{0} ranks")}: α ${start} and W ${rate}. It is typically off by ${format.significant(error * 100, error < 0.1 ? 1 : 2)}%.`;
}

export const POINT_COLUMNS: Words[] = [
  msg`Size`,
  msg`Measured`,
  msg`Fitted`,
  msg`Residual`,
  "algbw",
  "busbw",
];

export function pointRows({ points, residuals }: Calibration): string[][] {
  return points.map(({ bytes, seconds, fitted, algbw, busbw }, at) => {
    const residual = Math.round((residuals[at] ?? 0) * 100);
    const rates = [algbw, busbw].map((rate) => `${(rate / 1e9).toFixed(2)} GB/s`);
    return [
      format.bytes(bytes),
      format.seconds(seconds, 5),
      format.seconds(fitted),
      `${residual > 0 ? "+" : residual < 0 ? "−" : ""}${Math.abs(residual)}%`,
      ...rates,
    ];
  });
}

export function changeText(ratio: number): Msg {
  if (Math.abs(ratio - 1) < 0.02) return msg`no change`;
  return ratio < 1
    ? msg`${format.significant(1 / ratio, 3)}× as fast`
    : msg`${format.significant(ratio, 3)}× as long`;
}
