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

/** A path for each kind of span. They are stacked in columns, each as high as its share of the column's time. */
export function columns(kinds: readonly (readonly Span[])[], { x, top, width, height }: Band): string[] {
  const column = width / Math.ceil(width / COLUMN);
  const [origin, stacked]: [number, number[]] = [x(0), []];
  const all = kinds.map((spans) => {
    const shares: number[] = [];
    for (const span of spans) {
      const [from, to] = [(x(span[0]) - origin) / column, (x(span[1]) - origin) / column];
      for (let at = Math.floor(from); at < to; at++)
        shares[at] = (shares[at] ?? 0) + Math.min(to, at + 1) - Math.max(from, at);
    }
    return shares;
  });
  const total = (at: number): number => all.reduce((sum, shares) => sum + (shares[at] ?? 0), 0);
  return all.map((shares) => {
    return shares
      .map((own, at) => {
        const share = own && own * Math.max(1, LOWEST / height / total(at));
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
