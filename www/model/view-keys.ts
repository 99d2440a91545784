// What the keys that choose the view mean. A wrong value is reported, and its default holds.

import { NOTATIONS, UNITS } from "../conventions.js";
import { AllreduceError } from "../core/errors.js";
import { joined, msg, type Words } from "../core/msg.js";
import { type Axis, SCENARIO_KEYS, type Spot, type TimeModel } from "../core/types.js";
import type { Settings } from "./settings.js";

export const PANELS = [
  "stage",
  "pattern",
  "network",
  "grid",
  "results",
  "proof",
  "floats",
  "workers",
  "about",
  "cost",
] as const;
export const MEASURES = ["time", "busbw", "ratio"] as const;
export const TIMINGS = ["auto", "textbook", "network"];
export const LAYOUTS = ["algorithm", "network"] as const;
export const OVERLAYS = ["bound", "trees", "change"] as const;
export const SIDES = ["verdict", "fit", "model"] as const;
export const VIEWS = ["all", ...PANELS, "timeline"] as const;

/** The values of `view` that are other pages of the playground. */
export const SECTIONS = ["questions", "lessons", "lab", "training", "cluster"] as const;

export type Section = (typeof SECTIONS)[number];
export type Panel = (typeof PANELS)[number];
export type View = (typeof VIEWS)[number];
export type Layout = (typeof LAYOUTS)[number];
export type Overlay = (typeof OVERLAYS)[number];
export type Side = (typeof SIDES)[number];
export type Measure = (typeof MEASURES)[number];

const VIEW_ALIASES = new Map([
  ["animation", "stage"],
  ["chart", "cost"],
]);

/** What `hide` can name, besides the scenario keys. */
const CONTROLS = [
  ...[
    "header",
    "sections",
    "answers",
    "files",
    "notation",
    "units",
    "share",
    "embed",
    "export",
    "theme",
    "scenario",
    "compare",
    "more",
    "tabs",
    "status",
    "notes",
    "legend",
    "layout",
    "trace",
    "overlay",
    "synthesize",
  ],
  ...[
    "detail",
    "rivals",
    "measure",
    "map",
    "clock",
    "timing",
    "live",
    "marker",
    "formula",
    "transport",
    "play",
    "speed",
    "caption",
    "timeline",
    "charts",
    "what-ifs",
    "memory",
    "assumptions",
    ...PANELS,
  ],
];

const SPEED_RANGE = [0.1, 16] as const;

function canonical(name: string | undefined): string {
  const plain = name?.trim().toLowerCase() ?? "";
  return VIEW_ALIASES.get(plain) ?? plain;
}

export function viewOf({ view }: Settings): View {
  return VIEWS.find((name) => name === canonical(view)) ?? "all";
}

/** A lesson, a challenge, a model or a parallelism implies its section. */
export function sectionOf({ view, lesson, challenge, model, parallel }: Settings): Section | undefined {
  const implied = lesson ? "lessons" : challenge ? "lab" : (model || parallel) && "training";
  return SECTIONS.find((name) => name === canonical(view ?? implied));
}

export function axisOf({ axis }: Settings): Axis {
  return axis === "ranks" ? "ranks" : "size";
}

/** Whether the chart has all its rivals, marks and working. Unless `detail` says, it has them where they are asked about or could not be opened. */
export function isDetailed(settings: Settings): boolean {
  if (settings.detail) return settings.detail === "on";
  const asking = ["axis", "measure", "rivals", "nccl", "measured"] as const;
  return !offersDetail(settings) || asking.some((key) => settings[key] !== undefined);
}

/** Whether the chart has the button that opens and closes its detail. */
export function offersDetail(settings: Settings): boolean {
  return (
    viewOf(settings) !== "cost" && !hiddenOf(settings).some((name) => name === "tabs" || name === "detail")
  );
}

export function measureOf({ measure }: Settings): Measure {
  return MEASURES.find((name) => name === measure) ?? "time";
}

export function sideOf({ side }: Settings): Side {
  return SIDES.find((name) => name === side) ?? "verdict";
}

/** The model that is asked to lead; none leaves that to the scenario. */
export function timingOf({ timing }: Settings): TimeModel | undefined {
  return (["textbook", "network"] as const).find((name) => name === canonical(timing));
}

/** The layout that is asked for; none leaves that to the network. */
export function layoutOf({ layout }: Settings): Layout | undefined {
  return LAYOUTS.find((name) => name === canonical(layout));
}

/** What the Network view shows in place of the loads. */
export function overlayOf({ overlay }: Settings): Overlay | undefined {
  return OVERLAYS.find((name) => name === canonical(overlay));
}

