import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { diagnose, exportAs, fit, network, prove, read, run, simulate } from "../../dist/api.js";
import { root } from "../../scripts/lib/shell.js";
import { allreduce } from "../support/command.js";

// Other people's files, which are not part of the project.
const folder = process.env.REAL_FILES ?? join(root, "../shared/data/files");
const skip = !existsSync(join(folder, "expected.json")) && "the folder of real files is not here";
const sample = (name) => join(root, "tests/data/files", name);

const CHECKS = {
  async benchmark({ series }, expected) {
    const point = ({ bytes, us }) => [bytes, us / 1e6];
    assert.equal(series.length, expected.series.length);
    for (const [
      at,
      { ranks, rows, zero_size_rows, first, last, hosts = null, runs = 1 },
    ] of expected.series.entries()) {
      const own = series[at];
      assert.deepEqual(
        [own.ranks, own.points.length, own.zeroSizeRows, own.hosts, own.runs],
        [ranks, rows - zero_size_rows, zero_size_rows, hosts, runs],
      );
      assert.deepEqual(
        [first.bytes ? own.points[0] : point(first), own.points.at(-1)],
        [first, last].map(point),
      );
      assert.equal(own.ranksHint, expected.ranks_hint?.ranks ?? null);
      assert.ok((await fit(own, { ranks: ranks ?? 64 })).alpha >= 0);
    }
  },
  async topology({ endpoints, topology: { counts } }, expected, topology) {
    const renamed = (entries, name) =>
      Object.entries(entries ?? {}).map(([key, count]) => [name(key), count]);
    const wanted = [
      ...["gpus", "nics", "cpus", "nodes", "switches", "blocks"].map((key) => [key, expected[key]]),
      ["nics", expected.net_devices],
      ["pci bridges", expected.pci_bridges],
      ["leaf switches", expected.leaf_switches],
      ["roots", expected.roots?.length],
      ...renamed(expected.gpu_pairs, (key) => `${key} pairs`),
      ...renamed(expected.gpu_nic_pairs, (key) => `${key} pairs with a nic`),
      ...renamed(expected.link_entries, (key) => key.replaceAll("_", " ")),
    ].filter(([, count]) => count !== undefined);
    assert.deepEqual(
      wanted.map(([key]) => [key, counts[key]]),
      wanted,
    );
    assert.equal(endpoints, expected.gpus ?? expected.nodes);
    assert.equal((await network({ topology })).endpoints, endpoints);
    assert.ok((await simulate({ topology })).seconds > 0);
  },
  async schedule({ ranks, chunks }, expected, schedule) {
    assert.deepEqual([ranks, chunks], [expected.ngpus, expected.chunks]);
    const { problems, messages } = await prove({ schedule });
    assert.deepEqual([problems.filter(({ kind }) => kind !== "race"), messages], [[], expected.sends]);
    const { checks, traffic } = await run({ schedule, count: chunks, dtype: "i32", engine: "single-thread" });
    assert.deepEqual(
      [new Set(checks), traffic.reduce((sum, pair) => sum + pair[3] / 4, 0)],
      [new Set(["equal"]), expected.chunks_sent],
    );
    assert.equal((await simulate({ schedule })).messages, expected.sends);
  },
};

test("every real file gives what is expected of it", { skip }, async (t) => {
  for (const [name, expected] of Object.entries(
    JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")),
  ))
    await t.test(name, async () => {
      const text = readFileSync(join(folder, name), "utf8");
      if (expected.refuse)
        return assert.rejects(read(text), {
          code: "invalid-value",
          message: /no Allreduce|peer-to-peer|<graphs>/,
        });
      const reading = await read(text);
      assert.equal(reading.format, expected.kind);
      await CHECKS[reading.kind](reading, expected, text);
    });
});

test("a whole series passes from read to fit, and a malformed field is named", async () => {
  const log = readFileSync(sample("nccl.txt"), "utf8");
  const [series] = (await read(log.replace("187.3", "nan"))).series;
  assert.deepEqual([series.hostNames, series.inPlace.length], [["alpha", "beta"], 4]);
  assert.match(series.notes[0], /Line 14 was skipped/);
  assert.equal((await fit(series)).ranks, 4);
  await assert.doesNotReject(diagnose({ ...series, ranks: 8 }, { bandwidth: "100Gb/s" }));
  for (const wrong of [{ hostOfRank: [-1] }, { collective: "alltoall" }, { logLines: "text" }, { ranks: 0 }])
    await assert.rejects(diagnose({ ...series, ...wrong }), {
      key: "series",
      message: new RegExp(`its ${Object.keys(wrong)} is not valid`),
    });
});

