// Everything that waits behind "More". The fields come from the core's catalogue.

import { noChange } from "lit";
import { live } from "lit/directives/live.js";
import { conventions, NOTATIONS, UNITS } from "../conventions.js";
import { CATALOGUE } from "../core/catalogue.js";
import { capitalised, msg, verbatimOf, type Words } from "../core/msg.js";
import { type Prepared, withoutKeys } from "../core/prepared.js";
import { IMPAIRMENT_KEYS, type Setting } from "../core/types.js";
import * as format from "../format/index.js";
import { placeOf } from "../model/places.js";
import { presetValue } from "../model/prediction.js";
import type { Changes, SettingKey } from "../model/settings.js";
import { TIMINGS } from "../model/view-keys.js";
import { algorithmIn, nameIn, optionsIn, ranksIn, writeChoice } from "../model/written.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ChoiceState, ViewContext } from "./context.js";
import { including, options, textOf } from "./controls.js";
import { algorithmName, forGpus, hasNodes, presetOf, toRanks } from "./picks.js";
import { toTraining } from "./to-training.js";
import { machineAlone } from "./training/machine.js";

export interface Field {
  key: SettingKey;
  label: Words;
  /** An example, or the default. */
  hint?: Words;
  isWide?: boolean;
  /** Keys that an entry here says the same as, and so replaces. */
  replaces?: SettingKey[];
}

const VALUES: Field[] = [
  {
    key: "inputs",
    label: msg`Inputs: a row per rank, or random`,
    hint: "1 2 3\n4 5 6",
    isWide: true,
    replaces: ["ranks", "count"],
  },
  { key: "dtype", label: msg`Type` },
  { key: "op", label: msg`Operator` },
];

const DATA: Field[] = [
  { key: "seed", label: msg`Random seed`, hint: "1" },
  { key: "count", label: msg`Elements to run`, hint: "auto" },
  { key: "shape", label: msg`Tensor shape`, hint: msg`e.g. 3x8x5`, replaces: ["count"] },
  { key: "ids", label: msg`Node ids`, hint: msg`e.g. 12, 5, 40`, replaces: ["ranks"] },
];

/** The GPU that the scenario or its preset names, with its options. */
export function gpuOf(context: ViewContext): string {
  return context.settings.gpu?.trim() || (presetValue(presetOf(context), "gpu") ?? "");
}

function hardware(context: ViewContext): Field[] {
  const { terms, link } = conventions.letters;
  // A GPU brings defaults of its own.
  const own = gpuOf(context) ? context.model.cost.hardware : undefined;
  return [
    {
      key: "alpha",
      label: msg`${terms[0] ?? ""}, start-up`,
      hint: own ? format.seconds(own.alpha) : msg`5 µs`,
    },
    {
      key: "bandwidth",
      label: link === "W" ? msg`W, bandwidth` : msg`${link}, per byte`,
      hint: format.link(own?.bandwidth ?? 25 * 2 ** 30),
    },
    ...(own || context.settings.fabric ? [{ key: "fabric" as const, label: msg`Fabric` }] : []),
  ];
}

/** For the values that the sentence's pickers do not list. */
function amounts({ model }: ViewContext): Field[] {
  const { size, ranks } = conventions.letters;
  const count: Field = { key: "ranks", label: msg`${ranks}, ranks`, hint: String(model.cost.ranks) };
  return [
    { key: "bytes", label: msg`${size}, size per rank`, hint: format.bytes(model.cost.bytes) },
    ...(model.algorithm.name === "schedule" ? [] : [count]),
  ];
}

type AnySetting = Omit<Setting, "default"> & { default: Words };

/** The view keys that have a field. The core's catalogue has the others. */
const VIEW_SETTINGS: AnySetting[] = [
  {
    name: "notation",
    help: msg`The symbols used in formulas`,
    default: "s-w",
    choices: Object.keys(NOTATIONS),
  },
  { name: "units", help: msg`GiB or GB`, default: "auto", choices: UNITS },
  { name: "timing", help: msg`The model whose time is shown first`, default: "auto", choices: TIMINGS },
];

