//! One element of a result against the exact one: what its inputs give without rounding or overflow.

use super::Divide;
use crate::data::exact::{Product, Sum, normalised};
use crate::data::{Dtype, Element, Op, with_element};
use serde::Serialize;

/// How a result compares with the exact one, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Verdict {
    /// It is the exact result.
    Equal,
    /// It is off by the rounding that is to be expected, or is an integer mean without its fraction.
    Rounded,
    /// Under `concat`, every rank once but not in rank order.
    Reordered,
    /// Rounding swallowed inputs: it is off by as much as whole inputs, and by a unit in the last place or more.
    Lossy,
    /// It is NaN because the inputs have no result: one is NaN, or infinities cancel.
    Nan,
    /// It, or a partial result, overflowed, underflowed or wrapped around.
    OutOfRange,
    /// Wrong: no order of operations gives it.
    Differs,
}

/// Sums of inputs above `HUGE` are taken at this scale, at which they cannot overflow.
const SMALLER: f64 = 1.0 / 4096.0;
const HUGE: f64 = f64::MAX * SMALLER;

/// Judges sums, means and products in one type.
pub struct Checker {
    dtype: Dtype,
    op: Op,
    divide: Divide,
    roundoff: f64,
    tiniest: f64,
    largest: f64,
    sum: Sum,
}

/// A sum or mean, and a result less it. Each is rounded once or twice, and the error is 0 only if there is none.
pub struct Comparison {
    pub exact: f64,
    pub error: f64,
}

impl Checker {
    pub fn new(dtype: Dtype, op: Op, divide: Divide) -> Self {
        let (roundoff, tiniest, largest) =
            with_element!(dtype, T => (T::ROUNDOFF, T::TINIEST, T::LARGEST));
        Self { dtype, op, divide, roundoff, tiniest, largest, sum: Sum::default() }
    }

    fn divisor(&self, inputs: usize) -> usize {
        if self.op == Op::Mean { inputs } else { 1 }
    }

    /// `output` against the sum or mean of `inputs`.
    pub fn compare(&mut self, inputs: &[f64], output: f64) -> Comparison {
        let is_huge = inputs.iter().any(|input| input.abs() > HUGE);
        let (scale, divisor) = (if is_huge { SMALLER } else { 1.0 }, self.divisor(inputs.len()));
        self.sum.clear();
        inputs.iter().for_each(|input| self.sum.add(input * scale));
        let total = self.sum.value();
        // The output once for each input that it was divided by, so that the difference is exact too.
        (0..divisor).for_each(|_| self.sum.add(-output * scale));
        let (excess, share) = (0.0 - self.sum.value(), divisor as f64 * scale);
        let is_lost = excess != 0.0 && excess / share == 0.0;
        Comparison { exact: total / share, error: if is_lost { excess } else { excess / share } }
    }

    pub fn float(&mut self, inputs: &[f64], output: f64) -> Verdict {
        if self.op == Op::Prod {
            return self.product(inputs, output);
        }
        let are_finite = inputs.iter().all(|input| input.is_finite());
        let (count, divisor) = (inputs.len() as f64, self.divisor(inputs.len()) as f64);
        // In any order, each addition and division rounds by a share of the inputs' total size.
        let roundings = if self.op == Op::Mean { count + 4.0 } else { count };
        let size: f64 = inputs.iter().map(|input| input.abs() * SMALLER).sum();
        let Comparison { exact, error } = self.compare(inputs, output);
        if !are_finite || !output.is_finite() {
            let may_overflow = size * (1.0 + roundings * self.roundoff) > self.largest * SMALLER;
            return match output {
                _ if !are_finite && output == exact => Verdict::Equal,
                _ if exact.is_nan() && output.is_nan() => Verdict::Nan,
                _ if may_overflow && !output.is_finite() => Verdict::OutOfRange,
                _ => Verdict::Differs,
            };
        }
        let (error, bound) = (error.abs(), roundings * self.roundoff * size / divisor / SMALLER);
        if error == 0.0 {
            return Verdict::Equal;
        }
        if error > bound {
            let may_underflow = self.op == Op::Mean && error <= bound + count * self.tiniest;
            return if may_underflow { Verdict::OutOfRange } else { Verdict::Differs };
        }
        let shares = inputs.iter().map(|input| input.abs() / divisor);
        let swallowed: f64 = shares.filter(|&share| share <= 2.0 * error).sum();
        let last_place = || 2.0 * self.roundoff * exact / normalised(exact).0;
        match 2.0 * swallowed >= error && (exact == 0.0 || error >= last_place()) {
            true => Verdict::Lossy,
            false => Verdict::Rounded,
        }
    }

