import { LitElement, noChange, type PropertyValues, unsafeCSS } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Outcome } from "../api/results.js";
import { run } from "../api/run.js";
import { withConventions } from "../conventions.js";
import { AsyncTasks } from "../model/async-tasks.js";
import { hasRun, owned, placeOf } from "../model/places.js";
import { restoring, SETTING_KEYS, type Settings, scenarioOf } from "../model/settings.js";
import { sectionOf, stepOf } from "../model/view-keys.js";
import { STYLES } from "../styles/index.js";
import type { Formatter } from "../text/templates.js";
import { app } from "../views/app.js";
import type { Context } from "../views/context.js";
import { reducedMotion } from "../views/still.js";
import { endIdleWorkers } from "../workers/calls.js";
import { Address, isFramed, visitType, wasReloaded } from "./address.js";
import { AutoScroll } from "./auto-scroll.js";
import { contextOf } from "./context.js";
import { Editor } from "./editor.js";
import { Gestures } from "./gestures.js";
import { HostObserver } from "./host-observer.js";
import { handleKey } from "./keys.js";
import { Language } from "./language.js";
import { LazyPanels, prefetch } from "./lazy-panels.js";
import { NO_DIALOG, NO_POPUPS, Opened } from "./opened.js";
import { Player } from "./player.js";
import type { AllreducePlaygroundElement } from "./public.js";
import { Session } from "./session.js";
import { Sizes } from "./sizes.js";
import { TypedFields } from "./typed-fields.js";

/** A click waits no longer than this for the model of what was typed before it. */
const PATIENCE_MS = 300;

/** `<allreduce-playground>`. Its attributes are its whole state. */
export class AllreducePlayground extends LitElement implements AllreducePlaygroundElement {
  static override styles = STYLES.map(unsafeCSS);

  static override get observedAttributes(): string[] {
    // Lit finalises the class, and so its styles, in this getter.
    // biome-ignore lint/complexity/noThisInStatic: it must run for this class, not for LitElement.
    return [...super.observedAttributes, ...SETTING_KEYS];
  }

