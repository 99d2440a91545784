// Generated from the Rust types by `npm run types`.

export const SCENARIO_KEYS = ["algorithm", "ranks", "ids", "root", "inputs", "seed", "count", "shape", "bytes", "dtype", "op", "alpha", "bandwidth", "gamma", "topology", "engine", "repeat"] as const;

/**
 * An entry of the catalogue.
 */
export type Algorithm = { 
/**
 * Its name in a scenario.
 */
name: string, 
/**
 * Its name for people.
 */
title: string, 
/**
 * The heading that pickers put it under.
 */
family: string, 
/**
 * How it works, in two sentences.
 */
idea: string, 
/**
 * What else it is called.
 */
aliases: Array<string>, 
/**
 * Who uses it.
 */
users: string, 
/**
 * Where it is described or implemented.
 */
source: string, 
/**
 * Its options.
 */
options: Array<Setting>, 
/**
 * Whether it follows the scenario's `root`.
 */
rooted: boolean, };

/**
 * What whoever conducts a run needs to know of it.
 */
export type Brief = { 
/**
 * The name of what runs, after any fallback.
 */
algorithm: string, 
/**
 * What the user should know, such as why another algorithm runs.
 */
notes: Array<string>, 
/**
 * Ranks and helpers.
 */
participants: number, 
/**
 * For each rank, the lowest rank that must end with the same result.
 */
twins: Array<number>, 
/**
 * The type of an element.
 */
dtype: Dtype, 
/**
 * How elements are combined.
 */
op: Op, 
/**
 * The shape of a rank's data.
 */
shape: Array<number>, 
/**
 * The data of all participants.
 */
dataBytes: number, 
/**
 * The schedule's messages, empty ones included.
 */
messages: number, 
/**
 * The engine asked for.
 */
engine: Engine | null, 
/**
 * Timed repetitions.
 */
repeat: number, };

/**
 * Everything that a scenario can name. Controls and help texts are made from it.
 */
export type Catalogue = { 
/**
 * The algorithms.
 */
algorithms: Array<Algorithm>, 
/**
 * The topology generators.
 */
topologies: Array<Generator>, 
/**
 * The keys of a scenario.
 */
keys: Array<Setting>, };

/**
 * One chunk of one buffer at one moment.
 */
export type Cell = { 
/**
 * Which chunk it is.
 */
chunk: number, 
/**
 * One digit per rank: how many times that rank's contribution is in the chunk, up to 9.
 */
slots: string, 
/**
 * Its first few elements.
 */
values: Array<string>, 
/**
 * Whether it holds what the goal asks of it.
 */
complete: boolean, };

/**
 * A cell's new state.
 */
export type Change = { 
/**
 * Whose cell it is.
 */
participant: number, 
/**
 * Its buffer: 0 for data, then scratch.
 */
buffer: number, 
/**
 * What it holds.
 */
cell: Cell, 
/**
 * Whether it is a partial result that has been passed on, rather than one just written.
 */
stale: boolean, };

/**
 * Time against one quantity.
 */
export type Chart = { 
/**
 * The scenario's algorithm, then its rivals.
 */
series: Array<Series>, 
/**
 * The lower bound along the same axis.
 */
lowerBound: Array<[number, number]>, 
/**
 * The crossovers, rival by rival.
 */
crossovers: Array<Crossover>, 
/**
 * The scenario's own place on the axis.
 */
current: number, };

/**
 * What kind of thing went wrong. The kebab-case names are stable.
 */
export type Code = "unknown-key" | "invalid-value" | "conflict" | "limit" | "deadlock" | "unmatched";

/**
 * What a scenario costs in the textbook model.
 */
export type Cost = { 
/**
 * The name of what is costed, after any fallback.
 */
algorithm: string, 
/**
 * The number of ranks.
 */
ranks: number, 
/**
 * The size per rank.
 */
bytes: number, 
/**
 * The constants used.
 */
hardware: Hardware, 
/**
 * The closed form; the schedule's time where the form is only a bound and that time is known.
 */
seconds: number, 
/**
 * The schedule's time, message by message; none past the limit for following a schedule.
 */
exact: number | null, 
/**
 * The parts of `seconds`.
 */
phases: Array<PhaseCost>, 
/**
 * The closed form, term by term.
 */
formula: Worked, 
/**
 * `bytes / seconds`; none where it takes no time.
 */
algbw: number | null, 
/**
 * `algbw` scaled as nccl-tests does, to compare with a link's rate.
 */
busbw: number | null, 
/**
 * No schedule for this goal takes less.
 */
lowerBound: number, 
/**
 * What the user should know, such as why another algorithm is costed.
 */
notes: Array<string>, };

/**
 * Where the first series and another change places.
 */
export type Crossover = { 
/**
 * The size, or the first number of ranks at which they have changed places.
 */
at: number, 
/**
 * The first series' time there.
 */
seconds: number, 
/**
 * The series that is faster from there on.
 */
faster: number, 
/**
 * The series that it passes.
 */
slower: number, };

/**
 * Both charts.
 */
export type Curves = { 
/**
 * Time against bytes per rank.
 */
bySize: Chart, 
/**
 * Time against ranks.
 */
byRanks: Chart, 
/**
 * The names of the algorithms that reach the same goal, and so can be rivals.
 */
comparable: Array<string>, };

/**
 * A scenario's network as plain data.
 */
export type Drawing = { 
/**
 * The endpoints, then the switches.
 */
vertices: Array<Vertex>, 
/**
 * The vertices that each cable joins; in a tree, the parent first.
 */
cables: Array<[number, number]>, };

/**
 * The type of an element. Integers wrap; floats round to nearest even after every operation.
 */
