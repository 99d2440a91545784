//! The cells of a line, however they are separated.

/// The mark between the cells of a line: a space stands for any run of blanks.
pub fn delimiter(line: &str) -> char {
    ['|', ';', '\t', ','].into_iter().find(|&mark| line.contains(mark)).unwrap_or(' ')
}

/// A line's cells without their quotes. Empty ones at the end are left out, and between tabs all are.
pub fn cells(line: &str, mark: char) -> Vec<String> {
    let mut cells: Vec<String> = match mark {
        ' ' => line.split_whitespace().map(|cell| cell.trim_matches('"').into()).collect(),
        _ if line.contains('"') && line.len() < 4096 => {
            let mut builder = csv::ReaderBuilder::new();
            let mut reader =
                builder.has_headers(false).delimiter(mark as u8).from_reader(line.as_bytes());
            reader
                .records()
                .flatten()
                .flat_map(|row| {
                    row.iter().map(|cell| cell.trim().trim_matches('"').into()).collect::<Vec<_>>()
                })
                .collect()
        }
        _ => line.split(mark).map(|cell| cell.trim().trim_matches(['*', '`']).into()).collect(),
    };
    if mark == '\t' {
        cells.retain(|cell| !cell.is_empty());
    }
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    cells.drain(..usize::from(mark == '|' && line.starts_with('|')).min(cells.len()));
    cells
}

/// The words of a tool's own table, also after a spreadsheet or Markdown has had it.
pub fn words(line: &str) -> Vec<&str> {
    let is_csv = !line.contains([';', '|', '\t'])
        && line.contains(',')
        && (!line.contains(' ')
            || line.contains(", ")
            || line.contains("),")
            || line.contains("e,"));
    let words =
        line.split(|c: char| c.is_whitespace() || c == ';' || c == '|' || (is_csv && c == ','));
    words.map(|word| word.trim_matches('"')).filter(|word| !word.is_empty()).collect()
}
