// Generated from the Rust types by `npm run types`.

export const DEFAULT_BYTES = 67108864;

export const FILE_BYTES = 33554432;

export const OPERATIONS = 500000;

export const PATTERN_RANKS = 256;

export const SYNTHESIZED_RANKS = 256;

export const TRACED_RANKS = 256;

export const WORKERS = 64;

export const SCENARIO_KEYS = ["collective", "algorithm", "program", "python", "schedule", "ranks", "ids", "root", "inputs", "seed", "count", "shape", "bytes", "dtype", "op", "divide", "library", "buffered", "flaw", "alpha", "bandwidth", "gamma", "topology", "preset", "gpu", "fabric", "latency", "routing", "placement", "slow", "cut", "late", "fault", "timeout", "emulate", "jitter", "combine", "engine", "repeat", "model", "tokens", "flops", "parallel"] as const;

export const IMPAIRMENT_KEYS = ["slow", "cut", "late"] as const;

export const TRAINING_KEYS = ["model", "tokens", "flops", "parallel"] as const;

/**
 * How a closed form relates to its schedule's time when the chunks are equally long.
 */
export type Accuracy = "exact" | "bound" | "estimate";

/**
 * NCCL's algorithms.
 */
export type Algo = "ring" | "tree" | "nvls" | "nvls-tree";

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
title: StaticMsg, 
/**
 * The heading that pickers put it under.
 */
family: StaticMsg, 
/**
 * How it works, in two sentences.
 */
idea: StaticMsg, 
/**
 * What else it is called.
 */
aliases: Array<StaticMsg>, 
/**
 * Who uses it.
 */
users: StaticMsg, 
/**
 * Where it is described or implemented.
 */
source: StaticMsg, 
/**
 * The collectives that it can do.
 */
collectives: Array<Collective>, 
/**
 * The MPI libraries that have it.
 */
counterparts: Array<Counterpart>, 
/**
 * Its options.
 */
options: Array<Setting>, 
/**
 * The options that show its idea best, which the page starts it with.
 */
forTheStage: string, 
/**
 * The topologies whose shape it uses. From any other, the page moves to the first.
 */
atHomeOn: Array<string>, 
/**
 * Whether it runs on none but those.
 */
homeOnly: boolean, 
/**
 * Whether its allreduce follows the scenario's `root`.
 */
rooted: boolean, };

/**
 * One message, or the mean of some that run side by side.
 */
export type Arrow = { 
/**
 * The sender and the receiver.
 */
ends: [number, number], 
/**
 * The middle of the chunks that it leaves, and of those that it reaches.
 */
chunks: [number, number], 
/**
 * When it sets out and when it arrives.
 */
span: [number, number], 
/**
 * Its first and its last step, from 0.
 */
ticks: [number, number], 
/**
 * What becomes of it.
 */
fate: Fate, 
/**
 * Whether it goes round the end of the ranks, in a step in which all ranks send the same way round.
 */
wraps: boolean, 
/**
 * The number of arrows that it stands for.
 */
count: number, };

/**
 * What varies along a chart. It counts elements or ranks.
 */
export type Axis = "size" | "ranks";

/**
 * A switch that the cables from lower vertices meet at right angles.
 */
export type Bar = { 
/**
 * The switch.
 */
vertex: number, 
/**
 * How far across the first and the last endpoint under it are.
 */
span: [number, number], 
/**
 * Whether it is a line, which the cables of other rails cross.
 */
isRail: boolean, };

/**
 * One message of a tree.
 */
export type Branch = { 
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
 * The NIC of each hop.
 */
nics: Array<number>, 
/**
 * The messages between the root and its far end, from 1.
 */
depth: number, };

/**
 * A model that has a name.
 */
export type BuiltInModel = { 
/**
 * Its name in a scenario.
 */
name: string, 
/**
 * Its name for people.
 */
title: string, 
/**
 * Its parameters.
 */
parameters: number, 
/**
 * What `tokens` counts for it.
 */
samples: Samples, };

/**
 * A least-squares fit on relative error, so that small sizes count as much as large ones.
 */
export type Calibration = { 
/**
 * The name of the algorithm that was fitted.
 */
algorithm: string, 
/**
 * The MPI library whose choice was fitted at each size, if one was. `algorithm` is then that of the largest.
 */
library: string | null, 
/**
 * The number of ranks.
 */
ranks: number, 
/**
 * Seconds to start a message.
 */
alpha: number, 
/**
 * Bytes per second; infinite if the size makes no difference.
 */
bandwidth: number, 
/**
 * Whether the sizes determine α.
 */
determinesAlpha: boolean, 
/**
 * Whether the sizes determine the bandwidth.
 */
determinesBandwidth: boolean, 
/**
 * Each measured time less the fitted one, over the measured one.
 */
residuals: Array<number>, 
/**
 * The root of their mean square.
 */
error: number, 
/**
 * Each measurement, in the order given.
 */
points: Array<FittedPoint>, 
/**
 * The size at which start-ups and transfers take equally long, if both are determined.
 */
balance: number | null, 
/**
 * The ranges between which the library seems to change algorithm; one if it never does.
 */
regimes: Array<Regime>, 
/**
 * The first size of each regime after the first.
 */
changes: Array<number>, 
/**
 * The measurements and the fit, by size, for a chart.
 */
curves: Array<Series>, 
/**
 * What cannot be trusted, and why.
 */
warnings: Array<Msg>, };

/**
 * What a transfer carries.
 */
export type Cargo = "gradients" | "weights" | "activations";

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
 * Real hardware.
 */
presets: Array<Preset>, 
/**
 * The GPUs that NCCL's estimate knows.
 */
gpus: Array<string>, 
/**
 * The GPUs that the key `gpu` names.
 */
gpuModels: Array<Gpu>, 
/**
 * That key's options.
 */
gpuOptions: Array<Setting>, 
/**
 * The keys of a scenario.
 */
keys: Array<Setting>, 
/**
 * The entry that stands for a library's own choice of algorithm.
 */
auto: Algorithm, 
/**
 * The entry that stands for a schedule that is made for the network.
 */
synthesized: Algorithm, 
/**
 * The entries that stand for a program and for a schedule file.
 */
written: [Algorithm, Algorithm], 
/**
 * Each collective, with the algorithm that it has unless another is asked for.
 */
collectives: Array<[Collective, string]>, 
/**
 * Each library, with its name and version for people.
 */
libraries: Array<[Library, string]>, 
/**
 * The mistakes that can be put into a schedule.
 */
flaws: Array<Setting>, 
/**
 * What can go wrong in a run.
 */
faults: Array<Setting>, };

/**
 * A likely cause.
 */
export type Cause = { 
/**
 * Its kind.
 */
kind: CauseKind, 
/**
 * Its name for people.
 */
title: Msg, 
/**
 * What points to it, with the log's line where there is one.
 */
evidence: Msg, 
/**
 * The command that confirms it.
 */
check: string, 
/**
 * What to look for in that command's output, and what to do then.
 */
advice: Msg, };

/**
 * A kind of fault.
 */
export type CauseKind = "wrong-results" | "failure" | "collapse" | "in-place" | "sockets" | "no-gpudirect" | "p2p-off" | "acs" | "fewer-cards" | "pcie" | "settings" | "nvlink-domain" | "degraded-link";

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

export type Changes = Array<[string, string | null]>;

/**
 * Time against one quantity.
 */
export type Chart = { 
/**
 * The scenario's algorithm, then its rivals.
 */
series: Array<Series>, 
/**
 * The lower bound along the same axis, where it holds.
 */
lowerBound: Array<[number, number]>, 
/**
 * The crossovers, rival by rival.
 */
crossovers: Array<Crossover>, 
/**
 * Those that are outside the range of the curves.
 */
beyond: Array<Crossover>, 
/**
 * The scenario's own place on the axis.
 */
current: number, };

/**
 * The parts of `name:option=value,...`.
 */
export type Choice = { 
/**
 * The name, in lower case.
 */
name: string, 
/**
 * Each option's name, in lower case, and its value.
 */
options: Array<[string, string]>, };

/**
 * What kind of thing went wrong. The kebab-case names are stable.
 */
