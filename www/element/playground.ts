import { LitElement, noChange, type PropertyValues, unsafeCSS } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Outcome } from "../api/results.js";
import { run } from "../api/run.js";
import { withConventions } from "../conventions.js";
import { AsyncTasks } from "../model/async-tasks.js";
import type { Model } from "../model/model.js";
import { hasRun, owned, placeOf } from "../model/places.js";
import { restoring, SETTING_KEYS, type Settings, scenarioOf } from "../model/settings.js";
import { hiddenOf, sectionOf, stepOf, viewProblem } from "../model/view-keys.js";
import { STYLES } from "../styles/index.js";
import type { Formatter } from "../text/templates.js";
import { app } from "../views/app.js";
import type { ChoiceState, Context, Transient } from "../views/context.js";
import { reducedMotion } from "../views/still.js";
import { endIdleWorkers } from "../workers/calls.js";
import { Address, isFramed, visitType, wasReloaded } from "./address.js";
import { AutoScroll } from "./auto-scroll.js";
import { Editor } from "./editor.js";
import { Gestures } from "./gestures.js";
import { HostObserver } from "./host-observer.js";
import { handleKey } from "./keys.js";
import { Language } from "./language.js";
import { LazyPanels, prefetch } from "./lazy-panels.js";
import { Player } from "./player.js";
import type { AllreducePlaygroundElement } from "./public.js";
import { Session } from "./session.js";
import { Sizes } from "./sizes.js";

