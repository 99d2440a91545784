// The text that is being worked on. It follows the element's attributes, and keeps them and a draft up to date.
import { type AllreduceError, toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { SCENARIO_KEYS } from "../core/types.js";
import { type Changes, type SettingKey, type Settings, scenarioOf } from "../model/settings.js";
import { type Challenge, readChallenge } from "../tools/challenge.js";
import type { Report, Rules, Submission } from "../tools/report.js";
import type { Context } from "../views/context.js";
import { inTools } from "../workers/prepare.js";
import { type Draft, draftsOf, interrupted, isStorageAvailable, noteCurrent, save } from "./drafts.js";
import { RING } from "./reference.js";

/** The pause in typing after which the text is checked. */
const PAUSE_MS = 180;

function submissionIn({ program, schedule }: Settings): Submission | undefined {
  if (program !== undefined) return { kind: "program", text: program };
  return schedule === undefined ? undefined : { kind: "schedule", text: schedule };
}

export class EditorState {
  challenge: Challenge | undefined;
  /** Why the challenge cannot be read, or the check could not be made. */
  problem: AllreduceError | undefined;
  work: Submission = { kind: "program", text: RING };
  /** Counts the times that another text was put in the editor. */
  opened = 0;
  draft: Draft | undefined;
  drafts: Draft[] = [];
  /** The newest draft, where a link has put another text in the editor. */
  offered: Draft | undefined;
  isSaving = isStorageAvailable();
  report: Report | undefined;
  isChecking = false;
  #context!: Context;
  /** The challenge and the text as the attributes last had them. */
  #known: { challenge?: string | undefined; work?: Submission | undefined } | undefined;
  /** Whether the attributes have yet to hear of a text that was chosen here. */
  #isAhead = false;
  #arrivals = 0;
  /** Whether the text has been edited since it was put in the editor. All those edits share one entry of the history. */
  #isEdited = false;
  #checked = "";
  #checking = new AbortController();
  #timer: ReturnType<typeof setTimeout> | undefined;

  get #name(): string {
    return this.challenge?.name ?? "";
  }

  get #place(): string {
    return `${location.pathname} ${this.#name}`;
  }

  get starter(): Submission {
    return this.challenge?.starter ?? { kind: "program", text: RING };
  }

  /** Whether the run beside the editor has other settings than the challenge is scored with. */
  get isVaried(): boolean {
    if (!this.challenge) return false;
    const { settings } = this.#context;
    const given = new Map(this.challenge.rules.fields);
    // A problem's own case sets the number of ranks and elements, and the score names its own.
    return SCENARIO_KEYS.filter((key) => !["program", "schedule", "ranks", "count"].includes(key)).some(
      (key) => (settings[key] ?? "") !== (given.get(key) ?? ""),
    );
  }

  /** A link gets the challenge's value for a key that it lacks, so one that the user removes is left blank. */
  blanking(changes: Changes): Changes {
    const removed = (this.challenge?.rules.fields ?? []).filter(
      ([key]) => changes[key as SettingKey] === null,
    );
    return { ...changes, ...Object.fromEntries(removed.map(([key]) => [key, ""])) };
  }

  /** A preview shows what others will see, so it has no drafts. */
  #stored(): Draft[] {
    return this.#context.isPreview ? [] : draftsOf(this.#name);
  }

  /** Call it with each drawing. */
  follow(context: Context): void {
    this.#context = context;
    if (this.#isAhead) return;
    const [{ challenge }, work, known] = [context.settings, submissionIn(context.settings), this.#known];
    const isOvertaken = context.arrivals !== this.#arrivals && this.#timer !== undefined;
    this.#arrivals = context.arrivals;
    if (!known || isOvertaken || known.challenge !== challenge || known.work?.text !== work?.text)
      this.#arrive(work, !known && context.isReloaded);
    else if (this.#timer === undefined) this.#check();
  }

  #arrive(linked: Submission | undefined, isReloaded: boolean): void {
    const { settings } = this.#context;
    [this.challenge, this.problem] = [undefined, undefined];
    try {
      if (settings.challenge?.trim()) this.challenge = readChallenge(settings.challenge);
    } catch (thrown) {
      this.problem = toError(thrown);
    }
    const drafts = this.#stored();
    // A link's own text is only taken for a draft if it is that draft to the letter.
    const draft =
      (isReloaded && interrupted(this.#place)) || drafts.find(({ text }) => !linked || text === linked.text);
    const given = (this.challenge?.rules.fields ?? []).filter(([key]) => !(key in settings));
    this.#put(draft ?? linked ?? this.starter, draft);
    [this.offered, this.#isAhead] = [draft ? undefined : drafts[0], true];
    // Attributes cannot change while the element is being drawn.
    queueMicrotask(() => this.#publish("amend", Object.fromEntries(given)));
  }

  #put({ kind, text }: Submission, draft: Draft | undefined): void {
    clearTimeout(this.#timer);
    this.pause();
    [this.work, this.draft, this.drafts] = [{ kind, text }, draft, this.#stored()];
    [this.report, this.offered, this.#isEdited] = [undefined, undefined, false];
    this.opened++;
    if (!this.#context.isPreview) noteCurrent(this.#place, draft);
  }

  /** Puts a draft, or a text that is not one yet, in the editor. */
  open(work: Submission, draft?: Draft, step = 0): void {
    this.#put(work, draft);
    this.#publish("change", {
      step: step > 0 ? String(step) : null,
      count: null,
      ...(work.kind === "schedule" && !this.challenge && { ranks: null }),
    });
  }

  /** Typing is published after a pause, and any other edit at once, with its `changes`. */
  edit(text: string, changes?: Changes): void {
    this.work = { ...this.work, text };
    if (!this.#context.isPreview) {
      this.draft = save(this.#name, this.work, this.draft);
      this.isSaving = isStorageAvailable();
      noteCurrent(this.#place, this.draft);
    }
    const publish = (): void => {
      this.#publish(this.#isEdited ? "amend" : "change", changes);
      [this.#isEdited, this.offered] = [true, undefined];
    };
    clearTimeout(this.#timer);
    if (changes) publish();
    else this.#timer = setTimeout(publish, PAUSE_MS);
  }

  #publish(how: "change" | "amend", changes: Changes = {}): void {
    clearTimeout(this.#timer);
    [this.#timer, this.#isAhead, this.drafts] = [undefined, false, this.#stored()];
    this.#known = { challenge: this.#context.settings.challenge, work: this.work };
    this.#context[how]({
      ...this.blanking(changes),
      algorithm: null,
      program: null,
      schedule: null,
      [this.work.kind]: this.work.text,
    });
    this.#context.show({});
  }

  #check(): void {
    const fields: Fields = scenarioOf(this.#context.settings).filter(
      ([key]) => !["program", "schedule", "count"].includes(key),
    );
    const rules: Rules = this.challenge?.rules ?? { fields, ranks: null, requires: [], par: {} };
    const conventions = { units: this.#context.settings.units ?? "" };
    const request = { verb: "check" as const, submission: this.work, rules, conventions };
    const asked = JSON.stringify(request);
    if (asked === this.#checked || this.problem?.key === "challenge") return;
    this.pause();
    const { signal } = this.#checking;
    [this.#checked, this.isChecking] = [asked, true];
    const end = (report: Report | undefined, problem?: AllreduceError): void => {
      if (signal.aborted) return;
      [this.report, this.problem, this.isChecking] = [report, problem, false];
      this.#context.show({});
    };
    inTools(request, signal).then(end, (thrown) => end(undefined, toError(thrown)));
  }

  /** Stops the check that is under way. */
  pause(): void {
    this.#checking.abort();
    [this.#checking, this.#checked, this.isChecking] = [new AbortController(), "", false];
  }
}
