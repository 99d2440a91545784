import { html, nothing, type TemplateResult } from "lit";
import type { Context } from "./context.js";
import { icon } from "./icons.js";

export function header(context: Context): TemplateResult {
  return html`<header>
    <h1>Allreduce playground</h1>
    ${context.shows("theme") ? themeButton(context) : nothing}
  </header>`;
}

function themeButton({ settings: { theme }, change }: Context): TemplateResult {
  const isDark =
    theme === "dark" || (theme !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
  const other = isDark ? "light" : "dark";
  const label = `Switch to the ${other} theme`;
  return html`<button class="round" aria-label=${label} title=${label} @click=${() => change({ theme: other })}>${icon("theme")}</button>`;
}
