//! The grid of a run that is too large for the stage: how much of its goal each chunk has gathered.

use crate::algorithms::Plan;
use crate::algorithms::Setup;
use crate::base::error::{Code, Error, Result};
use crate::base::table::{Queues, key};
use crate::network::{Progress, check_flows};
use crate::schedule::{Merge, Source, Span, Step};
use serde::Serialize;

const MOST_ROWS: usize = 64;
const MOST_COLUMNS: usize = 64;
const MOST_FRAMES: usize = 256;
/// The shade of a chunk that has all its inputs. Any input at all gives at least 1.
const FULL: usize = 8;

/// Ranks by chunks, at some steps.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Overview {
    /// The ranks in a row, of which it shows the one that has gathered least.
    pub ranks_per_row: usize,
    /// The number of chunks.
    pub chunks: usize,
    /// The chunk that each column shows.
    pub columns: Vec<usize>,
    /// The steps that are done in each frame.
    pub steps: Vec<usize>,
    /// Each frame, row after row, with a digit for each cell: from 0 for no inputs to 8 for all.
    pub frames: Vec<String>,
}

/// How many inputs each participant has in each buffer's shown chunks.
struct Counts {
    columns: Vec<usize>,
    participants: usize,
    counts: Vec<u16>,
}

impl Counts {
    /// Visits the count of each shown chunk in a span.
    fn visit(&mut self, participant: usize, span: &Span, visit: &mut dyn FnMut(usize, &mut u16)) {
        let (width, mut offset) = (self.columns.len(), 0);
        for (buffer, range) in span.pieces() {
            let row = (buffer.0 * self.participants + participant) * width;
            self.counts.resize(self.counts.len().max(row + width), 0);
            let first = self.columns.partition_point(|&chunk| chunk < range.start);
            for column in (first..width).take_while(|&column| self.columns[column] < range.end) {
                visit(offset + self.columns[column] - range.start, &mut self.counts[row + column]);
            }
            offset += range.len();
        }
    }

    /// `(position in the span, count)` for each shown chunk.
    fn read(&mut self, participant: usize, span: &Span) -> Vec<(usize, u16)> {
        let mut carried = Vec::new();
        self.visit(participant, span, &mut |position, count| carried.push((position, *count)));
        carried
    }

    fn write(&mut self, participant: usize, span: &Span, merge: Merge, carried: &[(usize, u16)]) {
        let mut next = 0;
        self.visit(participant, span, &mut |position, count| {
            // Only a schedule that moves chunks about, and so never sums them, brings one that is not shown.
            let incoming =
                carried.get(next).filter(|(at, _)| *at == position).map_or(1, |&(_, count)| count);
            *count =
                if merge == Merge::Overwrite { incoming } else { count.saturating_add(incoming) };
            next += 1;
        });
    }
}

impl Overview {
    /// Follows a scenario's schedule tick by tick.
    pub fn of(setup: &Setup, progress: Progress) -> Result<Self> {
        let plan = Plan::of(setup)?;
        let (schedule, layout) = (
            &plan.schedule,
            plan.layout(setup, plan.proved_layout(setup).elements().max(setup.elements)),
        );
        schedule.check_limits(msg!("the grid"))?;
        check_flows(schedule)?;
        let (chunks, participants, ticks) =
            (layout.split.chunks(), schedule.participants(), schedule.ticks());
        let filled = chunks.min(layout.slices.min(u32::MAX.into()) as usize).max(1);
        let columns = Vec::from_iter((0..filled).step_by(filled.div_ceil(MOST_COLUMNS)));
        let mut counts = Counts {
            columns: columns.clone(),
            participants,
            counts: vec![0; participants * columns.len()],
        };
        for rank in 0..schedule.ranks {
            let input = Span::chunks(schedule.chunks_of(schedule.goal.input_blocks(rank)));
            counts.visit(rank, &input, &mut |_, count| *count = 1);
        }
        let mut overview = Self {
            ranks_per_row: schedule.ranks.div_ceil(MOST_ROWS),
            chunks,
            columns,
            steps: Vec::new(),
            frames: Vec::new(),
        };
        overview.add_frame(&plan, &counts, 0);
        let mut steps = vec![Step::default(); participants * schedule.lanes.len()];
        // Only the messages that carry a shown chunk.
        let mut mail = Queues::default();
        for tick in 0..ticks {
            for (index, step) in steps.iter_mut().enumerate() {
                let own = index / schedule.lanes.len();
                schedule.step_at(&layout, (own, index % schedule.lanes.len()), tick, step);
                for send in &step.sends {
                    let carried = counts.read(own, &send.span);
                    if !carried.is_empty() {
                        mail.push(key(own, send.to, send.tag), carried);
                    }
                }
            }
            for (index, step) in steps.iter().enumerate() {
                let own = index / schedule.lanes.len();
                for write in &step.writes {
                    let mut is_shown = false;
                    counts.visit(own, &write.span, &mut |_, _| is_shown = true);
                    let carried = match write.source {
                        _ if !is_shown => continue,
                        Source::Local(ref span) => counts.read(own, span),
                        Source::Message { from, tag } => {
                            mail.pop(key(from, own, tag)).unwrap_or_default()
                        }
                    };
                    counts.write(own, &write.span, write.merge, &carried);
                }
            }
            if (tick + 1) % ticks.div_ceil(MOST_FRAMES) == 0 || tick + 1 == ticks {
                overview.add_frame(&plan, &counts, tick + 1);
            }
            if !progress((tick + 1) as f64 / ticks as f64) {
                return Err(Error::failed(Code::Cancelled, msg!("It was cancelled.")));
            }
        }
        Ok(overview)
    }

    fn add_frame(&mut self, plan: &Plan, counts: &Counts, steps: usize) {
        let (ranks, width) = (plan.schedule.ranks, self.columns.len());
        let mut shades = vec![b'0' + FULL as u8; ranks.div_ceil(self.ranks_per_row) * width];
        for rank in 0..ranks {
            let (wanted, row) =
                (plan.schedule.goal.inputs_of(rank), rank / self.ranks_per_row * width);
            for (shade, &count) in
                shades[row..row + width].iter_mut().zip(&counts.counts[rank * width..])
            {
                let eighths =
                    (usize::from(count) * FULL / wanted).clamp(usize::from(count > 0), FULL);
                *shade = (*shade).min(b'0' + eighths as u8);
            }
        }
        self.steps.push(steps);
        self.frames.push(String::from_utf8(shades).unwrap_or_default());
    }
}
