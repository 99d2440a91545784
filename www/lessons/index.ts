// The list of lessons, and one lesson at a time. Nothing after a prediction shows until it has been made.

import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { type AllreduceError, toError } from "../core/errors.js";
import { msg, type Words } from "../core/msg.js";
import { textOfFile } from "../files.js";
import { markdown } from "../prose/markdown.js";
import prose from "../prose/prose.css";
import { SHARED_STYLES } from "../styles/on-demand.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { LazyPanel, ViewContext } from "../views/context.js";
import { fileButton } from "../views/file-button.js";
import { canLeave } from "../views/to-explore.js";
import { LESSONS } from "./built-in.js";
import { type Exercise, exercisesOf } from "./exercises.js";
import { figure } from "./figure.js";
import { homework } from "./homework.js";
import { headOf, type Lesson, type Prediction, readLesson } from "./lesson.js";
import lessons from "./lessons.css";
import { Progress } from "./progress.js";

export const styles = [...SHARED_STYLES, prose, lessons];

const EXERCISES = "exercises";
const NAMES = Object.keys(LESSONS);

export function open(): LazyPanel {
  return new Lessons();
}

class Lessons implements LazyPanel {
  #asked = "";
  #loaded: { lesson?: Lesson; exercises?: Exercise[]; error?: AllreduceError } = {};
  readonly #progress = new Progress();
  #hasNavigated = false;
  /** Where the page was at the last click, which may have led away from it. */
  #left: { name: string; top: number } | undefined;
  #name = "";

