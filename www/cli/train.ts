// `allreduce train`

import type { Training } from "../api/scenario.js";
import { trainingCharts, trainingStep } from "../api/training.js";
import { conventions } from "../conventions.js";
import { english, joined, type Words } from "../core/msg.js";
import type { CollectiveCall, GpuMemory, TrainingCharts, TrainingStep } from "../core/types.js";
import * as format from "../format/index.js";
import { count, time } from "../views/training/words.js";
import type { CallOptions } from "../workers/analyse.js";
import { counted, paragraphs, table } from "./print.js";

const SHOWN_CALLS = 8;
const GROUPS = { data: "", replicas: " replicas", tensor: " that split a layer" };
const TIMED_BY = {
  textbook: "the textbook model",
  network: "the network model",
  prediction: "the prediction for a healthy machine",
};

const headed = (heading: string, rows: Words[][]): string =>
  rows.length > 0 ? `${heading}\n${table(rows)}` : "";

/** It needs the charts too, for what would help. */
export async function trainingText(scenario: Training, { onProgress }: CallOptions): Promise<string> {
  const step = await trainingStep(scenario, { onProgress: (share) => onProgress?.(share / 2) });
  const charts = await trainingCharts(scenario, { onProgress: (share) => onProgress?.((1 + share) / 2) });
  const { seconds, exposed, job } = step;
  return paragraphs(
    `${time(exposed)} of a ${time(seconds)} step (${format.percent(exposed / seconds)}) waits for the network.${step.cause ? `\n${english(step.cause)}` : ""}`,
    table([
      ["model", `${english(job.model)}, ${counted(step.parameters, "parameter")}, ${job.dtype} gradients`],
      [
        "GPUs",
        `${count(job.ranks)} under ${job.parallel}${job.tensor > 1 ? ` with tensor=${job.tensor}` : ""}, each with ${counted(job.tokens, job.samples.slice(0, -1))} at ${format.significant(job.flops / 1e12, 3)} TFLOP/s`,
      ],
      ["compute", `${time(step.compute)}: forward ${time(step.forward)}, backward ${time(step.backward)}`],
      ["without overlap", time(step.withoutOverlap)],
    ]),
    callsText(step),
    memoryText(step.memory),
    adviceText(charts, scenario),
    joined(step.notes, "\n"),
    headed(
      "Assumed, or left out",
      step.assumptions.map((line) => [line]),
    ),
  );
}

/** The calls that take most time in all. */
function callsText({ calls, algorithm, timedBy }: TrainingStep): string {
  if (calls.length === 0) return "";
  // Calls that differ by a few bytes, as a model's two ends do, would read alike.
  const merged = new Map<string, CollectiveCall & { total: number }>();
  for (const call of calls) {
    const name = [call.collective, call.group, format.bytes(call.bytes)].join();
    const earlier = merged.get(name) ?? { count: 0, total: 0 };
    merged.set(name, {
      ...call,
      count: earlier.count + call.count,
      total: earlier.total + call.count * call.seconds,
    });
  }
  const rows = [...merged.values()]
    .sort((one, other) => other.total - one.total)
    .slice(0, SHOWN_CALLS)
    .map((call) => [
      `${count(call.count)} × ${call.collective}`,
      format.bytes(call.bytes),
      `${count(call.ranks)}${GROUPS[call.group]}`,
      time(call.seconds),
      time(call.total),
    ]);
  const rest = merged.size - rows.length;
  return [
    `Collectives, run by ${algorithm} and timed by ${TIMED_BY[timedBy]}`,
    table([["", "size", "GPUs", "each", "in all"], ...rows]),
    ...(rest > 0 ? [`  … and ${rest} more; --csv lists every transfer`] : []),
  ].join("\n");
}

function memoryText({ weights, gradients, optimiser, total, capacity, fits }: GpuMemory): string {
  // In GB, as in the page, unless GiB are asked for.
  const size = (bytes: number): string =>
    (conventions.units === "binary" ? format.bytes : format.decimalBytes)(bytes, 3);
  const verdict =
    capacity === null ? "" : `, which ${fits ? "fits" : "does not fit"} in its ${size(capacity)}`;
  return `Memory of each GPU, without activations: ${size(total)}${verdict}\n${table([
    ["weights", size(weights)],
    ["gradients", size(gradients)],
    ["optimiser", size(optimiser)],
  ])}`;
}

function adviceText({ whatIfs, curves }: TrainingCharts, given: Training): string {
  const flag = ([key, text]: [string, string | null]): string[] => {
    if (text === null) return key in given ? [`without --${key}`] : [];
    return [`--${key} ${/^[\w.,:=/+-]+$/.test(text) ? text : JSON.stringify(text)}`];
  };
  const rows = whatIfs.map(({ change, changes, seconds }) => [
    change,
    time(seconds),
    changes.flatMap(flag).join(" "),
  ]);
  return paragraphs(
    headed("What would help, and the step's time with it", rows),
    headed(
      "As one thing changes",
      curves.map(({ axis, summary }) => [axis, summary]),
    ),
  );
}
