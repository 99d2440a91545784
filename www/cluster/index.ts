// "Your cluster": files go in on one side, and the fit and the model show on the other.

import example from "../../course/example-log.txt";
import { type AllreduceError, reasonOf } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import type { Diagnosis } from "../core/types.js";
import { textOfFile } from "../files.js";
import * as format from "../format/index.js";
import bench from "../styles/bench.css";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Figure, LazyPanel, Ready } from "../views/context.js";
import { options, textOf } from "../views/controls.js";
import { fileButton } from "../views/file-button.js";
import { icon } from "../views/icons.js";
import { toExplore } from "../views/to-explore.js";
import { workspace } from "../views/workspace.js";
import { Case } from "./case.js";
import cluster from "./cluster.css";
import { fitFigure, fitView } from "./fit-view.js";
import type { Answers } from "./shelf.js";
import { changeText, readingText, seriesText } from "./wording.js";

export const styles = bench + cluster;

const LEFT_OUT = ["floats", "about", "workers", "live", "legend", "results", "grid", "clock", "compare"];
const PAUSE_MS = 400;
/** A longer paste is read without being put in the box, whose layout would hold up the page. */
const LONGEST_SHOWN = 200_000;
const HINT =
  "Paste or drop the output of nccl-tests, OSU or IMB, or a table of sizes and times.\n\nThen nvidia-smi topo -m, topology.conf, NCCL’s topology XML or a list of links. Or an MSCCL schedule.";

const PASTED = "The pasted text";

export function open(): LazyPanel {
  return new Cluster();
}

class Cluster implements LazyPanel {
  readonly #case = new Case();
  #typed = "";
  #timer: ReturnType<typeof setTimeout> | undefined;

  figure: Figure | undefined;

  get objection(): AllreduceError | undefined {
    return this.#case.problem;
  }

