//! Any traffic on any links, given message by message.

use super::convoy::Convoy;
use super::fluid::{Fluid, Pipe, Route, Use};
use super::refusals::{FORECAST_EFFORT, check_forecast, too_many_flows};
use crate::base::error::{Code, Error, Result};
use crate::base::limits;
use crate::base::msg::Msg;
use crate::base::table::{Table, key};
use serde::{Deserialize, Serialize};

/// Links, routes and messages. Whole numbers are read as floats, so that a wrong one can be named.
#[derive(Clone, Debug, Deserialize)]
pub struct Case {
    /// The number of hosts, which are numbered from 0.
    pub hosts: Option<f64>,
    /// The directed links.
    pub links: Vec<CaseLink>,
    /// A route for each ordered pair of hosts that is used.
    pub routes: Vec<CaseRoute>,
    /// The traffic.
    pub messages: Vec<CaseMessage>,
}

/// One directed link.
#[derive(Clone, Debug, Deserialize)]
pub struct CaseLink {
    /// Bytes per second.
    pub bandwidth: f64,
    /// Seconds; 0 if left out.
    pub latency: Option<f64>,
}

/// The way from one host to another.
#[derive(Clone, Debug, Deserialize)]
pub struct CaseRoute {
    /// The sending host.
    pub src: f64,
    /// The receiving host.
    pub dst: f64,
    /// Positions in the list of links.
    pub links: Vec<f64>,
}

/// One message.
#[derive(Clone, Debug, Deserialize)]
pub struct CaseMessage {
    /// Its number; its position if left out.
    pub id: Option<f64>,
    /// The sending host.
    pub src: f64,
    /// The receiving host.
    pub dst: f64,
    /// Its size.
    pub bytes: f64,
    /// The messages that must arrive before it sets out.
    pub after: Option<Vec<f64>>,
}

/// When a case's messages arrive.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FlowTimes {
    /// When the last arrives.
    pub seconds: f64,
    /// When each arrives, by id.
    pub finish: Vec<f64>,
}

