import type { AllreduceError } from "../core/errors.js";
import type { Words } from "../core/msg.js";
import type { Prepared } from "../core/prepared.js";
import type { Problem } from "../core/types.js";
import type { AsyncTask, TaskOptions } from "../model/async-tasks.js";
import type { Clock } from "../model/clock.js";
import type { LiveRun } from "../model/live-run.js";
import type { Model } from "../model/model.js";
import type { Place } from "../model/places.js";
import type { Changes, SettingKey, Settings } from "../model/settings.js";
import type { Section } from "../model/view-keys.js";
import type { Formatter } from "../text/templates.js";
import type { Measurement } from "../workers/measure.js";
import type { Outcome } from "../workers/outcome.js";
import type { Results, Task } from "../workers/tasks.js";

export interface Size {
  width: number;
  height: number;
}

export interface Transport {
  play(): void;
  toggle(): void;
  pause(): void;
  next(): void;
  previous(): void;
  seek(time: number): void;
}

/** What is open at the moment. It is not part of a link. */
export interface Transient {
  isMoreOpen: boolean;
  /** The participant whose chunks are shown in full. */
  inspected: number | null;
  /** The link or the rank whose actions are offered. */
  selected: { link: string; reverse: string } | { rank: number } | null;
  /** The problem of the proof that the stage points at. */
  problem: Problem | null;
  dialog: "share" | "embed" | "export" | null;
  /** How the open dialog's last action went. */
  outcome: { text: Words; isProblem: boolean } | null;
  /** The runs of the Workers tab, and the scenario that they were of. */
  timing: (AsyncTask<Outcome[]> & { scenario: Prepared; firsts: Words[] }) | null;
  measuring: (AsyncTask<Measurement> & { scenario: Prepared }) | null;
}

/** What a choice is made from. */
export type ChoiceState = Pick<ViewContext, "settings" | "model" | "shows">;

/** A choice that may have changed more than the keys that were `asked` for. */
export interface Decision {
  from: ChoiceState;
  asked: SettingKey[];
  /** Whether the model of `from` was still that of earlier settings. */
  wasBehind?: boolean;
  /** Whether a scenario from another place has taken the place of the user's own. */
  isReplacement?: boolean;
}

export type LazyPanelName = Section | "export";

export type LazyViews = typeof import("./index.js");

export interface Figure {
  /** For its files. */
  name: string;
  title: Words;
  caption: Words;
  draw(size: Size): unknown;
  /** What it needs besides the styles of every picture. */
  styles?: string;
  /** Its figures, under a row of headings. */
  table: (string | number)[][];
}

/** A view that is loaded on demand, and has a state of its own. */
export interface LazyPanel {
  render(context: ViewContext): unknown;
  /** What is wrong with input of its own. Nothing runs or is exported while there is one. */
  readonly objection?: AllreduceError | undefined;
  /** Keys that it runs the scenario with, and that are no part of its link. */
  implied?(settings: Settings, model: Model | null): Settings;
  /** The pictures of its own, for Export. */
  readonly figures?: Figure[] | undefined;
  /** A page of its findings that stands alone, as HTML, for Export. Its link leads to `page`. */
  readonly report?: ((page: URL) => Promise<string>) | undefined;
  /** Resolves once the work that it has started so far is done. */
  readonly settled?: Promise<unknown> | undefined;
  /** The element has left the page. It may come back. */
  pause?(): void;
}

/** All that a view may read and do. */
export interface Context {
  /** The keys of the place that is shown. */
  settings: Settings;
  /** The code of the language that is shown. */
  language: string;
  /** For text that is measured or cut. Templates show a `Msg` in this language by themselves. */
  formatter: Formatter;
  /** None until the core has started. */
  model: Model | null;
  error: AllreduceError | null;
  /** Whether the picture is about to be replaced. */
  isBehind: boolean;
  /** Whether it is even that of another place or challenge. */
  isForeign: boolean;
  /** How much of Python has loaded, while the next model waits for that. */
  pythonShare: number | undefined;
  /** How much of a schedule has been found, while the next model waits for that. */
  synthesisShare: number | undefined;
  /** The settings that the model is of, unless it only stands in for theirs. */
  modelSettings: Settings | undefined;
  /** Whether the input is wrong, so that the model is the last or the nearest one that works. */
  isOutdated: boolean;
  /** Why the Workers could not run the model. */
  failure: AllreduceError | null;
  clock: Clock;
  /** Set in live mode, with its run once that has been started. */
  live: { run: LiveRun | undefined } | undefined;
  /** Adds a fault and plays. One that `isInstant` can happen in the run that is under way. */
  inject(fault: string, isInstant: boolean): void;
  isPlaying: boolean;
  isFullPage: boolean;
  /** Whether the page was opened without a link, and still has the scenario that it opened with. */
  isWelcome: boolean;
  /** Whether the visitor has not even used a control since. */
  isUntouched: boolean;
  /** Whether the page has been reloaded, and has not moved on since. */
  isReloaded: boolean;
  /** Whether it shows what others will get, and so nothing that this browser remembers. */
  isPreview: boolean;
  /** Counts the times that all the settings were replaced, as by a link or Back. */
  arrivals: number;
  transport: Transport;
  transient: Transient;
  decision: Decision | undefined;
  /** Whether a control is not in `hide`. */
  shows(control: string): boolean;
  /** The size of the part with this `data-measure`. */
  sizeOf(part: string): Size;
  /** A simulation, which is started if it is new. It is dropped once a drawing no longer asks for it. */
  asyncTask<Verb extends keyof Results>(
    task: Task<Verb>,
    options?: TaskOptions,
  ): AsyncTask<Results[Verb]> | undefined;
  /** A view that is loaded on demand: none while it loads, or why it did not. */
  lazyPanel(name: LazyPanelName): LazyPanel | AllreduceError | undefined;
  /** The views beyond the first screen. Asking loads them, and the last drawing stays until they have come. */
  views(): LazyViews | undefined;
  /** On the full page, a change to any input makes an entry in the history. */
  change(changes: Changes): void;
  /** A change that completes the last one, and so makes no entry. */
  amend(changes: Changes): void;
  /** A change to the keys `asked` for. What else it changes is said, and can be undone. */
  choose(asked: SettingKey[], changesFor: (from: ChoiceState) => Changes): void;
  /** Goes to a place as it was left, or with other keys of its own, which may depend on those. */
  go(place: Place, own?: Settings | ((last: Settings) => Settings)): void;
  /** The context once all that has been typed has taken effect; none if that is wrong. */
  current(): Promise<Context | undefined>;
  show(transient: Partial<Transient>): void;
  /** Fetches again the scripts that did not load. */
  retry(): void;
  /** Scrolls to a part once it has been drawn. */
  reveal(selector: string): void;
  /** Gives the focus to the first such control on screen, once the present change has been drawn, and scrolls to it if `isRevealed`. */
  focus(selector: string, isRevealed?: boolean): void;
}

/** The context once there is something to draw. */
export type ViewContext = Context & {
  model: Model;
  isPhone?: boolean;
  isCompact?: boolean;
  /** Whether the scenario's controls are on screen. */
  hasControls?: boolean;
  /** Whether the network's overlays can be opened. */
  hasOverlays?: boolean;
  /** The one place that may have the button that finds a better schedule. */
  offerIn?: "cost" | "network" | "banner" | undefined;
};