/** The tree that is shown, from 0. Its text is like `3`, or `full:3` for one that the small version lacks. */
export function treeOf({ tree }: Settings): { isFull: boolean; index: number } | undefined {
  const [, full, number] = /^(full:)?([1-9]\d*)$/.exec(canonical(tree)) ?? [];
  return number ? { isFull: Boolean(full), index: Number(number) - 1 } : undefined;
}

/** The chunk that is traced, from a text such as `rank=5,chunk=0,step=3`. What is left out is 0. */
export function spotOf({ trace }: Settings): Spot | undefined {
  const text = canonical(trace).replace(/\s*=\s*/g, "=");
  if (!/^((rank|chunk|step)=\d{1,9}([\s,;]+|$))+$/.test(text)) return undefined;
  const number = (name: string): number => Number(new RegExp(`${name}=(\\d+)`).exec(text)?.[1] ?? 0);
  return { participant: number("rank"), chunk: number("chunk"), step: number("step") };
}

export function traceKey({ participant, chunk, step }: Spot): string {
  return `rank=${participant},chunk=${chunk},step=${step}`;
}

function whole(text: string | undefined): number {
  return Math.max(0, Math.floor(Number(text)) || 0);
}

export function stepOf({ step }: Settings): number {
  return whole(step);
}

export function elementOf({ element }: Settings): number {
  return whole(element);
}

export function speedOf({ speed }: Settings): number {
  return Math.min(Math.max(Number(speed) || 1, SPEED_RANGE[0]), SPEED_RANGE[1]);
}

export function hiddenOf({ hide }: Settings): string[] {
  return (
    hide
      ?.split(/[\s,]+/)
      .filter(Boolean)
      .map(canonical) ?? []
  );
}

/** The first view key whose value means nothing. */
export function viewProblem(settings: Settings): AllreduceError | null {
  const invalid = (key: string, value: string, remedy: Words): AllreduceError =>
    AllreduceError.at(
      "invalid-value",
      key,
      msg`${JSON.stringify(value.slice(0, 40))} is not known. ${remedy}.`,
    );
  const named: [string, (string | undefined)[], readonly string[]][] = [
    ["view", [canonical(settings.view)], [...VIEWS, ...SECTIONS]],
    ["tab", [settings.tab], PANELS],
    [
      "axis",
      [settings.axis],
      sectionOf(settings) === "training" ? ["bucket", "ranks", "tokens"] : ["size", "ranks", "map"],
    ],
    ["detail", [settings.detail], ["on", "off"]],
    ["measure", [settings.measure], MEASURES],
    ["map", [settings.map], ["fastest", "openmpi", "mpich"]],
    ["notation", [settings.notation], Object.keys(NOTATIONS)],
    ["units", [settings.units], UNITS],
    ["mode", [settings.mode], ["replay", "live"]],
    ["clock", [settings.clock], ["steps", "model"]],
    ["timing", [canonical(settings.timing)], TIMINGS],
    ["layout", [canonical(settings.layout)], ["auto", ...LAYOUTS]],
    ["overlay", [canonical(settings.overlay)], OVERLAYS],
    ["side", [settings.side], SIDES],
    ["starter", [settings.starter], ["javascript", "python"]],
    ["theme", [settings.theme], ["auto", "light", "dark", "projector"]],
    ["hide", hiddenOf(settings).filter((name) => !SCENARIO_KEYS.some((key) => key === name)), CONTROLS],
  ];
  for (const [key, values, known] of named) {
    const unknown = values.find((value) => value && !known.includes(value));
    if (unknown)
      return invalid(
        key,
        unknown,
        msg`Use ${key === "hide" ? joined([msg`a scenario key or`, " "], "") : ""}one of: ${known.join(", ")}`,
      );
  }
  const { step, speed, element, trace, tree } = settings;
  if (tree?.trim() && !treeOf(settings)) return invalid("tree", tree, msg`Write it like ${"3"}`);
  if (trace?.trim() && !spotOf(settings))
    return invalid("trace", trace, msg`Write it like ${"rank=1,chunk=0,step=2"}`);
  if (element && Number(element) !== elementOf(settings))
    return invalid("element", element, msg`Use a whole number from 0`);
  if (step && Number(step) !== stepOf(settings)) return invalid("step", step, msg`Use a whole number from 0`);
  if (speed && Number(speed) !== speedOf(settings))
    return invalid("speed", speed, msg`Use a number from ${msg`${SPEED_RANGE[0]} to ${SPEED_RANGE[1]}`}`);
  return null;
}

/** The algorithms in the text of `rivals`. */
export function rivalsIn(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}
