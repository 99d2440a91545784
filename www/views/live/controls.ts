// What the user can do to a live run, and what is said of it.

import { CATALOGUE } from "../../core/catalogue.js";
import { capitalised, joined, msg, plural, type Words } from "../../core/msg.js";
import type { Caption } from "../../model/model.js";
import type { Settings } from "../../model/settings.js";
import { html, nothing, type TemplateResult } from "../../text/templates.js";
import type { ViewContext } from "../context.js";
import { agreesByGroup, type Run, verdictOf } from "../run.js";
import { blockers } from "./picture.js";

/** The faults that can be given to a participant. Each takes effect from its next step in a run of the link. */
export function faultActions(context: ViewContext, participant: number): TemplateResult | typeof nothing {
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
  const button = (label: Words, kind: string, more = `,step=${step}`): TemplateResult => {
    const act = (): void => {
      show({ inspected: null });
      inject(`${kind}:rank=${participant}${more}`, more !== "");
    };
    return html`<button title=${CATALOGUE.faults.find(({ name }) => name === kind)?.help ?? ""} @click=${act}>${label}</button>`;
  };
  return html`<div class="flaws" role="group" aria-label=${msg`Break it, live`}>
    ${button(msg`Kill`, "kill")}${button(msg`Stall`, "pause")}${button(msg`Delay 3 s`, "delay", `,step=${step},by=3s`)}
    ${willSend ? button(msg`Drop a message`, "drop") : nothing}${button(msg`Wrong shape`, "shape", "")}${button(msg`Wrong type`, "dtype", "")}
  </div>`;
}

export function liveCaption(shown: Run, { fault }: Settings): Caption {
  const [{ outcome }, run] = [shown, shown.live?.run];
  const say = (phase: Words, text: Words): Caption => ({ phase, text });
  if (!run)
    return say(
      msg`Live`,
      fault
        ? msg`press Play to see how the ranks react to the fault.`
        : msg`press Play, and then select a rank to break it or a message to drop it.`,
    );
  if (run.error)
    return say(
      msg`Failed`,
      run.error.rank === null
        ? msg`no result is returned.`
        : msg`${plural(run.error.survivors.length, "{0} rank", "{0} ranks")} ended with the error ${run.error.code}, and none returns a result.`,
    );
  if (outcome) {
    const { outputs, agree, engine, threads } = outcome;
    const first = outputs.find((row) => row.length > 0)?.[0];
    const verdict = verdictOf(shown).isWrong
      ? msg`the result is wrong`
      : agree
        ? agreesByGroup(outcome) && shown.algorithmResult.cost.collective === "allreduce"
          ? msg`each group agrees`
          : msg`the ranks agree`
        : msg`the ranks’ bits differ`;
    return say(
      msg`Done`,
      msg`it ran ${engine === "workers" ? msg`on ${plural(threads, "{0} Worker", "{0} Workers")}` : msg`in one thread`}, and ${verdict}.${first === undefined ? "" : joined([" ", msg`The first element is ${String(first)}.`], "")}`,
    );
  }
  const waits = run.statuses.flatMap((each) =>
    blockers(run, each).map((peer) => msg`${each.participant} waits for ${peer}`),
  );
  return say(
    msg`Live`,
    waits.length > 0
      ? msg`rank ${joined(waits.slice(0, 4), ", ")}${waits.length > 4 ? ", …" : "."}`
      : msg`each rank continues as soon as its own messages arrive.`,
  );
}

export function liveBanner(context: ViewContext): TemplateResult | typeof nothing {
  const { live, settings, model, change, transport, shows } = context;
  const error = live?.run?.error;
  if (!settings.fault?.trim() && !error) return nothing;
  const rank = error?.rank ?? null;
  const survivors =
    rank === null ? undefined : context.asyncTask({ verb: "without", scenario: model.scenario, rank });
  const again = (): void => {
    change({ ...Object.fromEntries(survivors?.result ?? []), mode: "live", step: null });
    transport.play();
  };
  return html`<p class="message impairments">
    ${settings.fault?.trim() && shows("fault") ? html`<button aria-label=${msg`Remove ${settings.fault.slice(0, 60)}`} @click=${() => change({ fault: null })}>${settings.fault.slice(0, 60)} ✕</button>` : nothing}
    ${live ? nothing : msg`Faults are only shown on the stage of one algorithm.`}
    <span class="problem" role="alert">${error ? (error.key ? capitalised(error.reason) : html`<strong>${error.code}:</strong> ${error.words}`) : nothing}</span>
    ${survivors && !survivors.error ? html`<button class="again" ?disabled=${!survivors.result} @click=${again}>${msg`Run again without it`}</button>` : nothing}
  </p>`;
}
