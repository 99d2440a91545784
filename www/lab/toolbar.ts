// The controls above the editor: the challenge, drafts and files, and the ways of writing.
import { toError } from "../core/errors.js";
import { joined, msg, type Words } from "../core/msg.js";
import { SCENARIO_KEYS } from "../core/types.js";
import { download } from "../export/download.js";
import { isGarbled, NOT_UTF8, textOfFile } from "../files.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { BUILT_IN, readChallenge } from "../tools/challenge.js";
import { type Submission, submissionOf } from "../tools/report.js";
import type { ViewContext } from "../views/context.js";
import { including, picker } from "../views/controls.js";
import { fileButton } from "../views/file-button.js";
import { discard } from "./drafts.js";
import type { EditorState } from "./editor-state.js";
import type { HandFormat } from "./hand-schedule.js";
import { EXAMPLES, languagesOf, NAMES, starterOf } from "./languages.js";

const GROUPS = {
  challenges: msg`Challenges`,
  kept: msg`From your links and files`,
  fresh: msg`New`,
  drafts: msg`Drafts`,
};
const KINDS = { ...NAMES, schedule: msg`schedule` };
const EXTENSIONS = { program: "js", python: "py", schedule: "json" };

/** Marks a challenge that is not built in, before its title. */
const OWN = "own ";

const CHALLENGES = [
  { value: "", label: msg`Free play` },
  ...Object.keys(BUILT_IN).map((value) => ({
    value,
    label: readChallenge(value).title,
    group: GROUPS.challenges,
  })),
];

export function when(savedAt: number): string {
  return new Date(savedAt).toLocaleString(undefined, { dateStyle: "short", timeStyle: "medium" });
}

export class Toolbar {
  isReferenceOpen = false;
  fileError: Words | undefined;
  readonly #state: EditorState;
  readonly #format: HandFormat;

