// The text that is being worked on. It follows the element's attributes, and keeps them and a draft up to date.
import { type AllreduceError, toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { type Changes, type Settings, scenarioOf } from "../model/settings.js";
import type { Context } from "../views/context.js";
import { inWorkshop } from "../workers/prepare.js";
import { type Challenge, readChallenge } from "../workshop/challenge.js";
import type { Report, Rules, Submission } from "../workshop/report.js";
import { type Draft, draftsOf, interrupted, isStorageAvailable, noteCurrent, save } from "./drafts.js";
import { RING } from "./reference.js";

/** The pause in typing after which the text is checked. */
const PAUSE_MS = 180;

function submissionIn({ program, schedule }: Settings): Submission | undefined {
  if (program !== undefined) return { kind: "program", text: program };
  return schedule === undefined ? undefined : { kind: "schedule", text: schedule };
}

export class Desk {
  challenge: Challenge | undefined;
  /** Why the challenge cannot be read, or the check could not be made. */
  problem: AllreduceError | undefined;
  work: Submission = { kind: "program", text: RING };
  /** Counts the times that another text was put on the desk. */
  opened = 0;
  draft: Draft | undefined;
  drafts: Draft[] = [];
  isSaving = isStorageAvailable();
  report: Report | undefined;
  isChecking = false;
  #context!: Context;
  /** The challenge and the text as the attributes last had them. */
  #known: { challenge?: string | undefined; work?: Submission | undefined } | undefined;
  /** Whether the attributes have yet to hear of a text that the desk has chosen. */
  #isAhead = false;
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

  /** Call it with each drawing. */
  follow(context: Context): void {
    this.#context = context;
    if (this.#isAhead) return;
    const [{ challenge }, work, known] = [context.settings, submissionIn(context.settings), this.#known];
    if (!known || known.challenge !== challenge || known.work?.text !== work?.text)
      this.#arrive(work, !known);
    else if (this.#timer === undefined) this.#check();
  }

  #arrive(linked: Submission | undefined, isFirst: boolean): void {
    const { settings } = this.#context;
    [this.challenge, this.problem] = [undefined, undefined];
    try {
      if (settings.challenge?.trim()) this.challenge = readChallenge(settings.challenge);
    } catch (thrown) {
      this.problem = toError(thrown);
    }
    const drafts = draftsOf(this.#name);
    // A link's own text is only taken for a draft if it is that draft to the letter.
    const draft =
      (isFirst && interrupted(this.#place)) || drafts.find(({ text }) => !linked || text === linked.text);
    const given = (this.challenge?.rules.fields ?? []).filter(([key]) => !(key in settings));
    this.#put(draft ?? linked ?? this.starter, draft);
    this.#isAhead = true;
    // Attributes cannot change while the element is being drawn.
    queueMicrotask(() => this.#publish(Object.fromEntries(given)));
  }

  #put({ kind, text }: Submission, draft: Draft | undefined): void {
    [this.work, this.draft, this.report, this.drafts] = [
      { kind, text },
      draft,
      undefined,
      draftsOf(this.#name),
    ];
    this.#checked = "";
    this.opened++;
    noteCurrent(this.#place, draft);
  }

  /** Puts a draft, or a text that is not one yet, on the desk. */
  open(work: Submission, draft?: Draft): void {
    this.#put(work, draft);
    this.#publish({
      step: null,
      count: null,
      ...(work.kind === "schedule" && !this.challenge && { ranks: null }),
    });
  }

  edit(text: string, isTyped: boolean): void {
    this.work = { ...this.work, text };
    this.draft = save(this.#name, this.work, this.draft);
    this.isSaving = isStorageAvailable();
    noteCurrent(this.#place, this.draft);
    clearTimeout(this.#timer);
    if (isTyped) this.#timer = setTimeout(() => this.#publish(), PAUSE_MS);
    else this.#publish();
  }

  #publish(changes: Changes = {}): void {
    clearTimeout(this.#timer);
    [this.#timer, this.#isAhead, this.drafts] = [undefined, false, draftsOf(this.#name)];
    this.#known = { challenge: this.#context.settings.challenge, work: this.work };
    this.#context.change({
      ...changes,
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
    const order = { verb: "check" as const, submission: this.work, rules };
    const asked = JSON.stringify(order);
    if (asked === this.#checked || this.problem?.key === "challenge") return;
    this.pause();
    const { signal } = this.#checking;
    [this.#checked, this.isChecking] = [asked, true];
    const end = (report: Report | undefined, problem?: AllreduceError): void => {
      if (signal.aborted) return;
      [this.report, this.problem, this.isChecking] = [report, problem, false];
      this.#context.show({});
    };
    inWorkshop(order, signal).then(end, (thrown) => end(undefined, toError(thrown)));
  }

  /** Stops the check that is under way. */
  pause(): void {
    this.#checking.abort();
    [this.#checking, this.#checked, this.isChecking] = [new AbortController(), "", false];
  }
}
