// What is said of a training step, in the page and in exported pictures alike.

import { capitalised, joined, msg, plural, type Words } from "../../core/msg.js";
import type { TrainingAxis, TrainingGroup, TrainingJob, TrainingStep, Transfer } from "../../core/types.js";
import { collectiveWord } from "../../format/collectives.js";
import * as format from "../../format/index.js";

export const time = (seconds: number): string => format.seconds(seconds, 3);

export const count = (value: number): string => value.toLocaleString("en");

/** A wait is never rounded to none or to all of the step. */
export function exposedShare({ exposed, seconds }: TrainingStep): string {
  const share = exposed / seconds;
  return share < 0.005 ? "<1%" : share >= 0.995 ? ">99%" : format.percent(share);
}

export function laneName(group: TrainingGroup, groups: TrainingGroup[]): Words {
  if (group === "tensor") return msg`Tensor`;
  if (group === "replicas") return msg`Replicas`;
  return groups.includes("replicas") ? msg`Shards` : msg`Network`;
}

export function stepSummary(step: TrainingStep): Words {
  return step.exposed > 0
    ? msg`${time(step.exposed)} of a step of ${time(step.seconds)} is spent waiting for the network (${exposedShare(step)}).`
    : msg`A step takes ${time(step.seconds)}, and none of it waits for the network.`;
}

export function overlapRemark({ job, seconds, withoutOverlap }: TrainingStep): Words[] {
  const differs = job.overlap && time(withoutOverlap) !== time(seconds);
  return differs ? [msg`Without overlap the step would take ${time(withoutOverlap)}.`] : [];
}

/** The options that can cause most of the waiting, in brackets, if any is set. */
export function departures({ tensor, overlap }: TrainingJob): Words[] {
  const set = [
    ...(tensor > 1 ? [msg`${tensor}-way tensor parallelism`] : []),
    ...(overlap ? [] : [msg`no overlap`]),
  ];
  return set.length > 0 ? [joined(["(", joined(set, ", "), ")"], "")] : [];
}

export function transferName({ part, number }: Transfer): Words {
  return {
    bucket: msg`Bucket ${number}`,
    layer: msg`Layer ${number}`,
    tensor: msg`Tensor ${number}`,
    embedding: msg`The embeddings`,
    head: msg`The head`,
  }[part];
}

/** What a transfer is, and when it runs. */
export function transferText(step: TrainingStep, transfer: Transfer): Words {
  const { collective, bytes, carries, ready, start, end } = transfer;
  const cargo = { gradients: msg`gradients`, weights: msg`weights`, activations: msg`activations` }[carries];
  const gpus = plural(step.calls[transfer.call]?.ranks ?? step.job.ranks, "{0} GPU", "{0} GPUs");
  return joined(
    [
      msg`${capitalised(collectiveWord(collective))} of ${format.bytes(bytes, 3)} of ${cargo} among ${gpus}.`,
      start > ready
        ? msg`It is ready at ${time(ready)}, queues for ${time(start - ready)} and takes ${time(end - start)}.`
        : msg`It starts at ${time(start)} and takes ${time(end - start)}.`,
    ],
    " ",
  );
}

export function axisName(axis: TrainingAxis, { samples }: TrainingJob): Words {
  if (axis === "tokens") return samples === "images" ? msg`images` : msg`tokens`;
  return axis === "bucket" ? msg`bucket size` : msg`number of GPUs`;
}

export function chartTitle(axis: TrainingAxis, job: TrainingJob): Words {
  return msg`Step time by ${axisName(axis, job)}`;
}