/** A network too large to draw has the first rank's links of a smaller one. */
const DRAWN_RANKS = 64;

/** The name of a link that a scenario's network has, once that is known. */
export function someLink({ asyncTask }: ViewContext, whole: Prepared, ranks: number): string | undefined {
  const machine = machineAlone(whole, Math.min(ranks, DRAWN_RANKS));
  const scenario = withoutKeys(machine, [...IMPAIRMENT_KEYS, "ids", "placement"]);
  const drawing = asyncTask({ verb: "drawing", scenario, aspect: 1 })?.result;
  return drawing?.cables[0]?.map((end) => drawing.vertices[end]?.name).join(">");
}

/** The examples name `link`. */
const network = (link?: string): Field[] => [
  { key: "slow", label: msg`Slow links`, hint: link ? msg`e.g. ${link}:10` : "" },
  { key: "cut", label: msg`Cut cables`, hint: link ? msg`e.g. ${link}` : "" },
  { key: "late", label: msg`Late ranks`, hint: msg`e.g. 3:5ms` },
  { key: "placement", label: msg`Placement`, hint: msg`e.g. shuffled` },
];

const timing = (): Field[] => [
  { key: "timing", label: msg`Timing model` },
  { key: "gamma", label: msg`${conventions.letters.combining}, combining`, hint: "0 ns/B" },
  { key: "latency", label: msg`Delay of a link`, hint: "0 µs" },
  { key: "routing", label: msg`Routing` },
];

/** The options of topologies that few people change. */
const RARE_OPTIONS = ["endpoints", "nodes", "local-latency", "gpu"];

const CONVENTIONS: Field[] = [
  { key: "root", label: msg`Root`, hint: "0" },
  { key: "library", label: msg`MPI library` },
  { key: "divide", label: msg`When a mean divides` },
  { key: "notation", label: msg`Notation` },
  { key: "units", label: msg`Units` },
];

const GPU: Field = { key: "gpu", label: msg`GPU` };

const isAmong = ({ shows }: ViewContext, fields: Field[], key: string | null): boolean =>
  fields.some((field) => field.key === key && shows(key));

/** Whether `machineGroups` have a field that shows this key's error. */
export function hasMachineField(context: ViewContext, key: string | null): boolean {
  return isAmong(context, [...hardware(context), ...network(), ...timing()], key);
}

/** Whether the open panel has a field that shows this key's error. */
export function hasField(context: ViewContext, key: string | null): boolean {
  const own = [...VALUES, ...amounts(context), ...DATA, GPU, ...CONVENTIONS];
  return isAmong(context, own, key) || hasMachineField(context, key);
}

function topologyOf({ settings, model }: ViewContext): string {
  return settings.topology || model.cost.topology;
}

export function group(name: string, legend: Words, ...content: unknown[]): unknown {
  return content.flat().some((each) => each !== nothing)
    ? html`<fieldset class=${name}><legend>${legend}</legend><div class="fields">${content}</div></fieldset>`
    : nothing;
}

const fieldsOf = (context: ViewContext, fields: Field[]): unknown[] =>
  fields.map((each) => field(context, each));

/** Fields that are folded away, and the keys that they set. */
interface Rare {
  groups: unknown[];
  keys: SettingKey[];
  hasOption?: boolean;
}

