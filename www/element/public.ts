// The element as a host page sees it. It names no library, so its types need none installed.

import type { Outcome } from "../api/results.js";
import type { Settings } from "../model/settings.js";

export type { Settings };

/** `<allreduce-playground>`. It fires `change` (detail: the settings) and `step` (detail: `{ step, steps }`). */
export interface AllreducePlaygroundElement extends HTMLElement {
  /** Resolves once the picture, or the error, for the current attributes is on screen. */
  readonly ready: Promise<void>;
  /** The step shown: 0 before the first. Setting it pauses. */
  step: number;
  /** The number of steps. */
  readonly steps: number;
  readonly playing: boolean;
  /** Why the picture is not that of the attributes, if it is not; or why a live run has failed. */
  readonly error: Error | null;
  /** The attributes that make up its state. */
  readonly settings: Settings;
  /** Runs the scenario on Workers and animates what they report. Resolves as the animation starts. */
  play(): Promise<void>;
  pause(): void;
  /** As the API's `run`, on this element's scenario. */
  run(): Promise<Outcome>;
  /** Sets these attributes and removes the others. */
  replaceSettings(settings: Settings): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "allreduce-playground": AllreducePlaygroundElement;
  }
}
