//! A scenario's keys, read as a training job on a machine.

use super::groups::Nodes;
use super::job::spelled_size;
use super::model::Model;
use super::{Changes, Group, Job, TimedBy};
use crate::algorithms::{ALGORITHMS, NCCL, PROGRAM, SCHEDULE};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::cost::TimeModel;
use crate::scenario::{self, Prepared, Scenario, TRAINING_KEYS};
use crate::schedule::Collective;
use crate::topology::Impairments;

/// The keys that describe the data of one collective, which the model replaces.
const DATA_KEYS: [&str; 7] = ["bytes", "count", "shape", "inputs", "ids", "root", "flaw"];

/// A model, how it is trained, and the machine.
pub struct Training {
    pub model: Model,
    pub job: Job,
    /// The whole machine, on which nobody is late.
    pub scenario: Scenario,
    /// The keys of `scenario`.
    pub machine: Prepared,
    pub nodes: Nodes,
    /// How long after the others the latest rank starts the step.
    pub late: f64,
    pub timed_by: TimedBy,
    /// Whether a simulation gives way to the prediction where that is slower. The two differ by up to a
    /// quarter, and a slow link must not seem to speed NCCL up.
    pub has_floor: bool,
    pub notes: Vec<Msg>,
    /// The keys as they were given.
    given: Prepared,
    timing: Option<TimeModel>,
}

/// The same scenario with some keys changed.
fn changed(prepared: &Prepared, changes: &Changes) -> Prepared {
    let mut prepared = prepared.clone();
    for (key, value) in changes {
        prepared.pairs.retain(|(name, _)| name != key);
        prepared.pairs.extend(value.clone().map(|value| (key.to_string(), value)));
        if *key == "topology" {
            prepared.attachments.graph = None;
        }
    }
    prepared
}

