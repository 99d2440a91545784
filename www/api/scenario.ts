import type { Collective, Divide, Dtype, Engine, Library, Op } from "../core/types.js";

/** A number in base units (seconds, bytes, bytes per second), or text with a unit such as `5us` or `64MiB`. */
export type Quantity = number | string;

/** A rank's elements, flat and row-major. */
export type InputRow = ArrayLike<number | bigint | string>;

/** What to run or cost. Every key has a default; `catalogue()` describes them. */
export interface Scenario {
  collective?: Collective;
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
  /** When a mean divides. */
  divide?: Divide;
  /** The MPI library whose splits, folds and fallbacks to follow. It allows the algorithm `auto`. */
  library?: Library;
  /** The largest send that ends without its receive. */
  buffered?: Quantity;
  /** A mistake to put into the schedule, such as `double:rank=1,step=2`. */
  flaw?: string;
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