  readonly #session: Session = new Session(() => {
    this.#player.onModel();
    this.requestUpdate();
  });
  readonly #player: Player = new Player(
    {
      settings: () => this.#completed(owned(this.settings)),
      redraw: () => this.requestUpdate(),
      settled: () => this.#settled(),
      onStep: (step) => this.#onStep(step),
      onToggle: () => this.#editor.address?.write(),
      onWrongInput: () => this.#autoScroll.reveal("[role=alert]"),
    },
    this.#session,
  );
  readonly #editor = new Editor(this);
  readonly #autoScroll = new AutoScroll(this);
  readonly #sizes = new Sizes(this);
  readonly #asyncTasks = new AsyncTasks(this);
  readonly #lazyPanels = new LazyPanels(this);
  readonly #language = new Language();
  readonly #opened = new Opened(this, () => this.#lazyPanels.retry());
  readonly #wasReloaded = wasReloaded();
  #typedFields: TypedFields | undefined;
  #arrivals = 0;
  #runs = new AbortController();
  #isChangeDue = false;

  constructor() {
    super();
    for (const controller of [this.#sizes, this.#asyncTasks, this.#lazyPanels, this.#autoScroll])
      this.addController(controller);
    const onVisible = (isVisible: boolean): void => {
      this.#player.isAwake = isVisible;
    };
    this.addController(new HostObserver(this, { onVisible, onLeft: () => this.pause() }));
    this.addEventListener("keydown", this.#onKey);
  }

  get ready(): Promise<void> {
    return (async () => {
      // A view that has just loaded may set the scenario, or ask for another view or an answer.
      const pending = () => [
        this.#lazyPanels.loaded,
        this.#language.loaded,
        this.#typedFields?.pressed,
        this.#asyncTasks.answered,
        this.#lazyPanels.opened(sectionOf(this.settings))?.settled,
      ];
      let awaited: unknown[];
      do {
        await this.#settled();
        await this.updateComplete;
        awaited = pending();
        await Promise.all(awaited);
        await this.#settled();
        while (!(await this.updateComplete));
      } while (pending().some((each, index) => each !== awaited[index]));
    })();
  }

  get step(): number {
    return this.#session.model ? this.#player.clock.step : stepOf(this.settings);
  }

  set step(step: number) {
    this.pause();
    this.setAttribute("step", String(step));
    if (this.#session.model && !this.#session.isBehind) this.#player.clock.seek(stepOf(this.settings));
  }

  get steps(): number {
    return this.#player.clock.steps;
  }

  get playing(): boolean {
    return this.#player.isPlaying;
  }

  get error(): Error | null {
    return this.#session.error ?? this.#session.failure ?? this.#player.live?.error ?? null;
  }

  get settings(): Settings {
    return Object.fromEntries(
      SETTING_KEYS.filter((key) => this.hasAttribute(key)).map((key) => [key, this.getAttribute(key)]),
    );
  }

  /** The templates that this element draws show their texts through it. */
  get formatter(): Formatter {
    return this.#language.formatter;
  }

  play(): Promise<void> {
    return this.#player.play();
  }

  pause(): void {
    this.#player.pause();
  }

  run(): Promise<Outcome> {
    return run(Object.fromEntries(scenarioOf(this.#completed(this.settings))), { signal: this.#runs.signal });
  }

  replaceSettings(settings: Settings): void {
    this.pause();
    this.#editor.apply(restoring(settings, SETTING_KEYS));
    this.#editor.forget();
    this.#session.leave();
    this.#arrivals++;
    this.#opened.show({ ...NO_POPUPS, problem: null });
  }

  override connectedCallback(): void {
    if (this.hasAttribute("full-page")) {
      document.addEventListener("keydown", this.#onKey);
      for (const type of ["pointermove", "pointerdown", "focusin"])
        this.addEventListener(type, prefetch, { once: true });
      this.#editor.savedPlaces.isStored = !isFramed();
      this.#editor.address ??= new Address(this, (settings, replaced) => {
        this.replaceSettings(settings);
        if (replaced) this.#editor.savedPlaces.restore(replaced);
        this.#player.endLive();
        this.#opened.show(NO_DIALOG);
        if (this.#editor.address?.isBare) this.#welcome();
      });
      this.addController(this.#editor.address);
    }
    super.connectedCallback();
    this.#editor.gestures ??= new Gestures(this.renderRoot);
    this.#typedFields ??= new TypedFields(this.renderRoot, () => this.#entered());
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    document.removeEventListener("keydown", this.#onKey);
    this.#session.stop();
    this.#stopWork();
    this.#runs.abort();
    this.#runs = new AbortController();
    endIdleWorkers();
  }

  override attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    if (name !== "step") {
      this.#player.takeOver();
      this.#announceChange();
      this.#lazyPanels.retry();
    }
    this.requestUpdate();
  }

  protected override willUpdate(): void {
    if (this.#editor.address?.reading) return;
    const settings = owned(this.settings);
    if (this.isConnected) this.#session.follow(this.#completed(settings));
    this.#session.objection = this.#lazyPanels.opened(sectionOf(settings))?.objection;
    if (this.#editor.savedPlaces.follow(settings)) {
      this.#stopWork();
      this.#opened.closeAll();
    }
    this.#opened.follow(settings, this.#session.model);
    this.#language.follow(this, settings.language);
    this.#player.follow();
  }

  protected override update(changed: PropertyValues): void {
    withConventions(this.settings, () => super.update(changed));
  }

  protected override render(): unknown {
    // Views keep what they have drawn until its data changes, which another language is not.
    const drawing = keyed(this.formatter, app(this.#context()));
    return this.#lazyPanels.isHolding ? noChange : drawing;
  }

  /** With the keys that the open place implies. */
  #completed(settings: Settings): Settings {
    const panel = this.#lazyPanels.opened(sectionOf(settings));
    return { ...settings, ...panel?.implied?.(settings, this.#session.model) };
  }

  #context(): Context {
    return contextOf({
      element: this,
      session: this.#session,
      player: this.#player,
      editor: this.#editor,
      autoScroll: this.#autoScroll,
      sizes: this.#sizes,
      asyncTasks: this.#asyncTasks,
      lazyPanels: this.#lazyPanels,
      language: this.#language,
      opened: this.#opened,
      arrivals: () => this.#arrivals,
      wasReloaded: this.#wasReloaded,
      settled: () => this.#settled(),
    });
  }

  /** The bare page plays by itself once its first picture is drawn, but not for a visitor who comes back to it. */
  #welcome(): void {
    this.#player.isUnattended = true;
    if (this.#arrivals === 1 && visitType() !== "back_forward" && !reducedMotion.matches)
      void this.ready.then(() => this.#player.autoplay());
  }

  async #settled(): Promise<void> {
    await this.#editor.address?.reading;
    await this.updateComplete;
    await this.#session.settled();
  }

  async #entered(): Promise<void> {
    // A diagnosis has to end before its answers are in the settings.
    if (sectionOf(this.settings) === "cluster") await this.#lazyPanels.opened("cluster")?.settled;
    await Promise.race([this.#settled(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
    await this.updateComplete;
  }

  #stopWork(): void {
    this.pause();
    this.#player.endLive();
    this.#opened.cancelRuns();
  }

  readonly #onKey = (event: KeyboardEvent): void => {
    if (event.key === "Escape")
      this.#opened.escape(event, this.settings, () =>
        this.#editor.change(placeOf(this.settings), { trace: null }),
      );
    // The other places are scrolled with these keys, and each figure of a lesson has a clock of its own.
    else if (hasRun(placeOf(this.settings))) handleKey(event, this.#player);
  };

  /** One `change` for all the attributes that were set together, and none for the first ones. */
  #announceChange(): void {
    if (this.#isChangeDue || !this.hasUpdated) return;
    this.#isChangeDue = true;
    queueMicrotask(() => {
      this.#isChangeDue = false;
      this.#editor.address?.write();
      this.dispatchEvent(new CustomEvent("change", { bubbles: true, detail: this.settings }));
    });
  }

  #onStep(step: number): void {
    this.#editor.apply({ step: step > 0 ? String(step) : null });
    if (!this.#player.isUnattended) this.#editor.address?.write();
    this.dispatchEvent(new CustomEvent("step", { bubbles: true, detail: { step, steps: this.steps } }));
  }
}