export type Code = "unknown-key" | "invalid-value" | "conflict" | "limit" | "deadlock" | "unmatched" | "peer-lost" | "incoherent-tensor" | "cancelled";

/**
 * What the ranks do together. Block r is the r-th of P even parts of the array.
 */
export type Collective = "allreduce" | "reduce" | "broadcast" | "reduce-scatter" | "allgather" | "gather" | "scatter" | "alltoall";

/**
 * One of the distinct collectives of a step.
 */
export type CollectiveCall = { 
/**
 * The collective.
 */
collective: Collective, 
/**
 * Its size.
 */
bytes: number, 
/**
 * Who takes part.
 */
group: TrainingGroup, 
/**
 * The GPUs in one such group. All the groups run it at once.
 */
ranks: number, 
/**
 * The time that it takes once all its ranks have come.
 */
seconds: number, 
/**
 * The transfers that are this call.
 */
count: number, 
/**
 * What turns the step's scenario into this collective alone, in one group. It has the view key `timing` too.
 */
changes: Array<[string, string | null]>, };

/**
 * The data buffers after some steps. Its texts have a digit for each thing, row after row.
 */
export type Column = { 
/**
 * The steps that are done.
 */
step: number, 
/**
 * When each row has done them.
 */
times: Array<number>, 
/**
 * How much each row has gathered of what it must, from 0 to 8.
 */
rows: string, 
/**
 * The same for each chunk; empty where there are too many.
 */
chunks: string, 
/**
 * How many times each rank's contribution is in each chunk, up to 9; empty where there are too many.
 */
slots: string, };

/**
 * What a scenario costs in the textbook model.
 */
export type Cost = { 
/**
 * The name of what is costed, after any fallback.
 */
algorithm: string, 
/**
 * The collective.
 */
collective: Collective, 
/**
 * The topology that the scenario has, and this model ignores.
 */
topology: string, 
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
 * The schedule's time. It is the closed form's where they agree within 0.01%, and past the limit
 * for following a schedule.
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
 * The least start-ups, and bytes through the busiest port, that this goal needs.
 */
least: Least, 
/**
 * The schedule's length on the step clock.
 */
steps: number, 
/**
 * What it sends; none past the limit for following a schedule.
 */
volume: Volume | null, 
/**
 * The model whose time leads, unless the user picks one.
 */
timing: TimeModel, 
/**
 * The keys that are set and that this model ignores.
 */
ignored: Array<string>, 
/**
 * What the user should know, such as why another algorithm is costed.
 */
notes: Array<Msg>, };

/**
 * A library's version of an algorithm.
 */
export type Counterpart = { 
/**
 * The library.
 */
library: Library, 
/**
 * What it calls the algorithm.
 */
name: string, 
/**
 * Whether ours sends the same messages and gives the same bits.
 */
isExact: boolean, };

/**
 * The way that a cable takes.
 */
export type Course = "arc" | "bow" | "wrap" | "bridge";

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
 * Whose defaults a scenario takes.
 */
export type Defaults = "api" | "page" | "stage";

/**
 * One size of a log.
 */
export type DiagnosedRow = { 
/**
 * The size per rank.
 */
bytes: number, 
/**
 * The measured time; the shortest, where the size was run several times.
 */
seconds: number, 
/**
 * Its busbw.
 */
busbw: number, 
/**
 * The busbw of the same size in place, where the log has one.
 */
inPlaceBusbw: number | null, 
/**
 * What a healthy machine measures, where the machine is known.
 */
expected: Expected | null, };

/**
 * A verdict, its causes, and all that it rests on.
 */
export type Diagnosis = { 
/**
 * The verdict.
 */
verdict: Health, 
/**
 * It in a few words.
 */
headline: Msg, 
/**
 * Its figures, in a sentence or two.
 */
summary: Msg, 
/**
 * The likely causes, the likeliest first.
 */
causes: Array<Cause>, 
/**
 * What to give or run, where the verdict is `unknown`.
 */
next: NextStep | null, 
/**
 * `[bytes, seconds, low, high]` of a healthy machine at each measured size; none where the GPUs are unknown.
 */
expected: Array<[number, number, number, number]>, 
/**
 * That machine, in a sentence.
 */
expectedFor: Msg | null, 
/**
 * The ways in which it is unlike all that the prediction was fitted on.
 */
outsideData: Array<Msg>, 
/**
 * The measurements beside their expectations, from the smallest size.
 */
rows: Array<DiagnosedRow>, 
/**
 * What the verdict rests on, and where each comes from.
 */
facts: Array<Fact>, 
/**
 * What is doubtful in the log, and where the log, the files and the keys disagree.
 */
warnings: Array<Msg>, 
/**
 * The fit; none for a log of one size.
 */
fit: Calibration | null, 
/**
 * The best busbw over the rate that a rank's or a node's links have, if that rate is known.
 */
shareOfLink: number | null, 
/**
 * What else the measurements say, in sentences.
 */
measured: Array<Msg>, 
/**
 * What the network model says, in sentences. Of a slow cluster it says nothing.
 */
modelled: Array<Msg>, 
/**
 * What had to be assumed, in sentences.
 */
assumptions: Array<Msg>, 
/**
 * The keys that turn the given scenario into the model of this cluster.
 */
keys: Array<[string, string]>, 
/**
 * Other choices, from the fastest. Only a healthy cluster is offered more hardware.
 */
whatIfs: Array<WhatIf>, };

/**
 * A network's picture, apart from who sits where.
 */
export type Diagram = { 
/**
 * Its width over its height, where stretching would spoil its shape.
 */
aspect: number | null, 
/**
 * Whether its vertices stand in rows. Their heights then only share out the room between the rows.
 */
isTiered: boolean, 
/**
 * How far an endpoint may reach sideways, and up and down, without hiding the cables that pass it.
 */
clearance: [number, number] | null, 
/**
 * The length of each axis, if it is a grid.
 */
axes: Array<number>, 
/**
 * The switches that are as wide as what they serve.
 */
bars: Array<Bar>, 
/**
 * The names of rows, each with one of its vertices.
 */
rows: Array<[number, [Msg, Msg]]>, 
/**
 * Its nodes, pods, groups or planes.
 */
enclosures: Array<Enclosure>, 
/**
 * The cables that do not run straight.
 */
courses: Array<[number, number, Course]>, };

/**
 * When a mean divides by the number of inputs.
 */
export type Divide = "after" | "before" | "half";

/**
 * A scenario's network as plain data.
 */
export type Drawing = { 
/**
 * The number of endpoints.
 */
endpoints: number, 
/**
 * The number of ranks. Later participants are servers or switches that reduce.
 */
ranks: number, 
/**
 * The endpoints, then the switches.
 */
vertices: Array<Vertex>, 
/**
 * The vertices that each cable joins; in a tree, the parent first.
 */
cables: Array<[number, number]>, 
/**
 * Its link count, diameter and bisection, before any cut.
 */
facts: Facts, 
/**
 * `(from, to, times, NIC)` of each slowed link.
 */
slow: Array<[number, number, number, number]>, 
/**
 * `[from, to, NIC]` of each cable that is cut.
 */
cut: Array<[number, number, number]>, 
/**
 * What makes it look like its hardware.
 */
diagram: Diagram, };

/**
 * The type of an element. Integers wrap; floats round to nearest even after every operation.
 */
export type Dtype = "u8" | "i32" | "i64" | "f16" | "bf16" | "f32" | "f64";

/**
 * Vertices that belong together.
 */
export type Enclosure = { 
/**
 * What it is.
 */
housing: Housing, 
/**
 * Its outermost vertices, at least.
 */
members: Array<number>, 
/**
 * Its name.
 */
label: [Msg, Msg], 
/**
 * The direction in which its name stands.
 */
side: [number, number], };

/**
 * What runs the ranks.
 */
export type Engine = "workers" | "single-thread";

/**
 * What an [`Error`] says.
 */
export type ErrorInfo = { 
/**
 * The kind of error.
 */
code: Code, 
/**
 * The scenario key to correct, so that a page can show the message beside its control.
 */
key: string | null, 
/**
 * The participant at fault, where one is.
 */
rank: number | null, 
/**
 * The cause and the remedy, usually after the key.
 */
message: Msg, 
/**
 * The same without the key, for a place that already says what it is about.
 */
reason: Msg, };

