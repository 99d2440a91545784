// What the editor knows of Python. It is a script of its own, which borrows the lab's CodeMirror.
import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { python, pythonLanguage } from "@codemirror/lang-python";
import { indentUnit, syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { membersOf } from "./members.js";
import { outlineOf } from "./outline.js";

export { offersFor } from "./offers.js";

function complete(context: CompletionContext): CompletionResult | null {
  const { state, pos } = context;
  const [typed, tree] = [context.matchBefore(/[\w.]+\.\w*/), syntaxTree(state)];
  if (!typed || /Comment|String/.test(tree.resolveInner(pos, -1).name)) return null;
  const dot = typed.text.lastIndexOf(".");
  const imports = outlineOf(state.doc.toString())?.imports ?? new Map();
  const options = membersOf(typed.text.slice(0, dot), imports).map(([label, detail], index) => ({
    label,
    detail,
    boost: -index,
  }));
  return { from: typed.from + dot + 1, options, validFor: /^\w*$/ };
}

/** The rest of a wrapped line starts further in than the line, as it would otherwise seem to end its block. */
function hangingIndents({ state, viewport }: EditorView): DecorationSet {
  const [first = 1, last = 1] = [viewport.from, viewport.to].map((at) => state.doc.lineAt(at).number);
  const lines = Array.from({ length: last - first + 1 }, (_, index) => state.doc.line(first + index));
  return Decoration.set(
    lines.map(({ from, text }) => {
      const own = text.slice(0, text.search(/\S|$/)).replaceAll("\t", "    ").length;
      const hang = Math.min(own + 4, 20);
      const style = `padding-left:calc(6px + ${hang}ch);text-indent:-${hang}ch`;
      return Decoration.line({ attributes: { style } }).range(from);
    }),
  );
}

export const extension: Extension = [
  python(),
  EditorView.decorations.of(hangingIndents),
  pythonLanguage.data.of({ autocomplete: complete }),
  // Python refuses a block that mixes tabs and spaces.
  indentUnit.compute(["doc"], ({ doc }) => (doc.toString().includes(":\n\t") ? "\t" : "    ")),
];
