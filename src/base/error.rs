//! The one error type: a stable code for programs and a sentence for people.

use crate::base::msg::Msg;
use serde::Serialize;
use std::fmt;

/// What kind of thing went wrong. The kebab-case names are stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Code {
    /// The scenario has a key that does not exist.
    UnknownKey,
    /// A key's value cannot be read or is out of range.
    InvalidValue,
    /// Two keys are each fine but cannot hold together.
    Conflict,
    /// The request is past a stated limit.
    Limit,
    /// The ranks wait for each other forever.
    Deadlock,
    /// A message has no receive of its size.
    Unmatched,
    /// A rank has died or fallen silent, or a message of its own never came.
    PeerLost,
    /// A rank's data has another shape or type than the others'.
    IncoherentTensor,
    /// The caller stopped it.
    Cancelled,
}

/// What an [`Error`] says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ErrorInfo {
    /// The kind of error.
    pub code: Code,
    /// The scenario key to correct, so that a page can show the message beside its control.
    pub key: Option<String>,
    /// The participant at fault, where one is.
    pub rank: Option<usize>,
    /// The cause and the remedy, usually after the key.
    pub message: Msg,
    /// The same without the key, for a place that already says what it is about.
    pub reason: Msg,
}

/// An error that names its cause and, where there is one, the remedy. It is boxed, since every
/// `?` would otherwise add a large copy to the download.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<ErrorInfo>);

/// The result of anything that can refuse its input.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[inline(never)]
    pub(crate) fn new(code: Code, key: Option<&str>, reason: Msg) -> Self {
        let key = key.map(str::to_owned);
        Self(Box::new(ErrorInfo { code, key, rank: None, message: reason.clone(), reason }))
    }

    #[inline(never)]
    pub(crate) fn at(code: Code, key: &str, reason: Msg) -> Self {
        let mut error = Self::new(code, Some(key), reason);
        error.0.message = Msg::joined([Msg::verbatim(key), error.0.message], ": ");
        error
    }

    #[inline(never)]
    pub(crate) fn invalid(key: &str, reason: Msg) -> Self {
        Self::at(Code::InvalidValue, key, reason)
    }

    #[inline(never)]
    pub(crate) fn conflict(key: &str, reason: Msg) -> Self {
        Self::at(Code::Conflict, key, reason)
    }

    #[inline(never)]
    pub(crate) fn limit(key: &str, reason: Msg) -> Self {
        Self::at(Code::Limit, key, reason)
    }

    pub(crate) fn failed(code: Code, reason: Msg) -> Self {
        Self::new(code, None, reason)
    }

    pub(crate) fn blaming(mut self, rank: usize) -> Self {
        self.0.rank = Some(rank);
        self
    }
}

impl std::ops::Deref for Error {
    type Target = ErrorInfo;

    fn deref(&self) -> &ErrorInfo {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(formatter)
    }
}

impl std::error::Error for Error {}
