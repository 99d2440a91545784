// `allreduce export FORMAT`
import { exportAs } from "../api/index.js";
import { TRAINING_KEYS } from "../core/types.js";
import { isViewKey, type Settings } from "../model/settings.js";
import { sectionOf, viewOf } from "../model/view-keys.js";
import { PICTURE } from "./commands.js";
import { remark } from "./output.js";

const DRAWN = ["all", "stage", "network", "timeline", "cost"];
const CHART_KEYS = ["axis", "measure", "rivals", "measured", "nccl"];
const STEP_KEYS = ["view", "axis", "timing"];

/** What a key lacks to have any effect, if anything. */
function needOf(key: string, format: string, settings: Settings): string | false {
  const [view, isPicture] = [viewOf(settings), format === "svg"];
  const isChart = isPicture ? view === "cost" : format === "csv";
  const isMap = isPicture && isChart && settings.axis === "map";
  if (key === "notation" || key === "units") return false;
  const isStep = sectionOf(settings) === "training" && (isPicture || format === "csv");
  if (!isViewKey(key))
    return !isStep && TRAINING_KEYS.some((each) => each === key) && "svg or csv, with --view training";
  if (!Object.hasOwn(PICTURE, key)) return "the page";
  if (isStep && key !== "theme") return !STEP_KEYS.includes(key) && "a view other than training";
  if (key === "view" && isPicture)
    return !DRAWN.includes(view) && "stage, network, timeline, cost or training as its value";
  if (key === "view" && format === "csv") return view !== "cost" && "svg, or cost as its value";
  if (key === "axis" && settings.axis === "map") return !isMap && "svg --view cost to draw the map";
  if (key === "map") return !isMap && "svg --view cost --axis map";
  if (key === "timing") return !isChart && "csv, or svg --view cost";
  if (CHART_KEYS.includes(key)) return (!isChart || isMap) && "a chart: csv, or svg --view cost";
  if (key === "step")
    return (!isPicture || isChart || view === "timeline") && "svg of the stage or the network";
  return !isPicture && "svg";
}

export async function exported({ format = "", ...settings }: Record<string, string>): Promise<string> {
  const text = await exportAs(format as "svg", settings);
  for (const key of Object.keys(settings)) {
    const need = needOf(key, format, settings);
    if (need) remark(`allreduce: --${key} has no effect on this export. It needs ${need}.`);
  }
  return text;
}
