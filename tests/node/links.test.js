// The channels that join hosts directly when a run is repeated.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { run } from "../../dist/api.js";
import { source } from "../support/source.js";

const { withLinks } = await source("www/workers/links.ts");

test("only the first of the repeats passes the hub", async (t) => {
  const { mock } = t.mock.method(Worker.prototype, "postMessage");
  const forwarded = () => mock.calls.filter(({ arguments: [sent] }) => sent instanceof ArrayBuffer).length;
  const { outputs } = await run({ ranks: 4, repeat: 5 });
  assert.deepEqual(outputs, Array(4).fill([1111, 2222, 3333, 4444]));
  assert.equal(forwarded(), 24);
  mock.resetCalls();
  await run({ ranks: 4, repeat: 5, jitter: "1us" });
  assert.equal(forwarded(), 5 * 24, "the hub must see a message to delay it");
});

test("unbuffered sends take the links too", async () => {
  const { outputs } = await run({ algorithm: "halving-doubling", ranks: 4, buffered: 0, repeat: 3 });
  assert.deepEqual(outputs, Array(4).fill([1111, 2222, 3333, 4444]));
});

/** A host that is linked to that of participant 1, with what each end has got. */
function linkedHost() {
  const got = { host: [], hub: [], peer: [] };
  const [hub, link] = [got.hub, got.peer].map((list) => ({ postMessage: (sent) => list.push(sent) }));
  const port = withLinks(hub);
  port.onmessage = ({ data }) => got.host.push(data);
  hub.onmessage({ data: { link: { first: 1, end: 2, port: link } } });
  return { got, hub, link, port };
}

const message = (runNumber, to) => Uint32Array.of(runNumber, 0, 0, to, 0, 0, 0, 0).buffer;

test("a message that overtakes the order to start its run waits for that", () => {
  const { got, hub, link, port } = linkedHost();
  port.postMessage({ atBarrier: null });
  link.onmessage({ data: message(7, 0) });
  for (const data of ["ping", { again: 7 }]) hub.onmessage({ data });
  link.onmessage({ data: message(7, 3) });
  assert.deepEqual(got.host, ["ping", { again: 7 }, message(7, 0), message(7, 3)]);
});

test("the hub hears of work on a link at its next ping, and only then", () => {
  const { got, hub, port } = linkedHost();
  for (const to of [1, 2]) port.postMessage(message(1, to));
  for (const data of ["ping", "ping"]) hub.onmessage({ data });
  assert.deepEqual([got.peer, got.hub], [[message(1, 1)], [message(1, 2), { beat: true }]]);
});
