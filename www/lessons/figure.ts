// A figure is the element itself, so all in it is live.
import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import { only, type Settings } from "../model/settings.js";
import { hiddenOf, sectionOf } from "../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { ViewContext } from "../views/context.js";
import { toExplore } from "../views/to-explore.js";

const INHERITED = ["theme", "notation", "units", "language"] as const;
/** A figure shows one thing. */
const LEFT_OUT = ["status", "clock", "rivals", "map", "speed", "layout", "detail"];

export function figure(
  context: ViewContext,
  own: Settings,
  caption: string,
  isOpenable: boolean,
): TemplateResult {
  const outer = context.settings;
  const inherited = INHERITED.flatMap((key) =>
    outer[key] && outer[key] !== "projector" ? [[key, outer[key]]] : [],
  );
  const section = sectionOf(own);
  const settings: Settings = {
    view: section === "training" ? section : "stage",
    ...(outer.theme === "projector" && { theme: "light" }),
    ...Object.fromEntries(inherited),
    ...own,
    hide: [...hiddenOf(own), ...LEFT_OUT, ...(own.fault || own.mode ? [] : ["live"])].join(","),
  };
  const prepare = (element?: Element): void =>
    queueMicrotask(() =>
      (element as HTMLElementTagNameMap["allreduce-playground"] | undefined)?.replaceSettings(settings),
    );
  const { view } = own;
  // In Training, `axis` would leave out the other charts.
  const whole = only(own, (key) => section !== "training" || key !== "axis");
  const explored = { ...own, ...(view && !["all", "timeline", "stage"].includes(view) && { tab: view }) };
  const opener =
    section === "cluster" || section === "training"
      ? toExplore(context, { ...whole, view: section }, section)
      : toExplore(context, explored);
  return html`<figure data-view=${settings.view ?? ""} ?data-bare=${["timeline", "caption"].every((name) => hiddenOf(own).includes(name))} ?data-compared=${Boolean(own.compare)}>
    ${guard([JSON.stringify(settings)], () => html`<allreduce-playground ${ref(prepare)}></allreduce-playground>`)}
    <figcaption>${caption} ${isOpenable ? opener : nothing}</figcaption>
  </figure>`;
}
