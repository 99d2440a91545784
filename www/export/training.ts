// A training step's timeline and charts, for a slide or a spreadsheet.

import * as core from "../../pkg/core.js";
import { withConventions } from "../conventions.js";
import { AllreduceError } from "../core/errors.js";
import { english, joined, msg, type Words } from "../core/msg.js";
import type { Prepared } from "../core/prepared.js";
import type { Catalogue, TrainingCatalogue, TrainingCurve, TrainingStep } from "../core/types.js";
import type { Settings } from "../model/settings.js";
import { timingOf } from "../model/view-keys.js";
import styles from "../styles/training-pictures.css";
import { type Formatter, svg } from "../text/templates.js";
import type { Figure, Size } from "../views/context.js";
import { chartPicture, plotOf } from "../views/training/chart.js";
import { machineOf, machineText } from "../views/training/machine.js";
import { heightFor, lanesOf, timelinePicture } from "../views/training/timeline.js";
import { chartTitle, count, departures, overlapRemark, stepSummary } from "../views/training/words.js";
import { inTools } from "../workers/prepare.js";
import { chartStep, timeStep } from "../workers/training.js";

/** A slide's pictures, against those in the page. */
const ZOOM = 1.4;

const COLUMNS = [
  "collective",
  "bytes",
  "ready",
  "start",
  "end",
  "group",
  "carries",
  "part",
  "number",
] as const;

export function transfersTable({ transfers }: TrainingStep): (string | number)[][] {
  return [[...COLUMNS], ...transfers.map((transfer) => COLUMNS.map((column) => transfer[column]))];
}

function zoomed(draw: (size: Size) => unknown): Figure["draw"] {
  return ({ width, height }) =>
    svg`<g transform="scale(${ZOOM})">${draw({ width: width / ZOOM, height: height / ZOOM })}</g>`;
}

/** What a figure is of. */
export function jobText({ job }: TrainingStep, { parallelisms }: TrainingCatalogue, machine: Words): Words {
  const parallelism = parallelisms.find(({ name }) => name === job.parallel)?.title ?? job.parallel;
  const samples = job.samples === "images" ? msg`images a GPU` : msg`tokens a GPU`;
  return msg`Training ${job.model} with ${joined([parallelism, ...departures(job)], " ")} and ${count(job.tokens)} ${samples} on ${machine}.`;
}

export function timelineFigure(step: TrainingStep, subject: Words, formatter: Formatter): Figure {
  return {
    name: "training-step",
    title: msg`The timeline of a training step`,
    caption: joined([subject, stepSummary(step), ...overlapRemark(step), step.cause ?? ""], " "),
    styles,
    draw: zoomed(({ width, height }) => {
      const own = Math.min(height, heightFor(step, 64));
      return svg`<g transform="translate(0 ${(height - own) / 2})">${timelinePicture(lanesOf(step, { width, height: own }, formatter))}</g>`;
    }),
    get table() {
      return transfersTable(step);
    },
  };
}

export function curveFigure(
  step: TrainingStep,
  subject: Words,
  curve: TrainingCurve,
  formatter: Formatter,
): Figure {
  const { axis, points, current, summary } = curve;
  return {
    name: `training-by-${axis}`,
    title: chartTitle(axis, step.job),
    caption: joined([subject, summary], " "),
    styles,
    draw: zoomed((size) => chartPicture(plotOf(curve, size), points[current], formatter)),
    table: [
      [axis, "seconds", "compute"],
      ...points.map(({ at, seconds, compute }) => [at, seconds, compute]),
    ],
  };
}

/** The chart that `axis` names, or else the timeline. */
export async function trainingFigure(scenario: Prepared, settings: Settings): Promise<Figure> {
  const step = await timeStep(scenario, timingOf(settings));
  const catalogue = await inTools({ verb: "trainingCatalogue" });
  const { curves } = settings.axis ? await chartStep(scenario, timingOf(settings)) : { curves: [] };
  const curve = curves.find(({ axis }) => axis === settings.axis);
  if (curve || !settings.axis)
    return withConventions(settings, () => {
      const machine = machineText(
        core.catalogue() as Catalogue,
        scenario,
        machineOf(scenario, step.job.ranks),
      );
      const subject = jobText(step, catalogue, machine);
      return curve ? curveFigure(step, subject, curve, english) : timelineFigure(step, subject, english);
    });
  throw AllreduceError.at(
    "conflict",
    "axis",
    msg`this step has no such chart. Use one of: ${curves.map(({ axis }) => axis).join(", ")}.`,
  );
}
