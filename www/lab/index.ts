// The lab: an editor on one side, and on the other the playground's own views of what is in it.

import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { toError } from "../core/errors.js";
import { joined, msg, type Words } from "../core/msg.js";
import { type Examination, type Finding, SCENARIO_KEYS } from "../core/types.js";
import { download } from "../export/download.js";
import { isGarbled, NOT_UTF8, textOfFile } from "../files.js";
import { isWritten } from "../model/model.js";
import { tokensOf } from "../prose/document.js";
import { markdown } from "../prose/markdown.js";
import prose from "../prose/prose.css";
import bench from "../styles/bench.css";
import { SHARED_STYLES } from "../styles/on-demand.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { BUILT_IN, type Challenge, readChallenge } from "../tools/challenge.js";
import type { Report, Submission } from "../tools/report.js";
import { submissionOf } from "../tools/report.js";
import type { LazyPanel, ViewContext } from "../views/context.js";
import { including, picker } from "../views/controls.js";
import { fileButton } from "../views/file-button.js";
import { toExplore } from "../views/to-explore.js";
import { loading } from "../views/waiting.js";
import { workspace } from "../views/workspace.js";
import { Builder } from "./builder.js";
import { type Draft, discard } from "./drafts.js";
import { Editor } from "./editor.js";
import { EditorState } from "./editor-state.js";
import { HandFormat } from "./hand-schedule.js";
import lab from "./lab.css";
import { MEMBERS, NOTES, RING } from "./reference.js";
import { marksOf, verdict } from "./verdict.js";

export const styles = [...SHARED_STYLES, bench, prose, lab];

const GROUPS = { challenges: msg`Challenges`, fresh: msg`New`, drafts: msg`Drafts` };
const KINDS = { program: msg`program`, python: "Python", schedule: msg`schedule` };

const CHALLENGES = [
  { value: "", label: msg`Free play` },
  ...Object.keys(BUILT_IN).map((value) => ({
    value,
    label: readChallenge(value).title,
    group: GROUPS.challenges,
  })),
];

/** The lab says these in its own way, or has no room for them. */
const LEFT_OUT = ["algorithm", "proof", "floats", "about", "workers", "results", "live", "legend", "clock"];

export function open(): LazyPanel {
  return new Lab();
}

class Lab implements LazyPanel {
  readonly #state = new EditorState();
  readonly #builder = new Builder();
  readonly #handFormat = new HandFormat();
  #editor: Editor | undefined;
  #retriedAfter: Report | undefined;
  #isReferenceOpen = false;
  #fileError: Words | undefined;

  pause(): void {
    this.#state.pause();
  }