/**
 * The verdict for one number of ranks.
 */
export type Examination = { 
/**
 * The number of ranks.
 */
ranks: number, 
/**
 * The elements per rank at which it fails, unless it does so with one in each chunk.
 */
count: number | null, 
/**
 * What is wrong there.
 */
findings: Array<Finding>, 
/**
 * Whether it keeps rank order.
 */
ordered: boolean, 
/**
 * Whether all ranks get the same bits.
 */
sameBits: boolean, 
/**
 * Whether the ranks do it alone and as one group, as a challenge expects.
 */
isPlain: boolean, 
/**
 * None where something is wrong.
 */
score: Score | null, };

/**
 * What a healthy machine measures at one size.
 */
export type Expected = { 
/**
 * The size per rank.
 */
bytes: number, 
/**
 * The likely time.
 */
seconds: number, 
/**
 * The shortest time of the range in which healthy machines lie.
 */
low: number, 
/**
 * The longest.
 */
high: number, 
/**
 * The busbw of the likely time.
 */
busbw: number, 
/**
 * The least and the most busbw of the range.
 */
busbwRange: [number, number], 
/**
 * NCCL's likely algorithm and protocol, such as `Ring LL128`.
 */
choice: string, 
/**
 * That algorithm.
 */
algo: Algo, 
/**
 * That protocol.
 */
protocol: Protocol, };

/**
 * One thing that a diagnosis rests on, for a field in which to give or correct it.
 */
export type Fact = { 
/**
 * The key that gives it.
 */
key: "gpu" | "ranks" | "hosts" | "nics" | "bandwidth" | "fabric", 
/**
 * Its value as that key takes it; empty where there is not even a guess.
 */
value: string, 
/**
 * Where it comes from.
 */
source: Source, 
/**
 * Whether the verdict hangs on it.
 */
decides: boolean, };

/**
 * The figures by which networks are compared.
 */
export type Facts = { 
/**
 * Its full-duplex cables.
 */
links: number, 
/**
 * The most links on a shortest path between two endpoints.
 */
diameter: number, 
/**
 * The fewest cables that split the endpoints into halves; none where that is not known.
 */
bisection: number | null, };

/**
 * What kind of thing stopped a run.
 */
export type FailureKind = "text" | "exception" | "not-covered" | "limit" | "wrong-result" | "stopped" | "internal";

/**
 * What the receiver does with a message.
 */
export type Fate = "combines" | "overwrites" | "unreceived";

export type Fields = Array<[string, string]>;

/**
 * What a file holds.
 */
export type FileKind = "benchmark" | "topology" | "schedule";

/**
 * The files in a text, without the prompts, comments, identifiers and logs around them.
 */
export type FileParts = { 
/**
 * The inside of one machine.
 */
machine: string | null, 
/**
 * A Slurm file, or a list of links.
 */
network: string | null, 
/**
 * A schedule.
 */
schedule: string | null, };

/**
 * A problem, and the line of the program that it points at.
 */
export type Finding = { 
/**
 * What is wrong. Its step and origin are those of the operation that is blamed.
 */
problem: Problem, 
/**
 * The line of that operation, where the schedule has lines.
 */
line: number | null, };

/**
 * A least-squares fit on relative error, so that small sizes count as much as large ones.
 */
export type Fit = { 
/**
 * Seconds to start a message.
 */
alpha: number, 
/**
 * Bytes per second; none if the size makes no difference.
 */
bandwidth: number | null, 
/**
 * Each measured time over the fitted one, less 1.
 */
residuals: Array<number>, 
/**
 * The measurements.
 */
measured: Series, 
/**
 * The closed form with the fitted constants, at the same sizes.
 */
predicted: Series, };

/**
 * One measurement beside the fit.
 */
export type FittedPoint = { 
/**
 * The size per rank.
 */
bytes: number, 
/**
 * The measured time.
 */
seconds: number, 
/**
 * The fitted time.
 */
fitted: number, 
/**
 * The size over the measured time.
 */
algbw: number, 
/**
 * `algbw` scaled as nccl-tests does.
 */
busbw: number, };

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
 * The NIC of each hop.
 */
nics: Array<number>, 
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
 * When a case's messages arrive.
 */
export type FlowTimes = { 
/**
 * When the last arrives.
 */
seconds: number, 
/**
 * When each arrives, by id.
 */
finish: Array<number>, };

/**
 * A schedule of trees.
 */
export type Forest = { 
/**
 * Its time.
 */
seconds: number, 
/**
 * The chunks of each tree, which follow each other in the vector.
 */
segments: number, 
/**
 * Its links over the whole run.
 */
loads: Loads, 
/**
 * Its trees.
 */
trees: Array<Tree>, };

/**
 * An arrangement of seats.
 */
export type Form = { "kind": "ring", "seats": Array<number> } | { "kind": "circle", "seats": Array<number> } | { "kind": "star", "seats": Array<number> } | { "kind": "line", "seats": Array<number> } | { "kind": "trees", "seats": Array<[number, number | null]> } | { "kind": "rows", "seats": Array<Array<number | null>> } | { "kind": "cube", "seats": Array<number> };

/**
 * One step of the logical clock.
 */
export type Frame = { 
/**
 * The phase's name.
 */
phase: Msg, 
/**
 * What happens, as a sentence that follows the phase's name.
 */
caption: Msg, 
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
title: StaticMsg, 
/**
 * The heading that pickers put it under.
 */
family: StaticMsg, 
/**
 * Its shape and how messages are routed.
 */
idea: StaticMsg, 
/**
 * Its options.
 */
options: Array<Setting>, 
/**
 * The options that show its shape best, and the fewest ranks that do. The page starts it with them.
 */
forTheStage: [string, number], };

/**
 * A GPU, and the node that it is usually sold in.
 */
export type Gpu = { 
/**
 * Its name in a scenario.
 */
name: string, 
/**
 * Its name for people.
 */
title: string, 
/**
 * Its peak FLOP/s on dense matrices of 16-bit floats.
 */
peakFlops: number, 
/**
 * The bytes of its memory, in the larger of its usual sizes and in its maker's GB.
 */
memory: number, 
/**
 * Its NVLinks or XGMI links.
 */
links: number, 
/**
 * The rate of one of them.
 */
linkRate: number, 
/**
 * The rate of its PCIe slot.
 */
pcieRate: number, 
/**
 * What usually joins the GPUs of a node.
 */
inside: Inside, 
/**
 * The GPUs of the usual host.
 */
perNode: number, 
/**
 * The GPUs that NVLink usually joins, where that spans hosts.
 */
domain: number | null, 
/**
 * The network cards of the usual host.
 */
cards: number, 
/**
 * The rate of one of them.
 */
cardRate: number, };

/**
 * The bytes on one GPU. Activations are left out.
 */
export type GpuMemory = { 
/**
 * The weights.
 */
weights: number, 
/**
 * The gradients.
 */
gradients: number, 
/**
 * Adam's two moments, and an f32 copy of weights that are narrower.
 */
optimiser: number, 
/**
 * The three together.
 */
total: number, 
/**
 * The memory of the GPU, if one is named.
 */
capacity: number | null, 
/**
 * Whether `total` is within that.
 */
fits: boolean | null, };

/**
 * How much one row and one column stand for.
 */
export type Grain = { 
/**
 * The participants in a row.
 */
ranks: number, 
/**
 * The steps in a column.
 */
steps: number, };

/**
 * A schedule that is built by hand.
 */
export type HandSchedule = { 
/**
 * The number of ranks.
 */
ranks: number, 
/**
 * The number of chunks.
 */
chunks: number, 
/**
 * The messages. A rank applies those of one step in this order.
 */
transfers: Array<HandTransfer>, };

/**
 * One chunk on its way from one rank to another.
 */
export type HandTransfer = { 
/**
 * The step, from 1.
 */
at: number, 
/**
 * The sender.
 */
from: number, 
/**
 * The receiver.
 */
to: number, 
/**
 * The chunk, which is the same at both ends.
 */
chunk: number, 
/**
 * What the receiver does.
 */
op: Receipt, };

/**
 * What a message and a combination cost, in both models of time.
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
 * A verdict.
 */
