import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { nodeTool, root } from "../../scripts/lib/shell.js";
import { isSoak } from "../support/soak.js";

const scratch = mkdtempSync(join(tmpdir(), "allreduce-"));
after(() => rmSync(scratch, { recursive: true }));

const inFolder = (cwd, program, args, env = {}) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", env: { ...process.env, ...env } });

async function checkInstalled(context, name, source, env) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  inFolder(folder, "npm", ["install", "--no-audit", "--no-fund", source], env);
  assert.match(inFolder(folder, "npx", ["--no", "allreduce", "run"]), /1111, 2222, 3333, 4444/);
  writeFileSync(
    join(folder, "mine.py"),
    "def allreduce(comm, data):\n    return comm.bcast(comm.reduce(data))\n",
  );
  assert.match(
    inFolder(folder, "npx", ["--no", "allreduce", "run", "--python", "mine.py"]),
    /1111, 2222, 3333, 4444/,
  );

  writeFileSync(
    join(folder, "use.ts"),
    `import { cost } from "allreduce-playground";
    import type {} from "allreduce-playground/element";
    const { seconds } = await cost({ ranks: 8 });
    export const step = (): number | undefined => document.querySelector("allreduce-playground")?.step;
    // @ts-expect-error There is no such key.
    export const typo = () => cost({ rnaks: 8 });
    console.log(seconds.toFixed(6));`,
  );
  inFolder(
    folder,
    ...nodeTool("typescript/bin/tsc", ["--strict", "--module", "nodenext", "--target", "es2022", "use.ts"]),
  );
  assert.equal(inFolder(folder, process.execPath, ["use.js"]), "0.004445\n");

  const server = spawn(process.execPath, [
    join(folder, "node_modules/.bin/allreduce"),
    "serve",
    "--port",
    "0",
  ]);
  context.after(() => server.kill());
  const [url] = /http:\S+/.exec((await once(server.stdout, "data"))[0]);
  assert.match(await (await fetch(url)).text(), /<allreduce-playground/);
}

test("the package installs from its tarball", async (context) => {
  // npm 10 runs `prepare` whatever it is told, which would rebuild dist/ under the other tests.
  const copy = join(scratch, "built");
  const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  for (const folder of manifest.files) cpSync(join(root, folder), join(copy, folder), { recursive: true });
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const packed = inFolder(copy, "npm", ["pack", "--silent", "--pack-destination", scratch]);
  await checkInstalled(context, "from-tarball", join(scratch, packed.trim().split("\n").at(-1)));
});

test("the package installs from a git URL", {
  skip: isSoak ? !existsSync(join(root, ".git")) && "this is not a git checkout" : "npm run soak runs it",
}, async (context) => {
  const repository = join(scratch, "repository");
  const files = inFolder(root, "git", ["ls-files", "--cached", "--others", "--exclude-standard"])
    .trim()
    .split("\n");
  for (const file of files.filter((each) => existsSync(join(root, each))))
    cpSync(join(root, file), join(repository, file));
  const identity = [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.org",
    "-c",
    "commit.gpgsign=false",
  ];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Test"]])
    inFolder(repository, "git", args);
  // The wasm is compiled already, and would take minutes again.
  const env = { CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR ?? join(root, "target") };
  await checkInstalled(context, "from-git", `git+${pathToFileURL(repository)}`, env);
});

test("the element's script stays within 350 kB gzipped", () => {
  assert.ok(gzipSync(readFileSync(join(root, "dist/allreduce-playground.js"))).length <= 350_000);
});
