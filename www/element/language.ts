import type { ReactiveControllerHost } from "lit";
import { type AllreduceError, toError } from "../core/errors.js";
import { english } from "../core/msg.js";
import type { Formatter } from "../text/templates.js";
import { scriptAddress } from "./parts.js";

/** A translation in the document can be the default for its elements. `und` is the code of an undetermined language. */
function defaultLanguage(): string | undefined {
  const block = document.querySelector<HTMLElement>("script[data-allreduce-text][data-default]");
  return block?.dataset.allreduceText || (block?.textContent?.trim() && "und");
}

/** The translation that the key `language` names. Until it has loaded, and if it cannot be, the text is English. */
export class Language {
  /** The language that is shown. */
  code = "en";
  formatter: Formatter = english;
  error: AllreduceError | undefined;
  loaded: Promise<unknown> = Promise.resolve();
  #wanted = "en";
  readonly #default = defaultLanguage();

  follow(host: ReactiveControllerHost, language?: string): void {
    const code = language || this.#default || "en";
    if (code === this.#wanted) return;
    [this.#wanted, this.code, this.formatter, this.error] = [code, "en", english, undefined];
    if (code === "en") return;
    const end = (news: Partial<Language>): void => {
      if (code === this.#wanted) Object.assign(this, news);
      host.requestUpdate();
    };
    this.loaded = import("../text/translator.js")
      .then(({ loadFormatter }) => loadFormatter(code, scriptAddress))
      .then(
        (formatter) => end({ code, formatter }),
        (thrown) => end({ error: toError(thrown) }),
      );
  }
}