    fn product(&self, inputs: &[f64], output: f64) -> Verdict {
        let product = Product::of(inputs);
        let exact = product.value();
        // An f64 product that is compared with rounds as often as the one that ran.
        let bound = (1.0 + 2.0 * self.roundoff).powi(inputs.len() as i32 + 1) - 1.0;
        let is_normal = |size: f64| self.tiniest / self.roundoff <= size && size <= self.largest;
        let extreme = |is_large: bool| -> f64 {
            let sizes = inputs.iter().map(|input| input.abs());
            sizes.filter(|&size| (size > 1.0) == is_large && size != 0.0).product()
        };
        match output {
            _ if product.is(output) => Verdict::Equal,
            _ if exact.is_nan() && output.is_nan() => Verdict::Nan,
            _ if (output / exact - 1.0).abs() <= bound && output / exact > 0.0 => Verdict::Rounded,
            _ if is_normal(extreme(true) * (1.0 + bound))
                && is_normal(extreme(false) / (1.0 + bound)) =>
            {
                Verdict::Differs
            }
            _ => Verdict::OutOfRange,
        }
    }

    /// The sum or product of integers, unless it is beyond 128 bits.
    fn total(&self, inputs: &[i64]) -> Option<i128> {
        let mut wide = inputs.iter().map(|&input| i128::from(input));
        match self.op {
            Op::Prod if inputs.contains(&0) => Some(0),
            Op::Prod => wide.try_fold(1, i128::checked_mul),
            _ => Some(wide.sum()),
        }
    }

    /// `output` is what the type's arithmetic gives, which for integers is the same in every order.
    pub fn integer(&self, inputs: &[i64], output: i64) -> Verdict {
        let Some(total) = self.total(inputs) else { return Verdict::OutOfRange };
        let divisor = self.divisor(inputs.len()) as u128;
        match total.abs_diff(i128::from(output) * divisor as i128) {
            0 => Verdict::Equal,
            off if off < divisor => Verdict::Rounded,
            _ if self.op == Op::Mean && self.divide == Divide::Before => Verdict::Lossy,
            _ => Verdict::OutOfRange,
        }
    }

    /// The exact result of floats as text, led by ≈ where an f64 cannot hold it.
    pub fn float_text(&mut self, inputs: &[f64]) -> String {
        let (value, is_exact) = if self.op == Op::Prod {
            let product = Product::of(inputs);
            match product.value() {
                value if product.is(value) || value.is_nan() => (value, true),
                value if value.is_normal() => (value, false),
                _ => return format!("≈{}", product.scientific()),
            }
        } else {
            match self.compare(inputs, 0.0).exact {
                value if value.is_finite() => (value, self.compare(inputs, value).error == 0.0),
                value if inputs.iter().any(|input| !input.is_finite()) => (value, true),
                _ => {
                    let scaled: Vec<_> = inputs.iter().map(|input| input * SMALLER).collect();
                    let factors = [self.compare(&scaled, 0.0).exact, 1.0 / SMALLER];
                    return format!("≈{}", Product::of(&factors).scientific());
                }
            }
        };
        let text = value.text();
        // A value of the type is written as a result would be, so that the two can be compared by eye.
        let as_element = with_element!(self.dtype, T => {
            T::parse(&text).ok().filter(|element| element.wide() == value).map(T::text)
        });
        if is_exact { as_element.unwrap_or(text) } else { format!("≈{text}") }
    }

    /// The exact result of integers as text.
    pub fn integer_text(&mut self, inputs: &[i64]) -> String {
        let divisor = self.divisor(inputs.len()) as i128;
        let floats: Vec<_> = inputs.iter().map(|&input| input as f64).collect();
        match self.total(inputs).filter(|total| total % divisor == 0) {
            Some(total) => (total / divisor).to_string(),
            None if floats.iter().all(|input| input.abs() < f64::EXACT_TO as f64) => {
                self.float_text(&floats)
            }
            None => format!("≈{}", self.float_text(&floats).trim_start_matches('≈')),
        }
    }
}