/// An item of one of a case's lists.
#[derive(Clone, Copy)]
struct Item(&'static str, usize);

impl Item {
    fn reject(self, why: Msg) -> Error {
        Error::invalid(self.0, msg!("entry {0} {1}", self.1, why))
    }

    /// A position among `count` things.
    fn index(self, field: &str, value: f64, count: usize, things: Msg) -> Result<usize> {
        match value >= 0.0 && value < count as f64 && value.fract() == 0.0 {
            true => Ok(value as usize),
            false if value < 0.0 || value.fract() != 0.0 => {
                Err(self.reject(msg!("has {0} in {1}. Use a whole number from 0.", value, field)))
            }
            false => Err(self.reject(msg!(
                "has {0} in {1}, but there are {2} {3}, numbered from 0.",
                value,
                field,
                count,
                things
            ))),
        }
    }

    fn amount(self, field: &str, value: f64) -> Result<f64> {
        match (0.0..=1e30).contains(&value) {
            true => Ok(value),
            false => Err(self.reject(msg!(
                "has a {0} of {1}. Use a number from 0 to 1e30.",
                field,
                value
            ))),
        }
    }

    fn pair(self, case: &Case, src: f64, dst: f64) -> Result<u64> {
        let hosts = case.hosts.map_or(usize::MAX, |hosts| hosts as usize).min(1 << 24);
        Ok(key(
            self.index("src", src, hosts, msg!("hosts"))?,
            self.index("dst", dst, hosts, msg!("hosts"))?,
            0,
        ))
    }
}

type Routes = Vec<(Route, usize)>;

#[derive(Clone, Default)]
struct Pending {
    route: Option<usize>,
    bytes: f64,
    waits_for: usize,
    followers: Vec<u32>,
}

/// Each message by id, and each route with its number of messages, on links that are added to `fluid`.
fn read(case: &Case, fluid: &mut Fluid) -> Result<(Vec<Pending>, Routes)> {
    for (at, link) in case.links.iter().enumerate() {
        Item("links", at).amount("latency", link.latency.unwrap_or(0.0))?;
        if link.bandwidth.is_nan() || link.bandwidth < 1e-30 {
            return Err(Item("links", at)
                .reject(msg!("has a bandwidth of {0}. Use a rate above 0.", link.bandwidth)));
        }
        fluid.pipes.push(Pipe::new(link.bandwidth));
    }
    let (mut routes, mut between) = (Vec::new(), Table::default());
    for (at, route) in case.routes.iter().enumerate() {
        let (item, first, mut latency) = (Item("routes", at), fluid.hops.len(), 0.0);
        for &link in &route.links {
            let link = item.index("links", link, case.links.len(), msg!("links"))?;
            fluid.hops.push(Use { other: link as u32, share: 1.0 });
            latency += case.links[link].latency.unwrap_or(0.0);
        }
        if between.insert(item.pair(case, route.src, route.dst)?, at as u32).is_some() {
            return Err(item.reject(msg!(
                "is a second route from host {0} to {1}. Keep one.",
                route.src,
                route.dst
            )));
        }
        routes.push((fluid.close_route(first, latency), 0));
    }
    // That of a message from a host to itself.
    routes.push(Default::default());
    let mut messages = vec![Pending::default(); case.messages.len()];
    for (at, CaseMessage { id, src, dst, bytes, after }) in case.messages.iter().enumerate() {
        let item = Item("messages", at);
        let id = item.index("id", id.unwrap_or(at as f64), messages.len(), msg!("messages"))?;
        let route = match between.get(&item.pair(case, *src, *dst)?) {
            Some(&route) => route as usize,
            None if src == dst => case.routes.len(),
            None => {
                return Err(item.reject(msg!(
                    "goes from host {0} to {1}, which no route joins. Add one.",
                    src,
                    dst
                )));
            }
        };
        if messages[id].route.replace(route).is_some() {
            return Err(
                item.reject(msg!("has the id {0}, as does an earlier one. Give each its own.", id))
            );
        }
        routes[route].1 += 1;
        messages[id].bytes = item.amount("size", *bytes)?;
        for &earlier in after.iter().flatten() {
            let earlier = item.index("after", earlier, messages.len(), msg!("messages"))?;
            messages[earlier].followers.push(id as u32);
            messages[id].waits_for += 1;
        }
    }
    Ok((messages, routes))
}

/// Simulates a case. A message sets out when all that it comes after have arrived.
pub fn simulate_flows(case: &Case) -> Result<FlowTimes> {
    let mut fluid = Fluid::default();
    let (mut messages, routes) = read(case, &mut fluid)?;
    let (mut convoys, convoy_of) = Convoy::of_routes(&mut fluid, &routes);
    // A message without bytes only waits out its delay.
    let convoy_of = |message: &Pending| convoy_of[message.route?].filter(|_| message.bytes > 0.0);
    // A message's token is its id, and those of the convoys follow.
    let count = messages.len() as u32;
    let mut ready: Vec<u32> =
        (0..count).filter(|&id| messages[id as usize].waits_for == 0).collect();
    let (mut finish, mut arrivals, mut arrived) = (vec![0.0; messages.len()], Vec::new(), 0);
    let (mut ended, mut changed) = (Vec::new(), Vec::new());
    loop {
        for id in ready.drain(..) {
            let message = &messages[id as usize];
            let route = &routes[message.route.unwrap_or(0)].0;
            let bytes = if convoy_of(message).is_some() { 0.0 } else { message.bytes };
            fluid.send(id, route, bytes, route.latency);
        }
        if fluid.hops_in_use > limits::HOPS {
            return Err(too_many_flows("messages"));
        }
        // The work for each message falls as they end, to about half in all.
        if fluid.effort() > 10 * FORECAST_EFFORT {
            check_forecast("messages", fluid.effort() / 2, [arrived, count.into()])?;
        }
        if !fluid.advance(&mut arrivals) {
            break;
        }
        for convoy in arrivals.iter().filter_map(|arrival| arrival.token.checked_sub(count)) {
            convoys[convoy as usize].land(&mut ended);
            changed.push(convoy);
        }
        for id in arrivals.iter().map(|arrival| arrival.token).filter(|&token| token < count) {
            match convoy_of(&messages[id as usize]) {
                Some(convoy) => {
                    convoys[convoy as usize].join(&mut fluid, id, messages[id as usize].bytes);
                    changed.push(convoy);
                }
                None => ended.push(id),
            }
        }
        for convoy in changed.drain(..) {
            convoys[convoy as usize].launch(&mut fluid, count + convoy);
        }
        for id in ended.drain(..) {
            (finish[id as usize], arrived) = (fluid.now, arrived + 1);
            for follower in std::mem::take(&mut messages[id as usize].followers) {
                messages[follower as usize].waits_for -= 1;
                ready.extend((messages[follower as usize].waits_for == 0).then_some(follower));
            }
        }
    }
    match messages.iter().position(|message| message.waits_for > 0) {
        None => Ok(FlowTimes { seconds: fluid.now, finish }),
        Some(id) => Err(Error::failed(
            Code::Deadlock,
            msg!(
                "Message {0} is never sent, because the \"after\" lists form a cycle that it waits for.",
                id
            ),
        )),
    }
}
