// A pattern in words: its key, and what a screen reader is told.

import { joined, msg, plural, type Words } from "../../core/msg.js";
import type { Pattern } from "../../core/types.js";

/** More of a step's messages than this are only counted. */
const MOST_SPOKEN = 16;

export function sizeOf({ ranks, ends, messages }: Pattern): Words {
  return msg`${plural(ranks, "{0} rank", "{0} ranks")}, ${plural(ends.length, "{0} step", "{0} steps")}, ${plural(messages, "{0} message", "{0} messages")}`;
}

export function bundling({ grain, arrows, messages }: Pattern): Words | undefined {
  if (arrows.length === messages) return undefined;
  return grain.ranks > 1
    ? msg`A line stands for the like messages of up to ${grain.ranks} neighbouring ranks.`
    : msg`A line stands for like messages in neighbouring steps.`;
}

export function spoken(pattern: Pattern, title: Words, step: number): Words {
  const whole = msg`The pattern of ${title}: ${sizeOf(pattern)}.`;
  if (step === 0 || pattern.arrows.length < pattern.messages) return whole;
  const sent = pattern.arrows.filter(({ ticks }) => ticks[0] === step - 1);
  const list =
    sent.length > MOST_SPOKEN || sent.length === 0
      ? plural(sent.length, "{0} message", "{0} messages")
      : joined(
          sent.map(({ ends: [from, to] }) => msg`${from} to ${to}`),
          ", ",
        );
  return joined([whole, msg`In step ${step}: ${list}.`], " ");
}
