/** A logarithmic axis. Values beyond its ends are drawn at them, and one without a logarithm at its start. */
export interface Scale {
  (value: number): number;
  domain: [number, number];
  range: [number, number];
}

export function logScale(domain: [number, number], range: [number, number]): Scale {
  const [[least, most], [from, to]] = [domain, range];
  const place = (value: number): number =>
    from +
    (to - from) *
      Math.min(1, Math.max(0, most > least ? Math.log(value / least) / Math.log(most / least) || 0 : 0.5));
  return Object.assign(place, { domain, range });
}

/** Whole powers of `base` within a scale, thinned to about one per `pixels`. */
export function ticks(
  { domain, range: [from, to] }: Scale,
  base: number,
  pixels: number,
  strides: number[],
): number[] {
  const [first = 0, last = 0] = domain.map((end) => Math.log(end) / Math.log(base));
  const stride =
    strides.find((each) => (Math.abs(to - from) / (last - first)) * each >= pixels) ??
    Math.ceil(last - first);
  const start = Math.ceil(first / stride - 1e-9) * stride;
  return Array.from(
    { length: Math.floor((last - start) / stride + 1e-9) + 1 },
    (_, index) => base ** (start + index * stride),
  );
}
