// What the check found: the first failing case and its problems, or the score against par and the best possible.

import { capitalised, joined, type Msg, msg, plural, type Words } from "../core/msg.js";
import type { Examination, Finding, Score } from "../core/types.js";
import * as format from "../format/index.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import { type Criterion, isMet, type Points, totalOf } from "../tools/points.js";
import type { Measure, Report, Requirement } from "../tools/report.js";
import { amount, REQUIREMENTS, rankCount, titleOf, yardsticksOf } from "../tools/wording.js";
import type { Mark } from "./editor.js";
import type { EditorState } from "./editor-state.js";

const MOST_LISTED = 3;

interface Actions {
  goTo(wrong: Examination, finding: Finding): void;
  goToLine(line: number): void;
  retry(): void;
}

export function marksOf(report: Report | undefined): Mark[] {
  const mark = (severity: Mark["severity"], line: number | null | undefined, why: Words): Mark[] =>
    line ? [{ line, message: capitalised(why), severity }] : [];
  const marks = [
    ...mark("error", report?.error?.line, report?.summary ?? ""),
    ...(report?.case?.findings ?? []).flatMap(({ line, problem }) => mark("error", line, problem.message)),
    ...(report?.warnings ?? []).flatMap(({ line, why }) => mark("warning", line, why)),
  ];
  return marks.filter(({ line }, index) => marks.findIndex((other) => other.line === line) === index);
}

export function verdict(
  { report, problem, isChecking, isSlow, isBlank, challenge, isVaried, work }: EditorState,
  isByHand: boolean,
  { goTo, goToLine, retry }: Actions,
): TemplateResult {
  if (problem?.code === "part-unavailable")
    return html`<div class="verdict" data-verdict="error">
      <p class="summary" role="alert">${work.kind === "python" ? msg`Python did not load. Check your connection.` : msg`Part of the lab did not load. Check your connection.`}</p>
      <p><button class="primary" @click=${retry}>${msg`Try again`}</button></p>
      <details><summary>${msg`Details`}</summary><p class="faint">${problem.words}</p></details>
    </div>`;
  const [found, line] = [report?.case, report?.error?.line];
  const isUnfinished =
    isByHand && found?.findings.length && found.findings.every(({ problem }) => problem.kind === "missing");
  const hasNoVerdict = problem ? problem.code === "timeout" : isUnfinished || isBlank;
  const state = hasNoVerdict ? "unfinished" : problem ? "error" : (report?.verdict ?? "unfinished");
  const elements =
    found?.count == null
      ? ""
      : joined(["", msg`and ${plural(found.count, "{0} element", "{0} elements")}`], " ");
  const ranks = rankCount(found?.ranks ?? 0);
  const first = (report?.ranks.length ?? 0) > 1 ? msg`, the first case that fails` : "";
  const wrong = isUnfinished
    ? msg`Not finished yet.`
    : found?.findings.some(({ problem }) => problem.kind === "deadlock")
      ? msg`It deadlocks with ${ranks}${elements}${first}.`
      : msg`Wrong with ${ranks}${elements}${first}.`;
  // The last verdict keeps its room meanwhile, so that the editor does not jump.
  const isHidden = isChecking && isSlow && Boolean(report ?? problem);
  const summary = problem
    ? capitalised(problem.reason)
    : report?.verdict === "wrong" && found
      ? wrong
      : (report?.summary ?? msg`Checking…`);
  return html`<div class="verdict" data-verdict=${state} aria-busy=${isChecking} ?data-hidden=${isHidden}>
    ${isHidden ? html`<p class="checking" role="status"><span aria-hidden="true">…</span>${msg`Checking…`}</p>` : nothing}
    <p class="summary" role="status"><span aria-hidden="true">${{ passed: "✓", correct: "◐", wrong: "✗", error: "✗", unfinished: "…" }[state]}</span>${summary}</p>
    ${report && isVaried ? html`<p class="faint">${msg`This is judged with the challenge’s own settings. The animated run uses yours.`}</p>` : nothing}
    ${found && !found.score ? problems(found, !isUnfinished, goTo) : nothing}
    ${line ? html`<ol><li><button class="quiet problem-link" @click=${() => goToLine(line)}>${msg`Show line ${line}`}</button></li></ol>` : nothing}
    ${report?.warnings.length ? warnings(report, goToLine) : nothing}
    ${report?.record && found?.score ? ladder(report, found.score) : nothing}
    ${report && found?.score ? scores(report, found, found.score) : nothing}
    ${report && found?.score ? requirements(report, found, challenge?.rules.requires ?? []) : nothing}
    ${report && challenge?.points ? points(report, challenge.points) : nothing}
    ${
      report?.printed.lines.length
        ? html`<details open><summary>${msg`Console, with ${plural(report.printed.ranks, "{0} rank", "{0} ranks")}`}</summary>
      <pre class="console" tabindex="0">${joined(report.printed.lines, "\n")}</pre></details>`
        : nothing
    }
  </div>`;
}

