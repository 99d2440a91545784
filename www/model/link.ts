// Settings as a URL fragment, such as `#v=1&algorithm=ring&ranks=6`.
import { AllreduceError } from "../core/errors.js";
import { SETTING_KEYS, type SettingKey, type Settings } from "./settings.js";

/** The format of the links written here. A link without `v` is read as format 1. */
const VERSION = 1;
const LONGEST = 64 * 1024;

export interface Link {
  settings: Settings;
  /** What could not be read. The rest of the link still holds. */
  error: AllreduceError | null;
}

export function toFragment(settings: Settings): string {
  const encode = (text: string): string =>
    new URLSearchParams({ "": text })
      .toString()
      .slice(1)
      .replace(/%(2C|2F|3A|3D)/g, decodeURIComponent);
  const pairs = SETTING_KEYS.flatMap((key) =>
    settings[key] === undefined ? [] : `${key}=${encode(settings[key])}`,
  );
  const fragment = [`v=${VERSION}`, ...pairs].join("&");
  if (fragment.length > LONGEST) throw tooLong();
  return `#${fragment}`;
}

export function fromFragment(fragment: string): Link {
  const text = fragment.replace(/^#/, "");
  if (text.length > LONGEST) return { settings: {}, error: tooLong() };
  const link: Link = { settings: {}, error: null };
  // An iframe's address that was escaped twice still has `&amp;` in it.
  for (const [key, value] of new URLSearchParams(text.replaceAll("&amp;", "&"))) {
    if (isSettingKey(key)) link.settings[key] = value;
    else if (key !== "v")
      link.error ??= new AllreduceError(
        "unknown-key",
        `The link's key ${JSON.stringify(key.slice(0, 40))} is not known, so it was left out.`,
      );
    else if (value !== String(VERSION))
      link.error = new AllreduceError(
        "invalid-value",
        `This link has format ${JSON.stringify(value.slice(0, 10))}, and this playground reads format ${VERSION}. Open it in a newer playground to see all of it.`,
      );
  }
  return link;
}

function isSettingKey(key: string): key is SettingKey {
  return (SETTING_KEYS as readonly string[]).includes(key);
}

function tooLong(): AllreduceError {
  return new AllreduceError(
    "limit",
    "The limit for a link is 64 KiB, and these settings take more. Use fewer inputs, or share a long program or file by itself.",
  );
}
