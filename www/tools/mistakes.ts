// What the recorder says of a program's mistakes. It runs inside QuickJS, so it names each text by its key here.
import { english, type Msg, msg, type Words } from "../core/msg.js";

const MISTAKES = {
  notWhole: msg`${0} is ${1}, and must be a whole number from ${2} to ${3}`,
  chunkCount: msg`the number of chunks`,
  finestCut: msg`the finest cut`,
  tag: msg`the tag`,
  card: msg`the card`,
  scratchCount: msg`the number of scratch buffers`,
  peer: msg`on rank ${0}, the peer of ${1}`,
  tooFine: msg`the least common multiple of all its splits is above the limit of 65,536 chunks`,
  badOptions: msg`the last argument takes { incomingFirst, tag, card }. Put several chunks in an array`,
  notChunk: msg`${0} is not a chunk. Give comm.data or chunks from split, and mind the index`,
  mixedBuffers: msg`the chunks of one operation must be in one buffer`,
  chunkTwice: msg`one operation names a chunk twice`,
  peerLast: msg`${0} takes the peer first, and then the chunks`,
  ownPeer: msg`${0} is the rank itself${1}`,
  alone: msg`. A rank on its own has nothing to send or receive`,
  badStep: msg`step takes what send, recv, add, copy and combine return, each once`,
  noMember: msg`comm has no ${0}. It has ${1}`,
  noFunction: msg`it has no function allreduce(comm)`,
};

type Key = keyof typeof MISTAKES;

/** A text's key, and then its arguments. */
export type Mistake = [Key, ...(Mistake | string | number)[]];

/** The English templates, for the `message` that a program sees if it catches the error. */
export const TEMPLATES = Object.fromEntries(Object.entries(MISTAKES).map(([key, { msgid }]) => [key, msgid]));

function toMsg(given: unknown, depth: number): Msg {
  if (
    !Array.isArray(given) ||
    depth === 0 ||
    typeof given[0] !== "string" ||
    !Object.hasOwn(MISTAKES, given[0])
  )
    return { msgid: typeof given === "object" ? "" : String(given), args: [], form: "verbatim" };
  return { ...MISTAKES[given[0] as Key], args: given.slice(1, 5).map((arg) => toMsg(arg, depth - 1)) };
}

/** An error's message as marked text. A program can throw anything, so `mistake` only counts if it says the same. */
export function marked(message: string, mistake: unknown): Words {
  const words = toMsg(mistake, 2);
  return english(words) === message ? words : message;
}
