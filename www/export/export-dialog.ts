import { withConventions } from "../conventions.js";
import { toError } from "../core/errors.js";
import { joined, msg, type Words } from "../core/msg.js";
import type { Axis } from "../core/types.js";
import * as format from "../format/index.js";
import { hasRun, placeOf } from "../model/places.js";
import { sectionOf, type View } from "../model/view-keys.js";
import { type Rgb, resolvePalette } from "../styles/palette.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Figure, ViewContext } from "../views/context.js";
import { runsOf, type Scene } from "../views/run.js";
import { chartCsv, charted } from "./chart.js";
import { csvOf } from "./csv-rows.js";
import { dialog } from "./dialog.js";
import { download } from "./download.js";
import { pictureSvg } from "./pictures.js";
import { publicPage } from "./publishing.js";
import { gif, png } from "./raster.js";
import { type Appearance, figureSvg } from "./svg.js";
import { writeFile } from "./text.js";

type Maker = (appearance: Appearance, signal: AbortSignal) => Blob | Promise<Blob>;

type Row = [label: Words, fileName: string, makers: Record<string, Maker>];

const svgBlob = (text: string): Blob => new Blob([text], { type: "image/svg+xml" });

let work: AbortController | undefined;

function figureRow(figure: Figure, { settings }: ViewContext): Row {
  const text = (appearance: Appearance): string =>
    withConventions(settings, () => figureSvg(figure, appearance));
  return [
    figure.title,
    figure.name,
    {
      svg: (appearance) => svgBlob(text(appearance)),
      png: (appearance) => png(text(appearance)),
      csv: () => new Blob([csvOf(figure.table)], { type: "text/csv" }),
    },
  ];
}

/** What a section offers of its own. It does not depend on the scenario. */
function sectionRows(context: ViewContext): Row[] {
  const section = sectionOf(context.settings);
  const place = section && context.lazyPanel(section);
  const { figures = [], report } = place && "render" in place ? place : {};
  const rows = figures.map((figure) => figureRow(figure, context));
  if (!report) return rows;
  const make: Maker = async () => new Blob([await report(publicPage())], { type: "text/html" });
  return [[msg`A one-page report`, "diagnosis", { html: make }], ...rows];
}

export function exportDialog(context: ViewContext): TemplateResult {
  const own = sectionRows(context);
  const isRun = hasRun(placeOf(context.settings));
  const rows = context.isOutdated || context.isBehind || !isRun ? own : [...own, ...scenarioRows(context)];
  const content = rows.map(
    ([
      label,
      name,
      makers,
    ]) => html`<div class="export-row" role="group" aria-label=${label}><span>${label}</span>
    ${Object.entries(makers).map(
      ([extension, make]) =>
        html`<button @click=${(event: Event) => save(context, event.target as HTMLElement, `${name}.${extension}`, make)}>${extension.toUpperCase()}</button>`,
    )}
  </div>`,
  );
  const refusal =
    own.length > 0 ? nothing : html`<p>${msg`Nothing can be exported while the input is wrong.`}</p>`;
  const lack =
    context.isBehind || (rows.length === 0 && !context.isOutdated)
      ? html`<p role="status">${msg`Loading…`}</p>`
      : context.isOutdated
        ? html`${refusal}<p class="problem">${context.error?.words}</p>`
        : nothing;
  return dialog(context, msg`Export`, [content, lack]);
}

function scenarioRows(context: ViewContext): Row[] {
  const { model, clock, settings, show } = context;
  const stem = `${model.cost.algorithm}-${model.cost.ranks}`;
  const reporter =
    (doing: Words) =>
    (share: number): void =>
      show({ outcome: { text: joined([doing, `${Math.floor(share * 10) * 10}%`], ": "), isProblem: false } });
  const sceneOn = (axis: string): Scene => ({ ...context, settings: { ...settings, axis } });
  const pictures = (view: View, scene: Scene = context): Record<string, Maker> => {
    const draw = (appearance: Appearance, signal: AbortSignal): Promise<string> =>
      pictureSvg(scene, view, appearance, { signal, onProgress: reporter(msg`Simulating`) });
    return { svg: (...given) => draw(...given).then(svgBlob), png: (...given) => draw(...given).then(png) };
  };
  const chart = (axis: Axis): Record<string, Maker> => ({
    ...pictures("cost", sceneOn(axis)),
    csv: async (_, signal) =>
      new Blob([chartCsv(await charted(model, { ...settings, axis }, false, { signal }))], {
        type: "text/csv",
      }),
  });
  const file =
    (kind: string): Maker =>
    async (_, signal) =>
      new Blob([await writeFile(kind, model.scenario, signal)]);
  const [run] = model.recordedRun ? runsOf(context) : [];
  const staged = model.compared
    ? `${model.cost.algorithm}-and-${model.compared.cost.algorithm}-${model.cost.ranks}`
    : stem;
  const [label, moment] = run?.racing
    ? [msg`The race at ${format.seconds(run.racing.seconds, 3)}`, "race"]
    : run?.live
      ? [msg`The stage as it is now`, "live"]
      : [msg`The stage at step ${clock.step}`, `step-${clock.step}`];
  const stageRows: Row[] = [
    [label, `${staged}-${moment}`, pictures("stage")],
    [
      msg`The whole run, animated`,
      `${staged}-run`,
      { gif: (appearance, signal) => gif(context, appearance, reporter(msg`Drawing the frames`), signal) },
    ],
  ];
  const timeline = run?.racing
    ? msg`The timeline of the race`
    : run?.live
      ? msg`The timeline as it is now`
      : msg`The timeline in modelled time`;
  return [
    ...(run ? stageRows : []),
    [msg`The pattern of messages`, `${staged}-pattern`, pictures("pattern")],
    [msg`The network`, `${stem}-network`, pictures("network")],
    [timeline, `${staged}-timeline`, pictures("timeline")],
    [msg`Cost by size`, `${stem}-by-size`, chart("size")],
    [msg`Cost by ranks`, `${stem}-by-ranks`, chart("ranks")],
    [msg`The map of winners`, "winners", pictures("cost", sceneOn("map"))],
    [msg`The schedule`, stem, { json: file("json") }],
    [msg`The schedule as an MPI program`, stem, { c: file("mpi") }],
    [msg`The schedule for MSCCL (in place), or LogGOPSim`, stem, { xml: file("msccl"), goal: file("goal") }],
    [msg`The modelled run, for Perfetto`, `${stem}-trace`, { json: file("trace") }],
  ];
}

async function save(
  { show, formatter }: ViewContext,
  button: HTMLElement,
  name: string,
  make: Maker,
): Promise<void> {
  work?.abort();
  const current = new AbortController();
  work = current;
  button.closest("dialog")?.addEventListener("close", () => current.abort(), { once: true });
  try {
    const blob = await make(
      { palette: resolvePalette((colour) => shownColour(button, colour)), formatter },
      current.signal,
    );
    download(name, blob);
    show({ outcome: { text: msg`Saved ${name}.`, isProblem: false } });
  } catch (thrown) {
    if (!current.signal.aborted) show({ outcome: { text: toError(thrown).words, isProblem: true } });
  }
}

/** A colour as the theme and the host page have made it. A canvas reads any CSS colour. */
function shownColour(probe: HTMLElement, name: string): Rgb {
  probe.style.caretColor = `var(--${name})`;
  const pixel = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  pixel.fillStyle = getComputedStyle(probe).caretColor;
  pixel.fillRect(0, 0, 1, 1);
  return [...pixel.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}
