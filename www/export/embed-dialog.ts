import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import type { Settings } from "../model/settings.js";
import { hiddenOf, sectionOf, viewOf } from "../model/view-keys.js";
import { html, type TemplateResult } from "../text/templates.js";
import type { Context, Embedding } from "../views/context.js";
import { options, textOf } from "../views/controls.js";
import { dialog } from "../views/dialogs/dialog.js";
import { copyable, publicPage, publishedField } from "../views/dialogs/publishing.js";
import { SNIPPETS } from "./snippets.js";

const VIEWS = Object.entries({
  all: "Everything",
  stage: "The animation",
  network: "The network",
  cost: "The chart",
  grid: "The grid",
  results: "The results",
  proof: "The proof",
  floats: "The summation tree",
  workers: "Times on Workers",
  about: "The description",
  timeline: "The timeline",
  lessons: "The lesson",
  lab: "The lab",
  cluster: "Your cluster",
});
const HEIGHTS = [200, 400, 460, 640, 800].map((height) => ({ value: String(height), label: `${height} px` }));

/** The controls that are offered, and the views that have them. */
const HIDEABLE: [name: string, label: string, views: RegExp][] = [
  ["algorithm", "Algorithm", /all/],
  ["bytes", "Size", /all|cost/],
  ["ranks", "Ranks", /all/],
  ["topology", "Topology", /all/],
  ["compare", "Compare", /all/],
  ["more", "More", /all/],
  ["tabs", "Tabs", /all|cost/],
  ["cost", "Chart", /all/],
  ["rivals", "Rivals", /all|cost/],
  ["formula", "Formula", /all|cost/],
  ["status", "Status", /all|stage|grid|results/],
  ["transport", "Buttons", /all|stage|network|grid|timeline/],
  ["caption", "Caption", /all|stage|network|grid|timeline/],
  ["timeline", "Timeline", /all|stage|network|grid/],
];

export function embedDialog(context: Context): TemplateResult {
  const section = sectionOf(context.settings);
  const embedding: Embedding = context.transient.embedding ?? {
    kind: "iframe",
    view: section ?? viewOf(context.settings),
    hidden: hiddenOf(context.settings),
    height: section ? 800 : 460,
  };
  const { kind, view, hidden, height } = embedding;
  const choose = (choice: Partial<Embedding>): void =>
    context.show({ embedding: { ...embedding, ...choice }, outcome: null });
  const { view: _view, hide: _hide, theme, ...scenario } = context.settings;
  const settings: Settings = {
    ...scenario,
    // The class reads it on their own screens, whatever it was set up on.
    ...(theme && theme !== "projector" && { theme }),
    ...((view !== "all" || section) && { view }),
    ...(hidden.length > 0 && { hide: hidden.join(",") }),
  };
  const toggle = (name: string): void =>
    choose({ hidden: hidden.includes(name) ? hidden.filter((other) => other !== name) : [...hidden, name] });
  const content = html`
    <div class="embed-choices">
      <div class="field"><label for="embed-view">Show</label>
        <select id="embed-view" @change=${(event: Event) => choose({ view: textOf(event) })}>${options(
          VIEWS.map(([value, label]) => ({ value, label })),
          view,
        )}</select>
      </div>
      <div class="field"><label for="embed-height">Height</label>
        <select id="embed-height" @change=${(event: Event) => choose({ height: Number(textOf(event)) })}>${options(HEIGHTS, String(height))}</select>
      </div>
      <fieldset><legend class="unseen">Controls to show</legend>
        ${HIDEABLE.filter(([, , views]) => views.test(view)).map(
          ([name, label]) =>
            html`<label><input type="checkbox" .checked=${live(!hidden.includes(name))} @change=${() => toggle(name)} />${label}</label>`,
        )}
      </fieldset>
    </div>
    ${publishedField(context)}
    <div class="panel-bar">
      ${Object.entries(SNIPPETS).map(
        ([name, { title }]) =>
          html`<button class="tab" aria-pressed=${name === kind} @click=${() => choose({ kind: name as Embedding["kind"] })}>${title}</button>`,
      )}
      <span class="status wide-only">${SNIPPETS[kind].use}</span>
    </div>
    ${copyable(context, "Snippet", 3, () => SNIPPETS[kind].write(publicPage(), settings, height))}`;
  const preview = html`<div class="preview" role="group" aria-label="Preview">${guard([JSON.stringify(settings), height], () => livePreview(settings, height))}</div>`;
  return dialog(context, "Embed", content, preview);
}

/** The element itself, so the preview is what the class will get. Its events stay in the dialog. */
function livePreview(settings: Settings, height: number): TemplateResult {
  const prepare = (element?: Element): void => {
    const playground = element as HTMLElementTagNameMap["allreduce-playground"] | undefined;
    playground?.style.setProperty("height", `${height}px`);
    queueMicrotask(() => playground?.replaceSettings(settings));
  };
  return html`<allreduce-playground ${ref(prepare)}></allreduce-playground>`;
}