export type Dtype = "u8" | "i32" | "i64" | "f32" | "f64";

/**
 * What runs the ranks.
 */
export type Engine = "workers" | "single-thread";

/**
 * A whole run, step by step.
 */
export type Film = { 
/**
 * The number of ranks, and so of slots in a cell.
 */
ranks: number, 
/**
 * How elements are combined.
 */
op: Op, 
/**
 * The number of elements in each chunk of the data that ran.
 */
chunkElements: Array<number>, 
/**
 * The number of buffers that each participant uses.
 */
buffers: Array<number>, 
/**
 * What everyone holds at the start.
 */
start: Array<Change>, 
/**
 * What is to be done, in a sentence.
 */
opening: string, 
/**
 * The steps in which something happens.
 */
frames: Array<Frame>, 
/**
 * Each rank's first inputs, as text.
 */
inputs: Array<Array<string>>, 
/**
 * The first elements of each rank's result, as text.
 */
outputs: Array<Array<string>>, 
/**
 * The first elements of each rank's direct result, as text.
 */
direct: Array<Array<string>>, };

/**
 * A message on the stage.
 */
export type Flight = { 
/**
 * The sender.
 */
from: number, 
/**
 * The receiver.
 */
to: number, 
/**
 * The vertices on its way.
 */
route: Array<number>, 
/**
 * Whether the receiver combines it, rather than overwriting.
 */
combines: boolean, 
/**
 * What it carries.
 */
cells: Array<Cell>, 
/**
 * Its size in the scenario that is costed.
 */
bytes: number, };

/**
 * One step of the logical clock.
 */
export type Frame = { 
/**
 * The phase's name.
 */
phase: string, 
/**
 * What happens, as a sentence that follows the phase's name.
 */
caption: string, 
/**
 * The messages sent.
 */
flights: Array<Flight>, 
/**
 * The cells that change, in order.
 */
changes: Array<Change>, 
/**
 * The bytes that each participant has sent by the end of it, in the scenario that is costed.
 */
sent: Array<number>, };

/**
 * An entry of the catalogue.
 */
export type Generator = { 
/**
 * Its name in a scenario.
 */
name: string, 
/**
 * How a sentence names it, such as "a ring".
 */
title: string, 
/**
 * Its shape and how messages are routed.
 */
idea: string, 
/**
 * Its options.
 */
options: Array<Setting>, };

/**
 * The constants of the textbook model.
 */
export type Hardware = { 
/**
 * Seconds to start a message.
 */
alpha: number, 
/**
 * Bytes per second, one way.
 */
bandwidth: number, 
/**
 * Seconds per byte combined.
 */
gamma: number, };

/**
 * How two elements are combined.
 */
export type Op = "sum" | "prod" | "min" | "max" | "mean" | "concat";

/**
 * The time that a phase adds to the whole.
 */
export type PhaseCost = { 
/**
 * The phase's name.
 */
name: string, 
/**
 * Its time.
 */
seconds: number, };

/**
 * A refusal that names its cause and, where there is one, the remedy.
 */
export type Refusal = { 
/**
 * The kind of error.
 */
code: Code, 
/**
 * The scenario key to correct, so that a page can show the message beside its control.
 */
key: string | null, 
/**
 * The cause and the remedy.
 */
message: string, };

/**
 * One algorithm's curve.
 */
export type Series = { 
/**
 * The algorithm, as a scenario writes it.
 */
algorithm: string, 
/**
 * Its name for people.
 */
title: string, 
/**
 * `[bytes or ranks, seconds]`, left to right.
 */
points: Array<[number, number]>, 
/**
 * Its time for the scenario as it stands.
 */
current: number | null, };

/**
 * A key of the scenario, or an option of an algorithm or topology, as the catalogue lists it.
 */
export type Setting = { 
/**
 * Its name.
 */
name: string, 
/**
 * What it means.
 */
help: string, 
/**
 * What holds when it is left out, in words.
 */
default: string, 
/**
 * Its values, where they are a few names.
 */
choices: Array<string>, };

/**
 * A letter of a closed form.
 */
export type Symbol = { 
/**
 * The letter.
 */
letter: string, 
/**
 * Its value.
 */
value: number, 
/**
 * What it stands for.
 */
meaning: string, };

/**
 * One of the three terms of a closed form.
 */
export type Term = { 
/**
 * Its factor in letters, such as `2(P−1)`.
 */
text: string, 
/**
 * That factor's value.
 */
factor: number, 
/**
 * The term's time.
 */
seconds: number, };

/**
 * How a result compares with the direct one, from best to worst.
 */
export type Verdict = "equal" | "rounded" | "reordered" | "out-of-range" | "differs";

/**
 * An endpoint or a switch.
 */
export type Vertex = { 
/**
 * `h0`, `h1`, … for endpoints.
 */
name: string, 
/**
 * The participant that sits here.
 */
participant: number | null, 
/**
 * That participant's node id, where the scenario gives ids.
 */
id: string | null, 
/**
 * Where to draw it.
 */
at: [number, number], };

/**
 * A closed form, worked out.
 */
export type Worked = { 
/**
 * The multiple of α.
 */
startup: Term, 
/**
 * The multiple of S/W.
 */
transfer: Term, 
/**
 * The multiple of Sγ.
 */
combine: Term, 
/**
 * The letters other than P.
 */
symbols: Array<Symbol>, 
/**
 * The sum of the terms.
 */
seconds: number, 
/**
 * Whether the schedule may take less.
 */
isBound: boolean, 
/**
 * Whether the chunks are equally long, as the form assumes.
 */
evenChunks: boolean, };
