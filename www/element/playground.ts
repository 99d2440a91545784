import { LitElement, unsafeCSS } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { run } from "../api/run.js";
import { adoptConventions } from "../conventions.js";
import type { Fields } from "../core/fields.js";
import { Clock } from "../model/clock.js";
import { isLive } from "../model/faults.js";
import { LiveRun } from "../model/live-run.js";
import { stepsOf } from "../model/model.js";
import { type Changes, SETTING_KEYS, type Settings, scenarioOf } from "../model/settings.js";
import { Studies } from "../model/studies.js";
import { hiddenOf, sectionOf, speedOf, stepOf, viewProblem } from "../model/view-keys.js";
import { STYLES } from "../styles/index.js";
import { app } from "../views/app.js";
import type { Context, Transient, Transport } from "../views/context.js";
import type { Outcome } from "../workers/outcome.js";
import { endIdleWorkers } from "../workers/pool.js";
import { Address } from "./address.js";
import { handleKey } from "./keys.js";
import { Language } from "./language.js";
import type { AllreducePlaygroundElement } from "./public.js";
import { Rooms } from "./rooms.js";
import { Session } from "./session.js";
import { Sizes } from "./sizes.js";
import { Surroundings } from "./surroundings.js";

/** `<allreduce-playground>`. Its attributes are its whole state. */
export class AllreducePlayground extends LitElement implements AllreducePlaygroundElement {
  static override styles = STYLES.map(unsafeCSS);

  static override get observedAttributes(): string[] {
    // Lit finalises the class, and so its styles, in this getter.
    // biome-ignore lint/complexity/noThisInStatic: it must run for this class, not for LitElement.
    return [...super.observedAttributes, ...SETTING_KEYS];
  }

