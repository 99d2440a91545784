// The gallery of questions, and the answer above the scenario that one of them opens.

import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import { type AllreduceError, toError } from "../core/errors.js";
import { msg } from "../core/msg.js";
import { placeOf } from "../model/places.js";
import { SHARED_STYLES } from "../styles/on-demand.js";
import trainingPictures from "../styles/training-pictures.css";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { LazyPanel, ViewContext } from "../views/context.js";
import { canLeave } from "../views/to-explore.js";
import { answer } from "./answer.js";
import questions from "./questions.css";
import { opening, QUESTIONS, type Question } from "./questions.js";
import { THUMBNAIL, type Thumbnail, thumbnailOf } from "./thumbnail.js";

export const styles = [...SHARED_STYLES, trainingPictures, questions];

export function open(): LazyPanel {
  return new Questions();
}

class Questions implements LazyPanel {
  readonly #thumbnails = new Map<Question, Thumbnail>();
  #work: AbortController | undefined;
  #error: AllreduceError | undefined;
  /** The question that was opened from the gallery, whose card is returned to. */
  #opened: string | undefined;

  render(context: ViewContext): TemplateResult {
    if (placeOf(context.settings) === "questions") return this.#gallery(context);
    this.pause();
    return answer(context, !canLeave(context) && this.#opened !== undefined);
  }

  pause(): void {
    this.#work?.abort();
    this.#work = undefined;
  }

  #gallery(context: ViewContext): TemplateResult {
    if (!this.#work) void this.#prepare(context);
    const error = context.error ?? this.#error;
    return html`<div class="gallery" ${ref(this.#return)}>
      <div class="gallery-title"><h2>${msg`Questions`}</h2><p class="faint">${msg`Each opens a scenario that answers it, and that you can then change.`}</p></div>
      ${error ? html`<p class="message problem" role="alert">${error.words}</p>` : nothing}
      <ul aria-busy=${!this.#error && this.#thumbnails.size < QUESTIONS.length}>${QUESTIONS.map((question) => this.#card(context, question))}</ul>
    </div>`;
  }

  #card({ go, focus, formatter, settings }: ViewContext, question: Question): TemplateResult {
    const draw = this.#thumbnails.get(question);
    const choose = (): void => {
      this.#opened = question.name;
      go(placeOf(question.settings), opening(question));
      focus(".answer");
    };
    return html`<li><button class="card" name=${question.name} @click=${choose}>
      <svg class="picture" viewBox="0 0 ${THUMBNAIL.width} ${THUMBNAIL.height}" aria-hidden="true">${guard([draw, settings.units], () => draw?.(formatter))}</svg>
      <strong>${question.title}</strong>
    </button></li>`;
  }

  /** One picture at a time, so that the page answers between them. */
  async #prepare({ show }: ViewContext): Promise<void> {
    [this.#work, this.#error] = [new AbortController(), undefined];
    const { signal } = this.#work;
    for (const question of QUESTIONS.filter((each) => !this.#thumbnails.has(each))) {
      await new Promise((resolve) => setTimeout(resolve));
      if (signal.aborted) return;
      try {
        this.#thumbnails.set(question, await thumbnailOf(question, signal));
      } catch (thrown) {
        if (signal.aborted) return;
        this.#error = toError(thrown);
      }
      show({});
    }
  }

  readonly #return = (gallery?: Element): void =>
    queueMicrotask(() => {
      const card = gallery?.querySelector<HTMLElement>(`[name="${this.#opened}"]`);
      if (document.activeElement === document.body) card?.focus();
    });
}
