import { msg, type Words } from "../core/msg.js";
import { hasScenario, type Place, placeOf } from "../model/places.js";
import { hasInput, type Settings } from "../model/settings.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Context, Transient } from "./context.js";
import { menu, picker } from "./controls.js";
import { icon } from "./icons.js";
import { lazyPanel } from "./waiting.js";

const PAGES: { value: Place; label: Words }[] = [
  { value: "explore", label: msg`Explore` },
  { value: "questions", label: msg`Questions` },
  { value: "lessons", label: msg`Lessons` },
  { value: "lab", label: msg`Lab` },
  { value: "training", label: msg`Training` },
  { value: "cluster", label: msg`Your cluster` },
];

export function header(context: Context): TemplateResult {
  // A projector has no room for it, and a lecturer no need.
  const isWelcome = context.isWelcome && context.settings.theme !== "projector";
  const open = (dialog: NonNullable<Transient["dialog"]>) => (): void => {
    context.transport.pause();
    context.show({ dialog });
  };
  const opener = (name: Words, dialog: NonNullable<Transient["dialog"]>): TemplateResult[] =>
    context.model && context.shows(dialog)
      ? [html`<button aria-haspopup="dialog" @click=${open(dialog)}>${name}</button>`]
      : [];
  const groups = [
    isWelcome
      ? PAGES.slice(1).map(
          ({ value, label }) => html`<button @click=${() => leave(context, value)}>${label}</button>`,
        )
      : [],
    [...opener(msg`Embed`, "embed"), ...(hasFigure(context) ? opener(msg`Export`, "export") : [])],
    context.shows("theme") ? [themeButtons(context)] : [],
  ].filter((group) => group.length > 0);
  const items = html`<div class="card items" @click=${{ handleEvent: closeMenu, capture: true }}>${groups.map((group) => html`<div>${group}</div>`)}</div>`;
  return html`<header ?data-welcome=${isWelcome}>
    <h1><span>${msg`Allreduce playground`}</span></h1>
    ${isWelcome ? welcome(context) : context.shows("sections") ? sections(context) : nothing}
    ${opener(msg`Share`, "share")}${groups.length > 0 ? menu(msg`Menu`, items) : nothing}
  </header>`;
}

/** Whether there is a picture to export. Your cluster has none until it has a file. */
function hasFigure({ settings }: Context): boolean {
  const place = placeOf(settings);
  return place === "cluster" ? hasInput(settings) : hasScenario(place);
}

/** The focus goes to the menu's button first, so that a dialog gives it back there. */
function closeMenu({ currentTarget }: Event): void {
  const details = (currentTarget as Element).closest("details");
  details?.removeAttribute("open");
  details?.querySelector("summary")?.focus();
}

/** The way there goes with the welcome, so the focus moves to the tabs that replace it. */
function leave({ go, focus }: Context, place: Place, own?: Settings): void {
  go(place, own);
  focus("nav [aria-pressed=true], nav select");
}

/** What allreduce is for and where to go next, in the place of the tabs. */
function welcome(context: Context): TemplateResult {
  return html`<div class="welcome">
    <p>${msg`Allreduce gives every GPU, or rank, the sum of all their numbers, so that they can train one model together.`}</p>
    <nav aria-label=${msg`Next steps`}>
      <button class="primary" @click=${() => leave(context, "lessons", { view: "lessons", lesson: "what" })}>${msg`Take a lesson`}</button>
      <button @click=${() => leave(context, "questions")}>${msg`Pick a question`}</button>
      ${PAGES.slice(3).map(({ value, label }) => html`<button class="quiet wide-only" @click=${() => leave(context, value)}>${label}</button>`)}
    </nav>
  </div>`;
}

/** Tabs, or a picker where there is no room for them. */
function sections(context: Context): TemplateResult {
  const current = placeOf(context.settings);
  const go = (value: string): void => {
    if (value !== current) context.go(value as Place);
    else if (value === "lessons") context.change({ lesson: null });
  };
  return html`<nav aria-label=${msg`Sections`}>
    ${PAGES.map(({ value, label }) => html`<button class="tab wide-only" aria-pressed=${value === current} @click=${() => go(value)}>${label}</button>`)}
    ${picker(msg`Section`, PAGES, current, go)}
  </nav>`;
}

export function openDialog(context: Context): unknown {
  const { model, transient } = context;
  return transient.dialog && model ? lazyPanel({ ...context, model }, "export") : nothing;
}

function themeButtons({ settings: { theme }, change }: Context): TemplateResult {
  const isProjector = theme === "projector";
  const isDark =
    theme === "dark" ||
    (theme !== "light" && !isProjector && matchMedia("(prefers-color-scheme: dark)").matches);
  const other = isDark ? "light" : "dark";
  const label = msg`Switch to the ${isDark ? msg`light` : msg`dark`} theme`;
  return html`<button @click=${() => change({ theme: other })}>${label}${icon("theme")}</button>
    <button class="not-on-phones" title=${msg`Large text for a projector`} aria-pressed=${isProjector} @click=${() => change({ theme: isProjector ? null : "projector" })}>${msg`Projector`}${icon("projector")}</button>`;
}
