// PNG and GIF, which need a browser's canvas.

import { applyPalette, GIFEncoder, quantize } from "gifenc";
import { withConventions } from "../conventions.js";
import { AllreduceError } from "../core/errors.js";
import { msg } from "../core/msg.js";
import type { Trace } from "../core/types.js";
import { raceOf } from "../model/model.js";
import { timeAt } from "../model/race.js";
import { ARRIVAL, type Position } from "../views/moment.js";
import type { Scene } from "../views/run.js";
import { exportedTrace, played, stagedRuns, stageSvg } from "./stage.js";
import { type Appearance, SLIDE } from "./svg.js";

/** Long runs get fewer frames a step, down to none in motion, so that the file stays small. */
const MOST_MOVING_FRAMES = 240;
const MOVING_FRAMES_A_STEP = 12;
const RACE_FRAMES = 120;

async function paint(svgText: string, scale: number): Promise<OffscreenCanvasRenderingContext2D> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svgText)}`;
  await image.decode().catch(() => {
    throw new AllreduceError(
      "internal",
      msg`This page does not allow the picture to be drawn. Export SVG, or add data: to the page's img-src.`,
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

type Shot = Position & { delay: number };

function stepShots(steps: number): Shot[] {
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

/** Evenly spaced in modelled time. */
function raceShots(stops: number[]): Shot[] {
  return Array.from({ length: RACE_FRAMES + 1 }, (_, frame) => {
    const time = frame && timeAt(stops, ((stops.at(-1) ?? 0) * frame) / RACE_FRAMES);
    const isAtRest = frame % RACE_FRAMES === 0;
    return {
      step: Math.ceil(time),
      progress: time - Math.ceil(time) + 1,
      isAtRest,
      delay: isAtRest ? 2000 : 80,
    };
  });
}

function storyboard(
  scene: Scene,
  appearance: Appearance,
  trace?: Trace,
): { draw(): string; delay: number }[] {
  const [runs, race] = [stagedRuns(scene), raceOf(scene.model, scene.settings)];
  if (!scene.live) {
    const shots = race
      ? raceShots(race.stops)
      : stepShots(Math.max(...runs.map(({ recordedRun }) => recordedRun.recording.frames.length)));
    return shots.map((clock) => ({
      delay: clock.delay,
      draw: () => stageSvg({ ...scene, clock }, appearance, { trace }),
    }));
  }
  // A live run shows the steps that all its ranks ended, and then how it left each of them.
  const [run] = runs;
  const together = stepShots(run.position.step).map((position) => ({
    delay: position.delay,
    draw: () =>
      stageSvg({ ...scene, clock: position }, appearance, {
        runs: [{ ...run, state: "running", live: undefined, error: undefined, position }],
      }),
  }));
  return [...together, { delay: 4000, draw: () => stageSvg(scene, appearance) }];
}

/** The whole run as a looping GIF, the one animated format that every slide program plays. */
export async function gif(
  scene: Scene,
  appearance: Appearance,
  onProgress: (share: number) => void,
  signal: AbortSignal,
): Promise<Blob> {
  const frames = storyboard(await played(scene), appearance, await exportedTrace(scene, signal));
  const pixelsOf = async ({ draw }: (typeof frames)[number]): Promise<Uint8ClampedArray> =>
    (await paint(withConventions(scene.settings, draw), 1)).getImageData(0, 0, SLIDE.width, SLIDE.height)
      .data;
  // One palette serves all frames, so it is taken from one with messages and from the last.
  const samples = await Promise.all(
    frames.filter((_, index) => [frames.length >> 2, frames.length - 1].includes(index)).map(pixelsOf),
  );
  const colours = quantize(new Uint8ClampedArray(await new Blob(samples as BlobPart[]).arrayBuffer()), 255);
  const encoder = GIFEncoder();
  let former: Uint8Array | undefined;
  for (const [index, frame] of frames.entries()) {
    if (signal.aborted) throw new AllreduceError("cancelled", msg`The export was cancelled.`);
    const indices = applyPalette(await pixelsOf(frame), colours);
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
