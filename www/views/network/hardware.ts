// What makes a network look like its hardware: enclosures, rails, NICs, switches, and the names of them all.

import { msg } from "../../core/msg.js";
import type { Enclosure } from "../../core/types.js";
import { nothing, type SVGTemplateResult, svg } from "../../text/templates.js";
import { isClear, type Patch, type Point, pathOf } from "../wires.js";
import type { Cable, Cabling } from "./cabling.js";
import { type Label, LINE, legible, textSize, textWidth, wallsOf, wholeOf } from "./labels.js";
import { type Plot, patchOf } from "./plot.js";

export interface Hardware {
  /** The room that its words take. */
  labels: Patch[];
  /** Its layers: under the cables, and over them. */
  housings: unknown;
  fittings: unknown;
}

/** How much further a node's box reaches on the side of its NICs. */
const NIC_ROOM = 3;
const MOST_NAMED_NICS = 16;
const NAMED_NIC = { width: 26, height: LINE };

const dot = (one: Point, other: Point): number => one[0] * other[0] + one[1] * other[1];

const farthest = (points: Point[], way: Point): Point =>
  points.reduce((best, point) => (dot(point, way) > dot(best, way) ? point : best));

const cornersOf = ({ centre: [x, y], size: { width, height } }: Patch): Point[] =>
  [-0.5, 0.5].flatMap((right) => [-0.5, 0.5].map((down): Point => [x + right * width, y + down * height]));

function boundsOf(points: Point[]): Patch {
  const [left = 0, right = 0, top = 0, bottom = 0] = [0, 1].flatMap((axis) => {
    const values = points.map((point) => point[axis] ?? 0);
    return [Math.min(...values), Math.max(...values)];
  });
  return {
    centre: [(left + right) / 2, (top + bottom) / 2],
    size: { width: right - left, height: bottom - top },
  };
}

/** Boxes with round corners, as one path. */
export function boxes(patches: Patch[], roundness: number): string {
  const box = ({ centre: [x, y], size: { width, height } }: Patch): string => {
    const radius = +(Math.min(width, height) * roundness).toFixed(1);
    const [across, down] = [+(width - 2 * radius).toFixed(1), +(height - 2 * radius).toFixed(1)];
    const turn = (right: number, lower: number): string =>
      `a${radius} ${radius} 0 0 1 ${right * radius} ${lower * radius}`;
    return `${pathOf([[x - across / 2, y - height / 2]])}h${across}${turn(1, 1)}v${down}${turn(-1, 1)}h${-across}${turn(-1, -1)}v${-down}${turn(1, -1)}z`;
  };
  return patches.map(box).join("");
}

/** A band round an enclosure's members, or round their box if they stand in tiers. */
function outlineOf(plot: Plot, { members, housing, side }: Enclosure): Point[] {
  const { isTiered } = plot.drawing.diagram;
  const isRound = !isTiered && !plot.hasCards;
  const padding = plot.padding + (isRound ? plot.seat.width / 2 : 0);
  let corners = members.flatMap((vertex) => {
    const patch = patchOf(plot, vertex);
    if (isRound) return [patch.centre];
    return cornersOf(vertex < plot.drawing.endpoints ? { ...patch, size: plot.seat } : patch);
  });
  if (housing === "node") corners.push(...corners.map(([x, y]): Point => [x, y - side[1] * NIC_ROOM]));
  if (isTiered) corners = cornersOf(boundsOf(corners));
  return Array.from({ length: 32 }, (_, step) => {
    const angle = ((step + 0.5) * Math.PI) / 16;
    const way: Point = [Math.cos(angle), Math.sin(angle)];
    const [x, y] = farthest(corners, way);
    return [x + way[0] * padding, y + way[1] * padding];
  });
}

function beside(outline: Point[], side: Point, text: string): Label {
  const [{ centre }, size] = [boundsOf(outline), textSize(text)];
  const own = (Math.abs(side[0]) * size.width + Math.abs(side[1]) * size.height) / 2;
  const away = dot(farthest(outline, side), side) - dot(centre, side) + own + 2;
  return { centre: [centre[0] + side[0] * away, centre[1] + side[1] * away], size, text };
}

