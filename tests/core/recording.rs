use crate::support::*;
use allreduce_playground::recording::{Cell, Recording};
use std::collections::BTreeMap;

pub fn recording(link: &str) -> Recording {
    recording_of(&scenario(link))
}

pub fn recording_of(scenario: &allreduce_playground::Scenario) -> Recording {
    let job = scenario.job().unwrap();
    let group = job.run_here(true).unwrap();
    let logs: Vec<_> = group.ranks().iter().map(|rank| rank.log().to_vec()).collect();
    let outputs: Vec<_> = group.ranks()[..job.setup.ranks]
        .iter()
        .map(|rank| (*rank.memory().output(&job, rank.id())).into())
        .collect();
    Recording::of(&job, &logs, &outputs).unwrap()
}

/// The ranks' data cells after some steps, by rank and chunk.
pub fn cells(recording: &Recording, steps: usize) -> BTreeMap<(usize, usize), &Cell> {
    let changes = recording
        .start
        .iter()
        .chain(recording.frames[..steps].iter().flat_map(|frame| &frame.changes));
    let data = changes.filter(|change| change.buffer == 0 && change.participant < recording.ranks);
    data.map(|change| ((change.participant, change.cell.chunk), &change.cell)).collect()
}

#[case]
fn after_reduce_scatter_rank_r_owns_chunk_r_plus_one() {
    let recording = recording("ranks=4");
    assert_eq!(
        recording.frames.iter().map(|frame| frame.phase.to_string()).collect::<Vec<_>>(),
        [["reduce-scatter"; 3], ["allgather"; 3]].concat()
    );
    let complete: Vec<_> = cells(&recording, 3)
        .into_iter()
        .filter(|(_, cell)| cell.complete)
        .map(|(place, _)| place)
        .collect();
    assert_eq!(complete, [(0, 1), (1, 2), (2, 3), (3, 0)]);
    assert_eq!(recording.frames[0].sent, [16 << 20; 4]);
}

#[case]
fn the_slots_of_a_cell_agree_with_the_digits_of_its_value() {
    for link in cases(2..=7) {
        let recording = recording(&format!("{link}&dtype=i64&inputs=digits&count=1&bytes=64"));
        let carried = recording
            .frames
            .iter()
            .flat_map(|frame| &frame.flights)
            .flat_map(|flight| &flight.cells);
        for cell in carried.chain(
            recording.frames.iter().flat_map(|frame| &frame.changes).map(|change| &change.cell),
        ) {
            let spelled: String = cell.slots.chars().rev().collect();
            assert_eq!(cell.values[0].parse::<u64>(), spelled.parse(), "{link}");
        }
    }
}

#[case]
fn every_recording_has_captions_and_ends_complete() {
    let links = cases([1, 2, 5, 8, 32].into_iter())
        .into_iter()
        .chain(other_collectives([1, 2, 5, 8].into_iter()));
    for link in links.filter(|link| Recording::check_limits(&scenario(link).job().unwrap()).is_ok())
    {
        let recording = recording(&link);
        assert!(
            recording.frames.iter().all(|frame| frame.caption.to_string().ends_with('.')),
            "{link}"
        );
        let (schedule, last) = (
            scenario(&link).job().unwrap().plan.schedule,
            cells(&recording, recording.frames.len()),
        );
        let mut outputs = (0..recording.ranks).flat_map(|rank| {
            schedule.chunks_of(schedule.goal.output_blocks(rank)).map(move |chunk| (rank, chunk))
        });
        assert!(outputs.all(|place| last[&place].complete), "{link}");
    }
}

#[case]
fn a_chunk_is_not_complete_while_it_is_only_passing_through() {
    // After one step rank 0 holds rank 3's data in chunk 3, but it is on its way to rank 2.
    let recording = recording("collective=alltoall&algorithm=bruck");
    let cell = cells(&recording, 1)[&(0, 3)];
    assert_eq!((cell.slots.as_str(), cell.complete), ("0001", false));
}

#[case]
fn captions_own_up_to_chunks_without_elements() {
    assert!(
        recording("count=1").frames[1]
            .caption
            .to_string()
            .ends_with(". Chunks without elements are not sent.")
    );
    assert_eq!(
        recording("algorithm=chain:segments=8&count=1").frames[0].caption.to_string(),
        "nothing moves in this step."
    );
}

#[case]
fn a_run_that_is_stuck_ends_there_and_says_who_waits() {
    let job = scenario("ranks=3&flaw=send-first&buffered=0").job().unwrap();
    let group = job.traced(true);
    let logs: Vec<_> = group.ranks().iter().map(|rank| rank.log().to_vec()).collect();
    let frames = Recording::of(&job, &logs, &[]).unwrap().frames;
    assert_eq!(
        Vec::from_iter(frames.iter().map(|frame| frame.caption.to_string())),
        [
            "the run stops here: rank 0 waits for rank 1, rank 1 waits for rank 2, rank 2 waits for rank 0."
        ]
    );
}
