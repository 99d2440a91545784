import type { Collective, Divide, Dtype, Engine, Library, Op, Routing, Transport } from "../core/types.js";

/** A number in base units (seconds, bytes, bytes per second), or text with a unit such as `5us` or `64MiB`. */
export type Quantity = number | string;

/** A rank's elements, flat and row-major. */
export type InputRow = ArrayLike<number | bigint | string>;

/** What to run or cost. Every key has a default; `catalogue()` describes them. */
export interface Scenario {
  collective?: Collective;
  /** `name` or `name:option=value,...`. */
  algorithm?: string;
  /** The text of a program that records a schedule, in place of `algorithm`. */
  program?: string;
  /** The text of a Python module that defines `allreduce` or `allreduce_inter`, in place of `algorithm`. */
  python?: string;
  /** The text of a schedule file, in place of `algorithm`. */
  schedule?: string;
  ranks?: Quantity;
  /** Distinct node ids in any order; sorted, they give the ranks. */
  ids?: readonly (number | string)[] | string;
  root?: Quantity;
  /** One row per rank, as arrays or as text; or `digits`, `small` or `random`. */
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
  /** `name`, `name:option=value,...` or the text of a topology file. */
  topology?: string;
  /** Real hardware from the catalogue, as defaults for the keys that describe it. */
  preset?: string;
  /** The GPU that each rank is, such as `h100` or `a100:inside=pcie`. Its usual node gives the defaults. */
  gpu?: string;
  /** What carries messages between nodes of GPUs. */
  fabric?: Transport;
  /** The delay of a link. */
  latency?: Quantity;
  routing?: Routing;
  /** `linear`, `shuffled`, or each rank's endpoint. */
  placement?: string | ArrayLike<number>;
  /** Links that are slower in one direction, such as `h3>sw:10`. */
  slow?: string | readonly string[];
  /** Cables that are gone, such as `h0>h1`. */
  cut?: string | readonly string[];
  /** Ranks that start late, such as `3:5ms`. */
  late?: string | readonly string[];
  /** What goes wrong in a run, such as `kill:rank=2,step=3`. */
  fault?: string | readonly string[];
  /** The time within which the other ranks learn that one is lost. */
  timeout?: Quantity;
  /** Holds each message of a run for this many times its α + bytes/W. */
  emulate?: Quantity;
  /** The most that each message is held for at random, on top. */
  jitter?: Quantity;
  /** The time that each combination takes in a run. */
  combine?: Quantity;
  engine?: Engine;
  repeat?: Quantity;
  /** What is trained: a built-in name, a count of parameters, each tensor's elements, or a config.json as text or parsed. */
  model?: Quantity | InputRow | object;
  /** The tokens of each GPU in a training step. */
  tokens?: Quantity;
  /** The FLOP/s that one GPU achieves, such as `400T`. */
  flops?: Quantity;
  /** `ddp`, `zero-1`, `fsdp` or `hsdp`, with any options, as in `ddp:bucket=100MiB,overlap=off`. */
  parallel?: string;
}

/** A training step. */
export interface Training extends Scenario {
  /** What times its collectives. */
  timing?: "auto" | "textbook" | "network";
}

/** What a log does not say of the cluster that it was measured on. */
export interface Cluster extends Scenario {
  /** The hosts that the ranks ran on. */
  hosts?: Quantity;
  /** The network cards of a host. `bandwidth` is the rate of one. */
  nics?: Quantity;
}

/** What `exportAs` draws. */
export interface ViewKeys {
  view?: "stage" | "network" | "timeline" | "cost" | "training";
  step?: number | string;
  axis?: "size" | "ranks" | "map" | "bucket" | "tokens";
  measure?: "time" | "busbw" | "ratio";
  /** The model behind the chart, the map and a race. */
  timing?: "auto" | "textbook" | "network";
  /** Another algorithm, which is drawn beside this one on the stage. */
  compare?: string;
  /** Two algorithms race in modelled time, unless this is `steps`. */
  clock?: "steps" | "model";
  /** The GPUs for NCCL's estimate on the chart. */
  nccl?: string;
  /** Whose choice the map shows. */
  map?: "fastest" | Library;
  /** Up to three algorithms, separated by spaces. */
  rivals?: string;
  /** A benchmark's log, whose times are drawn on the chart. */
  measured?: string;
  notation?: "s-w" | "alpha-beta" | "ts-tw";
  units?: "auto" | "binary" | "decimal";
  theme?: "light" | "dark";
}
