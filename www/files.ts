// Users' files as text, in the page and in the command alike.

import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import { AllreduceError } from "./core/errors.js";
import { msg } from "./core/msg.js";
import { FILE_BYTES } from "./core/types.js";

export const NOT_UTF8 = msg`some of its bytes are not UTF-8 text, so names in it may be misread. Save it as UTF-8.`;

export function tooLarge(key: string): AllreduceError {
  return AllreduceError.at("limit", key, msg`the limit for a file is 32 MiB.`);
}

/** The Encoding Standard's "decode": UTF-8, unless a byte-order mark says UTF-16. */
export function decode(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}

/** Whether it shows signs of another encoding: U+FFFD for bytes that did not decode, or the NULs of unmarked UTF-16. */
export function isGarbled(text: string): boolean {
  return /[\0\ufffd]/.test(text);
}

export async function textOfFile(file: Blob): Promise<string> {
  if (file.size > FILE_BYTES) throw tooLarge("file");
  return decode(new Uint8Array(await file.arrayBuffer()));
}
