use crate::recording::{recording, recording_of};
use crate::support::*;
use allreduce_playground::recording::{Form, Recording, Shape};
use allreduce_playground::scenario::{Defaults, Prepared};
use allreduce_playground::{Scenario, api};

fn shape(link: &str) -> Shape {
    recording(&format!("{link}&bytes=1KiB")).shape
}

fn rows(link: &str) -> Vec<Vec<i32>> {
    let Form::Rows(rows) = shape(link).form else { panic!("{link} is not in rows") };
    let seat = |seat: &Option<usize>| seat.map_or(-1, |seat| seat as i32);
    rows.iter().map(|row| row.iter().map(seat).collect()).collect()
}

/// Each seat's parent, with -1 for a root.
fn parents(link: &str) -> Vec<i32> {
    let Form::Trees(mut walk) = shape(link).form else { panic!("{link} is no tree") };
    walk.sort();
    walk.iter().map(|(_, parent)| parent.map_or(-1, |parent| parent as i32)).collect()
}

fn on_the_page(link: &str, defaults: Defaults) -> Recording {
    let pairs = link.split('&').filter_map(|pair| pair.split_once('='));
    let read = Prepared::read(pairs.map(|(key, text)| (key.into(), text.into())).collect());
    recording_of(&Prepared { defaults, ..read.unwrap() }.scenario().unwrap())
}

#[case]
fn trees_hang_from_the_rank_that_gets_the_sum() {
    assert_eq!(parents("algorithm=binomial&ranks=8"), [-1, 0, 0, 2, 0, 4, 4, 6]);
    assert_eq!(parents("algorithm=binomial&ranks=4&root=2&collective=broadcast"), [2, 0, -1, 2]);
    assert_eq!(parents("algorithm=tree:arity=3&ids=40,7,12,9,55"), [-1, 0, 0, 0, 1]);
    assert_eq!(parents("algorithm=tree&ranks=3"), [-1, 0, 0]);
    assert_eq!(parents("algorithm=parameter-server&ranks=3"), [3, 3, 3, -1]);
    assert_eq!(shape("algorithm=chain&ranks=4&root=1").form, Form::Line(vec![1, 2, 3, 0]));
    assert!(
        matches!(shape("algorithm=naive&ranks=12&root=5").form, Form::Star(seats) if seats[0] == 5)
    );
}

#[case]
fn the_double_binary_tree_is_two_trees_with_half_the_chunks_each() {
    let link = "algorithm=double-binary-tree:segments=2&ranks=8";
    assert_eq!(parents(link), [-1, 2, 4, 2, 0, 6, 4, 6, 9, 11, 9, 15, 13, 11, 13, -1]);
    assert_eq!(shape(link).shares, [[0, 1], [2, 3]]);
}

#[case]
fn rings_run_in_the_direction_of_their_messages() {
    assert_eq!(shape("ranks=5").form, Form::Ring(vec![0, 1, 2, 3, 4]));
    assert_eq!(shape("ranks=4&algorithm=ring:direction=down").form, Form::Ring(vec![0, 3, 2, 1]));
    assert_eq!(shape("ranks=5&algorithm=one-shot").form, Form::Circle(vec![0, 1, 2, 3, 4]));
}

#[case]
fn levels_servers_and_groups_stand_apart() {
    assert_eq!(rows("algorithm=hierarchical:per-node=3&ranks=6"), [[0, 1, 2], [3, 4, 5]]);
    assert_eq!(shape("algorithm=hierarchical:per-node=4,form=leader&ranks=12").groups.len(), 3);
    assert_eq!(rows("algorithm=parameter-server:servers=2&ranks=3"), [vec![3, 4], vec![0, 1, 2]]);
    let groups = shape("algorithm=intercomm-serial&ranks=6").groups;
    assert_eq!(Vec::from_iter(groups.into_iter().map(|(_, seats)| seats)), [[0, 1, 2], [3, 4, 5]]);
}

