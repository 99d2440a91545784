// Where the playground is published, which Share and Embed both need.

import { msg } from "../core/msg.js";
import { isPrivate, webAddress } from "../model/published.js";
import { recall, remember } from "../model/storage.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Context } from "../views/context.js";
import { textOf } from "../views/controls.js";

/** Under it is the address as it was typed. */
const STORED = "published-at";

const publishedAt = (): string => recall("localStorage", STORED) ?? "";

/** The page that links lead to: this one, unless it is private and a published one was named. */
export function publicPage(): URL {
  const here = new URL(location.href);
  return (isPrivate(here) && publishedAt() && webAddress(publishedAt())) || here;
}

export function publishedField({ show }: Context): TemplateResult | typeof nothing {
  const here = new URL(location.href);
  if (!isPrivate(here)) return nothing;
  const onInput = (event: Event): void => {
    remember("localStorage", STORED, textOf(event));
    show({ outcome: null });
  };
  const isUnreadable = publishedAt().trim() !== "" && !webAddress(publishedAt());
  const { protocol, hostname } = publicPage();
  const warning = msg`A link to ${protocol === "file:" ? msg`a file on this computer` : hostname || msg`this frame`} will not open for your class. Put the dist folder on any web host, and enter its address.`;
  return html`<div class="field">
      <label for="published">${msg`Where is the playground published?`}</label>
      <input id="published" type="url" spellcheck="false" placeholder="https://example.edu/allreduce/" aria-describedby="published-warning" .value=${publishedAt()} @input=${onInput} />
    </div>
    <p id="published-warning" class="message problem" ?hidden=${!isPrivate(publicPage())}>${isUnreadable ? [msg`That is not a web address.`, " "] : ""}${warning}</p>`;
}
