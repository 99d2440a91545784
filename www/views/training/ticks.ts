import { roundUp } from "../round-up.js";

/** The least of 1, 2 or 5 times a power of ten that reaches `most` in about `count` strides. */
export function roundStride(most: number, count: number): number {
  return roundUp(most / Math.max(2, count));
}

/** The multiples of `stride` from `least` to `most`. */
export function multiples(stride: number, least: number, most: number): number[] {
  const first = Math.ceil(least / stride - 1e-9);
  return Array.from(
    { length: Math.floor(most / stride + 1e-9) - first + 1 },
    (_, index) => (first + index) * stride,
  );
}
