import { msg, type Words } from "../../core/msg.js";
import type { Overlay } from "../../model/view-keys.js";

export const OVERLAY_NAMES: Record<Overlay, Words> = {
  bound: msg`Lower bound`,
  trees: msg`Trees`,
  change: msg`Before and after`,
};
