// "Your cluster": files go in on one side, and the fit and the model show on the other.

import type { AllreduceError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { capitalised, joined, msg, type Words } from "../core/msg.js";
import type { Diagnosis } from "../core/types.js";
import { textOfFile } from "../files.js";
import * as format from "../format/index.js";
import { hasInput } from "../model/settings.js";
import bench from "../styles/bench.css";
import { SHARED_STYLES } from "../styles/on-demand.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Figure, LazyPanel, ViewContext } from "../views/context.js";
import { options, textOf } from "../views/controls.js";
import { fileButton } from "../views/file-button.js";
import { icon } from "../views/icons.js";
import { toExplore } from "../views/to-explore.js";
import { workspace } from "../views/workspace.js";
import cluster from "./cluster.css";
import type { Answers } from "./file-store.js";
import { fitFigure, fitView } from "./fit-view.js";
import { diagnoseExample, EXAMPLE, type Example, preview } from "./preview.js";
import { ClusterState } from "./state.js";
import { changeText, readingText, seriesText, warningsOf } from "./wording.js";

export const styles = [...SHARED_STYLES, bench, cluster];

const LEFT_OUT = ["floats", "about", "workers", "live", "legend", "results", "grid", "clock", "compare"];
const PAUSE_MS = 400;
/** A longer paste is read without being put in the box, whose layout would hold up the page. */
const LONGEST_SHOWN = 200_000;
const HINT = joined(
  [
    msg`Paste or drop the output of nccl-tests, OSU or IMB, or a table of sizes and times.`,
    msg`Then nvidia-smi topo -m, topology.conf, NCCL’s topology XML or a list of links. Or an MSCCL schedule.`,
  ],
  "\n\n",
);

const PASTED = msg`The pasted text`;
const KINDS = { log: msg`log`, network: msg`network`, schedule: msg`schedule` };

export function open(): LazyPanel {
  return new Cluster();
}

class Cluster implements LazyPanel {
  readonly #state = new ClusterState();
  #typed = "";
  #timer: ReturnType<typeof setTimeout> | undefined;
  #example: Example | undefined;

  figure: Figure | undefined;

  get objection(): AllreduceError | undefined {
    return this.#state.problem;
  }

  render(context: ViewContext): TemplateResult {
    const state = this.#state;
    state.follow(context);
    const { diagnosis } = state;
    const onDrop = (event: DragEvent): void => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.#open([...event.dataTransfer.files]);
    };
    const showsModel = context.settings.side === "model";
    this.figure = diagnosis && !showsModel ? fitFigure(context, diagnosis.fit) : undefined;
    const side = (label: Words, isModel: boolean): TemplateResult =>
      html`<button class="tab" aria-pressed=${isModel === showsModel} @click=${() => context.change({ side: isModel ? "model" : null })}>${label}</button>`;
    const beside: ViewContext = {
      ...context,
      shows: (name) => !LEFT_OUT.includes(name) && context.shows(name),
    };
    return html`<div class="bench" @drop=${onDrop} @dragover=${(event: Event) => event.preventDefault()}>
      <section class="card input-pane" aria-label=${msg`Your files`} aria-busy=${state.isBusy}>
        ${this.#box(context)}
        ${state.fileErrors.map((error) => html`<p class="message problem" role="alert">${error}</p>`)}
        ${(["log", "network", "schedule"] as const).map((kind) => this.#openedFile(kind))}
        ${state.series ? this.#questions(context) : nothing}
        ${state.problem ? html`<p class="message problem" role="alert">${capitalised(state.problem.reason)}</p>` : nothing}
        ${diagnosis ? this.#diagnosis(context, diagnosis) : nothing}
      </section>
      <section class="beside" aria-label=${msg`Fit and model`}>
        ${diagnosis ? html`<div class="panel-bar sides-bar">${side(msg`Measured and fitted`, false)}${side(msg`Network model of it`, true)}</div>` : nothing}
        ${state.problem ? html`<p class="notice" role="status">${msg`Nothing is fitted or modelled until the input is corrected.`}</p>` : diagnosis && !showsModel ? fitView(context, diagnosis.fit) : hasInput(context.settings) ? workspace(beside, true) : this.#preview(context)}
        ${(diagnosis ? showsModel : (state.network ?? state.schedule)) && !context.isOutdated && !context.isCompact ? toExplore(context, context.settings) : nothing}
      </section>
    </div>`;
  }

  #preview(context: ViewContext): TemplateResult {
    if (!this.#example) {
      this.#example = { isBusy: true };
      // Its words stand without the picture, and opening a file says what is wrong with the tools.
      void diagnoseExample()
        .catch(() => undefined)
        .then((diagnosis) => {
          this.#example = { isBusy: false, diagnosis };
          context.show({});
        });
    }
    return preview(context, this.#example);
  }

  #open(files: File[]): void {
    void this.#state.open(files.map((file) => ({ name: file.name, text: () => textOfFile(file) })));
  }

  #read(text: string): void {
    clearTimeout(this.#timer);
    if (text.trim()) void this.#state.open([{ name: PASTED, isPasted: true, text: async () => text }]);
  }

  #box({ show }: ViewContext): TemplateResult {
    const { log, network, schedule, fileErrors } = this.#state;
    const onInput = (event: Event): void => {
      this.#typed = textOf(event);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#read(this.#typed), PAUSE_MS);
    };
    const onPaste = (event: ClipboardEvent): void => {
      const text = event.clipboardData?.getData("text") ?? "";
      // A paste after a file that has been read is the next file, not more of that one.
      const isNext =
        text.trim().includes("\n") && [log, network, schedule].some((each) => each?.text === this.#typed);
      if (text.length <= LONGEST_SHOWN && !isNext) return;
      event.preventDefault();
      if (text.length <= LONGEST_SHOWN) this.#typed = text;
      this.#read(text);
      show({});
    };
    const tryExample = (): void => {
      this.#state.answers.bandwidth ||= EXAMPLE.bandwidth;
      void this.#state.open([{ name: EXAMPLE.name, text: async () => EXAMPLE.text }]);
    };
    const isEmpty = !(log || network || schedule);
    return html`<div class="field">
        <label for="files">${msg`A benchmark’s log, a topology or a schedule. Nothing leaves this browser.`}</label>
        <textarea id="files" rows=${isEmpty ? 12 : 3} wrap=${this.#typed ? "off" : "soft"} spellcheck="false" placeholder=${isEmpty ? HINT : msg`Paste another, such as the topology.`} aria-invalid=${fileErrors.length > 0 || nothing} .value=${this.#typed} @input=${onInput} @paste=${onPaste}></textarea>
      </div>
      <div class="tools">${fileButton(msg`Open files`, (files) => this.#open(files), true)}${log ? nothing : html`<button @click=${tryExample}>${msg`Try a made-up example`}</button>`}</div>`;
  }

  #openedFile(kind: "log" | "network" | "schedule"): TemplateResult | typeof nothing {
    const state = this.#state;
    const file = state[kind];
    if (!file || (kind === "network" && file.text === state.log?.text)) return nothing;
    const forget = (): void => {
      if (state.network?.text === file.text) state.network = undefined;
      state[kind] = undefined;
      void state.diagnose();
    };
    const warnings = warningsOf(file.reading, Boolean(state.answers.ranks));
    return html`<div class="loaded-files">
      <p role="status"><strong>${readingText(file.reading)}.</strong> <span class="faint">${file.isPasted ? "" : file.name}</span></p>
      <button class="round" aria-label=${msg`Remove the ${KINDS[kind]}`} @click=${forget}>${icon("close")}</button>
      <ul class="faint">${warnings.map((warning) => html`<li>${warning}</li>`)}</ul>
    </div>`;
  }

  #questions({ model }: ViewContext): TemplateResult {
    const state = this.#state;
    const tables = state.log?.reading.series ?? [];
    const answer =
      (key: keyof Answers) =>
      (event: Event): void => {
        state.answers[key] = textOf(event);
        void state.diagnose();
      };
    const input = (key: keyof Answers, label: Words, hint: Words): TemplateResult =>
      html`<div class="field"><label for="own-${key}">${label}</label><input id="own-${key}" placeholder=${hint} aria-invalid=${state.problem?.key === key || nothing} .value=${state.answers[key]} @change=${answer(key)} /></div>`;
    const choose = (event: Event): void => {
      state.chosen = Number(textOf(event));
      void state.diagnose();
    };
    const able = model.catalogue.algorithms.filter(({ collectives }) => collectives.includes("allreduce"));
    const algorithms = able.map(({ name, title, family }) => ({
      value: name === "ring" ? "" : name,
      label: title,
      group: family,
    }));
    return html`<div class="fields questions">
      ${
        tables.length > 1
          ? html`<div class="field"><label for="own-table">${msg`Table`}</label><select id="own-table" @change=${choose}>${options(
              tables
                .slice(0, 500)
                .map((each, at) => ({ value: `${at}`, label: joined([at + 1, seriesText(each)], ": ") })),
              `${state.chosen}`,
            )}</select></div>`
          : nothing
      }
      ${state.series?.ranks === null ? input("ranks", msg`How many ranks?`, state.series.ranksHint ? msg`probably ${state.series.ranksHint}` : msg`e.g. 64`) : nothing}
      ${input("bandwidth", msg`Rate of a link or NIC`, msg`e.g. 200Gb/s`)}
      ${state.schedule ? nothing : html`<div class="field"><label for="own-algorithm">${msg`Fit it as`}</label><select id="own-algorithm" @change=${answer("algorithm")}>${options(algorithms, state.answers.algorithm)}</select></div>`}
    </div>`;
  }

  #diagnosis(
    context: ViewContext,
    { fit, measured, modelled, assumptions, whatIfs }: Diagnosis,
  ): TemplateResult {
    const settings: Record<string, string | undefined> = context.settings;
    const isShown = (keys: Fields): boolean => keys.every(([key, text]) => settings[key] === text);
    const showWhatIf = (keys: Fields): void => {
      this.#state.showWhatIf(isShown(keys) ? [] : keys);
      context.reveal(".beside");
    };
    const rows = whatIfs.map(
      ({ change, keys, seconds, ratio }) => html`<tr>
      <th scope="row"><button class="quiet" aria-pressed=${isShown(keys)} @click=${() => showWhatIf(keys)}>${change}</button></th>
      <td>${format.seconds(seconds, 3)}</td><td ?data-better=${ratio < 0.98}>${changeText(ratio)}</td>
    </tr>`,
    );
    return html`<div class="diagnosis">
      <h2>${msg`Measured`}</h2><p>${joined(measured, " ")}</p>
      ${fit.warnings.map((warning) => html`<p class="problem">${warning}</p>`)}
      <h2>${msg`In the network model, not a prediction`}</h2><p>${joined(modelled, " ")}</p>
      ${rows.length > 0 ? html`<table class="results" aria-label=${msg`What if`}><tbody>${rows}</tbody></table>` : nothing}
      ${assumptions.length > 0 ? html`<p class="faint">${msg`Assumed: ${joined(assumptions, " ")}`}</p>` : nothing}
    </div>`;
  }
}
