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
import { english, type Words } from "../core/msg.js";
import type { Formatter } from "../text/templates.js";
import { MEMBERS } from "./reference.js";

export interface Mark {
  line: number;
  message: Words;
}

/** What the editor shows. */
export interface Contents {
  /** The text is only taken when this has changed, as typing runs ahead of it. */
  opened: number;
  label: Words;
  text: string;
  marks: Mark[];
}

function complete(context: CompletionContext, formatter: Formatter): CompletionResult | null {
  const typed = context.matchBefore(/\bcomm\.\w*/);
  const options = MEMBERS.map(([label, detail, info]) => ({
    label,
    detail,
    info: formatter(info),
    type: detail ? "method" : "property",
  }));
  return typed && { from: typed.from + "comm.".length, options, validFor: /^\w*$/ };
}

export class Editor {
  readonly #view: EditorView;
  readonly #onEdit: (text: string) => void;
  #opened: number | undefined;
  /** The label and the marks as last shown. */
  #annotations = "";
  #label = "";
  #formatter: Formatter = english;

  constructor(root: ShadowRoot, onEdit: (text: string) => void) {
    this.#view = new EditorView({ root });
    this.#onEdit = onEdit;
  }

  /** Shows it in `parent`. CodeMirror draws for itself, so it needs the element's formatter. */
  show(parent: Element, { opened, label, text, marks }: Contents, formatter: Formatter): void {
    const view = this.#view;
    [this.#formatter, this.#label] = [formatter, formatter(label)];
    if (view.dom.parentElement !== parent) parent.append(view.dom);
    if (opened !== this.#opened) {
      [this.#opened, this.#annotations] = [opened, ""];
      view.setState(this.#stateOf(text));
    }
    const formatted = marks.map(({ line, message }) => ({ line, message: formatter(message) }));
    const annotations = JSON.stringify([this.#label, formatted]);
    if (annotations === this.#annotations) return;
    this.#annotations = annotations;
    const diagnostics = formatted.map(({ line, message }) => {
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

  #stateOf(doc: string): EditorState {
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
        javascriptLanguage.data.of({
          autocomplete: (context: CompletionContext) => complete(context, this.#formatter),
        }),
        autocompletion({ icons: false }),
      ],
      syntaxHighlighting(classHighlighter),
      // Tab is left alone, so that the keyboard can leave the editor.
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of(() => ({ "aria-label": this.#label, tabindex: "0" })),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && this.#onEdit(state.doc.toString()),
      ),
    ];
    return EditorState.create({ doc, extensions });
  }
}
