//! Text for people, marked where it is written so that a page can show it in any language.
//!
//! A [`Msg`] is an English template and its arguments. It prints as English, and the page looks
//! its template up in a translation. The build gathers the templates from the macros here.

use crate::base::words::grouped;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

/// Marks a text: `msg!("rank {0} waits for {1}.", rank, other)`.
#[macro_export]
macro_rules! msg {
    ($template:literal $(, $argument:expr)* $(,)?) => {{
        const { $crate::base::msg::check_holes($template, &[$(stringify!($argument)),*]) };
        $crate::Msg::marked($template, &[$($crate::base::msg::argument(&$argument)),*])
    }};
}

/// Marks a text that depends on a count, which is `{0}`: `plural!(ranks, "{0} rank", "{0} ranks")`.
#[macro_export]
macro_rules! plural {
    ($count:expr, $one:literal, $other:literal $(, $argument:expr)* $(,)?) => {{
        const { $crate::base::msg::check_holes($other, &["count" $(, stringify!($argument))*]) };
        $crate::Msg::plural($count as u64, $one, $other, &[$($crate::base::msg::argument(&$argument)),*])
    }};
}

/// Marks a text in a constant: `static_msg!("Ring")`.
#[macro_export]
macro_rules! static_msg {
    ($text:literal) => {
        $crate::StaticMsg::marked($text)
    };
}

/// The same for a text that only the catalogue shows. The feature `brief` leaves these out.
macro_rules! description {
    ($text:literal) => {
        if cfg!(feature = "brief") {
            $crate::StaticMsg::NONE
        } else {
            $crate::StaticMsg::marked($text)
        }
    };
}

/// A text for people. It is one pointer, since every copy of a larger value would add to the download.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Msg(#[cfg_attr(feature = "typescript", ts(inline))] Arc<Parts>);

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Parts {
    /// The English template, with `{0}` for the first argument. `form` can give it another meaning.
    msgid: Cow<'static, str>,
    args: Vec<Msg>,
    form: MsgForm,
}

/// How a [`Msg`] becomes text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum MsgForm {
    /// `msgid` is translated and filled in.
    Marked,
    /// The same, in the form for a count. This has the count and the English template for one.
    Plural(u64, Cow<'static, str>),
    /// `msgid` is a name, a number or a user's text, and is shown as it is.
    Verbatim,
    /// `msgid` is the letter P for the number of ranks, which a page writes in its own notation.
    RanksLetter,
    /// `msgid` separates the arguments.
    Joined,
    /// The one argument, with a capital first letter.
    Capitalised,
}

impl Msg {
    #[inline(never)]
    fn new(msgid: Cow<'static, str>, args: Vec<Self>, form: MsgForm) -> Self {
        Self(Arc::new(Parts { msgid, args, form }))
    }

    #[doc(hidden)]
    #[inline(never)]
    pub fn marked(template: &'static str, arguments: &[&dyn Argument]) -> Self {
        let args = arguments.iter().map(|argument| argument.to_msg()).collect();
        Self::new(template.into(), args, MsgForm::Marked)
    }

    #[doc(hidden)]
    #[inline(never)]
    pub fn plural(
        count: u64,
        one: &'static str,
        other: &'static str,
        arguments: &[&dyn Argument],
    ) -> Self {
        let mut args = vec![Self::verbatim(grouped(count))];
        arguments.iter().for_each(|argument| args.push(argument.to_msg()));
        Self::new(other.into(), args, MsgForm::Plural(count, one.into()))
    }

    /// A name, a number or a user's text, which is never translated.
    #[inline(never)]
    pub fn verbatim(text: impl Into<String>) -> Self {
        Self::new(text.into().into(), Vec::new(), MsgForm::Verbatim)
    }

    /// No text, for a hole that is not always filled.
    #[inline(never)]
    pub fn empty() -> Self {
        Self::verbatim("")
    }

    pub(crate) fn ranks_letter() -> Self {
        Self::new("P".into(), Vec::new(), MsgForm::RanksLetter)
    }

    /// The same text with another letter for the number of ranks.
    pub(crate) fn with_ranks_letter(&self, letter: &Self) -> Self {
        let Parts { msgid, args, form } = &*self.0;
        let args = args.iter().map(|argument| argument.with_ranks_letter(letter)).collect();
        match form {
            MsgForm::RanksLetter => letter.clone(),
            _ => Self::new(msgid.clone(), args, form.clone()),
        }
    }

