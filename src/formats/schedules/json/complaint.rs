//! The JSON parser's errors in the words of the file format, rather than Rust's.

/// What was expected, by how the parser's text starts.
const EXPECTED: [(&str, &str); 14] = [
    ("u64", "a whole number from 0"),
    ("usize", "a whole number from 0"),
    ("a sequence", "a list in [ ]"),
    ("a tuple", "a list of two numbers"),
    ("a boolean", "true or false"),
    ("a string", "text in quotes"),
    ("struct Step", "a step such as {\"ops\": []}"),
    ("struct Op", "an operation such as {\"op\": \"send\", \"peer\": 1}"),
    ("struct Place", "a place such as {\"chunks\": [0]}"),
    ("struct Helper", "a helper such as {\"steps\": []}"),
    ("struct", "an object in { }"),
    ("newtype variant", "a rule such as {\"even\": 4}"),
    ("unit", "a name in quotes"),
    ("variant identifier", "a name in quotes"),
];

/// What was found, likewise. The value itself follows where there is one.
const FOUND: [(&str, &str); 8] = [
    ("integer ", ""),
    ("floating point ", ""),
    ("boolean ", ""),
    ("string ", "the text "),
    ("sequence", "a list"),
    ("map", "an object"),
    ("unit variant", "a bare name"),
    ("unit value", "null"),
];

const OTHERS: [(&str, &str); 11] = [
    ("unknown field", "there is no key"),
    ("unknown variant", "there is no such name as"),
    ("missing field", "it lacks the key"),
    ("duplicate field", "it repeats the key"),
    ("EOF while parsing a ", "the file ends inside a "),
    ("EOF while parsing an ", "the file ends inside an "),
    ("expected ident", "expected a number, text in quotes, true, false or null"),
    ("expected value", "this is not a value that JSON allows here"),
    ("key must be a string", "a key must be in double quotes, and JSON has no comments"),
    ("trailing comma", "JSON allows no comma after the last entry"),
    ("trailing characters", "there is more here than belongs"),
];

fn reworded(text: &str, words: &[(&str, &str)]) -> String {
    let own = words
        .iter()
        .find_map(|(theirs, ours)| Some(format!("{ours}{}", text.strip_prefix(theirs)?)));
    own.unwrap_or_else(|| text.into())
}

/// The cause, without its place and without a full stop.
pub fn complaint(error: &serde_json::Error) -> String {
    let said = error.to_string();
    let said = said.rsplit_once(" at line ").map_or(&*said, |(cause, _)| cause);
    let mismatch = said.strip_prefix("invalid ").and_then(|rest| rest.rsplit_once(", expected "));
    let cause = match mismatch {
        Some((found, expected)) => {
            let ours = EXPECTED.iter().find(|(theirs, _)| expected.starts_with(theirs));
            let found = found.split_once(": ").map_or("this list", |(_, found)| found);
            let found = reworded(found, &FOUND).replace('`', "");
            format!(
                "expected {}, not {found}",
                ours.map_or("another kind of value", |words| words.1)
            )
        }
        None => reworded(said, &OTHERS).replace("`, expected ", "`. Use ").replace('`', "\""),
    };
    cause.chars().filter(|c| !c.is_control()).take(240).collect()
}
