// What every cell holds at one step of a recording.
import type { Cell, Recording } from "../core/types.js";

export interface CellState {
  cell: Cell;
  isStale: boolean;
  /** Whether the latest step wrote to it. */
  isFresh: boolean;
}

export interface Moment {
  /** By participant; then chunk after chunk, buffer after buffer. Empty and unused cells are missing. */
  cells: (CellState | undefined)[][];
  sent: number[];
}

/** A place on the clock. */
export interface Position {
  step: number;
  progress: number;
  /** Whether the step's capsules stand still on their routes, rather than travel. */
  isAtRest: boolean;
}

/** The share of a step after which its messages have arrived. */
export const ARRIVAL = 0.85;

/** The number of steps whose results show at a place on the clock. */
export function stepsDone({ step, progress }: { step: number; progress: number }): number {
  return progress < ARRIVAL ? step - 1 : step;
}

/** `stepsOf` gives the steps of a participant that is further behind than `steps`. */
export function momentAfter(
  recording: Recording,
  steps: number,
  stepsOf = (_: number): number => steps,
): Moment {
  const chunks = recording.chunkElements.length;
  const cells = recording.buffers.map((buffers) =>
    new Array<CellState | undefined>(buffers * chunks).fill(undefined),
  );
  [recording.start, ...recording.frames.slice(0, steps).map(({ changes }) => changes)].forEach(
    (changes, step) => {
      for (const { participant, buffer, cell, stale } of changes) {
        if (step > stepsOf(participant)) continue;
        const row = cells[participant] ?? [];
        const at = buffer * chunks + cell.chunk;
        const isFresh = step > 0 && step === stepsOf(participant) && !stale;
        row[at] = { cell, isStale: stale, isFresh };
      }
    },
  );
  return {
    cells,
    sent: cells.map((_, participant) => recording.frames[stepsOf(participant) - 1]?.sent[participant] ?? 0),
  };
}