    /// Texts one after another, such as sentences with `" "` or a list with `", "`.
    #[inline(never)]
    pub fn joined(parts: impl IntoIterator<Item = Self>, separator: &'static str) -> Self {
        Self::new(separator.into(), parts.into_iter().collect(), MsgForm::Joined)
    }

    /// This text, a space, and `next`.
    #[must_use]
    #[inline(never)]
    pub fn then(self, next: Self) -> Self {
        Self::joined([self, next], " ")
    }

    /// The same with a capital first letter, to start a sentence.
    #[must_use]
    pub fn capitalised(self) -> Self {
        Self::new("".into(), vec![self], MsgForm::Capitalised)
    }
}

impl Parts {
    fn fill(&self, template: &str, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rest = template.as_bytes();
        let mut start = 0;
        while !rest.is_empty() {
            let at = template.len() - rest.len();
            match hole(rest).and_then(|index| self.args.get(index)) {
                Some(argument) => {
                    write!(out, "{}{argument}", &template[start..at])?;
                    (start, rest) = (at + 3, &rest[3..]);
                }
                None => rest = &rest[1..],
            }
        }
        out.write_str(&template[start..])
    }
}

impl Default for Msg {
    fn default() -> Self {
        Self::empty()
    }
}

/// The text in English.
impl fmt::Display for Msg {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = &*self.0;
        match &parts.form {
            MsgForm::Plural(1, one) => parts.fill(one, out),
            MsgForm::Marked | MsgForm::Plural(..) => parts.fill(&parts.msgid, out),
            MsgForm::Verbatim | MsgForm::RanksLetter => out.write_str(&parts.msgid),
            MsgForm::Joined => parts.args.iter().enumerate().try_for_each(|(index, part)| {
                write!(out, "{}{part}", if index == 0 { "" } else { &parts.msgid })
            }),
            MsgForm::Capitalised => {
                let mut text: String = parts.args.iter().map(Self::to_string).collect();
                text.get_mut(..1).map(str::make_ascii_uppercase);
                out.write_str(&text)
            }
        }
    }
}

/// A [`Msg`] without arguments, for constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "Msg")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(as = "Msg"))]
pub struct StaticMsg {
    text: &'static str,
    is_marked: bool,
}

impl StaticMsg {
    /// No text.
    pub const NONE: Self = Self::verbatim("");

    #[doc(hidden)]
    pub const fn marked(text: &'static str) -> Self {
        Self { text, is_marked: true }
    }

    /// A name or a value, which is never translated.
    pub const fn verbatim(text: &'static str) -> Self {
        Self { text, is_marked: false }
    }
}

impl From<StaticMsg> for Msg {
    fn from(StaticMsg { text, is_marked }: StaticMsg) -> Self {
        if is_marked { Self::marked(text, &[]) } else { Self::verbatim(text) }
    }
}

impl fmt::Display for StaticMsg {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.text)
    }
}

/// What can fill a hole of a template. Strings and numbers are shown as they are.
pub trait Argument {
    /// It as a text.
    fn to_msg(&self) -> Msg;
}

impl Argument for Msg {
    fn to_msg(&self) -> Msg {
        self.clone()
    }
}

impl Argument for StaticMsg {
    fn to_msg(&self) -> Msg {
        (*self).into()
    }
}

impl<T: Argument + ?Sized> Argument for &T {
    fn to_msg(&self) -> Msg {
        (**self).to_msg()
    }
}

macro_rules! verbatim_arguments {
    ($($type:ty),*) => {$(
        impl Argument for $type {
            fn to_msg(&self) -> Msg {
                Msg::verbatim(self.to_string())
            }
        }
    )*};
}

verbatim_arguments!(str, String, char, u8, u16, u32, u64, usize, i32, i64, f64);

#[doc(hidden)]
pub fn argument(argument: &impl Argument) -> &dyn Argument {
    argument
}

/// The number of the hole that `text` starts with, if it starts with one.
const fn hole(text: &[u8]) -> Option<usize> {
    match text {
        [b'{', digit @ b'0'..=b'9', b'}', ..] => Some((*digit - b'0') as usize),
        _ => None,
    }
}

/// Stops the build unless a template's last hole is for its last argument.
#[doc(hidden)]
pub const fn check_holes(template: &str, arguments: &[&str]) {
    let (mut rest, mut holes) = (template.as_bytes(), 0);
    while let [_, tail @ ..] = rest {
        holes = match hole(rest) {
            Some(index) if index >= holes => index + 1,
            _ => holes,
        };
        rest = tail;
    }
    assert!(holes == arguments.len(), "the template needs one of {{0}} to {{9}} for each argument");
}