  render(context: Ready): TemplateResult {
    const own = this.#case;
    own.follow(context);
    const { diagnosis } = own;
    const onDrop = (event: DragEvent): void => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.#open([...event.dataTransfer.files]);
    };
    const showsModel = context.settings.side === "model";
    this.figure = diagnosis && !showsModel ? fitFigure(context, diagnosis.fit) : undefined;
    const side = (label: string, isModel: boolean): TemplateResult =>
      html`<button class="tab" aria-pressed=${isModel === showsModel} @click=${() => context.change({ side: isModel ? "model" : null })}>${label}</button>`;
    const beside: Ready = { ...context, shows: (name) => !LEFT_OUT.includes(name) && context.shows(name) };
    return html`<div class="bench" @drop=${onDrop} @dragover=${(event: Event) => event.preventDefault()}>
      <section class="card state" aria-label="Your files" aria-busy=${own.isBusy}>
        ${this.#box(context)}
        ${own.refusals.map((refusal) => html`<p class="message problem" role="alert">${refusal}</p>`)}
        ${(["log", "network", "schedule"] as const).map((kind) => this.#brought(kind))}
        ${own.series ? this.#questions(context) : nothing}
        ${own.problem ? html`<p class="message problem" role="alert">${format.capitalised(reasonOf(own.problem))}</p>` : nothing}
        ${diagnosis ? this.#diagnosis(context, diagnosis) : nothing}
      </section>
      <section class="beside" aria-label="Fit and model">
        ${diagnosis ? html`<div class="panel-bar sides-bar">${side("Measured and fitted", false)}${side("The model of it", true)}</div>` : nothing}
        ${own.problem ? html`<p class="notice" role="status">Nothing is fitted or modelled until the input is mended.</p>` : diagnosis && !showsModel ? fitView(context, diagnosis.fit) : workspace(beside, true)}
        ${(diagnosis ? showsModel : (own.network ?? own.schedule)) && !context.isOutdated && !context.isCompact ? toExplore(context, context.settings) : nothing}
      </section>
    </div>`;
  }

  #open(files: File[]): void {
    void this.#case.bring(files.map((file) => ({ name: file.name, text: () => textOfFile(file) })));
  }

  #read(text: string): void {
    clearTimeout(this.#timer);
    if (text.trim()) void this.#case.bring([{ name: PASTED, text: async () => text }]);
  }

  #box({ show }: Ready): TemplateResult {
    const { log, network, schedule, refusals } = this.#case;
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
      this.#case.answers.bandwidth ||= "100Gb/s";
      void this.#case.bring([{ name: "A made-up example", text: async () => example }]);
    };
    const isEmpty = !(log || network || schedule);
    return html`<div class="field">
        <label for="files">A benchmark’s log, a topology or a schedule. Nothing leaves this browser.</label>
        <textarea id="files" rows=${isEmpty ? 12 : 3} wrap=${this.#typed ? "off" : "soft"} spellcheck="false" placeholder=${isEmpty ? HINT : "Paste another, such as the topology."} aria-invalid=${refusals.length > 0 || nothing} .value=${this.#typed} @input=${onInput} @paste=${onPaste}></textarea>
      </div>
      <div class="tools">${fileButton("Open files", (files) => this.#open(files), true)}${log ? nothing : html`<button @click=${tryExample}>Try a made-up example</button>`}</div>`;
  }

  #brought(kind: "log" | "network" | "schedule"): TemplateResult | typeof nothing {
    const own = this.#case;
    const brought = own[kind];
    if (!brought || (kind === "network" && brought.text === own.log?.text)) return nothing;
    const forget = (): void => {
      if (own.network?.text === brought.text) own.network = undefined;
      own[kind] = undefined;
      void own.asyncTask();
    };
    const warnings = brought.reading.warnings.filter(
      (warning) => !(own.answers.ranks && /number of ranks/.test(warning)),
    );
    return html`<div class="brought">
      <p role="status"><strong>${readingText(brought.reading)}.</strong> <span class="faint">${brought.name === PASTED ? "" : brought.name}</span></p>
      <button class="round" aria-label="Remove the ${kind}" @click=${forget}>${icon("close")}</button>
      <ul class="faint">${warnings.map((warning) => html`<li>${warning}</li>`)}</ul>
    </div>`;
  }

  #questions({ model }: Ready): TemplateResult {
    const own = this.#case;
    const tables = own.log?.reading.series ?? [];
    const answer =
      (key: keyof Answers) =>
      (event: Event): void => {
        own.answers[key] = textOf(event);
        void own.asyncTask();
      };
    const input = (key: keyof Answers, label: string, hint: string): TemplateResult =>
      html`<div class="field"><label for="own-${key}">${label}</label><input id="own-${key}" placeholder=${hint} aria-invalid=${own.problem?.key === key || nothing} .value=${own.answers[key]} @change=${answer(key)} /></div>`;
    const choose = (event: Event): void => {
      own.chosen = Number(textOf(event));
      void own.asyncTask();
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
          ? html`<div class="field"><label for="own-table">Table</label><select id="own-table" @change=${choose}>${options(
              tables
                .slice(0, 500)
                .map((each, at) => ({ value: `${at}`, label: `${at + 1}: ${seriesText(each)}` })),
              `${own.chosen}`,
            )}</select></div>`
          : nothing
      }
      ${own.series?.ranks === null ? input("ranks", "How many ranks?", own.series.ranksHint ? `${own.series.ranksHint}, it seems` : "e.g. 64") : nothing}
      ${input("bandwidth", "Rate of a link or card", "e.g. 200Gb/s")}
      ${own.schedule ? nothing : html`<div class="field"><label for="own-algorithm">Fit it as</label><select id="own-algorithm" @change=${answer("algorithm")}>${options(algorithms, own.answers.algorithm)}</select></div>`}
    </div>`;
  }

  #diagnosis(context: Ready, { fit, measured, modelled, assumptions, whatIfs }: Diagnosis): TemplateResult {
    const settings: Record<string, string | undefined> = context.settings;
    const isSupposed = (keys: Fields): boolean => keys.every(([key, text]) => settings[key] === text);
    const suppose = (keys: Fields): void => {
      this.#case.suppose(isSupposed(keys) ? [] : keys);
      context.reveal(".beside");
    };
    const rows = whatIfs.map(
      ({ change, keys, seconds, ratio }) => html`<tr>
      <th scope="row"><button class="quiet" aria-pressed=${isSupposed(keys)} @click=${() => suppose(keys)}>${change}</button></th>
      <td>${format.seconds(seconds, 3)}</td><td ?data-better=${ratio < 0.98}>${changeText(ratio)}</td>
    </tr>`,
    );
    return html`<div class="diagnosis">
      <h2>Measured</h2><p>${measured.join(" ")}</p>
      ${fit.warnings.map((warning) => html`<p class="problem">${warning}</p>`)}
      <h2>In the network model, not a prediction</h2><p>${modelled.join(" ")}</p>
      ${rows.length > 0 ? html`<table class="results" aria-label="What if"><tbody>${rows}</tbody></table>` : nothing}
      ${assumptions.length > 0 ? html`<p class="faint">Assumed: ${assumptions.join(" ")}</p>` : nothing}
    </div>`;
  }
}
