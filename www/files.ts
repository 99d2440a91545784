// Users' files as text, in the page and in the command alike.
import { AllreduceError } from "./core/errors.js";

export const LARGEST_FILE = 32 * 2 ** 20;

export function tooLarge(key: string): AllreduceError {
  return new AllreduceError("limit", `${key}: the limit for a file is 32 MiB.`, key);
}

/** UTF-16 with or without its mark, as Windows' tools save it; UTF-8; and failing that, Windows-1252. */
export function decode(bytes: Uint8Array): string {
  const [first, second, third, fourth] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && fourth === 0))
    return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (second && first === 0 && third === 0))
    return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

export async function textOfFile(file: Blob): Promise<string> {
  if (file.size > LARGEST_FILE) throw tooLarge("file");
  return decode(new Uint8Array(await file.arrayBuffer()));
}
