// The question that Explore or Training was opened with, and its answer for as long as the scenario is the question's.

import { msg } from "../core/msg.js";
import { placeOf } from "../model/places.js";
import { differ, INPUT_KEYS, restoring } from "../model/settings.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "../views/context.js";
import { icon } from "../views/icons.js";
import { canLeave } from "../views/to-explore.js";
import { opening, QUESTIONS } from "./questions.js";

/** `needsWayBack` where the gallery is embedded, and so has neither a tab nor a history. */
export function answer(context: ViewContext, needsWayBack: boolean): TemplateResult {
  const { settings, change, focus } = context;
  const name = settings.question?.trim().toLowerCase() ?? "";
  const question = QUESTIONS.find((each) => each.name === name);
  const close = (): void => {
    change({ question: null });
    focus(".sentence select");
  };
  const closeButton = html`<button class="round" aria-label=${msg`Close the question`} title=${msg`Close the question`} @click=${close}>${icon("close")}</button>`;
  if (!question)
    return html`<div class="card answer"><p class="problem" role="alert">${msg`There is no question ${JSON.stringify(name.slice(0, 40))}. Use one of: ${QUESTIONS.map((each) => each.name).join(", ")}.`}</p>${closeButton}</div>`;
  const isHere = placeOf(settings) === placeOf(question.settings);
  const restore = (): void => {
    if (isHere) change({ ...restoring({}, [...INPUT_KEYS, "step", "timing"]), ...question.settings });
    else context.go(placeOf(question.settings), opening(question));
    focus(".answer");
  };
  const text =
    !isHere || differ(settings, question.settings)
      ? html`<span class="faint">${msg`The answer is about another scenario.`}</span> <button class="quiet" @click=${restore}>${msg`Show that one`}</button>`
      : question.answer;
  return html`<section class="card answer" tabindex="-1" aria-labelledby="asked">
    <p><strong id="asked">${question.title}</strong> ${text}</p>
    ${needsWayBack ? html`<button class="quiet" @click=${() => context.go("questions")}>${msg`All questions`}</button>` : nothing}
    ${canLeave(context) ? closeButton : nothing}
  </section>`;
}
