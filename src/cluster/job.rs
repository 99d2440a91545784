//! The job that a log measured, put together from the log, the files and the keys that came with it.

use super::devices;
use super::facts::{Known, Source};
use super::given::{Given, Network, pair};
use super::rows::Row;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::words::{gigabits, quoted, rate};
use crate::formats::{Clues, Measurements, Tool};
use crate::gpu::{Algo, FASTEST_CARD, GpuSpec, Inside, Machine, Transport};

/// Cards up to this rate are often plain Ethernet, so sockets on them are no fault.
const FASTEST_PLAIN_ETHERNET: f64 = 5e9;

pub struct Job<'a> {
    pub series: &'a Measurements,
    pub clues: Clues,
    pub given: Given,
    pub ranks: Known<usize>,
    pub hosts: Option<Known<usize>>,
    /// None for a log that is not NCCL's, or whose GPU is unknown.
    pub gpu: Option<Known<GpuSpec>>,
    /// What a GPU's links carry together, where more than its name tells that.
    pub inside_rate: Option<Known<f64>>,
    /// The cards of a host.
    pub cards: Option<Known<usize>>,
    /// Those that NCCL lists, where they are fewer than usual and nothing says how many there are.
    pub cards_in_use: Option<usize>,
    pub card_rate: Option<Known<f64>>,
    /// Says so, where the machine's file has fewer NVLinks than the log's GPU does.
    pub missing_links: Option<Msg>,
    pub fabric: Known<Transport>,
    /// `NCCL_ALGO`.
    pub forced: Option<Algo>,
    /// Where the log, the files and the keys disagree.
    pub warnings: Vec<Msg>,
}

/// The ranks of a series, which the keys supply where the log does not.
pub fn ranks_of(series: &Measurements, given: &Given) -> Result<Known<usize>> {
    // Ranks that only the busbw implies give way to the user's.
    let is_listed = series.ranks != series.ranks_hint || given.ranks.is_none();
    let claims = [
        (series.ranks.filter(|_| is_listed), Source::Log),
        (given.ranks, Source::Given),
        (given.scheduled, Source::File),
        (series.ranks_hint, Source::Guessed),
    ];
    match Known::first(claims) {
        Some(ranks) if given.scheduled.is_some_and(|own| own != ranks.value) => {
            Err(Error::conflict(
                "schedule",
                msg!(
                    "the schedule is for {0} ranks, and the log is of {1}. Remove one of them.",
                    given.scheduled.unwrap_or_default(),
                    ranks.value
                ),
            ))
        }
        Some(ranks) if ranks.value > 1 => Ok(ranks),
        Some(_) => Err(Error::conflict(
            "ranks",
            msg!(
                "this run had one rank, so nothing was sent. Start one rank for each GPU. If each process printed a table of its own, build nccl-tests with MPI=1."
            ),
        )),
        None => Err(Error::invalid(
            "ranks",
            msg!("the measurements do not say how many ranks there were. Give their number."),
        )),
    }
}

impl<'a> Job<'a> {
    pub fn of(
        series: &'a Measurements,
        given: Given,
        ranks: Known<usize>,
        peak: &Row,
    ) -> Result<Self> {
        let (clues, host) = (Clues::of(&series.log_lines), given.host());
        let (cards, inside_rate) = match given.network {
            Network::Nodes { cards, inside_rate, .. } => (cards, inside_rate),
            _ => (None, None),
        };
        let mut job = Self {
            series,
            ranks,
            hosts: None,
            gpu: None,
            inside_rate: Known::first([(inside_rate, Source::Given)]),
            cards: Known::first([
                (given.cards.or(cards), Source::Given),
                (host.map(|host| host.cards.min(64)).filter(|&cards| cards > 0), Source::File),
                (clues.cards_listed.as_ref().map(|cards| cards.value.clamp(1, 64)), Source::Log),
            ]),
            card_rate: Known::first([
                (given.bandwidth, Source::Given),
                (host.and_then(|host| host.card_rate), Source::File),
                (clues.card_rate.as_ref().map(|rate| rate.value), Source::Log),
            ]),
            fabric: Known { value: Transport::Infiniband, source: Source::Guessed },
            cards_in_use: None,
            missing_links: None,
            forced: None,
            warnings: Vec::new(),
            clues,
            given,
        };
        job.find_fabric();
        job.find_gpu(peak)?;
        job.find_hosts()?;
        job.doubt_listed_cards();
        job.find_links_in_file();
        job.find_given_links(peak);
        job.find_forced()?;
        Ok(job)
    }

    /// The ranks of the fullest host.
    pub fn per_host(&self) -> usize {
        self.hosts.map_or(1, |hosts| self.ranks.value.div_ceil(hosts.value))
    }

