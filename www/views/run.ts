// The one run that is on screen. The stage, the grid, the results, the status and the exports all read it from here.

import type { AllreduceError } from "../core/errors.js";
import { joined, msg, plural, type Words } from "../core/msg.js";
import type { Change, Problem, Verdict } from "../core/types.js";
import * as format from "../format/index.js";
import {
  type AlgorithmResult,
  algorithmResultsOf,
  type Caption,
  captionAt,
  type RecordedRun,
  raceOf,
} from "../model/model.js";
import { hasPassed, type Lane, type Race, secondsAt, timeAt } from "../model/race.js";
import { type Layout, layoutOf, sectionOf } from "../model/view-keys.js";
import type { Outcome } from "../workers/outcome.js";
import type { ViewContext } from "./context.js";
import { type Moment, momentAfter, type Position, stepsDone } from "./moment.js";

/** All that the runs depend on. */
export type Scene = Pick<ViewContext, "model" | "settings" | "isOutdated" | "failure" | "live"> & {
  clock: Position;
};

/** `ready` and `running` are live runs before and after Play. An `outdated` run is that of earlier input. */
export type RunState = "ended" | "ready" | "running" | "stuck" | "failed" | "outdated";

export interface Run {
  algorithmResult: AlgorithmResult;
  state: RunState;
  /** Its recording calls no chunk complete unless the run's values can be trusted. */
  recordedRun: RecordedRun;
  /** Only a run that has ended has one. */
  outcome: Outcome | undefined;
  /** Why it failed. */
  error: AllreduceError | undefined;
  /** Where the slowest participant is. A step beyond the last means that the wires are empty again. */
  position: Position;
  /** Whether the clock stands at the end of its last step. */
  isOver: boolean;
  layout: Layout;
  /** The steps that each participant has ended. */
  done: number[];
  live: Scene["live"];
  /** Its lane, and the moment that is shown. */
  racing: { race: Race; lane: Lane; seconds: number } | undefined;
}

const ALIKE = ["allreduce", "broadcast", "allgather"];

const SOUND: Verdict[] = ["equal", "rounded"];

/** The verdicts that no mistake in the schedule causes, and so that the chunks' contributors do not show. */
export const SPOILT: Verdict[] = ["lossy", "nan", "out-of-range", "reordered"];

const unticked = new WeakMap<RecordedRun, RecordedRun>();

function withoutTicks(recordedRun: RecordedRun): RecordedRun {
  const strip = (changes: Change[]): Change[] =>
    changes.map((change) => ({ ...change, cell: { ...change.cell, complete: false } }));
  const { recording } = recordedRun;
  const known = unticked.get(recordedRun) ?? {
    ...recordedRun,
    recording: {
      ...recording,
      start: strip(recording.start),
      frames: recording.frames.map((frame) => ({ ...frame, changes: strip(frame.changes) })),
    },
  };
  unticked.set(recordedRun, known);
  return known;
}

function stateOf({ isOutdated, failure, live }: Scene, recordedRun: RecordedRun): RunState {
  if (isOutdated) return "outdated";
  if (failure ?? live?.run?.error) return "failed";
  if (live && !live.run?.recordedRun) return live.run ? "running" : "ready";
  return recordedRun.isStuck ? "stuck" : "ended";
}

function progressOf(
  scene: Scene,
  { recording }: RecordedRun,
  index: number,
): Pick<Run, "position" | "done" | "racing"> {
  const [{ clock, live }, steps] = [scene, recording.frames.length];
  const resting = (step: number): Position => ({ step, progress: 1, isAtRest: true });
  if (live) {
    const done = recording.buffers.map((_, at) =>
      live.run?.recordedRun ? steps : (live.run?.statuses[at]?.stepsDone ?? 0),
    );
    return { position: resting(Math.min(...done)), done, racing: undefined };
  }
  const race = raceOf(scene.model, scene.settings);
  const lane = race?.lanes[index];
  if (!race || !lane) {
    const { step, progress, isAtRest } = clock.step > steps ? resting(steps + 1) : clock;
    const done = Math.min(stepsDone({ step, progress }), steps);
    return {
      position: { step, progress, isAtRest },
      done: recording.buffers.map(() => done),
      racing: undefined,
    };
  }
  const seconds = secondsAt(race.stops, clock);
  const passed = (ends: number[] = []): number =>
    clock.step === 0 ? 0 : ends.filter((end) => hasPassed(end, seconds)).length;
  const ended = passed(lane.ends);
  const position =
    clock.step > 0 && ended === steps
      ? resting(steps + 1)
      : hasPassed(seconds, lane.ends[ended - 1] ?? 0)
        ? { ...resting(ended), isAtRest: clock.isAtRest }
        : { step: ended + 1, progress: timeAt(lane.ends, seconds) - ended, isAtRest: false };
  return {
    position,
    done: recording.buffers.map((_, at) => passed(lane.stepEnds[at])),
    racing: { race, lane, seconds },
  };
}

