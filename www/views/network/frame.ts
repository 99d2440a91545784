// What the Network view and its overlays share: the zoom, the drawing for the frame, and finding a rank in it.

import { withoutKeys } from "../../core/prepared.js";
import type { Drawing } from "../../core/types.js";
import type { AsyncTask } from "../../model/async-tasks.js";
import type { Formatter } from "../../text/templates.js";
import type { Size, ViewContext } from "../context.js";
import { distance, type Point } from "../wires.js";
import { Zoom } from "../zoom.js";
import { growthOf, type Layout, roomFor } from "./layout.js";

/** Remembers the last answer for each drawing, for as long as the other arguments are the same. */
export function remembered<Others extends unknown[], Answer>(
  work: (drawing: Drawing, ...others: Others) => Answer,
): typeof work {
  const answers = new WeakMap<Drawing, { others: Others; answer: Answer }>();
  return (drawing, ...others) => {
    let known = answers.get(drawing);
    if (!known || others.some((each, at) => each !== known?.others[at]))
      known = { others, answer: work(drawing, ...others) };
    answers.set(drawing, known);
    return known.answer;
  };
}

export const mostGrowth = remembered((drawing, width: number, height: number, formatter: Formatter) =>
  growthOf(drawing, { width, height }, formatter),
);

export function zoomOf(context: ViewContext): Zoom {
  const { settings, model } = context;
  return Zoom.of(context, "network", `${settings.topology} ${model.cost.topology} ${model.cost.ranks}`);
}

export function askDrawing({ model, asyncTask }: ViewContext, size: Size): AsyncTask<Drawing> | undefined {
  const room = roomFor(size.height > 0 ? size : { width: 700, height: 350 });
  // Only the keys count, since an attached schedule changes with the size.
  const network = withoutKeys(model.scenario, ["bytes"]).fields;
  return asyncTask(
    { verb: "drawing", scenario: model.scenario, ...room },
    { key: ["drawing", room, network], groupKey: network },
  );
}

export function rankAt(layout: Layout, point: Point): number | undefined {
  const { vertices, endpoints } = layout.drawing;
  const vertex = layout.firsts.find(
    (first, spot) =>
      first < endpoints &&
      distance(point, layout.patches[spot]?.centre ?? point) <= layout.seat.width / 2 + 1,
  );
  return vertices[vertex ?? -1]?.participant ?? undefined;
}
