//! What the lines of NCCL's log show together.

use super::fact::{Fact, Obstacle, Port, Scope};
use crate::gpu::Transport;

/// A fact, and the line of the log that shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Quoted<T> {
    /// The fact.
    pub value: T,
    /// The line to quote.
    pub line: String,
}

/// What NCCL's log says of a run. NCCL picks a network on one host too, where nothing crosses it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clues {
    /// What carries data between hosts. Verbs count as InfiniBand unless the cards are listed as RoCE.
    pub network: Option<Quoted<Transport>>,
    /// The line that explains why RDMA is not used. None if it is used.
    pub why_not_rdma: Option<String>,
    /// The RDMA cards of the host with the fewest. Merged ports are one card, and a management card is none.
    pub cards_listed: Option<Quoted<usize>>,
    /// The fastest of those cards, in bytes a second.
    pub card_rate: Option<Quoted<f64>>,
    /// Whether the cards reach the GPUs' memory directly. None over sockets.
    pub gpudirect: Option<Quoted<bool>>,
    /// A channel that goes through the host's memory.
    pub shared_memory: Option<String>,
    /// The variables that were set, each with its value.
    pub settings: Vec<Quoted<(String, String)>>,
    /// The GPUs that NVLink joins across hosts.
    pub nvlink_domain: Option<Quoted<usize>>,
}

struct Facts<'a>(Vec<(Fact, &'a str)>);

impl Clues {
    /// Reads a series' `log_lines`.
    pub fn of(lines: &[String]) -> Self {
        let facts = Facts(
            lines
                .iter()
                .take(super::MAX_LINES)
                .filter_map(|line| Some((Fact::of(line)?, &**line)))
                .collect(),
        );
        let network = facts.network();
        let transport = network.as_ref().map(|network| network.value);
        let is_tcp = transport == Some(Transport::Tcp);
        let (cards_listed, card_rate) = if is_tcp { (None, None) } else { facts.cards() };
        let is_named = facts.network_name().is_some() || transport.is_some();
        Self {
            network,
            why_not_rdma: (is_tcp || !is_named).then(|| facts.why_not_rdma(is_tcp)).flatten(),
            cards_listed,
            card_rate,
            gpudirect: facts.gpudirect().filter(|_| !is_tcp),
            shared_memory: facts.line_of(&Fact::SharedMemory),
            settings: facts.settings(),
            nvlink_domain: facts.first(|fact| match fact {
                Fact::Clique(size) => Some(*size),
                _ => None,
            }),
        }
    }

    /// The value that a variable such as `NCCL_ALGO` was set to.
    pub fn setting(&self, name: &str) -> Option<Quoted<&str>> {
        let found = self.settings.iter().find(|setting| setting.value.0 == name)?;
        Some(Quoted { value: &found.value.1, line: found.line.clone() })
    }
}

impl<T> Quoted<T> {
    fn with<U>(self, value: U) -> Quoted<U> {
        Quoted { value, line: self.line }
    }
}

