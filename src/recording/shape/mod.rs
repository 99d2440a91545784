//! An algorithm's own shape. It is read off the messages alone, so a user's program has one too.

mod graph;

use super::{Flight, Frame};
use crate::base::msg::Msg;
use crate::schedule::Schedule;
use graph::Graph;
use serde::Serialize;

/// More leaves than this do not fit in a row under their root, and go round it.
const MOST_IN_A_STAR: usize = 8;
/// More ranks than this stand on both sides of their servers.
const MOST_UNDER_SERVERS: usize = 6;

/// How the participants stand. A *seat* is a participant's number, plus their count in the second of two trees.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Shape {
    /// Where the seats are.
    pub form: Form,
    /// The seats that exchange messages.
    pub edges: Vec<[usize; 2]>,
    /// The seats that share a named box.
    pub groups: Vec<(Msg, Vec<usize>)>,
    /// The chunks that travel in each of two trees; empty where each participant has one seat.
    pub shares: Vec<Vec<usize>>,
}

/// An arrangement of seats.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "seats", rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Form {
    /// Each talks only to its two neighbours, listed in the direction of the first message.
    Ring(Vec<usize>),
    /// Round a circle, with messages across it.
    Circle(Vec<usize>),
    /// The first in the middle, and the rest round it.
    Star(Vec<usize>),
    /// A chain, from its root.
    Line(Vec<usize>),
    /// Trees side by side: each seat with its parent, depth first.
    Trees(Vec<(usize, Option<usize>)>),
    /// Rows from the top, with gaps where that lines up those who talk.
    Rows(Vec<Vec<Option<usize>>>),
    /// Round one face of a cube, and then round the opposite one.
    Cube(Vec<usize>),
}

struct Traffic<'a> {
    schedule: &'a Schedule,
    frames: &'a [Frame],
    graph: Graph,
}

impl Shape {
    /// The first shape that the messages of a run have, from the most particular.
    pub fn of(schedule: &Schedule, frames: &[Frame]) -> Self {
        let graph = graph_of(schedule, frames, &|_| true);
        let traffic = Traffic { schedule, frames, graph };
        let finders = [
            Traffic::two_groups,
            Traffic::two_trees,
            Traffic::levels,
            Traffic::tree,
            Traffic::servers,
            Traffic::grid,
            Traffic::ring,
        ];
        (finders.iter().find_map(|find| find(&traffic)))
            .unwrap_or_else(|| traffic.shape(Form::Circle((0..schedule.participants()).collect())))
    }
}

fn flights(frames: &[Frame]) -> impl Iterator<Item = &Flight> {
    frames.iter().flat_map(|frame| &frame.flights)
}

fn graph_of(schedule: &Schedule, frames: &[Frame], counts: &dyn Fn(&Flight) -> bool) -> Graph {
    let counted = flights(frames).filter(|flight| counts(flight));
    Graph::of(schedule.participants(), &mut counted.map(|flight| (flight.from, flight.to)))
}

/// Rows that start in one column.
fn aligned(rows: &[Vec<usize>]) -> Vec<Vec<Option<usize>>> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    rows.iter().map(|row| (0..width).map(|at| row.get(at).copied()).collect()).collect()
}

