//! The stated limits. Past one, the answer is an immediate error that names it.

/// Ranks in any scenario.
pub const RANKS: usize = 1 << 20;
/// Bytes per rank in any scenario.
pub const BYTES: u64 = 1 << 40;
/// Chunks in one schedule, so that chunk and step numbers fit a 32-bit machine.
pub const CHUNKS: u64 = 1 << 30;
/// Axes of a tensor.
pub const AXES: usize = 32;
/// Ranks of a schedule that is followed message by message.
pub const FOLLOWED_RANKS: usize = 16_384;
/// Messages of a schedule that is followed message by message.
pub const FOLLOWED_MESSAGES: u64 = 50_000_000;
/// Messages of a proof, a run or a time in the textbook model, which keep more for each than a simulation does.
pub const TRACKED_MESSAGES: u64 = 12_000_000;
/// Those of them that are on their way at once.
pub const TRACKED_AT_ONCE: u64 = 1 << 21;
/// Messages that are followed only to confirm a closed form.
pub const CONFIRMED_MESSAGES: u64 = 2_200_000;
/// Ranks that run on real data.
pub const RUN_RANKS: usize = 1024;
/// Bytes of real data over all ranks.
pub const RUN_BYTES: u64 = 1 << 30;
/// Bytes of a run's data, payloads, results and Workers.
pub const RUN_MEMORY: u64 = (9 << 30) / 5;
/// Bytes that the ranks of a run load and send, in all its repeats.
pub const RUN_VOLUME: u64 = 96 << 30;
/// Workers of a run. Chromium has room for about 125 wasm memories on a page.
pub const WORKERS: usize = 64;
/// Messages from one Worker to another, in all the repeats of a run.
pub const WORKER_MESSAGES: u64 = 1 << 20;
/// Timed repetitions of a run.
pub const REPEAT: u64 = 1000;
/// Ranks on the stage.
pub const STAGE_RANKS: usize = 32;
/// Chunks per rank on the stage.
pub const STAGE_CHUNKS: usize = 128;
/// Elements per rank on the stage.
pub const STAGE_ELEMENTS: u64 = 65_536;
/// Cables of a network that is listed, or searched for a way round a cut.
pub const CABLES: u64 = 1 << 20;
/// Vertices of a network that is listed.
pub const DRAWN_VERTICES: usize = 1 << 16;
/// Network cards of a node, which in an NVLink domain are those of all its hosts.
pub const CARDS: usize = 4096;
/// Entries of `slow` or `cut`.
pub const NAMED_LINKS: usize = 256;
/// Messages on their way at once in a simulation, and the links that it uses.
pub const FLOWS: u64 = 1 << 22;
/// Links on the routes of all the messages that are on their way at once.
pub const HOPS: usize = 1 << 24;
/// Links and flows that one simulation looks at, which takes about a minute.
pub const SIMULATION_WORK: f64 = 2.4e9;
/// Faults in one run.
pub const FAULTS: usize = 16;
/// Seconds of any one wait in a run: a timeout, a delay, an emulated message or combination.
pub const WAIT: f64 = 60.0;
/// The shortest timeout, in seconds.
pub const LEAST_TIMEOUT: f64 = 0.05;
/// Steps on the stage.
pub const STAGE_STEPS: u64 = 1024;
/// Messages on the stage, or the chunks in them where they are listed one by one.
pub const STAGE_WORK: u64 = 20_000;
/// Ranks in a pattern or a trace.
pub const PATTERN_RANKS: usize = 256;
/// Chunks in the messages of a pattern or a trace, and steps or chunks of all its participants.
pub const PATTERN_WORK: usize = 1 << 20;
/// Messages in a timetable, and steps of all its participants.
pub const TIMETABLE: u64 = 1 << 17;
/// Bytes of a file.
pub const FILE_BYTES: usize = 32 << 20;
/// Operations in a schedule file or a program's recording.
pub const OPERATIONS: usize = 500_000;
/// Chunks in a schedule file.
pub const LISTED_CHUNKS: usize = 1 << 16;
/// Elements of padding in one message.
pub const PADDING: usize = 1 << 18;
/// Bytes of one message that hold no data and do not grow with it.
pub const HEADER: usize = 1 << 26;
/// Ranks of a Python program.
pub const TRACED_RANKS: usize = 256;
/// Elements of all the ranks of a Python program.
pub const TRACED_ELEMENTS: u64 = 1 << 17;
/// Lanes of a participant in a schedule file, and its buffers.
pub const LANES: usize = 256;
/// Vertices of an imported topology.
pub const IMPORTED_VERTICES: usize = 32_768;
/// Cables of an imported topology.
pub const IMPORTED_CABLES: usize = 262_144;
/// Ranks of a synthesized schedule.
pub const SYNTHESIZED_RANKS: usize = 256;
/// Cables of the network that a schedule is synthesized for.
pub const SYNTHESIZED_CABLES: u64 = 1 << 16;
/// Parameters of a model.
pub const PARAMETERS: u64 = 10_000_000_000_000;
/// Layers in a model's config.
pub const LAYERS: u64 = 1024;
/// Tensors in a list.
pub const TENSORS: u64 = 16_384;
/// Tokens for one GPU in a step.
pub const TOKENS: u64 = 1 << 30;
