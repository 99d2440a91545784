import type { ViewContext } from "./context.js";
import { ARRIVAL } from "./moment.js";
import type { Scene } from "./run.js";

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** For those who ask for less motion, each step shows at its end. The last has its time before the wires empty. */
export function stillIfAsked(context: ViewContext): Scene {
  const { step, steps, stops, progress } = context.clock;
  const isEnding = step === steps && progress < 1 && !stops;
  const clock = { step, progress: isEnding ? ARRIVAL : 1, isAtRest: true };
  return reducedMotion.matches ? { ...context, clock } : context;
}
