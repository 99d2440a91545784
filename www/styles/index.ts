import compact from "./compact.css";
import controls from "./controls.css";
import layout from "./layout.css";
import live from "./live.css";
import motion from "./motion.css";
import network from "./network.css";
import { PALETTE_CSS } from "./palette.js";
import pictures from "./pictures.css";
import reports from "./reports.css";
import runs from "./runs.css";
import tables from "./tables.css";
import theme from "./theme.css";

export const STYLES = [
  PALETTE_CSS,
  theme,
  controls,
  layout,
  compact,
  tables,
  reports,
  pictures,
  motion,
  network,
  live,
  runs,
];
