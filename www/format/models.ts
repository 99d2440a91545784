// The names of the two models of time.
import { type Msg, msg } from "../core/msg.js";
import type { TimeModel } from "../core/types.js";

export const TIME_NAMES: Record<TimeModel, Msg> = {
  textbook: msg`Textbook time`,
  network: msg`Network time`,
};

/** For "in the … model". */
export const MODEL_WORDS: Record<TimeModel, Msg> = { textbook: msg`textbook`, network: msg`network` };

export function otherModel(model: TimeModel): TimeModel {
  return model === "network" ? "textbook" : "network";
}
