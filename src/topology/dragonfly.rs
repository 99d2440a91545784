use super::diagram::{Course, Housing};
use super::{Diagram, Facts, Generator, Room, Tier, Topology, Way, parts, places, product};
use crate::base::error::Result;
use crate::base::options::{Options, Setting};

pub static DRAGONFLY: Generator = Generator {
    name: "dragonfly",
    title: static_msg!("a dragonfly"),
    family: static_msg!("Data centres"),
    idea: description!(
        "The routers of a group are all joined, and one global cable joins each pair of groups. The static \
           route is local, global, local; the other paths detour through a third group."
    ),
    options: &[
        Setting::new(
            "hosts",
            static_msg!("balanced, or the fewest that fit"),
            description!("Endpoints on a router"),
        ),
        Setting::new("routers", static_msg!("twice globals"), description!("Routers in a group")),
        Setting::new(
            "globals",
            static_msg!("the fewest that fit"),
            description!("Global cables of a router"),
        ),
    ],
    for_the_stage: ("routers=3,globals=1", 12),
    build,
};

/// Among more routers than this, the cables within a group are too small to follow.
const MOST_BOWED: usize = 300;

struct Dragonfly {
    hosts: usize,
    routers: usize,
    globals: usize,
    groups: usize,
}

fn build(wanted: usize, options: &Options) -> Result<Box<dyn Topology>> {
    let (hosts, routers) = (parts(options, "hosts")?, options.whole("routers", 1..=1024)?);
    let given = options.whole("globals", 1..=1024)?;
    let with = |globals: usize| {
        let routers = routers.unwrap_or(2 * globals);
        Dragonfly {
            hosts: hosts.unwrap_or(globals),
            routers,
            globals,
            groups: routers * globals + 1,
        }
    };
    let fits = |each: &Dragonfly| {
        each.hosts as u64 * each.routers as u64 * each.groups as u64 >= wanted as u64
    };
    let mut network =
        with(given.or_else(|| (1..1024).find(|&each| fits(&with(each)))).unwrap_or(1024));
    let all_routers = product(&[network.routers, network.groups])?;
    if hosts.is_none() && given.is_some() {
        network.hosts = wanted.div_ceil(all_routers);
    }
    product(&[network.hosts, all_routers])?;
    Ok(Box::new(network))
}

impl Dragonfly {
    fn all_routers(&self) -> usize {
        self.routers * self.groups
    }

    fn group(&self, host: usize) -> usize {
        host / (self.hosts * self.routers)
    }

    fn router(&self, host: usize) -> usize {
        self.endpoints() + host / self.hosts
    }

    /// The router of `group` that has the cable to `other`.
    fn gateway(&self, group: usize, other: usize) -> usize {
        let port = other - usize::from(other > group);
        self.endpoints() + group * self.routers + port / self.globals
    }
}

impl Topology for Dragonfly {
    fn endpoints(&self) -> usize {
        self.hosts * self.all_routers()
    }

    fn switches(&self) -> Vec<(&'static str, usize)> {
        vec![("router", self.all_routers())]
    }

    fn cables(&self) -> Vec<[usize; 2]> {
        let mut cables: Vec<_> =
            (0..self.endpoints()).map(|host| [host, self.router(host)]).collect();
        for group in 0..self.groups {
            let first = self.endpoints() + group * self.routers;
            for high in first..first + self.routers {
                cables.extend((first..high).map(|low| [low, high]));
            }
            cables
                .extend((0..group).map(|low| [self.gateway(low, group), self.gateway(group, low)]));
        }
        cables
    }

    fn paths(&self, from: usize, to: usize) -> usize {
        if self.group(from) == self.group(to) { 1 } else { self.groups - 1 }
    }

    fn route(&self, from: usize, to: usize, way: Way, stops: &mut Vec<usize>) {
        let (first, last) = (self.group(from), self.group(to));
        let mut others = (0..self.groups).filter(|group| ![first, last].contains(group));
        let via = way.path.checked_sub(1).and_then(|detour| others.nth(detour)).unwrap_or(last);
        stops.extend_from_slice(&[from, self.router(from)]);
        for (one, next) in [(first, via), (via, last)] {
            if one != next {
                stops.extend_from_slice(&[self.gateway(one, next), self.gateway(next, one)]);
            }
        }
        stops.extend_from_slice(&[self.router(to), to]);
        stops.dedup();
    }

    fn facts(&self) -> Facts {
        let (routers, groups) = (self.routers as u64, self.groups as u64);
        Facts {
            links: self.endpoints() as u64 + groups * (routers * (routers - 1) + groups - 1) / 2,
            diameter: if routers > 1 { 5 } else { 3 },
            // By convention the cut runs between groups.
            bisection: Some(groups / 2 * groups.div_ceil(2)),
        }
    }

    fn diagram(&self, room: Room) -> Diagram {
        let groups = self.groups as f64;
        let mut diagram = Diagram::default();
        for (each, share) in [(self.hosts * self.routers, 1.0), (self.routers, 0.64)] {
            for index in 0..each * self.groups {
                let within = ((index % each) as f64 + 0.5) / each as f64 - 0.5;
                let turns = ((index / each) as f64 + 0.5 + 0.78 * within) / groups;
                diagram.places.push(places::orbit(turns, share));
            }
        }
        diagram.enclose(Housing::Group, self.groups, &|group| {
            let hosts = group * self.routers * self.hosts..(group + 1) * self.routers * self.hosts;
            let routers = self.router(hosts.start)..self.router(hosts.end);
            let [x, y] = places::orbit((group as f64 + 0.5) / groups, 2.0);
            (hosts.chain(routers).collect(), [x - 0.5, y - 0.5])
        });
        for router in 0..if self.all_routers() > MOST_BOWED { 0 } else { self.all_routers() } {
            let first = self.endpoints() + router - router % self.routers;
            let this = self.endpoints() + router;
            diagram.courses.extend((first..this - 1).map(|other| (other, this, Course::Bow)));
        }
        diagram.shaped(room, 1.0, 2.1)
    }

    fn tiers(&self) -> Vec<Tier> {
        let first = self.endpoints();
        vec![
            Tier::each(first, 1, self.hosts),
            Tier::each(first, self.routers, self.hosts * self.routers),
            Tier::top(first, 1),
        ]
    }
}
