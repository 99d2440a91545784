import type { Spot } from "../../core/types.js";
import { spotOf, traceKey } from "../../model/view-keys.js";
import type { ViewContext } from "../context.js";

/** Whether the trace bar is on screen. A live run has no steps to trace through. */
export const isTracing = ({ settings, live }: ViewContext): boolean => Boolean(spotOf(settings)) && !live;

/** Traces a chunk, or stops if it is the one that is traced. */
export function toggleTrace({ settings, change, show }: ViewContext, spot: Spot): void {
  const trace = traceKey(spot);
  show({ inspected: null, selected: null });
  change({ trace: trace === settings.trace ? null : trace });
}

/** For a control that is about to go: the focus moves to its panel's picture. */
export function focusPicture({ target }: Event): void {
  const panel = (target as Element).closest(".panel");
  panel?.querySelector<HTMLElement>(".picture, .scrolls")?.focus({ preventScroll: true });
}