export type Health = "healthy" | "slow" | "unknown";

/**
 * Where the collectives take as long as the computing that can hide them.
 */
export type HidingLimit = { 
/**
 * Its place on the axis.
 */
at: number, 
/**
 * The side on which the network keeps up.
 */
hidden: LimitSide, };

/**
 * The kinds of enclosure.
 */
export type Housing = "node" | "pod" | "group" | "plane";

/**
 * A slow link, a cut cable or a late rank.
 */
export type Impairment = { 
/**
 * The key that lists it.
 */
key: "slow" | "cut" | "late", 
/**
 * The link, or the rank.
 */
subject: string, 
/**
 * How many times slower, or how late.
 */
amount: string, };

/**
 * What joins the GPUs of a node.
 */
export type Inside = "nvswitch" | "nvlink" | "pcie";

/**
 * What a scenario's keys say at a glance.
 */
export type KeySummary = { 
/**
 * Whether a key holds a file, which [`Prepared::read`] has to read.
 */
hasFile: boolean, 
/**
 * Whether `inputs` has rows of numbers, rather than the name of a pattern.
 */
hasRows: boolean, 
/**
 * Whether a key other than `ranks` sets the number of ranks.
 */
impliesRanks: boolean, 
/**
 * Each entry of `slow`, `cut` and `late`.
 */
impairments: Array<Impairment>, };

/**
 * What no schedule for a goal can do with less of.
 */
export type Least = { 
/**
 * Messages one after another.
 */
startups: number, 
/**
 * Bytes through the busiest port.
 */
bytes: number, 
/**
 * Bytes combined by the busiest participant.
 */
combined: number, };

/**
 * An algorithm that has no time in a cell.
 */
export type LeftOut = { 
/**
 * The algorithm, as a scenario writes it.
 */
algorithm: string, 
/**
 * The reason, in a sentence.
 */
why: Msg, };

/**
 * A message that carries some of what is traced.
 */
export type Leg = { 
/**
 * The sender's chunk, before the step in which it is sent.
 */
from: Spot, 
/**
 * The receiver's chunk, once it is written.
 */
to: Spot, 
/**
 * When it sets out and when it arrives, on the clock of the [`Pattern`](super::Pattern).
 */
span: [number, number], 
/**
 * The vertices on its way.
 */
route: Array<number>, 
/**
 * The NIC that it takes on each hop.
 */
nics: Array<number>, 
/**
 * Whether the receiver combines it, rather than overwriting.
 */
combines: boolean, 
/**
 * Whether it leads on from the traced chunk, rather than to it.
 */
isOnward: boolean, };

/**
 * An MPI library whose messages and float bits can be reproduced.
 */
export type Library = "openmpi" | "mpich";

/**
 * A call of one of the library's collectives.
 */
export type LibraryCall = { 
/**
 * Its name, as the program wrote it.
 */
name: string, 
/**
 * Its line.
 */
line: number, 
/**
 * Whether it is an allreduce among all the ranks, which is the whole task.
 */
isWholeTask: boolean, };

/**
 * The side of a limit.
 */
export type LimitSide = "above" | "below";

/**
 * One link's part in a simulation.
 */
export type LinkLoad = { 
/**
 * Its name, as `slow` and `cut` take it.
 */
name: string, 
/**
 * The bytes that crossed it.
 */
bytes: number, 
/**
 * The share of the whole time that they fill it for.
 */
busy: number, 
/**
 * The most messages on it at once.
 */
flows: number, };

/**
 * A link as a user names it. Whether it exists is up to the topology.
 */
export type LinkName = { 
/**
 * The name of the vertex that it leaves.
 */
from: string, 
/**
 * The name of the vertex that it reaches.
 */
to: string, 
/**
 * One of several cards between them, rather than all.
 */
card: number | null, };

/**
 * Links in columns, for a picture.
 */
export type Loads = { 
/**
 * The vertex that each leaves.
 */
from: Array<number>, 
/**
 * The vertex that each reaches.
 */
to: Array<number>, 
/**
 * Which card each is, or −1 where there is only one.
 */
card: Array<number>, 
/**
 * The share of the time that each is full for.
 */
busy: Array<number>, 
/**
 * The most messages on each at once, negated where sharing it costs no time.
 */
flows: Array<number>, };

/**
 * The time that no algorithm in which only ranks combine can beat on a network.
 */
export type LowerBound = { 
/**
 * That time.
 */
seconds: number, 
/**
 * Why, in full sentences.
 */
reason: Msg, 
/**
 * The vertex that each link of the cut leaves. There are none unless links set the bound.
 */
from: Array<number>, 
/**
 * The vertex that each reaches.
 */
to: Array<number>, 
/**
 * Which card each is, or −1 where there is only one.
 */
card: Array<number>, 
/**
 * The vertices of the ranks in each group that the cut separates. One group stands against all other ranks.
 */
groups: Array<Array<number>>, };

/**
 * One machine, as a node of a cluster of its like.
 */
export type Machine = { 
/**
 * Its GPUs.
 */
gpus: number, 
/**
 * The network cards that NCCL would use: the fastest, and of those the nearest to the GPUs.
 */
cards: number, 
/**
 * The rate of its fastest kind of card, where the file says.
 */
cardRate: number | null, 
/**
 * The least that a GPU's links carry together, where that is known.
 */
gpuRate: number | null, 
/**
 * What joins all its GPUs, where the file says.
 */
inside: Inside | null, 
/**
 * An NVIDIA GPU's compute capability, such as 90.
 */
sm: number | null, 
/**
 * An AMD GPU's architecture, such as `gfx942`.
 */
gcn: string | null, 
/**
 * The one-way rate of one NVLink or XGMI link, where the file determines it.
 */
linkRate: number | null, 
/**
 * The rate of the slowest PCIe slot of a GPU, where the file says.
 */
gpuPcieRate: number | null, };

/**
 * The columns and rows of a map.
 */
export type MapAxes = { 
/**
 * Bytes per rank.
 */
sizes: Array<number>, 
/**
 * The numbers of ranks that the topology has room for.
 */
ranks: Array<number>, };

/**
 * One table of times.
 */
export type Measurements = { 
/**
 * The benchmark; none for a plain table.
 */
tool: Tool | null, 
/**
 * What was timed: an allreduce, or nccl-tests' reduce-scatter or allgather.
 */
collective: Collective, 
/**
 * The ranks, where the table lists them or its bus bandwidth shows them.
 */
ranks: number | null, 
/**
 * The ranks that the table or the text around it implies, where they are not listed.
 */
ranksHint: number | null, 
/**
 * The machines that the ranks ran on, where it says.
 */
hosts: number | null, 
/**
 * `[bytes, seconds]` in the file's order, without the rows of size 0.
 */
points: Array<[number, number]>, 
/**
 * `[bytes, seconds]` of the in-place column, where there is one.
 */
inPlace: Array<[number, number]>, 
/**
 * The GPU's name as the log prints it. Where ranks differ, the commonest.
 */
device: string | null, 
/**
 * The GPUs that one thread drives: nccl-tests' `nGpus`. Its `nThread` threads launch side by side, as processes do.
 */
perProcess: number | null, 
/**
 * The hosts that are listed, in the order of their first ranks.
 */
hostNames: Array<string>, 
/**
 * Each rank's host, numbered in that order. Empty unless every rank is listed.
 */
hostOfRank: Array<number>, 
/**
 * The device numbers of the first host's ranks.
 */
devices: Array<number>, 
/**
 * The telling lines of NCCL's own log, one for each fact, without addresses and host names.
 */
logLines: Array<string>, 
/**
 * The line that ended the run early, without addresses and host names.
 */
failure: string | null, 
/**
 * The reader's warnings about this table.
 */
notes: Array<Msg>, 
/**
 * The rows of size 0.
 */
zeroSizeRows: number, 
/**
 * The rows in which the benchmark found wrong elements; 1 if only its summary reports them.
 */
wrongRows: number, 
/**
 * The runs that it was put together from.
 */
runs: number, 
/**
 * The line on which it starts.
 */
line: number, };

/**
 * The part of the model that a transfer is for.
 */
