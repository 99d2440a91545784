import { existsSync, readFileSync, statSync } from "node:fs";
import { AllreduceError } from "../core/errors.js";
import { english } from "../core/msg.js";
import { FILE_BYTES } from "../core/types.js";
import { decode, isGarbled, NOT_UTF8, tooLarge } from "../files.js";
import { remark } from "./output.js";

/** Their readers reject a garbled text themselves, and say on which line. */
const STRICT_KEYS = ["roster", "lesson", "challenge"];

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** The text of a file, or of standard input for `-`. `key` names it in errors. */
export function readText(key: string, path: string): string {
  const refuse = (why: string): AllreduceError =>
    AllreduceError.at("invalid-value", key, `the file ${JSON.stringify(path)} ${why}.`);
  let bytes: Buffer | undefined;
  try {
    const status = path === "-" ? undefined : statSync(path);
    // A device such as /dev/zero has no size and no end.
    if (!status || (status.size <= FILE_BYTES && !status.isCharacterDevice()))
      bytes = readFileSync(status ? path : 0);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw refuse(
      code === "ENOENT" ? "does not exist" : code === "EISDIR" ? "is a folder" : `cannot be read (${code})`,
    );
  }
  if (!bytes || bytes.length > FILE_BYTES) throw tooLarge(key);
  const text = decode(bytes);
  if (text.trim() === "") throw refuse("is empty");
  if (!isGarbled(text) || STRICT_KEYS.includes(key)) return text;
  if (text.includes("\0"))
    throw refuse("has NUL characters, as UTF-16 and binary files do. Save it as UTF-8 text");
  remark(`allreduce: ${path}: ${english(NOT_UTF8)}`);
  return text;
}
