// Stretches of time as the path of their bars, however many there are.

export type Span = readonly [start: number, end: number];

/** Where a lane is drawn. */
export interface Band {
  x(seconds: number): number;
  top: number;
  width: number;
  height: number;
}

/** About the width of a column, where spans are too many to be told apart. */
const COLUMN = 3;

/** Up to this many spans are drawn a pixel wide at least. More would add up to a false share of the lane. */
const FEW = 40;

/** The least height of a column that is not empty. */
const LOWEST = 3;

/** Neighbours within this many columns of each other are part of one run of spans. */
const REACH = 6;

const rounded = (pixels: number): number => Math.round(pixels * 100) / 100;

export function box(left: number, top: number, width: number, height: number): string {
  return `M${rounded(left)} ${rounded(top)}h${rounded(width)}v${rounded(height)}h${-rounded(width)}z`;
}

/** A bar for each span. A wide one leaves a gap before the next, unless it stops short of the `ends`. */
export function bars(spans: readonly Span[], { x, top, height }: Band, ends?: Set<number>): string {
  return spans
    .map(([start, end]) => {
      const width = x(end) - x(start);
      return box(
        x(start),
        top,
        width > 4 && (ends?.has(end) ?? true) ? width - 1 : Math.max(width, spans.length > FEW ? 0 : 1),
        height,
      );
    })
    .join("");
}

/** Whether most of the bars would be too thin to see. */
export function areHairlines(spans: readonly Span[], { x }: Band): boolean {
  const thin = spans.filter(([start, end]) => x(end) - x(start) < 1);
  return spans.length > FEW && thin.length > spans.length / 2;
}

/** The share of each column that some spans cover. They are measured in columns. */
function sharesOf(spans: readonly Span[], reach: number): number[] {
  const shares: number[] = [];
  const add = (from: number, to: number, density: number): void => {
    for (let at = Math.floor(from); at < to; at++)
      shares[at] = (shares[at] ?? 0) + density * (Math.min(to, at + 1) - Math.max(from, at));
  };
  for (const [index, [from, to]] of spans.entries()) {
    // Thin spans at regular gaps would beat against the columns, so each is spread as far as its neighbours.
    const [before, after] = [spans[index - 1]?.[0] ?? from, spans[index + 1]?.[1] ?? to];
    if (to - from < 1 && after - before < reach && after > before)
      add(before, after, (to - from) / (after - before));
    else add(from, to, 1);
  }
  return shares;
}

/**
 * A path for each kind of span. They are stacked in columns, each as high as its share of the column's time.
 * In a lane that `isFull`, every span stays in its place, so that no gaps open.
 */
export function columns(
  kinds: readonly (readonly Span[])[],
  { x, top, width, height }: Band,
  isFull = false,
): string[] {
  const column = width / Math.ceil(width / COLUMN);
  const [origin, stacked]: [number, number[]] = [x(0), []];
  const inColumns = ([start, end]: Span): Span => [(x(start) - origin) / column, (x(end) - origin) / column];
  const all = kinds.map((spans) => sharesOf(spans.map(inColumns), isFull ? 0 : REACH));
  const total = (at: number): number => all.reduce((sum, shares) => sum + (shares[at] ?? 0), 0);
  return all.map((shares) => {
    return shares
      .map((own, at) => {
        const share = own && Math.min(own * Math.max(1, LOWEST / height / total(at)), 1 - (stacked[at] ?? 0));
        stacked[at] = (stacked[at] ?? 0) + share;
        return box(origin + at * column, top + height * (1 - stacked[at]), column, height * share);
      })
      .join("");
  });
}

/** The parts of the spans that lie outside the others, and those inside. Both lists are in order. */
export function divided(spans: readonly Span[], others: readonly Span[]): [Span[], Span[]] {
  const [outside, inside]: [Span[], Span[]] = [[], []];
  let next = 0;
  for (const [start, end] of spans) {
    let from = start;
    for (let other = others[next]; other && other[0] < end; other = others[++next]) {
      if (other[1] <= from) continue;
      if (other[0] > from) outside.push([from, other[0]]);
      inside.push([Math.max(from, other[0]), Math.min(end, other[1])]);
      from = other[1];
      if (from >= end) break;
    }
    if (from < end) outside.push([from, end]);
  }
  return [outside, inside];
}
