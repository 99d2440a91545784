import { msg } from "../core/msg.js";
import { placeOf } from "../model/places.js";
import { linkTo } from "../model/published.js";
import { html, type TemplateResult } from "../text/templates.js";
import type { Context, LazyPanel } from "../views/context.js";
import { contentsList, contentsOf, hasPersonal, personalSwitch } from "./contents.js";
import { Copyable } from "./copyable.js";
import { dialog } from "./dialog.js";
import { publicPage, publishedField } from "./publishing.js";

export class ShareDialog implements LazyPanel {
  readonly #link = new Copyable(msg`Link`, true);
  #isPersonal = false;

  render(context: Context): TemplateResult {
    const [{ settings }, page] = [context, publicPage()];
    const contents = contentsOf(settings, this.#isPersonal);
    const toggle = (): void => {
      this.#isPersonal = !this.#isPersonal;
      context.show({ outcome: null });
    };
    const opens =
      hasPersonal(settings) && !this.#isPersonal
        ? placeOf(settings) === "lab"
          ? msg`This link opens the challenge, without your work.`
          : msg`This link opens this page, without your name.`
        : context.live
          ? msg`This link opens this live run at its start. Play then repeats any fault.`
          : msg`This link opens what you see now.`;
    const content = html`<p>${opens}</p>${personalSwitch(settings, this.#isPersonal, toggle)}${contentsList(contents)}
      ${publishedField(context)}${this.#link.render(context, [page, contents], () => linkTo(page, contents))}`;
    return dialog(context, msg`Share`, content);
  }
}
