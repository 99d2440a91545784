// A figure is the element itself, so all in it is live.
import { guard } from "lit/directives/guard.js";
import { ref } from "lit/directives/ref.js";
import type { Settings } from "../model/settings.js";
import { hiddenOf } from "../model/view-keys.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Ready } from "../views/context.js";

const INHERITED = ["theme", "notation", "units", "language"] as const;
/** A figure shows one thing. */
const LEFT_OUT = ["status", "clock", "rivals", "map", "speed"];

export function figure(
  { settings: outer, change }: Ready,
  own: Settings,
  caption: string,
  canLeave: boolean,
): TemplateResult {
  const inherited = INHERITED.flatMap((key) =>
    outer[key] && outer[key] !== "projector" ? [[key, outer[key]]] : [],
  );
  const settings: Settings = {
    view: "stage",
    ...(outer.theme === "projector" && { theme: "light" }),
    ...Object.fromEntries(inherited),
    ...own,
    hide: [...hiddenOf(own), ...LEFT_OUT, ...(own.fault || own.mode ? [] : ["live"])].join(","),
  };
  const prepare = (element?: Element): void =>
    queueMicrotask(() =>
      (element as HTMLElementTagNameMap["allreduce-playground"] | undefined)?.replaceSettings(settings),
    );
  const { view, hide: _, ...scenario } = own;
  const explore = (): void => {
    const kept = Object.keys(outer).filter(
      (key) => !INHERITED.some((each) => each === key) && key !== "hide",
    );
    change({
      ...Object.fromEntries(kept.map((key) => [key, null])),
      ...scenario,
      ...(view && !["all", "timeline", "stage"].includes(view) && { tab: view }),
    });
  };
  return html`<figure data-view=${settings.view ?? ""} ?data-compared=${Boolean(own.compare)}>
    ${guard([JSON.stringify(settings)], () => html`<allreduce-playground ${ref(prepare)}></allreduce-playground>`)}
    <figcaption>${caption} ${canLeave ? html`<button class="quiet" @click=${explore}>Open it with all controls</button>` : nothing}</figcaption>
  </figure>`;
}
