import type { ReactiveControllerHost } from "lit";
import type { Translator } from "../conventions.js";
import { type AllreduceError, toError } from "../core/errors.js";
import { scriptAddress } from "./parts.js";

/** The translation that the key `language` names. Until it has loaded, and if it cannot be, the text is English. */
export class Language {
  translator: Translator | undefined;
  error: AllreduceError | undefined;
  loaded: Promise<unknown> = Promise.resolve();
  #wanted = "";

  follow(host: ReactiveControllerHost, language = ""): void {
    if (language === this.#wanted) return;
    [this.#wanted, this.translator, this.error] = [language, undefined, undefined];
    if (language === "" || language === "en") return;
    const end = (news: Partial<Language>): void => {
      if (language === this.#wanted) Object.assign(this, news);
      host.requestUpdate();
    };
    this.loaded = import("../text/translator.js")
      .then(({ loadTranslator }) => loadTranslator(language, scriptAddress))
      .then(
        (translator) => end({ translator }),
        (thrown) => end({ error: toError(thrown) }),
      );
  }
}
