//! What launchers, loggers and grep put before each line.

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const DAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const LEVELS: [&str; 9] = ["INFO", "DEBUG", "WARN", "WARNING", "ERROR", "UTC", "stdout", "F", "-"];
const MAX_PREFIX_BYTES: usize = 128;

/// Takes off a file's name or a rising line number that is joined to every line by a colon.
pub fn without_grep_marks(text: String) -> String {
    let marks = || {
        text.lines()
            .filter(|line| !line.trim().is_empty())
            .map(|line| line.split_once(':').map(|(mark, _)| mark))
    };
    let is_name = |mark: Option<&str>| {
        mark.is_some_and(|mark| mark.contains('.') && !mark.contains([' ', '\t', '=', '<']))
    };
    let numbers = || marks().map(|mark| mark?.parse::<u32>().ok());
    let is_numbered = numbers()
        .zip(numbers().skip(1))
        .all(|(one, next)| one.is_some() && one < next && next < one.map(|one| one + 100));
    let is_named =
        marks().next().is_some_and(|first| is_name(first) && marks().all(|mark| mark == first));
    if marks().nth(2).is_none() || !(is_named || is_numbered) {
        return text;
    }
    text.lines()
        .flat_map(|line| [line.split_once(':').map_or("", |(_, rest)| rest), "\n"])
        .collect()
}

pub fn unprefixed(line: &str) -> &str {
    let mut rest = line.trim();
    for taken in 0..10 {
        match prefix_length(rest, taken > 0) {
            Some(length) => rest = rest[length..].trim_start(),
            None => break,
        }
    }
    rest
}

fn is_clock(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
        && word.matches(':').count() >= 2
        && !word.contains('#')
}

fn is_date(word: &str) -> bool {
    word.len() >= 8
        && word.starts_with(|c: char| c.is_ascii_digit())
        && ['-', '/'].iter().any(|&mark| word.matches(mark).count() >= 2)
        && word.bytes().all(|byte| b"0123456789-/:.,TZ+".contains(&byte))
}

/// `[1,0]<stdout>:`, `[node01]`, `(pid=7)`, `0:`, `node01 3:`, `> `, `worker-0 | `, a date or a time of day; after one of those, a log level.
fn prefix_length(line: &str, follows_another: bool) -> Option<usize> {
    let head = &line
        [..(0..=line.len().min(MAX_PREFIX_BYTES)).rev().find(|&end| line.is_char_boundary(end))?];
    if let Some(start) = head.find("<stdout>").or_else(|| head.find("<stderr>")) {
        return Some(start + "<stdout>".len());
    }
    let mut words = head.split_whitespace();
    let [word, second, third] = [(); 3].map(|()| words.next().unwrap_or(""));
    let end_of = |word: &str| word.as_ptr() as usize - head.as_ptr() as usize + word.len();
    let is_tag = |word: &str| {
        word.ends_with(':')
            && !word.contains(['=', '('])
            && !word.to_ascii_lowercase().starts_with("rank")
    };
    let is_size_and_time = !second.contains([',', ';'])
        && third.is_empty()
        && [word, second].iter().all(|each| each.starts_with(|c: char| c.is_ascii_digit()));
    match head.as_bytes().first()? {
        b'[' => head.find(']').map(|end| end + 1),
        b'(' if head.contains("pid=") => head.find(')').map(|end| end + 1),
        b':' | b'>' => Some(1),
        b'#' | b'{' | b'"' | b'<' => None,
        _ if is_date(word)
            || is_clock(word)
            || (DAYS.contains(&word) && MONTHS.contains(&second)) =>
        {
            Some(word.len())
        }
        _ if MONTHS.contains(&word) && is_clock(third) => Some(end_of(third)),
        _ if follows_another && LEVELS.contains(&word) => Some(word.len()),
        _ if is_tag(word) && !is_size_and_time => Some(word.len()),
        // A host, and then a task's number or a program.
        _ if is_tag(second)
            && word.starts_with(char::is_alphabetic)
            && (follows_another || second.starts_with(|c: char| c.is_ascii_digit())) =>
        {
            Some(end_of(second))
        }
        _ if second == "|"
            && line.matches('|').count() == 1
            && word.ends_with(|c: char| c.is_ascii_digit())
            && word.contains(['-', '_']) =>
        {
            Some(end_of(second))
        }
        _ => word.find(":#").map(|end| end + 1),
    }
}
