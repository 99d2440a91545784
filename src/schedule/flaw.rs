//! Deliberate mistakes in a schedule, to see what the proof and a run make of them.

use super::{Layout, Merge, Phase, Schedule, Send, Source, Span, Step, Write};
use crate::base::error::{Error, Result};
use crate::base::msg::StaticMsg;
use crate::base::options::{Options, Setting};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Drop,
    Double,
    Lose,
    Misaddress,
    Misplace,
    Reorder,
    Race,
    SendFirst,
}

const PLACE: &[Setting] = &[
    Setting::new(
        "rank",
        static_msg!("the first whose message is combined"),
        description!("The sender of the message"),
    ),
    Setting::new(
        "step",
        static_msg!("its first send"),
        description!("The step of the message, from 1"),
    ),
];

const KINDS: [(Kind, Setting); 8] = [
    (
        Kind::Drop,
        Setting::new(
            "drop",
            StaticMsg::NONE,
            description!("A message is neither sent nor waited for"),
        ),
    ),
    (
        Kind::Double,
        Setting::new(
            "double",
            StaticMsg::NONE,
            description!("A message is sent and received twice"),
        ),
    ),
    (
        Kind::Lose,
        Setting::new(
            "lose",
            StaticMsg::NONE,
            description!("A message is waited for but never sent"),
        ),
    ),
    (
        Kind::Misaddress,
        Setting::new(
            "misaddress",
            StaticMsg::NONE,
            description!("A message goes to the wrong rank"),
        ),
    ),
    (
        Kind::Misplace,
        Setting::new(
            "misplace",
            StaticMsg::NONE,
            description!("A message carries the wrong chunk"),
        ),
    ),
    (
        Kind::Reorder,
        Setting::new(
            "reorder",
            StaticMsg::NONE,
            description!("A message is sent one step late, after that step's own"),
        ),
    ),
    (
        Kind::Race,
        Setting::new(
            "race",
            StaticMsg::NONE,
            description!("A message is received in a lane that waits for nothing"),
        ),
    ),
    (
        Kind::SendFirst,
        Setting::new(
            "send-first",
            StaticMsg::NONE,
            description!("Every rank finishes sending before it receives"),
        ),
    ),
];

/// A mistake to put into a schedule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    kind: Kind,
    options: Options,
}

/// The message that a flaw is in: its step's first send, and the receive that matches it.
#[derive(Clone)]
struct Victim {
    from: usize,
    lane: usize,
    tick: usize,
    send: Send,
    write: Write,
}

impl Flaw {
    /// The kinds of flaw.
    pub fn kinds() -> Vec<Setting> {
        KINDS.iter().map(|(_, setting)| *setting).collect()
    }

    /// Reads `kind:rank=2,step=3`.
    pub fn parse(text: &str) -> Result<Self> {
        let entries = KINDS.map(|(kind, setting)| {
            (setting.name, if kind == Kind::SendFirst { &[] } else { PLACE })
        });
        let (index, options) = Options::parse("flaw", text, &entries)?;
        Ok(Self { kind: KINDS[index].0, options })
    }

