// Sizes against ranks, with the algorithm that wins each cell, or that a library would choose.

import { capitalised, english, joined, msg, type Words } from "../../core/msg.js";
import type { Catalogue, MapAxes, Ranking, RankingEntry, TimeModel } from "../../core/types.js";
import * as format from "../../format/index.js";
import type { Model } from "../../model/model.js";
import { algorithmIn, nameIn } from "../../model/written.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import type { Task } from "../../workers/tasks.js";
import type { Size } from "../context.js";

export interface WinnerMap extends MapAxes {
  /** Row after row, as far as they are known. */
  rankings: (Ranking | undefined)[];
  /** A library, or else the fastest is shown. */
  chooser: string | undefined;
  catalogue: Catalogue;
}

export interface Cell {
  ranks: number;
  bytes: number;
  entry: RankingEntry;
  /** Its place, and all that is known of it in words. */
  box: { left: number; top: number; width: number; height: number };
  words: Words;
  isTie: boolean;
}

const [LEFT, BOTTOM] = [40, 18];

function titleOf({ catalogue }: WinnerMap, algorithm: string): Words {
  return algorithmIn(catalogue, algorithm)?.title ?? algorithm;
}

/** `Ring`, or the initials of a longer name. */
function short(algorithm: string): string {
  const name = nameIn(algorithm);
  return name.includes("-")
    ? name.replace(/(\w)\w*-?/g, "$1").toUpperCase()
    : english(capitalised(name.length > 5 ? name.replace(/^(...[^aeiou]*).*/, "$1.") : name));
}

export function cellsOf(map: WinnerMap, size: Size): Cell[] {
  const { sizes, ranks: rows, chooser } = map;
  const [width, height] = [(size.width - LEFT) / sizes.length, (size.height - BOTTOM) / rows.length];
  return map.rankings.flatMap((ranking, at) => {
    const entry =
      ranking?.libraries.find(([library]) => library === chooser)?.[1] ??
      (chooser ? undefined : ranking?.entries[0]);
    if (!ranking || !entry) return [];
    const [row, column] = [Math.floor(at / sizes.length), at % sizes.length];
    const [ranks = 0, bytes = 0] = [rows[row], sizes[column]];
    const said = ({ algorithm, seconds }: RankingEntry): Words =>
      joined([titleOf(map, algorithm), format.seconds(seconds, 3)], " ");
    const libraries = ranking.libraries.map(
      ([library, choice]) =>
        msg`${map.catalogue.libraries.find(([name]) => name === library)?.[1] ?? library} chooses ${said(choice)}`,
    );
    const best = joined(ranking.entries.slice(0, 3).map(said), ", ");
    const leftOut = ranking.leftOut.map(
      ({ algorithm, why }) => msg`${titleOf(map, algorithm)} is left out: ${why}`,
    );
    const words = joined(
      [
        msg`${format.bytes(bytes)} on ${ranks} ranks: ${best}`,
        ...libraries,
        ...(leftOut.length > 0 ? [joined(leftOut, " ")] : []),
      ],
      ". ",
    );
    const box = { left: LEFT + column * width, top: (rows.length - 1 - row) * height, width, height };
    return { ranks, bytes, entry, box, words, isTie: !chooser && ranking.isTie };
  });
}

/** The algorithms in the cells, in the order of their colours, with their short and long names. */
export function keyOf(map: WinnerMap, cells: Cell[]): { algorithm: string; short: string; title: Words }[] {
  const all = [...new Set(cells.map(({ entry }) => entry.algorithm))];
  return all.map((algorithm) => ({ algorithm, short: short(algorithm), title: titleOf(map, algorithm) }));
}

/** Which model made the map, how to read it, and what it did not try. */
export function remarksOn(map: WinnerMap, timing: TimeModel): Words[] {
  const known = map.rankings.filter((ranking) => ranking !== undefined);
  const leftOut = new Set(known.flatMap((ranking) => ranking.leftOut.map(({ algorithm }) => algorithm)));
  return [
    timing === "network"
      ? msg`Network model, without slow or cut links.`
      : msg`Textbook model, topology ignored.`,
    map.chooser ? msg`× is relative to the fastest.` : msg`Hatched is a tie within 2%.`,
    ...(leftOut.size > 0
      ? [
          msg`Left out of some cells: ${joined(
            [...leftOut].map((algorithm) => titleOf(map, algorithm)),
            "; ",
          )}.`,
        ]
      : []),
  ];
}

export function mapPicture(map: WinnerMap, cells: Cell[], size: Size): SVGTemplateResult {
  const [width, height] = [(size.width - LEFT) / map.sizes.length, (size.height - BOTTOM) / map.ranks.length];
  const key = keyOf(map, cells).map(({ algorithm }) => algorithm);
  return svg`<defs><pattern id="tie" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect class="gap" width="2" height="6" /></pattern></defs>
    <rect class="bound" x=${LEFT} width=${size.width - LEFT} height=${size.height - BOTTOM} />
    ${map.ranks.map((ranks, row) => svg`<text class="small" x=${LEFT - 6} y=${(map.ranks.length - row - 0.5) * height + 4} text-anchor="end">${ranks}</text>`)}
    ${map.sizes.map((bytes, column) => svg`<text class="small" x=${LEFT + (column + 0.5) * width} y=${size.height - 4} text-anchor="middle">${format.bytes(bytes)}</text>`)}
    <text class="small" y=${size.height - 4}>${msg`ranks`}</text>
    ${cells.map(({ entry, box: { left, top }, isTie }) => {
      const loss = map.chooser && entry.ratio >= 1.05 ? `${format.significant(entry.ratio, 2)}×` : "";
      const isTall = Boolean(loss) && height >= 28;
      return svg`<g transform="translate(${left} ${top})">
        <rect class="region series-${key.indexOf(entry.algorithm) % 5}" width=${width} height=${height} />
        ${isTie ? svg`<rect fill="url(#tie)" width=${width} height=${height} />` : nothing}
        <text class="strong" x=${width / 2} y=${height / 2 + (isTall ? -2 : 4)} text-anchor="middle" font-size="11.5">${short(entry.algorithm)}${isTall ? "" : ` ${loss}`}</text>
        ${isTall ? svg`<text x=${width / 2} y=${height / 2 + 11} text-anchor="middle" font-size="11">${loss}</text>` : nothing}
      </g>`;
    })}`;
}

/** The task of each cell, row after row. */
export function rankingTasks({ scenario, timing }: Model, axes: MapAxes): Task<"ranking">[] {
  return axes.ranks.flatMap((ranks) =>
    axes.sizes.map((bytes) => ({ verb: "ranking" as const, scenario, timing, ranks, bytes })),
  );
}