fn removal(keys: &[&'static str]) -> Changes {
    keys.iter().map(|&key| (key, None)).collect()
}

impl Training {
    pub fn read(given: &Prepared, timing: Option<TimeModel>) -> Result<Self> {
        let text = |key| scenario::given(&given.pairs, key);
        let whole = changed(given, &removal(&TRAINING_KEYS)).scenario()?;
        if whole.is_synthesized() {
            let why = msg!(
                "a synthesized schedule is for one size, and a training step sends many. Choose another algorithm."
            );
            return Err(Error::conflict("algorithm", why));
        }
        let mut changes = removal(&[&TRAINING_KEYS[..], &DATA_KEYS, &["late"]].concat());
        changes.push(("ranks", Some(whole.ranks.to_string())));
        if !is_written(&whole) {
            changes.push(("collective", None));
        }
        if whole.gpu.is_some() && text("algorithm").is_none() {
            changes.push(("algorithm", Some(NCCL.name.into())));
        }
        let machine = changed(given, &changes);
        let (scenario, model) =
            (machine.scenario()?, Model::read(text("model").unwrap_or("gpt2"))?);
        let (nodes, mut notes) =
            (Nodes::of(&scenario)?, [&scenario.notes[..], &model.notes].concat());
        let job = Job::read(&given.pairs, &model, (&scenario, &nodes), &mut notes)?;
        let is_other = whole.collective != Collective::Allreduce && !is_written(&whole);
        let unused = DATA_KEYS[..3].iter().copied().filter(|key| text(key).is_some());
        for key in unused.chain(is_other.then_some("collective")) {
            notes.push(msg!("A step ignores {0}, since the model decides what is sent.", key));
        }
        let late = whole.network.impairments.late.iter().map(|late| late.1).fold(0.0, f64::max);
        let is_nccl = scenario.algorithm.name == NCCL.name && scenario.gpu.is_some();
        let is_plain = TimeModel::leading(&scenario) == TimeModel::Textbook
            && scenario.ignored_by(TimeModel::Textbook) == scenario.ignored_by(TimeModel::Network);
        let timed_by = match timing {
            None if is_nccl && scenario.network.impairments == Impairments::default() => {
                TimedBy::Prediction
            }
            None if is_plain => TimedBy::Textbook,
            Some(TimeModel::Textbook) => TimedBy::Textbook,
            _ => TimedBy::Network,
        };
        let has_floor = is_nccl && timing.is_none();
        let given = given.clone();
        Ok(Self {
            model,
            job,
            scenario,
            machine,
            nodes,
            late,
            timed_by,
            has_floor,
            notes,
            given,
            timing,
        })
    }

    /// Whether a key was given.
    pub fn has(&self, key: &str) -> bool {
        scenario::given(&self.given.pairs, key).is_some()
    }

    /// The same with some keys changed.
    pub fn with(&self, changes: &Changes) -> Result<Self> {
        Self::read(&changed(&self.given, changes), self.timing)
    }

    /// Rejects a collective that the algorithm does not have.
    pub fn check(&self, group: Group, collective: Collective) -> Result<()> {
        let (algorithm, title) = (self.scenario.algorithm, self.job.parallel.entry().title);
        let size = self.job.members(group).size;
        let why = match is_written(&self.scenario) {
            true if collective != self.scenario.collective || size != self.job.ranks => msg!(
                "yours is for {0} among {1} GPUs, and this step needs {2} among {3}. Use a built-in algorithm, or ddp without tensor.",
                self.scenario.collective.as_ref(),
                self.job.ranks,
                collective.as_ref(),
                size
            ),
            false if !algorithm.collectives.contains(&collective) => {
                let needed = self.job.parallel.entry().collectives;
                let able = ALGORITHMS.iter().filter(|other| {
                    needed.iter().chain([&collective]).all(|each| other.collectives.contains(each))
                });
                let names = Vec::from_iter(able.map(|other| other.name)).join(", ");
                msg!(
                    "{0} has no {1}, which {2} needs. Use one of: {3}.",
                    algorithm.name,
                    collective.as_ref(),
                    title,
                    names
                )
            }
            _ if algorithm.name.starts_with("intercomm") => {
                msg!(
                    "{0} gives each half of the GPUs the other half's sum. Use an allreduce among all, such as ring.",
                    algorithm.name
                )
            }
            _ => return Ok(()),
        };
        Err(Error::conflict("algorithm", why))
    }

    /// What leaves one group alone on its share of the machine.
    fn group_changes(&self, group: Group, collective: Collective) -> Changes {
        let members = self.job.members(group);
        let mut changes = vec![
            (
                "collective",
                (collective != Collective::Allreduce).then(|| collective.as_ref().into()),
            ),
            ("ranks", Some(members.size.to_string())),
        ];
        if members.size < self.job.ranks {
            changes.extend(removal(&["placement", "slow", "cut"]));
            // The textbook has no NICs to share.
            if self.timed_by != TimedBy::Textbook {
                changes.extend(self.nodes.share(&self.scenario, members));
            }
        }
        changes
    }

    /// The scenario of one group alone, whose size is still to be set.
    pub fn alone(&self, group: Group, collective: Collective) -> Result<Scenario> {
        changed(&self.machine, &self.group_changes(group, collective)).scenario()
    }

    /// What turns the keys as given into one collective in one group, timed as it is in the step.
    pub fn changes_to(&self, group: Group, collective: Collective, bytes: u64) -> Changes {
        let dropped =
            TRAINING_KEYS.into_iter().chain(DATA_KEYS[1..].iter().copied()).chain(["late"]);
        let mut changes = removal(&Vec::from_iter(dropped.filter(|key| self.has(key))));
        changes.extend(self.group_changes(group, collective));
        let timing = match self.timed_by {
            TimedBy::Textbook if self.timing.is_some() => Some("textbook".into()),
            TimedBy::Network => Some("network".into()),
            _ => None,
        };
        changes.extend([("bytes", Some(spelled_size(bytes))), ("timing", timing)]);
        if !self.has("algorithm") {
            changes.push(("algorithm", Some(self.scenario.algorithm.name.into())));
        }
        changes
    }
}

fn is_written(scenario: &Scenario) -> bool {
    [PROGRAM.name, SCHEDULE.name].contains(&scenario.algorithm.name)
}
