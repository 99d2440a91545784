// CodeMirror, in the playground's colours.

import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { javascript, javascriptLanguage } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import {
  type ChangeSpec,
  Compartment,
  EditorState,
  type Extension,
  type Transaction,
} from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { english, type Words } from "../core/msg.js";
import type { Formatter } from "../text/templates.js";
import { MEMBERS } from "./reference.js";

export interface Mark {
  line: number;
  message: Words;
  severity: "error" | "warning";
}

/** What the editor shows. */
export interface Contents {
  /** The text is only taken when this has changed, as typing runs ahead of it. */
  opened: number;
  label: Words;
  /** Without one, the text is JavaScript or JSON. */
  language: Extension | undefined;
  text: string;
  marks: Mark[];
}

/** The language of a text whose own has yet to load. */
export const PLAIN: Extension = [];

/** `isPasted` also stands for Undo and Redo, which may take a paste back. `isNew` says that it is most of the text. */
type OnEdit = (text: string, isPasted: boolean, isNew: boolean) => void;

function isPaste(transaction: Transaction): boolean {
  let isBlock = ["input.paste", "undo", "redo"].some((event) => transaction.isUserEvent(event));
  // A drop, or a phone's keyboard, brings text in without a paste.
  transaction.changes.iterChanges((_from, _to, _start, _end, inserted) => {
    isBlock ||= inserted.toString().trim().includes("\n");
  });
  return isBlock;
}

function isMostlyNew({ changes, newDoc }: Transaction): boolean {
  let inserted = 0;
  changes.iterChangedRanges((_from, _to, start, end) => {
    inserted += end - start;
  });
  return 2 * inserted > newDoc.length;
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
  readonly #onEdit: OnEdit;
  readonly #language = new Compartment();
  readonly #javascript = [
    javascript(),
    javascriptLanguage.data.of({
      autocomplete: (context: CompletionContext) => complete(context, this.#formatter),
    }),
  ];
  #opened: number | undefined;
  /** The label and the marks as last shown. */
  #annotations = "";
  #label = "";
  #formatter: Formatter = english;

  constructor(root: ShadowRoot, onEdit: OnEdit) {
    this.#view = new EditorView({ root });
    this.#onEdit = onEdit;
  }

  /** Shows it in `parent`. CodeMirror draws for itself, so it needs the element's formatter. */
  show(
    parent: Element,
    { opened, label, language = this.#javascript, text, marks }: Contents,
    formatter: Formatter,
  ): void {
    const view = this.#view;
    [this.#formatter, this.#label] = [formatter, formatter(label)];
    if (view.dom.parentElement !== parent) parent.append(view.dom);
    if (opened !== this.#opened) {
      [this.#opened, this.#annotations] = [opened, ""];
      view.setState(this.#stateOf(text, language));
    }
    if (this.#language.get(view.state) !== language)
      view.dispatch({ effects: this.#language.reconfigure(language) });
    const formatted = marks.map((mark) => ({ ...mark, message: formatter(mark.message) }));
    const annotations = JSON.stringify([this.#label, formatted]);
    if (annotations === this.#annotations) return;
    this.#annotations = annotations;
    const diagnostics = formatted.map(({ line, message, severity }) => {
      const {
        from,
        to,
        text: content,
      } = view.state.doc.line(Math.min(Math.max(line, 1), view.state.doc.lines));
      return {
        from: from + content.length - content.trimStart().length,
        to,
        severity,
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

  /** Makes changes as one step of Undo, and shows the end of the text. */
  apply(edits: ChangeSpec): void {
    const changes = this.#view.state.changes(edits);
    this.#view.dispatch({
      changes,
      selection: { anchor: changes.newLength },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
    this.#view.focus();
  }

  #stateOf(doc: string, language: Extension): EditorState {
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
      [this.#language.of(language), autocompletion({ icons: false })],
      syntaxHighlighting(classHighlighter),
      // Tab is left alone, so that the keyboard can leave the editor.
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of(() => ({ "aria-label": this.#label, tabindex: "0" })),
      EditorView.updateListener.of(
        ({ docChanged, state, transactions }) =>
          docChanged &&
          this.#onEdit(state.doc.toString(), transactions.some(isPaste), transactions.some(isMostlyNew)),
      ),
    ];
    return EditorState.create({ doc, extensions });
  }
}