const NO_POPUPS = { inspected: null, selected: null };
const NO_DIALOG = { dialog: null, outcome: null };
const NOTHING_OPEN: Transient = {
  ...NO_POPUPS,
  ...NO_DIALOG,
  isMoreOpen: false,
  problem: null,
  timing: null,
  measuring: null,
};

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
  readonly #wasReloaded = wasReloaded();
  #transient = NOTHING_OPEN;
  /** The network that the popups are about. */
  #network = "";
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
    this.#show({ ...NO_POPUPS, problem: null });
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
        this.#show(NO_DIALOG);
        if (this.#editor.address?.isBare) this.#welcome();
      });
      this.addController(this.#editor.address);
    }
    super.connectedCallback();
    this.#editor.gestures ??= new Gestures(this.renderRoot);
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
      this.#transient = NOTHING_OPEN;
    }
    const network = JSON.stringify([settings.topology, settings.preset, this.#session.model?.cost.ranks]);
    if (network !== this.#network) this.#transient = { ...this.#transient, ...NO_POPUPS };
    this.#network = network;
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
    const [settings, session, player, editor] = [
      owned(this.settings),
      this.#session,
      this.#player,
      this.#editor,
    ];
    const [hidden, place, { address }] = [hiddenOf(settings), placeOf(settings), editor];
    const shows = (control: string): boolean => !hidden.includes(control);
    const now = (): ChoiceState => ({ settings: this.settings, model: session.model as Model, shows });
    return {
      settings,
      language: this.#language.code,
      formatter: this.formatter,
      model: session.model,
      error:
        session.error ??
        session.failure ??
        address?.error ??
        viewProblem(settings) ??
        // These do not keep the playground from starting.
        (session.model && (this.#language.error ?? this.#lazyPanels.error)) ??
        null,
      isOutdated: session.error !== null,
      failure: session.failure,
      isBehind: session.isBehind,
      isForeign: session.isForeign,
      pythonShare: session.pythonShare,
      synthesisShare: session.synthesisShare,
      modelSettings: session.modelSettings,
      clock: player.clock,
      live: player.isLive ? { run: player.live } : undefined,
      inject: (fault, isInstant) => this.#inject(fault, isInstant),
      isPlaying: this.playing,
      isFullPage: address !== undefined,
      isWelcome: Boolean(address?.isBare),
      isUntouched: player.isUnattended,
      isReloaded: address?.isReloaded ?? (this.#arrivals === 0 && this.#wasReloaded),
      isPreview: this.hasAttribute("data-preview"),
      arrivals: this.#arrivals,
      transport: player,
      transient: this.#transient,
      decision: editor.decision,
      shows,
      sizeOf: (part) => this.#sizes.of(part),
      asyncTask: (task, options) =>
        this.isConnected
          ? this.#asyncTasks.ask(task, {
              isHeavy: !session.model?.recordedRun,
              isViewDue: this.#lazyPanels.isViewDue,
              ...options,
            })
          : undefined,
      lazyPanel: (name) => this.#lazyPanels.get(name),
      views: () => this.#lazyPanels.views(),
      change: (changes) => editor.change(place, changes),
      amend: (changes) => editor.change(place, changes, true),
      choose: (asked, changesFor) => editor.choose(now(), asked, changesFor, session.isBehind),
      go: (other, own) => {
        this.pause();
        editor.go(now(), other, own);
      },
      current: () => this.#current(),
      show: (transient) => {
        player.takeOver();
        this.#show(transient);
      },
      retry: () => {
        session.stop();
        this.#lazyPanels.retry();
        this.requestUpdate();
      },
      reveal: (selector) => this.#autoScroll.reveal(selector),
      focus: (selector, isRevealed) => void this.#focus(selector, isRevealed),
    };
  }

  /** The bare page plays by itself once its first picture is drawn, but not for a visitor who comes back to it. */
  #welcome(): void {
    this.#player.isUnattended = true;
    if (this.#arrivals === 1 && visitType() !== "back_forward" && !reducedMotion.matches)
      void this.ready.then(() => this.#player.autoplay());
  }

  async #focus(selector: string, isRevealed = false): Promise<void> {
    await this.ready;
    // The user may have moved on meanwhile.
    if (document.activeElement !== document.body) return;
    const controls = [...this.renderRoot.querySelectorAll<HTMLElement>(selector)];
    controls.find(({ offsetWidth }) => offsetWidth > 0)?.focus({ preventScroll: true });
    if (isRevealed) this.#autoScroll.reveal(selector);
  }

  #show(transient: Partial<Transient>): void {
    if (transient.isMoreOpen || transient.dialog) this.#lazyPanels.retry();
    this.#transient = { ...this.#transient, ...transient };
    this.requestUpdate();
  }

  async #settled(): Promise<void> {
    await this.#editor.address?.reading;
    await this.updateComplete;
    await this.#session.settled();
  }

  async #current(): Promise<Context | undefined> {
    // A tap on a button does not always take the focus from a field, which is when its text counts.
    const focused = (this.renderRoot as ShadowRoot).activeElement;
    if (focused instanceof HTMLInputElement) focused.blur();
    await this.#settled();
    if (this.#session.error) this.#autoScroll.reveal("[role=alert]");
    return this.#session.error ? undefined : this.#context();
  }

  /** Adds a fault to the link. It happens at once if it can, and else in a new run. */
  #inject(fault: string, isInstant: boolean): void {
    const all = [this.settings.fault?.trim(), fault].filter(Boolean).join(" ");
    if (isInstant) this.#player.live?.inject(fault, all);
    this.#editor.change(placeOf(this.settings), { fault: all, mode: "live" });
    void this.play();
  }

  #stopWork(): void {
    this.pause();
    this.#player.endLive();
    this.#transient.timing?.cancel();
    this.#transient.measuring?.cancel();
  }

  readonly #onKey = (event: KeyboardEvent): void => {
    if (event.key === "Escape") this.#closePopups(event);
    // The other places are scrolled with these keys, and each figure of a lesson has a clock of its own.
    else if (hasRun(placeOf(this.settings))) handleKey(event, this.#player);
  };

  #closePopups(event: KeyboardEvent): void {
    const [{ inspected, selected, dialog }, root] = [this.#transient, this.renderRoot];
    const menu = root.querySelector<HTMLDetailsElement>(".menu[open]");
    const isOpen = Boolean(menu || selected || inspected !== null);
    const isTraced = Boolean(this.settings.trace) && !hiddenOf(this.settings).includes("trace");
    if (dialog || !(isOpen || isTraced)) return;
    // A slide deck and a dialog each have a use of their own for this key.
    event.stopPropagation();
    event.preventDefault();
    menu?.removeAttribute("open");
    (menu ?? root)
      .querySelector<HTMLElement>(menu ? "summary" : ".stage .picture, .run-panel .scrolls")
      ?.focus({ preventScroll: true });
    if (!isOpen) this.#editor.change(placeOf(this.settings), { trace: null });
    this.#show(NO_POPUPS);
  }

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
