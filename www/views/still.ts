import type { ViewContext } from "./context.js";
import type { Scene } from "./run.js";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** For those who ask for less motion, each step shows at its end. */
export function stillIfAsked(context: ViewContext): Scene {
  const { step } = context.clock;
  return reducedMotion.matches ? { ...context, clock: { step, progress: 1, isAtRest: true } } : context;
}
