// A long test is written once. `npm test` runs a short version of it, and `npm run soak` all of it.

export const isSoak = Boolean(process.env.SOAK);

/** SEED picks other random walks and other samples. */
export const SEED = Number(process.env.SEED ?? 1);

export const sized = (short, long) => (isSoak ? long : short);

/** The options of a test of a corner, where another test has the feature itself. */
export const SOAK_ONLY = { skip: !isSoak && "npm run soak runs it" };

/** All of the cases in a soak run, and otherwise `count` of them, evenly spread. */
export function sample(cases, count) {
  if (isSoak || cases.length <= count) return cases;
  return Array.from(
    { length: count },
    (_, turn) => cases[(SEED + Math.floor((turn * cases.length) / count)) % cases.length],
  );
}