/** The fields that Explore and Training share. Each adds its `own` to the hardware's, and to the rare ones. */
export function machineGroups(
  context: ViewContext,
  link: string | undefined,
  own: { hardware: unknown; rare?: unknown },
): { usual: unknown[]; rare: Rare } {
  const { settings } = context;
  const { topologies, gpuModels, gpuOptions } = CATALOGUE;
  const topology = topologies.find(({ name }) => name === nameIn(topologyOf(context)));
  const gpu = gpuModels.find(({ name }) => name === nameIn(gpuOf(context)));
  const topologyFields = (areRare: boolean): unknown[] =>
    optionFields(context, "topology", topology, (name) => RARE_OPTIONS.includes(name) === areRare);
  const given = optionsIn(settings.topology ?? "", topology?.options[0]?.name);
  return {
    usual: [
      group("hardware", msg`Hardware`, fieldsOf(context, hardware(context)), own.hardware),
      group("links", msg`Network`, topologyFields(false), fieldsOf(context, network(link))),
    ],
    rare: {
      groups: [
        group(
          "machine",
          msg`Machine`,
          fieldsOf(context, timing()),
          topologyFields(true),
          optionFields(context, "gpu", gpu && { name: gpu.name, options: gpuOptions }),
          own.rare ?? nothing,
        ),
      ],
      keys: timing().map(({ key }) => key),
      hasOption: RARE_OPTIONS.some((name) => given.has(name)) || settings.gpu?.includes(":") === true,
    },
  };
}

/** The fold opens by itself for a value or an error that is in it, and only the user closes it. */
export function morePanel(
  context: ViewContext,
  usual: unknown[],
  rare: Rare,
  after?: unknown,
): TemplateResult {
  const { settings, error } = context;
  const isSet = rare.hasOption || rare.keys.some((key) => settings[key]?.trim());
  const open = rare.keys.some((key) => key === error?.key) ? live(true) : isSet || noChange;
  return html`<div class="card more">
    <div class="groups">${usual}</div>
    ${rare.groups.some((each) => each !== nothing) ? html`<details class="rare" ?open=${open}><summary>${msg`Other settings`}</summary><div class="groups">${rare.groups}</div></details>` : nothing}${after}
  </div>`;
}

export function more(context: ViewContext): TemplateResult {
  const { scenario, cost } = context.model;
  const algorithm = algorithmIn(CATALOGUE, algorithmName(context));
  const link = someLink(context, scenario, cost.ranks);
  const { usual, rare } = machineGroups(context, link, { hardware: field(context, GPU) });
  return morePanel(
    context,
    [
      group("values", msg`Values`, fieldsOf(context, [...VALUES, ...amounts(context)])),
      usual,
      group("options", algorithm?.title ?? "", optionFields(context, "algorithm", algorithm)),
    ],
    {
      ...rare,
      groups: [
        group("data", msg`Data`, fieldsOf(context, DATA)),
        ...rare.groups,
        group("conventions", msg`Conventions`, fieldsOf(context, CONVENTIONS)),
      ],
      keys: [...rare.keys, ...[...DATA, ...CONVENTIONS].map(({ key }) => key)],
    },
    placeOf(context.settings) === "explore" ? toTraining(context) : nothing,
  );
}

/** A number as a sentence writes it, or without the commas. Any other text is for the core to read. */
export function countIn(text: string): number | undefined {
  return /^(\d{1,9}|\d{1,3}(,\d{3}){1,2})$/.test(text.trim()) ? Number(text.replaceAll(",", "")) : undefined;
}

/** What else has to change for a new value to make sense. */
function consequences({ settings }: ViewContext, key: SettingKey, text: string): Changes {
  const [name, compared] = [settings.algorithm, settings.compare].map((choice) => nameIn(choice ?? ""));
  if (key === "library" && text === "")
    return { ...(name === "auto" && { algorithm: null }), ...(compared === "auto" && { compare: null }) };
  return {};
}

/** A GPU comes in its usual node, unless the user has described nodes of their own. Without a name, there is none. */
export function toGpu(from: ChoiceState, name: string): Changes {
  const { model, settings, shows } = from;
  const isOwn = hasNodes(settings.topology ?? "") || model.cost.topology === "imported";
  const moved = name && !isOwn && shows("topology") && { topology: null, slow: null, cut: null };
  const canResize = shows("ranks") && !ranksIn(settings).impliesRanks;
  return {
    ...moved,
    ...(settings.preset && { preset: null, slow: null, cut: null }),
    ...(settings.preset && canResize && { ranks: String(model.cost.ranks) }),
    ...(!name && { fabric: null }),
    ...(!(name && model.prediction) && forGpus(from, Boolean(name))),
    gpu: name || null,
    step: null,
  };
}

