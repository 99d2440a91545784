// Included by path, as in `contributors.rs`.
#[path = "../../src/proof/runs.rs"]
mod private;

use private::Runs;

#[test]
fn runs_hold_what_a_list_does_and_are_as_long_as_can_be() {
    const CHUNKS: usize = 5;
    let ranges = (0..CHUNKS).flat_map(|start| (start..=CHUNKS).map(move |end| start..end));
    let edits: Vec<_> =
        ranges.flat_map(|range| [0, 1, 2].map(|value| (range.clone(), value))).collect();
    for (first, second) in edits.iter().flat_map(|one| edits.iter().map(move |other| (one, other)))
    {
        for third in edits.iter().step_by(2) {
            let (mut runs, mut list) = (Runs::new(0), [0; CHUNKS + 1]);
            for (range, value) in [first, second, third] {
                runs.set(range.clone(), *value);
                list[range.clone()].fill(*value);
            }
            let found = runs.iter(0..list.len()).map(|(range, &value)| (range.len(), value));
            let expected = list.chunk_by(i32::eq).map(|run| (run.len(), run[0]));
            assert!(found.eq(expected), "{first:?}, {second:?}, {third:?}");
        }
    }
}
