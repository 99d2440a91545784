import { msg, type Words } from "../core/msg.js";
import { html, type TemplateResult } from "../text/templates.js";
import type { Context } from "../views/context.js";

const SHOWN_MS = 2500;

/** Commands to run, each with a button that copies it. */
export class Commands {
  #last: { text: string; outcome: Words } | undefined;

  render({ show }: Context, text: string): TemplateResult {
    const copy = async ({ currentTarget }: Event): Promise<void> => {
      const last = { text, outcome: msg`Copied.` };
      const code = (currentTarget as Element).previousElementSibling as Element;
      try {
        await navigator.clipboard.writeText(text);
      } catch {
        getSelection()?.selectAllChildren(code);
        last.outcome = msg`It could not be copied. Select the text and copy it by hand.`;
      }
      this.#last = last;
      show({});
      setTimeout(() => {
        if (this.#last === last) this.#last = undefined;
        show({});
      }, SHOWN_MS);
    };
    return html`<div class="command"><code>${text}</code><button class="quiet" aria-label=${msg`Copy ${text}`} @click=${copy}>${msg`Copy`}</button>
      <span class="faint" role="status">${this.#last?.text === text ? this.#last.outcome : ""}</span></div>`;
  }
}
