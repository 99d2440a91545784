import type { Dtype, Engine, Op } from "../core/types.js";

/** A number in base units (seconds, bytes, bytes per second), or text with a unit such as `5us` or `64MiB`. */
export type Quantity = number | string;

/** A rank's elements, flat and row-major. */
export type InputRow = ArrayLike<number | bigint | string>;

/** What to run or cost. Every key has a default; `catalogue()` describes them. */
export interface Scenario {
  /** `name` or `name:option=value,...`. */
  algorithm?: string;
  ranks?: Quantity;
  /** Distinct node ids in any order; sorted, they give the ranks. */
  ids?: readonly (number | string)[] | string;
  root?: Quantity;
  /** One row per rank, as arrays or as text; or `digits`, or `random`. */
  inputs?: readonly InputRow[] | string;
  seed?: Quantity;
  /** Elements per rank that are really run. */
  count?: Quantity;
  shape?: readonly number[] | string;
  /** The size per rank that is costed. It allocates nothing. */
  bytes?: Quantity;
  dtype?: Dtype;
  op?: Op;
  alpha?: Quantity;
  bandwidth?: Quantity;
  gamma?: Quantity;
  /** `name` or `name:option=value,...`. */
  topology?: string;
  engine?: Engine;
  repeat?: Quantity;
}

/** What `exportAs` draws. */
export interface ViewKeys {
  /** The stage, unless this is `cost`. */
  view?: "stage" | "cost";
  step?: number | string;
  axis?: "size" | "ranks";
  /** Up to three algorithms, parted by spaces. */
  rivals?: string;
  theme?: "light" | "dark";
}