  constructor(state: EditorState, format: HandFormat) {
    [this.#state, this.#format] = [state, format];
  }

  tools(context: ViewContext): TemplateResult {
    const state = this.#state;
    const { challenge, drafts, draft, work } = state;
    const current = challenge
      ? Object.hasOwn(BUILT_IN, challenge.name)
        ? challenge.name
        : OWN + challenge.name
      : "";
    const kept = [...state.kept.keys()].map((label) => ({ value: OWN + label, label, group: GROUPS.kept }));
    const pickChallenge = (value: string): void =>
      chooseChallenge((value.startsWith(OWN) && state.kept.get(value.slice(OWN.length))) || value);
    const chooseChallenge = (text: string): void =>
      context.change({
        ...Object.fromEntries(SCENARIO_KEYS.map((key) => [key, null])),
        challenge: text || null,
        step: null,
        compare: null,
      });
    const fresh = this.#fresh();
    const versions = [
      { value: "", label: msg`Drafts` },
      ...[...fresh].map(([value, [label]]) => ({ value, label, group: GROUPS.fresh })),
      ...(challenge ? [] : [{ value: "byHand", label: msg`A schedule by hand`, group: GROUPS.fresh }]),
      ...drafts.map(({ id, savedAt, kind }) => ({
        value: id,
        label: joined([when(savedAt), id === draft?.id ? msg`${KINDS[kind]} (open)` : KINDS[kind]], ", "),
        group: GROUPS.drafts,
      })),
      ...(draft ? [{ value: "discard", label: msg`Delete the open draft`, group: GROUPS.drafts }] : []),
    ];
    const openVersion = (value: string): void => {
      if (value === "byHand") return void this.#withBoard(context, () => this.#openBoard());
      if (value === "discard" && draft) discard(draft);
      const chosen = drafts.find(({ id }) => id === value);
      // The text of a deleted draft stays in the editor, in case that was a slip.
      state.open(chosen ?? fresh.get(value)?.[1] ?? state.work, chosen);
    };
    const openFile = async ([file]: File[]): Promise<void> => {
      try {
        const text = file ? await textOfFile(file) : "";
        this.fileError = isGarbled(text) ? joined([file?.name ?? "", NOT_UTF8], ": ") : undefined;
        if (/^\s*---/.test(text)) chooseChallenge(readChallenge(text) && text);
        else state.open(submissionOf(text, file?.name));
      } catch (thrown) {
        this.fileError = toError(thrown).words;
      }
      context.show({});
    };
    // The name that the challenge's grading looks for, if that suits the text.
    const asked = challenge?.file?.split("/").at(-1);
    const extension = `.${EXTENSIONS[work.kind]}`;
    const name = asked?.endsWith(extension)
      ? asked
      : (challenge?.name ?? "allreduce").replace(/[^\w-]+/g, "-") + extension;
    return html`<div class="tools">
      ${picker(msg`Challenge`, including([...CHALLENGES, ...kept], { value: current, label: challenge?.title ?? "" }), current, pickChallenge)}
      <span class="versions tools">
      ${picker(msg`Drafts`, versions, "", openVersion)}
      ${fileButton(msg`Open`, openFile)}
      <button class=${state.isSaving ? "" : "primary"} @click=${() => download(name, new Blob([state.work.text]))}>${msg`Download`}</button>
      </span>
    </div>`;
  }

  /** A tab for each way of writing. Each comes back to where it was left. */
  ways(context: ViewContext, isByHand: boolean): TemplateResult | typeof nothing {
    const state = this.#state;
    const { challenge, work } = state;
    const isForBoard = challenge?.starter.kind === "schedule";
    if (isForBoard && work.kind === "schedule") return nothing;
    const tab = (label: Words, isActive: boolean, open: () => void): TemplateResult =>
      html`<button class="tab" aria-pressed=${isActive} @click=${() => isActive || open()}>${label}</button>`;
    const toBoard = (): void =>
      challenge ? state.switchTo("schedule") : void this.#withBoard(context, () => this.#resumeBoard());
    const toggleReference = (): void => {
      this.isReferenceOpen = !this.isReferenceOpen;
      context.show({});
    };
    return html`<div class="ways">
      <div role="group" aria-label=${msg`Write code`}>
        ${languagesOf(challenge).map((kind) => tab(NAMES[kind], kind === work.kind, () => state.switchTo(kind)))}
      </div>
      ${challenge && !isForBoard ? nothing : tab(this.#format.isLoading ? msg`Loading…` : msg`By hand`, isByHand, toBoard)}
      ${work.kind === "schedule" ? nothing : html`<button class="quiet" aria-expanded=${this.isReferenceOpen} @click=${toggleReference}>${msg`Reference`}</button>`}
    </div>`;
  }

  /** The texts that can be started from. */
  #fresh(): Map<string, [Words, Submission]> {
    const { challenge, work, language } = this.#state;
    const fresh = new Map<string, [Words, Submission]>();
    if (challenge) {
      const kind =
        work.kind !== "schedule" && languagesOf(challenge).includes(work.kind) ? work.kind : "schedule";
      fresh.set("starter", [msg`From the starter code`, starterOf(challenge, kind)]);
      if (challenge.starter.kind === "schedule" && work.kind === "schedule")
        fresh.set("program", [msg`A program`, starterOf(undefined, language)]);
      return fresh;
    }
    fresh.set("starter", [msg`A ring in JavaScript`, starterOf(undefined, "program")]);
    for (const [index, [label, text]] of EXAMPLES.entries())
      fresh.set(`example-${index}`, [label, { kind: "python", text }]);
    return fresh;
  }

  async #withBoard(context: ViewContext, open: () => void): Promise<void> {
    const before = this.#state.work;
    const loaded = this.#format.load();
    context.show({});
    await loaded;
    // Someone who went on typing meanwhile stays in the editor.
    if (!this.#format.error && this.#state.work === before) open();
    context.show({});
  }

  #openBoard(): void {
    this.#state.open({ kind: "schedule", text: this.#format.write({ ranks: 4, chunks: 4, transfers: [] }) });
  }

  #resumeBoard(): void {
    const format = this.#format;
    const last = this.#state.drafts.find(({ kind, text }) => kind === "schedule" && format.read(text));
    const steps = last && format.read(last.text)?.transfers.map(({ at }) => at);
    // The next move most likely belongs to the last step.
    if (steps) this.#state.open(last, last, steps.reduce((most, at) => Math.max(most, at), 1) - 1);
    else this.#openBoard();
  }
}
