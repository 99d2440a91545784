// The lab: a state on one side, and on the other the playground's own views of what is on it.

import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { toError } from "../core/errors.js";
import { type Examination, type Finding, SCENARIO_KEYS } from "../core/types.js";
import { download } from "../export/download.js";
import { textOfFile } from "../files.js";
import { isWritten } from "../model/model.js";
import { tokensOf } from "../prose/document.js";
import { markdown } from "../prose/markdown.js";
import prose from "../prose/prose.css";
import bench from "../styles/bench.css";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { BUILT_IN, type Challenge, readChallenge } from "../tools/challenge.js";
import type { Submission } from "../tools/report.js";
import type { LazyPanel, Ready } from "../views/context.js";
import { including, picker } from "../views/controls.js";
import { fileButton } from "../views/file-button.js";
import { toExplore } from "../views/to-explore.js";
import { workspace } from "../views/workspace.js";
import { Builder } from "./builder.js";
import { type Draft, discard } from "./drafts.js";
import { Editor } from "./editor.js";
import { EditorState } from "./editor-state.js";
import lab from "./lab.css";
import { boardOf, textOf } from "./moves.js";
import { MEMBERS, NOTES, RING } from "./reference.js";
import { marksOf, verdict } from "./verdict.js";

export const styles = bench + prose + lab;

