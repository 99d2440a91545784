//! What one line of NCCL's log says, in the wordings of NCCL 2.3 to 2.30, RCCL and the libfabric plugin.

/// The variables that change what a benchmark measures. Others may hold paths and addresses.
const SETTINGS: [&str; 26] = [
    "NCCL_ALGO",
    "NCCL_PROTO",
    "NCCL_P2P_DISABLE",
    "NCCL_P2P_LEVEL",
    "NCCL_SHM_DISABLE",
    "NCCL_IB_DISABLE",
    "NCCL_IB_HCA",
    "NCCL_IB_GID_INDEX",
    "NCCL_IB_TC",
    "NCCL_IB_QPS_PER_CONNECTION",
    "NCCL_IB_PCI_RELAXED_ORDERING",
    "NCCL_IB_CUDA_SUPPORT",
    "NCCL_NET",
    "NCCL_NET_GDR_LEVEL",
    "NCCL_NET_GDR_READ",
    "NCCL_DMABUF_ENABLE",
    "NCCL_NVLS_ENABLE",
    "NCCL_MNNVL_ENABLE",
    "NCCL_COLLNET_ENABLE",
    "NCCL_CROSS_NIC",
    "NCCL_PXN_DISABLE",
    "NCCL_MAX_NCHANNELS",
    "NCCL_MIN_NCHANNELS",
    "NCCL_MAX_NRINGS",
    "NCCL_MAX_CTAS",
    "NCCL_BUFFSIZE",
];

/// One entry of a list of cards.
#[derive(Clone, PartialEq)]
pub struct Port {
    /// Such as `mlx5_0:1`.
    pub name: String,
    pub is_roce: bool,
    /// The ports of its card, where NCCL has merged them.
    pub merged: usize,
}

/// Why RDMA may not be in use, the most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    PluginFailed,
    NoVerbs,
    NoDevice,
    /// Most healthy InfiniBand clusters print this too.
    NoPlugin,
}

/// What a line about GPUDirect RDMA speaks of.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Whether a card could.
    Card,
    /// A GPU and a card, which NCCL may never use together.
    Pair,
    /// All the connections of the rings.
    Rings,
}

/// Two lines with equal facts say the same.
#[derive(Clone, PartialEq)]
pub enum Fact {
    Network(String),
    Channel {
        network: String,
        is_direct: bool,
    },
    SocketList,
    Cards(Vec<Port>),
    Provider {
        name: String,
        cards: Option<usize>,
    },
    /// A port's rate, or a merged card's if `merged` is above 1.
    Speed {
        name: String,
        megabits: u32,
        merged: usize,
    },
    Direct(Scope, bool),
    SharedMemory,
    Setting(String, String),
    Clique(usize),
    Obstacle(Obstacle),
    Version,
    /// Its letters, since each rank prints it with other numbers.
    Warning(String),
}

fn after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    text.split_once(mark).map(|(_, rest)| rest.trim_start())
}

fn word_after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    after(text, mark)?.split([' ', ',', ')']).next()
}

fn count_after(text: &str, mark: &str) -> Option<usize> {
    word_after(text, mark)?.parse::<u16>().ok().filter(|&count| count > 0).map(usize::from)
}

impl Fact {
    pub fn of(line: &str) -> Option<Self> {
        let text = line.trim_start_matches("NCCL INFO").trim();
        if let Some(warning) = text.strip_prefix("NCCL WARN") {
            let letters = || warning.chars().filter(char::is_ascii_alphabetic).take(32).collect();
            return Some(obstacle(text).map_or_else(|| Self::Warning(letters()), Self::Obstacle));
        }
        if let Some(path) = after(text, " via ") {
            return channel(path);
        }
        if let Some(name) = ["Using network ", "Using internal Network "]
            .iter()
            .find_map(|mark| text.strip_prefix(mark))
        {
            // A table's row may follow on the same line.
            return Some(Self::Network(name.split("  ").next()?.into()));
        }
        if text.starts_with("NET/") {
            return obstacle(text)
                .map(Self::Obstacle)
                .or_else(|| direct(text))
                .or_else(|| device(text));
        }
        if text.starts_with("MNNVL 1 ") {
            return count_after(text, "cliqueSize").map(Self::Clique);
        }
        let is_version = text.starts_with("NCCL version") || text.starts_with("RCCL version");
        (setting(text).or_else(|| direct(text)).or_else(|| obstacle(text).map(Self::Obstacle)))
            .or(is_version.then_some(Self::Version))
    }

