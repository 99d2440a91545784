// Settings as a URL fragment. Format 1 lists them, as in `#v=1&algorithm=ring&ranks=6`, and format 2 packs long ones.

import { AllreduceError } from "../core/errors.js";
import { msg } from "../core/msg.js";
import { SETTING_KEYS, type SettingKey, type Settings } from "./settings.js";

const LONGEST = 64 * 1024;
const LONGEST_PLAIN = 16 * 1024;
const LONGEST_UNPACKED = 2 ** 20;
/** After it comes a JSON object of the settings, deflated, in base64url. */
const PACKED = "v=2&z=";

export interface Link {
  settings: Settings;
  /** What could not be read. The rest of the link still holds. */
  error: AllreduceError | null;
}

/** The fragment in format 1, if it is short enough for that. */
export function toPlainFragment(settings: Settings): string | undefined {
  const encode = (text: string): string =>
    new URLSearchParams({ "": text })
      .toString()
      .slice(1)
      .replace(/%(2C|2F|3A|3D)/g, decodeURIComponent);
  const pairs = SETTING_KEYS.flatMap((key) =>
    settings[key] === undefined ? [] : `${key}=${encode(settings[key])}`,
  );
  const fragment = ["#v=1", ...pairs].join("&");
  return fragment.length > LONGEST_PLAIN ? undefined : fragment;
}

export async function toFragment(settings: Settings): Promise<string> {
  const plain = toPlainFragment(settings);
  if (plain) return plain;
  const json = new Blob([JSON.stringify(settings)]);
  if (json.size > LONGEST_UNPACKED) throw tooLong();
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  if (PACKED.length + Math.ceil(packed.byteLength / 0.75) > LONGEST) throw tooLong();
  const base64 = btoa(String.fromCharCode(...new Uint8Array(packed)));
  return `#${PACKED}${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** A link without `v` is read as format 1. Only a packed one has to be waited for. */
export function fromFragment(fragment: string): Link | Promise<Link> {
  // An iframe's address that was escaped twice still has `&amp;` in it.
  const text = fragment.replace(/^#/, "").replaceAll("&amp;", "&");
  if (text.length > LONGEST) return { settings: {}, error: tooLong() };
  const pairs = new URLSearchParams(text);
  if (pairs.get("v") !== "2") return fromPairs(pairs);
  // Keys may be added after the packed ones.
  const added = [...pairs].filter(([key]) => key !== "v" && key !== "z");
  return unpacked(pairs.get("z") ?? "").then(
    (packed) => fromPairs([...packed, ...added]),
    () => ({
      ...fromPairs(added),
      error: new AllreduceError(
        "invalid-value",
        msg`This link has format "2", and its packed part is damaged or was cut short. Ask for it again.`,
      ),
    }),
  );
}

async function unpacked(text: string): Promise<[string, string][]> {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) =>
    byte.charCodeAt(0),
  );
  let length = 0;
  const limit = new TransformStream<Uint8Array>({
    transform(chunk, controller) {
      length += chunk.length;
      if (length > LONGEST_UNPACKED) throw tooLong();
      controller.enqueue(chunk);
    },
  });
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  return Object.entries(await new Response(json).json()).map(([key, value]) => [key, String(value)]);
}

function fromPairs(pairs: Iterable<[string, string]>): Link {
  const link: Link = { settings: {}, error: null };
  for (const [key, value] of pairs) {
    if (isSettingKey(key)) link.settings[key] = value;
    else if (key !== "v")
      link.error ??= new AllreduceError(
        "unknown-key",
        msg`The link's key ${JSON.stringify(key.slice(0, 40))} is not known, so it was left out.`,
      );
    else if (value !== "1")
      link.error = new AllreduceError(
        "invalid-value",
        msg`This link has format ${JSON.stringify(value.slice(0, 10))}, and this playground reads formats 1 and 2. Open it in a newer playground to see all of it.`,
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
    msg`The limit for a link is 64 KiB, and these settings take more. Use fewer inputs, or share a long program or file by itself.`,
  );
}
