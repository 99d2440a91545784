import { toError } from "../core/errors.js";
import type { Axis } from "../core/types.js";
import type { Entrant, Model } from "../model/model.js";
import type { Settings } from "../model/settings.js";
import { type Rgb, resolvePalette } from "../styles/palette.js";
import { html, type TemplateResult } from "../text/templates.js";
import type { Ready } from "../views/context.js";
import { dialog } from "../views/dialogs/dialog.js";
import { curvesCsv } from "./csv.js";
import { download } from "./download.js";
import { pictureSvg } from "./pictures.js";
import { gif, png } from "./raster.js";
import type { Palette } from "./svg.js";
import { writeFile } from "./text.js";

type Maker = (palette: Palette, signal: AbortSignal) => Blob | Promise<Blob>;

type Row = [label: string, fileName: string, makers: Record<string, Maker>];

const svgBlob = (text: string): Blob => new Blob([text], { type: "image/svg+xml" });

let work: AbortController | undefined;

export function exportDialog(context: Ready): TemplateResult {
  const { model, clock, show } = context;

  const stemOf = ({ cost }: Entrant): string => `${cost.algorithm}-${cost.ranks}`;
  const reporter =
    (doing: string) =>
    (share: number): void =>
      show({ outcome: { text: `${doing}: ${Math.floor(share * 10) * 10}%`, isProblem: false } });
  const pictures = (shown: Model, view: Settings): Record<string, Maker> => {
    const draw = (palette: Palette, signal: AbortSignal): Promise<string> =>
      pictureSvg(shown, { ...context.settings, ...view }, palette, {
        signal,
        onProgress: reporter("Simulating"),
      });
    return { svg: (...given) => draw(...given).then(svgBlob), png: (...given) => draw(...given).then(png) };
  };
  const chart = (axis: Axis): Record<string, Maker> => ({
    ...pictures(model, { view: "cost", axis }),
    csv: () => new Blob([curvesCsv(model, axis)], { type: "text/csv" }),
  });
  const file =
    (format: string): Maker =>
    async (_, signal) =>
      new Blob([await writeFile(format, model.fields, signal)]);
  const stageRows = (entrant: Entrant): Row[] => {
    const shown = { ...model, ...entrant };
    const step = Math.min(clock.step, entrant.take?.film.frames.length ?? 0);
    const [whose, stem] = [model.compared ? `: ${entrant.algorithm.title}` : "", stemOf(entrant)];
    return [
      [`The stage at step ${step}${whose}`, `${stem}-step-${step}`, pictures(shown, { view: "stage" })],
      [
        `The whole run, animated${whose}`,
        `${stem}-run`,
        { gif: (palette, signal) => gif(shown, palette, reporter("Drawing the frames"), signal) },
      ],
    ];
  };
  const rows: Row[] = [
    ...[model, model.compared].flatMap((entrant) => (entrant?.take ? stageRows(entrant) : [])),
    ["The network", `${stemOf(model)}-network`, pictures(model, { view: "network" })],
    ["The timeline in modelled time", `${stemOf(model)}-timeline`, pictures(model, { view: "timeline" })],
    ["Cost by size", `${stemOf(model)}-by-size`, chart("size")],
    ["Cost by ranks", `${stemOf(model)}-by-ranks`, chart("ranks")],
    ["The map of winners", "winners", pictures(model, { view: "cost", axis: "map" })],
    ["The schedule", stemOf(model), { json: file("json") }],
    ["The schedule as an MPI program", stemOf(model), { c: file("mpi") }],
    ["The schedule for MSCCL, or LogGOPSim", stemOf(model), { xml: file("msccl"), goal: file("goal") }],
    ["The modelled run, for Perfetto", `${stemOf(model)}-trace`, { json: file("trace") }],
  ];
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
  return dialog(context, "Export", content);
}

async function save({ show }: Ready, button: HTMLElement, name: string, make: Maker): Promise<void> {
  work?.abort();
  const current = new AbortController();
  work = current;
  button.closest("dialog")?.addEventListener("close", () => current.abort(), { once: true });
  try {
    const blob = await make(
      resolvePalette((colour) => shownColour(button, colour)),
      current.signal,
    );
    download(name, blob);
    show({ outcome: { text: `Saved ${name}.`, isProblem: false } });
  } catch (thrown) {
    if (!current.signal.aborted) show({ outcome: { text: toError(thrown).message, isProblem: true } });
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
