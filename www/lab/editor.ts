// CodeMirror, in the playground's colours.
import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascript, javascriptLanguage } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { MEMBERS } from "./reference.js";

export interface Mark {
  line: number;
  message: string;
}

function complete(context: CompletionContext): CompletionResult | null {
  const typed = context.matchBefore(/\bcomm\.\w*/);
  const options = MEMBERS.map(([label, detail, info]) => ({
    label,
    detail,
    info,
    type: detail ? "method" : "property",
  }));
  return typed && { from: typed.from + "comm.".length, options, validFor: /^\w*$/ };
}

export class Editor {
  readonly #view: EditorView;
  readonly #onEdit: (text: string) => void;
  #opened: number | undefined;
  #marks = "";

  constructor(root: ShadowRoot, onEdit: (text: string) => void) {
    this.#view = new EditorView({ root });
    this.#onEdit = onEdit;
  }

  /** Shows it in `parent`. The text is only taken when `opened` has changed, as typing runs ahead of it. */
  show(parent: Element, opened: number, label: string, text: string, marks: Mark[]): void {
    const view = this.#view;
    if (view.dom.parentElement !== parent) parent.append(view.dom);
    if (opened !== this.#opened) {
      [this.#opened, this.#marks] = [opened, ""];
      view.setState(this.#stateOf(label, text));
    }
    if (JSON.stringify(marks) === this.#marks) return;
    this.#marks = JSON.stringify(marks);
    const diagnostics = marks.map(({ line, message }) => {
      const {
        from,
        to,
        text: content,
      } = view.state.doc.line(Math.min(Math.max(line, 1), view.state.doc.lines));
      return {
        from: from + content.length - content.trimStart().length,
        to,
        severity: "error" as const,
        message,
      };
    });
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }

  goTo(line: number): void {
    const { doc } = this.#view.state;
    this.#view.dispatch({
      selection: { anchor: doc.line(Math.min(line, doc.lines)).to },
      scrollIntoView: true,
    });
  }

  #stateOf(label: string, doc: string): EditorState {
    const extensions = [
      [
        lineNumbers(),
        lintGutter(),
        highlightActiveLine(),
        history(),
        indentOnInput(),
        bracketMatching(),
        closeBrackets(),
      ],
      [
        javascript(),
        javascriptLanguage.data.of({ autocomplete: complete }),
        autocompletion({ icons: false }),
      ],
      syntaxHighlighting(classHighlighter),
      // Tab is left alone, so that the keyboard can leave the editor.
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && this.#onEdit(state.doc.toString()),
      ),
    ];
    return EditorState.create({ doc, extensions });
  }
}
