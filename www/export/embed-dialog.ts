import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import { msg, type Words } from "../core/msg.js";
import { CLUSTER_KEYS, hasRun, owned, placeOf } from "../model/places.js";
import { only, type Settings } from "../model/settings.js";
import { hiddenOf, SECTIONS, sectionOf, viewOf } from "../model/view-keys.js";
import { html, type TemplateResult } from "../text/templates.js";
import type { Context, LazyPanel } from "../views/context.js";
import { options, textOf } from "../views/controls.js";
import { contentsList, contentsOf, hasPersonal, personalSwitch } from "./contents.js";
import { Copyable } from "./copyable.js";
import { dialog } from "./dialog.js";
import { publicPage, publishedField } from "./publishing.js";
import { SNIPPETS } from "./snippets.js";

const VIEWS = Object.entries({
  all: msg`Everything`,
  stage: msg`The animation`,
  pattern: msg`The pattern of messages`,
  network: msg`The network`,
  cost: msg`The chart`,
  grid: msg`The grid`,
  results: msg`The results`,
  proof: msg`The proof`,
  floats: msg`The summation tree`,
  workers: msg`Times on Workers`,
  about: msg`The description`,
  timeline: msg`The timeline`,
  questions: msg`The questions`,
  lessons: msg`The lesson`,
  lab: msg`The lab`,
  training: msg`The training step`,
  cluster: msg`Your cluster`,
});
const HEIGHTS = [200, 400, 460, 640, 800].map((height) => ({
  value: String(height),
  label: msg`${height} px`,
}));

/** The controls that are offered, and the views that have them. */
const HIDEABLE: [name: string, label: Words, views: RegExp][] = [
  ["model", msg`Model`, /training/],
  ["parallel", msg`Parallelism`, /training/],
  ["algorithm", msg`Algorithm`, /all/],
  ["bytes", msg`Size`, /all|cost/],
  ["ranks", msg`Ranks`, /all|training/],
  ["topology", msg`Topology`, /all|training/],
  ["compare", msg`Compare`, /all/],
  ["more", msg`More`, /all|training/],
  ["tabs", msg`Tabs`, /all|cost/],
  ["cost", msg`Chart`, /all/],
  ["rivals", msg`Rivals`, /all|cost/],
  ["formula", msg`Formula`, /all|cost/],
  ["status", msg`Status`, /all|stage|pattern|grid|results/],
  ["transport", msg`Buttons`, /all|stage|pattern|network|grid|timeline/],
  ["caption", msg`Caption`, /all|stage|pattern|network|grid|timeline/],
  ["timeline", msg`Timeline`, /all|stage|pattern|network|grid/],
  ["charts", msg`Charts`, /training/],
  ["what-ifs", msg`What would help`, /training/],
  ["memory", msg`Memory`, /training/],
  ["assumptions", msg`What is left out`, /training/],
];

interface Choices {
  kind: keyof typeof SNIPPETS;
  view: string;
  hidden: string[];
  height: number;
  isPersonal: boolean;
}

export class EmbedDialog implements LazyPanel {
  readonly #snippet = new Copyable(msg`Snippet`);
  #choices: Choices | undefined;
  /** The preview's settings, once it has been used. */
  #previewed: Settings | undefined;

