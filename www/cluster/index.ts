// "Your cluster": files and answers go in on one side, and the verdict comes out on the other.

import type { AllreduceError } from "../core/errors.js";
import { joined, msg, plural, type Words } from "../core/msg.js";
import type { Diagnosis } from "../core/types.js";
import { download } from "../export/download.js";
import { publicPage } from "../export/publishing.js";
import * as format from "../format/index.js";
import { hasInput } from "../model/settings.js";
import { type Side, sideOf } from "../model/view-keys.js";
import bench from "../styles/bench.css";
import { SHARED_STYLES } from "../styles/on-demand.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Figure, LazyPanel, ViewContext } from "../views/context.js";
import { icon } from "../views/icons.js";
import { toExplore } from "../views/to-explore.js";
import { toTraining } from "../views/to-training.js";
import { loading } from "../views/waiting.js";
import { workspace } from "../views/workspace.js";
import cluster from "./cluster.css";
import { Commands } from "./command.js";
import findings from "./findings.css";
import { list, section, verdictBanner } from "./findings.js";
import { fitFigure, fitView } from "./fit-view.js";
import { PasteBox } from "./paste-box.js";
import { Preview } from "./preview.js";
import { questions } from "./questions.js";
import { rangeFigure, rangeMeasureOf } from "./range-chart.js";
import { reportHtml } from "./report.js";
import { isExample, SLOTS, type Slot } from "./slots.js";
import { ClusterState, LINKED } from "./state.js";
import { trainingSection } from "./training.js";
import { verdictView } from "./verdict-view.js";
import { besides, changeText, readingText } from "./wording.js";

export const styles = [...SHARED_STYLES, bench, findings, cluster];

const LEFT_OUT = ["floats", "about", "workers", "live", "legend", "results", "grid", "clock", "compare"];

const KINDS: Record<Slot | "named", Words> = {
  log: msg`log`,
  machine: msg`machine`,
  network: msg`network`,
  named: msg`network`,
  schedule: msg`schedule`,
};

const SIDES: Record<Side, Words> = {
  verdict: msg`Verdict`,
  fit: msg`Measured and fitted`,
  model: msg`Network model of it`,
};

/** How the model on screen stands to the cluster. */
function modelRemark({ verdict, measured, rows }: Diagnosis, isWhatIf: boolean): Words {
  if (isWhatIf)
    return joined(
      [msg`The model has this change, and the log is of the machine without it.`, ...measured],
      " ",
    );
  if (verdict === "slow")
    return msg`This is the machine as it should be. The model does not have its fault, and so cannot explain it.`;
  const last = rows.at(-1);
  return verdict === "unknown" && last
    ? joined(
        [
          msg`This model rests on guesses, so its bottleneck may not be yours.`,
          msg`It has no fault, so it may be faster than the log’s ${format.seconds(last.seconds)} at ${format.bytes(last.bytes)}.`,
        ],
        " ",
      )
    : msg`This is a model of the machine. Changing it leaves the verdict as it is.`;
}

export function open(): LazyPanel {
  return new Cluster();
}

class Cluster implements LazyPanel {
  readonly #state = new ClusterState();
  readonly #box = new PasteBox(this.#state);
  readonly #commands = new Commands();
  readonly #preview = new Preview();

  figures: Figure[] | undefined;
  report: LazyPanel["report"];

  get objection(): AllreduceError | undefined {
    return this.#state.problem;
  }

  get settled(): Promise<unknown> {
    return this.#state.settled;
  }

