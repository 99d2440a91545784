// What Your cluster can do, shown on a made-up log until the user has opened a file.

import { guard } from "lit/directives/guard.js";
import example from "../../course/example-log.txt";
import { readDecoded } from "../api/files.js";
import { msg, type Words } from "../core/msg.js";
import type { Diagnosis } from "../core/types.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "../views/context.js";
import { inTools } from "../workers/prepare.js";
import { fitPicture } from "./fit-view.js";
import { changeText } from "./wording.js";

export const EXAMPLE = { name: msg`A made-up example`, text: example, bandwidth: "100Gb/s" };

export interface Example {
  isBusy: boolean;
  diagnosis?: Diagnosis | undefined;
}

export async function diagnoseExample(): Promise<Diagnosis | undefined> {
  const [series] = (await readDecoded(EXAMPLE.text)).series;
  return series && inTools({ verb: "diagnose", series, fields: [["bandwidth", EXAMPLE.bandwidth]] });
}

export function preview(context: ViewContext, { isBusy, diagnosis }: Example): TemplateResult {
  const size = context.sizeOf("example");
  const use = (file: Words, gain: Words): TemplateResult => html`<div><dt>${file}</dt><dd>${gain}</dd></div>`;
  const [best] = diagnosis?.whatIfs ?? [];
  const { measure, units } = context.settings;
  return html`<div class="card panel cluster-preview">
    <h2>${msg`Find out what holds your cluster back`}</h2>
    <dl>
      ${use(msg`From a benchmark’s log`, msg`The latency and bandwidth that fit it, and the changes that would help most.`)}
      ${use(msg`From a topology`, msg`A drawing of your network, and the link that is its bottleneck.`)}
      ${use(msg`From a schedule`, msg`An animation of it, and a proof that it is correct or the place where it is not.`)}
    </dl>
    <p class="faint">${msg`A made-up example`}</p>
    <div class="chart" data-measure="example" aria-busy=${isBusy}><svg class="picture" role="img" aria-label=${msg`The times of a made-up log, and the curve that fits them.`}>${guard([diagnosis, size, measure, units], () => (diagnosis && size.width > 0 ? fitPicture(context, diagnosis.fit, size) : nothing))}</svg></div>
    <p class="finding">${diagnosis?.modelled.at(-1)} ${best ? html`${best.change}: <strong>${changeText(best.ratio)}</strong>.` : nothing}</p>
  </div>`;
}
