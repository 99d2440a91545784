// Python's part of the editor, which loads on demand, and the calling lines under the editor.
import type { Extension } from "@codemirror/state";
import { type AllreduceError, toError } from "../core/errors.js";
import { msg } from "../core/msg.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Context } from "../views/context.js";
import { picker } from "../views/controls.js";
import type { Editor } from "./editor.js";
import type { EditorState } from "./editor-state.js";
import type { Offer } from "./python/offers.js";

export class PythonSupport {
  /** Resolves once the part has come, or has failed to. */
  loaded: Promise<void> | undefined;
  error: AllreduceError | undefined;
  #part: typeof import("./python/index.js") | undefined;
  #found: { text: string; offers: Offer[] } | undefined;
  #chosen = "";
  #triedFor = -1;

  /** Highlighting and completion, once they have loaded. */
  get extension(): Extension | undefined {
    return this.#part?.extension;
  }

  /** Call it with each drawing. A part that did not load is tried again with the next text that is opened. */
  follow(context: Context, { work, opened }: EditorState): void {
    if (work.kind !== "python" || (this.loaded && (!this.error || opened === this.#triedFor))) return;
    [this.#triedFor, this.error] = [opened, undefined];
    this.loaded = (async () => {
      try {
        this.#part = await import("./python/index.js");
      } catch (thrown) {
        this.error = toError(thrown);
      }
      context.show({});
    })();
  }

  #offers({ work, challenge }: EditorState): Offer[] {
    if (!this.#part || work.kind !== "python" || challenge?.calling) return [];
    const { text } = work;
    if (this.#found?.text !== text) this.#found = { text, offers: this.#part.offersFor(text) };
    return this.#found.offers;
  }

  retry(): void {
    this.#triedFor = -1;
  }

  /** The offer to write the calling lines, if the text lacks them and has a function to call. */
  offer(context: Context, state: EditorState, editor: () => Editor | undefined): TemplateResult | undefined {
    const chosenOf = (offers: Offer[]) => offers.find(({ label }) => label === this.#chosen) ?? offers[0];
    const offers = this.#offers(state);
    const name = chosenOf(offers)?.label;
    if (name === undefined) return undefined;
    const choose = (label: string): void => {
      this.#chosen = label;
      context.show({});
    };
    const add = (): void => {
      // The verdict would say that the lines are missing until the next one comes.
      state.pause();
      state.report = undefined;
      // Typing may have run ahead of this drawing.
      editor()?.apply(chosenOf(this.#offers(state))?.edits ?? []);
    };
    const choices = offers.map(({ label }) => ({ value: label, label }));
    return html`<div class="calling-offer">
      <p role="status">${msg`One step is left: a few lines that call ${name}.`}</p>
      <button class="primary" @click=${add}>${msg`Add the calling lines`}</button>
      ${offers.length > 1 ? picker(msg`Function to call`, choices, name, choose) : nothing}
    </div>`;
  }
}

export function callingLines({ work, challenge }: EditorState): TemplateResult | typeof nothing {
  if (work.kind !== "python" || !challenge?.calling) return nothing;
  return html`<details class="calling"><summary>${msg`The challenge calls your code with these lines`}</summary>
    <pre tabindex="0">${challenge.calling.trimEnd()}</pre>
  </details>`;
}