    /// Puts the flaw into a schedule whose chunks are bound by `layout`.
    pub fn apply(&self, schedule: &mut Schedule, layout: &Layout) -> Result<()> {
        if !schedule.can_be_followed() {
            return Err(Error::limit(
                "flaw",
                msg!("this schedule is too large to follow. Use fewer ranks."),
            ));
        }
        if self.kind == Kind::SendFirst {
            for lane in &mut schedule.lanes {
                *lane = std::mem::take(lane).into_iter().map(Phase::sending_first).collect();
            }
            return Ok(());
        }
        let victim = self.victim(schedule, layout)?;
        let (kind, participants, chunks) =
            (self.kind, schedule.participants(), schedule.split.chunks());
        if kind == Kind::Misplace && victim.send.span.iter().count() == chunks {
            return Err(Error::conflict(
                "flaw",
                msg!("this message carries the whole vector, so it has no wrong chunk to carry."),
            ));
        }
        let Victim { from, lane, tick, send: Send { to, .. }, .. } = victim;
        let stranger = (1..participants)
            .map(|offset| (to + offset) % participants)
            .find(|&other| other != from);
        if kind == Kind::Misaddress && stranger.is_none() {
            return Err(Error::conflict(
                "flaw",
                msg!("there is no third rank for the message to go to."),
            ));
        }
        let own_tag = schedule.lanes.len();
        // A message that is late from the last step needs a step to be late in.
        let overtime = usize::from(kind == Kind::Reorder && tick + 1 == schedule.ticks());
        schedule.lanes[lane].push(
            Phase::new(msg!("late"), overtime, 0, |_, _, _| {})
                .captioned(|_| msg!("the delayed message goes out.")),
        );
        if kind == Kind::Race {
            let write =
                Write { source: Source::Message { from, tag: own_tag }, ..victim.write.clone() };
            let receive = Phase::new(msg!("race"), tick + 1, 0, move |_, _, step| {
                step.writes.push(write.clone())
            });
            schedule.lanes.push(vec![
                receive.busy_during(move |who| if who == to { tick..tick + 1 } else { 0..0 }),
            ]);
        }
        let edit = move |who: usize, now: usize, step: &mut Step| {
            if (who, now) == (to, tick)
                && let Some(at) = step.writes.iter().position(|write| *write == victim.write)
            {
                match kind {
                    Kind::Drop | Kind::Race => drop(step.writes.remove(at)),
                    Kind::Double => step.writes.insert(at, victim.write.clone()),
                    _ => {}
                }
            }
            if (who, now) == (from, tick)
                && let Some(at) = step.sends.iter().position(|send| *send == victim.send)
            {
                let send = &mut step.sends[at];
                match kind {
                    Kind::Double => step.sends.insert(at, victim.send.clone()),
                    Kind::Misaddress => send.to = stranger.unwrap_or(to),
                    Kind::Misplace => {
                        send.span = Span::listed(send.span.iter().map(|chunk| (chunk + 1) % chunks))
                            .of(send.span.buffer)
                    }
                    Kind::Race => send.tag = own_tag,
                    _ => drop(step.sends.remove(at)),
                }
            }
            if kind == Kind::Reorder && (who, now) == (from, tick + 1) {
                step.sends.push(victim.send.clone());
            }
        };
        let mut start = 0;
        let edited = std::mem::take(&mut schedule.lanes[lane]).into_iter().map(|phase| {
            let (offset, edit) = (start, edit.clone());
            start += phase.ticks;
            phase.edited(from, move |who, tick, step| edit(who, offset + tick, step))
        });
        schedule.lanes[lane] = edited.collect();
        Ok(())
    }

    fn victim(&self, schedule: &Schedule, layout: &Layout) -> Result<Victim> {
        let rank = self.options.whole("rank", 0..=schedule.participants() - 1)?;
        let step = self.options.whole("step", 1..=schedule.ticks().max(1))?;
        let senders = rank.map_or(0..schedule.participants(), |rank| rank..rank + 1);
        let lanes =
            senders.flat_map(|from| (0..schedule.lanes.len()).map(move |lane| (from, lane)));
        let victims = lanes.filter_map(|(from, lane)| {
            let mut steps = schedule
                .steps(layout, from, lane)
                .filter(|each| step.is_none_or(|step| step == each.tick + 1));
            let (tick, send) =
                steps.find_map(|step| Some((step.tick, step.sends.first()?.clone())))?;
            let receiving = schedule.steps(layout, send.to, lane).find(|step| step.tick == tick)?;
            let write = receiving
                .writes
                .into_iter()
                .find(|write| write.source == Source::Message { from, tag: send.tag })?;
            Some(Victim { from, lane, tick, send, write })
        });
        // Doubling a message that overwrites changes nothing, so one that is combined comes first.
        let combined = victims.clone().find(|victim| victim.write.merge != Merge::Overwrite);
        combined.or_else(|| victims.clone().next()).ok_or_else(|| {
            Error::conflict("flaw", msg!("no message is sent there. Choose another rank or step."))
        })
    }
}
