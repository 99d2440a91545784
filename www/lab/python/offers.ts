// Finds the functions in a student's module that may be its allreduce, and writes the lines that call one.
import { below, type Definition, type Outline, outlineOf, type Parameter } from "./outline.js";
import { averages, returned } from "./results.js";
import { isUsed, type Role, roleOf, rolesOf } from "./roles.js";

export interface Edit {
  from: number;
  to: number;
  insert: string;
}

export interface Offer {
  /** The function as its author would name it. */
  label: string;
  edits: Edit[];
}

const MOST_PARAMETERS = 32;
const MOST_DEFINITIONS = 200;
const MOST_OFFERS = 8;
const ENTRIES = ["allreduce", "allreduce_inter"];
const SAYS_MEAN = /^["'](mean|avg|average)/;
const COMMUNICATES =
  /\b([iI]?s?send|Send|Ssend|[iI]?recv|Recv|[sS]endrecv\w*|[bB]cast|broadcast|(all_?)?(reduce|gather)\w*|(All|Reduce|Gather|Scatter)\w*|scatter|batch_isend_irecv) *\(/;

interface Candidate {
  definition: Definition;
  /** Those of its class's constructor come first. */
  parameters: Parameter[];
  ofConstructor: number;
  roles: Role[];
  /** Its own code, and that of all that it calls. */
  code: string;
}

function isEntry({ name, owner, parameters, body }: Definition): boolean {
  if (owner || !ENTRIES.includes(name)) return false;
  const wanted: Role[][] =
    name === "allreduce"
      ? [["comm"]]
      : [
          ["intercomm", "comm"],
          ["localcomm", "comm"],
        ];
  wanted.push(["data", "output", "list"]);
  const fits = wanted.every((roles, index) => {
    const parameter = parameters[index];
    return parameter && [...roles, "unknown"].includes(roleOf(parameter, body));
  });
  return fits && parameters.slice(wanted.length).every((each) => each.usual || each.name === "op");
}

function candidateOf(outline: Outline, definition: Definition): Candidate | undefined {
  const { name, owner, isStatic } = definition;
  if (/^__(?!call__)/.test(name)) return undefined;
  const start = outline.definitions.find((each) => each.name === "__init__" && each.owner === owner);
  const inherited = /comm\b/i.test(owner?.bases ?? "")
    ? [{ name: "comm", annotation: "", usual: undefined, isKeywordOnly: false }]
    : [];
  const first = isStatic ? [] : (start?.parameters ?? inherited);
  const parameters = [...first, ...definition.parameters];
  if (parameters.length > MOST_PARAMETERS) return undefined;
  const roles = rolesOf(parameters, `${start?.body ?? ""}\n${definition.body}`);
  const code = outline
    .reachedFrom(definition)
    .map(({ body }) => body)
    .join("\n");
  const isLikely = COMMUNICATES.test(code) && (roles.includes("data") || roles.includes("list"));
  return isLikely ? { definition, parameters, ofConstructor: first.length, roles, code } : undefined;
}

/** The likeliest first. A function that another one calls is a helper, unless its name says otherwise. */
function candidatesIn(outline: Outline): Candidate[] {
  const all = outline.definitions.flatMap((each) => candidateOf(outline, each) ?? []);
  const scored = all.map((candidate) => {
    const { definition, parameters, roles } = candidate;
    const isCalled = all.some(
      (other) => other !== candidate && other.definition.mentions.has(definition.name),
    );
    const isNamed = /all_?reduce/i.test(definition.name);
    const isDriver = /^(main|run|test|bench|check|verify|demo|init)/i.test(definition.name);
    const gaps = parameters.filter(({ usual }, index) => !usual && roles[index] === "unknown").length;
    const hasAlgorithmsName = /ring|tree|sum|butterfly|doubling/i.test(definition.name);
    const isOther = /gather|scatter|to_?all|cast/i.test(definition.name);
    const isKept = isNamed || (!isOther && (!isCalled || hasAlgorithmsName));
    const isWrapper = /\.all_?reduce *\(/i.test(definition.body);
    const score = 3 * Number(isNamed) + 2 * Number(!isCalled) - 5 * Number(isDriver || isWrapper) - 2 * gaps;
    return { candidate, score, isKept };
  });
  const kept = scored.some(({ isKept }) => isKept) ? scored.filter(({ isKept }) => isKept) : scored;
  return kept.sort((one, other) => other.score - one.score).map(({ candidate }) => candidate);
}

/** Two functions of which rank 0 runs the first, and every other rank the second. */
function pairIn(candidates: Candidate[]): Candidate[] | undefined {
  const isBlind = ({ code, roles }: Candidate): boolean => !/rank\b/i.test(code) && !roles.includes("rank");
  const isClient = ({ code }: Candidate): boolean =>
    /send\w*\(.*(\b(dest|dst) *= *|, *)0 *[,)]/i.test(code) && !/\bfor\b/.test(code);
  const blind = candidates.filter(isBlind);
  const [server, client] = [blind.find((each) => !isClient(each)), blind.find(isClient)];
  return server && client && [server, client];
}

function operatorFor(parameter: Parameter, { code }: Candidate, isTorch: boolean): string | undefined {
  const isLibrarys = /\b(MPI\.[A-Z]{3}|ReduceOp)/.test(parameter.usual ?? "");
  if (SAYS_MEAN.test(parameter.usual ?? "")) return '"sum"';
  if (parameter.usual !== undefined && parameter.usual !== "None") return isLibrarys ? "op" : undefined;
  const word = /["'](sum|add|\+)["']/i.exec(code)?.[1];
  if (word) return `"${word}"`;
  if (isUsed(parameter, code, "@\\.(reduce|at)\\(|@\\(.*\\bout *=")) return "add";
  return isTorch && isUsed(parameter, code, "@\\(") ? "add" : "op";
}

interface Call {
  lines: string[];
  needs: Set<string>;
}

/** The statements that call a function as `name`, and return the result. */
function callOf(outline: Outline, candidate: Candidate, name: string, comm: string): Call {
  const { definition, parameters, ofConstructor, roles } = candidate;
  const library = outline.isTorch ? "torch" : "numpy";
  const arrays = outline.nameOf(library) ?? (outline.isTorch ? "torch" : "np");
  const values: Record<Role, string> = {
    intercomm: "intercomm",
    localcomm: "localcomm",
    comm,
    group: outline.isTorch ? "None" : comm,
    rank: `${comm}.rank`,
    size: `${comm}.size`,
    count: "len(data)",
    op: "op",
    average: "False",
    zero: "0",
    previous: `(${comm}.rank - 1) % ${comm}.size`,
    next: `(${comm}.rank + 1) % ${comm}.size`,
    device: '"cpu"',
    dtype: "data.dtype",
    scratch: `${arrays}.zeros_like(data)`,
    output: "result",
    list: "[data]",
    data: "data",
    unknown: "...",
  };
  const found = returned(outline, definition);
  const output = parameters[roles.indexOf("output")];
  const hasOutput = output && !(found && output.usual !== undefined);
  // A function that returns its output buffer may have put another array in its place.
  const part = !hasOutput || found?.text === output.name ? found?.part : undefined;
  const optional: Role[] = ["group", "zero", "device", "dtype", "scratch", "unknown"];
  if (!hasOutput) optional.push("output");
  const needs = new Set<string>();
  const missing: string[] = [];
  const argumentsOf = (from: number, to?: number): string => {
    let isByName = false;
    const given = parameters.slice(from, to).flatMap((parameter, index) => {
      const role = roles[from + index] ?? "unknown";
      let value: string | undefined = values[role];
      if (role === "op") value = operatorFor(parameter, candidate, outline.isTorch);
      if (parameter.usual !== undefined && optional.includes(role)) value = undefined;
      isByName ||= value === undefined || parameter.isKeywordOnly || role === "average";
      if (value === undefined) return [];
      if (value === "op" || role === "average" || SAYS_MEAN.test(parameter.usual ?? "")) needs.add("op");
      if (value === "add" || role === "scratch" || role === "output") needs.add(library);
      if (role === "unknown") missing.push(parameter.name);
      return `${isByName ? `${parameter.name}=` : ""}${value === "add" ? `${arrays}.add` : value}`;
    });
    return `(${given.join(", ")})`;
  };
  const { owner, isStatic } = definition;
  const object = owner && owner.name + (isStatic ? "" : argumentsOf(0, ofConstructor));
  const callee = object ? (name === "__call__" ? object : `${object}.${name}`) : name;
  const call = callee + argumentsOf(ofConstructor);
  const isScaled = averages(outline, definition);
  // An entry point that takes `op` may return the sum under mean too, so the lines are right under both.
  if (isScaled) needs.add("op");
  const scale = isScaled ? ` * ${comm}.size  # the sum; for a mean, the lab divides` : "";
  const lines = [
    ...(missing.length > 0 ? [`# Replace ... with a value for ${missing.join(" and ")}.`] : []),
    ...(hasOutput ? [`result = ${arrays}.zeros_like(data)`] : []),
    ...(part === undefined
      ? [call, `return ${hasOutput ? "result" : "data"}${scale}`]
      : [`return ${call}${part}${roles.includes("list") ? "[0]" : ""}${scale}`]),
  ];
  return { lines, needs };
}

const indented = (lines: string[]): string[] => lines.map((line) => `    ${line}`);

function offerOf(outline: Outline, text: string, chosen: Candidate[]): Offer {
  const isInter = chosen.some(({ roles }) => roles.includes("intercomm"));
  const [entry, comm] = isInter ? ["allreduce_inter", "localcomm"] : ["allreduce", "comm"];
  const [edits, before]: [Edit[], string[]] = [[], []];
  const reached = chosen.flatMap(({ definition }) => outline.reachedFrom(definition));
  const saved = new Map<Definition, string>();
  for (const taken of outline.definitions.filter(({ name, owner }) => !owner && ENTRIES.includes(name))) {
    let name = `my_${taken.name}`;
    while (text.includes(name)) name += "_";
    saved.set(taken, name);
    const uses = below(outline.top, ["VariableName"]).filter((each) => outline.textOf(each) === taken.name);
    const isCalled = reached.some(({ node }) =>
      uses.some(({ from }) => from > (node.getChild("Body")?.from ?? 0) && from < node.to),
    );
    // Under its old name it would call the new function, or be taken for the entry point itself.
    if (isCalled || taken.name !== entry)
      edits.push(...uses.map(({ from, to }) => ({ from, to, insert: name })));
    else if (reached.includes(taken)) before.push(`${name} = ${taken.name}`);
  }
  const calls = chosen.map((each) =>
    callOf(outline, each, saved.get(each.definition) ?? each.definition.name, comm),
  );
  const needs = (name: string): boolean => calls.some((call) => call.needs.has(name));
  if (needs("numpy") && !outline.nameOf("numpy")) before.unshift("import numpy as np");
  if (needs("torch") && !outline.nameOf("torch")) before.unshift("import torch");
  const [own = [], others] = calls.map(({ lines }) => lines);
  const lines = [
    ...(before.length > 0 ? [...before, "", ""] : []),
    `def ${entry}(${isInter ? "intercomm, " : ""}${comm}, data${needs("op") ? ", op" : ""}):`,
    ...indented(others ? [`if ${comm}.rank == 0:`, ...indented(own), ...others] : own),
  ];
  const from = text.trimEnd().length;
  edits.push({ from, to: text.length, insert: `\n\n\n${lines.join("\n")}\n` });
  const labels = chosen.map(({ definition: { name, owner } }) =>
    owner ? `${owner.name}${name === "__call__" ? "" : `.${name}`}` : name,
  );
  return { label: labels.join(" + "), edits };
}

/** The ways to give a module its entry point, the likeliest first. There are none if it has one. */
export function offersFor(text: string): Offer[] {
  const outline = outlineOf(text);
  if (!outline) return [];
  const isBound = /^allreduce(_inter)? *=/m.test(text) || ENTRIES.some((name) => outline.imports.has(name));
  if (isBound || outline.definitions.length > MOST_DEFINITIONS || outline.definitions.some(isEntry))
    return [];
  const candidates = candidatesIn(outline);
  const pair = pairIn(candidates);
  const singles = candidates.filter((each) => !pair?.includes(each)).map((each) => [each]);
  return [...singles, ...(pair ? [pair] : [])]
    .slice(0, MOST_OFFERS)
    .map((chosen) => offerOf(outline, text, chosen));
}