#[case]
fn doubling_is_a_square_or_a_cube_with_folded_ranks_outside() {
    assert_eq!(rows("algorithm=recursive-doubling&ranks=4"), [[0, 1], [2, 3]]);
    assert_eq!(
        shape("algorithm=halving-doubling&ranks=8").form,
        Form::Cube(vec![0, 1, 3, 2, 4, 5, 7, 6])
    );
    assert_eq!(rows("algorithm=recursive-doubling&ranks=6"), [[0, 2], [1, 3], [4, 5]]);
}

#[case]
fn every_participant_has_one_seat_in_each_tree_and_every_message_an_edge() {
    for link in [cases([1, 2, 3, 4, 6, 9].into_iter()), other_collectives([4].into_iter())].concat()
    {
        let Recording { shape, buffers, frames, .. } = recording(&format!("{link}&bytes=96"));
        let mut seats = match shape.form {
            Form::Trees(walk) => walk.into_iter().map(|(seat, _)| seat).collect(),
            Form::Rows(rows) => rows.into_iter().flatten().flatten().collect(),
            Form::Ring(seats)
            | Form::Circle(seats)
            | Form::Star(seats)
            | Form::Line(seats)
            | Form::Cube(seats) => seats,
        };
        seats.sort();
        let has_two_trees = link.contains("double-binary-tree") || link.contains("nccl");
        assert!(shape.shares.is_empty() || has_two_trees, "{link}");
        assert_eq!(seats, Vec::from_iter(0..buffers.len() * shape.shares.len().max(1)), "{link}");
        for flight in frames.iter().flat_map(|frame| &frame.flights) {
            let ends = [flight.from.min(flight.to), flight.from.max(flight.to)];
            assert!(
                shape.edges.iter().any(|edge| edge.map(|seat| seat % buffers.len()) == ends),
                "{link}"
            );
        }
    }
}

#[case]
fn a_schedule_file_has_the_shape_of_the_algorithm_that_it_spells_out() {
    for name in ["binomial", "ring", "recursive-doubling", "double-binary-tree:segments=2"] {
        let link = format!("algorithm={name}&ranks=8");
        let text = api::export("json", &scenario(&link)).unwrap();
        let written = recording_of(&Scenario::parse([("schedule", &*text)]).unwrap());
        assert_eq!(written.shape, recording(&link).shape, "{name}");
    }
}

#[case]
fn the_page_adds_small_whole_numbers_where_digits_do_not_fit() {
    let first_output = |link| on_the_page(link, Defaults::Page).outputs[0][0].clone();
    assert_eq!(first_output("ranks=4"), "1111");
    assert_eq!(first_output("ranks=8"), "36");
    assert_eq!(first_output("ranks=12&dtype=f64"), "51");
    assert_eq!(first_output("ranks=32&dtype=bf16"), "150");
    assert_eq!(first_output("ranks=32&dtype=u8&op=prod"), "120");
    assert_eq!(recording("ranks=8&inputs=small").outputs[0][0], "36");
    assert_eq!(
        recording("ranks=8").outputs,
        on_the_page("ranks=8&inputs=random", Defaults::Page).outputs
    );
}

#[case]
fn the_stage_has_few_segments_unless_they_are_given() {
    let chunks = |link| {
        let recording = on_the_page(link, Defaults::Stage);
        (recording.chunk_elements.len(), recording.costed_chunks)
    };
    let full = recording("algorithm=double-binary-tree&ranks=8").chunk_elements.len();
    assert!(full > 40);
    assert_eq!(chunks("algorithm=double-binary-tree&ranks=8"), (4, full));
    assert_eq!(chunks("algorithm=chain:segments=9&ranks=8"), (9, 9));
    assert_eq!(chunks("algorithm=chain&bytes=4KiB"), (1, 1));
    assert_eq!(chunks("collective=broadcast&algorithm=ring&ranks=8").0, 4);
    assert_eq!(chunks("ranks=8"), (8, 8));
}
