//! What the readers make of schedules that no built-in algorithm has.

use crate::support::*;
use allreduce_playground::Code;
use allreduce_playground::algorithms::Plan;
use allreduce_playground::base::Hardware;
use allreduce_playground::cost::follow;
use allreduce_playground::execute::Job;
use allreduce_playground::proof::{Kind, prove_program};
use allreduce_playground::schedule::{Buffer, Merge, Phase, Schedule, Span, Split, Step};

const ONE_SECOND_A_MESSAGE: Hardware =
    Hardware { alpha: 1.0, bandwidth: f64::INFINITY, gamma: 0.0 };

/// Two ranks that hold 1 and 10, running some lanes in place of an algorithm.
fn job(lanes: Vec<Vec<Phase>>) -> Job {
    let mut job = scenario("algorithm=naive&inputs=1;10").job().unwrap();
    job.plan.schedule = Schedule { lanes, ..Schedule::new(2, Split::WHOLE, vec![]) };
    job
}

fn steps(ticks: usize, program: fn(usize, usize, &mut Step)) -> Vec<Phase> {
    vec![Phase::new(allreduce_playground::msg!("test"), ticks, 0, program)]
}

fn results(job: &Job) -> Vec<String> {
    let group = job.run_here(false).unwrap();
    group
        .ranks()
        .iter()
        .flat_map(|rank| job.setup.dtype.texts(&rank.memory().output(job, rank.id())))
        .collect()
}

fn seconds(job: &Job) -> f64 {
    follow(&job.plan.schedule, &job.layout, ONE_SECOND_A_MESSAGE).unwrap().seconds
}

#[case]
fn every_schedule_knows_its_number_of_messages() {
    for link in cases(1..=13).into_iter().chain(other_collectives(1..=13)) {
        let scenario = scenario(&link);
        let plan = Plan::of(&scenario).unwrap();
        let (schedule, layout) = (&plan.schedule, plan.layout(&scenario, scenario.elements));
        let lanes = (0..schedule.participants())
            .flat_map(|who| (0..schedule.lanes.len()).map(move |lane| (who, lane)));
        let sends: usize = lanes
            .flat_map(|(who, lane)| schedule.steps(&layout, who, lane))
            .map(|step| step.sends.len())
            .sum();
        assert_eq!(schedule.messages(), sends as u64, "{link}");
    }
}

#[case]
fn an_even_split_covers_the_vector_without_running_over() {
    assert_eq!([0, 1, 2, 3, 4].map(|chunk| Split::Even(4).start(5, chunk)), [0, 2, 3, 4, 5]);
    assert_eq!([0, 1, 2, 3, 4].map(|chunk| Split::Even(4).start(1, chunk)), [0, 1, 1, 1, 1]);
}

#[case]
fn sending_before_receiving_works_because_sends_are_buffered() {
    let job = job(vec![steps(2, |rank, tick, step| match tick {
        0 => step.send(1 - rank, Span::whole()),
        _ => step.receive(1 - rank, Span::whole(), Merge::Append),
    })]);
    assert_eq!(results(&job), ["11", "11"]);
    assert_eq!(seconds(&job), 1.0);
}

#[case]
fn receiving_before_sending_is_a_deadlock_and_not_a_hang() {
    let job = job(vec![steps(2, |rank, tick, step| match tick {
        0 => step.receive(1 - rank, Span::whole(), Merge::Append),
        _ => step.send(1 - rank, Span::whole()),
    })]);
    assert_eq!(job.run_here(false).err().map(|error| error.code), Some(Code::Deadlock));
    assert_eq!(
        follow(&job.plan.schedule, &job.layout, ONE_SECOND_A_MESSAGE).unwrap_err().code,
        Code::Deadlock
    );
}

#[case]
fn a_step_waits_for_another_lane() {
    let adds_when_it_has_come = steps(1, |_, _, step| {
        step.after.push((1, 0));
        step.local(Span::whole().of(Buffer::SCRATCH), Span::whole(), Merge::Append);
    });
    let swaps = steps(1, |rank, _, step| {
        step.send(1 - rank, Span::whole());
        step.receive(1 - rank, Span::whole().of(Buffer::SCRATCH), Merge::Overwrite);
    });
    let job = job(vec![adds_when_it_has_come, swaps]);
    assert_eq!(results(&job), ["11", "11"]);
    assert_eq!(seconds(&job), 1.0);
    assert_eq!(problems(&job), []);
}

fn problems(job: &Job) -> Vec<Kind> {
    prove_program(job.program()).unwrap().problems.iter().map(|problem| problem.kind).collect()
}

#[case]
fn lanes_race_unless_a_message_orders_them() {
    let lanes = |other: fn(usize, usize, &mut Step)| {
        // Rank 0 sends its input in one lane, and overwrites it with the sum in the other.
        let there = steps(1, |rank, _, step| match rank {
            0 => step.send(1, Span::whole()),
            _ => step.receive(0, Span::whole(), Merge::Prepend),
        });
        job(vec![there, steps(1, other)])
    };
    let back_once_it_has_come = |rank, _, step: &mut Step| match rank {
        0 => step.receive(1, Span::whole(), Merge::Overwrite),
        _ => {
            step.after.push((0, 0));
            step.send(0, Span::whole());
        }
    };
    let back_at_once = |rank, _, step: &mut Step| match rank {
        0 => step.receive(1, Span::whole(), Merge::Overwrite),
        _ => step.send(0, Span::whole()),
    };
    assert_eq!(problems(&lanes(back_once_it_has_come)), []);
    assert_eq!(problems(&lanes(back_at_once))[..2], [Kind::Race; 2]);
}

#[case]
fn lanes_share_the_ports() {
    let one_way = || {
        steps(1, |rank, _, step| match rank {
            0 => step.send(1, Span::whole()),
            _ => step.receive(0, Span::whole(), Merge::Append),
        })
    };
    assert_eq!(seconds(&job(vec![one_way(), one_way(), one_way()])), 3.0);
}
