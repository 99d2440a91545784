// Where files come in. Each paste is a file of its own, and the box keeps only what is typed or could not be read.
import { live } from "lit/directives/live.js";
import { joined, msg } from "../core/msg.js";
import { textOfFile } from "../files.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Context } from "../views/context.js";
import { textOf } from "../views/controls.js";
import { fileButton } from "../views/file-button.js";
import { EXAMPLE } from "./preview.js";
import { SLOTS } from "./slots.js";
import type { ClusterState } from "./state.js";

const PAUSE_MS = 400;
/** A longer paste is read without being put in the box, whose layout would hold up the page. */
const LONGEST_SHOWN = 200_000;
const HINT = joined(
  [
    msg`Paste or drop the output of nccl-tests, OSU or IMB, or a table of sizes and times.`,
    msg`Then nvidia-smi topo -m, topology.conf, NCCL’s topology XML or a list of links. Or an MSCCL schedule.`,
  ],
  "\n\n",
);

export class PasteBox {
  readonly #state: ClusterState;
  #text = "";
  /** Whether the user has changed the text by hand. A short paste is then part of that. */
  #isEdited = false;
  /** The typed text that last became a file. The next edit is of that file. */
  #opened: string | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #hasStarted = false;

  constructor(state: ClusterState) {
    this.#state = state;
  }

  /** Whether typed text is waiting to be read. */
  get isBusy(): boolean {
    return this.#timer !== undefined;
  }

  /** Call it with each drawing, after the state has followed the settings. */
  follow({ settings }: Context, hasArrived: boolean): void {
    const { store, files } = this.#state;
    if (!this.#hasStarted) this.#paste(store.recallUnread(settings));
    else if (hasArrived) {
      this.#state.fileErrors = [];
      this.#replace("");
    }
    this.#hasStarted = true;
    // The file that was typed has been removed, or another has taken its place.
    const isGone = !SLOTS.some((slot) => files[slot]?.text === this.#opened);
    if (this.#text === this.#opened && isGone) this.#replace("");
    store.keepUnread(settings, this.#text === this.#opened ? "" : this.#text);
  }

  openFiles(files: File[]): void {
    this.#state.open(files.map((file) => ({ name: file.name, text: () => textOfFile(file) })));
  }

  #replace(text: string): void {
    clearTimeout(this.#timer);
    [this.#text, this.#isEdited, this.#opened, this.#timer] = [text, false, undefined, undefined];
  }

  #paste(text: string): void {
    if (!text.trim()) return;
    this.#replace(text.length > LONGEST_SHOWN ? "" : text);
    this.#read(text);
  }

  #read(text: string): void {
    const isEdit = this.#opened !== undefined && this.#state.files.log?.text === this.#opened;
    const source = { name: msg`The pasted text`, isPasted: true, text: async () => text };
    this.#state.open([source], isEdit, () => {
      if (this.#isEdited) this.#opened = text;
      else if (this.#text === text) this.#replace("");
    });
  }

  /** `hasErrors` is false where the main panel says why a text was refused. */
  render({ show }: Context, hasErrors: boolean): TemplateResult {
    const state = this.#state;
    const onInput = (event: Event): void => {
      [this.#text, this.#isEdited] = [textOf(event), true];
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => {
        this.#timer = undefined;
        this.#read(this.#text);
      }, PAUSE_MS);
      if (!this.#text.trim()) {
        this.#replace(this.#text);
        state.fileErrors = [];
      }
      show({});
    };
    const take = (event: Event, text: string, isPaste: boolean): void => {
      const isFile =
        text.trim().includes("\n") || (isPaste && !this.#isEdited) || text.length > LONGEST_SHOWN;
      if (!isFile || !text.trim()) return;
      event.preventDefault();
      this.#paste(text);
      show({});
    };
    const onPaste = (event: ClipboardEvent): void =>
      take(event, event.clipboardData?.getData("text") ?? "", true);
    // Dropped text, and a phone keyboard's clipboard, come without a paste.
    const onInsert = (event: InputEvent): void => take(event, event.data ?? "", false);
    const tryExample = (): void => state.open([{ name: EXAMPLE.name, text: async () => EXAMPLE.text }]);
    const isEmpty = !SLOTS.some((slot) => state.files[slot]);
    return html`<div class="field">
        <label for="files">${msg`A benchmark’s log, a topology or a schedule. Nothing leaves this browser.`}</label>
        <textarea id="files" rows=${isEmpty ? 8 : this.#text ? 4 : 2} wrap=${this.#text ? "off" : "soft"} spellcheck="false" placeholder=${isEmpty ? HINT : msg`Paste another, such as the topology.`} aria-invalid=${state.fileErrors.length > 0 || nothing} .value=${live(this.#text)} @input=${onInput} @paste=${onPaste} @beforeinput=${onInsert}></textarea>
      </div>
      <div class="tools">${fileButton(msg`Open files`, (files) => this.openFiles(files), true)}${state.files.log ? nothing : html`<button @click=${tryExample}>${msg`Try a made-up example`}</button>`}</div>
      ${hasErrors ? state.fileErrors.map((error) => html`<p class="message problem" role="alert">${error}</p>`) : nothing}`;
  }
}
