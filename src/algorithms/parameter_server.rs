use super::Setup;
use super::{Accuracy, Algorithm, Formula, P, Plan};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::msg::StaticMsg;
use crate::base::options::Setting;
use crate::schedule::{Merge, Phase, Schedule, Span, Split};

letters!(m);

pub static PARAMETER_SERVER: Algorithm = Algorithm {
    name: "parameter-server",
    title: static_msg!("Parameter server"),
    family: static_msg!("Direct"),
    idea: description!(
        "Ranks push their vectors to dedicated servers, each of which sums one shard, and then pull the \
           results. Each rank sends its vector only once, but the servers' ports limit it unless there are as many servers as ranks."
    ),
    aliases: &[static_msg!("push and pull"), static_msg!("central server")],
    users: StaticMsg::verbatim("BytePS"),
    source: description!("BytePS, docs/rationale.md"),
    options: &[Setting::new(
        "servers",
        StaticMsg::verbatim("1"),
        description!("The number of servers, each with one shard"),
    )],
    plan,
    ..Algorithm::PLAIN
};

fn plan(setup: &Setup) -> Result<Plan> {
    let ranks = setup.ranks;
    let servers = setup.options.whole("servers", 1..=limits::RANKS)?.unwrap_or(1);
    let (rounds, messages) = (ranks.max(servers), ranks as u64 * servers as u64);
    let sent = rounds as f64 / servers as f64;
    // Each starts somewhere else, so that the ports on the other side are evenly used.
    let staggered = |count: usize, own: usize| (0..count).map(move |offset| (own + offset) % count);
    let push = Phase::new(msg!("push"), 1, messages, move |who, _, step| {
        match who.checked_sub(ranks) {
            None => staggered(servers, who)
                .for_each(|shard| step.send(ranks + shard, Span::chunk(shard))),
            Some(shard) => (0..ranks).for_each(|rank| {
                step.receive(
                    rank,
                    Span::chunk(shard),
                    if rank == 0 { Merge::Overwrite } else { Merge::Append },
                );
            }),
        }
    })
    .costing(rounds, sent, (ranks - 1) as f64 / servers as f64)
    .captioned(|_| {
        msg!("every rank sends each server its shard, and the server combines them in rank order.")
    });
    let pull =
        Phase::new(msg!("pull"), 1, messages, move |who, _, step| match who.checked_sub(ranks) {
            None => (0..servers).for_each(|shard| {
                step.receive(ranks + shard, Span::chunk(shard), Merge::Overwrite)
            }),
            Some(shard) => {
                staggered(ranks, shard).for_each(|rank| step.send(rank, Span::chunk(shard)))
            }
        })
        .costing(rounds, sent, 0.0)
        .captioned(|_| msg!("each server sends its finished shard to every rank."));
    let schedule = Schedule {
        helpers: servers,
        ..Schedule::new(ranks, Split::Even(servers), vec![push, pull])
    };
    let formula = if servers <= ranks {
        Formula::exact(2 * P, 2 * P / m, (P - 1) / m)
    } else {
        Formula::exact(2 * m, 2, (P - 1) / m)
    };
    // Otherwise some servers finish before others, and pulls overlap pushes.
    let accuracy = if ranks.is_multiple_of(servers) { Accuracy::Exact } else { Accuracy::Estimate };
    let formula = Formula { accuracy, ..formula }.with(m, servers, msg!("the servers"));
    Ok(Plan::new(&PARAMETER_SERVER, schedule, formula))
}
