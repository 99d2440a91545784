// The lab's two languages: their names, what each starts from, and which one the user writes in.
import ring from "../../course/examples/ring.py";
import torchRing from "../../course/examples/torch_ring.py";
import twoGroups from "../../course/examples/two_groups.py";
import { msg, type Words } from "../core/msg.js";
import { recall, remember } from "../model/storage.js";
import { type Challenge, starterIn } from "../tools/challenge.js";
import { KIND_OF, type Submission } from "../tools/report.js";
import { RING } from "./reference.js";

export type Kind = Submission["kind"];
export type Code = Exclude<Kind, "schedule">;

const STORED = "lab-language";
export const LANGUAGE_OF = { program: "javascript", python: "python" } as const;

export const NAMES = { program: msg`JavaScript`, python: msg`Python` };

/** What free play offers in Python. The first is its starter. */
export const EXAMPLES: [label: Words, text: string][] = [
  [msg`A ring in mpi4py`, ring],
  [msg`A ring in torch.distributed`, torchRing],
  [msg`Between two groups, in mpi4py`, twoGroups],
];

export function recallLanguage(): Code {
  return recall("localStorage", STORED) === "python" ? "python" : "program";
}

export function rememberLanguage(kind: Code): void {
  if (kind !== recallLanguage()) remember("localStorage", STORED, LANGUAGE_OF[kind]);
}

/** The languages that a challenge, or free play, accepts. */
export function languagesOf(challenge: Challenge | undefined): Code[] {
  return challenge?.language ? [KIND_OF[challenge.language]] : ["program", "python"];
}

export function starterOf(challenge: Challenge | undefined, kind: Kind): Submission {
  if (!challenge) return kind === "python" ? { kind, text: ring } : { kind: "program", text: RING };
  return kind === "schedule" ? challenge.starter : starterIn(challenge, LANGUAGE_OF[kind]);
}
