import { toError } from "../core/errors.js";
import { msg, type Words } from "../core/msg.js";
import { html, type TemplateResult } from "../text/templates.js";
import type { Context } from "../views/context.js";

/** Text to take away, or the reason why there is none. A long link takes a moment to pack. */
export class Copyable {
  readonly #label: Words;
  #copiesAtOnce: boolean;
  #written: { from: string; text?: string; problem?: Words } | undefined;

  constructor(label: Words, copiesAtOnce = false) {
    [this.#label, this.#copiesAtOnce] = [label, copiesAtOnce];
  }

  /** `write` is called again whenever `sources` change. */
  render({ show }: Context, sources: unknown, write: () => Promise<string>): TemplateResult {
    const say = (text: Words, isProblem: boolean): void => show({ outcome: { text, isProblem } });
    const copy = async (): Promise<void> => {
      await navigator.clipboard.writeText(this.#written?.text ?? "");
      say(msg`Copied.`, false);
    };
    const from = JSON.stringify(sources);
    if (this.#written?.from !== from) {
      const written: { from: string; text?: string; problem?: Words } = { from };
      this.#written = written;
      void write()
        .then(
          (text) => Object.assign(written, { text }),
          (thrown) => Object.assign(written, { problem: toError(thrown).words }),
        )
        .then(() => {
          show({});
          // Some browsers allow this only within a click. The button is there for those.
          if (this.#copiesAtOnce && written.text) copy().catch(() => {});
          this.#copiesAtOnce = false;
        });
    }
    const { text = "", problem } = this.#written;
    if (problem) return html`<p class="problem" role="alert">${problem}</p>`;
    const onCopy = (): Promise<void> =>
      copy().catch(() => say(msg`It could not be copied. Select the text and copy it by hand.`, true));
    return html`<div class="copyable">
      <div class="field"><textarea readonly rows="3" aria-label=${this.#label} .value=${text} @focus=${(event: Event) => (event.target as HTMLTextAreaElement).select()}></textarea></div>
      <button class="primary" @click=${onCopy}>${msg`Copy`}</button>
    </div>`;
  }
}