    pub fn is_on_one_host(&self) -> bool {
        self.hosts.is_some_and(|hosts| hosts.value == 1)
    }

    /// Whether traffic crosses the cards. The hosts of an NVLink domain are one node of `machine`.
    pub fn is_networked(&self, machine: Option<&Machine>) -> bool {
        machine.map_or(!self.is_on_one_host(), |machine| machine.nodes > 1)
    }

    pub fn are_cards_guessed(&self) -> bool {
        self.cards.is_none() || self.card_rate.is_none()
    }

    /// Whether the cards' rate looks like gigabytes that were typed for gigabits.
    pub fn is_rate_doubtful(&self) -> bool {
        let is_in_bytes = self.given.text("bandwidth").is_some_and(|text| text.contains("GB"));
        self.card_rate.is_some_and(|rate| {
            rate.value > FASTEST_CARD || is_in_bytes && rate.value == FASTEST_CARD
        })
    }

    pub fn is_mpi(&self) -> bool {
        matches!(self.series.tool, Some(Tool::Osu | Tool::Imb))
    }

    /// Sockets in the log are the fabric only where the cards are too slow to have anything better.
    fn find_fabric(&mut self) {
        let is_plain = self.card_rate.is_some_and(|rate| rate.value <= FASTEST_PLAIN_ETHERNET);
        let logged = self.clues.network.as_ref().map(|network| network.value);
        let claims = [
            (self.given.fabric, Source::Given),
            (logged.filter(|&used| used != Transport::Tcp || is_plain), Source::Log),
        ];
        self.fabric = Known::first(claims).unwrap_or(self.fabric);
    }

    fn find_gpu(&mut self, peak: &Row) -> Result<()> {
        let device = self.series.device.as_deref();
        let parse = |text: &str| GpuSpec::parse(text, self.fabric.value);
        let (logged, given) = (device.and_then(devices::of_name), self.given.text("gpu"));
        let named = Known::first([(given.map(str::to_owned), Source::Given)])
            .or(logged.clone())
            .or_else(|| devices::of_machine(self.given.host()?, peak.busbw));
        let Some(Known { value, source }) = named else { return Ok(()) };
        let mut spec = parse(&value)?;
        if let (Some(device), Some(logged)) = (device, logged.filter(|own| !own.is_guessed()))
            && parse(&logged.value)?.gpu.generation != spec.gpu.generation
        {
            let title = spec.gpu.title;
            self.warnings.push(msg!(
                "The log names {0}, and {1} was given.",
                quoted(device),
                title
            ));
        }
        if !value.contains("per-process") {
            spec.per_process = self.series.per_process.unwrap_or(1).clamp(1, 64);
        }
        if let Some(domain) = &self.clues.nvlink_domain
            && !value.contains("domain")
            && spec.inside() == Inside::Nvswitch
        {
            spec.domain = Some(domain.value.clamp(1, limits::RANKS));
        }
        self.gpu = Some(Known { value: spec, source }).filter(|_| !self.is_mpi());
        Ok(())
    }

    fn find_hosts(&mut self) -> Result<()> {
        let ranks = self.ranks.value;
        let filled = |per_host: Option<usize>| Some(ranks.div_ceil(per_host?.max(1)));
        let (per_node, in_file) = match self.given.network {
            Network::Nodes { per_node, .. } => (per_node, None),
            _ => (None, self.given.host().map(|host| host.gpus)),
        };
        let wired = match (&self.given.network, self.gpu) {
            (Network::Other, Some(Known { value: spec, .. })) => {
                let keys = [pair("ranks", ranks), pair("gpu", spec.spelled())];
                self.given.with(&keys)?.machine()?.map(|own| own.nodes * own.hosts_per_node)
            }
            _ => None,
        };
        let is_nodes = matches!(self.given.network, Network::Nodes { .. });
        let usual = self.gpu.map(|gpu| gpu.value.gpu.per_node).or(is_nodes.then_some(8));
        let logged = self.series.hosts.filter(|hosts| (1..=ranks).contains(hosts));
        if let Some(hosts) = self.given.hosts.filter(|&hosts| hosts > ranks) {
            let why = msg!("{0} hosts cannot share {1} ranks. Give fewer.", hosts, ranks);
            return Err(Error::conflict("hosts", why));
        }
        self.hosts = Known::first([
            (self.given.hosts, Source::Given),
            (logged, Source::Log),
            (filled(per_node).or(wired), Source::Given),
            (filled(in_file), Source::File),
            (filled(usual), Source::Guessed),
            (self.given.slurm_nodes().map(|nodes| nodes.len().min(ranks)), Source::Guessed),
        ]);
        if let Some(room) = per_node.or(in_file).filter(|&room| room < self.per_host()) {
            self.warnings.push(msg!(
                "The topology has {0} in a node, which does not fit a log with {1} ranks on a host. Check that it is of the machine that was measured.",
                plural!(room, "{0} GPU", "{0} GPUs"),
                self.per_host()
            ));
        }
        if let Some(asked) = self.given.ranks.filter(|&asked| asked != ranks) {
            self.warnings.push(msg!(
                "The log has {0} ranks, not the {1} that were given.",
                ranks,
                asked
            ));
        }
        // GPUs that take no part leave their cards idle.
        let (per_host, gpus) = (self.per_host(), in_file.unwrap_or(0));
        if let Some(cards) = self.cards.as_mut().filter(|cards| cards.source == Source::File) {
            cards.value = (cards.value * per_host).div_ceil(gpus.max(per_host));
        }
        Ok(())
    }

