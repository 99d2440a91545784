import { type Msg, msg, type Words } from "../core/msg.js";
import type { Collective } from "../core/types.js";

const WORDS: Record<Collective, Msg> = {
  allreduce: msg`allreduce`,
  reduce: msg`reduce`,
  broadcast: msg`broadcast`,
  "reduce-scatter": msg`reduce-scatter`,
  allgather: msg`allgather`,
  gather: msg`gather`,
  scatter: msg`scatter`,
  alltoall: msg`alltoall`,
};

/** A collective's name as a word that can be translated. A name that is mistyped stays as it is. */
export function collectiveWord(name: string): Words {
  return Object.hasOwn(WORDS, name) ? WORDS[name as Collective] : name.slice(0, 24);
}
