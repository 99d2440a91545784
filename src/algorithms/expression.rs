//! The factors of a closed form, written with Rust's operators: `2 * (P - 1) / P`.

use crate::base::msg::Msg;
use std::ops::{Add, Div, Mul, Sub};

/// Declares letters for a closed form: `letters!(h, K)`.
#[macro_export]
macro_rules! letters {
    ($($name:ident),+) => {$(
        #[allow(non_upper_case_globals)]
        const $name: $crate::algorithms::Letter =
            $crate::algorithms::Letter::new(stringify!($name).as_bytes()[0] as char);
    )+};
}

/// A letter of a closed form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letter {
    name: char,
    primes: usize,
}

/// The number of ranks.
pub const P: Letter = Letter::new('P');

impl Letter {
    /// The letter `name`.
    pub const fn new(name: char) -> Self {
        Self { name, primes: 0 }
    }

    /// The same letter with primes, to tell it from that of another level.
    pub(super) fn primed(self, primes: usize) -> Self {
        Self { primes, ..self }
    }

    /// It as text. A page shows [`P`] in its own notation.
    pub fn to_msg(self) -> Msg {
        match self {
            P => Msg::ranks_letter(),
            _ => Msg::verbatim(format!("{}{}", self.name, "′".repeat(self.primes))),
        }
    }
}

