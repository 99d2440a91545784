import fields from "./fields.css";
import live from "./live.css";
import network from "./network.css";
import overlays from "./overlays.css";
import pattern from "./pattern.css";
import reports from "./reports.css";
import runs from "./runs.css";
import synthesis from "./synthesis.css";
import tables from "./tables.css";
import trace from "./trace.css";
import zoom from "./zoom.css";

/** What the views that are loaded on demand share. Each of their scripts lists these before its own. */
export const SHARED_STYLES = [
  [fields, tables, reports, network, live, runs, pattern, trace, zoom, overlays, synthesis].join(""),
];