  render(context: ViewContext): TemplateResult {
    const state = this.#state;
    this.#box.follow(context, state.follow(context));
    const { diagnosis, files } = state;
    const asked = sideOf(context.settings);
    const side = asked === "fit" && !diagnosis?.fit ? "verdict" : asked;
    this.#offer(context, side);
    const onDrop = (event: DragEvent): void => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.#box.openFiles([...event.dataTransfer.files]);
    };
    const onDragOver = (event: DragEvent): void => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    };
    // The example's verdict would pass for that of the text that was refused.
    const isRefused = state.fileErrors.length > 0 && (!files.log || isExample(files));
    const inputs = html`<section class="card input-pane" aria-label=${msg`Your files`}>
      <div class="files">${this.#box.render(context, !isRefused)}${SLOTS.map((slot) => this.#openedFile(context, slot))}${files.named ? this.#chip(context, "named", files.named.slice(0, 200), LINKED, []) : nothing}</div>
      ${files.log || state.problem ? questions(context, state) : nothing}
    </section>`;
    return html`<div class="bench cluster" aria-busy=${state.isBusy || this.#box.isBusy} ?data-working=${state.isBusy} @drop=${onDrop} @dragover=${onDragOver}>
      ${context.shows("files") ? inputs : nothing}
      <section class="beside" aria-label=${msg`Diagnosis`}>${isRefused ? this.#refused(context) : diagnosis ? this.#diagnosed(context, diagnosis, side) : this.#undiagnosed(context)}</section>
    </div>`;
  }

  /** What Export has of its own here. */
  #offer({ settings, formatter, language }: ViewContext, side: Side): void {
    const { diagnosis, linked, whatIf } = this.#state;
    this.report =
      diagnosis && ((page) => reportHtml(diagnosis, { formatter, language, settings: linked, page, whatIf }));
    const figure =
      side === "fit" && diagnosis?.fit
        ? fitFigure({ settings, formatter }, diagnosis.fit)
        : diagnosis && rangeFigure(diagnosis, rangeMeasureOf(settings), formatter);
    this.figures = figure && [figure];
  }

  /** A topology or a schedule that is open keeps its model. */
  #refused(context: ViewContext): TemplateResult {
    const { files, fileErrors, problem } = this.#state;
    const hasModel = !files.log && !problem && SLOTS.some((slot) => files[slot]);
    return html`<div class="card refused">
      <h2>${msg`This could not be used`}</h2>${fileErrors.map((error) => html`<p role="alert">${error}</p>`)}
    </div>${hasModel ? this.#model(context) : nothing}`;
  }

  #undiagnosed(context: ViewContext): unknown {
    const { files, problem, isBusy } = this.#state;
    if (!context.shows("files") && problem)
      return html`<p class="notice problem" role="alert">${problem.words}</p>`;
    if (problem)
      return html`<p class="notice" role="status">${msg`There is no verdict until the input is complete and correct.`}</p>`;
    if (files.log || (isBusy && context.settings.measured)) return loading();
    if (hasInput(context.settings)) return this.#model(context);
    return [
      this.#linkError(context),
      this.#preview.render(context, (text) => this.#commands.render(context, text)),
    ];
  }

  /** What is wrong with the model's own keys is said where it is shown. */
  #linkError({ error, isOutdated }: ViewContext): unknown {
    return error && !isOutdated ? html`<p class="message problem" role="alert">${error.words}</p>` : nothing;
  }

  #diagnosed(context: ViewContext, diagnosis: Diagnosis, side: Side): TemplateResult {
    const { fit, modelled } = diagnosis;
    const show = (other: Side): void =>
      // A link that was written by hand may have only the inputs.
      other === "model" && !context.settings.ranks
        ? this.#state.showModel()
        : context.change({ side: other === "verdict" ? null : other });
    const tabs = (Object.keys(SIDES) as Side[])
      .filter((each) => each !== "fit" || fit)
      .map(
        (each) =>
          html`<button class="tab" aria-pressed=${each === side} @click=${() => show(each)}>${SIDES[each]}</button>`,
      );
    const whatIfs = this.#whatIfs(context, diagnosis);
    const remark = modelRemark(diagnosis, Boolean(this.#state.whatIf));
    const inModel =
      modelled.length > 0
        ? section(msg`In the network model, not a prediction`, html`<p>${joined(modelled, " ")}</p>`)
        : nothing;
    const content =
      side === "model"
        ? html`${whatIfs}<p class="faint modelled">${remark}</p>${this.#model(context)}`
        : side === "fit" && fit
          ? fitView(context, fit)
          : verdictView(context, diagnosis, (text) => this.#commands.render(context, text), [
              trainingSection(context, diagnosis, this.#state.modelled),
              whatIfs && section(msg`What if`, whatIfs),
              inModel,
            ]);
    return html`${verdictBanner(diagnosis, "status")}${side === "model" ? nothing : this.#linkError(context)}
      ${context.shows("tabs") ? html`<div class="panel-bar sides-bar">${tabs}${this.#reportButton(context)}</div>` : nothing}${content}`;
  }

  #reportButton({ shows }: ViewContext): unknown {
    const save = async (): Promise<void> => {
      const page = await this.report?.(publicPage());
      if (page) download("diagnosis.html", new Blob([page], { type: "text/html" }));
    };
    return shows("export") && shows("files")
      ? html`<button class="quiet save-report" @click=${save}>${msg`Save a one-page report`}</button>`
      : nothing;
  }

  #model(context: ViewContext): TemplateResult {
    const beside: ViewContext = {
      ...context,
      shows: (name) => !LEFT_OUT.includes(name) && context.shows(name),
    };
    const ways = html`<div class="ways-on">${toTraining(context)}${toExplore(context, context.settings)}</div>`;
    return html`${workspace(beside, true)}${context.isOutdated || context.isCompact ? nothing : ways}`;
  }

  #whatIfs(context: ViewContext, { whatIfs }: Diagnosis): TemplateResult | undefined {
    const selected = this.#state.whatIf;
    const buttons = whatIfs.map((each) => {
      const toggle = (): void => {
        this.#state.showModel(each === selected ? [] : each.keys);
        context.reveal(".what-ifs");
        context.focus(".what-ifs [aria-pressed=true]");
      };
      return html`<button aria-pressed=${each === selected} @click=${toggle}>${each.change}: <span ?data-better=${each.ratio < 0.98}>${changeText(each.ratio)}</span></button>`;
    });
    return buttons.length > 0
      ? html`<div class="what-ifs" role="group" aria-label=${msg`What if`}>${buttons}</div>`
      : undefined;
  }

  #openedFile(context: ViewContext, slot: Slot): unknown {
    const { files, diagnosis, problem } = this.#state;
    const file = files[slot];
    if (!file) return nothing;
    // A diagnosis has the warnings of its own table.
    const isPending = slot === "log" && !diagnosis && !problem;
    const notes = isPending ? [] : besides(file.reading.warnings, diagnosis?.warnings ?? []);
    return this.#chip(context, slot, readingText(file.reading), file.isPasted ? "" : file.name, notes);
  }

  #chip(
    { focus }: ViewContext,
    slot: Slot | "named",
    what: Words,
    name: Words,
    notes: Words[],
  ): TemplateResult {
    const remove = (): void => {
      this.#state.remove(slot);
      focus(".files .tools button");
    };
    return html`<div class="loaded-files">
      <p role="status"><strong>${what}.</strong> <span class="faint">${name}</span></p>
      <button class="round" aria-label=${msg`Remove the ${KINDS[slot]}`} @click=${remove}>${icon("close")}</button>
      ${notes.length > 0 ? html`<details class="faint" ?open=${!this.#state.files.log}><summary>${plural(notes.length, "{0} note", "{0} notes")}</summary>${list(notes)}</details>` : nothing}
    </div>`;
  }
}
