import { type AllreduceError, toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import { type Prepared, withoutKeys } from "../core/prepared.js";
import type { RankStatus } from "../core/types.js";
import { record } from "../workers/dispatch.js";
import { prepare } from "../workers/prepare.js";
import type { Controls, RunObserver, Transit } from "../workers/protocol.js";
import { type RecordedRun, recordedRunFrom } from "./model.js";

/** The seconds that a message takes at normal speed. */
const PACE = 1.3;

/** A run on Workers that is slowed to watching speed, as its ranks report it. */
export class LiveRun implements RunObserver {
  readonly statuses: RankStatus[] = [];
  readonly transits = new Set<Transit>();
  readonly lost: Transit[] = [];
  /** One of these is set when it has ended. */
  recordedRun: RecordedRun | undefined;
  error: AllreduceError | undefined;
  readonly ended: Promise<unknown>;
  speed = 1;
  /** The scenario as it stands, with the faults that were added on the way. */
  fields: Fields;
  readonly #onChange: (() => void) | undefined;
  readonly #stop = new AbortController();
  #controls: Controls | undefined;
  #isPaused = false;
  #isAwake = true;
  #frame = 0;

  /** `scenario` is prepared here if it has not been. Without `onChange` nobody watches, so it runs at full speed. `preview` is the same scenario without faults. */
  constructor(scenario: Prepared, preview: RecordedRun, onChange?: () => void) {
    this.fields = scenario.fields;
    this.#onChange = onChange;
    const once = withoutKeys(scenario, ["repeat"]);
    const { signal } = this.#stop;
    // Ranks that are stuck end with an error, so there is nothing to record.
    this.ended = (once.attachments ? Promise.resolve(once) : prepare(once.fields, signal))
      .then((prepared) =>
        record(
          { ...prepared, defaults: preview.scenario.defaults ?? "api" },
          { observer: this, signal, isRecorded: !preview.isStuck },
        ),
      )
      .then(
        (runData) => {
          this.recordedRun = recordedRunFrom(
            { ...runData, recording: runData.recording ?? preview.recording },
            preview.scenario,
            false,
          );
        },
        (thrown) => Object.assign(this, { error: toError(thrown) }),
      )
      .finally(() => {
        this.transits.clear();
        this.#follow();
      });
  }

  get hasEnded(): boolean {
    return Boolean(this.recordedRun ?? this.error);
  }

  get isPlaying(): boolean {
    return !this.hasEnded && !this.#isPaused;
  }

  set isPaused(isPaused: boolean) {
    this.#isPaused = isPaused;
    this.#follow();
  }

  /** Off screen it stands still and asks for no frames. */
  set isAwake(isAwake: boolean) {
    this.#isAwake = isAwake;
    this.#follow();
  }

  /** How far a message has come, from 0 to 1. */
  progressOf({ sentAt, dueAt }: Transit): number {
    return Math.min(1, ((this.#controls?.now() ?? 0) - sentAt) / (dueAt - sentAt || 1));
  }

  /** Has a fault happen now, if the run is under way. `all` is the scenario's faults with it. */
  inject(fault: string, all: string): boolean {
    if (!this.#controls || this.hasEnded) return false;
    this.#controls.inject(fault);
    this.fields = [...this.fields.filter(([key]) => key !== "fault"), ["fault", all]];
    return true;
  }

  stop(): void {
    this.#stop.abort();
    cancelAnimationFrame(this.#frame);
  }

  pace(): number {
    return this.#onChange ? PACE / this.speed : 0;
  }

  onStart(controls: Controls): void {
    this.#controls = controls;
    this.#follow();
  }

  onStatus(status: RankStatus): void {
    this.statuses[status.participant] = status;
    this.#onChange?.();
  }

  onTransit(transit: Transit): void {
    this.transits.add(transit);
  }

  onLanding(transit: Transit, isLost: boolean): void {
    this.transits.delete(transit);
    if (isLost) this.lost.push(transit);
  }

  readonly #follow = (): void => {
    const isMoving = this.isPlaying && this.#isAwake && !this.#stop.signal.aborted;
    if (!this.#onChange) return;
    this.#controls?.hold(!isMoving);
    cancelAnimationFrame(this.#frame);
    if (isMoving) this.#frame = requestAnimationFrame(this.#draw);
    this.#onChange();
  };

  readonly #draw = (): void => {
    this.#frame = requestAnimationFrame(this.#draw);
    this.#onChange?.();
  };
}
