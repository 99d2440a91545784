// Plain fields for what a diagnosis rests on, each with where its present value comes from.

import { capitalised, joined, msg, type Words } from "../core/msg.js";
import type { Catalogue, Fact } from "../core/types.js";
import { sideOf } from "../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "../views/context.js";
import { type Choice, including, options, textOf } from "../views/controls.js";
import { ANSWER_KEYS, type AnswerKey } from "./inputs.js";
import { seriesIn } from "./slots.js";
import type { ClusterState } from "./state.js";
import { FABRICS, SOURCES, seriesText } from "./wording.js";

const MOST_TABLES = 500;

const FIELDS: Record<AnswerKey, [label: Words, example?: string]> = {
  gpu: ["GPU"],
  ranks: [msg`How many ranks?`, "64"],
  hosts: [msg`How many hosts?`, "4"],
  nics: [msg`NICs in a node`, "8"],
  bandwidth: [msg`Rate of a link or NIC`, "200Gb/s"],
  fabric: [msg`Fabric`],
  algorithm: [msg`Fit it as`],
};

function choicesFor(
  key: AnswerKey,
  { gpuModels, keys, algorithms }: Catalogue,
  collective: string,
): Choice[] | undefined {
  if (key === "gpu") return gpuModels.map(({ name, title }) => ({ value: name, label: title }));
  if (key === "fabric")
    return keys
      .find(({ name }) => name === key)
      ?.choices.map((value) => ({ value, label: FABRICS[value] ?? value }));
  if (key !== "algorithm") return undefined;
  const able = algorithms.filter(({ collectives }) => collectives.some((each) => each === collective));
  return able.map(({ name, title, family }) => ({ value: name, label: title, group: family }));
}

/** A GPU that is not in the catalogue is taken for the nearest that is. */
const guessText = (key: AnswerKey, value: Words): Words =>
  key === "gpu" ? msg`like ${value}` : key === "fabric" ? value : msg`probably ${value}`;

/** Whether the only problem is that a log does not have its ranks, which is no mistake. */
const lacksRanks = ({ problem, files }: ClusterState): boolean =>
  problem?.key === "ranks" && !files.answers.ranks && seriesIn(files)?.ranks === null;

function field(
  { model }: ViewContext,
  state: ClusterState,
  key: AnswerKey,
  fact: Fact | undefined,
): TemplateResult {
  const [[label, example], answer = ""] = [FIELDS[key], state.files.answers[key]];
  const choices = choicesFor(key, model.catalogue, seriesIn(state.files)?.collective ?? "");
  const own = fact?.source === "given" && answer ? undefined : fact;
  const value = own?.value && (choices?.find(({ value }) => value === own.value)?.label ?? own.value);
  const isWrong = state.problem?.key === key && !lacksRanks(state);
  const isNeeded = state.problem ? state.problem.key === key && !isWrong : Boolean(fact?.decides);
  const isRead = Boolean(value) && own?.source !== "guessed";
  const hint = value && !answer ? (isRead ? value : guessText(key, value)) : undefined;
  const note = isNeeded ? msg`decides the verdict` : !answer && value && own ? SOURCES[own.source] : "";
  const onChange = (event: Event): void =>
    state.change({ answers: { ...state.files.answers, [key]: textOf(event) } });
  const blank = {
    value: "",
    label: hint ?? (answer || key === "algorithm" ? msg`Automatic` : msg`Choose one`),
  };
  const control = choices
    ? html`<select id="own-${key}" aria-describedby="about-${key}" aria-invalid=${isWrong || nothing} @change=${onChange}>${options(including([blank, ...choices], { value: answer, label: answer }), answer)}</select>`
    : html`<input id="own-${key}" aria-describedby="about-${key}" aria-invalid=${isWrong || nothing} inputmode=${key === "bandwidth" ? nothing : "numeric"} autocomplete="off" autocapitalize="off" spellcheck="false" placeholder=${hint ?? msg`e.g. ${example ?? ""}`} .value=${answer} @change=${onChange} />`;
  return html`<div class="field" ?data-needed=${isNeeded} ?data-open=${!answer && !isRead}>
    <label for="own-${key}">${label}</label>${control}<small id="about-${key}">${note}</small>
  </div>`;
}

function tablePicker(state: ClusterState): unknown {
  const { log, chosen } = state.files;
  const tables = log?.reading.series ?? [];
  if (tables.length < 2) return nothing;
  const choices = tables.flatMap((each, at) =>
    at < MOST_TABLES || at === chosen
      ? { value: `${at}`, label: joined([at + 1, seriesText(each)], ": ") }
      : [],
  );
  return html`<div class="field whole-row"><label for="own-table">${msg`Table`}</label>
    <select id="own-table" @change=${(event: Event) => state.change({ chosen: Number(textOf(event)) })}>${options(choices, `${chosen}`)}</select></div>`;
}

export function questions(context: ViewContext, state: ClusterState): TemplateResult {
  const { files, facts, problem } = state;
  const fields = ANSWER_KEYS.map((key) => {
    const fact = facts.find((each) => each.key === key);
    // The file's own line has these.
    const isCounted = (key === "ranks" || key === "hosts") && fact?.source === "log";
    const isAsked =
      key === "algorithm"
        ? sideOf(context.settings) === "fit" && state.diagnosis?.fit && !files.schedule
        : fact && !isCounted;
    const isShown = isAsked || files.answers[key] || problem?.key === key;
    return isShown ? field(context, state, key, fact) : nothing;
  });
  return html`<div class="fields questions" role="group" aria-label=${msg`The machine`}>
    ${tablePicker(state)}${fields}
    ${problem ? html`<p class="message whole-row ${lacksRanks(state) ? "" : "problem"}" role="alert">${capitalised(problem.reason)}</p>` : nothing}
  </div>`;
}
