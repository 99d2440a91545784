import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A folder that lasts for one test. Each path has a file's content, `{ link }`, or null for an empty folder. */
export function folderOf(context, files) {
  const folder = mkdtempSync(join(tmpdir(), "class-"));
  context.after(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(content === null ? path : dirname(path), { recursive: true });
    if (typeof content === "string" || Buffer.isBuffer(content)) writeFileSync(path, content);
    else if (content) symlinkSync(content.link, path);
  }
  return folder;
}
