// The views that the first screen does not need: those under "Others", the map of winners and the grid of a large run.

import type { LazyPanel, Ready, Report } from "../views/context.js";
import { runsOf } from "../views/run.js";
import { tooLarge } from "../views/waiting.js";
import { about } from "./about.js";
import { floats } from "./floats.js";
import { mapView } from "./map.js";
import { overviewView } from "./overview.js";
import { proofView } from "./proof.js";
import { results } from "./results.js";
import { workersView } from "./workers.js";

function render(context: Ready, report: Report = "about"): unknown {
  if (report === "about") return about(context);
  if (report === "workers") return workersView(context);
  if (report === "map") return mapView(context);
  if (report === "overview") return overviewView(context);
  const [run] = runsOf(context);
  return context.model.recordedRun && run
    ? { results, proof: proofView, floats }[report](context, run)
    : tooLarge(context);
}

export const open = (): LazyPanel => ({ render });
