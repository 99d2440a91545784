// What Your cluster can do, shown on a made-up log until the user has opened a file.

import example from "../../course/example-log.txt";
import { readDecoded } from "../api/files.js";
import { msg } from "../core/msg.js";
import type { Diagnosis } from "../core/types.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "../views/context.js";
import { inTools } from "../workers/prepare.js";
import { type Command, verdictBanner } from "./findings.js";
import { rangeChart } from "./verdict-view.js";

export const EXAMPLE = { name: msg`A made-up example`, text: example };

const SWEEP = "NCCL_DEBUG=INFO all_reduce_perf -b 8 -e 8G -f 2 -g 1";

async function diagnoseExample(): Promise<Diagnosis | undefined> {
  const [series] = (await readDecoded(EXAMPLE.text)).series;
  return series && inTools({ verb: "diagnose", series, fields: [] });
}

export class Preview {
  #example: { isBusy: boolean; diagnosis?: Diagnosis | undefined } | undefined;

  render(context: ViewContext, command: Command): TemplateResult {
    if (!this.#example) {
      this.#example = { isBusy: true };
      // Its words stand without the picture, and opening a file says what is wrong with the tools.
      void diagnoseExample()
        .catch(() => undefined)
        .then((diagnosis) => {
          this.#example = { isBusy: false, diagnosis };
          context.show({});
        });
    }
    const { isBusy, diagnosis } = this.#example;
    const [cause] = diagnosis?.causes ?? [];
    const sample = diagnosis
      ? html`<fieldset class="sample"><legend>${EXAMPLE.name}</legend>${verdictBanner(diagnosis)}${rangeChart(context, diagnosis)}
          ${cause ? html`<p><strong>${cause.title}.</strong> ${cause.evidence}</p>` : nothing}</fieldset>`
      : nothing;
    return html`<div class="card panel cluster-preview" aria-busy=${isBusy}>
      <div class="introduction">
        <h2>${msg`Find out what holds your cluster back`}</h2>
        <p>${msg`Run this with one rank for each GPU, and paste all that it prints.`}</p>
        ${command(SWEEP)}
      </div>
      ${sample}
    </div>`;
  }
}