/** One for each algorithm that fits the stage. */
export function runsOf(scene: Scene): Run[] {
  return algorithmResultsOf(scene.model).flatMap((algorithmResult, index) => {
    const recordedRun = scene.live?.run?.recordedRun ?? algorithmResult.recordedRun;
    if (!recordedRun) return [];
    const state = stateOf(scene, recordedRun);
    const isTrusted =
      ["ended", "ready", "running"].includes(state) &&
      !recordedRun.outcome.checks.some((check) => SPOILT.includes(check));
    const run: Run = {
      algorithmResult,
      state,
      isOver: false,
      layout: layoutOf(scene.settings) ?? usualLayout(recordedRun),
      recordedRun: isTrusted ? recordedRun : withoutTicks(recordedRun),
      outcome: state === "ended" ? recordedRun.outcome : undefined,
      error: scene.failure ?? scene.live?.run?.error,
      live: scene.live,
      ...progressOf(scene, recordedRun, index),
    };
    return concluded(run, scene.settings);
  });
}

/** A plain switch says nothing about the algorithm. */
export function usualLayout({ recording }: RecordedRun): Layout {
  return recording.isNetworkPlain ? "algorithm" : "network";
}

/** A run ends with empty wires. In the lab a wrong one is work in progress, whose last messages stay in sight. */
function concluded(run: Run, settings: Scene["settings"]): Run {
  const { step, progress } = run.position;
  const isLast = step > 0 && step === run.recordedRun.recording.frames.length && progress === 1;
  const isDraft = sectionOf(settings) === "lab" && verdictOf(run).isWrong;
  return isLast && run.state === "ended" && !run.live && !run.racing && !isDraft
    ? { ...run, isOver: true, position: { step: step + 1, progress, isAtRest: true } }
    : run;
}

/** What every cell holds. */
export function momentOf({ recordedRun, done }: Pick<Run, "recordedRun" | "done">): Moment {
  return momentAfter(recordedRun.recording, Math.max(...done), (participant) => done[participant] ?? 0);
}

export const deadlockOf = ({ proof }: AlgorithmResult): Problem | undefined =>
  proof?.problems.find(({ kind }) => kind === "deadlock");

/** How a run went, in a few words. It is empty while that is not known. */
export function verdictOf({ state, outcome, algorithmResult }: Run): { text: Words; isWrong: boolean } {
  const wrong = (text: Words): { text: Words; isWrong: boolean } => ({ text, isWrong: true });
  if (state === "outdated") return wrong(msg`out of date`);
  if (state === "failed") return wrong(msg`failed ✗`);
  if (state === "stuck")
    return wrong(deadlockOf(algorithmResult) ? msg`deadlocks ✗` : msg`does not end cleanly ✗`);
  if (!outcome) return { text: "", isWrong: false };
  const worst = outcome.checks.find((check) => !SOUND.includes(check));
  const count = algorithmResult.proof?.count;
  if (count) return wrong(msg`not correct with ${plural(count, "{0} element", "{0} elements")} ✗`);
  if (algorithmResult.proof?.correct === false || outcome.checks.includes("differs"))
    return wrong(msg`not correct ✗`);
  if (worst) return wrong(msg`the result ${format.VERDICTS[worst]} ✗`);
  // Where each rank ends with something else, there is nothing to agree on.
  if (outcome.agree && !ALIKE.includes(algorithmResult.cost.collective))
    return { text: msg`correct ✓`, isWrong: false };
  const agreed = agreesByGroup(outcome) ? msg`each group agrees ✓` : msg`ranks agree ✓`;
  return { text: outcome.agree ? agreed : msg`ranks’ bits differ`, isWrong: false };
}

/** Whether the ranks that should agree do, while the first and the last are meant to differ. */
export function agreesByGroup({ agree, outputs }: Outcome): boolean {
  const [first, last] = [outputs[0], outputs.at(-1)].map((row) => String(row?.slice(0, 64)));
  return agree && first !== last;
}

function conclusion(run: Run): Words {
  const [{ frames, ranks, conclusion }, { text, isWrong }] = [run.recordedRun.recording, verdictOf(run)];
  if (isWrong) return msg`every message has arrived, and the verdict is: ${text}`;
  const most = format.bytes(Math.max(...(frames.at(-1)?.sent.slice(0, ranks) ?? [0])));
  return joined(
    [
      conclusion,
      plural(
        frames.length,
        "It took {0} step, and the busiest rank sent {1}.",
        "It took {0} steps, and the busiest rank sent {1}.",
        most,
      ),
    ],
    " ",
  );
}

/** The caption of a run that is not live. */
export function replayCaption(run: Run): Caption {
  const { algorithmResult, recordedRun, position, racing, state } = run;
  if (run.isOver) return { phase: msg`Done`, text: conclusion(run) };
  if (state === "outdated")
    return { phase: msg`Out of date`, text: msg`nothing runs until the input is corrected.` };
  if (state === "failed") return { phase: msg`Failed`, text: msg`no result is returned.` };
  if (!racing || position.step <= recordedRun.recording.frames.length)
    return captionAt(algorithmResult, position.step);
  const { race, lane } = racing;
  const [own, other] = [lane.seconds, race.lanes.find((each) => each !== lane)?.seconds ?? 0];
  const time = format.seconds(own);
  if (time === format.seconds(other))
    return { phase: msg`Done`, text: msg`it takes ${time}, which is a tie.` };
  if (own < other) return { phase: msg`Done`, text: msg`it finishes first, in ${time}.` };
  return { phase: msg`Done`, text: msg`it finishes second, in ${time}.` };
}