test("read takes bytes in UTF-16, and fit asks for ranks that a file lacks", async () => {
  const { series } = await read(Buffer.from(`\ufeff${readFileSync(sample("osu.txt"), "utf8")}`, "utf16le"));
  await assert.rejects(fit(series[0]), { key: "ranks" });
  assert.equal((await fit(series, { ranks: 4 })).ranks, 4);
  assert.equal((await fit({ ...series[0], ranks: 8 }, { ranks: 4 })).ranks, 8);
  await assert.rejects(fit({ points: [[1, "2"]] }), { key: "series" });
});

test("bytes are UTF-8 unless a mark says otherwise, and other encodings are reported where they matter", async () => {
  const log = `# café\n${readFileSync(sample("osu.txt"), "utf8")}`;
  const marked = Buffer.from(`\ufeff${log}`, "utf16le");
  for (const bytes of [
    Buffer.from(`\ufeff${log}`),
    marked,
    Buffer.from(marked).swap16(),
    Buffer.from(log, "latin1"),
  ])
    assert.deepEqual(await read(bytes), await read(log));
  await assert.rejects(read(Buffer.from(log, "utf16le")), { key: "file", message: /UTF-16/ });

  const input = Buffer.from("né sw1\nb sw1\n", "latin1");
  await assert.rejects(read(input), { message: /"n\ufffd" has a letter that is not UTF-8/ });
  const commented = Buffer.from("# café\na sw1\nb sw1\n", "latin1");
  assert.match((await read(commented)).warnings.join(" "), /not UTF-8/);
  assert.match(allreduce(["simulate", "--topology", "-"], { input }).stderr, /not UTF-8/);
  const graded = allreduce(["grade", "fold", "-", "--csv"], { input: Buffer.from("// Ada", "utf16le") });
  assert.match(graded.stdout, /error.*UTF-16/);
});

test("the command takes each kind of file by its path", () => {
  assert.match(allreduce(["read", sample("smi.txt")]).stdout, /3 GPUs, 1 NIC/);
  assert.match(allreduce(["fit", sample("nccl.txt")]).stdout, /α = 5 µs and W = 10 GB\/s/);
  assert.match(allreduce(["simulate", "--topology", sample("links.csv")]).stdout, /c>switch|switch>c/);
  assert.equal(allreduce(["prove", "--schedule", sample("msccl.xml")]).status, 0);
  const { status, stderr } = allreduce(["fit", sample("smi.txt")]);
  assert.deepEqual([status, /not a benchmark/.test(stderr)], [2, true]);
});

test("names from a file stay text in pictures", async () => {
  const svg = await exportAs("svg", {
    view: "network",
    topology: "<script>a&b -- switch</svg>\nc -- switch</svg>",
  });
  assert.match(svg, /&(lt|#60);script_a&(amp|#38);b/);
  assert.doesNotMatch(svg, /<script/);
});

test("a line of topology.conf that names no switch is reported", async () => {
  for (const start of ["", "SwitchName= "]) {
    const { endpoints, warnings } = await read(`SwitchName=a Nodes=n[1-2]\n${start}Nodes=n[3-4]\n`);
    assert.equal(endpoints, 2);
    assert.match(warnings.join(" "), /Line 2 was skipped/);
  }
});

test("a name is one host whether its accents are saved with their letters or apart", async () => {
  const [joined, apart] = ["NFC", "NFD"].map((form) => "nœud-é".normalize(form));
  const topology = `${joined} sw1\n${apart} sw2\nb sw1\nb sw2\n`;
  assert.equal((await read(topology)).endpoints, 2);
  const slowed = (name) => simulate({ topology, slow: `${name}>sw1:10,${name}>sw2:10` });
  assert.equal((await slowed(apart)).seconds, (await slowed(joined)).seconds);
  await assert.rejects(run({ ids: [joined, apart] }), { key: "ids" });
});
