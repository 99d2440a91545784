// The arithmetic of a lesson's numbers, such as `2 * (ring.ranks - 1) * 5us`. What a name stands for is up to the caller.

import jsep from "jsep";
import { type Msg, msg } from "../core/msg.js";
import { type Kind, unitOf } from "./units.js";

/** A number, a text or a list of them, and what it measures if that is known. */
export interface Value {
  value: unknown;
  kind?: Kind | undefined;
}

interface Operation {
  apply(numbers: number[]): number;
  /** How many numbers it takes. Without that it takes any number, and lists. */
  arity?: number;
  /** Whether its result measures what all its numbers do. */
  keepsKind?: true;
}

export type Expression =
  | { type: "name"; name: string }
  | ({ type: "number" } & Value)
  | { type: "operation"; name: string; operation: Operation; operands: Expression[] };

type Refuse = (why: Msg) => Error;

/** It also bounds how deep the parser recurses. */
const LONGEST = 1000;
export const LONGEST_LIST = 10_000;

const ofOne = (apply: (number: number) => number): Operation => ({ arity: 1, apply: ([x = 0]) => apply(x) });
const ofTwo = (apply: (left: number, right: number) => number): Operation => ({
  arity: 2,
  apply: ([left = 0, right = 0]) => apply(left, right),
});
const ofAll = (apply: (left: number, right: number) => number, none: number): Operation => ({
  apply: (numbers) => numbers.reduce((left, right) => apply(left, right), none),
  keepsKind: true,
});
/** Rounding must not turn 3.0000000000000004 into 4. */
const tidied = (number: number): number =>
  Number.isInteger(number) ? number : Number(number.toPrecision(15));

const SIGNS = new Map<string, Operation>([
  ["+", { ...ofOne((x) => x), keepsKind: true }],
  ["-", { ...ofOne((x) => -x), keepsKind: true }],
]);
const OPERATORS = new Map<string, Operation>([
  ["+", { ...ofTwo((left, right) => left + right), keepsKind: true }],
  ["-", { ...ofTwo((left, right) => left - right), keepsKind: true }],
  ["*", ofTwo((left, right) => left * right)],
  ["/", ofTwo((left, right) => left / right)],
  ["^", ofTwo(Math.pow)],
]);
const FUNCTIONS = new Map<string, Operation>([
  ["abs", { ...ofOne(Math.abs), keepsKind: true }],
  ["ceil", ofOne((x) => Math.ceil(tidied(x)))],
  ["floor", ofOne((x) => Math.floor(tidied(x)))],
  ["round", ofOne((x) => Math.round(tidied(x)))],
  ["sqrt", ofOne(Math.sqrt)],
  ["ln", ofOne(Math.log)],
  ["log2", ofOne(Math.log2)],
  ["log10", ofOne(Math.log10)],
  ["min", ofAll(Math.min, Number.POSITIVE_INFINITY)],
  ["max", ofAll(Math.max, Number.NEGATIVE_INFINITY)],
  ["sum", ofAll((left, right) => left + right, 0)],
]);

// A power belongs to the term before it, and so binds tighter than a sign: -2^2 is -4.
jsep.hooks.add("after-token", function (env) {
  this.gobbleSpaces();
  if (!env.node || this.char !== "^") return;
  this.index++;
  const right = this.gobbleToken() || this.throwError("Expected expression after ^");
  env.node = { type: "BinaryExpression", operator: "^", left: env.node, right };
});

const WORD = String.raw`[\p{L}\p{N}_$]`;
const NUMBER = String.raw`((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)(?:\s*(%|\p{L}+(?:/[sB](?!${WORD}|\.))?))?`;
const quoted = (text: string): string => JSON.stringify(text.trim().slice(0, 80));

/** A parser in which a name may also start with any of `prefixes` and a dot, even one such as `two-level` or `8 GPUs`. */
export function parserFor(prefixes: string[]): (text: string, refuse: Refuse) => Expression {
  const starts = prefixes.map(
    (prefix) => `${prefix.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}(?=\\.\\p{L}{2})|`,
  );
  const term = new RegExp(
    String.raw`((?:${starts.join("")}[\p{L}_$]${WORD}*)(?:\.${WORD}*)*)|${NUMBER}`,
    "gu",
  );
  return (text, refuse) => {
    if (text.length > LONGEST) throw refuse(msg`${quoted(text)} is too long. The limit is 1,000 characters.`);
    const terms: Expression[] = [];
    // jsep knows neither units nor these names, so it gets `$0`, `$1` and so on in their place.
    const outline = text
      .replace(term, (_, name: string | undefined, digits: string, unit: string | undefined) => {
        terms.push(name === undefined ? quantity(digits, unit, refuse) : { type: "name", name });
        return ` $${terms.length - 1} `;
      })
      .replaceAll("**", "^")
      .replace(/[×·]/g, "*")
      .replace(/[−–]/g, "-")
      .replaceAll("÷", "/")
      .replace(/\s/g, " ");
    const [stray] = /[^-+*/^(), $\d]/u.exec(outline) ?? [];
    if (stray) throw refuse(msg`${quoted(text)} has ${quoted(stray)}. Use + - * / ^ and round brackets.`);
    let tree: jsep.Expression;
    try {
      tree = jsep(outline);
    } catch (cause) {
      const { description } = cause as { description: string };
      throw refuse(
        outline.split("(").length === outline.split(")").length
          ? msg`${quoted(text)} is not complete (${description}).`
          : msg`${quoted(text)} has a bracket without its partner.`,
      );
    }
    return converted(tree, terms, text, refuse);
  };
}

