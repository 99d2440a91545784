// The lab in Python. Only the last test lets Python load.
import assert from "node:assert/strict";
import { test } from "node:test";
import { STUDENTS } from "../support/calling.js";
import { choose, press, ready, settingsOf, shows, textOf, usePlayground, write } from "../support/page.js";
import { RING, solution } from "../support/programs.js";
import { SOAK_ONLY } from "../support/soak.js";

const world = usePlayground();
const PYTHON_ITSELF = /playground-python-/;
const student = (name) => STUDENTS.find((each) => each.name === name).bare;
const says = (page, text) => shows(page, ".summary", text);
const holds = (page, text) => shows(page, ".cm-content", text);
const isIn = (page, language) => shows(page, '.ways [aria-pressed="true"]', language);
const stored = (page) => page.evaluate(() => ({ ...localStorage }));
const drafts = async (page) =>
  Object.entries(await stored(page))
    .flatMap(([key, value]) => (key.includes(":draft:") ? JSON.parse(value) : []))
    .map(({ kind, text }) => [kind, text])
    .sort();

const challenge = (header, body = "") =>
  `---\nversion: 1\ntitle: Homework\n${header}\n---\n\nWrite it.\n\n${body}`;
const HOMEWORK = challenge(
  "language: python\ncheck: 2, 3\ncounts: 4P",
  "```python calling\ndef allreduce(comm, data):\n    return homework(comm, data)\n```\n",
);

/** A tab in which Python's download waits until `release` is called. `go` loads a link anew. */
async function whilePythonLoads() {
  const page = await world.visit(world.site.page('<link rel="icon" href="data:,">'), { isOwnTab: true });
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(PYTHON_ITSELF, (route) => released.then(() => route.continue()));
  const go = async (settings) => {
    await page.goto("about:blank");
    await page.goto(`${world.site.origin}/#${new URLSearchParams(settings)}`, { waitUntil: "commit" });
  };
  return { page, go, release };
}

test("each language comes back to where it was left, and a paste takes the lab to its own until Undo", async () => {
  const { page, go } = await whilePythonLoads();
  await go({ view: "lab" });
  await says(page, "Correct");
  assert.ok(!world.site.requests.some((path) => /python/.test(path)));
  await write(page, `${RING}// mine`);
  await press(page, "Python");
  await holds(page, "np.array_split");
  await page.getByRole("progressbar", { name: /Loading Python/ }).waitFor();
  await write(page, "import numpy as numbers\n\ndef f(comm):");
  await shows(page, ".tok-keyword", "def");
  await page.keyboard.press("Enter");
  await page.keyboard.type("numbers.empty_l");
  await page.getByRole("option", { name: /empty_like/ }).waitFor();
  const typed = "import numpy as numbers\n\ndef f(comm):\n    numbers.empty_l";
  await press(page, "JavaScript");
  await holds(page, "// mine");

  await write(page, student("cube.py"));
  await isIn(page, "Python");
  await page.keyboard.press("Control+z");
  await isIn(page, "JavaScript");
  await holds(page, "// mine");
  assert.deepEqual(await drafts(page), [
    ["program", `${RING}// mine`],
    ["python", student("cube.py")],
    ["python", typed],
  ]);
  await press(page, "Python");
  await holds(page, "def cube_reduce");
  await page.reload({ waitUntil: "commit" });
  await holds(page, "def cube_reduce");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  assert.equal(download.suggestedFilename(), "allreduce.py");
});

test("the language is remembered, unless a link or a challenge has another", SOAK_ONLY, async () => {
  const { page, go } = await whilePythonLoads();
  const pick = (name) => page.getByLabel("Challenge", { exact: true }).selectOption(name);
  await go({ view: "lab", python: "x = 1" });
  await holds(page, "x = 1");
  await pick("why-deadlock");
  await holds(page, "comm.Send(out");
  await page.getByText("Hint 2").click();
  await shows(page, ".hints [open]", "comm.Sendrecv");
  assert.deepEqual(await stored(page), {});
  await go({ view: "lab" });
  await isIn(page, "JavaScript");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.py", mimeType: "", buffer: Buffer.from("y = 2") });
  await isIn(page, "Python");
  assert.deepEqual(await stored(page), { "allreduce-playground:v1:lab-language": "python" });
  await go({ challenge: "fold" });
  await holds(page, "def allreduce");
  await go({ challenge: challenge("language: javascript") });
  await holds(page, "function allreduce");
  assert.equal(await page.locator(".ways .tab").count(), 1);
  await go({ python: "x = 1" });
  await page.getByRole("progressbar", { name: /Loading Python/ }).waitFor();
});