export type ModelPart = "bucket" | "layer" | "tensor" | "embedding" | "head";

/**
 * A text for people. It is one pointer, since every copy of a larger value would add to the download.
 */
export type Msg = { 
/**
 * The English template, with `{0}` for the first argument. `form` can give it another meaning.
 */
msgid: string, args: Array<Msg>, form: MsgForm, };

/**
 * How a [`Msg`] becomes text.
 */
export type MsgForm = "marked" | { "plural": [number, string] } | "verbatim" | "ranks-letter" | "joined" | "capitalised";

/**
 * What NCCL would choose, and how long it thinks that takes.
 */
export type NcclEstimate = { 
/**
 * Its algorithm and protocol, such as `Ring LL128`.
 */
choice: string, 
/**
 * Its estimate for that choice.
 */
seconds: number, 
/**
 * What was assumed, in words.
 */
assumptions: Msg, 
/**
 * The estimate against size.
 */
bySize: Series, 
/**
 * The estimate against ranks.
 */
byRanks: Series, };

/**
 * What would settle a log that cannot be judged.
 */
export type NextStep = { 
/**
 * What to give, paste or run.
 */
text: Msg, 
/**
 * The command, where there is one to run.
 */
command: string | null, };

/**
 * How two elements are combined.
 */
export type Op = "sum" | "prod" | "min" | "max" | "mean" | "concat";

/**
 * What a topology file says, besides the network itself.
 */
export type Outline = { 
/**
 * The name of its format.
 */
format: string, 
/**
 * What the file itself lists, such as `gpus`, `nics`, `switches` or `NV2 pairs`.
 */
counts: { [key in string]?: number }, 
/**
 * Set if it describes the inside of one machine, alone or as each node of a Slurm file.
 */
machine: Machine | null, };

/**
 * Ranks by chunks, at some steps.
 */
export type Overview = { 
/**
 * The ranks in a row, of which it shows the one that has gathered least.
 */
ranksPerRow: number, 
/**
 * The number of chunks.
 */
chunks: number, 
/**
 * The chunk that each column shows.
 */
columns: Array<number>, 
/**
 * The steps that are done in each frame.
 */
steps: Array<number>, 
/**
 * Each frame, row after row, with a digit for each cell: from 0 for no inputs to 8 for all.
 */
frames: Array<string>, };

/**
 * What is sharded.
 */
export type Parallel = "ddp" | "zero-1" | "fsdp" | "hsdp";

/**
 * An entry of the catalogue.
 */
export type Parallelism = { 
/**
 * Its name in a scenario.
 */
name: Parallel, 
/**
 * Its name for people.
 */
title: StaticMsg, 
/**
 * How it works.
 */
idea: StaticMsg, 
/**
 * What it needs of the algorithm. Tensor parallelism adds allreduce.
 */
collectives: Array<Collective>, 
/**
 * The options that have an effect on it.
 */
options: Array<Setting>, };

/**
 * Where the time on the critical path goes, in seconds.
 */
export type Parts = { 
/**
 * A rank's late start.
 */
late: number, 
/**
 * α, waiting for a port, and the links' delays.
 */
startup: number, 
/**
 * Draining, as long as it would take each message alone.
 */
transfer: number, 
/**
 * What sharing links adds to that.
 */
contention: number, 
/**
 * Combining.
 */
combining: number, };

/**
 * The two passes over the model.
 */
export type Pass = "forward" | "backward";

/**
 * One message's way.
 */
export type Passage = { 
/**
 * Its step on the step clock, from 0.
 */
tick: number, 
/**
 * The sender.
 */
from: number, 
/**
 * The receiver.
 */
to: number, 
/**
 * When it sets out.
 */
start: number, 
/**
 * When it arrives. One that is empty at the size that is costed takes no time.
 */
end: number, };

/**
 * A space-time diagram. Its times are steps, or the seconds of a model.
 */
export type Pattern = { 
/**
 * The number of ranks.
 */
ranks: number, 
/**
 * The node id of each rank, where the scenario gives ids.
 */
ids: Array<string> | null, 
/**
 * The names of the participants after the ranks.
 */
helpers: Array<Msg>, 
/**
 * The number of chunks in a buffer.
 */
chunks: number, 
/**
 * The number of messages that are sent.
 */
messages: number, 
/**
 * What was bundled to fit the picture.
 */
grain: Grain, 
/**
 * The model whose seconds it is in; none on the step clock.
 */
model: TimeModel | null, 
/**
 * When the last participant has ended each step.
 */
ends: Array<number>, 
/**
 * Each phase, with the number of steps before it.
 */
phases: Array<[Msg, number]>, 
/**
 * The messages, in the order of their steps.
 */
arrows: Array<Arrow>, 
/**
 * What is held at the start, and after the steps of each column.
 */
columns: Array<Column>, };

/**
 * The time that a phase adds to the whole.
 */
export type PhaseCost = { 
/**
 * The phase's name.
 */
name: Msg, 
/**
 * Its time.
 */
seconds: number, };

/**
 * What a healthy machine measures against size or ranks.
 */
export type PredictedChart = { 
/**
 * A chart whose one series is the likely time.
 */
chart: Chart, 
/**
 * The range of times as an outline: along its low end, and back along its high end.
 */
time: Array<[number, number]>, 
/**
 * The same for busbw.
 */
busbw: Array<[number, number]>, };

/**
 * What a healthy machine measures, and what that rests on.
 */
export type Prediction = { 
/**
 * The machine as it was understood, and then what is taken for granted, in sentences.
 */
assumptions: Array<Msg>, 
/**
 * The ways in which the machine is unlike all that were fitted, in sentences.
 */
outsideData: Array<Msg>, 
/**
 * The size per rank.
 */
bytes: number, 
/**
 * The likely time.
 */
seconds: number, 
/**
 * The shortest time of the range in which healthy machines lie.
 */
low: number, 
/**
 * The longest.
 */
high: number, 
/**
 * The busbw of the likely time.
 */
busbw: number, 
/**
 * The least and the most busbw of the range.
 */
busbwRange: [number, number], 
/**
 * NCCL's likely algorithm and protocol, such as `Ring LL128`.
 */
choice: string, 
/**
 * That algorithm.
 */
algo: Algo, 
/**
 * That protocol.
 */
protocol: Protocol, };

/**
 * Real hardware, as defaults for the keys that describe it.
 */
export type Preset = { 
/**
 * Its name in a scenario.
 */
name: string, 
/**
 * How a sentence names it.
 */
title: StaticMsg, 
/**
 * The keys that it sets, as `(key, value)`.
 */
fields: Array<[string, string]>, 
/**
 * Where its figures come from, and which are assumed.
 */
source: StaticMsg, };

/**
 * One thing that is wrong.
 */
export type Problem = { 
/**
 * Its kind.
 */
kind: ProblemKind, 
/**
 * The participant that has it.
 */
rank: number, 
/**
 * The chunk, where it is about one.
 */
chunk: number | null, 
/**
 * The step, from 1, at which it first shows.
 */
step: number, 
/**
 * The participant at which it first shows.
 */
origin: number, 
/**
 * What is wrong, in a sentence.
 */
message: Msg, };

/**
 * What can be wrong with a schedule.
 */
export type ProblemKind = "missing" | "duplicate" | "misplaced" | "deadlock" | "unmatched" | "race";

export type ProgramGoal = [number, Collective, number, number];

/**
 * The verdict on a schedule.
 */
export type Proof = { 
/**
 * The name of what was proved, after any fallback.
 */
algorithm: string, 
/**
 * Whether it ends, with every output holding each of its inputs once and in its place.
 */
correct: boolean, 
/**
 * Whether it is correct and combines in rank order, so is safe for an operator that does not commute.
 */
ordered: boolean, 
/**
 * Whether it is correct and all ranks get the same bits: they bracket each sum alike, or under `concat` keep one order.
 */
sameBits: boolean, 
/**
 * The first 32 problems.
 */
problems: Array<Problem>, 
/**
 * The elements per rank that the problems are about, if a program is right with those that are run.
 */
count: number | null, 
/**
 * The messages followed.
 */
messages: number, 
/**
 * What the user should know, such as why another algorithm was proved.
 */
notes: Array<Msg>, };

