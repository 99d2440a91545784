// Two algorithms on one clock of modelled seconds.
import type { Timetable } from "../core/types.js";

export interface Lane extends Timetable {
  /** When the last participant has ended each step. */
  ends: number[];
}

export interface Race {
  lanes: Lane[];
  /** Where the clock rests: at the end of each step of the first algorithm, and then of the other's that are left. */
  stops: number[];
}

/** Times that differ by less than this share are one moment, reached by other sums. */
const SAME = 1e-9;

export const hasPassed = (moment: number, seconds: number): boolean => moment <= seconds * (1 + SAME);

/** None where nothing takes any time. */
export function raceBetween(timetables: Timetable[]): Race | undefined {
  const lanes = timetables.map((timetable) => {
    const { stepEnds } = timetable;
    const ends = (stepEnds[0] ?? []).map((_, tick) => Math.max(...stepEnds.map((own) => own[tick] ?? 0)));
    return { ...timetable, ends };
  });
  const [own = [], other = []] = lanes.map(({ ends }) => ends);
  const stops = [...own, ...other.filter((end) => !hasPassed(end, own.at(-1) ?? 0))];
  return stops.at(-1) ? { lanes, stops } : undefined;
}

export function secondsAt(stops: number[], { step, progress }: { step: number; progress: number }): number {
  const [start = 0, end = 0] = [stops[step - 2], stops[step - 1]];
  return start + (end - start) * progress;
}

/** Steps, with the fraction of the one under way. */
export function timeAt(stops: number[], seconds: number): number {
  const step = stops.findIndex((end) => end > seconds);
  const [start = 0, end = 0] = [stops[step - 1], stops[step]];
  return step < 0 ? stops.length : step + (seconds - start) / (end - start);
}
