// Adds what only Training has to the notice of what a choice took away.

import { joined, msg, type Words } from "../core/msg.js";
import { html, nothing } from "../text/templates.js";
import type { Decision } from "../views/context.js";
import { decisionBanner } from "../views/decision.js";
import { undoButton } from "../views/undo.js";
import type { TrainingContext } from "./context.js";
import { parallelismOf, parallelOptions } from "./picks.js";

const OPTION_NAMES: Record<string, Words> = {
  bucket: msg`the bucket size`,
  overlap: msg`the overlap`,
  tensor: msg`the tensor parallelism`,
  shard: msg`the size of a shard group`,
};

function lost(context: TrainingContext, { from, asked }: Decision): Words[] {
  const [before, after] = [from.settings, context.settings];
  const [had, has] = [parallelismOf({ ...context, settings: before }), parallelismOf(context)];
  const options = [...parallelOptions(before, had).keys()].filter(
    (option) => has && !has.options.some(({ name }) => name === option),
  );
  return [
    ...options.flatMap((option) => OPTION_NAMES[option] ?? []),
    ...(before.tokens && !after.tokens && !asked.includes("tokens") ? [msg`the tokens or images a GPU`] : []),
  ];
}

export function choiceBanner(context: TrainingContext): unknown {
  const { decision, isBehind, isOutdated } = context;
  const usual = decisionBanner(context);
  const names =
    decision && !decision.isReplacement && !isBehind && !isOutdated ? lost(context, decision) : [];
  if (!decision || names.length === 0) return usual;
  return html`<p class="message impairments decision"><span role="status">${msg`This also reset ${joined(names, ", ")}`}.</span>${usual === nothing ? undoButton(context, decision) : nothing}</p>${usual}`;
}
