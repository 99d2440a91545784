// What the element hands to its views: its state to draw, and the actions that they may take.
import type { ReactiveElement } from "lit";
import type { AsyncTasks } from "../model/async-tasks.js";
import type { Model } from "../model/model.js";
import { owned, placeOf } from "../model/places.js";
import { hiddenOf, viewProblem } from "../model/view-keys.js";
import type { ChoiceState, Context } from "../views/context.js";
import type { AutoScroll } from "./auto-scroll.js";
import type { Editor } from "./editor.js";
import type { Language } from "./language.js";
import type { LazyPanels } from "./lazy-panels.js";
import type { Opened } from "./opened.js";
import type { Player } from "./player.js";
import type { AllreducePlaygroundElement } from "./public.js";
import type { Session } from "./session.js";
import type { Sizes } from "./sizes.js";

interface Parts {
  element: ReactiveElement & AllreducePlaygroundElement;
  session: Session;
  player: Player;
  editor: Editor;
  autoScroll: AutoScroll;
  sizes: Sizes;
  asyncTasks: AsyncTasks;
  lazyPanels: LazyPanels;
  language: Language;
  opened: Opened;
  wasReloaded: boolean;
  arrivals(): number;
  settled(): Promise<void>;
}

export function contextOf(parts: Parts): Context {
  const { element, session, player, editor, autoScroll, sizes, asyncTasks, lazyPanels, language, opened } =
    parts;
  const [settings, arrivals] = [owned(element.settings), parts.arrivals()];
  const [hidden, place, { address }] = [hiddenOf(settings), placeOf(settings), editor];
  const shows = (control: string): boolean => !hidden.includes(control);
  const now = (): ChoiceState => ({ settings: element.settings, model: session.model as Model, shows });
  return {
    settings,
    language: language.code,
    formatter: language.formatter,
    model: session.model,
    error:
      session.error ??
      session.failure ??
      address?.error ??
      viewProblem(settings) ??
      // These do not keep the playground from starting.
      (session.model && (language.error ?? lazyPanels.error)) ??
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
    inject: (fault, isInstant) => inject(parts, fault, isInstant),
    isPlaying: element.playing,
    isFullPage: address !== undefined,
    isWelcome: Boolean(address?.isBare),
    isUntouched: player.isUnattended,
    isReloaded: address?.isReloaded ?? (arrivals === 0 && parts.wasReloaded),
    isPreview: element.hasAttribute("data-preview"),
    arrivals,
    transport: player,
    transient: opened.transient,
    decision: editor.decision,
    shows,
    sizeOf: (part) => sizes.of(part),
    asyncTask: (task, options) =>
      element.isConnected
        ? asyncTasks.ask(task, {
            isHeavy: !session.model?.recordedRun,
            isViewDue: lazyPanels.isViewDue,
            ...options,
          })
        : undefined,
    lazyPanel: (name) => lazyPanels.get(name),
    views: () => lazyPanels.views(),
    change: (changes) => editor.change(place, changes),
    amend: (changes) => editor.change(place, changes, true),
    choose: (asked, changesFor) => editor.choose(now(), asked, changesFor, session.isBehind),
    go: (other, own) => {
      element.pause();
      editor.go(now(), other, own);
    },
    current: () => current(parts),
    show: (transient) => {
      player.takeOver();
      opened.show(transient);
    },
    retry: () => {
      session.stop();
      lazyPanels.retry();
      element.requestUpdate();
    },
    reveal: (selector) => autoScroll.reveal(selector),
    focus: (selector, isRevealed) => void focus(parts, selector, isRevealed),
  };
}

async function focus({ element, autoScroll }: Parts, selector: string, isRevealed = false): Promise<void> {
  await element.ready;
  // The user may have moved on meanwhile.
  if (document.activeElement !== document.body) return;
  const controls = [...element.renderRoot.querySelectorAll<HTMLElement>(selector)];
  controls.find(({ offsetWidth }) => offsetWidth > 0)?.focus({ preventScroll: true });
  if (isRevealed) autoScroll.reveal(selector);
}

async function current(parts: Parts): Promise<Context | undefined> {
  const { element, session, autoScroll } = parts;
  // A tap on a button does not always take the focus from a field, which is when its text counts.
  const focused = (element.renderRoot as ShadowRoot).activeElement;
  if (focused instanceof HTMLInputElement) focused.blur();
  await parts.settled();
  if (session.error) autoScroll.reveal("[role=alert]");
  return session.error ? undefined : contextOf(parts);
}

/** Adds a fault to the link. It happens at once if it can, and else in a new run. */
function inject({ element, player, editor }: Parts, fault: string, isInstant: boolean): void {
  const all = [element.settings.fault?.trim(), fault].filter(Boolean).join(" ");
  if (isInstant) player.live?.inject(fault, all);
  editor.change(placeOf(element.settings), { fault: all, mode: "live" });
  void element.play();
}