/** The choice that leaves a setting out, where its default is no value. */
const NONE = "none";

/** The names of the options of algorithms and topologies, for their labels. */
const OPTION_NAMES: Record<string, Words> = {
  algo: msg`algo`,
  arity: msg`arity`,
  channels: msg`channels`,
  dimension: msg`dimension`,
  direction: msg`direction`,
  endpoints: msg`endpoints`,
  first: msg`first`,
  form: msg`form`,
  globals: msg`globals`,
  gpu: msg`gpu`,
  hosts: msg`hosts`,
  inner: msg`inner`,
  inside: msg`inside`,
  leaves: msg`leaves`,
  nodes: msg`nodes`,
  order: msg`order`,
  outer: msg`outer`,
  owner: msg`owner`,
  "per-node": msg`per-node`,
  ports: msg`ports`,
  radix: msg`radix`,
  rings: msg`rings`,
  routers: msg`routers`,
  segment: msg`segment`,
  segments: msg`segments`,
  servers: msg`servers`,
  size: msg`size`,
  spines: msg`spines`,
};

/** Whole labels, for the options whose names say too little. */
const OPTION_LABELS: Record<string, Words> = {
  "gpu-inside": msg`Links in a node`,
  "gpu-per-process": msg`GPUs a process`,
  "gpu-domain": msg`NVLink domain`,
  "topology-nics": msg`NICs a node`,
  "topology-local-bandwidth": msg`Rate in a node`,
  "topology-local-latency": msg`Delay in a node`,
  "topology-per-node": msg`Ranks a node`,
  "topology-nodes": msg`Number of nodes`,
};

const CHOICE_LABELS: Record<string, Words> = {
  "s-w": msg`S and W`,
  "alpha-beta": msg`α and β`,
  "ts-tw": msg`tₛ and t_w`,
  textbook: msg`textbook`,
  network: msg`network`,
  binary: "GiB",
  decimal: "GB",
};

const FABRIC_NAMES: Record<string, string> = {
  infiniband: "InfiniBand",
  roce: "RoCE",
  efa: "EFA",
  slingshot: "Slingshot",
  tcp: "TCP",
};

function choiceLabel(key: string, value: string): Words {
  if (key === "fabric") return FABRIC_NAMES[value] ?? value;
  return (VIEW_SETTINGS.some(({ name }) => name === key) && CHOICE_LABELS[value]) || value;
}

export function field(
  context: ViewContext,
  { key, label, hint, isWide, replaces = [] }: Field,
): TemplateResult | typeof nothing {
  const { keys } = CATALOGUE;
  const setting = [...keys, ...VIEW_SETTINGS].find(({ name }) => name === key);
  if (!setting || !context.shows(key)) return nothing;
  const enter = (text: string): void => {
    const changes: Changes = {
      [key]: text || null,
      ...consequences(context, key, text),
    };
    // A word such as `random` says nothing about ranks or lengths.
    if (key !== "inputs" || ranksIn({ inputs: text }).hasRows)
      for (const other of text.trim() ? replaces : []) changes[other] = null;
    // Rows and ids say how many ranks there are, which is no surprise to whoever types them.
    const asked: SettingKey[] = replaces.includes("ranks") ? [key, "ranks"] : [key];
    const ranks = key === "ranks" && countIn(text);
    context.choose(asked, (from) => (ranks ? toRanks(from, ranks) : changes));
  };
  const problem = context.error?.key === key && hasField(context, key) ? context.error.reason : undefined;
  if (key === "gpu") {
    const { gpuModels } = CATALOGUE;
    return control({
      id: key,
      label,
      setting: { ...setting, choices: gpuModels.map(({ name }) => name) },
      labelOf: (value) => gpuModels.find(({ name }) => name === value)?.title ?? value,
      text: nameIn(gpuOf(context)),
      problem,
      enter: (name) => context.choose([key, "preset"], (from) => toGpu(from, name)),
    });
  }
  return control({
    id: key,
    label,
    setting,
    text: context.settings[key] ?? "",
    hint: presetValue(presetOf(context), key) ?? hint,
    isWide,
    problem,
    enter,
  });
}