function quantity(digits: string, name: string | undefined, refuse: Refuse): Expression {
  const unit = unitOf(name ?? "");
  if (!unit)
    throw refuse(
      msg`${quoted(name ?? "")} is not a unit. Write a number like 5us, 64MiB, 25GB/s, 400T or 40%, and a product with *.`,
    );
  return { type: "number", value: (Number(digits) * unit.times) / unit.over, kind: unit.kind };
}

function converted(tree: jsep.Expression, terms: Expression[], text: string, refuse: Refuse): Expression {
  const unjoined = (): Error =>
    refuse(
      msg`${quoted(text)} needs one operator, such as *, between each two numbers. Write 1,000 as 1000.`,
    );
  const applied = (name: string, operation: Operation | undefined, given: jsep.Expression[]): Expression => {
    if (!operation)
      throw refuse(msg`${quoted(name)} is not a function. Use one of: ${[...FUNCTIONS.keys()].join(", ")}.`);
    if (given.length === 0 || given.length !== (operation.arity ?? given.length))
      throw refuse(
        operation.arity ? msg`${name} takes one number.` : msg`${name} takes one or more numbers.`,
      );
    return { type: "operation", name, operation, operands: given.map(visit) };
  };
  const visit = (given: jsep.Expression): Expression => {
    const node = given as jsep.CoreExpression;
    switch (node.type) {
      case "Identifier":
        return terms[Number(node.name.slice(1))] as Expression;
      case "UnaryExpression":
        return applied(node.operator, SIGNS.get(node.operator), [node.argument]);
      case "BinaryExpression":
        return applied(node.operator, OPERATORS.get(node.operator), [node.left, node.right]);
      case "CallExpression": {
        const callee = visit(node.callee);
        if (callee.type !== "name" || callee.name.includes(".")) throw unjoined();
        return applied(callee.name, FUNCTIONS.get(callee.name), node.arguments);
      }
      default:
        throw terms.length > 0 ? unjoined() : refuse(msg`${quoted(text)} has no number.`);
    }
  };
  return visit(tree);
}

/** A name, or one over others. It has whatever value the results give it, such as the ∞ of a link without a limit. */
function isRatio(expression: Expression): boolean {
  if (expression.type !== "operation") return expression.type === "name";
  return expression.name === "/" && expression.operands.every(isRatio);
}

export async function evaluate(
  expression: Expression,
  named: (name: string) => Promise<Value>,
  refuse: Refuse,
): Promise<Value> {
  if (expression.type !== "operation")
    return expression.type === "name" ? named(expression.name) : expression;
  const { name, operation, operands } = expression;
  const values = await Promise.all(operands.map((operand) => evaluate(operand, named, refuse)));
  if (isRatio(expression)) return { value: operation.apply(values.map(({ value }) => Number(value))) };
  const numbers = values.flatMap(({ value }, at) => {
    const [list, operand] = [[value].flat(), operands[at]];
    const what = quoted(operand?.type === "name" ? operand.name : String(value));
    if (list.length !== 1 && operation.arity)
      throw refuse(msg`${what} is a list. Name one entry, as in .0, or use sum, min or max.`);
    if (list.length > LONGEST_LIST) throw refuse(msg`${what} is too long. The limit is 10,000 entries.`);
    if (list.some((each) => each === "" || Number.isNaN(Number(each))))
      throw refuse(msg`${what} is not a number.`);
    return list.map(Number);
  });
  const value = operation.apply(numbers);
  if (!Number.isFinite(value)) {
    const written = OPERATORS.has(name) ? numbers.join(` ${name} `) : `${name}(${numbers.join(", ")})`;
    throw refuse(msg`${quoted(written)} has no finite value.`);
  }
  const kinds = new Set(values.map(({ kind }) => kind));
  // Adding 0 turns −0 into 0.
  return { value: value + 0, kind: operation.keepsKind && kinds.size === 1 ? values[0]?.kind : undefined };
}