test("a failed download is said once, and Try again takes the message away", async () => {
  const { page, go } = await whilePythonLoads();
  await page.route(PYTHON_ITSELF, (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await go({ view: "lab", python: "x = 1" });
  await says(page, "Python did not load");
  await ready(page);
  assert.equal((await page.locator(".bench").innerText()).match(/did not load/g).length, 1);
  await page.route(PYTHON_ITSELF, () => {});
  await press(page, "Try again");
  await page.getByRole("progressbar", { name: /Loading Python/ }).waitFor();
  assert.doesNotMatch(await page.locator(".bench").innerText(), /did not load/);
});

test("a student pastes their homework, calls it, and sees it proved, animated and costed", async () => {
  const { page, go, release } = await whilePythonLoads();
  await go({ view: "lab", speed: 16 });
  const unwaited = solution("through-rank-0", "py").replace(
    "comm.Send(data, dest=peer)",
    "comm.Isend(data, dest=peer)",
  );
  await write(page, unwaited.replace("(comm, data)", "(data, comm)"));
  await shows(page, ".beside", "Once it runs");
  await press(page, "Add the calling lines");
  await page.locator(".python-progress").waitFor();
  release();
  await says(page, "Correct for P = 1 to 17");
  await shows(page, ".warnings", "line 12");
  await page.locator(".cm-lint-marker-warning").waitFor();
  await shows(page, ".verdict .results", "Network time");
  await press(page, "Play");
  await page.getByText("Ran on 4 Workers").waitFor();

  await choose(page, "Challenge", "fix-this-ring");
  await says(page, "Wrong with 2 ranks");
  await page.locator(".verdict .problem-link").nth(1).click();
  await page.locator(".spotlight").waitFor();
  assert.equal((await settingsOf(page)).ranks, "2");
  assert.match(await textOf(page, ".cm-activeLine"), /comm\.Sendrecv/);
  await press(page, "Share");
  // The link names the language, and has none of the work.
  assert.match(
    await textOf(page, ".contents-list"),
    /^It contains only:ranks 2view labspeed 16challenge fix-this-ringstarter python$/,
  );
  await page.keyboard.press("Escape");
  assert.equal((await settingsOf(page)).count, "2");
  await write(page, solution("fix-this-ring", "py"));
  await says(page, "meets par");
  const { count, ranks } = await settingsOf(page);
  assert.deepEqual([count, ranks], [undefined, "4"]);

  const own = solution("through-rank-0", "py")
    .replace("def allreduce", "def homework")
    .replace("    return", '    print("<b>")\n    assert len(data) == 4 * size\n    return');
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.md", mimeType: "", buffer: Buffer.from(HOMEWORK) });
  await shows(page, ".calling", "return homework(comm, data)");
  await shows(
    page,
    '[data-verdict="unfinished"]',
    "Define homework, which the challenge calls as homework(comm, data)",
  );
  await write(page, own);
  await says(page, "Correct for P = 2, 3");
  await shows(page, ".console", "rank 1: <b>");
  await choose(page, "Ranks", "5");
  await shows(page, ".status", "ranks agree");
  const listed = await page.getByLabel("Ranks", { exact: true }).locator("option").allTextContents();
  assert.deepEqual(listed.slice(-2), ["256", "Other…"]);
  assert.equal(await page.getByLabel("Collective").count(), 0);
  await press(page, "Open it with all controls");
  await shows(page, ".total", /\d/);
  const explored = await settingsOf(page);
  assert.deepEqual([explored.count, explored.bytes], ["20", "64MiB"]);
  await page.goBack();
  await holds(page, "def homework");
  assert.doesNotMatch(await textOf(page, ".cm-content"), /def allreduce/);
  assert.ok((await drafts(page)).some(([, text]) => text === own));

  // It has never run as a sum, so there is no picture whose controls could be used.
  const mean = solution("through-rank-0", "py").replace("return data", "return data / size");
  await page.evaluate(
    (hash) => location.assign(hash),
    `#${new URLSearchParams({ view: "lab", python: mean })}`,
  );
  await says(page, "mean");
  await choose(page, "Operator", "mean");
  await says(page, "Correct for P = 1 to 17");
  await ready(page);
  await page.locator(".beside .rank").first().waitFor();

  await choose(page, "Challenge", "");
  await choose(page, "Drafts", "example-2");
  await shows(page, ".status", "each group agrees");
  await says(page, "Correct for P = 2 to 17");
  assert.doesNotMatch(await textOf(page, ".verdict"), /the ring/);

  await write(
    page,
    solution("through-rank-0", "py").replace(
      "    rank",
      "    if len(data) % comm.size:\n        return data\n    rank",
    ),
  );
  await shows(page, ".status", "not correct with 9 elements");
});
