// What Share and Embed hand out.
import { escaped } from "../export/markup.js";
import { toFragment } from "./link.js";
import type { Settings } from "./settings.js";
import { hiddenOf } from "./view-keys.js";

/** A page's address, as typed, without its fragment; nothing if it is not a web address. */
export function webAddress(text: string): URL | undefined {
  const withScheme = /^[a-z][a-z\d+-]*:(?!\d)/i.test(text.trim()) ? text.trim() : `https://${text.trim()}`;
  if (!URL.canParse(withScheme) || /\s/.test(withScheme.split("/")[2] ?? "")) return undefined;
  const url = new URL(withScheme);
  url.hash = "";
  if (!/(\/|\.(html?|php|aspx?))$/i.test(url.pathname)) url.pathname += "/";
  return /^https?:$/.test(url.protocol) ? url : undefined;
}

/** Whether only this machine, or its local network, can open an address. */
export function isPrivate({ protocol, hostname }: URL): boolean {
  const local =
    /(^|\.)(localhost|local)$|^\[::1?\]$|^(0|10|127)(\.\d+){3}$|^(192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}$/;
  return !/^https?:$/.test(protocol) || local.test(hostname);
}

export function linkTo(page: URL, settings: Settings): string {
  return new URL(toFragment(settings), page).href;
}

function framed(page: URL, settings: Settings): string {
  return linkTo(page, { ...settings, hide: [...new Set([...hiddenOf(settings), "header"])].join(",") });
}

export const SNIPPETS = {
  iframe: {
    title: "Iframe",
    use: "Works everywhere, and is the only kind that Canvas keeps. Paste it into the HTML editor.",
    write: (page: URL, settings: Settings, height: number): string =>
      `<iframe src="${escaped(framed(page, settings))}" title="Allreduce playground" width="100%" height="${height}" style="border: 0" loading="lazy"></iframe>`,
  },
  script: {
    title: "Script tag",
    use: "For pages that allow scripts: Jekyll, MkDocs, Sphinx, Quarto, reveal.js. The page can then drive and theme it.",
    write: (page: URL, settings: Settings, height: number): string => {
      const attributes = Object.entries(settings).map(([key, value]) => ` ${key}="${escaped(value)}"`);
      // Within a div, so that Markdown leaves it alone. The inner text shows only if the script fails.
      return `<div>
<script src="${escaped(new URL("allreduce-playground.js", page).href)}" defer></script>
<allreduce-playground${attributes.join("")} style="height: ${height}px">
The playground’s script has not loaded. Reload, or <a href="${escaped(linkTo(page, settings))}">open it on its own page</a>.
</allreduce-playground>
</div>`;
    },
  },
  notebook: {
    title: "Notebook",
    use: "For a code cell in Jupyter or Colab. Markdown cells drop iframes.",
    write: (page: URL, settings: Settings, height: number): string =>
      `from IPython.display import IFrame\nIFrame(${JSON.stringify(framed(page, settings))}, width="100%", height=${height})`,
  },
};
