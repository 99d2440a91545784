// Seeded runs with random faults on real Workers. It is the same in Node and, as text, in a browser.

/** Gives a line for each run that went wrong. */
export async function faultyRuns(api, runs) {
  let state = 6;
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % bound;
  };
  const algorithms = (await api.catalogue()).algorithms.filter(({ collectives }) =>
    collectives.includes("allreduce"),
  );
  const faults = [
    ["kill:", "peer-lost"],
    ["pause:", "peer-lost"],
    ["drop:", "peer-lost"],
    ["dtype:", "incoherent-tensor"],
    ["pause:for=30ms,", null],
    ["delay:by=0.6s,", null],
  ];
  const wrong = [];
  for (let run = 0; run < runs; ) {
    const [[kind, code], ranks] = [faults[run % faults.length], 2 + below(4)];
    const sound = {
      algorithm: algorithms[below(algorithms.length)].name,
      ranks,
      count: 1 + below(40),
      inputs: "random",
    };
    const rank = below(ranks);
    const fault = `${kind}rank=${rank}${kind === "dtype:" ? "" : `,step=${1 + below(3)}`}`;
    const ended = await api.run({ ...sound, fault, timeout: "0.5s", jitter: "3ms" }).catch((error) => error);
    // The fault may name a step or a message that this schedule does not have.
    if (ended.code === "conflict") continue;
    const others = Array.from({ length: ranks }, (_, each) => each).filter((each) => each !== rank);
    const isRight = code
      ? ended.code === code &&
        ended.rank === rank &&
        !("outputs" in ended) &&
        others.every((each) => ended.survivors.includes(each))
      : ended.engine === "workers" &&
        JSON.stringify(ended.outputs) ===
          JSON.stringify((await api.run({ ...sound, engine: "single-thread" })).outputs);
    if (!isRight) wrong.push(`${JSON.stringify(sound)} ${fault}: ${ended.message} ${ended.survivors}`);
    run++;
  }
  return wrong;
}
