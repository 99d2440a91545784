// What the search gained on the algorithm that it started from.

import { msg, type Words } from "../../core/msg.js";
import * as format from "../../format/index.js";
import type { ViewContext } from "../context.js";
import { timesOf } from "../times.js";
import { timesBefore } from "./offer.js";

export function gain(context: ViewContext): Words | undefined {
  const { decision, model, isBehind, isOutdated } = context;
  const before = decision && !isBehind && !isOutdated && timesBefore.get(decision.from);
  const now = before && timesOf(context, model).times.network;
  if (!now) return undefined;
  const [{ title }, ratio] = [decision.from.model.algorithm, format.significant(before / now, 3)];
  return before > now && ratio !== "1"
    ? msg`${title} took ${format.seconds(before)}, which is ${ratio} times as long.`
    : undefined;
}
