// The views under "Others".

import type { Panel } from "../../model/view-keys.js";
import type { ViewContext } from "../context.js";
import { runsOf } from "../run.js";
import { tooLarge } from "../waiting.js";
import { about } from "./about.js";
import { floats } from "./floats.js";
import { proofView } from "./proof.js";
import { results } from "./results.js";
import { workersView } from "./workers.js";

export function report(
  context: ViewContext,
  name: Exclude<Panel, "stage" | "pattern" | "network" | "grid" | "cost">,
): unknown {
  if (name === "about") return about(context);
  if (name === "workers") return workersView(context);
  const [run] = runsOf(context);
  if (name === "proof" && context.model.algorithm === context.model.catalogue.synthesized)
    return proofView(context, run);
  return context.model.recordedRun && run
    ? { results, proof: proofView, floats }[name](context, run)
    : tooLarge(context);
}
