//! The one parser behind URLs, attributes, flags and the API.

mod choice;
mod fields;
mod ids;
mod keys;
pub(crate) mod quantity;
mod rows;
mod size;
mod wiring;

pub(crate) use choice::position;
pub use choice::{Options, Setting};
pub use keys::KEYS;
pub use wiring::LinkName;

use crate::algorithms::{self, Algorithm, Library};
use crate::cost::Hardware;
use crate::data::{Dtype, Inputs, Op, Shape};
use crate::error::{Error, Result};
use crate::execute::Divide;
use crate::limits;
use crate::live::{Emulation, Fault};
use crate::msg::Msg;
use crate::named::named_enum;
use crate::schedule::{Collective, ExplicitSchedule, Flaw};
use crate::topology::{self, Generator, Graph, Imported, Placement, Routing, Topology};
use crate::words::grouped;
use fields::Fields;
use std::sync::Arc;

/// Starts the keys under which [`crate::formats::resolve`] hands on what it has read. Users cannot set them.
pub(crate) const PACKED: &str = "packed-";
/// The key of written schedules, a line each.
pub(crate) const EXPLICIT_SCHEDULES: &str = "packed-schedules";
/// The key of an imported topology.
pub(crate) const GRAPH: &str = "packed-topology";
/// The key of what was guessed in reading a file, a sentence on each line.
pub(crate) const NOTES: &str = "packed-notes";
/// The `timeout` of a scenario that gives none.
pub(crate) const USUAL_TIMEOUT: f64 = 2.0;

named_enum! {
    /// What runs the ranks.
    pub enum Engine {
        /// A Worker for each rank.
        Workers = "workers",
        /// One thread that takes the ranks in turn.
        SingleThread = "single-thread",
    }
}

/// Everything that a run, a cost or a picture depends on. [`KEYS`] describes the text form.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// What the ranks do together.
    pub collective: Collective,
    /// The algorithm asked for; a fallback may run instead.
    pub algorithm: &'static Algorithm,
    /// The algorithm's options.
    pub options: Options,
    /// A written schedule, for each number of ranks that it is known for.
    pub explicit_schedules: Arc<Vec<Arc<ExplicitSchedule>>>,
    /// The number of ranks.
    pub ranks: usize,
    /// The node id of each rank.
    pub ids: Option<Vec<String>>,
    /// The root of a rooted algorithm.
    pub root: usize,
    /// The inputs, unless they are left to the default.
    pub inputs: Option<Inputs>,
    /// The seed of random inputs.
    pub seed: u32,
    /// Elements per rank that are run, unless that is left to the default.
    pub count: Option<u64>,
    /// The shape of the tensor that is run.
    pub shape: Option<Shape>,
    /// Elements per rank that are costed. Choices that depend on size follow this.
    pub elements: u64,
    /// The type of an element.
    pub dtype: Dtype,
    /// How elements are combined.
    pub op: Op,
    /// When a mean divides.
    pub divide: Divide,
    /// The MPI library to follow.
    pub library: Option<Library>,
    /// The largest send that ends without its receive, if there is a limit.
    pub buffered: Option<u64>,
    /// A mistake to put into the schedule.
    pub flaw: Option<Flaw>,
    /// The constants of the textbook model.
    pub hardware: Hardware,
    /// Whether its defaults are those of real hardware.
    pub has_preset: bool,
    /// The network's generator.
    pub topology: &'static Generator,
    /// The generator's options.
    pub topology_options: Options,
    /// The network itself, if it comes from a file.
    pub graph: Option<Arc<Graph>>,
    /// What was guessed in reading its files.
    pub notes: Vec<Msg>,
    /// The delay of a link.
    pub latency: f64,
    /// How a message chooses among several paths.
    pub routing: Routing,
    /// Which endpoint each rank sits on.
    pub placement: Placement,
    /// Links that are slower, and how many times.
    pub slow: Vec<(LinkName, f64)>,
    /// Cables that are gone.
    pub cut: Vec<LinkName>,
    /// Ranks that start late, and by how many seconds.
    pub late: Vec<(usize, f64)>,
    /// What goes wrong in a run.
    pub faults: Vec<Fault>,
    /// The seconds within which the other ranks learn that one is lost.
    pub timeout: f64,
    /// How a run is slowed down on purpose.
    pub emulation: Emulation,
    /// What should run the ranks, where there is a choice.
    pub engine: Option<Engine>,
    /// Timed repetitions of a run.
    pub repeat: usize,
}

