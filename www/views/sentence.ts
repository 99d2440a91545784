// The scenario as one sentence of pickers, and what has to be said about it.

import type { AllreduceError } from "../core/errors.js";
import { PROGRAM_RANKS } from "../core/fields.js";
import { grouped, joined, msg, plural, type Words } from "../core/msg.js";
import { IMPAIRMENT_KEYS, TRACED_RANKS } from "../core/types.js";
import { collectiveWord } from "../format/collectives.js";
import * as format from "../format/index.js";
import { algorithmResultsOf, isWritten, notesOf } from "../model/model.js";
import { type Changes, SETTING_KEYS, type SettingKey } from "../model/settings.js";
import { nameIn } from "../model/written.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { asksSynthesis } from "../workers/prepare.js";
import type { ChoiceState, ViewContext } from "./context.js";
import { type Choice, including, picker } from "./controls.js";
import { icon } from "./icons.js";
import {
  ableTo,
  algorithmName,
  PRESET,
  toAlgorithm,
  toCollective,
  toCompared,
  toRanks,
  toTopology,
} from "./picks.js";
import { SPOILT } from "./run.js";
import { hasSideEffects, undoButton } from "./undo.js";

const SIZES = [10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34].map((power) => 2 ** power);
const DECIMAL_SIZES = [3, 4, 5, 6, 7, 8, 9, 10].map((power) => 10 ** power);
const RANKS = [...Array.from({ length: 32 }, (_, index) => index + 1), 64, 128, 256, 512, 1024, 2048, 4096];
/** The most ranks that a program may have. */
const MOST_RANKS = { python: TRACED_RANKS, program: PROGRAM_RANKS };
/** NVLink racks, and sizes at which there is only a prediction. */
const MORE_GPUS = [72, 144, 16_384, 100_000];

const OTHER = "other number";

/** A picker of numbers, whose last entry leads to the field that takes any other. */
export function withOther(
  { shows, show, focus }: ViewContext,
  key: SettingKey,
  choices: Choice[],
  pick: (value: string) => void,
): [Choice[], (value: string) => void] {
  const pickOrType = (value: string): void => {
    if (value !== OTHER) {
      pick(value);
      return;
    }
    (document.activeElement as HTMLElement | null)?.blur();
    show({ isMoreOpen: true });
    focus(`#${key}`);
  };
  return [shows("more") ? [...choices, { value: OTHER, label: msg`Other…` }] : choices, pickOrType];
}

/** The keys behind More that change the figures and leave no other sign on screen. */
const UNSEEN: SettingKey[] = ["dtype", "op", "alpha", "bandwidth", "gamma", "latency", "routing", "library"];

/** The label of the button while the panel is closed. */
export function closedMore({ settings, shows }: ViewContext, hint: Words = ""): TemplateResult {
  const { length } = UNSEEN.filter((key) => settings[key]?.trim() && shows(key));
  return length > 0
    ? html`${msg`More (${length} set)`}`
    : html`${msg`More`}<span class="wide-only">${hint}</span>`;
}