    pub fn is_same_kind(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    /// How many facts of its kind are worth keeping.
    pub fn room(&self) -> usize {
        match self {
            Self::Setting(..) => SETTINGS.len(),
            Self::Speed { .. } => 24,
            _ => 6,
        }
    }

    pub fn ports(&self) -> &[Port] {
        if let Self::Cards(ports) = self { ports } else { &[] }
    }
}

/// `NET/IB/0/GDRDMA`, `NET/AWS Libfabric/1(3)`, `SHM/direct/direct` or `P2P/IPC`.
fn channel(path: &str) -> Option<Fact> {
    if path.starts_with("SHM") || path.starts_with("direct shared memory") {
        return Some(Fact::SharedMemory);
    }
    let (network, rest) = path.strip_prefix("NET/")?.split_once('/')?;
    Some(Fact::Channel { network: network.into(), is_direct: rest.contains("GDRDMA") })
}

fn obstacle(text: &str) -> Option<Obstacle> {
    let lower = text.to_ascii_lowercase();
    let has = |marks: &[&str]| marks.iter().any(|mark| lower.contains(mark));
    if has(&["no device found"]) {
        Some(Obstacle::NoDevice)
    } else if has(&["failed to open libibverbs"]) {
        Some(Obstacle::NoVerbs)
    } else if has(&["net/ofi", "net plugin"])
        && has(&[
            "initialization failed",
            "failed to initiali",
            "fi_getinfo",
            "no eligible provider",
            "only efa provider",
            "any optimal provider",
        ])
    {
        Some(Obstacle::PluginFailed)
    } else {
        (has(&["net/plugin"]) && has(&["no plugin found", "could not find", "plugin load"]))
            .then_some(Obstacle::NoPlugin)
    }
}

fn direct(text: &str) -> Option<Fact> {
    if text.starts_with("Connected all rings") {
        return Some(Fact::Direct(Scope::Rings, word_after(text, " GDR ")? != "0"));
    }
    let (state, subject) = after(text, "GPU Direct RDMA ")?.split_once(" for ")?;
    let scope = if subject.starts_with("GPU") { Scope::Pair } else { Scope::Card };
    let is_on = state.ends_with("nabled");
    (!text.starts_with("NET/Socket")).then_some(Fact::Direct(scope, is_on))
}

fn setting(text: &str) -> Option<Fact> {
    let (name, value) = [" set by environment to ", " set to ", "="]
        .iter()
        .find_map(|mark| text.split_once(mark))?;
    let value = value.split("  ").next()?.trim_end_matches('.').trim_matches(['"', '\'']);
    (SETTINGS.contains(&name) && !value.is_empty())
        .then(|| Fact::Setting(name.into(), value.into()))
}

/// What a `NET/` line says of the cards.
fn device(text: &str) -> Option<Fact> {
    if let Some(name) = word_after(text, "rovider is ").filter(|_| text.contains("Selected")) {
        return Some(Fact::Provider { name: name.into(), cards: count_after(text, "(found") });
    }
    if let Some(megabits) = word_after(text, " speed=").and_then(|speed| speed.parse().ok()) {
        // `name=mlx5_0+mlx5_1`, or `[0] mlx5_0:uverbs0:1/IB`.
        let name =
            word_after(text, " name=").or_else(|| word_after(text, "] "))?.split(':').next()?;
        let merged = count_after(text, " ndevs=").unwrap_or(1);
        return (megabits > 0).then(|| Fact::Speed { name: name.into(), megabits, merged });
    }
    let list = after(text, ": Using")?;
    if text.starts_with("NET/Socket") {
        return Some(Fact::SocketList);
    }
    // `[0]mlx5_0:1/IB [1]={[1] mlx5_1:1/RoCE, [2] mlx5_2:1/RoCE} [RO]; OOB …`
    let mut ports = Vec::new();
    for (at, part) in list.split(';').next()?.split(['{', '}']).enumerate() {
        let entries: Vec<_> = (part.split([' ', ',', ']']))
            .filter_map(|word| word.split_once('/').filter(|(name, _)| name.contains(':')))
            .collect();
        let merged = if at % 2 == 1 { entries.len() } else { 1 };
        ports.extend(entries.iter().map(|&(name, link)| Port {
            name: name.into(),
            is_roce: link.starts_with("RoCE"),
            merged,
        }));
    }
    (!ports.is_empty()).then_some(Fact::Cards(ports))
}
