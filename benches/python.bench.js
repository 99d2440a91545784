// Python beside JavaScript: loading it, checking a ring for P = 1 to 17, and grading a class.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { grade } from "../dist/api.js";
import { root } from "../scripts/lib/shell.js";
import { launchChromium } from "../tests/support/chromium.js";
import { allreduce } from "../tests/support/command.js";
import { RING } from "../tests/support/programs.js";
import { startSite } from "../tests/support/site.js";
import { heading, median, row, target } from "./report.js";

const [CHALLENGE, ROUNDS, STUDENTS] = ["fix-this-ring", 9, 100];
const RINGS = { js: RING, py: readFileSync(join(root, `tests/data/solutions/${CHALLENGE}.py`), "utf8") };

/** Runs in Node and in the page. The languages take turns, and no text comes twice, so that no cache can answer. */
async function measure(grade, challenge, { js, py }, rounds) {
  const times = { js: [], py: [], loaded: 0 };
  for (let round = 0; round <= rounds; round++)
    for (const [language, text] of Object.entries({ js: `${js}\n// ${round}`, py: `${py}\n# ${round}` })) {
      const start = performance.now();
      const onProgress = (share) => {
        if (language === "py" && share === 1) times.loaded ||= performance.now() - start;
      };
      const { verdict } = await grade(challenge, text, { onProgress });
      if (verdict !== "passed") throw new Error(`The ring's verdict is ${verdict}.`);
      times[language].push(performance.now() - start);
    }
  return times;
}

async function inChromium() {
  const [site, browser] = await Promise.all([startSite(), launchChromium()]);
  const page = await browser.newPage();
  await page.goto(site.page("<!doctype html>"));
  const given = JSON.stringify([CHALLENGE, RINGS, ROUNDS]);
  const times = await page.evaluate(
    `import("/api.js").then(({ grade }) => (${measure})(grade, ...${given}))`,
  );
  await browser.close();
  site.close();
  return times;
}

function report(where, { js, py, loaded }) {
  const [inJavaScript, inPython] = [js, py].map((times) => median(times.slice(1)));
  const ratio = inPython / inJavaScript;
  heading(`Checking a ring for P = 1 to 17 in ${where}; medians of ${ROUNDS}`);
  row("JavaScript", `${inJavaScript.toFixed(0)} ms`);
  row("Python", `${inPython.toFixed(0)} ms`, target(`${ratio.toFixed(1)}× as long`, ratio <= 4, "4×"));
  row("loading Python, from this machine", `${loaded.toFixed(0)} ms`);
  row("the first check, with loading", `${py[0].toFixed(0)} ms`, `JavaScript's takes ${js[0].toFixed(0)} ms`);
}

/** The seconds that the command takes, from its start. */
function gradeClass(language) {
  const folder = mkdtempSync(join(tmpdir(), "allreduce-"));
  const files = Array.from({ length: STUDENTS }, (_, student) => {
    const file = join(folder, `${student}.${language}`);
    writeFileSync(file, `${RINGS[language]}\n${language === "py" ? "#" : "//"} ${student}\n`);
    return file;
  });
  const start = performance.now();
  const { stdout, stderr } = allreduce(["grade", CHALLENGE, ...files, "--json"], { timeout: 1_200_000 });
  const seconds = (performance.now() - start) / 1000;
  rmSync(folder, { recursive: true });
  if (stdout.match(/"verdict": ?"passed"/g)?.length !== STUDENTS)
    throw new Error(`Not all passed. ${stderr}`);
  return seconds;
}

report("Node", await measure(grade, CHALLENGE, RINGS, ROUNDS));
report("Chromium", await inChromium());

const scripts = readdirSync(join(root, "dist"))
  .filter((file) => /playground-python-\d+\.js$/.test(file))
  .map((file) => readFileSync(join(root, "dist", file)));
const megabytes = (all) => `${(all.reduce((sum, { length }) => sum + length, 0) / 1e6).toFixed(1)} MB`;
heading("Python's download");
row(
  `${scripts.length} scripts, gzipped`,
  megabytes(scripts.map((script) => gzipSync(script))),
  `${megabytes(scripts)} on disk`,
);

heading(`Grading ${STUDENTS} correct rings with the command, loading included`);
const [inJavaScript, inPython] = ["js", "py"].map(gradeClass);
row("JavaScript", `${inJavaScript.toFixed(1)} s`);
row("Python", `${inPython.toFixed(1)} s`, `${(inPython / inJavaScript).toFixed(1)}× as long`);