export function sentence(context: ViewContext): TemplateResult {
  const { settings, model, error, transient } = context;
  const { collectives, topologies, presets } = model.catalogue;
  const plain = (value: string): Choice => ({ value, label: value });
  const word = (
    key: SettingKey,
    label: Words,
    choices: Choice[],
    current: string,
    changesFor: (from: ChoiceState, value: string) => Changes,
  ): TemplateResult => {
    const all = including(choices, {
      value: current,
      label: current === "imported" ? msg`your topology` : current.slice(0, 24),
    });
    if (!context.shows(key) || (key === "ranks" && model.algorithm.name === "schedule" && error?.key !== key))
      return html`<strong>${all.find(({ value }) => value === current)?.label}</strong>`;
    const asked: SettingKey[] = key === "topology" ? [key, "preset"] : [key];
    const pick = (value: string): void => context.choose(asked, (from) => changesFor(from, value));
    const [listed, onPick] =
      key === "bytes" || key === "ranks" ? withOther(context, key, all, pick) : [all, pick];
    return picker(label, listed, current, onPick, error?.key === key);
  };
  // While the input is wrong or its work is under way, a picker shows what was asked for rather than what is drawn.
  const asked = (key: SettingKey, drawn: string): string => {
    const text = settings[key];
    if (!text?.trim() || text === drawn.replace(" ", "")) return drawn;
    if (context.isOutdated) return text;
    const isAwaited = context.isBehind && text !== context.modelSettings?.[key];
    // A topology file has no name to show.
    const isShowable = key !== "topology" || topologies.some(({ name }) => name === nameIn(text));
    return isAwaited && isShowable ? text.replace(/^([\d.]+)([kKMGT]?i?B)$/, "$1 $2") : drawn;
  };
  const ranks = asked("ranks", String(model.cost.ranks));
  const language = (["python", "program"] as const).find((key) => settings[key]?.trim());
  const rankChoices = [...RANKS, ...(model.prediction ? MORE_GPUS : [])]
    .filter((count) => !language || count <= MOST_RANKS[language])
    .sort((one, other) => one - other)
    .map((count) => ({
      value: String(count),
      label: count > 9999 ? grouped(count) : String(count),
    }));
  const collective = settings.collective?.trim().toLowerCase() || "allreduce";
  const collectiveChoices = collectives
    .filter(([value]) => language !== "python" || value === "allreduce" || value === collective)
    .map(([value]) => ({ value, label: collectiveWord(value) }));
  const algorithmChoices = ableTo(context, collective).map(({ name, title, family }) => ({
    value: name,
    label: title,
    group: family,
  }));
  const topologyChoices = [
    ...topologies.map(({ name, title, family }) => ({ value: name, label: title, group: family })),
    ...presets.map(({ name, title }) => ({ value: PRESET + name, label: title, group: msg`Real hardware` })),
  ];
  const topology =
    settings.preset && !settings.topology
      ? PRESET + settings.preset
      : nameIn(asked("topology", model.cost.topology));
  // A preset's title names its GPU.
  const gpu = model.catalogue.gpuModels.find(({ name }) => name === nameIn(settings.gpu ?? ""));
  const own = algorithmName(context);
  const rival = model.curves.comparable.find((name) => name !== own);
  // Each of these buttons takes itself away, so the focus goes to what replaces it.
  const startComparing = (name: string): void => {
    context.choose(["compare"], (from) => ({ ...toCompared(from, name), tab: null }));
    context.focus(".compared select");
  };
  const stopComparing = (): void => {
    context.change({ compare: null, step: null });
    context.focus(".compare-button");
  };
  const compare =
    model.compared || error?.key === "compare"
      ? html`<span>${msg`beside`}</span><span class="compared">${word("compare", msg`Compared algorithm`, algorithmChoices.slice(Number(isWritten(model))), nameIn(settings.compare ?? ""), toCompared)}</span>
        ${context.shows("compare") ? html`<button class="round" aria-label=${msg`Stop comparing`} title=${msg`Stop comparing`} @click=${stopComparing}>${icon("close")}</button>` : nothing}`
      : rival && context.shows("compare")
        ? html`<button class="quiet compare-button" @click=${() => startComparing(rival)}>${msg`+ Compare`}</button>`
        : nothing;
  return html`<div class="sentence">
    ${word("algorithm", msg`Algorithm`, algorithmChoices, own, toAlgorithm)}
    ${
      // A page that hides More has fixed the collective with it.
      context.shows("collective") &&
      context.shows("more") &&
      (collectiveChoices.length > 1 || error?.key === "collective")
        ? word("collective", msg`Collective`, collectiveChoices, collective, toCollective)
        : html`<span>${collectiveWord(collective)}</span>`
    }
    <span>${msg`of`}</span>
    ${word(
      "bytes",
      msg`Size per rank`,
      (settings.units === "decimal" ? DECIMAL_SIZES : SIZES).map((size) => plain(format.bytes(size))),
      asked("bytes", format.bytes(model.cost.bytes)),
      (_, size) => ({ bytes: size.replaceAll(" ", "") }),
    )}
    <span>${msg`on`}</span>
    ${word("ranks", msg`Ranks`, rankChoices, ranks, (from, value) => toRanks(from, Number(value)))}
    <span>${msg`${plural(Number(ranks), "rank", "ranks")} over`}</span>
    ${word("topology", msg`Topology`, topologyChoices, topology, toTopology)}
    ${gpu ? html`<span>${msg`of ${gpu.title}s`}</span>` : nothing}
    ${compare}
    ${
      context.shows("more")
        ? html`<button class="quiet more-button" aria-expanded=${transient.isMoreOpen} @click=${() => context.show({ isMoreOpen: !transient.isMoreOpen })}>
          ${transient.isMoreOpen ? msg`Less` : closedMore(context, msg`: values, hardware, options`)}
        </button>`
        : nothing
    }
  </div>`;
}

/** An error, and a way out of it where the key at fault may have no control in sight. */
export function errorBanner(context: ViewContext, { code, key, words }: AllreduceError): TemplateResult {
  const { settings, shows, change, decision } = context;
  const wrong = SETTING_KEYS.find((each) => each === key && settings[each] !== undefined && shows(each));
  const canReset =
    wrong && shows("scenario") && !["program", "python", "schedule", "challenge"].includes(wrong);
  return html`<p class="message problem refusal"><span role="alert">${words}</span>
    ${code === "part-unavailable" ? html`<button @click=${context.retry}>${msg`Try again`}</button>` : decision && context.isOutdated ? undoButton(context, decision) : canReset ? html`<button @click=${() => change({ [wrong]: null })}>${msg`Reset ${wrong}`}</button>` : nothing}</p>`;
}

/** Whether anything is wrong, impaired, synthesized or at fault, which is all that those banners are about. */
function mayHaveBanners({ model, settings, live, synthesisShare }: ViewContext): boolean {
  return (
    synthesisShare !== undefined ||
    model.algorithm === model.catalogue.synthesized ||
    Boolean(live || model.proof?.problems.length) ||
    [...IMPAIRMENT_KEYS, "fault" as const].some((key) => settings[key]?.trim()) ||
    algorithmResultsOf(model).some(({ recordedRun }) =>
      recordedRun?.outcome.checks.some((check) => SPOILT.includes(check)),
    )
  );
}

/** The error, unless an open field shows it, and the core's notes. */
export function messages(context: ViewContext, isMoreOpen: boolean): TemplateResult {
  const { error, model, isOutdated } = context;
  // A built-in algorithm that has won the search has only a note, and no banner.
  const isFallback = asksSynthesis(model.scenario) && model.algorithm !== model.catalogue.synthesized;
  const gain = (isFallback && context.views()?.gain(context)) || [];
  const notes = isOutdated || !context.shows("notes") ? [] : notesOf(model).concat(gain);
  return html`<div class="messages">
    ${error && !(isMoreOpen && context.views()?.hasField(context, error.key)) ? errorBanner(context, error) : nothing}
    ${hasSideEffects(context) ? context.views()?.decisionBanner(context) : nothing}${mayHaveBanners(context) ? context.views()?.banners(context) : nothing}
    ${notes.length > 0 ? html`<p class="message" role="status">${joined(notes, " ")}</p>` : nothing}
  </div>`;
}
