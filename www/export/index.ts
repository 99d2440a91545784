import type { Room } from "../views/context.js";
import { embedDialog } from "./embed-dialog.js";
import { exportDialog } from "./export-dialog.js";

export function open(): Room {
  return {
    render: (context) =>
      context.transient.dialog === "embed" ? embedDialog(context) : exportDialog(context),
  };
}
