//! Where a job ran on a Slurm file's network, as a comment in that file:
//! `# job: hosts=box[01-02] per-node=8 nics=4 local-bandwidth=300GB/s`.

use super::hostlist;
use crate::base::error::Result;
use crate::base::msg::Msg;
use crate::base::units;
use crate::base::words::quoted;
use crate::formats::text::Text;
use std::collections::BTreeMap;

const OPTIONS: [&str; 4] = ["hosts", "per-node", "nics", "local-bandwidth"];
pub const MAX_CARDS: usize = 64;
pub const MAX_PER_NODE: usize = 1024;

/// What the comment says. Each part may be left out.
#[derive(Default)]
pub struct Job {
    /// In the order of their ranks.
    pub hosts: Vec<String>,
    pub per_node: Option<usize>,
    pub cards: Option<usize>,
    pub inside_rate: Option<f64>,
}

/// The options on a line. Other comments may start with `job:` too, but do not go on like this.
pub fn options(line: &str) -> Option<&str> {
    let rest = line.trim().strip_prefix('#')?.trim_start().strip_prefix("job:")?.trim_start();
    OPTIONS.contains(&rest.split_once('=')?.0).then_some(rest)
}

impl Job {
    pub fn read(text: &Text) -> Result<Self> {
        let (mut job, lines) = (Self::default(), (1..).zip(text.whole.lines()));
        let found = lines.filter_map(|(number, line)| Some((number, options(line)?))).last();
        let Some((number, words)) = found else { return Ok(job) };
        let error = |why| text.error_at(number, why);
        for word in words.split_whitespace() {
            let (option, value) = word.split_once('=').unwrap_or((word, ""));
            let wrong = |why| error(Msg::verbatim(option).then(why));
            let whole = |most: usize| units::whole_in(value, 1..=most as u64).map_err(wrong);
            match option {
                "hosts" => {
                    job.hosts = hostlist::expand(value).map_err(|why| why.at(text, number))?
                }
                "per-node" => job.per_node = Some(whole(MAX_PER_NODE)? as usize),
                "nics" => job.cards = Some(whole(MAX_CARDS)? as usize),
                "local-bandwidth" => {
                    job.inside_rate = Some(units::bandwidth(value).map_err(wrong)?)
                }
                _ => {
                    let why = msg!(
                        "{0} is not a job's option. Use {1}.",
                        quoted(word),
                        OPTIONS.join(", ")
                    );
                    return Err(error(why));
                }
            }
        }
        Ok(job)
    }

    /// For each of the job's hosts, its place among `nodes`. One that is not there gets the first free node.
    pub fn places(
        &self,
        text: &Text,
        nodes: &[String],
        notes: &mut Vec<Msg>,
    ) -> Result<Vec<usize>> {
        if self.hosts.len() > nodes.len() {
            return Err(text.error(msg!(
                "the job ran on {0} hosts, and this file has {1}. Use the file of the cluster that was measured.",
                self.hosts.len(),
                plural!(nodes.len(), "{0} node", "{0} nodes")
            )));
        }
        let (mut places, mut is_taken) = (vec![None; self.hosts.len()], vec![false; nodes.len()]);
        for spelling in [str::to_ascii_lowercase, without_domain] {
            let known: BTreeMap<String, usize> =
                nodes.iter().enumerate().rev().map(|(at, node)| (spelling(node), at)).collect();
            for (place, host) in places.iter_mut().zip(&self.hosts).filter(|each| each.0.is_none())
            {
                let found = known.get(&spelling(host)).copied();
                *place = found.filter(|&at| !std::mem::replace(&mut is_taken[at], true));
            }
        }
        if let Some(first) = places.iter().position(Option::is_none) {
            notes.push(msg!(
                "The Slurm file lacks {0} of the job's {1}, such as {2}, so its first free nodes stand in for those.",
                places.iter().filter(|place| place.is_none()).count(),
                plural!(places.len(), "{0} host", "{0} hosts"),
                quoted(&self.hosts[first])
            ));
        }
        let mut free = (0..nodes.len()).filter(|&at| !is_taken[at]);
        Ok(places.into_iter().filter_map(|place| place.or_else(|| free.next())).collect())
    }
}

/// An IP address has no domain.
fn without_domain(name: &str) -> String {
    let short = name.split('.').next().filter(|short| short.contains(char::is_alphabetic));
    short.unwrap_or(name).to_ascii_lowercase()
}

/// The text for the key `topology` that puts a job on a Slurm file's network: `per_node` ranks on each
/// of `hosts` in turn, or on every node if there are none. Each node has `cards` cards of the scenario's
/// bandwidth, and links of `inside_rate` inside.
pub fn job_on(
    file: &str,
    hosts: &[String],
    per_node: usize,
    cards: usize,
    inside_rate: f64,
) -> Result<String> {
    let text = Text::clean("topology", file)?;
    let is_mark = |c: char| c.is_whitespace() || c.is_control() || ",[]<".contains(c);
    let hosts = Vec::from_iter(hosts.iter().map(|host| host.replace(is_mark, "_"))).join(",");
    let kept = Vec::from_iter(text.whole.lines().filter(|line| options(line).is_none())).join("\n");
    let (cards, rate) = (cards.clamp(1, MAX_CARDS), inside_rate / 1e9);
    let rate = if rate.is_finite() { format!("{rate}GB/s") } else { "inf".into() };
    let job = format!("hosts={hosts} per-node={per_node} nics={cards} local-bandwidth={rate}");
    let whole = format!("{}\n# job: {}\n", kept.trim_end(), job.trim_start_matches("hosts= "));
    match crate::formats::read_topology(&whole)?.1.hosts.is_empty() {
        true => Err(text.error(msg!("a job can only be put on a Slurm file."))),
        false => Ok(whole),
    }
}
