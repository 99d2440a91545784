import { secondsAt, timeAt } from "./race.js";

const SECONDS_PER_STEP = 1.5;

/** The part of a step during which the clock rests when playing on, so that the eye can catch up. */
const REST = 0.2;

/** A fluent clock takes as long for any run as it does for one of this many steps. */
const FLUENT_STEPS = 24;

/** A race plays for as long as a run of this many steps does, at the least and at the most. */
const RACE_STEPS = [6, 16] as const;

/** The logical clock: which step is shown, and how far its messages have come. */
export class Clock {
  /** 0 before the first step. */
  step = 0;
  /** From 0 to 1 within `step`. */
  progress = 1;
  steps = 0;
  speed = 1;
  isPlaying = false;
  /** Whether a long run plays through several steps a frame, rather than one by one. */
  isFluent = false;
  /** In a race, the modelled second at which each step ends. It then plays evenly in those. */
  stops: number[] | undefined;
  readonly #onTick: () => void;
  #isMoving = false;
  #isAwake = true;
  #rest = 0;
  #frame: number | undefined;
  #lastTime: number | undefined;

  constructor(onTick: () => void) {
    this.#onTick = onTick;
  }

  /** Steps, with the fraction of the one under way. */
  get time(): number {
    return this.step - 1 + this.progress;
  }

  /** Whether a step has ended and the next is not about to start. */
  get isAtRest(): boolean {
    return !this.#isMoving && this.progress === 1;
  }

  /** Moves to a time without pausing. */
  #place(time: number): void {
    const within = Math.min(Math.max(time, 0), this.steps);
    this.step = Math.ceil(within);
    this.progress = within - this.step + 1;
    this.#rest = REST;
  }

  /** Jumps to a time, and stays there. */
  seek(time: number): void {
    this.#place(time);
    this.pause();
  }

  /** Plays the next step, or the rest of one that was paused halfway. */
  next(): void {
    const isHalted = !this.#isMoving && this.progress < 1;
    if (isHalted || this.step === this.steps) {
      this.seek(isHalted ? this.step : this.steps);
      return;
    }
    this.isPlaying = false;
    this.step++;
    this.progress = 0;
    this.#move(true);
  }

  play(): void {
    if (this.time >= this.steps) this.seek(0);
    this.isPlaying = this.steps > 0;
    this.#rest = 0;
    this.#move(this.isPlaying);
  }

  pause(): void {
    this.isPlaying = false;
    this.#move(false);
  }

  /** Off screen the clock stands still and asks for no frames. */
  set isAwake(isAwake: boolean) {
    this.#isAwake = isAwake;
    this.#move(this.#isMoving);
  }

  #move(isMoving: boolean): void {
    this.#isMoving = isMoving;
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    this.#frame = isMoving && this.#isAwake ? requestAnimationFrame(this.#advance) : undefined;
    this.#lastTime = undefined;
    this.#onTick();
  }

  readonly #advance = (now: number): void => {
    // A long gap is a hidden tab, and should not skip steps.
    const elapsed = (Math.min(now - (this.#lastTime ?? now), 250) / 1000 / SECONDS_PER_STEP) * this.speed;
    this.#lastTime = now;
    const { stops } = this;
    if (stops && this.isPlaying) {
      const length = Math.min(Math.max(this.steps, RACE_STEPS[0]), RACE_STEPS[1]);
      const seconds = secondsAt(stops, this) + (elapsed * (stops.at(-1) ?? 0)) / length;
      this.#place(Math.max(this.time, timeAt(stops, seconds)));
    } else if (this.isFluent && this.isPlaying && this.steps > FLUENT_STEPS) {
      this.#place(this.time + (elapsed * this.steps) / FLUENT_STEPS);
    } else if (this.progress < 1) {
      this.progress = Math.min(1, this.progress + elapsed);
      this.#rest = REST;
    } else {
      this.#rest -= elapsed;
    }
    if (this.progress === 1 && (!this.isPlaying || this.step === this.steps)) {
      this.pause();
      return;
    }
    if (this.progress === 1 && this.#rest <= 0) {
      this.step++;
      this.progress = 0;
    }
    this.#frame = requestAnimationFrame(this.#advance);
    this.#onTick();
  };
}