/** Switches of one kind all show their names, or all their numbers, or the ends of their names. */
function switchLabels(plot: Plot, switches: number[]): Label[] {
  const { drawing, formatter, bars, seat } = plot;
  const inner = new Set(
    drawing.diagram.enclosures.flatMap((each) => (each.housing === "node" ? each.members : [])),
  );
  const spellings = switches.map((vertex) => {
    const [name = "", patch] = [drawing.vertices[vertex]?.name, patchOf(plot, vertex)];
    const forms =
      name === "sw" || inner.has(vertex)
        ? [formatter(msg`switch`)]
        : [name, name.match(/\d+$/)?.[0] ?? `…${name.slice(-5)}`];
    const form = forms.findIndex(
      (text) => textWidth(text) + 2 <= patch.size.width && patch.size.height >= LINE - 1,
    );
    return { vertex, patch, forms, form: form < 0 ? 2 : form, kind: name.replace(/\d+$/, "") };
  });
  const forms = new Map<string, number>();
  for (const { kind, form } of spellings) forms.set(kind, Math.max(form, forms.get(kind) ?? 0));
  return spellings.flatMap(({ vertex, patch: { centre, size: box }, kind, ...own }) => {
    const text = own.forms[forms.get(kind) ?? 0];
    if (!text) return [];
    const size = textSize(text);
    // No message passes the end of a bar, beyond the middle of the first card.
    const isAtEnd = bars.has(vertex) && seat.width / 2 > size.width + 12;
    return { text, size, centre: [centre[0] - (isAtEnd ? (box.width - size.width) / 2 - 6 : 0), centre[1]] };
  });
}

/** The names of the rows. Once a zoomed picture has been moved past them, those of the rails stay at the edge of the frame. */
function rowLabels(plot: Plot, sight: Patch): Label[] {
  const { drawing, formatter, gutter, bars } = plot;
  const edge = sight.centre[0] - sight.size.width / 2;
  const labels = drawing.diagram.rows.flatMap(([vertex, label]) => {
    const text = formatter(label[gutter.form] ?? "");
    const size = textSize(text);
    const follows = edge > Math.max(0, gutter.right - size.width) && bars.get(vertex)?.isRail;
    const left = follows ? edge + 4 : gutter.right - size.width;
    const centre: Point = [left + size.width / 2, patchOf(plot, vertex).centre[1]];
    return text ? { text, size, centre } : [];
  });
  return legible([labels], wallsOf(wholeOf(plot.room)));
}

/** Where each of `cables` that leaves a node crosses its outline, and where it meets its rail. */
function fittingsOf(plot: Plot, { wire }: Cabling, cables: Cable[], outlines: Point[][]): [Patch[], Point[]] {
  const { enclosures } = plot.drawing.diagram;
  const last = enclosures.at(-1);
  const lastHoused = last?.members.at(-1) ?? 0;
  const leaving = cables.filter(
    ([from, to]) => plot.bars.has(to) && (!last || from <= lastHoused) && to > lastHoused,
  );
  const ends = leaving.map((cable) => wire(...cable) as [Point, Point]);
  const joints = ends.filter((_, at) => plot.bars.get(leaving[at]?.[1] ?? 0)?.isRail).map(([, end]) => end);
  const [first, final] = [outlines[0], outlines.at(-1)];
  if (last?.housing !== "node" || !first || !final) return [[], joints];
  const [hanging, standing] = [farthest(first, [0, 1])[1], farthest(final, [0, -1])[1]];
  const pitch = ends.reduce(
    (least, [[x]], at) => Math.min(least, Math.abs(x - (ends[at - 1]?.[0][0] ?? x)) || least),
    plot.room.width,
  );
  const size =
    pitch > NAMED_NIC.width + 4 &&
    ends.length <= MOST_NAMED_NICS &&
    plot.padding >= 5 &&
    plot.reach.height > 100
      ? NAMED_NIC
      : { width: Math.min(11, pitch * 0.6), height: 6 };
  const nics = ends.map(([[x, y], end]): Patch => ({ centre: [x, y < end[1] ? hanging : standing], size }));
  return [pitch < 7 ? [] : nics, joints];
}

const written = (labels: Label[], tone: string): SVGTemplateResult[] =>
  labels.map(
    ({ centre: [x, y], text }) =>
      svg`<text class=${tone} x=${x.toFixed(1)} y=${(y + 3.8).toFixed(1)} text-anchor="middle">${text}</text>`,
  );

