// What Share and Embed have in common: where the playground is published, and text to copy.

import { toError } from "../../core/errors.js";
import { isPrivate, webAddress } from "../../model/published.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { Context } from "../context.js";
import { textOf } from "../controls.js";

/** The key's `v1` is the version of what is stored: the address as it was typed. */
const STORAGE_KEY = "allreduce-playground:v1:published-at";

let typed: string | undefined;

function publishedAt(): string {
  try {
    typed ??= localStorage.getItem(STORAGE_KEY) ?? "";
  } catch {
    typed = "";
  }
  return typed;
}

function remember(address: string): void {
  typed = address;
  try {
    localStorage.setItem(STORAGE_KEY, address);
  } catch {
    // Without storage it is kept until the page closes.
  }
}

/** The page that links lead to: this one, unless it is private and a published one was named. */
export function publicPage(): URL {
  const here = new URL(location.href);
  return (isPrivate(here) && publishedAt() && webAddress(publishedAt())) || here;
}

export function publishedField({ show }: Context): TemplateResult | typeof nothing {
  const here = new URL(location.href);
  if (!isPrivate(here)) return nothing;
  const onInput = (event: Event): void => {
    remember(textOf(event));
    show({ outcome: null });
  };
  const isUnreadable = publishedAt().trim() !== "" && !webAddress(publishedAt());
  const { protocol, hostname } = publicPage();
  const warning = `A link to ${protocol === "file:" ? "a file on this computer" : hostname || "this frame"} will not open for your class. Put the dist folder on any web host, and enter its address.`;
  return html`<div class="field">
      <label for="published">Where is the playground published?</label>
      <input id="published" type="url" spellcheck="false" placeholder="https://example.edu/allreduce/" aria-describedby="published-warning" .value=${publishedAt()} @input=${onInput} />
    </div>
    <p id="published-warning" class="message problem" ?hidden=${!isPrivate(publicPage())}>${isUnreadable ? "That is not a web address. " : ""}${warning}</p>`;
}

export async function copy({ show }: Context, write: () => string): Promise<void> {
  try {
    await navigator.clipboard.writeText(write());
    show({ outcome: { text: "Copied.", isProblem: false } });
  } catch {
    show({
      outcome: { text: "It could not be copied. Select the text and copy it by hand.", isProblem: true },
    });
  }
}

/** Text to take away, or the reason why there is none. */
export function copyable(context: Context, label: string, rows: number, write: () => string): TemplateResult {
  try {
    return html`<div class="copyable">
      <div class="field"><textarea readonly rows=${rows} aria-label=${label} .value=${write()} @focus=${(event: Event) => (event.target as HTMLTextAreaElement).select()}></textarea></div>
      <button class="primary" @click=${() => copy(context, write)}>Copy</button>
    </div>`;
  } catch (thrown) {
    return html`<p class="problem" role="alert">${toError(thrown).message}</p>`;
  }
}