  render(context: ViewContext): unknown {
    const name = context.settings.lesson?.trim() ?? "";
    this.#name = name;
    this.#load(context, name);
    const { lesson, exercises, error } = this.#loaded;
    this.#progress.isStored = !context.isPreview;
    const hasList = canLeave(context) || this.#hasNavigated;
    const body =
      name === EXERCISES
        ? homework(context, exercises, this.#progress)
        : name
          ? lesson && this.#lesson(context, name, lesson, hasList)
          : this.#list(context);
    return keyed(
      name,
      html`<article class="lesson" tabindex="-1" aria-label=${msg`Lesson`} ${ref(this.#arrive)} @click=${{ handleEvent: this.#note, capture: true }}>
      ${name && hasList ? html`<button class="quiet back" @click=${() => this.#go(context, "")}>${msg`← All lessons`}</button>` : nothing}
      ${error || context.error ? html`<p class="message problem" role="alert">${(error ?? context.error)?.words}</p>` : nothing}
      ${body ?? (error ? nothing : html`<p class="notice" role="status">${msg`Working out its numbers…`}</p>`)}
    </article>`,
    );
  }

  readonly #arrive = (article?: Element): void =>
    queueMicrotask(() => {
      article?.closest(".app")?.scrollTo(0, this.#left?.name === this.#name ? this.#left.top : 0);
      if (this.#hasNavigated) (article as HTMLElement | undefined)?.focus({ preventScroll: true });
    });

  readonly #note = ({ currentTarget }: Event): void => {
    this.#left = { name: this.#name, top: (currentTarget as Element).closest(".app")?.scrollTop ?? 0 };
  };

  #go({ change }: ViewContext, name: string): void {
    this.#hasNavigated = true;
    change({ view: "lessons", lesson: name || null });
  }

  #load({ settings, show }: ViewContext, name: string): void {
    const asked = JSON.stringify([name, settings.notation, settings.units, settings.student]);
    if (asked === this.#asked) return;
    [this.#asked, this.#loaded] = [asked, {}];
    const work = async () => {
      if (name !== EXERCISES) return name ? { lesson: await readLesson(name, settings) } : {};
      return settings.student?.trim() ? { exercises: await exercisesOf(settings.student, settings) } : {};
    };
    void work()
      .catch((thrown) => ({ error: toError(thrown) }))
      .then((loaded) => {
        if (asked === this.#asked) this.#loaded = loaded;
        show({});
      });
  }

  #list(context: ViewContext): TemplateResult {
    const entry = (name: string, mark: unknown, title: Words, summary: unknown): TemplateResult =>
      html`<li><button class="card" @click=${() => this.#go(context, name)}><b ?data-finished=${this.#progress.isFinished(name)}>${mark}</b><strong>${title}</strong><span class="faint">${summary}</span></button></li>`;
    const openFile = async ([file]: File[]): Promise<void> => {
      try {
        const text = file ? await textOfFile(file) : "";
        this.#go(context, headOf(`${text}\n\n.`) && text);
      } catch (thrown) {
        this.#loaded = { error: toError(thrown) };
        context.show({});
      }
    };
    return html`<h2>${msg`Lessons`}</h2>
      <p class="lead">${msg`Each takes about five minutes. Guess first, and then watch it run.`}</p>
      <ol class="contents">
        ${NAMES.map((name, at) => entry(name, this.#progress.isFinished(name) ? "✓" : at + 1, headOf(name).title, headOf(name).header.summary))}
        ${entry(EXERCISES, "✎", msg`Exercises`, msg`Four problems with numbers of your own.`)}
      </ol>
      <p>${fileButton(msg`Open a lesson file`, openFile)}</p>`;
  }

  #lesson(context: ViewContext, name: string, { title, blocks }: Lesson, hasList: boolean): TemplateResult {
    // A file that has been edited since is another lesson.
    const known = NAMES.includes(name) ? name : `${title}:${name.length}`;
    const choices = this.#progress.choicesIn(known);
    const predictions = blocks.filter((block) => block.kind === "predict");
    const open = predictions[choices.length];
    const choose = (choice: number): void => {
      this.#progress.noteChoices(known, [...choices, choice]);
      if (choices.length + 1 === predictions.length && NAMES.includes(name))
        this.#progress.noteFinished(name);
      context.show({});
    };
    const shown = blocks.slice(0, open ? blocks.indexOf(open) + 1 : undefined).map((block) => {
      if (block.kind === "predict") return prediction(block, choices[predictions.indexOf(block)], choose);
      return block.kind === "figure"
        ? figure(context, block.settings, block.caption, true)
        : html`<div class="prose">${markdown(block.tokens)}</div>`;
    });
    const next =
      NAMES.includes(name) && hasList && !open ? (NAMES[NAMES.indexOf(name) + 1] ?? EXERCISES) : undefined;
    const restart = (): void => {
      this.#progress.noteChoices(known, []);
      context.show({});
      context.reveal(".lesson h2");
    };
    return html`<h2>${title}</h2>${shown}
      <p class="action">${next ? html`<button class="primary next-lesson" @click=${() => this.#go(context, next)}>${msg`Next: ${next === EXERCISES ? msg`Exercises` : headOf(next).title}`}</button>` : nothing}
        ${choices.length > 0 ? html`<button class="quiet" @click=${restart}>${msg`Start this lesson again`}</button>` : nothing}</p>`;
  }
}

function prediction(
  { question, choices, right }: Prediction,
  chosen: number | undefined,
  choose: (choice: number) => void,
): TemplateResult {
  const isMade = chosen !== undefined;
  const isRight = isMade && right.includes(chosen);
  const button = (choice: string, at: number): TemplateResult =>
    html`<button aria-pressed=${at === chosen} aria-disabled=${isMade} ?data-right=${isMade && right.includes(at)} @click=${() => isMade || choose(at)}>${choice}</button>`;
  const verdict = isRight ? msg`✓ Right.` : msg`The answer is: ${right.map((at) => choices[at]).join("; ")}.`;
  return html`<div class="card predict" role="group" aria-label=${msg`Predict`}>
    <p><strong>${msg`Predict.`}</strong> ${question}</p>
    <div class="choices">${choices.map(button)}</div>
    <p role="status" class=${isMade ? "" : "faint"} data-right=${isMade ? isRight : nothing}>${isMade ? verdict : msg`Choose one to go on. A wrong guess costs nothing.`}</p>
  </div>`;
}