/**
 * How NCCL tells that data has arrived.
 */
export type Protocol = "LL" | "LL128" | "Simple";

/**
 * What a check found for one number of ranks. With neither an examination nor a failure, the program is
 * for two groups and there was one rank.
 */
export type PythonCheck = { 
/**
 * The verdict: for the first count that is wrong, or else for the one that is scored.
 */
examination: Examination | null, 
/**
 * Why there is none.
 */
failure: PythonFailure | null, 
/**
 * The elements per rank of the run that the other fields are about.
 */
count: number, 
/**
 * What it printed.
 */
printed: Array<string>, 
/**
 * What it should not rely on.
 */
warnings: Array<Warning>, 
/**
 * The collectives that it left to the library.
 */
collectives: Array<LibraryCall>, };

/**
 * Why a run gave no schedule.
 */
export type PythonFailure = { 
/**
 * Its kind.
 */
kind: FailureKind, 
/**
 * A sentence without its line, its capital and its full stop.
 */
why: Msg, 
/**
 * The rank at fault.
 */
rank: number | null, 
/**
 * The line at fault.
 */
line: number | null, };

/**
 * What a participant is doing.
 */
export type RankState = "running" | "delayed" | "combining" | "paused" | "killed" | "at-barrier" | "failed";

/**
 * A participant's own account of itself.
 */
export type RankStatus = { 
/**
 * Whose it is.
 */
participant: number, 
/**
 * What it is doing.
 */
state: RankState, 
/**
 * The steps of the clock that it is past.
 */
stepsDone: number, 
/**
 * Those that it is waiting for.
 */
awaited: Array<number>, };

/**
 * One cell of the map.
 */
export type Ranking = { 
/**
 * The scenario's own algorithm and the catalogue's, the fastest first.
 */
entries: Array<RankingEntry>, 
/**
 * Whether the second is within 2% of the first.
 */
isTie: boolean, 
/**
 * What each library would run.
 */
libraries: Array<[Library, RankingEntry]>, 
/**
 * The algorithms for this collective that are not among the entries.
 */
leftOut: Array<LeftOut>, };

/**
 * One algorithm's time.
 */
export type RankingEntry = { 
/**
 * The algorithm, as a scenario writes it.
 */
algorithm: string, 
/**
 * Its time.
 */
seconds: number, 
/**
 * Its time over the winner's.
 */
ratio: number, };

/**
 * What a file says.
 */
export type Reading = { 
/**
 * What it holds.
 */
kind: FileKind, 
/**
 * `nccl-tests`, `osu`, `imb`, `table`, `nvidia-smi-topo`, `slurm`, `nccl-xml`, `links`, `msccl` or `json`.
 */
format: string, 
/**
 * What was assumed or left out.
 */
warnings: Array<Msg>, 
/**
 * The index of the warning that the number of ranks is not given. It is moot once the user gives it.
 */
ranksWarning: number | null, 
/**
 * A benchmark's allreduce tables; without any, its reduce-scatters and allgathers.
 */
series: Array<Measurements>, 
/**
 * The index of the series to study by default: the first of those with the most rows.
 */
main: number, 
/**
 * A topology's GPUs or nodes.
 */
endpoints: number | null, 
/**
 * The rest of what a topology says. A benchmark that was pasted with one has it too.
 */
topology: Outline | null, 
/**
 * A schedule's ranks.
 */
ranks: number | null, 
/**
 * A schedule's chunks.
 */
chunks: number | null, };

/**
 * What the receiver does with a chunk.
 */
export type Receipt = "add" | "recv";

/**
 * A whole run, step by step.
 */
export type Recording = { 
/**
 * The number of ranks, and so of slots in a cell.
 */
ranks: number, 
/**
 * The node id of each rank, where the scenario gives ids.
 */
ids: Array<string> | null, 
/**
 * The names of the participants after the ranks.
 */
helpers: Array<Msg>, 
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
opening: Msg, 
/**
 * What a correct run has achieved, in a sentence.
 */
conclusion: Msg, 
/**
 * The algorithm's own shape.
 */
shape: Shape, 
/**
 * Whether the network is one sound switch, which has nothing to show.
 */
isNetworkPlain: boolean, 
/**
 * The chunks of the schedule that is costed, which are more where a pipeline was run with few segments.
 */
costedChunks: number, 
/**
 * The steps; none if nothing happens in any.
 */
frames: Array<Frame>, 
/**
 * Each rank's first inputs, as text.
 */
inputs: Array<Array<string>>, 
/**
 * The number of elements in each rank's result.
 */
outputLengths: Array<number>, 
/**
 * The first elements of each rank's result, as text.
 */
outputs: Array<Array<string>>, 
/**
 * The first elements of each rank's exact result, as text. One that is rounded to be shown starts with ≈.
 */
exact: Array<Array<string>>, };

/**
 * A range of sizes that has a fit of its own.
 */
export type Regime = { 
/**
 * Its smallest measured size.
 */
from: number, 
/**
 * Its largest measured size.
 */
to: number, 
/**
 * Seconds to start a message.
 */
alpha: number, 
/**
 * Bytes per second; infinite if the size makes no difference.
 */
bandwidth: number, 
/**
 * The root of its mean squared relative error.
 */
error: number, };

/**
 * An algorithm of the catalogue on the network.
 */
export type Rival = { 
/**
 * The algorithm, as a scenario writes it.
 */
algorithm: string, 
/**
 * Its time.
 */
seconds: number, 
/**
 * Its links over the whole run.
 */
loads: Loads, };

/**
 * One element under the scenario's algorithm and under the others that reach its goal.
 */
export type Rounding = { 
/**
 * The element's position.
 */
element: number, 
/**
 * The number of elements.
 */
elements: number, 
/**
 * The sum or mean without rounding, to the nearest f64.
 */
exact: number | null, 
/**
 * The scenario's algorithm first.
 */
summations: Array<Summation>, };

/**
 * How a message chooses where there are several paths.
 */
export type Routing = "static" | "hashed" | "sprayed";

/**
 * What whoever coordinates a run needs to know of it.
 */
export type RunInfo = { 
/**
 * The name of what runs, after any fallback.
 */
algorithm: string, 
/**
 * What the user should know, such as why another algorithm runs.
 */
notes: Array<Msg>, 
/**
 * Ranks and helpers.
 */
participants: number, 
/**
 * The node id of each rank, where the scenario gives ids.
 */
ids: Array<string> | null, 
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
 * Whether it has to be checked for deadlocks and unmatched messages before it runs.
 */
mayStall: boolean, 
/**
 * The shape of a rank's data.
 */
shape: Array<number>, 
/**
 * The data of all participants.
 */
dataBytes: number, 
/**
 * How long the schedule takes to follow, in messages.
 */
messages: number, 
/**
 * The engine asked for.
 */
engine: Engine | null, 
/**
 * How long a rank may be silent, in seconds.
 */
timeout: number, 
/**
 * Timed repetitions.
 */
repeat: number, };

/**
 * What the key `tokens` counts.
 */
export type Samples = "tokens" | "images";

/**
 * How good a correct schedule is, at the scenario's size.
 */
export type Score = { 
/**
 * The size per rank.
 */
size: number, 
/**
 * Messages one after another, where a rank sends one and receives one at a time.
 */
steps: number, 
/**
 * The bytes through the busiest port.
 */
bytes: number, 
/**
 * Its time on the scenario's network.
 */
seconds: number, 
/**
 * The built-in ring's time there, if the collective has a ring.
 */
ringSeconds: number | null, 
/**
 * What no schedule can do with less of.
 */
least: Least, };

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
title: StaticMsg, 
/**
 * `[bytes or ranks, seconds]`, left to right.
 */
points: Array<[number, number]>, 
/**
 * The same as bus bandwidths, where it takes any time.
 */
busbw: Array<[number, number]>, 
/**
 * The same over the time of the fastest series there.
 */
ratio: Array<[number, number]>, 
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
help: StaticMsg, 
/**
 * What holds when it is left out, in words.
 */
default: StaticMsg, 
/**
 * Its values, where they are a few names.
 */
choices: Array<string>, };

/**
 * How the participants stand. A *seat* is a participant's number, plus their count in the second of two trees.
 */
