// What the user can do to a live run, and what is said of it.

import { reasonOf } from "../../core/errors.js";
import * as format from "../../format/index.js";
import type { Settings } from "../../model/settings.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { Ready } from "../context.js";
import { type Run, verdictOf } from "../run.js";
import { blockers } from "./picture.js";

/** The faults that can be given to a participant. Each takes effect from its next step in a run of the link. */
export function faultActions(context: Ready, participant: number): TemplateResult | typeof nothing {
  const { live, clock, model, inject, show, shows } = context;
  if (!shows("fault") || !shows("live") || model.compared || context.isOutdated) return nothing;
  const run = live?.run?.hasEnded ? undefined : live?.run;
  const steps = model.recordedRun?.recording.frames ?? [];
  const step = Math.min(
    steps.length + 1,
    run ? (run.statuses[participant]?.stepsDone ?? 0) + 2 : (live ? 1 : clock.step) + 1,
  );
  const willSend = steps
    .slice(step - 1)
    .some(({ flights }) => flights.some(({ from }) => from === participant));
  const button = (label: string, kind: string, more = `,step=${step}`): TemplateResult => {
    const act = (): void => {
      show({ inspected: null });
      inject(`${kind}:rank=${participant}${more}`, more !== "");
    };
    return html`<button title=${model.catalogue.faults.find(({ name }) => name === kind)?.help ?? ""} @click=${act}>${label}</button>`;
  };
  return html`<div class="flaws" role="group" aria-label="Break it, live">
    ${button("Kill", "kill")}${button("Stall", "pause")}${button("Delay 3 s", "delay", `,step=${step},by=3s`)}
    ${willSend ? button("Drop a message", "drop") : nothing}${button("Other shape", "shape", "")}${button("Other type", "dtype", "")}
  </div>`;
}

export function liveCaption(shown: Run, { fault }: Settings): { phase: string; text: string } {
  const [{ outcome }, run] = [shown, shown.live?.run];
  const say = (phase: string, text: string): { phase: string; text: string } => ({ phase, text });
  if (!run)
    return say(
      "Live",
      fault
        ? "press Play to watch the ranks meet the fault."
        : "press Play, and then select a rank to break it or a message to drop it.",
    );
  if (run.error)
    return say(
      "Failed",
      run.error.rank === null
        ? "no result is offered."
        : `${format.counted(run.error.survivors.length, "rank")} ended with the error ${run.error.code}, and none offers a result.`,
    );
  if (outcome) {
    const { outputs, agree, engine, threads } = outcome;
    const first = outputs.find((row) => row.length > 0)?.[0];
    const verdict = verdictOf(shown).isWrong
      ? "the result is wrong"
      : agree
        ? "the ranks agree"
        : "the ranks’ bits differ";
    return say(
      "Done",
      `it ran ${engine === "workers" ? `on ${format.counted(threads, "Worker")}` : "in one thread"}, and ${verdict}.${first === undefined ? "" : ` The first element is ${first}.`}`,
    );
  }
  const waits = run.statuses.flatMap((each) =>
    blockers(run, each).map((peer) => `${each.participant} waits for ${peer}`),
  );
  return say(
    "Live",
    waits.length > 0
      ? `rank ${waits.slice(0, 4).join(", ")}${waits.length > 4 ? ", …" : "."}`
      : "each rank goes on as soon as its own messages are in.",
  );
}

export function liveBanner(context: Ready): TemplateResult | typeof nothing {
  const { live, settings, model, change, transport, shows } = context;
  const error = live?.run?.error;
  if (!settings.fault?.trim() && !error) return nothing;
  const rank = error?.rank ?? null;
  const survivors =
    rank === null ? undefined : context.asyncTask({ verb: "without", fields: model.fields, rank });
  const again = (): void => {
    change({ ...Object.fromEntries(survivors?.result ?? []), mode: "live", step: null });
    transport.play();
  };
  return html`<p class="message impairments">
    ${settings.fault?.trim() && shows("fault") ? html`<button aria-label="Mend ${settings.fault.slice(0, 60)}" @click=${() => change({ fault: null })}>${settings.fault.slice(0, 60)} ✕</button>` : nothing}
    ${live ? nothing : "Faults are only shown on the stage of one algorithm."}
    <span class="problem" role="alert">${error ? (error.key ? format.capitalised(reasonOf(error)) : html`<strong>${error.code}:</strong> ${error.message}`) : nothing}</span>
    ${survivors && !survivors.error ? html`<button class="again" ?disabled=${!survivors.result} @click=${again}>Run again without it</button>` : nothing}
  </p>`;
}
