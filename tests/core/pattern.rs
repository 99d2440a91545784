use crate::recording::{cells, recording};
use crate::support::*;
use allreduce_playground::cost::TimeModel;
use allreduce_playground::pattern::{Fate, Grain, Pattern, Spot, Trace};
use allreduce_playground::{Code, Error};

const ROOMY: (usize, usize) = (1024, 4096);

fn pattern(link: &str, room: (usize, usize), model: Option<TimeModel>) -> Result<Pattern, Error> {
    let scenario = scenario(link);
    Pattern::of(&scenario, &scenario.plan()?, room, model)
}

fn trace(link: &str, [participant, chunk, step]: [usize; 3]) -> Trace {
    let scenario = scenario(link);
    Trace::of(&scenario, &scenario.plan().unwrap(), Spot { participant, chunk, step }, None)
        .unwrap()
}

/// `(step, sender, receiver)` of the messages on one side of a trace.
fn legs(trace: &Trace, is_onward: bool) -> Vec<(usize, usize, usize)> {
    let side = trace.legs.iter().filter(|leg| leg.is_onward == is_onward);
    let mut legs: Vec<_> =
        side.map(|leg| (leg.to.step, leg.from.participant, leg.to.participant)).collect();
    legs.sort();
    legs
}

#[case]
fn the_pattern_has_the_messages_and_the_contents_of_the_stage() {
    let flawed = ["drop", "double", "misplace", "reorder"]
        .map(|flaw| format!("ranks=4&flaw={flaw}:rank=1,step=2"));
    let mut compared = 0;
    for link in
        [cases([3, 4].into_iter()), other_collectives([3].into_iter()), flawed.into()].concat()
    {
        let link = format!("{link}&bytes=96");
        let (recording, pattern) = (recording(&link), pattern(&link, ROOMY, None).unwrap());
        let flights = recording.frames.iter().enumerate().flat_map(|(tick, frame)| {
            frame.flights.iter().map(move |flight| (tick, flight.from, flight.to, flight.combines))
        });
        let arrows = pattern.arrows.iter().map(|arrow| {
            (
                arrow.ticks.0,
                arrow.ends.0 as usize,
                arrow.ends.1 as usize,
                arrow.fate == Fate::Combines,
            )
        });
        assert_eq!(Vec::from_iter(arrows), Vec::from_iter(flights), "{link}");
        for column in pattern.columns.iter().filter(|column| !column.slots.is_empty()) {
            for ((rank, chunk), cell) in cells(&recording, column.step) {
                let at = rank * pattern.chunks + chunk;
                assert_eq!(
                    column.slots[at * pattern.ranks..][..pattern.ranks],
                    cell.slots,
                    "{link}"
                );
                if !link.contains("flaw") {
                    assert_eq!(&column.chunks[at..=at] == "8", cell.complete, "{link}");
                }
                compared += 1;
            }
        }
    }
    assert!(compared > 5000);
}

#[case]
fn a_run_that_gets_stuck_shows_no_more_than_happens() {
    let stuck = pattern("ranks=4&flaw=send-first&buffered=0", ROOMY, None).unwrap();
    assert_eq!(stuck.messages, 4);
    assert!(stuck.arrows.iter().all(|arrow| arrow.fate == Fate::Unreceived));
    assert_eq!(stuck.columns.last().unwrap().slots, stuck.columns[0].slots);
}

#[case]
fn a_ring_of_256_is_bundled_into_its_diagonals() {
    let ring = pattern("ranks=256", (32, 64), None).unwrap();
    assert_eq!((ring.messages, ring.grain), (2 * 255 * 256, Grain { ranks: 8, steps: 8 }));
    assert!(ring.arrows.len() < 300, "{} arrows", ring.arrows.len());
    for arrow in ring.arrows.iter().filter(|arrow| arrow.ends.1 > arrow.ends.0) {
        let slope = f64::from(arrow.ends.1 - arrow.ends.0) / (arrow.span.1 - arrow.span.0);
        assert!((slope - 1.0).abs() < 1e-3, "{arrow:?}");
    }
    assert_eq!(ring.columns.last().unwrap().rows, "8".repeat(32));
    assert!(pattern("ranks=128&algorithm=two-shot", ROOMY, None).unwrap().arrows.len() <= 6000);
    assert_eq!(pattern("ranks=257", ROOMY, None).unwrap_err().code, Code::Limit);
    assert_eq!(pattern("algorithm=ring:segment=4B", ROOMY, None).unwrap_err().code, Code::Limit);
}

#[case]
fn in_modelled_time_it_ends_when_the_model_does_and_a_late_rank_sends_late() {
    let link = "algorithm=binomial&ranks=8&late=3:1ms";
    let timed = pattern(link, ROOMY, Some(TimeModel::Network)).unwrap();
    assert!(is_close(*timed.ends.last().unwrap(), simulated(link).seconds));
    let start_of = |rank| timed.arrows.iter().find(|arrow| arrow.ends.0 == rank).unwrap().span.0;
    assert!(start_of(1.0) < 1e-4 && start_of(3.0) >= 1e-3);
}

#[case]
fn a_result_is_traced_back_to_every_input() {
    let result = trace("algorithm=recursive-doubling&ranks=8", [5, 0, 3]);
    let expected = [(1, 0, 1), (1, 2, 3), (1, 4, 5), (1, 6, 7), (2, 3, 1), (2, 7, 5), (3, 1, 5)];
    assert_eq!((legs(&result, false), legs(&result, true)), (expected.into(), vec![]));
    assert_eq!((&*result.slots, result.reached), ("11111111", 1));
}

#[case]
fn a_partial_sum_is_traced_both_ways() {
    let partial = trace("ranks=4", [1, 0, 1]);
    assert_eq!(legs(&partial, false), [(1, 0, 1)]);
    assert_eq!(legs(&partial, true), [(2, 1, 2), (3, 2, 3), (4, 3, 0), (5, 0, 1), (6, 1, 2)]);
    assert_eq!((&*partial.slots, partial.reached), ("1100", 4));
}

#[case]
fn a_trace_shows_what_is_lost_or_doubled_and_passes_through_scratch() {
    assert_eq!(trace("ranks=4&flaw=drop:rank=0,step=1", [0, 0, 0]).reached, 0);
    assert_eq!(trace("ranks=4&flaw=double:rank=0,step=1", [1, 0, 1]).slots, "2100");
    for link in cases([5].into_iter()).iter().filter(|link| !link.contains("intercomm")) {
        assert_eq!(trace(&format!("{link}&bytes=96"), [2, 0, 0]).reached, 5, "{link}");
    }
}

#[case]
fn a_chunk_that_is_not_there_gives_the_nearest() {
    let nearest = trace("ranks=4", [99, 99, 99]).spot;
    assert_eq!(nearest, Spot { participant: 3, chunk: 3, step: 6 });
}

#[case]
fn bundled_steps_still_end_on_the_ranks_rows() {
    let chain = pattern("algorithm=chain&ranks=5", (32, 24), Some(TimeModel::Network)).unwrap();
    assert!(chain.grain.ranks == 1 && chain.grain.steps > 1);
    assert!(chain.arrows.iter().all(|arrow| arrow.ends.1.fract() == 0.0));
}
