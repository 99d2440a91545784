import { ref } from "lit/directives/ref.js";
import { msg, type Words } from "../core/msg.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Context } from "../views/context.js";
import { icon } from "../views/icons.js";

function open(element?: Element): void {
  // It can open only once it is in the document.
  queueMicrotask(
    () => element instanceof HTMLDialogElement && element.isConnected && !element.open && element.showModal(),
  );
}

function close({ target, currentTarget }: Event): void {
  const button = target instanceof Element && target.closest(".close");
  if (button || target === currentTarget) (currentTarget as HTMLDialogElement).close();
}

/** A modal dialog. The browser keeps the focus in it and gives it back afterwards. */
export function dialog(
  { show, transient: { outcome } }: Context,
  title: Words,
  content: unknown,
  preview?: TemplateResult,
): TemplateResult {
  return html`<dialog class="card" ?data-wide=${preview !== undefined} aria-labelledby="dialog-title" ${ref(open)} @click=${close} @close=${() => show({ dialog: null, outcome: null })}>
    <div class="dialog-body">
      <div class="dialog-bar"><h2 id="dialog-title">${title}</h2><button class="round close" aria-label=${msg`Close`}>${icon("close")}</button></div>
      ${content}
      <p role="status" class=${outcome?.isProblem ? "problem" : "faint"}>${outcome?.text ?? nothing}</p>
      ${preview}
    </div>
  </dialog>`;
}
