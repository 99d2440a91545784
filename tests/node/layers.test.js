import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/shell.js";

/** From the bottom up. */
const LAYERS = [
  "core conventions files",
  "workers tools format prose text",
  "model styles",
  "views",
  "export reports",
  "api",
  "lab cluster lessons",
  "element cli",
].map((names) => names.split(" "));

const www = join(root, "www");
const layerOf = (path) => LAYERS.findIndex((names) => names.includes(path.split(sep)[0].split(".")[0]));

test("no file of the front end imports from a layer above its own", () => {
  const files = readdirSync(www, { recursive: true }).filter((path) => /(?<!\.d)\.ts$/.test(path));
  const upward = files.flatMap((file) => {
    assert.ok(layerOf(file) >= 0, `${file} is in no layer`);
    return [...readFileSync(join(www, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
      .map(([, path]) => relative(www, join(www, dirname(file), path)))
      .filter((target) => layerOf(target) > layerOf(file))
      .map((target) => `${file} imports ${target}`);
  });
  assert.deepEqual(upward, []);
});