export type Shape = { 
/**
 * Where the seats are.
 */
form: Form, 
/**
 * The seats that exchange messages.
 */
edges: Array<[number, number]>, 
/**
 * The seats that share a named box.
 */
groups: Array<[Msg, Array<number>]>, 
/**
 * The chunks that travel in each of two trees; empty where each participant has one seat.
 */
shares: Array<Array<number>>, };

/**
 * What a scenario takes on its network.
 */
export type Simulation = { 
/**
 * The name of what was simulated, after any fallback.
 */
algorithm: string, 
/**
 * When the last participant ends.
 */
seconds: number, 
/**
 * Its time in the textbook model.
 */
textbook: number, 
/**
 * One sentence on why the two times differ, if they do by more than 10%.
 */
difference: Msg | null, 
/**
 * The textbook's lower bound, where it holds on this network too.
 */
textbookBound: number | null, 
/**
 * No algorithm in which only ranks combine takes less on this network.
 */
lowerBound: number, 
/**
 * Whether only ranks combine in this one, so that the bound holds for it.
 */
isBounded: boolean, 
/**
 * The messages sent.
 */
messages: number, 
/**
 * One sentence that names the bottleneck.
 */
bottleneck: Msg, 
/**
 * Says that it leaves some of a node's cards idle, if it does. It is also among the notes.
 */
idleCards: Msg | null, 
/**
 * Gives the links' rates, where those are achieved and not nominal. It is also among the notes.
 */
achievedRates: Msg | null, 
/**
 * Says that the times are approximate, if they are. It is also among the notes.
 */
approximation: Msg | null, 
/**
 * The link that it names, if it names one.
 */
bottleneckLink: LinkLoad | null, 
/**
 * The link that is full for longest; none if no link limits anything.
 */
busiestLink: LinkLoad | null, 
/**
 * The parts of `seconds`, along one critical path.
 */
parts: Parts, 
/**
 * The time that its messages drain for, with 1 in place of (P−1)/P, if its closed form has that shortcut.
 */
shortcut: number | null, 
/**
 * `bytes / seconds`; none where it takes no time.
 */
algbw: number | null, 
/**
 * `algbw` scaled as nccl-tests does.
 */
busbw: number | null, 
/**
 * What the user should know, such as why another algorithm was simulated.
 */
notes: Array<Msg>, };

/**
 * A simulation, with what its pictures are drawn from.
 */
export type SimulationReport = { 
/**
 * The figures.
 */
simulation: Simulation, 
/**
 * The links over the whole run.
 */
loads: Loads, 
/**
 * The participants over time.
 */
timeline: Timeline, };

/**
 * The messages of one step.
 */
export type Snapshot = { 
/**
 * The phase's name.
 */
phase: Msg, 
/**
 * What happens, as a sentence that follows the phase's name.
 */
caption: Msg, 
/**
 * The links that they cross, each against the fullest; none if they are too many.
 */
loads: Loads | null, 
/**
 * The vertices on each one's way and the NIC of each hop, if they are few.
 */
routes: Array<[Array<number>, Array<number>]>, };

/**
 * Where a fact comes from.
 */
export type Source = "given" | "log" | "file" | "guessed";

/**
 * A chunk of a participant after some steps.
 */
export type Spot = { 
/**
 * Whose chunk it is.
 */
participant: number, 
/**
 * The chunk. Those of the scratch buffers are numbered on from the data's.
 */
chunk: number, 
/**
 * The steps that are done.
 */
step: number, };

/**
 * A [`Msg`] without arguments, for constants.
 */
export type StaticMsg = { 
/**
 * The English template, with `{0}` for the first argument. `form` can give it another meaning.
 */
msgid: string, args: Array<Msg>, form: MsgForm, };

/**
 * Some of what is traced, at rest in one chunk.
 */
export type Stay = { 
/**
 * The chunk, once it has been written.
 */
first: Spot, 
/**
 * The last step after which it is still needed there.
 */
last: number, 
/**
 * Whether it was made from the traced chunk, rather than goes into it.
 */
isOnward: boolean, };

/**
 * An input, or the combination of two earlier nodes.
 */
export type SumNode = { 
/**
 * Its value.
 */
value: string, 
/**
 * The rank, for an input.
 */
rank: number | null, 
/**
 * The positions of its left and right operands, for a combination.
 */
operands: [number, number] | null, 
/**
 * Whether this addition had to round.
 */
rounded: boolean, };

/**
 * What one algorithm makes of the element.
 */
export type Summation = { 
/**
 * The algorithm, as a scenario writes it.
 */
algorithm: string, 
/**
 * Its name for people.
 */
title: StaticMsg, 
/**
 * The tree of the first rank that gets the element; the root is last.
 */
tree: Array<SumNode>, 
/**
 * Each different result among the ranks, that rank's first.
 */
results: Array<string>, 
/**
 * That rank's result less the exact one, for a sum or a mean.
 */
error: number | null, };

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
meaning: Msg, };

/**
 * A synthesized schedule beside the catalogue's best and the lower bound.
 */
export type Synthesis = { 
/**
 * How they compare, in full sentences.
 */
summary: Msg, 
/**
 * No algorithm in which only ranks combine takes less.
 */
lowerBound: number, 
/**
 * The fastest algorithm of the catalogue.
 */
catalogue: Rival, 
/**
 * The schedule; none where that algorithm is as fast.
 */
full: Forest | null, 
/**
 * The small version that the stage plays, where there is one.
 */
small: Forest | null, };

/**
 * One of the three terms of a closed form.
 */
export type Term = { 
/**
 * Its factor in letters, such as `2(P−1)`.
 */
text: Msg, 
/**
 * Whether that is a sum, which needs brackets before it is multiplied.
 */
isSum: boolean, 
/**
 * That factor, if it is a plain whole number.
 */
constant: number | null, 
/**
 * That factor's value.
 */
factor: number, 
/**
 * The term's time.
 */
seconds: number, };

/**
 * A way to time a schedule.
 */
export type TimeModel = "textbook" | "network";

/**
 * A result, with the timings that spare the next call the same simulations.
 */
export type Timed<T> = { 
/**
 * The result.
 */
result: T, 
/**
 * The timings.
 */
timings: Timings, };

/**
 * What times the collectives.
 */
export type TimedBy = "textbook" | "network" | "prediction";

export type TimedCharts = Timed<TrainingCharts>;

export type TimedStep = Timed<TrainingStep>;

/**
 * A simulation in modelled time.
 */
export type Timeline = { 
/**
 * The participants, from the first.
 */
rows: Array<TimelineRow>, 
/**
 * The steps that a bar sums up.
 */
stepsPerBar: number, 
/**
 * When the last participant ends each bar's steps.
 */
barEnds: Array<number>, 
/**
 * The critical path as `(seconds, row)`, from its start.
 */
path: Array<[number, number]>, 
/**
 * Whether other paths are as long.
 */
hasTies: boolean, };

/**
 * One or more participants.
 */
export type TimelineRow = { 
/**
 * The first of them.
 */
first: number, 
/**
 * The last of them.
 */
last: number, 
/**
 * The bars of whichever of their lanes ends last, one after another. A bar without steps is all zeros.
 */
bars: Array<number>, };

/**
 * A run in modelled time.
 */
export type Timetable = { 
/**
 * When the last participant ends.
 */
seconds: number, 
/**
 * The messages, in the order of the recording's flights.
 */
messages: Array<Passage>, 
/**
 * For each participant and tick, when it has ended all its steps up to that tick.
 */
stepEnds: Array<Array<number>>, };

/**
 * The latest simulations, each as a hash of its question and its time. They only spare work.
 */
export type Timings = Array<[number, number]>;

/**
 * The benchmark that wrote a log.
 */
export type Tool = "nccl-tests" | "osu" | "imb";

/**
 * The past and the future of one chunk's contents.
 */
export type Trace = { 
/**
 * The chunk: the nearest to the one that was asked for.
 */
spot: Spot, 
/**
 * The number of chunks in a buffer.
 */
chunks: number, 
/**
 * The number of participants.
 */
participants: number, 
/**
 * One digit per rank: how many times its contribution is in the chunk, up to 9.
 */
slots: string, 
/**
 * The messages, in the order of their steps.
 */
legs: Array<Leg>, 
/**
 * Where some of it rests.
 */
stays: Array<Stay>, 
/**
 * The number of ranks whose result has it.
 */
reached: number, };

