// All that the workspace can show beyond the first screen. It is a script of its own, loaded on demand.
// To add a view, export it here, and draw it with `context.views()?.name(…)` or `lazyView`.

export { LiveRun } from "../model/live-run.js";
export { SHARED_STYLES as styles } from "../styles/on-demand.js";
export { banners } from "./banners.js";
export { comparison, figures } from "./comparison.js";
export { predictedHeadline } from "./cost/predicted-headline.js";
export { decisionBanner } from "./decision.js";
export { grid } from "./grid.js";
export { placesOf } from "./live/picture.js";
export { hasField, more } from "./more.js";
export { selection } from "./network/selection.js";
export { networkView } from "./network/view.js";
export { overlayView } from "./overlays/view.js";
export { patternView } from "./pattern/view.js";
export { pythonProgress } from "./python-progress.js";
export { mapView } from "./reports/map.js";
export { overviewView } from "./reports/overview.js";
export { report } from "./reports/report.js";
export { inspector } from "./stage/inspector.js";
export { captionOf, runPicture } from "./stage/run-picture.js";
export { gain } from "./synthesis/gain.js";
export { synthesisProgress } from "./synthesis/progress.js";
export { smallVersionNote } from "./synthesis/small-note.js";
export { modelledPicture, secondsAt, simulatedActivity, spanOf, stepsAt } from "./timeline/modelled.js";
export { raceTimeline } from "./timeline/race-view.js";
export { traceBar } from "./trace/bar.js";
export { traceOf } from "./trace/parts.js";
export { stageTracing } from "./trace/stage.js";
export { traceOverLanes } from "./trace/timeline.js";
export { Zoom } from "./zoom.js";
