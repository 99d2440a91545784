import compact from "./compact.css";
import controls from "./controls.css";
import hardware from "./hardware.css";
import layout from "./layout.css";
import motion from "./motion.css";
import { PALETTE_CSS } from "./palette.js";
import panels from "./panels.css";
import pictures from "./pictures.css";
import theme from "./theme.css";
import viewBar from "./view-bar.css";

/** Those of the first screen. */
export const STYLES = [
  PALETTE_CSS,
  theme,
  controls,
  layout,
  compact,
  pictures,
  hardware,
  motion,
  panels,
  viewBar,
];