/// An arithmetic expression in letters and whole numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression(Box<Node>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Node {
    Number(usize),
    Letter(Letter),
    Unary(Function, Box<Node>),
    Binary(Operator, [Box<Node>; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Function {
    Log2,
    Ceiling,
    Brackets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Plus,
    /// A sum of the levels of an algorithm, which is set with spaces.
    Then,
    Minus,
    Times,
    Over,
}

/// log₂ of a letter.
pub fn log2(letter: Letter) -> Expression {
    Expression::from(letter).inside(Function::Log2)
}

/// log₂ of a letter, rounded up.
pub fn ceil_log2(letter: Letter) -> Expression {
    log2(letter).inside(Function::Ceiling)
}

impl Expression {
    /// Its value, if it is a plain number.
    pub fn constant(&self) -> Option<usize> {
        if let Node::Number(number) = *self.0 { Some(number) } else { None }
    }

    /// Whether it needs brackets before it is multiplied.
    pub fn is_sum(&self) -> bool {
        self.0.is_sum()
    }

    /// Whether it has a factor like (P−1)/P, which tends to 1.
    pub fn has_all_but_one(&self) -> bool {
        self.0.has_all_but_one()
    }

    /// It as text, such as `2(P−1)/P`.
    pub fn to_msg(&self) -> Msg {
        let mut parts = Vec::new();
        self.0.write(&mut parts);
        Msg::joined(parts, "")
    }

    /// It in brackets, whether or not it needs them.
    pub(super) fn bracketed(self) -> Self {
        self.inside(Function::Brackets)
    }

    /// The sum of one level's factor and the next one's.
    pub(super) fn then(self, next: Self) -> Self {
        if self.constant() == Some(0) { next } else { self.with(Operator::Then, next) }
    }

    /// The same with other letters.
    pub(super) fn renamed(&self, rename: &dyn Fn(Letter) -> Letter) -> Self {
        Self::new(self.0.renamed(rename))
    }

    #[inline(never)]
    fn inside(self, function: Function) -> Self {
        Self::new(Node::Unary(function, self.0))
    }

    #[inline(never)]
    fn new(node: Node) -> Self {
        Self(Box::new(node))
    }

    #[inline(never)]
    fn with(self, operator: Operator, right: Self) -> Self {
        Self::new(Node::Binary(operator, [self.0, right.0]))
    }
}

impl Node {
    fn is_sum(&self) -> bool {
        matches!(self, Self::Binary(Operator::Plus | Operator::Then | Operator::Minus, _))
    }

    fn has_all_but_one(&self) -> bool {
        match self {
            Self::Number(_) | Self::Letter(_) => false,
            Self::Unary(_, inner) => inner.has_all_but_one(),
            Self::Binary(operator, sides) => {
                *operator == Operator::Over && sides[0].has_one_less_than(&sides[1])
                    || sides.iter().any(|side| side.has_all_but_one())
            }
        }
    }

    /// Whether `whole − 1` is one of its factors.
    fn has_one_less_than(&self, whole: &Self) -> bool {
        match self {
            Self::Binary(Operator::Minus, sides) => {
                *sides[0] == *whole && *sides[1] == Self::Number(1)
            }
            Self::Binary(Operator::Times, sides) => sides[1].has_one_less_than(whole),
            _ => false,
        }
    }

    fn renamed(&self, rename: &dyn Fn(Letter) -> Letter) -> Self {
        match self {
            Self::Number(number) => Self::Number(*number),
            Self::Letter(letter) => Self::Letter(rename(*letter)),
            Self::Unary(function, inner) => Self::Unary(*function, inner.renamed(rename).into()),
            Self::Binary(operator, sides) => Self::Binary(
                *operator,
                [sides[0].renamed(rename).into(), sides[1].renamed(rename).into()],
            ),
        }
    }

    fn write(&self, parts: &mut Vec<Msg>) {
        match self {
            Self::Number(number) => parts.push(Msg::verbatim(number.to_string())),
            Self::Letter(letter) => parts.push(letter.to_msg()),
            Self::Unary(Function::Log2, inner) => inner.write_between(["log₂", ""], parts),
            Self::Unary(Function::Ceiling, inner) => inner.write_between(["⌈", "⌉"], parts),
            Self::Unary(Function::Brackets, inner) => inner.write_between(["(", ")"], parts),
            Self::Binary(operator, sides) => {
                let (left, right) = (&*sides[0], &*sides[1]);
                let (sign, binds_left, binds_right) = match operator {
                    Operator::Plus => ("+", false, false),
                    Operator::Then => (" + ", false, false),
                    Operator::Minus => ("−", false, right.is_sum()),
                    Operator::Times => ("", left.is_sum(), right.is_sum()),
                    Operator::Over => ("/", left.is_sum(), matches!(right, Self::Binary(..))),
                };
                let brackets = |are_needed| if are_needed { ["(", ")"] } else { ["", ""] };
                left.write_between(brackets(binds_left), parts);
                parts.push(Msg::verbatim(sign));
                right.write_between(brackets(binds_right), parts);
            }
        }
    }

    fn write_between(&self, [before, after]: [&str; 2], parts: &mut Vec<Msg>) {
        parts.extend((!before.is_empty()).then(|| Msg::verbatim(before)));
        self.write(parts);
        parts.extend((!after.is_empty()).then(|| Msg::verbatim(after)));
    }
}

impl From<usize> for Expression {
    #[inline(never)]
    fn from(number: usize) -> Self {
        Self::new(Node::Number(number))
    }
}

impl From<Letter> for Expression {
    #[inline(never)]
    fn from(letter: Letter) -> Self {
        Self::new(Node::Letter(letter))
    }
}

/// Each operator between any two of an expression, a letter and a number.
macro_rules! operators {
    ($($trait:ident $method:ident $operator:ident;)*) => {$(
        operators!(@one $trait $method $operator, [Right: Into<Expression>] Expression, Right);
        operators!(@one $trait $method $operator, [Right: Into<Expression>] Letter, Right);
        operators!(@one $trait $method $operator, [] usize, Expression);
        operators!(@one $trait $method $operator, [] usize, Letter);
    )*};
    (@one $trait:ident $method:ident $operator:ident, [$($generic:tt)*] $left:ty, $right:ty) => {
        impl<$($generic)*> $trait<$right> for $left {
            type Output = Expression;

            fn $method(self, right: $right) -> Expression {
                Expression::from(self).with(Operator::$operator, right.into())
            }
        }
    };
}

operators! {
    Add add Plus;
    Sub sub Minus;
    Mul mul Times;
    Div div Over;
}
