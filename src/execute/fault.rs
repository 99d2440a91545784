use super::Job;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::{Msg, StaticMsg};
use crate::base::options::{Options, Setting};
use crate::data::Dtype;
use strum::{VariantArray, VariantNames};

/// What happens to a rank.
#[derive(Clone, Debug, PartialEq)]
pub enum FaultKind {
    /// It dies.
    Kill,
    /// It stalls and answers nothing, for some seconds or for good.
    Pause(Option<f64>),
    /// It is some seconds slow, and still answers.
    Delay(f64),
    /// Its next message is lost; if one is named, its next to that receiver.
    Drop(Option<usize>),
    /// It joins with another shape.
    Shape(Option<Vec<u64>>),
    /// It joins with another type.
    Dtype(Option<Dtype>),
}

/// Something that goes wrong in a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// What happens.
    pub kind: FaultKind,
    /// The participant that it happens to.
    pub rank: usize,
    /// It happens just before that participant's first step from this tick on, or before the barrier.
    pub tick: usize,
}

const RANK: Setting = Setting::new("rank", StaticMsg::verbatim("0"), description!("The rank"));
const STEP: Setting = Setting::new(
    "step",
    StaticMsg::verbatim("1"),
    description!("The step that it happens before, from 1"),
);

const KINDS: [(Setting, &[Setting]); 6] = [
    (
        Setting::new("kill", StaticMsg::NONE, description!("Its Worker is terminated")),
        &[RANK, STEP],
    ),
    (
        Setting::new(
            "pause",
            StaticMsg::NONE,
            description!("Its Worker stalls and answers nothing"),
        ),
        &[
            RANK,
            STEP,
            Setting::new("for", static_msg!("the rest of the run"), description!("How long")),
        ],
    ),
    (
        Setting::new("delay", StaticMsg::NONE, description!("It is slow, and still answers")),
        &[RANK, STEP, Setting::new("by", StaticMsg::verbatim("1s"), description!("How long"))],
    ),
    (
        Setting::new("drop", StaticMsg::NONE, description!("Its next message is lost")),
        &[RANK, STEP, Setting::new("to", static_msg!("anyone"), description!("The receiver"))],
    ),
    (
        Setting::new("shape", StaticMsg::NONE, description!("It joins with another shape")),
        &[RANK, Setting::new("shape", static_msg!("another"), description!("Such as 3x2"))],
    ),
    (
        Setting::new("dtype", StaticMsg::NONE, description!("It joins with another type")),
        &[
            RANK,
            Setting::new("dtype", static_msg!("another"), description!("The type"))
                .one_of(<Dtype as VariantNames>::VARIANTS),
        ],
    ),
];

impl Fault {
    /// The kinds of fault.
    pub fn kinds() -> Vec<Setting> {
        KINDS.iter().map(|(kind, _)| *kind).collect()
    }

    /// Reads a list such as `kill:rank=2,step=3 delay:rank=1,by=1s`.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let mut entries: Vec<String> = Vec::new();
        for part in text.split(|c| ",;[]\"\n".contains(c)) {
            for (position, word) in part.split_whitespace().enumerate() {
                let is_kind = word.contains(':')
                    || (position == 0
                        && !part.contains('=')
                        && word.starts_with(char::is_alphabetic));
                match entries.last_mut().filter(|_| !is_kind) {
                    Some(entry) if position == 0 => {
                        *entry =
                            format!("{entry}{}{word}", if entry.contains(':') { ',' } else { ':' })
                    }
                    Some(entry) => *entry = format!("{entry} {word}"),
                    None => entries.push(word.into()),
                }
            }
        }
        if entries.len() > limits::FAULTS {
            return Err(Error::limit("fault", msg!("the limit is {0} faults.", limits::FAULTS)));
        }
        entries.iter().map(|entry| Self::parse(entry)).collect()
    }

    fn parse(text: &str) -> Result<Self> {
        let (kind, options) =
            Options::parse("fault", text, &KINDS.map(|(kind, options)| (kind.name, options)))?;
        let kind = match kind {
            0 => FaultKind::Kill,
            1 => FaultKind::Pause(options.wait("for")?),
            2 => FaultKind::Delay(options.wait("by")?.unwrap_or(1.0)),
            3 => FaultKind::Drop(options.whole("to", 0..=limits::RANKS)?),
            4 => FaultKind::Shape(options.shape("shape")?),
            _ => FaultKind::Dtype(
                <Dtype as VariantArray>::VARIANTS
                    .iter()
                    .copied()
                    .find(|dtype| options.text("dtype") == Some(dtype.as_ref())),
            ),
        };
        let step = options.whole("step", 1..=limits::CHUNKS as usize)?.unwrap_or(1);
        Ok(Self {
            kind,
            rank: options.whole("rank", 0..=limits::RANKS)?.unwrap_or(0),
            tick: step - 1,
        })
    }

    /// Rejects a fault that could never happen in a job.
    pub fn check(&self, job: &Job) -> Result<()> {
        let (schedule, rank, tick) = (&job.plan.schedule, self.rank, self.tick);
        let sends = |to: Option<usize>| {
            let mut steps =
                (0..schedule.lanes.len()).flat_map(|lane| schedule.steps(&job.layout, rank, lane));
            steps.any(|step| {
                step.tick >= tick && step.sends.iter().any(|send| to.is_none_or(|to| to == send.to))
            })
        };
        let why = match self.kind {
            _ if rank >= schedule.participants() => {
                msg!("there is no rank {0}. The last is {1}.", rank, schedule.participants() - 1)
            }
            _ if tick > schedule.ticks() => {
                msg!(
                    "there is no step {0}: the run has {1}, and then the barrier.",
                    tick + 1,
                    plural!(schedule.ticks(), "{0} step", "{0} steps")
                )
            }
            FaultKind::Drop(to) if !sends(to) => {
                let whom = to.map_or(Msg::empty(), |to| msg!(" to rank {0}", to));
                msg!(
                    "rank {0} sends nothing{1} from step {2} on, so there is nothing to drop.",
                    rank,
                    whom,
                    tick + 1
                )
            }
            _ => return Ok(()),
        };
        Err(Error::conflict("fault", why))
    }
}

/// What a rank says that it holds when it joins a run, such as `2×3 f32`.
pub(crate) fn tensor(job: &Job, rank: Option<usize>) -> String {
    let mut dtype = job.setup.dtype;
    let mut shape =
        job.setup.shape.as_ref().map_or(vec![job.layout.elements()], |shape| shape.0.clone());
    for fault in job.options.faults.iter().filter(|fault| Some(fault.rank) == rank) {
        match &fault.kind {
            FaultKind::Shape(Some(other)) => shape.clone_from(other),
            // As many elements where that can be done, since a check of sizes alone would miss it.
            FaultKind::Shape(None) if shape.first() != shape.last() => shape.reverse(),
            FaultKind::Shape(None) => shape[0] += 1,
            FaultKind::Dtype(other) => {
                dtype = other.unwrap_or(if dtype == Dtype::I32 { Dtype::F32 } else { Dtype::I32 })
            }
            _ => {}
        }
    }
    format!("{} {}", shape.iter().map(u64::to_string).collect::<Vec<_>>().join("×"), dtype.as_ref())
}
