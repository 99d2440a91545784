// What Embed hands out.

import { msg } from "../core/msg.js";
import { linkTo } from "../model/published.js";
import type { Settings } from "../model/settings.js";
import { hiddenOf } from "../model/view-keys.js";
import { escaped } from "./markup.js";

function framed(page: URL, settings: Settings): Promise<string> {
  return linkTo(page, { ...settings, hide: [...new Set([...hiddenOf(settings), "header"])].join(",") });
}

export const SNIPPETS = {
  iframe: {
    title: msg`Iframe`,
    use: msg`Works everywhere, and is the only kind that Canvas does not strip. Paste it into the HTML editor.`,
    write: async (page: URL, settings: Settings, height: number): Promise<string> =>
      `<iframe src="${escaped(await framed(page, settings))}" title="Allreduce playground" width="100%" height="${height}" style="border: 0" loading="lazy"></iframe>`,
  },
  script: {
    title: msg`Script tag`,
    use: msg`For pages that allow scripts: Jekyll, MkDocs, Sphinx, Quarto, reveal.js. The page can then drive and theme it.`,
    write: async (page: URL, settings: Settings, height: number): Promise<string> => {
      const attributes = Object.entries(settings).map(([key, value]) => ` ${key}="${escaped(value)}"`);
      // Within a div, so that Markdown leaves it alone. The inner text shows only if the script fails.
      return `<div>
<script src="${escaped(new URL("allreduce-playground.js", page).href)}" defer></script>
<allreduce-playground${attributes.join("")} style="height: ${height}px">
The playground’s script has not loaded. Reload, or <a href="${escaped(await linkTo(page, settings))}">open it on its own page</a>.
</allreduce-playground>
</div>`;
    },
  },
  notebook: {
    title: msg`Notebook`,
    use: msg`For a code cell in Jupyter or Colab. Markdown cells drop iframes.`,
    write: async (page: URL, settings: Settings, height: number): Promise<string> =>
      `from IPython.display import IFrame\nIFrame(${JSON.stringify(await framed(page, settings))}, width="100%", height=${height})`,
  },
};
