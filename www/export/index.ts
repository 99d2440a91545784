// The dialogs behind Share, Embed and Export.

import { keyed } from "lit/directives/keyed.js";
import { ref } from "lit/directives/ref.js";
import { SHARED_STYLES } from "../styles/on-demand.js";
import { html, type TemplateResult } from "../text/templates.js";
import type { LazyPanel, ViewContext } from "../views/context.js";
import dialogs from "./dialogs.css";
import { EmbedDialog } from "./embed-dialog.js";
import { exportDialog } from "./export-dialog.js";
import { ShareDialog } from "./share-dialog.js";

export function open(): LazyPanel {
  return new Dialogs();
}

class Dialogs implements LazyPanel {
  #open: { name: string; dialog: LazyPanel } | undefined;

  render(context: ViewContext): TemplateResult {
    const name = context.transient.dialog ?? "export";
    if (this.#open?.name !== name) {
      const dialog =
        name === "share"
          ? new ShareDialog()
          : name === "embed"
            ? new EmbedDialog()
            : { render: exportDialog };
      this.#open = { name, dialog };
    }
    return html`<div ${ref(this.#forget)}>${keyed(name, this.#open.dialog.render(context))}</div>`;
  }

  /** A dialog starts afresh each time, so that nothing private stays ticked. */
  readonly #forget = (element?: Element): void => {
    if (!element) this.#open = undefined;
  };
}

export const styles = [...SHARED_STYLES, dialogs];
