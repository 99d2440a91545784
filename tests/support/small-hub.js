// The least that bindings/shared/src/host.rs needs at its other end, for tests/workers.rs.
const pool = [];

function start(glue, module) {
  const script = `import { initSync, serveRanks } from ${JSON.stringify(glue)};
    onmessage = ({ data }) => { initSync({ module: data }); self.service = serveRanks(self); };`;
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), {
    type: "module",
  });
  worker.postMessage(module);
  return worker;
}

/** Resolves to each participant's output, and the traffic as this hub saw it pass. */
export async function runOnWorkers(glue, module, fields, participants) {
  while (pool.length < participants) pool.push(start(glue, module));
  const workers = pool.slice(0, participants);
  const seen = new Map();
  const forward = (message) => {
    const [, , from, to, , , bytes] = new Uint32Array(message, 0, 8);
    const [, , messages, total] = seen.get(`${from}>${to}`) ?? [0, 0, 0, 0];
    seen.set(`${from}>${to}`, [from, to, messages + 1, total + bytes]);
    workers[to].postMessage(message, [message]);
  };
  const ask = (worker, order) =>
    new Promise((resolve, reject) => {
      worker.onerror = (event) => reject(new Error(event.message));
      worker.onmessage = ({ data }) => {
        if (data instanceof ArrayBuffer) forward(data);
        else if (data.failed) reject(new Error(data.failed.message));
        else if (!("beat" in data)) resolve(data);
      };
      worker.postMessage(order);
    });
  const askAll = (order) => Promise.all(workers.map((worker, rank) => ask(worker, order(rank))));
  await askAll((rank) => ({
    load: {
      scenario: { fields },
      run: 1,
      first: rank,
      end: rank + 1,
      logged: false,
      relayed: false,
      watched: false,
      rows: [],
    },
  }));
  await askAll(() => "go");
  await askAll(() => "release");
  const replies = await askAll((rank) => ({ output: { rank, twin: null } }));
  return [
    replies.map(({ output }) => output.own),
    [...seen.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]),
  ];
}
