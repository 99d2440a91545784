import { html, nothing, type TemplateResult } from "lit";
import type { Context } from "./context.js";
import { embed, embedDialog } from "./dialogs/embed.js";
import { exportDialog } from "./dialogs/export.js";
import { share, shareDialog } from "./dialogs/share.js";
import { icon } from "./icons.js";

export function header(context: Context): TemplateResult {
  const action = (name: string, act: () => void): TemplateResult | typeof nothing => {
    const onClick = (): void => {
      context.transport.pause();
      act();
    };
    return context.model && context.shows(name.toLowerCase())
      ? html`<button aria-haspopup="dialog" @click=${onClick}>${name}</button>`
      : nothing;
  };
  return html`<header>
    <h1>Allreduce<span class="not-on-phones"> playground</span></h1>
    ${action("Share", () => share(context))}${action("Embed", () => embed(context))}${action("Export", () => context.show({ dialog: "export" }))}
    ${context.shows("theme") ? themeButtons(context) : nothing}
  </header>`;
}

export function openDialog(context: Context): TemplateResult | typeof nothing {
  const { model, transient } = context;
  if (transient.dialog === "share") return shareDialog(context);
  if (transient.dialog === "embed" && transient.embedding) return embedDialog(context, transient.embedding);
  return transient.dialog === "export" && model ? exportDialog({ ...context, model }) : nothing;
}

function themeButtons({ settings: { theme }, change }: Context): TemplateResult {
  const isProjector = theme === "projector";
  const isDark =
    theme === "dark" ||
    (theme !== "light" && !isProjector && matchMedia("(prefers-color-scheme: dark)").matches);
  const other = isDark ? "light" : "dark";
  const label = `Switch to the ${other} theme`;
  return html`<button class="round not-on-phones" aria-label="Projector" title="Large text for a projector" aria-pressed=${isProjector} @click=${() => change({ theme: isProjector ? null : "projector" })}>${icon("projector")}</button>
    <button class="round" aria-label=${label} title=${label} @click=${() => change({ theme: other })}>${icon("theme")}</button>`;
}