  render(context: ViewContext): TemplateResult {
    const state = this.#state;
    state.follow(context);
    const { work, challenge, report } = state;
    const format = this.#handFormat;
    // Only the core can tell whether a schedule goes on the board or in the editor.
    const isWaiting = work.kind === "schedule" && !format.isLoaded;
    // A report shows that the tools have loaded since they failed.
    if (isWaiting && !format.isLoading && (!format.error || (report && report !== this.#retriedAfter))) {
      this.#retriedAfter = report;
      void format.load().then(() => context.show({}));
    }
    const error = this.#fileError ?? (state.problem ? undefined : format.error?.words);
    const byHand = work.kind === "schedule" ? format.read(work.text) : undefined;
    const isSaid = context.error?.key === work.kind && (state.isChecking || report?.verdict === "error");
    // The status would call a board that is only half filled in "not correct".
    const leftOut = byHand ? [...LEFT_OUT, "status"] : LEFT_OUT;
    const beside: ViewContext = {
      ...context,
      error: isSaid ? null : context.error,
      shows: (name) => !leftOut.includes(name) && context.shows(name),
      change: (changes) => context.change(state.blanking(changes)),
      choose: (asked, changesFor) => context.choose(asked, (from) => state.blanking(changesFor(from))),
    };
    const hasRun = isWritten(context.model) && !context.isForeign;
    const goTo = ({ ranks, count }: Examination, { problem, line }: Finding): void => {
      context.transport.pause();
      const size = work.kind === "program" && { ranks: String(ranks), ids: null, inputs: null };
      beside.change({
        ...size,
        count: count === null ? null : String(count),
        step: String(problem.step),
        tab: null,
      });
      context.show({ problem });
      if (line) this.#editor?.goTo(line);
      context.reveal(".beside .stage");
    };
    const mount = (parent: Element | undefined): void =>
      queueMicrotask(() => {
        if (!parent?.isConnected) return;
        this.#editor ??= new Editor(parent.getRootNode() as ShadowRoot, (text) => state.edit(text));
        const label = work.kind === "program" ? msg`Program` : msg`Schedule file`;
        const contents = { opened: state.opened, label, text: state.work.text, marks: marksOf(state.report) };
        this.#editor.show(parent, contents, context.formatter);
      });
    return html`<div class="bench">
      <section class="card input-pane" aria-label=${msg`Editor`}>
        ${this.#tools(context, Boolean(byHand))}
        ${state.isSaving ? nothing : html`<p class="message problem" role="status">${msg`This browser is not keeping your drafts. Download your work before you leave.`}</p>`}
        ${error ? html`<p class="message problem" role="alert">${error}</p>` : nothing}
        ${state.offered ? offer(state, state.offered) : nothing}
        ${challenge ? guard([challenge], () => keyed(challenge.name, briefView(challenge))) : nothing}
        ${this.#isReferenceOpen && work.kind === "program" ? reference() : nothing}
        ${isWaiting ? (format.error ? nothing : loading()) : byHand ? this.#builder.render(context, state, format, byHand) : html`<div class="editor takes-keys" ${ref(mount)}></div>`}
        ${verdict(state, Boolean(byHand), goTo)}
      </section>
      <section class="beside" aria-label=${msg`Its run`} ?data-stale=${isSaid && !state.isChecking}>
        ${hasRun ? workspace(beside, true) : html`<p class="notice">${beside.error?.words ?? msg`Once it runs, it is animated here.`}</p>`}
        ${hasRun && !context.isOutdated && !context.isCompact ? toExplore(context, context.settings) : nothing}
      </section>
    </div>`;
  }

  #tools(context: ViewContext, isByHand: boolean): TemplateResult {
    const state = this.#state;
    const { challenge, drafts, draft, work } = state;
    const current = challenge ? (Object.hasOwn(BUILT_IN, challenge.name) ? challenge.name : "own") : "";
    const chooseChallenge = (text: string): void =>
      context.change({
        ...Object.fromEntries(SCENARIO_KEYS.map((key) => [key, null])),
        challenge: text || null,
        step: null,
        compare: null,
      });
    const fresh: Record<string, Submission> = {
      starter: state.starter,
      ...(state.starter.kind === "schedule" && { program: { kind: "program", text: RING } }),
    };
    const labels: Record<string, Words> = {
      starter: challenge ? msg`From the starter code` : msg`A program`,
      program: msg`A program`,
      byHand: msg`A schedule by hand`,
    };
    const versions = [
      { value: "", label: msg`Drafts` },
      ...[...Object.keys(fresh), ...(challenge ? [] : ["byHand"])].map((value) => ({
        value,
        label: labels[value] ?? "",
        group: GROUPS.fresh,
      })),
      ...drafts.map(({ id, savedAt, kind }) => ({
        value: id,
        label: joined([when(savedAt), id === draft?.id ? msg`${KINDS[kind]} (open)` : KINDS[kind]], ", "),
        group: GROUPS.drafts,
      })),
      ...(draft ? [{ value: "discard", label: msg`Delete the open draft`, group: GROUPS.drafts }] : []),
    ];
    const withBoard = async (open: (format: HandFormat) => void): Promise<void> => {
      const [format, before] = [this.#handFormat, state.work];
      const loaded = format.load();
      context.show({});
      await loaded;
      // Someone who went on typing meanwhile stays in the editor.
      if (!format.error && state.work === before) open(format);
      context.show({});
    };
    const openBoard = (format: HandFormat): void =>
      state.open({ kind: "schedule", text: format.write({ ranks: 4, chunks: 4, transfers: [] }) });
    const openVersion = (value: string): void => {
      if (value === "byHand") return void withBoard(openBoard);
      if (value === "discard" && draft) discard(draft);
      const chosen = drafts.find(({ id }) => id === value);
      // The text of a deleted draft stays in the editor, in case that was a slip.
      state.open(chosen ?? fresh[value] ?? state.work, chosen);
    };
    // Each way of working comes back to where it was left.
    const toCode = (): void => openVersion(drafts.find(({ kind }) => kind === "program")?.id ?? "starter");
    const toBoard = (): Promise<void> =>
      withBoard((format) => {
        const last = drafts.find(({ text }) => format.read(text));
        const steps = last && format.read(last.text)?.transfers.map(({ at }) => at);
        // The next move most likely belongs to the last step.
        if (steps) state.open(last, last, steps.reduce((most, at) => Math.max(most, at), 1) - 1);
        else openBoard(format);
      });
    const openFile = async ([file]: File[]): Promise<void> => {
      try {
        const text = file ? await textOfFile(file) : "";
        this.#fileError = isGarbled(text) ? joined([file?.name ?? "", NOT_UTF8], ": ") : undefined;
        if (/^\s*---/.test(text)) chooseChallenge(readChallenge(text) && text);
        else state.open(submissionOf(text));
      } catch (thrown) {
        this.#fileError = toError(thrown).words;
      }
      context.show({});
    };
    const toggleReference = (): void => {
      this.#isReferenceOpen = !this.#isReferenceOpen;
      context.show({});
    };
    const name = `${(challenge?.name ?? "allreduce").replace(/[^\w-]+/g, "-")}.${work.kind === "program" ? "js" : "json"}`;
    return html`<div class="tools">
      ${picker(msg`Challenge`, including(CHALLENGES, { value: current, label: challenge?.title ?? "" }), current, chooseChallenge)}
      ${challenge ? nothing : html`<button @click=${isByHand ? toCode : toBoard}>${isByHand ? msg`Write code` : this.#handFormat.isLoading ? msg`Loading…` : msg`By hand`}</button>`}
      <span class="versions">${picker(msg`Drafts`, versions, "", openVersion)}</span>
      ${work.kind === "program" ? html`<button aria-expanded=${this.#isReferenceOpen} @click=${toggleReference}>${msg`Reference`}</button>` : nothing}
      ${fileButton(msg`Open`, openFile)}
      <button class=${state.isSaving ? "" : "primary"} @click=${() => download(name, new Blob([state.work.text]))}>${msg`Download`}</button>
    </div>`;
  }
}

function when(savedAt: number): string {
  return new Date(savedAt).toLocaleString(undefined, { dateStyle: "short", timeStyle: "medium" });
}

function offer(state: EditorState, draft: Draft): TemplateResult {
  return html`<p class="message impairments offer"><span role="status">${msg`Your own draft of ${when(draft.savedAt)} is kept.`}</span><button @click=${() => state.open(draft, draft)}>${msg`Open my draft`}</button></p>`;
}

function briefView({ brief: text, hints }: Challenge): TemplateResult {
  const hint = (each: string, index: number): TemplateResult =>
    html`<details><summary>${msg`Hint ${index + 1}`}</summary><div class="prose">${markdown(tokensOf(each))}</div></details>`;
  return html`<div class="brief"><div class="prose">${markdown(tokensOf(text))}</div><div class="hints">${hints.map(hint)}</div></div>`;
}

function reference(): TemplateResult {
  return html`<div class="reference">
    <dl>${MEMBERS.map(([name, signature, help]) => html`<dt><code>comm.${name}${signature}</code></dt><dd>${help}</dd>`)}</dl>
    <p class="faint">${joined(NOTES, " ")}</p>
  </div>`;
}