impl Scenario {
    /// Reads `(key, value)` pairs. Keys that are left out take their defaults.
    pub fn parse<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let pairs = pairs.into_iter().map(|(key, text)| (key.into(), text.into()));
        Self::resolved(&crate::formats::resolve(pairs.collect())?)
    }

    /// Reads what [`crate::formats::resolve`] returns, which has no file left in it.
    pub fn resolved(pairs: &[(String, String)]) -> Result<Self> {
        let fields = &Fields::new(pairs.iter().map(|(key, text)| (&**key, &**text)).collect())?;
        let explicit_schedules =
            fields.text(EXPLICIT_SCHEDULES).into_iter().flat_map(|text| text.split('\n'));
        let collective = fields.named("collective")?.unwrap_or(Collective::Allreduce);
        let (algorithm, options) =
            algorithms::choose(fields.text("algorithm").unwrap_or(algorithms::usual(collective)))?;
        let graph = fields.text(GRAPH).map(|text| Arc::new(Graph::unpack(text)));
        let (topology, topology_options) = match graph {
            Some(_) => (&topology::IMPORTED, Options::default()),
            None => topology::choose(fields.text("topology").unwrap_or("switch"))?,
        };
        let whole = |key, range| fields.read(key, |text| quantity::whole_in(text, range));
        let seconds = |key, least| fields.read(key, |text| quantity::wait(text, least));
        let dtype = fields.named("dtype")?.unwrap_or(Dtype::F32);
        let seed = whole("seed", 0..=u32::MAX.into())?.unwrap_or(1) as u32;
        let mut notes = fields.text(NOTES).unwrap_or("").lines().map(Msg::verbatim).collect();
        let inputs = match fields.text("inputs") {
            None => None,
            Some(text) if text.trim().eq_ignore_ascii_case("digits") => Some(Inputs::Digits),
            Some(text) if text.trim().eq_ignore_ascii_case("random") => {
                Some(Inputs::Random { seed })
            }
            Some(text) => Some(Inputs::Rows(rows::parse(text, dtype, &mut notes)?.into())),
        };
        let rows = match &inputs {
            Some(Inputs::Rows(rows)) => Some(&rows[..]),
            _ => None,
        };
        let ids = fields.read("ids", ids::parse)?;
        let placement = fields.read("placement", wiring::placement)?.unwrap_or(Placement::Linear);
        let ranks = size::ranks(fields, ids.as_deref(), rows, &placement)?;
        let shape = size::shape(fields)?;
        let count = size::count(fields, shape.as_ref(), rows, dtype)?;
        let mut scenario = Self {
            collective,
            algorithm,
            options,
            explicit_schedules: Arc::new(
                explicit_schedules.map(|line| Arc::new(ExplicitSchedule::unpack(line))).collect(),
            ),
            ranks,
            ids,
            root: whole("root", 0..=ranks as u64 - 1)?.unwrap_or(0) as usize,
            inputs,
            seed,
            count,
            shape,
            elements: size::costed_elements(fields, count, dtype)?,
            dtype,
            op: fields.named("op")?.unwrap_or(Op::Sum),
            divide: fields.named("divide")?.unwrap_or(Divide::After),
            library: fields.named("library")?,
            buffered: fields.read("buffered", quantity::bytes_or_infinite)?.flatten(),
            flaw: fields.text("flaw").map(Flaw::parse).transpose()?,
            hardware: Hardware {
                alpha: fields.read("alpha", quantity::seconds)?.unwrap_or(5e-6),
                bandwidth: fields
                    .read("bandwidth", quantity::bandwidth)?
                    .unwrap_or((25u64 << 30) as f64),
                gamma: fields.read("gamma", quantity::seconds_per_byte)?.unwrap_or(0.0),
            },
            has_preset: fields.has_preset(),
            topology,
            topology_options,
            graph,
            notes,
            latency: fields.read("latency", quantity::seconds)?.unwrap_or(0.0),
            routing: fields.named("routing")?.unwrap_or(Routing::Static),
            placement,
            slow: fields.read("slow", wiring::slow)?.unwrap_or_default(),
            cut: fields.read("cut", wiring::cut)?.unwrap_or_default(),
            late: fields.read("late", |text| wiring::late(text, ranks))?.unwrap_or_default(),
            faults: Fault::parse_all(fields.text("fault").unwrap_or(""))?,
            timeout: seconds("timeout", limits::LEAST_TIMEOUT)?.unwrap_or(USUAL_TIMEOUT),
            emulation: Emulation {
                scale: fields.read("emulate", quantity::factor)?.unwrap_or(0.0),
                jitter: seconds("jitter", 0.0)?.unwrap_or(0.0),
                combine: seconds("combine", 0.0)?.unwrap_or(0.0),
            },
            engine: fields.named("engine")?,
            repeat: whole("repeat", 1..=limits::REPEAT)?.unwrap_or(1) as usize,
        };
        if collective == Collective::Alltoall {
            scenario.elements = size::in_equal_blocks(ranks, count, scenario.elements)?;
        }
        if scenario.divide == Divide::Half && scenario.op == Op::Mean && !dtype.is_float() {
            return Err(Error::conflict(
                "divide",
                msg!("half divides by a square root, so it needs a float dtype."),
            ));
        }
        // A verb that ignores the network still refuses a wrong one.
        scenario.network(ranks)?;
        Ok(scenario)
    }

    /// The size per rank that is costed.
    pub fn bytes(&self) -> u64 {
        self.elements * self.dtype.bytes() as u64
    }

    /// The topology, with room for the ranks and any servers: `wanted` in all.
    pub fn network(&self, wanted: usize) -> Result<Box<dyn Topology>> {
        let network: Box<dyn Topology> = match &self.graph {
            Some(graph) => Box::new(Imported::new(graph)),
            None => (self.topology.build)(wanted, &self.topology_options)?,
        };
        if wanted <= network.endpoints() {
            return Ok(network);
        }
        let name = self.topology_options.spelled(self.topology.name);
        let (room, ranks) =
            (grouped(network.endpoints() as u64), plural!(self.ranks, "{0} rank", "{0} ranks"));
        let why = match wanted - self.ranks {
            0 => msg!(
                "there are more ranks than endpoints: {0}, and {1} has {2}.",
                ranks,
                name,
                room
            ),
            servers => msg!(
                "there are more ranks and servers than endpoints: {0} and {1}, and {2} has {3}.",
                ranks,
                plural!(servers, "{0} server", "{0} servers"),
                name,
                room
            ),
        };
        Err(Error::conflict("topology", why.then(msg!("Use fewer ranks or a larger topology."))))
    }

    /// The same scenario on a network with nothing wrong with it.
    #[must_use]
    pub fn healthy(&self) -> Self {
        Self { slow: Vec::new(), cut: Vec::new(), late: Vec::new(), ..self.clone() }
    }
}
