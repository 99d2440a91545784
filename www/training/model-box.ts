// The box for a model of the user's own. Its text is the key `model`, so what is wrong stays there to be corrected.

import { live } from "lit/directives/live.js";
import { toError } from "../core/errors.js";
import { capitalised, msg, type Words } from "../core/msg.js";
import { textOfFile } from "../files.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { textOf } from "../views/controls.js";
import { fileButton } from "../views/file-button.js";
import { count } from "../views/training/words.js";
import type { TrainingContext } from "./context.js";

export const OWN_MODELS: Record<string, { label: Words; hint: string }> = {
  config: { label: msg`a config.json…`, hint: '{ "model_type": "llama", "hidden_size": 4096, … }' },
  count: { label: msg`a parameter count…`, hint: "7B" },
  tensors: { label: msg`a list of tensors…`, hint: "8 x 25M" },
};

function ownText({ settings: { model = "" }, catalogue }: TrainingContext): string {
  return catalogue.models.some(({ name }) => name === model.trim().toLowerCase()) ? "" : model;
}

export class ModelBox {
  /** Set while it is open. `model` is the key as the box last saw it, and `fallback` what an empty box leaves there. */
  #draft: { kind: string; text: string; model: string | undefined; fallback: string | undefined } | undefined;
  #fileProblem: Words | undefined;

  open(context: TrainingContext, kind: string): void {
    this.#start(context, kind);
    context.show({});
    context.reveal(".model-box");
  }

  #start(context: TrainingContext, kind: string): void {
    const [text, { model }] = [ownText(context), context.settings];
    this.#draft = { kind, text, model, fallback: text ? undefined : model };
    this.#fileProblem = undefined;
  }

  /** Whether it is open. A wrong model opens it, and a built-in one that is picked closes it. */
  follow(context: TrainingContext): boolean {
    const draft = this.#draft;
    if (draft && draft.model !== context.settings.model) {
      if (ownText(context)) this.#start(context, draft.kind);
      else this.#draft = undefined;
    }
    if (!this.#draft && context.error?.key === "model" && ownText(context)) this.#start(context, "config");
    return this.#draft !== undefined && context.shows("model");
  }

  #enter({ change, show }: TrainingContext, text: string): void {
    if (!this.#draft) return;
    const model = text.trim() ? text : this.#draft.fallback;
    [this.#draft, this.#fileProblem] = [{ ...this.#draft, text, model }, undefined];
    change({ model: model ?? null });
    show({});
  }

  render(context: TrainingContext): TemplateResult {
    const { error, step, isBehind, isOutdated } = context;
    const { kind = "", text = "" } = this.#draft ?? {};
    const problem = this.#fileProblem ?? (error?.key === "model" ? error.reason : undefined);
    const openFile = async ([file]: File[]): Promise<void> => {
      try {
        if (file) this.#enter(context, await textOfFile(file));
      } catch (thrown) {
        this.#fileProblem = toError(thrown).reason;
        context.show({});
      }
    };
    const close = (): void => {
      this.#draft = undefined;
      context.show({});
      context.focus(".sentence select");
    };
    const read =
      text.trim() && step && !isBehind && !isOutdated && msg`It has ${count(step.parameters)} parameters.`;
    return html`<div class="card model-box">
      <div class="field"><label for="model">${msg`A Hugging Face config.json, a parameter count such as 7B, or the sizes of tensors`}</label>
        <textarea id="model" rows="3" spellcheck="false" autocapitalize="off" placeholder=${OWN_MODELS[kind]?.hint ?? ""} aria-invalid=${problem ? "true" : nothing} aria-describedby="model-remark" .value=${live(text)} @input=${(event: Event) => this.#enter(context, textOf(event))}></textarea>
      </div>
      <div class="model-actions">
        ${problem ? html`<p id="model-remark" class="problem" role="alert">${capitalised(problem)}</p>` : html`<p id="model-remark" class="faint" role="status">${read || nothing}</p>`}
        ${fileButton(msg`Open a file`, openFile)}<button ?disabled=${error?.key === "model"} @click=${close}>${msg`Done`}</button>
      </div>
    </div>`;
  }
}
