// PNG and GIF, which need a browser's canvas.
import { applyPalette, GIFEncoder, quantize } from "gifenc";
import { AllreduceError } from "../core/errors.js";
import { type Model, takeOf } from "../model/model.js";
import { ARRIVAL } from "../views/moment.js";
import type { Position } from "../views/stage/picture.js";
import { SLIDE, stageSvg } from "./svg.js";

/** Long runs get fewer frames a step, down to none in motion, so that the file stays small. */
const MOST_MOVING_FRAMES = 240;
const MOVING_FRAMES_A_STEP = 12;

async function paint(svgText: string, scale: number): Promise<OffscreenCanvasRenderingContext2D> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svgText)}`;
  await image.decode().catch(() => {
    throw new AllreduceError(
      "internal",
      "This page does not allow the picture to be drawn. Export SVG, or add data: to the page's img-src.",
    );
  });
  const canvas = new OffscreenCanvas(SLIDE.width * scale, SLIDE.height * scale);
  const context = canvas.getContext("2d", { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return context;
}

export async function png(svgText: string): Promise<Blob> {
  return (await paint(svgText, 2)).canvas.convertToBlob({ type: "image/png" });
}

function storyboard(steps: number): (Position & { delay: number })[] {
  const moving = Math.min(MOVING_FRAMES_A_STEP, Math.floor(MOST_MOVING_FRAMES / steps));
  return Array.from({ length: steps + 1 }, (_, step) => [
    ...Array.from({ length: step > 0 ? moving : 0 }, (_, frame) => ({
      step,
      progress: (ARRIVAL * (frame + 1)) / (moving + 1),
      isAtRest: false,
      delay: 1000 / moving,
    })),
    { step, progress: 1, isAtRest: moving === 0, delay: step === 0 || step === steps ? 2000 : 700 },
  ]).flat();
}

/** The whole run as a looping GIF, the one animated format that every slide program plays. */
export async function gif(
  model: Model,
  palette: Record<string, string>,
  onProgress: (share: number) => void,
  signal: AbortSignal,
): Promise<Blob> {
  const frames = storyboard(takeOf(model).film.frames.length);
  const pixelsAt = async (position: Position): Promise<Uint8ClampedArray> =>
    (await paint(stageSvg(model, position, palette), 1)).getImageData(0, 0, SLIDE.width, SLIDE.height).data;
  const colours = quantize(
    await pixelsAt({ step: Math.min(2, frames.at(-1)?.step ?? 0), progress: 1, isAtRest: true }),
    255,
  );
  const encoder = GIFEncoder();
  let former: Uint8Array | undefined;
  for (const [index, frame] of frames.entries()) {
    if (signal.aborted) throw new AllreduceError("cancelled", "The export was cancelled.");
    const indices = applyPalette(await pixelsAt(frame), colours);
    // Pixels that stay the same are left transparent, which compresses to almost nothing.
    const changed = indices.map((colour, pixel) => (colour === former?.[pixel] ? colours.length : colour));
    const globalPalette = former ? {} : { palette: [...colours, [0, 0, 0]] };
    encoder.writeFrame(changed, SLIDE.width, SLIDE.height, {
      ...globalPalette,
      delay: frame.delay,
      transparent: true,
      transparentIndex: colours.length,
      dispose: 1,
    });
    former = indices;
    onProgress((index + 1) / frames.length);
  }
  encoder.finish();
  return new Blob([encoder.bytes()], { type: "image/gif" });
}
