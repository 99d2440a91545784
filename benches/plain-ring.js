// The baselines: a ring allreduce on Workers in plain JavaScript. Runs in the page.

/** A rank. `tuned` recycles one transferred buffer and unrolls its loop; otherwise it clones slices. */
function rankScript() {
  let data, rank, ranks, tuned, next, spare, step;
  let isStarted = false;
  const early = [];
  const chunk = (index) => {
    const length = data.length / ranks;
    const start = ((index + 2 * ranks) % ranks) * length;
    return data.subarray(start, start + length);
  };
  const send = () => {
    if (!tuned) return next.postMessage({ to: (rank + 1) % ranks, values: chunk(rank - step).slice() });
    spare.set(chunk(rank - step));
    next.postMessage({ to: (rank + 1) % ranks, values: spare }, [spare.buffer]);
  };
  const add = (own, values) => {
    for (let i = 0; i < own.length; i++) own[i] += values[i];
  };
  const addUnrolled = (own, values) => {
    for (let i = 0, end = own.length; i < end; i += 8) {
      own[i] += values[i];
      own[i + 1] += values[i + 1];
      own[i + 2] += values[i + 2];
      own[i + 3] += values[i + 3];
      own[i + 4] += values[i + 4];
      own[i + 5] += values[i + 5];
      own[i + 6] += values[i + 6];
      own[i + 7] += values[i + 7];
    }
  };
  const receive = ({ values }) => {
    if (!isStarted) return void early.push({ values });
    if (step < ranks - 1) (tuned ? addUnrolled : add)(chunk(rank - step - 1), values);
    else chunk(rank - step - 1).set(values);
    spare = values;
    if (++step < 2 * (ranks - 1)) send();
    else postMessage({ last: data.at(-1), first: data[0] });
  };
  self.onmessage = ({ data: order }) => {
    if (order.values) return receive(order);
    if (order.count) {
      ({ rank, ranks, tuned } = order);
      [data, spare, next] = [
        new Float32Array(order.count),
        new Float32Array(order.count / ranks),
        order.next ?? self,
      ];
      if (order.previous) order.previous.onmessage = (event) => receive(event.data);
    } else if (order.go) {
      isStarted = true;
      send();
      for (const message of early.splice(0)) receive(message);
    } else {
      [isStarted, step] = [false, 0];
      data.fill(rank + 1);
      postMessage({});
    }
  };
}

/** Forwards payloads, or hands the ranks channels to each other, and times the rounds. */
function hubScript() {
  self.onmessage = async ({ data: { url, ranks, count, tuned, direct, repeat } }) => {
    const workers = Array.from({ length: ranks }, () => new Worker(url));
    const channels = workers.map(() => new MessageChannel());
    workers.forEach((worker, rank) => {
      const ports = direct ? { next: channels[rank].port1, previous: channels.at(rank - 1).port2 } : {};
      worker.postMessage({ rank, ranks, count, tuned, ...ports }, Object.values(ports));
    });
    const ask = (worker, order) =>
      new Promise((resolve) => {
        worker.onmessage = ({ data }) =>
          data.values ? workers[data.to].postMessage(data, tuned ? [data.values.buffer] : []) : resolve(data);
        worker.postMessage(order);
      });
    const times = [];
    let isRight = true;
    for (let round = 0; round < repeat; round++) {
      await Promise.all(workers.map((worker) => ask(worker, {})));
      const start = performance.now();
      const ends = await Promise.all(workers.map((worker) => ask(worker, { go: true })));
      times.push((performance.now() - start) / 1000);
      isRight &&= ends.every(({ first, last }) => first === (ranks * (ranks + 1)) / 2 && last === first);
    }
    postMessage({ seconds: times.sort((a, b) => a - b)[repeat >> 1], isRight });
  };
}

const urlOf = (script) => URL.createObjectURL(new Blob([`(${script})()`], { type: "text/javascript" }));

export async function plainRing(options) {
  const hub = new Worker(urlOf(hubScript));
  hub.postMessage({ url: urlOf(rankScript), ...options });
  const { data } = await new Promise((resolve) => hub.addEventListener("message", resolve));
  hub.terminate();
  if (!data.isRight) throw new Error("A baseline gave a wrong sum.");
  return data.seconds;
}
