// Where the playground is published, and links to it.
import { toFragment } from "./link.js";
import type { Settings } from "./settings.js";

/** A page's address, as typed, without its fragment; nothing if it is not a web address. */
export function webAddress(text: string): URL | undefined {
  const withScheme = /^[a-z][a-z\d+-]*:(?!\d)/i.test(text.trim()) ? text.trim() : `https://${text.trim()}`;
  if (/\s/.test(withScheme.split("/")[2] ?? "")) return undefined;
  let url: URL;
  try {
    url = new URL(withScheme);
  } catch {
    return undefined;
  }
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

export async function linkTo(page: URL, settings: Settings): Promise<string> {
  return new URL(await toFragment(settings), page).href;
}
