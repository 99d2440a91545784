import { msg, type Words } from "../core/msg.js";
import { type Place, placeOf } from "../model/places.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Context, Transient } from "./context.js";
import { picker } from "./controls.js";
import { icon } from "./icons.js";
import { lazyPanel } from "./waiting.js";

const PAGES: { value: Place; label: Words }[] = [
  { value: "explore", label: msg`Explore` },
  { value: "lessons", label: msg`Lessons` },
  { value: "lab", label: msg`Lab` },
  { value: "cluster", label: msg`Your cluster` },
];

export function header(context: Context): TemplateResult {
  const action = (name: Words, dialog: NonNullable<Transient["dialog"]>): TemplateResult | typeof nothing => {
    const onClick = (): void => {
      context.transport.pause();
      context.show({ dialog });
    };
    return context.model && context.shows(dialog)
      ? html`<button aria-haspopup="dialog" @click=${onClick}>${name}</button>`
      : nothing;
  };
  return html`<header>
    <h1><span>${msg`Allreduce playground`}</span></h1>
    ${context.shows("sections") ? sections(context) : nothing}
    ${action(msg`Share`, "share")}${action(msg`Embed`, "embed")}${placeOf(context.settings) === "lessons" ? nothing : action(msg`Export`, "export")}
    ${context.shows("theme") ? themeButtons(context) : nothing}
  </header>`;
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
  return html`<button class="round not-on-phones" aria-label=${msg`Projector`} title=${msg`Large text for a projector`} aria-pressed=${isProjector} @click=${() => change({ theme: isProjector ? null : "projector" })}>${icon("projector")}</button>
    <button class="round" aria-label=${label} title=${label} @click=${() => change({ theme: other })}>${icon("theme")}</button>`;
}
