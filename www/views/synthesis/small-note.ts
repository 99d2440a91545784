import { msg, type Words } from "../../core/msg.js";
import * as format from "../../format/index.js";
import { type AlgorithmResult, drawnScenario } from "../../model/model.js";
import type { ViewContext } from "../context.js";

/** The time of the small version that is played, beside that of the full schedule. */
export function smallVersionNote({ model, asyncTask }: ViewContext, algorithmResult: AlgorithmResult): Words {
  const [small, full] = [drawnScenario(algorithmResult), algorithmResult.scenario].map((scenario) => {
    const report = asyncTask({ verb: "simulationReport", scenario });
    return report?.result ? format.seconds(report.result.simulation.seconds) : report?.error ? "–" : "…";
  });
  return model.compared
    ? msg`The synthesized schedule races as a small version, which takes ${small ?? ""}. The table has the full one, which takes ${full ?? ""}.`
    : msg`A small version is played, with few enough trees to follow. It takes ${small ?? ""}, and the full schedule ${full ?? ""}.`;
}
