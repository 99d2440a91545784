// A diagnosis as one page of HTML that stands alone. It needs no DOM, so the command can write it too.

import { type ConventionKeys, withConventions } from "../conventions.js";
import { toError } from "../core/errors.js";
import { joined, msg, type Words } from "../core/msg.js";
import type { Diagnosis, Fact, WhatIf } from "../core/types.js";
import { escaped, markup } from "../export/markup.js";
import { coloured } from "../export/svg.js";
import { linkTo } from "../model/published.js";
import type { Settings } from "../model/settings.js";
import { defaultColour, resolvePalette } from "../styles/palette.js";
import pictureStyles from "../styles/pictures.css";
import { type Formatter, html, nothing } from "../text/templates.js";
import findingStyles from "./findings.css";
import {
  assumptionText,
  causeList,
  measuredText,
  nextStep,
  rangeCaption,
  section,
  verdictBanner,
  warningList,
} from "./findings.js";
import { rangeMeasureOf, rangePicture, rangeTitle } from "./range-chart.js";
import reportStyles from "./report.css";
import { changeText, FABRICS, fitText, SOURCES } from "./wording.js";

const CHART = { width: 680, height: 220 };
/** The height that Letter paper has within its margins, and A4 too, in pixels. */
const PAGE = 920;

const FACTS: Record<Fact["key"], Words> = {
  gpu: "GPU",
  ranks: msg`Ranks`,
  hosts: msg`Hosts`,
  nics: msg`NICs in a node`,
  bandwidth: msg`Rate of a link or NIC`,
  fabric: msg`Fabric`,
};

export interface ReportOptions {
  formatter: Formatter;
  /** The keys that bring the diagnosis back. Those that choose the units and the measure apply here too. */
  settings: Settings & ConventionKeys;
  /** Where the playground is published. Without it the report has no link. */
  page?: URL | undefined;
  /** The one that is selected. */
  whatIf?: WhatIf | undefined;
  language?: string;
}

function factList({ facts }: Diagnosis): unknown {
  const entry = ({ key, value, source }: Fact): unknown =>
    html`<div><dt>${FACTS[key]}</dt><dd><strong>${key === "gpu" ? value.toUpperCase() : (key === "fabric" && FABRICS[value]) || value}</strong> <span class="faint">${SOURCES[source]}</span></dd></div>`;
  return section(msg`The machine`, html`<dl>${facts.filter(({ value }) => value).map(entry)}</dl>`);
}

function linkLine(page: URL, settings: Settings): Promise<unknown> {
  return linkTo(page, settings).then(
    (link) => html`<a href=${link}>${msg`Open this diagnosis in the playground`}</a> ${page.host}`,
    (thrown) => joined([msg`This report has no link.`, toError(thrown).words], " "),
  );
}

/** The local date, in the order that reads the same in every country. */
function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

function body(diagnosis: Diagnosis, { formatter, settings, whatIf }: ReportOptions): unknown {
  const [{ fit }, measure] = [diagnosis, rangeMeasureOf(settings)];
  const command = (text: string): unknown => html`<div class="command"><code>${text}</code></div>`;
  return html`<h1>${msg`Allreduce diagnosis`} <time class="faint">${today()}</time></h1>${verdictBanner(diagnosis)}
    ${section(
      joined([rangeTitle(diagnosis), measure === "time" ? msg`Time` : "busbw"], ": "),
      html`<svg class="range-chart" viewBox="0 0 ${CHART.width} ${CHART.height}" role="img" aria-label=${rangeTitle(diagnosis)}>${rangePicture(diagnosis, measure, CHART, formatter)}</svg>${rangeCaption(diagnosis)}`,
    )}
    ${causeList(diagnosis, command)}${nextStep(diagnosis, command)}${warningList(diagnosis)}${factList(diagnosis)}
    ${measuredText(diagnosis)}${fit ? html`<p>${fitText(fit)}</p>` : nothing}
    ${whatIf ? section(msg`What if`, html`<p>${whatIf.change}: ${changeText(whatIf.ratio)}</p>`) : nothing}
    ${assumptionText(diagnosis)}`;
}

/** A little more than the height of some markup in print: the pictures, a line for each block, and the lines that wrap. */
function heightOf(content: string): number {
  const blocks = content.match(/<(p|li|h3|code|dl)\b/g)?.length ?? 0;
  const letters = content.replace(/<svg.*?<\/svg>|<[^>]*>/gs, "").replace(/\s+/g, " ").length;
  return CHART.height + 90 + 20 * blocks + letters / 8;
}

export async function reportHtml(diagnosis: Diagnosis, options: ReportOptions): Promise<string> {
  const { formatter, settings, page, language = "en" } = options;
  const content = withConventions(settings, () => markup(body(diagnosis, options), formatter));
  const link = page ? `<footer>${markup(await linkLine(page, settings), formatter)}</footer>` : "";
  const scale = Math.min(1, PAGE / heightOf(content));
  // Paper is white, whatever the theme.
  const palette = resolvePalette((colour) => defaultColour(colour, false));
  return `<!doctype html>
<html lang="${escaped(language)}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${markup(joined([msg`Allreduce diagnosis`, diagnosis.headline], ": "), formatter)}</title>
<style>${coloured(pictureStyles + findingStyles + reportStyles, palette)}@media print{main{zoom:${scale.toFixed(2)}}}</style>
<main>${content}${link}</main>
</html>
`;
}