/**
 * What a curve varies.
 */
export type TrainingAxis = "bucket" | "ranks" | "tokens";

/**
 * The named values of `model` and `parallel`.
 */
export type TrainingCatalogue = { 
/**
 * From the smallest to the largest.
 */
models: Array<BuiltInModel>, 
/**
 * From the least sharded.
 */
parallelisms: Array<Parallelism>, };

/**
 * A step beside its neighbours.
 */
export type TrainingCharts = { 
/**
 * Its time against the bucket size, where there are buckets, against the GPUs and against the tokens.
 */
curves: Array<TrainingCurve>, 
/**
 * What would help.
 */
whatIfs: Array<TrainingWhatIf>, };

/**
 * The time of a step along one axis.
 */
export type TrainingCurve = { 
/**
 * What varies.
 */
axis: TrainingAxis, 
/**
 * In rising order. Those that take too long to simulate are left out.
 */
points: Array<TrainingPoint>, 
/**
 * The position of the scenario's own point. PyTorch's default bucket stands at 25 MiB.
 */
current: number, 
/**
 * The position of the fastest bucket size.
 */
best: number | null, 
/**
 * Where communication stops being hidden, if that is within the curve.
 */
limit: HidingLimit | null, 
/**
 * What it shows, in words.
 */
summary: Msg, };

/**
 * The GPUs that take part in a collective. Each kind has a queue of its own.
 */
export type TrainingGroup = "data" | "replicas" | "tensor";

/**
 * The keys of training, with their defaults filled in.
 */
export type TrainingJob = { 
/**
 * How a sentence names the model.
 */
model: Msg, 
/**
 * Its name, if it is built in.
 */
modelName: string | null, 
/**
 * What `tokens` counts.
 */
samples: Samples, 
/**
 * How many of those a step has for each GPU.
 */
tokens: number, 
/**
 * The FLOP/s that a GPU achieves.
 */
flops: number, 
/**
 * The GPUs.
 */
ranks: number, 
/**
 * The type of all that is sent.
 */
dtype: Dtype, 
/**
 * What is sharded.
 */
parallel: Parallel, 
/**
 * The size at which a bucket is sent; none for PyTorch's default.
 */
bucket: number | null, 
/**
 * Whether collectives run while the GPUs compute.
 */
overlap: boolean, 
/**
 * The GPUs that split each layer's matrices.
 */
tensor: number, 
/**
 * The GPUs that share one copy of what is sharded.
 */
shard: number, };

/**
 * A step with one thing changed.
 */
export type TrainingPoint = { 
/**
 * Its place on the axis.
 */
at: number, 
/**
 * The time of the step.
 */
seconds: number, 
/**
 * The part in which a GPU computes.
 */
compute: number, 
/**
 * The keys that lead to it.
 */
changes: Array<[string, string | null]>, };

/**
 * The time of a training step, and where it goes.
 */
export type TrainingStep = { 
/**
 * The time of the step.
 */
seconds: number, 
/**
 * The part in which a GPU computes.
 */
compute: number, 
/**
 * The rest, in which it waits for the network or for a late rank.
 */
exposed: number, 
/**
 * The parameters of the model.
 */
parameters: number, 
/**
 * The collectives, in the order issued.
 */
transfers: Array<Transfer>, 
/**
 * The part of `compute` that is forward.
 */
forward: number, 
/**
 * The part that is backward.
 */
backward: number, 
/**
 * The time of the step if nothing ran beside anything else.
 */
withoutOverlap: number, 
/**
 * When a GPU computes.
 */
work: Array<Work>, 
/**
 * The start and the end of each wait. They add up to `exposed`.
 */
waits: Array<[number, number]>, 
/**
 * The distinct collectives.
 */
calls: Array<CollectiveCall>, 
/**
 * What has timed them.
 */
timedBy: TimedBy, 
/**
 * The name of the algorithm that runs them.
 */
algorithm: string, 
/**
 * The keys of training, with their defaults filled in.
 */
job: TrainingJob, 
/**
 * The sizes at which the first bucket and any later one are sent, where there are buckets.
 */
bucketCaps: [number, number] | null, 
/**
 * What one GPU holds.
 */
memory: GpuMemory, 
/**
 * One sentence on what the GPUs wait for most, unless they never wait.
 */
cause: Msg | null, 
/**
 * What is taken for granted and what is left out, in sentences.
 */
assumptions: Array<Msg>, 
/**
 * The ways in which a predicted machine is unlike all that were fitted. They are also among the assumptions.
 */
outsideData: Array<Msg>, 
/**
 * What the user should know, such as an option that has no effect.
 */
notes: Array<Msg>, };

/**
 * A step after one change.
 */
export type TrainingWhatIf = { 
/**
 * The change, in words.
 */
change: Msg, 
/**
 * The keys that make it.
 */
changes: Array<[string, string | null]>, 
/**
 * The time of the step.
 */
seconds: number, 
/**
 * The part of it that waits.
 */
exposed: number, };

/**
 * One collective of the step. Times are from the start of the step.
 */
export type Transfer = { 
/**
 * The collective.
 */
collective: Collective, 
/**
 * Its size. As in nccl-tests, that is the full array.
 */
bytes: number, 
/**
 * When it is issued.
 */
ready: number, 
/**
 * When the one before it in its group's queue has ended too.
 */
start: number, 
/**
 * When it ends. It includes any wait for a late rank.
 */
end: number, 
/**
 * Who takes part.
 */
group: TrainingGroup, 
/**
 * What it carries.
 */
carries: Cargo, 
/**
 * What that belongs to.
 */
part: ModelPart, 
/**
 * The number of that bucket, layer or tensor, from 1.
 */
number: number, 
/**
 * Its position in [`TrainingStep::calls`].
 */
call: number, };

/**
 * What carries messages between nodes: the key `fabric`.
 */
export type Transport = "infiniband" | "roce" | "efa" | "slingshot" | "tcp";

/**
 * The messages that one chunk takes.
 */
export type Tree = { 
/**
 * The rank that completes it.
 */
root: number, 
/**
 * Those that bring partial sums to the root; none in an allgather.
 */
up: Array<Branch>, 
/**
 * Those that hand the result on; none in a reduce-scatter.
 */
down: Array<Branch>, };

/**
 * How a result compares with the exact one, from best to worst.
 */
export type Verdict = "equal" | "rounded" | "reordered" | "lossy" | "nan" | "out-of-range" | "differs";

/**
 * An endpoint or a switch.
 */
export type Vertex = { 
/**
 * `h0`, `h1`, … for endpoints.
 */
name: string, 
/**
 * The participant that sits here; of several, the first.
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
 * What a schedule sends.
 */
export type Volume = { 
/**
 * All messages.
 */
messages: number, 
/**
 * All bytes.
 */
bytes: number, 
/**
 * The bytes through the busiest port.
 */
busiest: number, };

/**
 * Something that the program should not rely on.
 */
export type Warning = { 
/**
 * Its line.
 */
line: number | null, 
/**
 * A sentence without its line, its capital and its full stop.
 */
why: Msg, };

/**
 * One change, and what the model makes of it.
 */
export type WhatIf = { 
/**
 * The change in words.
 */
change: Msg, 
/**
 * The keys that make it.
 */
keys: Array<[string, string]>, 
/**
 * The modelled time at the largest measured size.
 */
seconds: number, 
/**
 * That over the modelled time as things are.
 */
ratio: number, };

/**
 * A stretch of computing. One ends wherever a transfer is issued or awaited.
 */
export type Work = { 
/**
 * The pass that it is in.
 */
pass: Pass, 
/**
 * Its start.
 */
start: number, 
/**
 * Its end.
 */
end: number, };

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
 * How it relates to the schedule's own time.
 */
accuracy: Accuracy, 
/**
 * The large-P shortcut, where the transfer has a factor (P−1)/P: that term with 1 in its place, and no other.
 */
shortcut: Term | null, 
/**
 * Whether the chunks are equally long, as the form assumes.
 */
evenChunks: boolean, };
