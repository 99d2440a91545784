import compact from "./compact.css";
import controls from "./controls.css";
import layout from "./layout.css";
import pictures from "./pictures.css";
import tables from "./tables.css";
import theme from "./theme.css";

export const STYLES = [theme, controls, layout, compact, tables, pictures];