/** The hardware within a part of the picture. `crowded` has the spots that stand for several vertices. */
export function hardwareOf(
  plot: Plot,
  cabling: Cabling,
  cables: Cable[],
  part = wholeOf(plot.room),
  sight = part,
  crowded = new Set<number>(),
): Hardware {
  const { drawing, formatter, patches, firsts, bars } = plot;
  const isShown = (patch: Patch): boolean => !isClear(patch, [part]);
  const { enclosures } = drawing.diagram;
  // Boxes round spots that other boxes share would run into each other.
  const [one, next] = enclosures.map(({ members }) => plot.spotOf[members[0] ?? 0]);
  const housed = one === next ? [] : enclosures;
  const outlines = housed.map((each) => outlineOf(plot, each));
  const shown = [...outlines.keys()].filter((at) => isShown(boundsOf(outlines[at] ?? [])));
  const switches = firsts.filter(
    (vertex) =>
      vertex >= drawing.endpoints &&
      !(plot.hasCards && patchOf(plot, vertex).size === plot.seat) &&
      isShown(patchOf(plot, vertex)),
  );
  const boxed = switches.filter((vertex) => !bars.get(vertex)?.isRail);
  const inSwitches = legible(
    [
      switchLabels(
        plot,
        boxed.filter((vertex) => !crowded.has(plot.spotOf[vertex] ?? 0)),
      ),
    ],
    [],
  );
  const walls = wallsOf(wholeOf(plot.room));
  const inGutter = rowLabels(plot, sight);
  const names = legible(
    [0, 1].map((form) =>
      shown.map((at) => {
        const { label, side } = housed[at] as Enclosure;
        const name = beside(outlines[at] ?? [], side, formatter(label[form] ?? ""));
        return { ...name, size: { ...name.size, width: name.size.width + 4 } };
      }),
    ),
    [...walls, ...inGutter, ...(drawing.diagram.isTiered ? [] : patches.filter(isShown))],
  );
  const [fitted, joints] = fittingsOf(plot, cabling, cables, outlines);
  const nics = crowded.size > 0 ? [] : fitted;
  const inNics = nics.flatMap((nic) => (nic.size === NAMED_NIC ? { ...nic, text: formatter(msg`NIC`) } : []));
  const rails = [...bars.values()].flatMap(({ vertex, isRail }) => {
    const [half, y] = [(plot.reach.width + plot.seat.width) / 2, patchOf(plot, vertex).centre[1]];
    return isRail ? pathOf([-half, half].map((x) => [plot.middle[0] + x, y])) : [];
  });
  const drawn = (): unknown => {
    if (boxed.length > 64)
      return svg`<path class="switch" d=${boxes(
        boxed.map((vertex) => patchOf(plot, vertex)),
        0.2,
      )} />`;
    return boxed.map((vertex) => {
      const { centre, size } = patchOf(plot, vertex);
      const { name, participant } = drawing.vertices[vertex] ?? {};
      return svg`<rect class=${participant === null ? "switch" : "switch reducing"} x=${centre[0] - size.width / 2} y=${centre[1] - size.height / 2} width=${size.width} height=${size.height} rx=${Math.min(size.width, size.height) / 4}><title>${name}</title></rect>`;
    });
  };
  return {
    labels: [...inSwitches, ...inGutter, ...names, ...inNics],
    housings: svg`<path class="enclosure" d=${shown.map((at) => `${pathOf(outlines[at] ?? [])}z`).join("")} />
      ${rails.length > 0 ? svg`<path class="rail" stroke-width=${Math.min(3, plot.reach.height / rails.length / 5)} d=${rails.join("")} />` : nothing}`,
    fittings: svg`${drawn()}<path class="nic" d=${boxes(nics, 0.2)} />
      <path class="joint" stroke-width=${Math.min(8, Math.max(4.5, plot.seat.width * 0.5))} d=${joints.map((joint) => pathOf([joint, joint])).join("")} />
      ${written(inSwitches, "small on-switch")}${written(inNics, "on-nic")}${written(names, "small strong")}
      ${inGutter.map(({ centre, size, text }) => svg`<text class="small row-name" x=${centre[0] + size.width / 2} y=${centre[1] + 3.8} text-anchor="end">${text}</text>`)}`,
  };
}
