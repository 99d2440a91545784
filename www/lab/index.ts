// The lab: an editor on one side, and on the other the playground's own views of what is in it.

import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { joined, msg } from "../core/msg.js";
import type { Examination, Finding } from "../core/types.js";
import { isWritten, type Model, notesOf } from "../model/model.js";
import type { Settings } from "../model/settings.js";
import { markdown } from "../prose/markdown.js";
import prose from "../prose/prose.css";
import { tokensOf } from "../prose/tokens.js";
import bench from "../styles/bench.css";
import { SHARED_STYLES } from "../styles/on-demand.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Challenge } from "../tools/challenge.js";
import type { Report } from "../tools/report.js";
import type { LazyPanel, ViewContext } from "../views/context.js";
import { pythonProgress } from "../views/python-progress.js";
import { toExplore } from "../views/to-explore.js";
import { loading } from "../views/waiting.js";
import { workspace } from "../views/workspace.js";
import { Builder } from "./builder.js";
import type { Draft } from "./drafts.js";
import { Editor, PLAIN } from "./editor.js";
import { EditorState } from "./editor-state.js";
import { HandFormat } from "./hand-schedule.js";
import { impliedBy } from "./implied.js";
import lab from "./lab.css";
import type { Code, Kind } from "./languages.js";
import { callingLines, PythonSupport } from "./python-support.js";
import { MEMBERS, NOTES, PYTHON, PYTHON_NOTES } from "./reference.js";
import { Toolbar, when } from "./toolbar.js";
import { marksOf, verdict } from "./verdict.js";

export const styles = [...SHARED_STYLES, bench, prose, lab];

/** The lab says these in its own way, or has no room for them. */
const LEFT_OUT = ["algorithm", "proof", "floats", "about", "workers", "results", "live", "legend", "clock"];

/** The keys that decide whether a Python program runs at all. */
const OF_PYTHON = ["dtype", "op", "count"];

export function open(): LazyPanel {
  return new Lab();
}

class Lab implements LazyPanel {
  readonly #state = new EditorState();
  readonly #builder = new Builder();
  readonly #handFormat = new HandFormat();
  readonly #toolbar = new Toolbar(this.#state, this.#handFormat);
  readonly #python = new PythonSupport();
  #editor: Editor | undefined;
  #retriedAfter: Report | undefined;

  get settled(): Promise<unknown> | undefined {
    return this.#python.loaded;
  }

