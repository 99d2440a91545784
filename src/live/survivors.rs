use crate::data::{Block, Inputs};
use crate::error::{Error, Result};
use crate::execute::Job;
use crate::topology::Placement;

/// Generated inputs of more values than this are generated anew, rather than written out.
const MOST_WRITTEN: u64 = 2048;

/// The changes that take a rank out of a job's scenario: a key's new text, or none to remove it.
/// The others keep their ids and their data.
pub fn without(job: &Job, lost: usize) -> Result<Vec<(&'static str, Option<String>)>> {
    let (scenario, dtype) = (&job.scenario, job.scenario.dtype);
    if lost >= scenario.ranks || scenario.ranks == 1 {
        return Err(Error::conflict(
            "rank",
            format!(
                "the ranks that can be left out are 0 to {}, and one must remain.",
                scenario.ranks - 1
            ),
        ));
    }
    let each = |separator: &str, text: &dyn Fn(usize) -> String| {
        (0..scenario.ranks)
            .filter(|&rank| rank != lost)
            .map(text)
            .collect::<Vec<_>>()
            .join(separator)
    };
    let root =
        if scenario.root == lost { 0 } else { scenario.root - usize::from(scenario.root > lost) };
    let mut changes = vec![
        (
            "ids",
            Some(each(",", &|rank| {
                scenario.ids.as_ref().map_or(rank.to_string(), |ids| ids[rank].clone())
            })),
        ),
        ("root", (root > 0).then(|| root.to_string())),
    ];
    changes.extend(["ranks", "fault", "flaw", "slow", "cut", "late"].map(|key| (key, None)));
    if matches!(scenario.placement, Placement::Listed(_)) {
        changes.push(("placement", None));
    }
    let (count, has_rows) = (job.layout.elements(), matches!(job.inputs, Inputs::Rows(_)));
    // A collective that has a block for each rank needs rows of a new length.
    if has_rows
        || (job.plan.schedule.goal.blocks() == 1
            && (1..=MOST_WRITTEN).contains(&(count * scenario.ranks as u64)))
    {
        let row = |rank| {
            let mut block = Block::zeroed(job.layout.bytes() as usize);
            job.inputs.fill(dtype, rank, 0, &mut block);
            format!("[{}]", dtype.texts(&block).join(","))
        };
        changes.extend([
            ("inputs", Some(format!("[{}]", each(",", &row)))),
            ("bytes", Some(scenario.bytes().to_string())),
        ]);
    }
    Ok(changes)
}
