import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/lib/shell.js";

export const solutionPath = (name, extension = "js") =>
  join(root, "tests/data/solutions", `${name}.${extension}`);
export const solution = (name, extension) => readFileSync(solutionPath(name, extension), "utf8");
export const RING = solution("fix-this-ring");

/** A program whose body starts on line 2. */
export const program = (body) => `function allreduce(comm) {\n${body}\n}\n`;
