// Building a schedule by hand: pick up a chunk, and put it down on another rank.
import { type Msg, msg, plural } from "../core/msg.js";
import type { HandSchedule, Receipt } from "../core/types.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { cellContent, contributors } from "../views/cell.js";
import type { ViewContext } from "../views/context.js";
import { picker } from "../views/controls.js";
import { momentAfter } from "../views/moment.js";
import type { EditorState } from "./editor-state.js";
import { type HandFormat, MOST } from "./hand-schedule.js";

const ARROWS: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
const OPS = [
  { value: "add", label: msg`adds it` },
  { value: "recv", label: msg`overwrites` },
];

const COUNTS = {
  ranks: (count: number) => plural(count, "{0} rank", "{0} ranks"),
  chunks: (count: number) => plural(count, "{0} chunk", "{0} chunks"),
};

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** A text to go back or forward to, and the steps that were done when it was edited. */
interface Version {
  text: string;
  done: number;
}

export class Builder {
  #held: { rank: number; chunk: number } | undefined;
  #op: Receipt = "add";
  #focus = [0, 0];
  #history = { opened: -1, past: [] as Version[], future: [] as Version[] };

  render(
    context: ViewContext,
    state: EditorState,
    format: HandFormat,
    schedule: HandSchedule,
  ): TemplateResult {
    if (this.#history.opened !== state.opened)
      [this.#history, this.#held] = [{ opened: state.opened, past: [], future: [] }, undefined];
    const { past, future } = this.#history;
    const recording =
      context.isForeign || context.isOutdated ? undefined : context.model.recordedRun?.recording;
    const [done, held] = [context.clock.step, this.#held];
    const cells =
      recording?.ranks === schedule.ranks && recording.chunkElements.length === schedule.chunks
        ? momentAfter(recording, done).cells
        : [];
    const commit = (changed: Partial<HandSchedule>): void => {
      past.push({ text: state.work.text, done });
      future.length = 0;
      this.#held = undefined;
      state.edit(format.write({ ...schedule, ...changed }), {});
    };
    const travel = (from: Version[], to: Version[]): void => {
      const version = from.pop();
      if (!version) return;
      to.push({ ...version, text: state.work.text });
      this.#held = undefined;
      context.transport.pause();
      state.edit(version.text, { step: version.done > 0 ? String(version.done) : null });
    };
    const choose = (rank: number, chunk: number): void => {
      this.#focus = [rank, chunk];
      const source = this.#held;
      if (source && source.rank !== rank)
        commit({
          transfers: [
            ...schedule.transfers,
            { at: done + 1, from: source.rank, to: rank, chunk: source.chunk, op: this.#op },
          ],
        });
      else this.#held = source?.chunk === chunk ? undefined : { rank, chunk };
      context.show({});
    };
    const onKey = (event: KeyboardEvent): void => {
      const [down, across] = ARROWS[event.key] ?? [];
      const [rank = 0, chunk = 0] = this.#focus;
      if (event.key === "Escape") this.#held = undefined;
      else if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z")
        event.shiftKey ? travel(future, past) : travel(past, future);
      else if (
        down === undefined ||
        across === undefined ||
        !(event.target as Element).matches("[data-cell]")
      )
        return;
      else
        (event.currentTarget as Element)
          .querySelector<HTMLElement>(`[data-cell="${rank + down} ${chunk + across}"]`)
          ?.focus();
      event.preventDefault();
      context.show({});
    };
    const cell = (rank: number, chunk: number): TemplateResult => {
      const shown = cells[rank]?.[chunk];
      const isFirst =
        Math.min(this.#focus[0] ?? 0, schedule.ranks - 1) === rank &&
        Math.min(this.#focus[1] ?? 0, schedule.chunks - 1) === chunk;
      const isTarget = held?.chunk === chunk && held.rank !== rank;
      const onDrag = (event: DragEvent): void => {
        event.dataTransfer?.setData("text/plain", "");
        this.#held = { rank, chunk };
        context.show({});
      };
      return html`<td><button data-cell="${rank} ${chunk}" draggable="true" tabindex=${isFirst ? 0 : -1} ?data-target=${isTarget}
        aria-pressed=${held?.rank === rank && held.chunk === chunk}
        @click=${() => choose(rank, chunk)} @focus=${() => Object.assign(this.#focus, [rank, chunk])}
        @dragstart=${onDrag} @dragover=${(event: Event) => event.preventDefault()} @drop=${(event: Event) => {
          event.preventDefault();
          choose(rank, chunk);
        }}>
        <span class="unseen">${msg`Rank ${rank}, chunk ${chunk}: ${shown ? contributors(shown.cell) : ""}`}</span>
        <span aria-hidden="true">${recording && shown ? cellContent(recording, shown, 1) : "…"}</span>
      </button></td>`;
    };
    const counter = (label: Msg, key: "ranks" | "chunks", least: number): TemplateResult =>
      picker(
        label,
        upTo(MOST + 1)
          .slice(least)
          .map((count) => ({ value: `${count}`, label: COUNTS[key](count) })),
        `${schedule[key]}`,
        (value) => {
          const resized: HandSchedule = { ...schedule, [key]: Number(value) };
          const { ranks, chunks } = resized;
          commit({
            ranks,
            chunks,
            transfers: schedule.transfers.filter(
              ({ from, to, chunk }) => Math.max(from, to) < ranks && chunk < chunks,
            ),
          });
        },
      );
    const now = schedule.transfers.filter(({ at }) => at === done + 1);
    // The button goes once its messages have.
    const send = (): void => {
      context.transport.next();
      context.focus(".board button");
    };
    return html`<div class="builder takes-keys" @keydown=${onKey}>
      <div class="tools">
        ${state.challenge ? nothing : counter(msg`Ranks on the board`, "ranks", 2)}${counter(msg`Chunks on the board`, "chunks", 1)}
        <span>${msg`The receiver`}</span>${picker(msg`The receiver`, OPS, this.#op, (op) => {
          this.#op = op as Receipt;
          context.show({});
        })}
        <button ?disabled=${past.length === 0} @click=${() => travel(past, future)}>${msg`Undo`}</button>
        <button ?disabled=${future.length === 0} @click=${() => travel(future, past)}>${msg`Redo`}</button>
      </div>
      <p role="status"><strong>${msg`Step ${done + 1}.`}</strong> ${held ? msg`Choose the rank that gets chunk ${held.chunk} of rank ${held.rank}.` : msg`Choose or drag a chunk to send.`}</p>
      <div class="board"><table>
        <thead><tr><td></td>${upTo(schedule.chunks).map((chunk) => html`<th scope="col">${msg`chunk ${chunk}`}</th>`)}</tr></thead>
        <tbody>${upTo(schedule.ranks).map((rank) => html`<tr><th scope="row">${msg`Rank ${rank}`}</th>${upTo(schedule.chunks).map((chunk) => cell(rank, chunk))}</tr>`)}</tbody>
      </table></div>
      <div class="tools">
        ${now.map((transfer) => html`<button class="move" title=${msg`Remove this message`} @click=${() => commit({ transfers: schedule.transfers.filter((other) => other !== transfer) })}>${msg`${transfer.from} → ${transfer.to}: ${transfer.op === "add" ? "+" : "="} chunk ${transfer.chunk} ✕`}</button>`)}
        ${now.length > 0 ? html`<button class="primary" @click=${send}>${msg`Send and continue`}</button>` : nothing}
      </div>
    </div>`;
  }
}