  render(context: Context): TemplateResult {
    const section = sectionOf(context.settings);
    const choices: Choices = this.#choices ?? {
      kind: "iframe",
      view: section ?? viewOf(context.settings),
      hidden: hiddenOf(context.settings),
      height: section ? 800 : 460,
      isPersonal: false,
    };
    const { kind, view, hidden, height, isPersonal } = choices;
    const choose = (choice: Partial<Choices>): void => {
      this.#choices = { ...choices, ...choice };
      if ("isPersonal" in choice) [this.#previewed, this.#choices.view] = [undefined, section ?? view];
      context.show({ outcome: null });
    };
    // Another view of a place drops the place's own keys, which come back with it.
    const { lesson, challenge } = context.settings;
    const followed = {
      ...(lesson && { lesson }),
      ...(challenge && { challenge }),
      ...only(context.settings, (key) => CLUSTER_KEYS.includes(key)),
      ...this.#previewed,
    };
    const {
      view: _view,
      hide: _hide,
      theme,
      ...scenario
    } = contentsOf(this.#previewed ? { ...followed, view: section ?? "all" } : context.settings, isPersonal);
    const settings = owned({
      ...scenario,
      // The class reads it on their own screens, whatever it was set up on.
      ...(theme && theme !== "projector" && { theme }),
      ...((view !== "all" || section) && { view }),
      ...(hidden.length > 0 && { hide: hidden.join(",") }),
    });
    // A lesson or the gallery has no run of its own, and a challenge has none without the work.
    const isRun = hasRun(placeOf(context.settings)) && (isPersonal || !hasPersonal(context.settings));
    const views = VIEWS.filter(([name]) =>
      SECTIONS.some((each) => each === name) ? name === section : isRun,
    );
    const follow = ({ target }: Event): void => {
      this.#previewed = (target as HTMLElementTagNameMap["allreduce-playground"]).settings;
      context.show({ outcome: null });
    };
    const page = publicPage();
    const toggle = (name: string): void =>
      choose({
        hidden: hidden.includes(name) ? hidden.filter((other) => other !== name) : [...hidden, name],
      });
    const hideable = HIDEABLE.filter(([, , views]) => views.test(view));
    const content = html`
    <div class="embed-choices">
      <div class="field"><label for="embed-view">${msg`Show`}</label>
        <select id="embed-view" @change=${(event: Event) => choose({ view: textOf(event) })}>${options(
          views.map(([value, label]) => ({ value, label })),
          view,
        )}</select>
      </div>
      <div class="field"><label for="embed-height">${msg`Height`}</label>
        <select id="embed-height" @change=${(event: Event) => choose({ height: Number(textOf(event)) })}>${options(HEIGHTS, String(height))}</select>
      </div>
      <details ?hidden=${hideable.length === 0} ?open=${hiddenOf(context.settings).length > 0}><summary>${msg`Controls to show`}</summary><fieldset><legend class="unseen">${msg`Controls to show`}</legend>
        ${hideable.map(
          ([name, label]) =>
            html`<label><input type="checkbox" .checked=${live(!hidden.includes(name))} @change=${() => toggle(name)} />${label}</label>`,
        )}
      </fieldset></details>
    </div>
    ${personalSwitch(context.settings, isPersonal, () => choose({ isPersonal: !isPersonal }))}${contentsList(settings)}
    ${publishedField(context)}
    <div class="panel-bar">
      ${Object.entries(SNIPPETS).map(
        ([name, { title }]) =>
          html`<button class="tab" aria-pressed=${name === kind} @click=${() => choose({ kind: name as Choices["kind"] })}>${title}</button>`,
      )}
      <span class="status wide-only">${SNIPPETS[kind].use}</span>
    </div>
    ${this.#snippet.render(context, [kind, page, settings, height], () => SNIPPETS[kind].write(page, settings, height))}`;
    const preview = html`<div class="preview" role="group" aria-label=${msg`Preview`} @change=${follow} @step=${follow}>${guard([view, String(hidden), height, isPersonal], () => livePreview(settings, height))}</div>`;
    return dialog(context, msg`Embed`, content, preview);
  }
}

/** The element itself, so the preview is what the class will get. Its events stay in the dialog. */
function livePreview(settings: Settings, height: number): TemplateResult {
  const prepare = (element?: Element): void => {
    const playground = element as HTMLElementTagNameMap["allreduce-playground"] | undefined;
    playground?.style.setProperty("height", `${height}px`);
    queueMicrotask(() => playground?.replaceSettings(settings));
  };
  return html`<allreduce-playground data-preview ${ref(prepare)}></allreduce-playground>`;
}
