//! The one error type: a stable code for programs and a sentence for people.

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
    /// The ranks wait for each other for ever.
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
pub struct Refusal {
    /// The kind of error.
    pub code: Code,
    /// The scenario key to correct, so that a page can show the message beside its control.
    pub key: Option<String>,
    /// The participant at fault, where one is.
    pub rank: Option<usize>,
    /// The cause and the remedy.
    pub message: String,
}

/// A refusal that names its cause and, where there is one, the remedy. It is boxed, since every
/// `?` would otherwise add a large copy to the download.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Refusal>);

/// The result of anything that can refuse its input.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[inline(never)]
    pub(crate) fn new(code: Code, key: Option<&str>, message: String) -> Self {
        Self(Box::new(Refusal { code, key: key.map(str::to_owned), rank: None, message }))
    }

    #[inline(never)]
    pub(crate) fn at(code: Code, key: &str, message: impl fmt::Display) -> Self {
        Self::new(code, Some(key), format!("{key}: {message}"))
    }

    pub(crate) fn invalid(key: &str, message: impl fmt::Display) -> Self {
        Self::at(Code::InvalidValue, key, message)
    }

    pub(crate) fn conflict(key: &str, message: impl fmt::Display) -> Self {
        Self::at(Code::Conflict, key, message)
    }

    pub(crate) fn limit(key: &str, message: impl fmt::Display) -> Self {
        Self::at(Code::Limit, key, message)
    }

    pub(crate) fn failed(code: Code, message: String) -> Self {
        Self::new(code, None, message)
    }

    pub(crate) fn blaming(mut self, rank: usize) -> Self {
        self.0.rank = Some(rank);
        self
    }

    /// The message without the key that leads it.
    pub(crate) fn reason(&self) -> &str {
        let after_key = self.key.as_ref().and_then(|key| self.message.strip_prefix(key));
        after_key.and_then(|rest| rest.strip_prefix(": ")).unwrap_or(&self.message)
    }
}

impl std::ops::Deref for Error {
    type Target = Refusal;

    fn deref(&self) -> &Refusal {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
