// The text that is being worked on. It follows the element's attributes, and keeps them and a draft up to date.
import { type AllreduceError, toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { SCENARIO_KEYS } from "../core/types.js";
import { type Changes, type SettingKey, type Settings, scenarioOf } from "../model/settings.js";
import { withCalling, withoutCalling } from "../tools/calling.js";
import { BLANK_PYTHON, type Challenge, readChallenge } from "../tools/challenge.js";
import { checkAgainstRecord } from "../tools/record.js";
import { KIND_OF, type Report, type Rules, type Submission, submissionOf } from "../tools/report.js";
import { languageOf } from "../tools/source.js";
import type { Context } from "../views/context.js";
import {
  type Draft,
  draftsOf,
  interrupted,
  isStorageAvailable,
  keepChallenge,
  keptChallenges,
  noteCurrent,
  save,
} from "./drafts.js";
import {
  type Code,
  type Kind,
  LANGUAGE_OF,
  languagesOf,
  recallLanguage,
  rememberLanguage,
  starterOf,
} from "./languages.js";
import { ShownCase } from "./shown-case.js";

/** The pause in typing after which the text is checked. */
const PAUSE_MS = 180;

/** How long a check may leave the last verdict on screen. */
const SLOW_MS = 800;

const KINDS: Kind[] = ["program", "python", "schedule"];

/** Of two texts, the one that a host has just added beside the `known` one counts. */
function submissionIn(settings: Settings, known: Submission | undefined): Submission | undefined {
  const given = KINDS.flatMap((kind) => (settings[kind] === undefined ? [] : { kind, text: settings[kind] }));
  return given.find(({ kind }) => kind !== known?.kind) ?? given[0];
}

export class EditorState {
  challenge: Challenge | undefined;
  /** Why the challenge cannot be read, or the check could not be made. */
  problem: AllreduceError | undefined;
  work = starterOf(undefined, "program");
  /** Counts the times that another text was put in the editor. */
  opened = 0;
  draft: Draft | undefined;
  drafts: Draft[] = [];
  /** The challenges from links and files that have drafts: their texts, by title. */
  kept = new Map<string, string>();
  /** The newest draft, where a link has put another text in the editor. */
  offered: Draft | undefined;
  isSaving = isStorageAvailable();
  report: Report | undefined;
  isChecking = false;
  /** Whether checking has taken so long that the last verdict would mislead. */
  isSlow = false;
  /** How much of Python has loaded, while the check waits for that. */
  pythonShare: number | undefined;
  readonly #case = new ShownCase();
  #context!: Context;
  /** The language last used in this visit, which a link's text may have set. */
  #language: Code | undefined;
  /** What each kind of text was when it was left, by challenge and kind. */
  readonly #left = new Map<string, { work: Submission; draft: Draft | undefined }>();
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
  #slowTimer: ReturnType<typeof setTimeout> | undefined;

  get #name(): string {
    return this.challenge?.name ?? "";
  }

  get #place(): string {
    return `${location.pathname} ${this.#name}`;
  }

  get language(): Code {
    return this.#language ?? (this.#context.isPreview ? "program" : recallLanguage());
  }

  /** What is checked and animated: the work, with the challenge's calling lines. */
  get submitted(): Submission {
    return withCalling(this.work, this.challenge?.calling);
  }

  /** Whether the text only asks for the function that the challenge's lines call. */
  get isBlank(): boolean {
    return (
      Boolean(this.challenge?.calling) &&
      this.work.kind === "python" &&
      ["", BLANK_PYTHON.trim()].includes(this.work.text.trim())
    );
  }

  /** Whether the run beside the editor has other settings than the challenge is scored with. */
  get isVaried(): boolean {
    if (!this.challenge) return false;
    const { settings } = this.#context;
    const given = new Map(this.challenge.rules.fields);
    // A problem's own case sets the number of ranks and elements, and the score names its own.
    return SCENARIO_KEYS.filter((key) => ![...KINDS, "ranks", "count"].includes(key)).some(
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

  /** Sets the keys of a problem's case, until another program takes this one's place. */
  showCase(shown: Changes, view: Changes): void {
    this.#case.enter(this.#context.settings, shown);
    this.#context.change(this.blanking({ ...shown, ...view }));
  }

  #leaveCase(): Changes {
    return this.#case.leave(this.#context.settings);
  }

  /** A preview shows what others will see, so it has no drafts. */
  #stored(): Draft[] {
    return this.#context.isPreview ? [] : draftsOf(this.#name);
  }

  /** Call it with each drawing. */
  follow(context: Context): void {
    this.#context = context;
    if (this.#isAhead) return;
    const [{ challenge }, known] = [context.settings, this.#known];
    const work = submissionIn(context.settings, known?.work);
    const isOther = known?.work?.text !== work?.text || known?.work?.kind !== work?.kind;
    const isOvertaken = context.arrivals !== this.#arrivals && this.#timer !== undefined;
    this.#arrivals = context.arrivals;
    if (!known || isOvertaken || known.challenge !== challenge || isOther)
      this.#arrive(work, !known && context.isReloaded);
    else if (this.#timer === undefined) this.#check();
  }

  #arrive(arrived: Submission | undefined, isReloaded: boolean): void {
    const { settings } = this.#context;
    this.#leave();
    [this.challenge, this.problem] = [undefined, undefined];
    try {
      if (settings.challenge?.trim()) this.challenge = readChallenge(settings.challenge);
    } catch (thrown) {
      this.problem = toError(thrown);
    }
    const drafts = this.#stored();
    const linked = arrived && withoutCalling(arrived, this.challenge?.calling);
    // The reader's own work comes before the language of whoever made the link.
    const asked = languagesOf(this.challenge).find(
      (kind) => !linked && drafts.length === 0 && LANGUAGE_OF[kind] === settings.starter,
    );
    this.#language = asked ?? this.#language;
    const starter = asked ? starterOf(this.challenge, asked) : this.#opening(drafts);
    // A link's own text is only taken for a draft if it is that draft to the letter.
    const isWanted = ({ kind, text }: Draft): boolean =>
      linked
        ? kind === linked.kind && text === linked.text
        : [starter.kind, kind].includes("schedule") || kind === starter.kind;
    const draft = (isReloaded && interrupted(this.#place)) || drafts.find(isWanted);
    const given = (this.challenge?.rules.fields ?? []).filter(([key]) => !(key in settings));
    this.#leaveCase();
    this.#put(draft ?? linked ?? starter, draft);
    if (linked && linked.kind !== "schedule") this.#language = linked.kind;
    [this.offered, this.#isAhead] = [draft || !linked ? undefined : drafts[0], true];
    // Attributes cannot change while the element is being drawn.
    queueMicrotask(() => this.#publish("amend", Object.fromEntries(given)));
  }

  /** The starter in the user's language, unless the challenge has none and the user has written nothing in it. */
  #opening(drafts: Draft[]): Submission {
    const { challenge, language } = this;
    const isSuited =
      !challenge ||
      (challenge.starter.kind !== "schedule" &&
        languagesOf(challenge).includes(language) &&
        (challenge.starters[language] ||
          drafts.some(({ kind }) => kind === language) ||
          (Object.keys(challenge.starters).length === 0 && !challenge.calling)));
    return isSuited ? starterOf(challenge, language) : challenge.starter;
  }

  #leave(): void {
    const { work, draft } = this;
    if (this.#known) this.#left.set(`${work.kind} ${this.#name}`, { work, draft });
  }

  #adopt(kind: Kind): void {
    if (kind === "schedule") return;
    this.#language = kind;
    if (!this.#context.isPreview) rememberLanguage(kind);
  }

  #put({ kind, text }: Submission, draft: Draft | undefined): void {
    clearTimeout(this.#timer);
    this.pause();
    [this.work, this.draft, this.drafts] = [{ kind, text }, draft, this.#stored()];
    [this.report, this.offered, this.#isEdited] = [undefined, undefined, false];
    this.isSlow = false;
    this.opened++;
    if (!this.#context.isPreview) noteCurrent(this.#place, draft);
  }

  /** Puts a draft, or a text that is not one yet, in the editor. */
  open(work: Submission, draft?: Draft, step = 0): void {
    this.#leave();
    this.#adopt(work.kind);
    this.#put(withoutCalling(work, this.challenge?.calling), draft);
    this.#publish("change", {
      step: step > 0 ? String(step) : null,
      count: null,
      ...this.#leaveCase(),
      ...(work.kind === "schedule" && !this.challenge && { ranks: null }),
    });
  }

  /** Goes back to the last text of a kind, or else starts one. */
  switchTo(kind: Kind): void {
    const left = this.#left.get(`${kind} ${this.#name}`);
    const draft = left ? left.draft : this.#stored().find((each) => each.kind === kind);
    this.open(left?.work ?? draft ?? starterOf(this.challenge, kind), draft);
  }

  /** An edit that may have brought in the other language, which is then followed. The former one keeps its draft. */
  paste(text: string, isNew: boolean): void {
    const language = submissionOf(text).kind === "schedule" ? undefined : languageOf(text);
    const kind = language && KIND_OF[language];
    if (!kind || kind === this.work.kind || !languagesOf(this.challenge).includes(kind)) {
      const changes = isNew ? this.#leaveCase() : {};
      this.edit(text, Object.keys(changes).length > 0 ? { ...changes, step: null } : undefined);
      return;
    }
    const left = this.#left.get(`${kind} ${this.#name}`);
    this.#leave();
    this.#adopt(kind);
    [this.work, this.report] = [{ kind, text }, undefined];
    // Undo comes back to the draft that the paste left. Any other text is a new one.
    [this.draft, this.#isEdited] = [left?.work.text === text ? left.draft : undefined, false];
    this.edit(text, { step: null, count: null, ...this.#leaveCase() });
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
    clearTimeout(this.#slowTimer);
    if (changes) publish();
    else this.#timer = setTimeout(publish, PAUSE_MS);
  }

  #publish(how: "change" | "amend", changes: Changes = {}): void {
    clearTimeout(this.#timer);
    [this.#timer, this.#isAhead, this.drafts] = [undefined, false, this.#stored()];
    const [work, { settings, isPreview }] = [this.submitted, this.#context];
    const given = settings.challenge?.trim();
    if (given && given !== this.#name && this.challenge && this.drafts.length > 0)
      keepChallenge(this.#name, given);
    if (!isPreview) this.kept = keptChallenges();
    if (this.isChecking) this.#awaitSlowness();
    this.#known = { challenge: settings.challenge, work };
    this.#context[how]({
      ...this.blanking(changes),
      algorithm: null,
      starter: null,
      program: null,
      python: null,
      schedule: null,
      [work.kind]: work.text,
    });
    this.#context.show({});
  }

  #check(): void {
    const fields: Fields = scenarioOf(this.#context.settings).filter(
      ([key]) => ![...KINDS, "count"].includes(key),
    );
    const rules: Rules = this.challenge?.rules ?? { fields, ranks: null, requires: [], par: {} };
    const conventions = { units: this.#context.settings.units ?? "" };
    const request = { submission: this.submitted, rules, conventions };
    const asked = JSON.stringify(request);
    if (asked === this.#checked || this.problem?.key === "challenge") return;
    this.pause();
    const { signal } = this.#checking;
    [this.#checked, this.isChecking] = [asked, true];
    if (this.problem?.code === "part-unavailable") this.problem = undefined;
    this.#awaitSlowness();
    const end = (report: Report | undefined, problem?: AllreduceError): void => {
      if (signal.aborted) return;
      [this.report, this.problem, this.isChecking, this.pythonShare] = [report, problem, false, undefined];
      clearTimeout(this.#slowTimer);
      this.isSlow = false;
      // The score is for the usual count, so the run of a program that is now right goes back to that.
      const { count } = report?.case?.score ? this.#case.undoing(this.#context.settings) : {};
      if (count !== undefined && count !== (this.#context.settings.count ?? null))
        this.#context.amend({ count });
      this.#context.show({});
    };
    const onProgress = (share: number): void => {
      if (signal.aborted) return;
      this.pythonShare = share < 1 ? share : undefined;
      this.#context.show({});
    };
    checkAgainstRecord(request, { signal, onProgress }).then(end, (thrown) =>
      end(undefined, toError(thrown)),
    );
  }

  #awaitSlowness(): void {
    clearTimeout(this.#slowTimer);
    this.#slowTimer = setTimeout(() => {
      this.isSlow = true;
      this.#context.show({});
    }, SLOW_MS);
  }

  /** Stops the check that is under way. The next drawing starts it again. */
  pause(): void {
    clearTimeout(this.#slowTimer);
    this.#checking.abort();
    [this.#checking, this.#checked, this.isChecking] = [new AbortController(), "", false];
  }
}
