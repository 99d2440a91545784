// What the check found: the smallest failing case and its problems, or the score against par and the best possible.

import { reasonOf } from "../core/errors.js";
import type { Examination, Finding, Score } from "../core/types.js";
import * as format from "../format/index.js";
import { html, nothing, type TemplateResult } from "../text/templates.js";
import type { Measure, Report } from "../tools/report.js";
import { amount, REQUIREMENTS } from "../tools/wording.js";
import type { Mark } from "./editor.js";
import type { EditorState } from "./editor-state.js";

const MOST_LISTED = 3;

export function marksOf(report: Report | undefined): Mark[] {
  if (report?.error?.line) return [{ line: report.error.line, message: report.summary }];
  const marks = (report?.case?.findings ?? []).flatMap(({ line, problem }) =>
    line ? { line, message: format.capitalised(problem.message) } : [],
  );
  return marks.filter(({ line }, index) => marks.findIndex((other) => other.line === line) === index);
}

export function verdict(
  { report, problem, isChecking, challenge, isVaried }: EditorState,
  isByHand: boolean,
  goTo: (wrong: Examination, finding: Finding) => void,
): TemplateResult {
  const found = report?.case;
  const isUnfinished =
    isByHand && found?.findings.length && found.findings.every(({ problem }) => problem.kind === "missing");
  const hasNoVerdict = problem ? problem.code === "timeout" : isUnfinished;
  const state = hasNoVerdict ? "unfinished" : problem ? "error" : (report?.verdict ?? "unfinished");
  const elements = found?.count == null ? "" : ` and ${format.counted(found.count, "element")}`;
  const wrong = isUnfinished
    ? "Not finished yet."
    : `Wrong with ${format.counted(found?.ranks ?? 0, "rank")}${elements}${(report?.ranks.length ?? 0) > 1 ? ", the smallest case that fails" : ""}.`;
  const summary = problem
    ? format.capitalised(reasonOf(problem))
    : report?.verdict === "wrong"
      ? wrong
      : (report?.summary ?? "Checking…");
  return html`<div class="verdict" data-verdict=${state} aria-busy=${isChecking}>
    <p class="summary" role="status"><span aria-hidden="true">${{ passed: "✓", correct: "◐", wrong: "✗", error: "✗", unfinished: "…" }[state]}</span>${summary}</p>
    ${report && isVaried ? html`<p class="faint">This is judged with the challenge’s own settings. The animated run uses yours.</p>` : nothing}
    ${found && !found.score ? problems(found, !isUnfinished, goTo) : nothing}
    ${report && found?.score ? scores(report, found, found.score) : nothing}
    ${
      found?.score
        ? html`<p class="faint">${Object.entries(REQUIREMENTS).map(([name, { title }]) => {
            const holds =
              found[name as "ordered"] && !report?.missed.some(({ requirement }) => requirement === name);
            return `${title}${challenge?.rules.requires.includes(name as "ordered") ? " (required)" : ""}: ${holds ? "yes" : "no"}. `;
          })}</p>`
        : nothing
    }
    ${
      report?.printed.lines.length
        ? html`<details open><summary>Console, with ${format.counted(report.printed.ranks, "rank")}</summary>
      <pre class="console" tabindex="0">${report.printed.lines.join("\n")}</pre></details>`
        : nothing
    }
  </div>`;
}

function problems(
  wrong: Examination,
  hasPlaces: boolean,
  goTo: (wrong: Examination, finding: Finding) => void,
): TemplateResult {
  const others = wrong.findings.length - MOST_LISTED;
  return html`<ol>
    ${wrong.findings.slice(0, MOST_LISTED).map((finding) => {
      const place = `${finding.line ? `line ${finding.line}, ` : ""}step ${finding.problem.step}`;
      return html`<li><button class="quiet problem-link" @click=${() => goTo(wrong, finding)}>${format.capitalised(finding.problem.message)}${hasPlaces ? ` (${place})` : ""}</button></li>`;
    })}
    ${others > 0 ? html`<li class="faint">and more like these</li>` : nothing}
  </ol>`;
}

function scores({ standings }: Report, { ranks }: Examination, score: Score): TemplateResult {
  const { least, ringSeconds } = score;
  const rows: [Measure, string, string][] = [
    ["steps", "Messages in a row", `at least ${least.startups}`],
    ["bytes", "Through the busiest port", `at least ${format.bytes(least.bytes)}`],
    [
      "seconds",
      "Time on the network",
      ringSeconds === null ? "" : `the ring takes ${format.seconds(ringSeconds)}`,
    ],
  ];
  const par = (measure: Measure): string => {
    const standing = standings.find((each) => each.measure === measure);
    if (!standing) return "";
    return `${standing.isMet ? "✓" : "✗"} ${amount(measure, standing.par)}${standing.ranks === ranks ? "" : ` for P = ${standing.ranks}`}`;
  };
  return html`<table class="results">
    <thead><tr><th scope="col">P = ${ranks}, ${format.bytes(score.size)}</th><th scope="col">Yours</th>${standings.length > 0 ? html`<th scope="col">Par</th>` : nothing}<th scope="col">To compare</th></tr></thead>
    <tbody>${rows.map(
      ([measure, title, bound]) => html`<tr>
      <th scope="row">${title}</th><td><strong>${amount(measure, score[measure])}</strong></td>${standings.length > 0 ? html`<td>${par(measure)}</td>` : nothing}<td>${bound}</td>
    </tr>`,
    )}</tbody>
  </table>`;
}
