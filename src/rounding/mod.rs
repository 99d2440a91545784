//! How the order of addition shows in floats: one element's summation tree under each algorithm.

use crate::algorithms::{ALGORITHMS, Plan, Setup, choose};
use crate::base::error::{Error, Result};
use crate::base::msg::StaticMsg;
use crate::data::{Block, Dtype, Op, combine};
use crate::execute::{COMBINE, Checker, Divide, Job, RunOptions, rank_of};
use crate::recording::Recording;
use crate::scenario::Scenario;
use serde::Serialize;

/// An input, or the combination of two earlier nodes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "SumNode"))]
pub struct Node {
    /// Its value.
    pub value: String,
    /// The rank, for an input.
    pub rank: Option<usize>,
    /// The positions of its left and right operands, for a combination.
    pub operands: Option<[usize; 2]>,
    /// Whether this addition had to round.
    pub rounded: bool,
}

/// What one algorithm makes of the element.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Summation {
    /// The algorithm, as a scenario writes it.
    pub algorithm: String,
    /// Its name for people.
    pub title: StaticMsg,
    /// The tree of the first rank that gets the element; the root is last.
    pub tree: Vec<Node>,
    /// Each different result among the ranks, that rank's first.
    pub results: Vec<String>,
    /// That rank's result less the exact one, for a sum or a mean.
    pub error: Option<f64>,
}

/// One element under the scenario's algorithm and under the others that reach its goal.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Rounding {
    /// The element's position.
    pub element: u64,
    /// The number of elements.
    pub elements: u64,
    /// The sum or mean without rounding, to the nearest f64.
    pub exact: Option<f64>,
    /// The scenario's algorithm first.
    pub summations: Vec<Summation>,
}

impl Rounding {
    /// Follows one element of a scenario that is small enough for the stage.
    pub fn of(scenario: &Scenario, element: u64) -> Result<Self> {
        let job = Job::new(
            Setup { buffered: None, ..scenario.setup.clone() },
            scenario.run.clone(),
            None,
        )?;
        Recording::check_limits(&job)?;
        let (elements, goal) = (job.layout.elements(), job.plan.schedule.goal);
        if !goal.collective.reduces() || scenario.op == Op::Concat {
            return Err(Error::conflict(
                "op",
                msg!("no numbers are combined here, so nothing is rounded."),
            ));
        }
        if element >= elements {
            return Err(Error::invalid(
                "element",
                msg!(
                    "a rank has only {0}, counted from 0.",
                    plural!(elements, "{0} element", "{0} elements")
                ),
            ));
        }
        let mut own = job.setup.clone();
        own.workload.count = Some(elements);
        let run = RunOptions { inputs: Some(job.inputs.clone()), ..job.options.clone() };
        let others = ALGORITHMS.iter().filter(|other| other.name != own.algorithm.name);
        let staged = others
            .filter_map(|other| choose(&format!("{}:{}", other.name, other.for_the_stage)).ok());
        let others = staged.map(|(algorithm, options)| Setup {
            has_few_segments: true,
            ..own.with_algorithm(algorithm, options)
        });
        let rivals =
            others.filter(|rival| Plan::of(rival).is_ok_and(|plan| plan.schedule.goal == goal));
        let summations = [own.clone()]
            .into_iter()
            .chain(rivals)
            .filter_map(|each| summation(Job::new(each, run.clone(), None).ok()?, element));
        let exact =
            addends(&job, 0, element).map(|inputs| job.checker().compare(&inputs, 0.0).exact);
        Ok(Self { element, elements, exact, summations: summations.collect() })
    }
}

fn input(job: &Job, rank: usize, element: u64) -> Block {
    let mut block = Block::zeroed(job.setup.dtype.bytes());
    job.inputs.fill(job.setup.dtype, rank, element as usize, &mut block);
    block
}

/// The inputs of a sum or mean at `rank`.
fn addends(job: &Job, rank: usize, element: u64) -> Option<Vec<f64>> {
    let sources = job.plan.schedule.goal.wanted(rank, 0).sources;
    let inputs = sources.flat_map(|source| job.setup.dtype.widened(&input(job, source, element)));
    matches!(job.setup.op, Op::Sum | Op::Mean).then(|| inputs.collect())
}

fn summation(job: Job, element: u64) -> Option<Summation> {
    let (traced, goal) = (job.traced(false), job.plan.schedule.goal);
    let chunk = job.chunk_of_each_element()[element as usize] as usize;
    let mut holders = (0..goal.ranks)
        .filter(|&rank| goal.output_blocks(rank).contains(&job.plan.schedule.block_of(chunk)));
    let first = holders.next()?;
    let evaluate =
        |rank: usize| evaluate(&job, &traced.ranks()[rank].memory().history(chunk), rank, element);
    let (tree, result) = evaluate(first)?;
    let mut results = job.setup.dtype.texts(&result);
    for (_, other) in
        holders.filter(|&rank| goal.twin(rank) == goal.twin(first)).filter_map(evaluate)
    {
        results
            .extend(job.setup.dtype.texts(&other).into_iter().find(|text| !results.contains(text)));
    }
    let error = addends(&job, first, element)
        .map(|inputs| job.checker().compare(&inputs, job.setup.dtype.widened(&result)[0]).error);
    Some(Summation {
        algorithm: job.setup.spelled(),
        title: job.setup.algorithm.title,
        tree,
        results,
        error,
    })
}

/// Replays a chunk's history on one element, with the kernels that a run uses.
fn evaluate(job: &Job, history: &[u32], rank: usize, element: u64) -> Option<(Vec<Node>, Block)> {
    let (dtype, op) = (job.setup.dtype, job.setup.op);
    let (mut nodes, mut stack) = (Vec::new(), Vec::<(usize, Block)>::new());
    let mut adder = Checker::new(Dtype::F64, Op::Sum, Divide::After);
    for &word in history {
        let (value, rank, operands, rounded) = if word == COMBINE {
            let ((right_at, right), (left_at, left)) = (stack.pop()?, stack.pop()?);
            let mut value = left.clone();
            combine(dtype, op, &mut value, &right);
            let [left, right, sum] = [&left, &right, &value].map(|block| dtype.widened(block)[0]);
            let adds_floats = matches!(op, Op::Sum | Op::Mean)
                && dtype.is_float()
                && left.is_finite()
                && right.is_finite();
            (
                value,
                None,
                Some([left_at, right_at]),
                adds_floats && adder.compare(&[left, right], sum).error != 0.0,
            )
        } else {
            let source = rank_of(word) as usize;
            let mut value = input(job, source, element);
            job.divide_before(source, &mut value);
            (value, Some(source), None, false)
        };
        nodes.push(Node { value: dtype.texts(&value).concat(), rank, operands, rounded });
        stack.push((nodes.len() - 1, value));
    }
    let (_, mut result) = stack.pop()?;
    job.divide_after(rank, &mut result);
    Some((nodes, result))
}
