// What sets the lower bound, a tree, or the loads before and after synthesis, as a slide.

import type { Words } from "../core/msg.js";
import { drawingOf, orThrow } from "../model/model.js";
import { overlayOf } from "../model/view-keys.js";
import styles from "../styles/overlays.css";
import type { Size } from "../views/context.js";
import { roomFor } from "../views/network/layout.js";
import { explained, overlayTask } from "../views/overlays/explain.js";
import { divided, panesOf, panesPicture } from "../views/overlays/panes.js";
import type { Scene } from "../views/run.js";
import type { CallOptions } from "../workers/analyse.js";
import { inTools } from "../workers/prepare.js";
import { perform } from "../workers/tasks.js";
import { type Appearance, slide } from "./svg.js";

export async function prepareOverlay(
  { model, settings }: Scene,
  title: Words,
  appearance: Appearance,
  { signal, onProgress }: CallOptions,
): Promise<() => string> {
  const task = overlayTask(model, overlayOf(settings));
  const answer = await inTools(task, signal, onProgress);
  return () => {
    const { heading, remark, legend, panes } = explained(model, settings, answer);
    const draw = (size: Size): unknown => {
      const room = roomFor(divided(size, panes.length, orThrow(drawingOf(model, 1))).size);
      const drawing = perform({ verb: "drawing", scenario: model.scenario, ...room });
      return panesPicture(panesOf(drawing, size, panes.length, appearance.formatter), panes);
    };
    return slide(title, [heading, remark, legend], appearance, draw, styles);
  };
}