impl Traffic<'_> {
    fn shape(&self, form: Form) -> Shape {
        Shape { form, edges: self.graph.edges(), groups: Vec::new(), shares: Vec::new() }
    }

    /// Where the first messages on a tree's edges all lead, or else where they all come from.
    fn root(&self, tree: &Graph, members: &[usize], counts: &dyn Fn(&Flight) -> bool) -> usize {
        let mut firsts: Vec<[usize; 2]> = Vec::new();
        for &Flight { from, to, .. } in flights(self.frames).filter(|flight| counts(flight)) {
            let is_new = !firsts.contains(&[from, to]) && !firsts.contains(&[to, from]);
            firsts.extend((is_new && tree.peers[from].contains(&to)).then_some([from, to]));
        }
        let never = |end: usize| {
            let mut found =
                members.iter().filter(|&&one| firsts.iter().all(|ends| ends[end] != one));
            found.next().filter(|_| found.next().is_none())
        };
        let busiest = members.iter().rev().max_by_key(|&&member| tree.peers[member].len());
        never(0).or_else(|| never(1)).or(busiest).copied().unwrap_or(0)
    }

    /// An allreduce between two groups.
    fn two_groups(&self) -> Option<Shape> {
        let (first, participants) = (self.schedule.goal.first_group?, self.schedule.participants());
        let groups = [Vec::from_iter(0..first), Vec::from_iter(first..participants)];
        let inside = self.graph.keeping(&|one, other| (one < first) == (other < first));
        let walk = |group: &Vec<usize>| inside.walk(self.root(&inside, group, &|_| true));
        let form = match inside.is_forest_of(2) {
            true => Form::Trees(groups.iter().flat_map(walk).collect()),
            false => Form::Rows(aligned(&groups)),
        };
        let names = [msg!("First group"), msg!("Second group")];
        Some(Shape { groups: names.into_iter().zip(groups).collect(), ..self.shape(form) })
    }

    /// Some chunks travel in one tree, and the rest in another.
    fn two_trees(&self) -> Option<Shape> {
        // The halves of halving-doubling on four ranks do too, but its messages hold several chunks.
        if flights(self.frames).any(|flight| flight.cells.len() > 1) {
            return None;
        }
        let carries = |flight: &Flight, chunk| flight.cells.iter().any(|cell| cell.chunk == chunk);
        let (mut trees, mut shares) = (Vec::new(), Vec::<Vec<usize>>::new());
        for chunk in 0..self.schedule.split.chunks() {
            let tree = graph_of(self.schedule, self.frames, &|flight| carries(flight, chunk));
            match trees.iter().position(|known| *known == tree) {
                Some(at) => shares[at].push(chunk),
                None if tree.edges().is_empty() => {}
                None if trees.len() == 2 || !tree.is_forest_of(1) => return None,
                None => {
                    trees.push(tree);
                    shares.push(vec![chunk]);
                }
            }
        }
        if trees.len() < 2 || self.schedule.helpers > 0 {
            return None;
        }
        let everyone = Vec::from_iter(0..self.schedule.ranks);
        let (mut walks, mut edges, mut groups) = (Vec::new(), Vec::new(), Vec::new());
        for (at, name) in [msg!("First tree"), msg!("Second tree")].into_iter().enumerate() {
            let (tree, seat) = (&trees[at], |rank: usize| at * everyone.len() + rank);
            let root = self.root(tree, &everyone, &|flight| carries(flight, shares[at][0]));
            walks.extend(tree.walk(root).into_iter().map(|(rank, up)| (seat(rank), up.map(seat))));
            edges.extend(tree.edges().into_iter().map(|ends| ends.map(seat)));
            groups.push((name, everyone.iter().map(|&rank| seat(rank)).collect()));
        }
        Some(Shape { form: Form::Trees(walks), edges, groups, shares })
    }

    /// A first phase that stays within groups of ranks.
    fn levels(&self) -> Option<Shape> {
        let first = self.schedule.phase_at(0).filter(|_| self.schedule.helpers == 0)?.0.ticks;
        let groups = graph_of(self.schedule, self.frames.get(..first)?, &|_| true).parts();
        let alone = groups.iter().filter(|group| group.len() == 1).count();
        // A fold leaves pairs and single ranks, where a last node that is not full leaves one.
        let is_fold = alone > usize::from(groups.iter().any(|group| group.len() > 2));
        if is_fold || groups.len() < 2 || self.graph.parts().len() > 1 {
            return None;
        }
        let shape = self.shape(Form::Rows(aligned(&groups)));
        let named =
            groups.into_iter().enumerate().map(|(at, group)| (msg!("Group {0}", at), group));
        Some(Shape { groups: named.collect(), ..shape })
    }

    fn tree(&self) -> Option<Shape> {
        let graph = Some(&self.graph).filter(|graph| graph.is_forest_of(1))?;
        let root = self.root(graph, &Vec::from_iter(0..graph.peers.len()), &|_| true);
        let (order, children) = (graph.order_from(root), graph.peers[root].len());
        Some(self.shape(if children <= 1 && graph.peers.iter().all(|peers| peers.len() <= 2) {
            Form::Line(order)
        } else if children > MOST_IN_A_STAR && children + 1 == order.len() {
            Form::Star(order)
        } else {
            Form::Trees(graph.walk(root))
        }))
    }

    /// Helpers in rows, by their distance from the ranks.
    fn servers(&self) -> Option<Shape> {
        let ranks = self.schedule.ranks;
        let mut left = Vec::from_iter(ranks..self.schedule.participants());
        let mut rows = vec![Vec::from_iter(0..ranks)];
        while !left.is_empty() {
            let is_next =
                |&one: &usize| self.graph.peers[one].iter().any(|peer| rows[0].contains(peer));
            let (next, rest): (Vec<_>, Vec<_>) = left.into_iter().partition(is_next);
            let (row, rest) = if next.is_empty() { (rest, next) } else { (next, rest) };
            rows.insert(0, row);
            left = rest;
        }
        if rows.len() == 2 && ranks > MOST_UNDER_SERVERS {
            let upper = rows[1].drain(..ranks.div_ceil(2)).collect();
            rows.insert(0, upper);
        }
        let rows = rows.into_iter().map(|row| row.into_iter().map(Some).collect());
        (self.schedule.helpers > 0).then(|| self.shape(Form::Rows(rows.collect())))
    }

    /// The first steps stay within rows and the rest within columns. Ranks that were folded away stand outside.
    fn grid(&self) -> Option<Shape> {
        let peers = &self.graph.peers;
        let is_inner = |rank: usize| peers[rank].len() > 1;
        let inner = self.graph.keeping(&|one, other| is_inner(one) && is_inner(other));
        let rows_after = |steps: usize| {
            let counts = |flight: &Flight| is_inner(flight.from) && is_inner(flight.to);
            let mut rows = graph_of(self.schedule, &self.frames[..steps], &counts).parts();
            rows.retain(|row| is_inner(row[0]));
            rows
        };
        let is_grid = |rows: &Vec<Vec<usize>>| {
            let place = |rank| {
                let column = |row: &Vec<usize>| row.iter().position(|&each| each == rank);
                rows.iter().enumerate().find_map(|(at, row)| Some((at, column(row)?)))
            };
            let is_straight = |&[one, other]: &[usize; 2]| {
                place(one).zip(place(other)).is_some_and(|(a, b)| a.0 == b.0 || a.1 == b.1)
            };
            rows.iter().all(|row| row.len() > 1 && row.len() == rows[0].len())
                && inner.edges().iter().all(is_straight)
        };
        let splits = (1..self.frames.len()).map(rows_after).take_while(|rows| rows.len() > 1);
        let rows = (splits.filter(is_grid))
            .min_by_key(|rows| (2 * rows[0].len()).abs_diff(3 * rows.len()))?;
        if self.graph.parts().len() > 1 {
            return None;
        }
        let mut grid = aligned(&rows);
        let folded = peers.len() - rows.len() * rows[0].len();
        if folded == 0
            && rows.len() == 2
            && peers.len() == 8
            && peers.iter().all(|of| of.len() == 3)
        {
            let face =
                inner.keeping(&|one, other| rows[0].contains(&one) && rows[0].contains(&other));
            let near = face.order_from(rows[0][0]);
            let behind = |&rank: &usize| peers[rank].iter().find(|peer| rows[1].contains(peer));
            let corners: Vec<_> =
                near.iter().chain(near.iter().filter_map(behind)).copied().collect();
            return (corners.len() == 8).then(|| self.shape(Form::Cube(corners)));
        }
        for (row, at) in [(rows.last()?, rows.len()), (&rows[0], 0)] {
            let outside = |&rank: &usize| peers[rank].iter().copied().find(|&peer| !is_inner(peer));
            let outer: Vec<_> = row.iter().map(outside).collect();
            if outer.iter().any(Option::is_some) {
                grid.insert(at, outer);
            }
        }
        (grid.iter().flatten().flatten().count() == peers.len())
            .then(|| self.shape(Form::Rows(grid)))
    }

    fn ring(&self) -> Option<Shape> {
        let mut order = Some(&self.graph).filter(|graph| graph.is_cycle())?.order_from(0);
        let first = flights(self.frames).find(|flight| flight.from == 0);
        if first.is_some_and(|flight| flight.to != order[1]) {
            order[1..].reverse();
        }
        Some(self.shape(Form::Ring(order)))
    }
}
