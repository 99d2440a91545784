import { type AllreduceError, toError } from "../core/errors.js";
import type { Fields } from "../core/fields.js";
import type { Standing } from "../core/types.js";
import { record } from "../workers/dispatch.js";
import { type Outcome, toOutcome } from "../workers/outcome.js";
import { prepare } from "../workers/prepare.js";
import type { Controls, Transit, Watcher } from "../workers/protocol.js";

/** The seconds that a message takes at normal speed. */
const PACE = 1.3;

/** A run on Workers that is slowed to watching speed, as its ranks report it. */
export class LiveRun implements Watcher {
  readonly standings: Standing[] = [];
  readonly transits = new Set<Transit>();
  readonly lost: Transit[] = [];
  /** One of these is set when it has ended. */
  outcome: Outcome | undefined;
  error: AllreduceError | undefined;
  speed = 1;
  /** The scenario as it stands, with the faults that were added on the way. */
  fields: Fields;
  readonly #onChange: () => void;
  readonly #stop = new AbortController();
  #controls: Controls | undefined;
  #isPaused = false;
  #isAwake = true;
  #frame = 0;

  constructor(fields: Fields, onChange: () => void) {
    this.fields = fields;
    this.#onChange = onChange;
    const once = fields.filter(([key]) => key !== "repeat");
    prepare(once, this.#stop.signal)
      .then((prepared) => record(prepared, { watcher: this, signal: this.#stop.signal }))
      .then(
        (recording) => Object.assign(this, { outcome: toOutcome(recording) }),
        (thrown) => Object.assign(this, { error: toError(thrown) }),
      )
      .finally(() => {
        this.transits.clear();
        this.#follow();
      });
  }

  get hasEnded(): boolean {
    return Boolean(this.outcome ?? this.error);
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
  harm(fault: string, all: string): boolean {
    if (!this.#controls || this.hasEnded) return false;
    this.#controls.harm(fault);
    this.fields = [...this.fields.filter(([key]) => key !== "fault"), ["fault", all]];
    return true;
  }

  stop(): void {
    this.#stop.abort();
    cancelAnimationFrame(this.#frame);
  }

  pace(): number {
    return PACE / this.speed;
  }

  onStart(controls: Controls): void {
    this.#controls = controls;
    this.#follow();
  }

  onStanding(standing: Standing): void {
    this.standings[standing.participant] = standing;
    this.#onChange();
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
    this.#controls?.hold(!isMoving);
    cancelAnimationFrame(this.#frame);
    if (isMoving) this.#frame = requestAnimationFrame(this.#draw);
    this.#onChange();
  };

  readonly #draw = (): void => {
    this.#frame = requestAnimationFrame(this.#draw);
    this.#onChange();
  };
}