  implied(settings: Settings, model: Model | null): Settings {
    return impliedBy(this.#state.challenge, settings, model?.cost.ranks);
  }

  pause(): void {
    this.#state.pause();
  }

  render(context: ViewContext): TemplateResult {
    const state = this.#state;
    state.follow(context);
    const { work, challenge, report } = state;
    const [format, toolbar, python] = [this.#handFormat, this.#toolbar, this.#python];
    const isPython = work.kind === "python";
    python.follow(context, state);
    // Only the core can tell whether a schedule goes on the board or in the editor.
    const isWaiting = work.kind === "schedule" && !format.isLoaded;
    // A report shows that the tools have loaded since they failed.
    if (isWaiting && !format.isLoading && (!format.error || (report && report !== this.#retriedAfter))) {
      this.#retriedAfter = report;
      void format.load().then(() => context.show({}));
    }
    const error =
      toolbar.fileError ?? (state.problem ? undefined : (isPython ? python : format).error?.words);
    const byHand = work.kind === "schedule" ? format.read(work.text) : undefined;
    const isSaid =
      (context.error?.key === work.kind && (state.isChecking || Boolean(report?.error))) ||
      (context.isOutdated &&
        context.error?.code.endsWith("-unavailable") &&
        (state.isChecking || context.error.code === state.problem?.code));
    // The status would call a board that is only half filled in "not correct".
    const leftOut = [
      ...LEFT_OUT,
      ...(byHand ? ["status"] : []),
      ...(isPython ? ["notes"] : []),
      ...(challenge ? ["collective"] : []),
    ];
    const beside: ViewContext = {
      ...context,
      error: isSaid ? null : context.error,
      pythonShare: undefined,
      shows: (name) => !leftOut.includes(name) && context.shows(name),
      change: (changes) => context.change(state.blanking(changes)),
      choose: (asked, changesFor) => context.choose(asked, (from) => state.blanking(changesFor(from))),
    };
    const goTo = ({ ranks, count }: Examination, { problem, line }: Finding): void => {
      context.transport.pause();
      const size = work.kind !== "schedule" && { ranks: String(ranks), ids: null, inputs: null };
      state.showCase(
        { ...size, count: count === null ? null : String(count) },
        { step: String(problem.step), tab: null },
      );
      context.show({ problem });
      if (line) this.#editor?.goTo(line);
      context.reveal(".beside .stage");
    };
    const calling = report?.case?.score ? undefined : python.offer(context, state, () => this.#editor);
    // The offer says what is wrong, and more helpfully.
    const isOffering = calling && !state.problem && !report?.case;
    // Nothing is wrong with a text that has yet to be written or called, and an earlier run is not its own.
    const isUnwritten = isOffering || state.isBlank;
    const hasRun = isWritten(context.model) && !context.isForeign && !isUnwritten;
    const retry = (): void => {
      state.pause();
      python.retry();
      context.retry();
    };
    const share = state.pythonShare ?? context.pythonShare;
    const outcome =
      isPython && share !== undefined
        ? pythonProgress(share)
        : isOffering
          ? nothing
          : verdict(state, Boolean(byHand), { goTo, retry, goToLine: (line) => this.#editor?.goTo(line) });
    // Python takes long enough that the run of an earlier text could be taken for its own.
    const isStale = (isSaid && !state.isChecking) || (isPython && !report && context.isBehind);
    const mount = (parent: Element | undefined): void =>
      queueMicrotask(() => {
        if (!parent?.isConnected) return;
        this.#editor ??= new Editor(parent.getRootNode() as ShadowRoot, (text, isPasted, isNew) =>
          isPasted ? state.paste(text, isNew) : state.edit(text),
        );
        const label = work.kind === "schedule" ? msg`Schedule file` : msg`Program`;
        const language = state.work.kind === "python" ? (python.extension ?? PLAIN) : undefined;
        const marks = isOffering ? [] : marksOf(state.report);
        const contents = { opened: state.opened, label, language, text: state.work.text, marks };
        this.#editor.show(parent, contents, context.formatter);
      });
    return html`<div class="bench coding">
      <section class="card input-pane" aria-label=${msg`Editor`}>
        ${toolbar.tools(context)}
        ${state.isSaving ? nothing : html`<p class="message problem" role="status">${msg`This browser is not keeping your drafts. Download your work before you leave.`}</p>`}
        ${error ? html`<p class="message problem" role="alert">${error}</p>` : nothing}
        ${state.offered ? offer(state, state.offered) : nothing}
        ${challenge ? guard([challenge, work.kind], () => keyed(challenge.name, briefView(challenge, work.kind))) : nothing}
        ${toolbar.ways(context, Boolean(byHand))}
        ${toolbar.isReferenceOpen && work.kind !== "schedule" ? reference(work.kind) : nothing}
        ${isWaiting ? (format.error ? nothing : loading()) : byHand ? this.#builder.render(context, state, format, byHand) : html`<div class="editor takes-keys" ${ref(mount)}></div>`}
        ${callingLines(state)}
        <div class="outcome">${calling}${outcome}</div>
      </section>
      <section class="beside" aria-label=${msg`Its run`} ?data-stale=${isStale}>
        ${hasRun ? workspace(beside, true) : isUnwritten ? notYet() : noRun(beside, state)}
        ${hasRun && !context.isOutdated ? footer(context, isPython, this.implied(context.settings, context.model)) : nothing}
      </section>
    </div>`;
  }
}

function offer(state: EditorState, draft: Draft): TemplateResult {
  return html`<p class="message impairments offer"><span role="status">${msg`Your own draft of ${when(draft.savedAt)} is kept.`}</span><button @click=${() => state.open(draft, draft)}>${msg`Open my draft`}</button></p>`;
}

function briefView({ brief: text, hintsByKind }: Challenge, kind: Kind): TemplateResult {
  const hint = (each: string, index: number): TemplateResult =>
    html`<details><summary>${msg`Hint ${index + 1}`}</summary><div class="prose">${markdown(tokensOf(each))}</div></details>`;
  return html`<div class="brief"><div class="prose">${markdown(tokensOf(text))}</div><div class="hints">${hintsByKind[kind].map(hint)}</div></div>`;
}

function reference(kind: Code): TemplateResult {
  const entries =
    kind === "python" ? PYTHON : MEMBERS.map(([name, signature, help]) => [`comm.${name}${signature}`, help]);
  return html`<div class="reference">
    <dl>${entries.map(([code, help]) => html`<dt><code>${code}</code></dt><dd>${help}</dd>`)}</dl>
    <p class="faint">${joined(kind === "python" ? PYTHON_NOTES : NOTES, " ")}</p>
  </div>`;
}

/** Every Python run has notes, and its warnings are in the verdict too, so they are folded away. */
function footer(context: ViewContext, isPython: boolean, implied: Settings): TemplateResult | typeof nothing {
  const explore = context.isCompact ? nothing : toExplore(context, { ...context.settings, ...implied });
  const notes = notesOf(context.model);
  if (!isPython || notes.length === 0) return explore;
  return html`<div class="run-notes"><details><summary>${msg`Notes on this run`}</summary><p>${joined(notes, " ")}</p></details>${explore}</div>`;
}

function notYet(): TemplateResult {
  return html`<p class="notice">${msg`Once it runs, it is animated here.`}</p>`;
}

/** What stands in for a run. Python may only run with other values, so those stay within reach. */
function noRun(context: ViewContext, { work, report }: EditorState): TemplateResult {
  const isStuck = work.kind === "python" && report && context.isOutdated && context.shows("more");
  const shows = (name: string): boolean => OF_PYTHON.includes(name) && context.shows(name);
  return html`${isStuck && context.shows("scenario") ? context.views()?.more({ ...context, shows }) : nothing}
    ${context.error ? html`<p class="notice">${context.error.words}</p>` : notYet()}`;
}
