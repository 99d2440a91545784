// Guesses where a student's function leaves its result, and whether that is a mean.
import { below, childrenOf, type Definition, type Node, type Outline } from "./outline.js";
import { roleOf, roleOfName } from "./roles.js";

const MEASUREMENT =
  /time|elapsed|duration|seconds|perf_counter|bytes|^\d+$|^(t\d|dt|end|stop|sent|steps|rounds|None|True|False)\b/i;

/** The expression that a function returns as its result, and what picks that out of a tuple, such as `[0]`. */
export function returned(outline: Outline, { node }: Definition): { text: string; part: string } | undefined {
  const body = node.getChild("Body");
  const last = body?.getChildren("Statement").at(-1);
  // An early return in a function that otherwise works in place says nothing.
  if (!last || (last.name !== "ReturnStatement" && below(last, ["ReturnStatement"]).length === 0))
    return undefined;
  for (const statement of below(body, ["ReturnStatement"], "FunctionDefinition").reverse()) {
    const parts = childrenOf(statement.getChild("TupleExpression") ?? statement).filter(
      ({ name }) => !["return", ",", "(", ")", "Comment"].includes(name),
    );
    const index = parts.findIndex((part) => !MEASUREMENT.test(outline.textOf(part).replace(/\(.*/s, "")));
    if (index >= 0) return { text: outline.textOf(parts[index]), part: parts.length > 1 ? `[${index}]` : "" };
  }
  return undefined;
}

const WORLD_SIZE = /\b(get_world_size|Get_size)\(|\b(comm|world)\.size\b/i;
const LENGTH = /^[\d.]+$|\b(len|numel|size|shape|nbytes|count|length|n|N)\b|_(size|len)\b/;

const isWorldSize = (text: string): boolean =>
  WORLD_SIZE.test(text) || roleOfName(text.replace(/^self\./, "")) === "size";

/** The other names that hold the number of ranks. */
function sizesIn(outline: Outline, reached: Definition[]): Set<string> {
  const sizes: string[] = reached.flatMap(({ parameters }) =>
    parameters.flatMap(({ name }) => (name === "n" ? name : [])),
  );
  for (const statement of below(outline.top, ["AssignStatement"])) {
    const [targets = [], values = []] = outline
      .textOf(statement)
      .split("=", 2)
      .map((side) => side.split(",").map((each) => each.trim()));
    sizes.push(...targets.filter((_, index) => isWorldSize(values[index] ?? "")));
  }
  return new Set(sizes);
}

/** Whether a function, as the calling lines call it, divides its data by the number of ranks. */
export function averages(outline: Outline, start: Definition): boolean {
  const reached = outline.reachedFrom(start);
  const sizes = sizesIn(outline, reached);
  const isSize = (text: string): boolean => {
    const plain = text.replace(/^(float)?\((.*)\)$/s, "$2").trim();
    return sizes.has(plain) || isWorldSize(plain);
  };
  const isShare = (text: string): boolean => isSize(/^\(?1\.?0? *\/(.*?)\)?$/s.exec(text)?.[1] ?? "");
  const divides = (node: Node): boolean => {
    const [left = "", middle = "", right = ""] = childrenOf(node).map((child) => outline.textOf(child));
    if (MEASUREMENT.test(left.replace(/\(.*/s, ""))) return false;
    if (node.name === "CallExpression") {
      const given = childrenOf(node.lastChild).map((child) => outline.textOf(child));
      if (/\.(div_?|divide_?|true_divide)$/.test(left)) return given.some(isSize);
      // A mean over all the elements is a statistic, and one along an axis is over the ranks.
      if (/\.mean$/.test(left)) return /\b(dim|axis|out) *=|\b0\)/.test(middle);
      return /\.mul_?$/.test(left) && given.some(isShare);
    }
    if (LENGTH.test(left.replace(/\[.*\]|(?<=\w)\(.*\)/gs, ""))) return false;
    return /^\/=?$/.test(middle) ? isSize(right) : /^\*=?$/.test(middle) && isShare(right);
  };
  return reached.some(({ node, parameters, body }) => {
    const switches = parameters.filter((each) => ["average", "op"].includes(roleOf(each, body)));
    const isAside = (around: Node | null): boolean => {
      if (!around || around.name === "FunctionDefinition") return false;
      const head = outline.textOf(around.firstChild);
      if (around.name === "CallExpression" && /\b(int|ceil|floor|round|range|print)$/.test(head)) return true;
      if (around.name === "Subscript") return true;
      const condition = childrenOf(around).filter((child) => child.prevSibling?.name.endsWith("if"));
      const words = condition.flatMap((each) => outline.textOf(each).split(/\W+/));
      const isSwitched = words.some(
        (word) => /^(average|avg|mean)$/i.test(word) || switches.some(({ name }) => name === word),
      );
      return isSwitched || isAside(around.parent);
    };
    return below(node, ["BinaryExpression", "UpdateStatement", "CallExpression"]).some(
      (each) => divides(each) && !isAside(each.parent),
    );
  });
}