    /// NCCL lists the cards that it found, and a fault can hide the rest.
    fn doubt_listed_cards(&mut self) {
        let Some((gpu, listed)) = self.gpu.zip(self.cards.filter(|own| own.source == Source::Log))
        else {
            return;
        };
        let (count, each) = gpu.value.usual_cards(self.per_host(), None);
        let rate = self.card_rate.map_or(each, |own| own.value);
        if listed.value < count && listed.value as f64 * rate < count as f64 * each {
            (self.cards, self.cards_in_use) = (None, Some(listed.value));
        }
    }

    fn find_links_in_file(&mut self) {
        let Some(host) = self.given.host() else { return };
        let links = host.ring_links(&self.series.devices);
        if let Some(Known { value: spec, source: Source::Log }) = self.gpu
            && spec.inside() != Inside::Pcie
            && host.inside.is_some()
        {
            let shown = host.ring_links(&[]).unwrap_or(0);
            let is_whole = host.inside != Some(Inside::Nvlink) || host.gpus >= spec.gpu.per_node;
            // The GPU's own figures stay, or a fault would lower the bar.
            if is_whole && host.gpus > 1 && shown < spec.gpu.links {
                self.missing_links = Some(msg!(
                    "The {0} has {1} links, and the topology shows {2}. Either links are down, or the file is of another machine.",
                    spec.gpu.title,
                    spec.gpu.links,
                    shown
                ));
                return;
            }
        }
        let own = self.gpu.map(|gpu| gpu.value.gpu.link_rate).filter(|&rate| rate > 0.0);
        let in_file = match links {
            Some(links) => Some(links as f64 * host.link_rate.or(own).unwrap_or(25e9)),
            None => host.inside.and(host.gpu_pcie_rate),
        };
        self.inside_rate = Known::first([(in_file, Source::File)]);
        if let Some(Known { value: spec, .. }) = &mut self.gpu
            && let Some(inside) = host.inside.filter(|_| spec.inside.is_none() || links.is_some())
        {
            let joined = if inside == Inside::Pcie { Inside::Nvlink } else { inside };
            let has_links = links.is_some() && spec.gpu.links > 0;
            let shown = if has_links { joined } else { Inside::Pcie };
            // A tray of an NVLink domain looks like GPUs that are joined directly.
            if shown != spec.inside() && !(has_links && spec.domain.is_some()) {
                (spec.inside, spec.domain) = (Some(shown), None);
            }
        }
    }

    /// On one host, `bandwidth` is the rate of a GPU's own links unless it is plainly a card's.
    fn find_given_links(&mut self, peak: &Row) {
        let is_of_cards = matches!(self.given.network, Network::Nodes { .. } | Network::Other);
        let Some(bandwidth) =
            self.given.bandwidth.filter(|_| self.is_on_one_host() && !is_of_cards)
        else {
            return;
        };
        self.card_rate = None;
        let has_nvlink = self.gpu.is_some_and(|gpu| gpu.value.inside() != Inside::Pcie);
        if bandwidth > FASTEST_CARD || !has_nvlink && bandwidth > 0.8 * peak.busbw {
            self.inside_rate = Some(Known { value: bandwidth, source: Source::Given });
        } else {
            self.warnings.push(msg!(
                "{0} ({1}) was taken as the rate of a NIC, which a run on one host does not use.",
                gigabits(bandwidth),
                rate(bandwidth)
            ));
        }
    }

    fn find_forced(&mut self) -> Result<()> {
        let asked = self.given.text("algorithm").map(crate::algorithms::choose).transpose()?;
        let asked = asked.and_then(|(_, options)| Algo::named(options.text("algo")?));
        self.forced = asked.or_else(|| Algo::named(self.clues.setting("NCCL_ALGO")?.value));
        Ok(())
    }
}
