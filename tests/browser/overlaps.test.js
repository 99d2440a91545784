import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as api from "../../dist/api.js";
import { overlapsIn } from "../support/overlaps.js";
import { show, usePlayground } from "../support/page.js";
import { sample, sized } from "../support/soak.js";

const world = usePlayground();

const SCREENS = [
  { width: 1280, height: 800 },
  { width: 360, height: 740 },
];
const VIEWS = [{ tab: "network" }, { tab: "stage", layout: "network" }];

const { topologies, presets } = await api.catalogue();
const CATALOGUE = [
  ...topologies.map(({ name, forTheStage: [options, ranks] }) => ({
    topology: options ? `${name}:${options}` : name,
    ranks: Math.max(8, ranks),
  })),
  ...presets.map(({ name }) => ({ preset: name })),
];
const file = (name) => readFileSync(new URL(`../data/files/${name}`, import.meta.url), "utf8");
const OTHERS = [
  ...["ring", "switch", "cluster", "rail", "fat-tree", "dragonfly"].map((topology) => ({
    topology,
    ranks: 1,
  })),
  ...["topology.conf", "smi.txt", "system.xml", "links.csv"].map((name) => ({ topology: file(name) })),
  { topology: "cluster:per-node=4,nics=4", ranks: 12 },
  { topology: "torus:3x3x3", ranks: 27 },
  { topology: "torus:3x2x2x2", ranks: 24 },
  { topology: "hypercube", ranks: 32 },
  { topology: "dragonfly", ranks: 30 },
  { topology: "rail:per-node=4", ranks: 8, algorithm: "in-network" },
  { topology: "fat-tree", ranks: 16, algorithm: "in-network" },
  { topology: "leaf-spine:hosts=4", ranks: 8, algorithm: "parameter-server" },
  ...["dragonfly", "fat-tree", "cluster", "tree"].map((topology) => ({ topology, ranks: 128 })),
];

/** The same network with a slow link, and with messages that get in each other's way. */
async function troubled(scenario) {
  const { vertices, cables } = await api.network(scenario);
  const slow = cables.at(-1)?.map((end) => vertices[end].name);
  return {
    // The many cards of a large network are quicker to draw with one chunk each.
    algorithm: cables.length > 48 ? "recursive-doubling" : "direct",
    ...scenario,
    placement: "shuffled",
    ...(slow && { slow: `${slow.join(">")}:10` }),
  };
}

/** Shows each scenario in each of its views, and gives what is wrong and how many badges on shared links there were. */
async function survey(viewport, cases) {
  const page = await world.open("", { viewport, reducedMotion: "reduce" });
  const wrong = [];
  let shared = 0;
  for (const settings of cases) {
    const link = String(new URLSearchParams({ ...settings, step: 1 }));
    // Each simulation's result takes room from the picture when it comes.
    const results = [
      settings.slow && settings.ranks !== 1 && ".impairments strong",
      settings.tab === "network" && ".verdict-line .total",
    ];
    await show(page, link, results.filter(Boolean));
    await page
      .locator(".stage .picture .cable")
      .waitFor({ state: "attached" })
      .catch(() => assert.fail(`${link} is not drawn`));
    const { count, problems } = await overlapsIn(page.locator(".stage .picture"));
    const texts = await page.locator(".stage .badge").allTextContents();
    shared += texts.filter((text) => text.startsWith("×")).length;
    // In a low frame, words are left out where there is no room for them.
    const hasRoom = viewport.height > 400;
    if (hasRoom && count === 0 && !(settings.ranks > 64)) problems.push("it has no labels");
    if (hasRoom && settings.slow && !texts.some((text) => text.includes("slow")))
      problems.push("the slow link has no badge");
    wrong.push(...problems.map((problem) => `${link.slice(-150)}: ${problem}`));
  }
  return { wrong, shared };
}

const inViews = (scenarios) =>
  scenarios.flatMap((scenario) => VIEWS.map((view) => ({ ...scenario, ...view })));

for (const viewport of sized(SCREENS, [...SCREENS, { width: 800, height: 400 }])) {
  test(`no label or badge covers another on any topology or preset, at ${viewport.width}×${viewport.height}`, async () => {
    const listed = sample(CATALOGUE, viewport === SCREENS[0] ? 8 : 4);
    const all = await Promise.all([...listed, ...sample(OTHERS, 3)].map(troubled));
    const cases = [...inViews(all), ...sample(inViews([...CATALOGUE, ...OTHERS]), 5)];
    const { wrong, shared } = await survey(viewport, cases);
    assert.deepEqual(wrong, []);
    assert.ok(shared > cases.length);
  });
}

test("the measure finds a label that has been moved onto another, onto a card or out of the picture", async () => {
  const page = await world.open("topology=rail:per-node=4&ranks=8");
  const move = (from, to, down = 0) =>
    page.locator(".stage .picture").evaluate(
      (picture, [from, to, down]) => {
        const [one, other] = [from, to].map((name) =>
          [...picture.querySelectorAll("text")].find((text) => text.textContent === name),
        );
        const [start, end] = [one, other].map((text) => text.getBoundingClientRect());
        one.setAttribute("transform", `translate(${end.x - start.x} ${end.y - start.y + down})`);
      },
      [from, to, down],
    );
  await move("Rail 1", "Rail 0", 5);
  await move("Rail 2", "Rank 0", 20);
  await move("Rail 3", "Node 1", 30);
  const { problems } = await overlapsIn(page.locator(".stage .picture"));
  for (const problem of ['"Rail 1" covers "Rail 0"', '"Rail 2" is on a card', '"Rail 3" sticks out'])
    assert.ok(problems.includes(problem), `${problem} in ${problems}`);
});
