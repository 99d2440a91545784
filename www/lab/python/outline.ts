// What a Python module defines and imports, read from the editor's syntax tree.
import { pythonLanguage } from "@codemirror/lang-python";

export type Node = ReturnType<typeof pythonLanguage.parser.parse>["topNode"];

export interface Parameter {
  name: string;
  annotation: string;
  /** The text of its default. */
  usual: string | undefined;
  isKeywordOnly: boolean;
}

export interface Definition {
  name: string;
  node: Node;
  /** Without `self`, `*args` and `**kwargs`. */
  parameters: Parameter[];
  /** Its code, without comments and docstrings. */
  body: string;
  /** The variables and attributes that its body names. */
  mentions: Set<string>;
  owner?: { name: string; bases: string };
  isStatic: boolean;
}

export function childrenOf(node: Node | null | undefined): Node[] {
  const children: Node[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** The nodes of some kinds below `node`, other than those inside a `skipped` kind. */
export function below(node: Node | null, kinds: string[], skipped = ""): Node[] {
  const found: Node[] = [];
  for (const child of childrenOf(node))
    child.cursor().iterate((each) => {
      if (kinds.includes(each.name)) found.push(each.node);
      return each.name !== skipped;
    });
  return found;
}

/** Reading more than this would hold up typing, and no homework comes near it. */
const MOST = { characters: 100_000, inLine: 2000, depth: 100 };

/** None for a text that is too large or too deeply nested. */
export function outlineOf(text: string): Outline | undefined {
  if (text.length > MOST.characters || text.split("\n").some(({ length }) => length > MOST.inLine))
    return undefined;
  let [depth, deepest] = [0, 0];
  try {
    const tree = pythonLanguage.parser.parse(text);
    const enter = (): void => {
      deepest = Math.max(deepest, ++depth);
    };
    tree.iterate({ enter, leave: () => void depth-- });
    return deepest > MOST.depth ? undefined : new Outline(text, tree.topNode);
  } catch {
    // The parser runs out of stack on thousands of open brackets.
    return undefined;
  }
}

export class Outline {
  readonly top: Node;
  /** Functions and methods. Of two with one name, only the later counts. */
  readonly definitions: Definition[];
  /** The module or member that each imported name stands for, such as `numpy` for `np`. */
  readonly imports = new Map<string, string>();
  readonly isTorch: boolean;
  readonly #text: string;

  constructor(text: string, top: Node) {
    [this.#text, this.top] = [text, top];
    const all = this.#definitionsIn(top);
    this.definitions = [...new Map(all.map((each) => [`${each.owner?.name}.${each.name}`, each])).values()];
    for (const statement of below(top, ["ImportStatement"], "FunctionDefinition")) this.#import(statement);
    this.isTorch = /^[ \t]*(import|from) +torch\b/m.test(text);
  }

  textOf(node: Node | null | undefined): string {
    return node ? this.#text.slice(node.from, node.to) : "";
  }

  /** The name under which a module is imported. */
  nameOf(module: string): string | undefined {
    return [...this.imports].find(([, imported]) => imported === module)?.[0];
  }

  /** A definition, and all those that it may call. */
  reachedFrom(start: Definition): Definition[] {
    const reached = new Set([start]);
    for (const { mentions } of reached)
      for (const other of this.definitions) if (mentions.has(other.name)) reached.add(other);
    return [...reached];
  }

  #import(statement: Node): void {
    const plain = this.textOf(statement).replace(/#.*|[()\\]/g, "");
    const [, from, names = ""] = /^(?:from\s+(\S+)\s+)?import\s(.*)/s.exec(plain) ?? [];
    for (const each of names.split(",")) {
      const [path = "", , alias] = each.trim().split(/\s+/);
      const bound = alias || from ? path : path.replace(/\..*/, "");
      this.imports.set(alias ?? bound, from ? `${from}.${bound}` : bound);
    }
  }

  #definitionsIn(block: Node | null, owner?: Definition["owner"]): Definition[] {
    return childrenOf(block).flatMap((statement) => {
      const node = statement.name === "DecoratedStatement" ? (statement.lastChild ?? statement) : statement;
      const [name, body] = [this.textOf(node.getChild("VariableName")), node.getChild("Body")];
      if (node.name === "ClassDefinition" && !owner)
        return this.#definitionsIn(body, { name, bases: this.textOf(node.getChild("ArgList")) });
      if (node.name !== "FunctionDefinition" || !body) return [];
      const decorators = this.#text.slice(statement.from, node.from);
      const hasSelf = owner && !decorators.includes("@staticmethod");
      return {
        name,
        node,
        parameters: this.#parametersIn(node.getChild("ParamList")).slice(hasSelf ? 1 : 0),
        body: this.#codeOf(body),
        mentions: new Set(below(body, ["VariableName", "PropertyName"]).map((each) => this.textOf(each))),
        ...(owner && { owner }),
        isStatic: /@(static|class)method/.test(decorators),
      };
    });
  }

  #parametersIn(list: Node | null): Parameter[] {
    const groups: Node[][] = [[]];
    for (const child of childrenOf(list).slice(1, -1)) {
      if (child.name === ",") groups.push([]);
      else if (child.name !== "Comment") groups.at(-1)?.push(child);
    }
    let isKeywordOnly = false;
    return groups.flatMap(([first, ...rest]) => {
      isKeywordOnly ||= this.textOf(first).startsWith("*");
      if (first?.name !== "VariableName") return [];
      return {
        name: this.textOf(first),
        annotation: this.textOf(rest.find(({ name }) => name === "TypeDef")),
        usual: rest.some(({ name }) => name === "AssignOp") ? this.textOf(rest.at(-1)) : undefined,
        isKeywordOnly,
      };
    });
  }

  #codeOf(body: Node): string {
    const prose = below(body, ["Comment", "String"]).filter(
      ({ name, parent }) => name === "Comment" || parent?.name === "ExpressionStatement",
    );
    const starts = [body.from, ...prose.map(({ to }) => to)];
    return starts.map((from, index) => this.#text.slice(from, prose[index]?.from ?? body.to)).join("");
  }
}
