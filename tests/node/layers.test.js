import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/shell.js";

/** From the bottom up. */
const LAYERS = [
  "core conventions files",
  "workers tools python format prose text",
  "model styles",
  "views",
  "export",
  "api",
  "lab cluster lessons questions training",
  "element cli",
].map((names) => names.split(" "));

const www = join(root, "www");
const layerOf = (path) => LAYERS.findIndex((names) => names.includes(path.split(sep)[0].split(".")[0]));

const files = readdirSync(www, { recursive: true }).filter((path) => /(?<!\.d)\.ts$/.test(path));
const importsOf = (file, pattern) =>
  [...readFileSync(join(www, file), "utf8").matchAll(pattern)].map(([, path]) =>
    relative(www, join(www, dirname(file), path)).replace(/\.js$/, ".ts"),
  );

test("no file of the front end imports from a layer above its own", () => {
  const upward = files.flatMap((file) => {
    assert.ok(layerOf(file) >= 0, `${file} is in no layer`);
    return importsOf(file, /(?:from |import\()"(\.[^"]+)"/g)
      .filter((target) => layerOf(target) > layerOf(file))
      .map((target) => `${file} imports ${target}`);
  });
  assert.deepEqual(upward, []);
});

test("no files of the front end import each other's code in a cycle", () => {
  const [cycles, done] = [[], new Set()];
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    if (path.includes(file) || done.has(file) || !files.includes(file)) return;
    for (const target of importsOf(file, /^(?:import|export) (?!type )(?:[^;]*? from )?"(\.[^"]+)";/gm))
      visit(target, [...path, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  assert.deepEqual(cycles, []);
});