export function optionFields(
  context: ViewContext,
  key: "algorithm" | "topology" | "gpu",
  entry: { name: string; options: Setting[] } | undefined,
  isWanted = (_name: string): boolean => true,
): TemplateResult[] {
  if (!entry || !context.shows(key)) return [];
  const given = optionsIn(
    { algorithm: context.settings.algorithm ?? "", topology: topologyOf(context), gpu: gpuOf(context) }[key],
    entry.options[0]?.name,
  );
  return entry.options
    .filter(({ name }) => isWanted(name))
    .map((setting) => {
      const enter = (text: string): void =>
        context.change({ [key]: writeChoice(entry.name, new Map([...given, [setting.name, text]])) });
      const name = OPTION_NAMES[setting.name] ?? setting.name;
      const id = `${key}-${setting.name}`;
      const label = OPTION_LABELS[id] ?? capitalised(name);
      // A GPU has links of its own inside a node.
      const isOwn = setting.name.startsWith("local-") && gpuOf(context);
      const hint = isOwn || context.formatter(setting.default).length > 10 ? "auto" : setting.default;
      return control({
        id,
        label,
        setting,
        text: given.get(setting.name) ?? "",
        hint,
        enter,
      });
    });
}

interface Control {
  id: string;
  label: Words;
  setting: AnySetting;
  text: string;
  hint?: Words | undefined;
  isWide?: boolean | undefined;
  problem?: Words | undefined;
  labelOf?(value: string): Words;
  enter(text: string): void;
}

export function control({
  id,
  label,
  setting,
  text,
  hint,
  isWide,
  problem,
  labelOf,
  enter,
}: Control): TemplateResult {
  const usual = verbatimOf(setting.default);
  const hasNone = setting.choices.length > 0 && usual === undefined;
  const onEdit = (event: Event): void => enter(hasNone && textOf(event) === NONE ? "" : textOf(event));
  const [invalid, described] = problem ? ["true", `${id}-problem`] : [nothing, nothing];
  const chosen = text || (usual ?? NONE);
  const choices = including(
    [
      ...(hasNone ? [{ value: NONE, label: hint ?? setting.default }] : []),
      ...setting.choices.map((value) => ({
        value,
        label: labelOf?.(value) ?? choiceLabel(id, value),
      })),
    ],
    { value: chosen, label: chosen },
  );
  const input =
    setting.choices.length > 0
      ? html`<select id=${id} aria-invalid=${invalid} aria-describedby=${described} @change=${onEdit}>${options(choices, chosen)}</select>`
      : isWide
        ? html`<textarea id=${id} rows="4" wrap="off" spellcheck="false" placeholder=${hint ?? ""} aria-invalid=${invalid} aria-describedby=${described} .value=${text} @input=${onEdit}></textarea>`
        : html`<input id=${id} spellcheck="false" autocomplete="off" autocapitalize="off" placeholder=${hint ?? ""} aria-invalid=${invalid} aria-describedby=${described} .value=${text} @change=${onEdit} />`;
  return html`<div class="field" ?data-wide=${isWide} title=${msg`${setting.help}. Default: ${setting.default}.`}><label for=${id}>${label}</label>${input}</div>
    ${problem ? html`<p class="problem" id="${id}-problem" role="alert">${capitalised(problem)}</p>` : nothing}`;
}
