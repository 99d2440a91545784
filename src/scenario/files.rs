//! The keys whose text is a file. They are read first, since the page's first wasm module has no readers.

use super::written::{KeySummary, given, text};
use crate::algorithms::{self, Synthesized};
use crate::base::error::{Error, Result};
use crate::base::msg::Msg;
use crate::base::{limits, units};
use crate::formats::{self, Script};
use crate::gpu::{GpuSpec, Transport};
use crate::network::Progress;
use crate::schedule::ExplicitSchedule;
use crate::synthesis::synthesize;
use crate::topology::Graph;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A scenario's keys with their texts.
pub type Pairs = Vec<(String, String)>;

/// What a scenario's files say.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Attachments {
    /// The user's own schedule, for each number of ranks that it is known for.
    pub schedules: Vec<Arc<ExplicitSchedule>>,
    /// What was synthesized for its network and size.
    pub synthesized: Option<Arc<Synthesized>>,
    /// The topology of a file.
    pub graph: Option<Arc<Graph>>,
    /// What was guessed in reading it.
    pub notes: Vec<Msg>,
}

impl Attachments {
    /// The schedule in the text of a schedule file.
    pub fn of_schedule(text: &str) -> Result<Self> {
        let schedule = formats::read_schedule(text)?.arranged()?.explicit_schedule;
        Ok(Self { schedules: vec![Arc::new(schedule)], ..Self::default() })
    }

    /// The bytes in which they go from one wasm module to another of the same build.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("every list has a length")
    }

    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }
}

/// A scenario whose files have been read.
#[derive(Clone, Debug, Default)]
pub struct Prepared {
    /// Its other keys, and those that the files decide.
    pub pairs: Pairs,
    /// What the files say.
    pub attachments: Attachments,
    /// What the keys that are left out stand for.
    pub defaults: Defaults,
}

/// Whose defaults a scenario takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Defaults {
    /// Those of the API and the command.
    #[default]
    Api,
    /// The inputs are whole numbers that can be added by hand.
    Page,
    /// A pipeline also has few segments.
    Stage,
}

impl Prepared {
    /// Whether [`Self::read`] has anything to read. If not, the pairs need no attachments.
    pub(super) fn has_file(pairs: &Pairs) -> bool {
        given(pairs, "schedule").is_some() || formats::is_file(text(pairs, "topology"))
    }

    /// Reads each file among a scenario's keys.
    pub fn read(pairs: Pairs) -> Result<Self> {
        let mut prepared = Self { pairs, ..Self::default() };
        if let Some(key) =
            ["program", "python"].into_iter().find(|key| prepared.take(key).is_some())
        {
            let why = msg!(
                "a program runs in the npm package. Export it from there as JSON, and give that as schedule."
            );
            return Err(Error::conflict(key, why));
        }
        if let Some(text) = prepared.take("schedule") {
            let script = formats::read_schedule(&text)?;
            prepared.attach_schedule(&script, script.arranged()?.explicit_schedule)?;
        }
        match prepared.take("topology") {
            Some(text) if formats::is_file(&text) => prepared.attach_topology(&text)?,
            name => prepared.pairs.extend(name.map(|name| ("topology".into(), name))),
        }
        Ok(prepared)
    }

    /// Makes the schedule that `choice` asks for, such as `synthesized:trees=4`, for the scenario's network and size.
    pub fn attach_synthesis(&mut self, choice: &str, progress: Progress) -> Result<()> {
        let (algorithm, options) = algorithms::choose(choice)?;
        let setup = self.scenario()?.with_algorithm(algorithm, options);
        self.attachments.synthesized = Some(Arc::new(synthesize(&setup, progress)?));
        Ok(())
    }

    /// Runs a program in place of the algorithm. It has a recording for each number of ranks.
    pub fn attach_program(&mut self, recordings: Vec<Attachments>) {
        self.attachments.schedules =
            recordings.into_iter().flat_map(|each| each.schedules).collect();
        self.pairs.push(("algorithm".into(), "program".into()));
    }

    /// Runs a schedule in place of the algorithm, and sets the keys that it decides.
    pub(crate) fn attach_schedule(
        &mut self,
        script: &Script,
        schedule: ExplicitSchedule,
    ) -> Result<()> {
        let (ranks, collective) = (script.ranks.len(), script.collective.as_ref());
        for (key, own, said) in [
            ("ranks", ranks.to_string(), plural!(ranks, "{0} rank", "{0} ranks")),
            ("collective", collective.into(), Msg::verbatim(collective)),
            ("root", script.root.to_string(), msg!("root {0}", script.root)),
        ] {
            if self.take(key).is_some_and(|given| !given.trim().eq_ignore_ascii_case(&own)) {
                return Err(Error::conflict(
                    key,
                    msg!("the schedule is for {0}. Leave {1} out.", said, key),
                ));
            }
            self.pairs.push((key.into(), own));
        }
        self.take("algorithm");
        self.pairs.push(("algorithm".into(), "schedule".into()));
        self.attachments.schedules = vec![Arc::new(schedule)];
        Ok(())
    }

    fn attach_topology(&mut self, file: &str) -> Result<()> {
        // A key that is wrong is reported when the scenario is parsed.
        let ranks = units::whole_in(text(&self.pairs, "ranks"), 1..=limits::RANKS as u64);
        let context = formats::Context {
            ranks: ranks.ok().map(|ranks| ranks as usize),
            gpu: GpuSpec::parse(text(&self.pairs, "gpu"), Transport::Infiniband).ok(),
        };
        let (graph, outline) = formats::read_topology_for(file, &context)?;
        let card_rate = outline.machine.and_then(|machine| machine.card_rate);
        if let Some(rate) = card_rate.filter(|_| !outline.hosts.is_empty())
            && ["bandwidth", "preset"].iter().all(|key| given(&self.pairs, key).is_none())
        {
            self.pairs.push(("bandwidth".into(), format!("{rate}B/s")));
        }
        if given(&self.pairs, "ranks").is_none() && !KeySummary::of(&self.pairs).implies_ranks {
            self.pairs.push(("ranks".into(), graph.endpoints.to_string()));
        }
        (self.attachments.graph, self.attachments.notes) = (Some(Arc::new(graph)), outline.doubts);
        Ok(())
    }

    /// Removes a key, and returns its last text unless that is blank.
    fn take(&mut self, key: &str) -> Option<String> {
        let taken = self.pairs.extract_if(.., |(name, _)| name == key).last();
        taken.map(|(_, text)| text).filter(|text| !text.trim().is_empty())
    }
}
