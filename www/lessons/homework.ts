// The page of exercises.
import { msg } from "../core/msg.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "../views/context.js";
import { textOf } from "../views/controls.js";
import type { Exercise } from "./exercises.js";
import { figure } from "./figure.js";
import type { Attempt, Progress } from "./progress.js";
import { mark } from "./reply.js";

const TITLES = {
  trace: msg`Trace a step`,
  time: msg`Compute a time`,
  crossover: msg`Find the crossover`,
  overlap: msg`Find the exposed time`,
};

const FIGURES = {
  trace: { view: "stage" },
  time: { view: "cost" },
  crossover: { view: "cost" },
  overlap: { view: "training", hide: "scenario charts what-ifs memory assumptions" },
};

export function homework(
  context: ViewContext,
  exercises: Exercise[] | undefined,
  progress: Progress,
): TemplateResult {
  const { settings, change, shows } = context;
  // A tap on a button does not always take the focus from the field, which is when its text counts.
  const start = (event: Event): void => {
    const name = (event.target as Element).parentElement?.querySelector("input");
    if (name?.value.trim()) change({ student: name.value.trim() });
    else name?.focus();
  };
  return html`<h2>${msg`Exercises`}</h2>
    <p class="lead">${msg`Your name or student number chooses the numbers, so you get the same ones each time and your neighbour gets others.`}</p>
    <div class="replying"><div class="field reply"><label for="student">${msg`Name or student number`}</label><input id="student" autocomplete="off" .value=${settings.student ?? ""} @change=${(event: Event) => change({ student: textOf(event).trim() || null })} /></div>
      ${exercises ? nothing : html`<button class="primary" @click=${start}>${msg`Start`}</button>`}</div>
    ${exercises?.map((exercise) => task(context, exercise, progress))}
    ${exercises && shows("answers") ? html`<p class="faint">${msg`The answers are worked out in this browser, so they are not secret.`}</p>` : nothing}`;
}

function task(context: ViewContext, exercise: Exercise, progress: Progress): TemplateResult {
  const { kind, question, unit, working, settings } = exercise;
  const student = context.settings.student ?? "";
  const attempt = progress.attemptAt(kind, student);
  const note = (news: Partial<Attempt>): void => {
    progress.noteAttempt(kind, student, { ...progress.attemptAt(kind, student), ...news });
    context.show({});
  };
  const marking = attempt.isChecked ? mark(exercise, attempt.reply) : undefined;
  const isRight = marking && marking.verdict !== "unclear" ? marking.verdict === "right" : undefined;
  // Not a form, since a sandboxed frame may not submit one.
  const check = (): void => note({ isChecked: true });
  const type = (event: Event): void => note({ reply: textOf(event), isChecked: false });
  const replying = html`<div class="replying">
      <div class="field reply"><label for="reply-${kind}">${unit ? msg`Your answer, in ${unit}` : msg`Your answer`}</label>
        <input id="reply-${kind}" inputmode="decimal" autocomplete="off" .value=${attempt.reply} @input=${type} @change=${check} /></div>
      <button class="primary" @click=${check}>${msg`Check`}</button>
      <p role="status" data-right=${isRight ?? nothing}>${marking?.text ?? nothing}</p>
      ${isRight !== undefined && !attempt.isOpen ? html`<button @click=${() => note({ isOpen: true })}>${msg`Show the working`}</button>` : nothing}
    </div>
    ${attempt.isOpen ? html`<p class="working">${working}</p>${figure(context, { ...settings, ...FIGURES[kind] }, "", false)}` : nothing}`;
  return html`<section class="card predict" aria-label=${TITLES[kind]}>
    <h3>${TITLES[kind]}</h3><p>${question}</p>${context.shows("answers") ? replying : nothing}
  </section>`;
}
