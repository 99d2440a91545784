import type { Fields } from "../core/fields.js";
import { Clock } from "../model/clock.js";
import { isLive } from "../model/faults.js";
import type { LiveRun } from "../model/live-run.js";
import { raceOf, stepsOf } from "../model/model.js";
import { type Settings, scenarioOf } from "../model/settings.js";
import { speedOf, stepOf } from "../model/view-keys.js";
import type { Transport } from "../views/context.js";
import type { Session } from "./session.js";

interface Host {
  settings(): Settings;
  redraw(): void;
  /** Resolves once the model, or the error, is that of the settings. */
  settled(): Promise<void>;
  onStep(step: number): void;
  /** The user has pressed Play or Pause. */
  onToggle(): void;
  /** The user has asked for a run while the input is wrong. */
  onWrongInput(): void;
}

/** Moves the run on screen: the clock over its recording, or the live Workers. Nothing moves while the input is wrong. */
export class Player implements Transport {
  readonly clock = new Clock(() => this.#onTick());
  live: LiveRun | undefined;
  /** Whether the run is left to the page: nobody has played, paused or stepped it. */
  isUnattended = false;
  readonly #host: Host;
  readonly #session: Session;
  /** Play was pressed and the Workers have not reported yet. */
  #isStarting = false;
  /** The key `step` as the clock last wrote or read it. */
  #shownStep = 0;

  constructor(host: Host, session: Session) {
    [this.#host, this.#session] = [host, session];
  }

  get isPlaying(): boolean {
    return this.#isStarting || this.clock.isPlaying || Boolean(this.live?.isPlaying);
  }

  get isLive(): boolean {
    const { model } = this.#session;
    return isLive(this.#host.settings()) && Boolean(model?.recordedRun) && !model?.compared;
  }

  set isAwake(isAwake: boolean) {
    this.clock.isAwake = isAwake;
    if (this.live) this.live.isAwake = isAwake;
  }

  readonly play = (): Promise<void> => {
    this.isUnattended = false;
    return this.#start();
  };

  /** Plays the run through, unless somebody has taken over. */
  autoplay(): void {
    if (this.isUnattended) void this.#start();
  }

  /** The visitor has done something else, so a run that they did not start stops. */
  takeOver(): void {
    if (this.isUnattended) this.pause();
  }

  async #start(): Promise<void> {
    const session = this.#session;
    this.#isStarting = true;
    this.#host.redraw();
    await this.#host.settled();
    if (this.#isStarting && !session.error && !this.isLive && session.model?.recordedRun)
      session.runOnWorkers();
    // If this fails, the stage of a live run says why.
    const views = this.isLive ? await import("../views/index.js").catch(() => undefined) : undefined;
    await session.settled();
    if (!this.#isStarting) return;
    this.#isStarting = false;
    const preview = this.isLive && session.model?.recordedRun;
    if (session.error ?? session.failure) this.#host.onWrongInput();
    else if (!preview) this.clock.play();
    else if (this.live && !this.live.hasEnded) this.live.isPaused = false;
    else if (views)
      this.live = new views.LiveRun(
        { fields: scenarioOf(this.#host.settings()) },
        preview,
        this.#host.redraw,
      );
    this.#host.redraw();
  }

  readonly pause = (): void => {
    [this.#isStarting, this.isUnattended] = [false, false];
    if (this.live) this.live.isPaused = true;
    this.clock.pause();
  };

  readonly toggle = (): void => {
    if (this.isPlaying) this.pause();
    else void this.play();
    this.#host.onToggle();
  };

  readonly next = (): void => this.#steer(() => this.clock.next());
  readonly previous = (): void => this.seek(this.clock.step - 1);
  readonly seek = (time: number): void => this.#steer(() => this.clock.seek(time));

  /** A live run has no step to go to. */
  #steer(move: () => void): void {
    [this.#isStarting, this.isUnattended] = [false, false];
    if (this.#session.error) this.#host.onWrongInput();
    else if (this.isLive) this.pause();
    else move();
  }

  endLive(): void {
    this.live?.stop();
    this.live = undefined;
  }

  /** Call it before each drawing. */
  follow(): void {
    const [settings, { model, isBehind }, { clock }] = [this.#host.settings(), this.#session, this];
    const sorted = (fields: Fields): string => JSON.stringify(fields.toSorted());
    if (this.live && (!this.isLive || sorted(this.live.fields) !== sorted(scenarioOf(settings))))
      this.endLive();
    clock.speed = speedOf(settings);
    if (this.live) this.live.speed = clock.speed;
    const isMoved = stepOf(settings) !== this.#shownStep;
    // The step is one of the run that is to come, which may be longer than this one.
    if (!model || isBehind) {
      if (isMoved && clock.isPlaying) clock.pause();
      return;
    }
    const [steps, stops] = [stepsOf(model, settings), raceOf(model, settings)?.stops];
    if (isMoved || steps !== clock.steps || stops !== clock.stops) {
      [clock.steps, clock.stops, this.#shownStep] = [steps, stops, stepOf(settings)];
      clock.seek(this.#shownStep);
    }
    clock.isFluent = !model.recordedRun;
    if (clock.isPlaying && (this.#session.error || this.isLive)) clock.pause();
  }

  /** Another model has come. If the last was playing, this one is run and played in its place. */
  onModel(): void {
    const [wasPlaying, { model, error, isBehind }] = [this.clock.isPlaying, this.#session];
    this.follow();
    if (!wasPlaying || error || isBehind || (this.clock.isPlaying && model?.recordedRun?.isPreview === false))
      return;
    this.clock.pause();
    void this.#start();
  }

  #onTick(): void {
    this.#host.redraw();
    const [{ step }, { model, isBehind }] = [this.clock, this.#session];
    if (!model || (step === this.#shownStep && (isBehind || step === stepOf(this.#host.settings())))) return;
    this.#shownStep = step;
    this.#host.onStep(step);
  }
}
