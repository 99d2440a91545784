// The names of the two models of time.
import type { TimeModel } from "../core/types.js";

export const MODEL_NAMES: Record<TimeModel, string> = {
  textbook: "Textbook model",
  network: "Network model",
};

export const TIME_NAMES: Record<TimeModel, string> = { textbook: "Textbook time", network: "Network time" };

export function otherModel(model: TimeModel): TimeModel {
  return model === "network" ? "textbook" : "network";
}
