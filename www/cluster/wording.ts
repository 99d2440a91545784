// How files and fits read, in the page and in the command alike.
import type { Calibration, Measurements, Reading } from "../core/types.js";
import * as format from "../format/index.js";

const FORMATS: Record<string, string> = {
  "nccl-tests": "nccl-tests log",
  osu: "OSU log",
  imb: "Intel MPI Benchmarks log",
  table: "Table of times",
  "nvidia-smi-topo": "nvidia-smi matrix",
  slurm: "Slurm topology",
  "nccl-xml": "NCCL topology",
  links: "List of links",
  msccl: "MSCCL schedule",
  json: "Schedule",
};

export function seriesText({ points, ranks, hosts }: Measurements): string {
  const [least, most] = [Math.min, Math.max].map((pick) =>
    format.bytes(points.reduce((best, [bytes]) => pick(best, bytes), points[0]?.[0] ?? 0)),
  );
  const who =
    ranks === null
      ? ""
      : `, ${format.counted(ranks, "rank")}${hosts ? ` on ${format.counted(hosts, "host")}` : ""}`;
  return `${format.counted(points.length, "row")} from ${least} to ${most}${who}`;
}

export function readingText({ format: name, series, topology, ranks, chunks }: Reading): string {
  const counts = Object.entries(topology?.counts ?? {}).filter(([, count]) => count);
  const parts = [
    series.length > 1 ? format.counted(series.length, "table") : series[0] && seriesText(series[0]),
    counts
      .filter(([what]) => !/pairs| to /.test(what))
      .map(([what, count]) => `${what} ${count}`)
      .join(", "),
    ranks !== null && `${format.counted(ranks, "rank")}, ${format.counted(chunks ?? 0, "chunk")}`,
  ];
  return `${FORMATS[name] ?? name}: ${parts.filter(Boolean).join("; ")}`;
}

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
}: Calibration): string {
  const [start, rate] = [
    determinesAlpha ? `= ${format.seconds(alpha, 3)}` : "is not determined",
    determinesBandwidth ? `= ${speed(bandwidth)}` : "is not determined",
  ];
  return `Fitted as ${algorithm} on ${format.counted(ranks, "rank")}: α ${start} and W ${rate}. It is typically off by ${format.significant(error * 100, error < 0.1 ? 1 : 2)}%.`;
}

export const POINT_COLUMNS = ["Size", "Measured", "Fitted", "Residual", "algbw", "busbw"];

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

export function changeText(ratio: number): string {
  if (Math.abs(ratio - 1) < 0.02) return "no change";
  return ratio < 1
    ? `${format.significant(1 / ratio, 3)}× as fast`
    : `${format.significant(ratio, 3)}× as long`;
}
