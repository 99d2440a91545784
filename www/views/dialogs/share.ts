import { linkTo } from "../../model/published.js";
import { html, type TemplateResult } from "../../text/templates.js";
import type { Context } from "../context.js";
import { dialog } from "./dialog.js";
import { copy, copyable, publicPage, publishedField } from "./publishing.js";

export function share(context: Context): void {
  context.show({ dialog: "share" });
  void copy(context, () => linkTo(publicPage(), context.settings));
}

export function shareDialog(context: Context): TemplateResult {
  const content = html`<p>This link restores everything: the scenario, the step, the view and any hidden controls.</p>
    ${publishedField(context)}${copyable(context, "Link", 3, () => linkTo(publicPage(), context.settings))}`;
  return dialog(context, "Share", content);
}