impl Facts<'_> {
    fn all<'a, T>(
        &'a self,
        pick: impl Fn(&'a Fact) -> Option<T>,
    ) -> impl Iterator<Item = Quoted<T>> {
        self.0.iter().filter_map(move |(fact, line)| {
            Some(Quoted { value: pick(fact)?, line: (*line).into() })
        })
    }

    fn first<'a, T>(&'a self, pick: impl Fn(&'a Fact) -> Option<T>) -> Option<Quoted<T>> {
        self.all(pick).next()
    }

    fn line_of(&self, wanted: &Fact) -> Option<String> {
        self.first(|fact| (fact == wanted).then_some(())).map(|found| found.line)
    }

    /// NCCL's own report of a variable counts for more than a command that set it.
    fn settings(&self) -> Vec<Quoted<(String, String)>> {
        let mut all = Vec::from_iter(self.all(|fact| match fact {
            Fact::Setting(name, value) => Some((name.clone(), value.clone())),
            _ => None,
        }));
        all.sort_by_key(|setting| (setting.value.0.clone(), setting.line.starts_with("NCCL_")));
        all.dedup_by(|later, first| later.value.0 == first.value.0);
        all
    }

    /// A channel shows what is used. One host on sockets is enough to matter.
    fn network_name(&self) -> Option<Quoted<&str>> {
        let names = self.all(|fact| match fact {
            Fact::Channel { network, .. } => Some((0, &**network)),
            Fact::Network(name) => Some((1, &**name)),
            _ => None,
        });
        let best = names.min_by_key(|name| (name.value.0, name.value.1 != "Socket"))?;
        Some(Quoted { value: best.value.1, line: best.line })
    }

    fn network(&self) -> Option<Quoted<Transport>> {
        let provider = self.first(|fact| match fact {
            Fact::Provider { name, .. } => Some(match name.split([';', '-']).next() {
                Some("efa") => Some(Transport::Efa),
                Some("cxi") => Some(Transport::Slingshot),
                Some("tcp" | "sockets" | "udp") => Some(Transport::Tcp),
                _ => None,
            }),
            _ => None,
        });
        let has_provider = provider.is_some();
        let provider = provider.and_then(|found| found.value.map(|value| found.with(value)));
        let listed = self.ports().map(|list| {
            let transport =
                if list.value[0].is_roce { Transport::Roce } else { Transport::Infiniband };
            list.with(transport)
        });
        let sockets =
            self.line_of(&Fact::SocketList).map(|line| Quoted { value: Transport::Tcp, line });
        let Some(name) = self.network_name() else {
            // Old versions list the sockets of their bootstrap in the same words.
            return provider.or(listed).or(sockets.filter(|_| self.why_not_rdma(false).is_some()));
        };
        match name.value {
            "Socket" => sockets
                .filter(|_| !name.line.contains("NET/Socket"))
                .or(Some(name.with(Transport::Tcp))),
            "AWS Libfabric" | "Libfabric" if !has_provider => Some(name.with(Transport::Efa)),
            "AWS Libfabric" | "Libfabric" | "OFI" => provider,
            "gIB" => listed.or(Some(name.with(Transport::Roce))),
            verbs if verbs.starts_with("IB") => listed.or(Some(name.with(Transport::Infiniband))),
            _ => listed,
        }
    }

    fn why_not_rdma(&self, is_tcp: bool) -> Option<String> {
        let chosen = self.settings().into_iter().find(|Quoted { value: (name, value), .. }| {
            (name == "NCCL_IB_DISABLE" && value != "0")
                || (name == "NCCL_NET" && value.eq_ignore_ascii_case("socket"))
        });
        let obstacles = self.all(|fact| match fact {
            Fact::Obstacle(obstacle) if is_tcp || *obstacle != Obstacle::NoPlugin => {
                Some(*obstacle)
            }
            _ => None,
        });
        chosen
            .map(|setting| setting.line)
            .or(obstacles.min_by_key(|found| found.value).map(|found| found.line))
    }

    /// The fastest rate in Mb/s that a port's device is said to have.
    fn speed_of(&self, port: &Port) -> Option<Quoted<u32>> {
        let speeds = self.all(|fact| match fact {
            Fact::Speed { name, megabits, merged: 1 }
                if port.name.split(':').next() == Some(name) =>
            {
                Some(*megabits)
            }
            _ => None,
        });
        speeds.max_by_key(|speed| speed.value)
    }

    /// The listed ports that carry data: not those that are far slower than the best, nor the fewer kind. Never empty.
    fn ports(&self) -> Option<Quoted<Vec<&Port>>> {
        let mut ports: Vec<&Port> = self.0.iter().flat_map(|(fact, _)| fact.ports()).collect();
        ports.sort_by_key(|port| &port.name);
        ports.dedup_by_key(|port| &port.name);
        let speed = |port: &Port| self.speed_of(port).map(|speed| speed.value);
        let best = ports.iter().filter_map(|port| speed(port)).max().unwrap_or(0);
        ports.retain(|port| speed(port).is_none_or(|speed| speed > best / 4));
        let is_roce = 2 * ports.iter().filter(|port| port.is_roce).count() > ports.len();
        ports.retain(|port| port.is_roce == is_roce);
        let first = *ports.first()?;
        self.first(|fact| fact.ports().contains(first).then_some(())).map(|list| list.with(ports))
    }

    fn cards(&self) -> (Option<Quoted<usize>>, Option<Quoted<f64>>) {
        let in_bytes = |speed: Quoted<u32>, ports: usize| {
            let rate = f64::from(speed.value) * ports as f64 * 1e6 / 8.0;
            speed.with(rate)
        };
        let speeds = || {
            self.all(|fact| match fact {
                Fact::Speed { megabits, merged, .. } => Some((*megabits, *merged)),
                _ => None,
            })
        };
        let provided = self.first(|fact| match fact {
            Fact::Provider { cards, .. } => *cards,
            _ => None,
        });
        // The libfabric plugin stands in for the verbs devices, if it is what NCCL chose.
        let is_verbs = self.network().is_some_and(|network| {
            matches!(network.value, Transport::Infiniband | Transport::Roce)
        });
        let fastest = speeds().max_by_key(|speed| speed.value);
        let merged = fastest.as_ref().map_or(1, |speed| speed.value.1);
        let fastest = fastest.map(|speed| in_bytes(speed.clone().with(speed.value.0), 1));
        let Some(list) = self.ports().filter(|_| is_verbs) else {
            return if is_verbs { (None, fastest) } else { (provided, None) };
        };
        // From 2.24 the list has single ports, and other lines say which were merged.
        if merged > 1
            && list.value.len() % merged == 0
            && list.value.iter().all(|port| port.merged == 1)
        {
            let count = list.value.len() / merged;
            return (Some(list.with(count)), fastest);
        }
        let count: f64 = list.value.iter().map(|port| 1.0 / port.merged as f64).sum();
        let rates =
            list.value.iter().filter_map(|port| Some(in_bytes(self.speed_of(port)?, port.merged)));
        let rate = rates.max_by(|one, other| one.value.total_cmp(&other.value));
        (Some(list.with((count.round() as usize).max(1))), rate)
    }

    /// A healthy machine says "Disabled" of each GPU's far cards, so any "Enabled" of the same scope outweighs it.
    fn gpudirect(&self) -> Option<Quoted<bool>> {
        let channels = self.all(|fact| match fact {
            Fact::Channel { is_direct, .. } => Some(*is_direct),
            _ => None,
        });
        let said = |wanted: Scope| {
            let all = self.all(move |fact| match fact {
                Fact::Direct(scope, is_on) if *scope == wanted => Some(*is_on),
                _ => None,
            });
            all.max_by_key(|found| found.value)
        };
        (channels.max_by_key(|found| found.value))
            .or_else(|| said(Scope::Rings))
            .or_else(|| said(Scope::Pair))
            .or_else(|| said(Scope::Card).filter(|found| !found.value))
    }
}
