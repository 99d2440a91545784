//! The JSON parser's errors in the words of the file format, rather than Rust's.
//!
//! serde_json gives the cause of an error only as text, so this has to match on that text.

use crate::base::msg::Msg;
use crate::base::words::quoted;

/// The most characters that are repeated from the parser's text, which may quote the file.
const MAX_EXCERPT: usize = 160;

/// The cause, without its position and without a full stop.
pub fn describe(error: &serde_json::Error) -> Msg {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    type_error(cause).or_else(|| name_error(cause)).unwrap_or_else(|| syntax_error(cause))
}

fn excerpt(text: &str) -> Msg {
    Msg::verbatim(text.chars().filter(|c| !c.is_control()).take(MAX_EXCERPT).collect::<String>())
}

fn type_error(cause: &str) -> Option<Msg> {
    let (found, expected) = cause.strip_prefix("invalid ")?.rsplit_once(", expected ")?;
    let found = match found.split_once(": ") {
        Some((_, value)) => found_value(&value.replace('`', "")),
        None => msg!("this list"),
    };
    Some(msg!("expected {0}, not {1}", expected_value(expected), found))
}

fn expected_value(expected: &str) -> Msg {
    match expected.split(' ').collect::<Vec<_>>()[..] {
        ["u64" | "usize", ..] => msg!("a whole number from 0"),
        ["a", "sequence", ..] => msg!("a list in [ ]"),
        ["a", "tuple", ..] => msg!("a list of two numbers"),
        ["a", "boolean", ..] => msg!("true or false"),
        ["a", "string", ..] => msg!("text in quotes"),
        ["struct", "Step", ..] => msg!("a step such as {0}", r#"{"ops": []}"#),
        ["struct", "Op", ..] => msg!("an operation such as {0}", r#"{"op": "send", "peer": 1}"#),
        ["struct", "Place", ..] => msg!("a place such as {0}", r#"{"chunks": [0]}"#),
        ["struct", "Helper", ..] => msg!("a helper such as {0}", r#"{"steps": []}"#),
        ["struct", ..] => msg!("an object in {0}", "{ }"),
        ["newtype", "variant", ..] => msg!("a rule such as {0}", r#"{"even": 4}"#),
        ["unit", ..] | ["variant", "identifier", ..] => msg!("a name in quotes"),
        _ => msg!("another kind of value"),
    }
}

fn found_value(found: &str) -> Msg {
    match found.split_once(' ').unwrap_or((found, "")) {
        ("integer" | "boolean", value) => excerpt(value),
        ("floating", rest) => excerpt(rest.trim_start_matches("point ")),
        ("string", value) => msg!("the text").then(excerpt(value)),
        ("sequence", _) => msg!("a list"),
        ("map", _) => msg!("an object"),
        ("unit", "variant") => msg!("a bare name"),
        ("unit", "value") => Msg::verbatim("null"),
        _ => excerpt(found),
    }
}

fn name_error(cause: &str) -> Option<Msg> {
    let (kind, rest) = cause.split_once(" `")?;
    let (name, known) = rest.rsplit_once("`, expected ").or(rest.rsplit_once('`'))?;
    let (name, known) = (Msg::verbatim(quoted(name)), known.replace('`', "\""));
    let problem = match kind {
        "missing field" => return Some(msg!("it lacks the key").then(name)),
        "duplicate field" => return Some(msg!("it repeats the key").then(name)),
        "unknown field" => msg!("there is no key").then(name),
        "unknown variant" => msg!("there is an unknown name").then(name),
        _ => return None,
    };
    let remedy = match (known.strip_prefix("one of "), known.split_once(" or ")) {
        (Some(names), _) => msg!("Use one of {0}", names),
        (_, Some((one, other))) => msg!("Use {0} or {1}", one, other),
        _ => msg!("Use {0}", known),
    };
    Some(Msg::joined([problem, remedy], ". "))
}

fn syntax_error(cause: &str) -> Msg {
    match cause {
        "EOF while parsing a list" => msg!("the file ends inside a list"),
        "EOF while parsing an object" => msg!("the file ends inside an object"),
        "EOF while parsing a string" => msg!("the file ends inside a string"),
        "EOF while parsing a value" => msg!("the file ends inside a value"),
        "expected ident" => msg!("expected a number, text in quotes, true, false or null"),
        "expected value" => msg!("this is not a value that JSON allows here"),
        "key must be a string" => msg!("a key must be in double quotes, and JSON has no comments"),
        "trailing comma" => msg!("JSON allows no comma after the last entry"),
        "trailing characters" => msg!("there is extra text after the JSON value"),
        _ => excerpt(&cause.replace('`', "\"")),
    }
}