function requirements({ missed }: Report, found: Examination, required: Requirement[]): TemplateResult {
  const isMissed = (name: Requirement): boolean => missed.some(({ requirement }) => requirement === name);
  const held: Partial<Record<Requirement, boolean>> = { ordered: found.ordered, sameBits: found.sameBits };
  // The others are about the library's collectives, and go without saying until they matter.
  const shown = (Object.keys(REQUIREMENTS) as Requirement[]).filter(
    (name) => name in held || isMissed(name) || required.includes(name),
  );
  return html`<p class="faint">${shown.map((name) => {
    const { title } = REQUIREMENTS[name];
    const label = required.includes(name) || isMissed(name) ? joined([title, msg`(required)`], " ") : title;
    return html`${label}: ${held[name] !== false && !isMissed(name) ? msg`yes` : msg`no`}. `;
  })}</p>`;
}

function points(report: Report, worth: Points): TemplateResult {
  const earned = totalOf(worth, (each) => isMet(each, report));
  const open = (Object.keys(worth) as Criterion[]).filter((each) => !isMet(each, report));
  const parts = open.map((each) => joined([titleOf(each), `(${worth[each]})`], "\u00a0"));
  return html`<p class="points"><strong>${msg`Points: ${earned} of ${totalOf(worth)}.`}</strong>
    ${open.length > 0 && Object.keys(worth).length > 1 ? html`<span class="faint">${msg`Still to earn: ${joined(parts, ", ")}.`}</span>` : nothing}</p>`;
}

function warnings({ warnings: all }: Report, goToLine: Actions["goToLine"]): TemplateResult {
  return html`<ol class="warnings">
    ${all.slice(0, MOST_LISTED).map(({ line, why }) => {
      const text = msg`Warning: ${why}`;
      return html`<li>${line ? html`<button class="quiet problem-link" @click=${() => goToLine(line)}>${text} (${msg`line ${line}`})</button>` : text}</li>`;
    })}
    ${all.length > MOST_LISTED ? html`<li class="faint">${msg`and more like these`}</li>` : nothing}
  </ol>`;
}

function problems(wrong: Examination, hasPlaces: boolean, goTo: Actions["goTo"]): TemplateResult {
  const others = wrong.findings.length - MOST_LISTED;
  return html`<ol>
    ${wrong.findings.slice(0, MOST_LISTED).map((finding) => {
      const { line, problem } = finding;
      // The other kinds of problem name their step themselves.
      const step = problem.kind === "missing" && msg`step ${problem.step}`;
      const place = line && step ? msg`line ${line}, ${step}` : line ? msg`line ${line}` : step;
      return html`<li><button class="quiet problem-link" @click=${() => goTo(wrong, finding)}>${capitalised(problem.message)}${hasPlaces && place ? html` (${place})` : nothing}</button></li>`;
    })}
    ${others > 0 ? html`<li class="faint">${msg`and more like these`}</li>` : nothing}
  </ol>`;
}

/** The submission's time among those of the ring, the record and the lower bound, from the slowest. */
function ladder(report: Report, { seconds: own }: Score): TemplateResult {
  const yours: [Words, number] = [msg`Yours`, own];
  const times = [...yardsticksOf(report), yours].sort(([, one], [, other]) => other - one);
  const longest = Math.max(...times.map(([, seconds]) => seconds)) || 1;
  return html`<dl class="ladder">${times.map(
    (time) => html`<div ?data-own=${time === yours}>
      <dt>${time[0]}</dt>
      <dd>${format.seconds(time[1])}</dd>
      <dd aria-hidden="true"><svg width="100%" height="8"><rect width=${`${(100 * time[1]) / longest}%`} height="8" rx="2"></rect></svg></dd>
    </div>`,
  )}</dl>`;
}

function scores({ standings }: Report, { ranks, isPlain }: Examination, score: Score): TemplateResult {
  const { least, ringSeconds } = score;
  const rows: [Measure, Msg, Words][] = [
    ["steps", msg`Sequential start-ups`, msg`at least ${least.startups}`],
    ["bytes", msg`Busiest port`, msg`at least ${format.bytes(least.bytes)}`],
    [
      "seconds",
      format.TIME_NAMES.network,
      // The ring is no answer to a task with groups or helpers.
      ringSeconds === null || !isPlain ? "" : msg`the ring takes ${format.seconds(ringSeconds)}`,
    ],
  ];
  const par = (measure: Measure): Words => {
    const standing = standings.find((each) => each.measure === measure);
    if (!standing) return "";
    const where = standing.ranks === ranks ? [] : [msg`for P = ${standing.ranks}`];
    return joined([standing.isMet ? "✓" : "✗", amount(measure, standing.par), ...where], " ");
  };
  return html`<table class="results">
    <thead><tr><th scope="col">P = ${ranks}, ${format.bytes(score.size)}</th><th scope="col">${msg`Yours`}</th>${standings.length > 0 ? html`<th scope="col">${msg`Par`}</th>` : nothing}<th scope="col">${msg`For comparison`}</th></tr></thead>
    <tbody>${rows.map(
      ([measure, title, bound]) => html`<tr>
      <th scope="row">${title}</th><td><strong>${amount(measure, score[measure])}</strong></td>${standings.length > 0 ? html`<td>${par(measure)}</td>` : nothing}<td>${bound}</td>
    </tr>`,
    )}</tbody>
  </table>`;
}
