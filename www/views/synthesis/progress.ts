import { msg } from "../../core/msg.js";
import { INPUT_KEYS, restoring } from "../../model/settings.js";
import { rivalsIn } from "../../model/view-keys.js";
import { html, type TemplateResult } from "../../text/templates.js";
import { isSynthesized } from "../../workers/prepare.js";
import type { Context } from "../context.js";

/** Goes back to the scenario that is on screen. A link that has shown none only loses what asks for the search. */
function cancel({ settings, modelSettings, transport, amend, focus }: Context): void {
  const without = (text = ""): string | null =>
    rivalsIn(text).some(isSynthesized)
      ? rivalsIn(text)
          .filter((choice) => !isSynthesized(choice))
          .join(" ") || null
      : text || null;
  transport.pause();
  amend(
    modelSettings
      ? restoring(modelSettings, [...INPUT_KEYS, "rivals", "clock", "timing"])
      : Object.fromEntries(
          (["algorithm", "compare", "rivals"] as const).map((key) => [key, without(settings[key])]),
        ),
  );
  focus(".find, .sentence select");
}

export function synthesisProgress(context: Context): TemplateResult {
  const doing = msg`Finding a schedule for this network`;
  return html`<p class="message waiting synthesis"><span role="status">${doing}…</span><progress aria-label=${doing} value=${context.synthesisShare ?? 0}></progress><button class="quiet" @click=${() => cancel(context)}>${msg`Cancel`}</button></p>`;
}