const CHALLENGES = [
  { value: "", label: "Free play" },
  ...Object.keys(BUILT_IN).map((value) => ({
    value,
    label: readChallenge(value).title,
    group: "Challenges",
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
  #editor: Editor | undefined;
  #isReferenceOpen = false;
  #complaint = "";

  pause(): void {
    this.#state.pause();
  }

  render(context: Ready): TemplateResult {
    const state = this.#state;
    state.follow(context);
    const { work, challenge, report } = state;
    const board = work.kind === "schedule" ? boardOf(work.text) : undefined;
    const isSaid = context.error?.key === work.kind && (state.isChecking || report?.verdict === "error");
    const beside: Ready = {
      ...context,
      error: isSaid ? null : context.error,
      shows: (name) => !LEFT_OUT.includes(name) && context.shows(name),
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
        this.#editor.show(
          parent,
          state.opened,
          work.kind === "program" ? "Program" : "Schedule file",
          state.work.text,
          marksOf(state.report),
        );
      });
    return html`<div class="bench">
      <section class="card state" aria-label="EditorState">
        ${this.#tools(context)}
        ${state.isSaving ? nothing : html`<p class="message problem" role="status">This browser is not keeping your drafts. Download your work before you leave.</p>`}
        ${this.#complaint ? html`<p class="message problem" role="alert">${this.#complaint}</p>` : nothing}
        ${state.offered ? offer(state, state.offered) : nothing}
        ${challenge ? guard([challenge], () => keyed(challenge.name, runInfo(challenge))) : nothing}
        ${this.#isReferenceOpen && work.kind === "program" ? reference() : nothing}
        ${board ? this.#builder.render(context, state, board) : html`<div class="editor takes-keys" ${ref(mount)}></div>`}
        ${verdict(state, Boolean(board), goTo)}
      </section>
      <section class="beside" aria-label="Its run" ?data-stale=${isSaid && !state.isChecking}>
        ${hasRun ? workspace(beside, true) : html`<p class="notice">${beside.error?.message ?? "Once it runs, it is animated here."}</p>`}
        ${hasRun && !context.isOutdated && !context.isCompact ? toExplore(context, context.settings) : nothing}
      </section>
    </div>`;
  }

  #tools(context: Ready): TemplateResult {
    const state = this.#state;
    const { challenge, drafts, draft, work } = state;
    const current = challenge ? (Object.hasOwn(BUILT_IN, challenge.name) ? challenge.name : "own") : "";
    const recordedRun = (text: string): void =>
      context.change({
        ...Object.fromEntries(SCENARIO_KEYS.map((key) => [key, null])),
        challenge: text || null,
        step: null,
        compare: null,
      });
    const fresh: Record<string, Submission> = {
      starter: state.starter,
      ...(state.starter.kind === "schedule" && { program: { kind: "program", text: RING } }),
      ...(!challenge && { board: { kind: "schedule", text: textOf({ ranks: 4, chunks: 4, moves: [] }) } }),
    };
    const labels: Record<string, string> = {
      starter: challenge ? "From the starter" : "A program",
      program: "A program",
      board: "A schedule by hand",
    };
    const versions = [
      { value: "", label: "Drafts" },
      ...Object.keys(fresh).map((value) => ({ value, label: labels[value] ?? "", group: "New" })),
      ...drafts.map(({ id, savedAt, kind }) => ({
        value: id,
        label: `${when(savedAt)}, ${kind}${id === draft?.id ? " (open)" : ""}`,
        group: "Drafts",
      })),
      ...(draft ? [{ value: "discard", label: "Delete the open draft", group: "Drafts" }] : []),
    ];
    const openVersion = (value: string): void => {
      if (value === "discard" && draft) discard(draft);
      const chosen = drafts.find(({ id }) => id === value);
      // The text of a deleted draft stays on the state, in case that was a slip.
      state.open(chosen ?? fresh[value] ?? state.work, chosen);
    };
    // Each way of working comes back to where it was left.
    const switchWay = (): void => {
      const isByHand = Boolean(boardOf(work.text));
      const last = drafts.find(({ kind, text }) => (isByHand ? kind === "program" : boardOf(text)));
      openVersion(last?.id ?? (isByHand ? "starter" : "board"));
    };
    const openFile = async ([file]: File[]): Promise<void> => {
      try {
        const text = file ? await textOfFile(file) : "";
        this.#complaint = "";
        if (/^\s*---/.test(text)) recordedRun(readChallenge(text) && text);
        else state.open({ kind: /^\s*(\{\s*"|<)/.test(text) ? "schedule" : "program", text });
      } catch (thrown) {
        this.#complaint = toError(thrown).message;
      }
      context.show({});
    };
    const toggleReference = (): void => {
      this.#isReferenceOpen = !this.#isReferenceOpen;
      context.show({});
    };
    const name = `${(challenge?.name ?? "allreduce").replace(/[^\w-]+/g, "-")}.${work.kind === "program" ? "js" : "json"}`;
    return html`<div class="tools">
      ${picker("Challenge", including(CHALLENGES, { value: current, label: challenge?.title ?? "" }), current, recordedRun)}
      ${challenge ? nothing : html`<button @click=${switchWay}>${boardOf(work.text) ? "Write code" : "By hand"}</button>`}
      <span class="versions">${picker("Drafts", versions, "", openVersion)}</span>
      ${work.kind === "program" ? html`<button aria-expanded=${this.#isReferenceOpen} @click=${toggleReference}>Reference</button>` : nothing}
      ${fileButton("Open", openFile)}
      <button class=${state.isSaving ? "" : "primary"} @click=${() => download(name, new Blob([state.work.text]))}>Download</button>
    </div>`;
  }
}

function when(savedAt: number): string {
  return new Date(savedAt).toLocaleString(undefined, { dateStyle: "short", timeStyle: "medium" });
}

function offer(state: EditorState, draft: Draft): TemplateResult {
  return html`<p class="message impairments offer"><span role="status">Your own draft of ${when(draft.savedAt)} is kept.</span><button @click=${() => state.open(draft, draft)}>Open my draft</button></p>`;
}

function runInfo({ runInfo: text, hints }: Challenge): TemplateResult {
  const hint = (each: string, index: number): TemplateResult =>
    html`<details><summary>Hint ${index + 1}</summary><div class="prose">${markdown(tokensOf(each))}</div></details>`;
  return html`<div class="runInfo"><div class="prose">${markdown(tokensOf(text))}</div><div class="hints">${hints.map(hint)}</div></div>`;
}

function reference(): TemplateResult {
  return html`<div class="reference">
    <dl>${MEMBERS.map(([name, signature, help]) => html`<dt><code>comm.${name}${signature}</code></dt><dd>${help}</dd>`)}</dl>
    <p class="faint">${NOTES.join(" ")}</p>
  </div>`;
}