  readonly #session = new Session(() => this.#onModel());
  readonly #clock = new Clock(() => this.#onTick());
  readonly #sizes = new Sizes(this);
  readonly #studies = new Studies(this);
  readonly #rooms = new Rooms(this);
  readonly #language = new Language();
  #address: Address | undefined;
  #transient: Transient = {
    isMoreOpen: false,
    inspected: null,
    selected: null,
    problem: null,
    dialog: null,
    outcome: null,
    embedding: null,
    timing: null,
    measuring: null,
  };
  #live: LiveRun | undefined;
  #runs = new AbortController();
  /** Play was pressed and the Workers have not reported yet. */
  #isStarting = false;
  /** The `step` attribute as the clock last wrote or read it. */
  #shownStep = 0;

  readonly #transport: Transport = {
    play: () => void this.play(),
    toggle: () => (this.playing ? this.pause() : void this.play()),
    pause: () => this.pause(),
    next: () => this.#steer(() => this.#clock.next()),
    previous: () => this.#steer(() => this.#clock.seek(this.#clock.step - 1)),
    seek: (time) => this.#steer(() => this.#clock.seek(time)),
  };

  constructor() {
    super();
    this.addController(this.#sizes);
    this.addController(this.#studies);
    this.addController(this.#rooms);
    const onVisible = (isVisible: boolean): void => {
      this.#clock.isAwake = isVisible;
      if (this.#live) this.#live.isAwake = isVisible;
    };
    this.addController(new Surroundings(this, { onVisible, onLeft: () => this.pause() }));
    this.addEventListener("keydown", this.#onKey);
  }

  get ready(): Promise<void> {
    return (async () => {
      await this.#settled();
      await this.updateComplete;
      // A view that has just loaded may set the scenario.
      await Promise.all([this.#rooms.loaded, this.#language.loaded]);
      await this.updateComplete;
      await this.#settled();
      while (!(await this.updateComplete));
    })();
  }

  get step(): number {
    return this.#session.model ? this.#clock.step : this.#wantedStep();
  }

  set step(step: number) {
    this.pause();
    this.setAttribute("step", String(step));
    if (this.#session.model) this.#clock.seek(this.#wantedStep());
  }

  get steps(): number {
    return this.#clock.steps;
  }

  get playing(): boolean {
    return this.#isStarting || this.#clock.isPlaying || Boolean(this.#live?.isPlaying);
  }

  get error(): Error | null {
    return this.#session.error ?? this.#live?.error ?? null;
  }

  get settings(): Settings {
    return Object.fromEntries(
      SETTING_KEYS.filter((key) => this.hasAttribute(key)).map((key) => [key, this.getAttribute(key)]),
    );
  }

  async play(): Promise<void> {
    this.#isStarting = true;
    this.requestUpdate();
    await this.#settled();
    if (this.#isStarting && this.#isLive) return this.#playLive();
    if (this.#isStarting && this.#session.model?.take) this.#session.runOnWorkers();
    await this.#session.settled();
    if (!this.#isStarting) return;
    this.#isStarting = false;
    this.#clock.play();
  }

  pause(): void {
    this.#steer(() => this.#clock.pause());
  }

  get #isLive(): boolean {
    const { model } = this.#session;
    return isLive(this.settings) && Boolean(model?.take) && !model?.compared;
  }

  #playLive(): void {
    this.#clock.pause();
    if (this.#live && !this.#live.hasEnded) this.#live.isPaused = false;
    else this.#live = new LiveRun(scenarioOf(this.settings), () => this.requestUpdate());
    this.#isStarting = false;
    this.requestUpdate();
  }

  /** Adds a fault to the link. It happens at once if it can, and else in a new run. */
  #harm(fault: string, isInstant: boolean): void {
    const all = [this.settings.fault?.trim(), fault].filter(Boolean).join(" ");
    if (isInstant) this.#live?.harm(fault, all);
    this.#apply({ fault: all, mode: "live" });
    void this.play();
  }

  #endLive(): void {
    this.#live?.stop();
    this.#live = undefined;
  }

  run(): Promise<Outcome> {
    return run(Object.fromEntries(scenarioOf(this.settings)), { signal: this.#runs.signal });
  }

  replaceSettings(settings: Settings): void {
    this.pause();
    this.#apply(Object.fromEntries(SETTING_KEYS.map((key) => [key, settings[key] ?? null])));
    this.requestUpdate();
  }

  override connectedCallback(): void {
    if (this.hasAttribute("full-page")) {
      document.addEventListener("keydown", this.#onKey);
      this.#address ??= new Address(this);
      this.addController(this.#address);
    }
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    document.removeEventListener("keydown", this.#onKey);
    this.pause();
    this.#session.stop();
    this.#endLive();
    this.#transient.timing?.cancel();
    this.#transient.measuring?.cancel();
    this.#runs.abort();
    this.#runs = new AbortController();
    endIdleWorkers();
  }

  override attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    if (name !== "step") this.#announceChange();
    this.requestUpdate();
  }

  protected override willUpdate(): void {
    const { settings } = this;
    if (this.isConnected) this.#session.follow(settings);
    this.#language.follow(this, settings.language);
    adoptConventions(settings, this.#language.translator);
    this.#clock.speed = speedOf(settings);
    const sorted = (fields: Fields): string => JSON.stringify(fields.toSorted());
    if (this.#live && (!isLive(settings) || sorted(this.#live.fields) !== sorted(scenarioOf(settings))))
      this.#endLive();
    if (this.#live) this.#live.speed = this.#clock.speed;
    if (this.#session.model && this.#wantedStep() !== this.#shownStep) {
      this.#shownStep = this.#wantedStep();
      this.#clock.seek(this.#shownStep);
    }
  }

  protected override render(): unknown {
    const { settings } = this;
    const hidden = hiddenOf(settings);
    const context: Context = {
      settings,
      model: this.#session.model,
      error:
        this.#session.error ?? this.#address?.error ?? viewProblem(settings) ?? this.#language.error ?? null,
      isBehind: this.#session.isBehind,
      clock: this.#clock,
      live: this.#isLive ? { run: this.#live } : undefined,
      harm: (fault, isInstant) => this.#harm(fault, isInstant),
      isPlaying: this.playing,
      isFullPage: this.#address !== undefined,
      transport: this.#transport,
      transient: this.#transient,
      shows: (control) => !hidden.includes(control),
      sizeOf: (part) => this.#sizes.of(part),
      study: (task, manner) =>
        this.isConnected
          ? this.#studies.ask(task, { isHeavy: !this.#session.model?.take, ...manner })
          : undefined,
      room: (name) => this.#rooms.get(name),
      change: (changes) => this.#apply(changes),
      show: (transient) => {
        this.#transient = { ...this.#transient, ...transient };
        this.requestUpdate();
      },
    };
    // Views keep what they have drawn until its data changes, which another language is not.
    return keyed(this.#language.translator, app(context));
  }

  async #settled(): Promise<void> {
    await this.updateComplete;
    await this.#session.settled();
  }

  #wantedStep(): number {
    return stepOf({ step: this.getAttribute("step") ?? "" });
  }

  #apply(changes: Changes): void {
    for (const [key, value] of Object.entries(changes)) {
      if (value === null) this.removeAttribute(key);
      else this.setAttribute(key, value);
    }
  }

  #steer(move: () => void): void {
    this.#isStarting = false;
    if (this.#live) this.#live.isPaused = true;
    move();
  }

  readonly #onKey = (event: KeyboardEvent): void => {
    // A lesson is scrolled with these keys, and each of its figures has a clock of its own.
    if (sectionOf(this.settings) !== "lessons") handleKey(event, this.#transport);
  };

  #isChangeDue = false;

  /** One `change` for all the attributes that were set together, and none for the first ones. */
  #announceChange(): void {
    if (this.#isChangeDue || !this.hasUpdated) return;
    this.#isChangeDue = true;
    queueMicrotask(() => {
      this.#isChangeDue = false;
      this.#address?.write();
      this.dispatchEvent(new CustomEvent("change", { bubbles: true, detail: this.settings }));
    });
  }

  #onModel(): void {
    const { model } = this.#session;
    const [take, steps] = [model?.take, model ? stepsOf(model) : 0];
    const wasPlaying = this.#clock.isPlaying;
    this.#clock.isFluent = !take;
    if (model && (steps !== this.#clock.steps || this.#wantedStep() !== this.#clock.step)) {
      this.#clock.steps = steps;
      this.#clock.seek(this.#wantedStep());
    }
    if (wasPlaying && (!take || take.isPreview) && !this.#session.error) {
      this.#clock.pause();
      void this.play();
    }
    this.requestUpdate();
  }

  #onTick(): void {
    this.requestUpdate();
    const { step } = this.#clock;
    if (!this.#session.model || (step === this.#shownStep && step === this.#wantedStep())) return;
    this.#shownStep = step;
    this.#apply({ step: step > 0 ? String(step) : null });
    this.#address?.write();
    this.dispatchEvent(new CustomEvent("step", { bubbles: true, detail: { step, steps: this.steps } }));
  }
}
