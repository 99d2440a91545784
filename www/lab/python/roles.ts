// Guesses what a student's function expects in each parameter, from its name, its annotation and its use.
import type { Parameter } from "./outline.js";

/** The first that matches wins. Names are compared in lower case, without underscores. */
const NAMES = [
  ["intercomm", /^inter(comm(unicator)?)?$/],
  ["localcomm", /^(local|intra)comm(unicator)?$/],
  ["comm", /^(mpi)?comm|comm(unicator)?$/],
  ["group", /group$|^pg$/],
  ["rank", /^(my|world|global|local|node|proc|worker|[dt]p)?(rank|id|rankid)$|^(me|r|pid)$/],
  [
    "size",
    /^(world|(world|group|comm|[dt]p)?size|ws|p|np)$|^(n|num|total)(of)?(proc(esse|essor)?|rank|node|worker|peer|gpu|machine|device)s?$/,
  ],
  [
    "count",
    /^(n|count|length|len|numel|(n|num)(elem(ent)?|item)s?|(data|vec(tor)?|tensor|arr(ay)?|msg|buf(fer)?)(size|len(gth)?))$/,
  ],
  ["op", /^(reduce|reduction|mpi)?op(erat(or|ion))?(fn|func|type|name)?$|^(reduce|combine)?(fn|func|f)$/],
  ["op", /^(combine|combiner|reducer|reduction|how)$/],
  ["average", /^(do|use|is|take)?(average|avg|mean|normali[sz]e)$/],
  ["zero", /^(root|master|leader)(rank)?$|tag$/],
  ["previous", /^(left|prev(ious)?)(rank|neighbou?r)?$/],
  ["next", /^(right|next)(rank|neighbou?r)?$/],
  ["device", /^device$/],
  ["dtype", /^dtype$/],
  ["scratch", /^(tmp|temp|scratch|work)/],
  ["output", /^(recv|receive|rbuf|out|res(ult)?($|buf|arr|vec|tensor)|dest|dst|total|answer|global|reduced)/],
  ["list", /^(grad(ient)?s|tensors|arrays|buckets|(grad|tensor|array)list)$/],
  [
    "data",
    /^(send|sbuf|src|source|input|local|my|mine|own|data|val|vec|arr|tensor|grad|buf|msg|flat|payload)/,
  ],
  ["data", /(data|tensor|array|vector|buf(fer)?)$|^(x|t|v|a|inp)$/],
] as const;

export type Role = (typeof NAMES)[number][0] | "unknown";

const COMM_MEMBER = "(Get_rank|Get_size|rank|I?[sS]end(recv)?|I?[rR]ecv|[bB]cast|[bB]arrier|Split)\\b";

/** Whether `code` has a pattern in which `@` stands for the parameter. */
export function isUsed({ name }: Parameter, code: string, pattern: string): boolean {
  return new RegExp(pattern.replaceAll("@", `(?<![\\w.])${name}(?!\\w)`)).test(code);
}

/** What a variable is for, by its name alone. */
export function roleOfName(name: string): Role {
  const plain = name.toLowerCase().replaceAll("_", "");
  return NAMES.find(([, pattern]) => pattern.test(plain))?.[0] ?? "unknown";
}

/** What a parameter is for, seen by itself. */
export function roleOf(parameter: Parameter, code: string): Role {
  const { name, annotation, usual = "" } = parameter;
  const named = roleOfName(name);
  if (named === "intercomm" || named === "localcomm") return named;
  if (isUsed(parameter, code, "@\\.(Get_)?remote_size")) return "intercomm";
  if (/[cC]omm\b/.test(annotation) || isUsed(parameter, code, `@\\.${COMM_MEMBER}`)) return "comm";
  if (/\b(MPI\.(SUM|Op)|ReduceOp)\b/.test(annotation + usual)) return "op";
  if (/\b(list|sequence|iterable)\[.*(tensor|ndarray)/i.test(annotation)) return "list";
  const isBuffer = ["data", "output", "scratch", "list"].includes(named);
  if (/tensor|ndarray/i.test(annotation)) return isBuffer && named !== "list" ? named : "data";
  const isNumber = /^:\s*(int|float|bool|str)$/.test(annotation) || /^(-?\d|True|False|["'])/.test(usual);
  if (isBuffer && (isNumber || /(size|len|count|rank|index|idx)$/i.test(name))) return "unknown";
  return named;
}

/** What a driver takes, which is never the data. */
const SETTING =
  /^(model|args|opts?|optimizer|config|cfg|epoch|backend|device|ip|port)|^(num|n)_|_(size|len|ip|addr)$/i;

const WRITTEN = "@\\[.*\\] *\\+?=[^=]|@\\.(copy|add)_\\(|(copyto|Recv|recv|Bcast)\\(\\[?@|out *= *@";

/** The roles of all the parameters of one call. Only one of them gets the data. */
export function rolesOf(parameters: Parameter[], code: string): Role[] {
  const roles = parameters.map((each) => roleOf(each, code));
  const required = (role: Role): number =>
    parameters.findIndex(({ name, usual }, index) => roles[index] === role && !usual && !SETTING.test(name));
  const [input = -1] = [
    roles.findIndex((each) => each === "data" || each === "list"),
    required("unknown"),
    required("output"),
  ].filter((index) => index >= 0);
  let hasOutput = roles.some((each, index) => each === "output" && index !== input);
  return parameters.map((parameter, index): Role => {
    const role = roles[index] ?? "unknown";
    if (index === input) return role === "list" ? role : "data";
    if (parameter.name === "n" && roles.includes("rank") && !roles.includes("size")) return "size";
    if (parameter.name === "size" && roles.filter((each) => each === "size").length > 1) return "count";
    if (role !== "data" && role !== "unknown") return role;
    if (parameter.usual !== undefined || !isUsed(parameter, code, WRITTEN)) return "unknown";
    const isOutput = !hasOutput && !/^buf/.test(parameter.name);
    hasOutput ||= isOutput;
    return isOutput ? "output" : "scratch";
  });
}
