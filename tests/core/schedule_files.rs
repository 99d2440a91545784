//! Schedules that are written out, as JSON.

use crate::support::*;
use allreduce_playground::algorithms::ALGORITHMS;
use allreduce_playground::{Code, Scenario, api, cost, formats, prove, run, simulate};

fn written(text: &str, more: &[(&str, &str)]) -> allreduce_playground::Result<Scenario> {
    Scenario::parse([("schedule", text)].into_iter().chain(more.iter().copied()))
}

fn file(rest: &str) -> String {
    format!(r#"{{"format": "allreduce-schedule", "version": 1, {rest}}}"#)
}

#[case]
fn the_whole_catalogue_survives_being_written_and_read() {
    for algorithm in ALGORITHMS {
        for (collective, ranks) in
            algorithm.collectives.iter().flat_map(|each| [(each, 2), (each, 6), (each, 8)])
        {
            let (name, ranks, count) = (
                format!("{}:{}", algorithm.name, algorithm.for_the_stage),
                ranks.to_string(),
                (3 * ranks).to_string(),
            );
            let common = [
                ("count", &*count),
                ("inputs", "random"),
                ("topology", "cluster:per-node=2,nics=2"),
            ];
            let own = [
                ("algorithm", &*name),
                ("collective", collective.as_ref()),
                ("ranks", &ranks),
                ("root", "1"),
            ];
            let original = Scenario::parse(common.into_iter().chain(own)).unwrap();
            let text = api::export("json", &original).unwrap();
            let copy = written(&text, &common).unwrap();
            let figures = |scenario: &Scenario| {
                let (outcome, cost, proof) =
                    (run(scenario).unwrap(), cost(scenario).unwrap(), prove(scenario).unwrap());
                let verdict = (proof.correct, proof.ordered, proof.same_bits);
                (
                    outcome.outputs,
                    outcome.traffic,
                    cost.exact,
                    verdict,
                    simulate(scenario).unwrap().seconds,
                )
            };
            assert!(figures(&original) == figures(&copy), "{own:?}");
        }
    }
}

#[case]
fn a_file_of_version_1_still_opens() {
    let scenario = written(include_str!("../data/schedule-v1.json"), &[]).unwrap();
    assert_eq!(
        scenario.dtype.texts(&run(&scenario).unwrap().outputs[2]),
        ["111", "222", "333", "444"]
    );
    assert_eq!(cost(&scenario).unwrap().phases[0].name.to_string(), "gather");
}

#[case]
fn both_ends_of_a_message_share_a_step_where_they_can() {
    let ticks = |ranks: &str| {
        formats::read_schedule(&file(&format!(r#""ranks": {ranks}"#)))
            .unwrap()
            .arranged()
            .unwrap()
            .ticks
    };
    let step = |op: &str, peer: usize| format!(r#"{{"ops": [{{"op": "{op}", "peer": {peer}}}]}}"#);
    let gather = format!(
        "[[{}, {}], [{send}], [{send}]]",
        step("add", 1),
        step("add", 2),
        send = step("send", 0)
    );
    assert_eq!(ticks(&gather), [vec![0, 1], vec![0], vec![1]]);
    let swap = format!(
        "[[{}, {}], [{}, {}]]",
        step("send", 1),
        step("add", 1),
        step("send", 0),
        step("add", 0)
    );
    assert_eq!(ticks(&swap), [[0, 1], [0, 1]]);
}

#[case]
fn a_bad_file_is_refused_with_its_cause() {
    let one = |op: &str| file(&format!(r#""chunks": 2, "ranks": [[{{"ops": [{op}]}}], []]"#));
    for (text, said) in [
        ("ring".into(), "not a schedule file"),
        ("{}".into(), "format and version"),
        (file("\"ranks\": []").replace(": 1", ": 3"), "version 3"),
        (one(r#"{"op": "send", "peer": 1, "padding": 2}"#), "in a file of version 2"),
        (file(r#""split": [{"lengths": [2, 0]}], "ranks": [[]]"#), "Each is at least 1"),
        (
            one(r#"{"op": "send", "peer": 1, "chunks": [0], "buffers": [0, 1]}"#),
            "a buffer for each",
        ),
        (one(r#"{"op": "copy", "from": {}, "header": 4}"#), "only a message"),
        (file("\"ranks\": []"), "no ranks"),
        (file("\n\"rank\": []"), "line 2"),
        (file("\"chunks\": 0, \"ranks\": [[]]"), "0 chunks"),
        (file("\"chunks\": 4000000, \"ranks\": [[]]"), "limit"),
        (one(r#"{"op": "send", "peer": 2}"#), "rank 0, step 1: peer 2"),
        (one(r#"{"op": "send", "peer": 0}"#), "itself"),
        (one(r#"{"op": "send", "peer": 1, "chunks": [2]}"#), "chunk 2"),
        (one(r#"{"op": "send", "peer": -1}"#), "whole number"),
        (one(r#"{"op": "copy"}"#), "from"),
        (
            file("").replace(": 1,", ": \"1\""),
            "expected a whole number from 0, not the text \"1\".",
        ),
        (file("\"ranks\": {}"), "expected a list in [ ], not an object."),
        (file("\"ranks\": [[3]]"), "expected a step such as {\"ops\": []}, not 3."),
        (file("\"ranks\": [[[]]]"), "expected a step such as {\"ops\": []}, not this list."),
        (file("\"ranks\": [[{}]]"), "it lacks the key \"ops\"."),
        (file("\"split\": [\"even\"]"), "expected a rule such as"),
        (file("\"ranks\": [[]],"), "no comma after the last entry"),
        (one(r#"{"op": "send", "peer": 1.5}"#), "expected a whole number from 0, not 1.5."),
        (one(r#"{"op": "sned"}"#), "an unknown name \"sned\". Use one of \"send\""),
        (one(r#"{"op": "send", "to": 1}"#), "there is no key \"to\". Use one of \"op\""),
    ] {
        let error = written(&text, &[]).unwrap_err();
        assert!(error.to_string().contains(said), "{text}: {error}");
    }
    assert_eq!(written(&one(""), &[("ranks", "3")]).unwrap_err().code, Code::Conflict);
    assert_eq!(Scenario::parse([("packed-schedules", "9 ")]).unwrap_err().code, Code::UnknownKey);
}

#[case]
fn a_schedule_opens_on_the_board_whatever_its_layout_unless_the_board_would_lose_some_of_it() {
    // As version 1 of the lab stored it in drafts and links.
    let stored = r#"{"format":"allreduce-schedule","version":1,"chunks":2,"ranks":[[{"at":1,"ops":[{"op":"send","peer":1,"chunks":[0]},{"op":"send","peer":2,"chunks":[1]}]},{"at":3,"ops":[{"op":"recv","peer":1,"chunks":[0]}]}],[{"at":1,"ops":[{"op":"add","peer":0,"chunks":[0]}]},{"at":3,"ops":[{"op":"send","peer":0,"chunks":[0]}]}],[{"at":1,"ops":[{"op":"add","peer":0,"chunks":[1]}]}]]}"#;
    let read = |text: &str| formats::HandSchedule::read(text, 8);
    let board = read(stored).unwrap();
    let moves: Vec<_> =
        board.transfers.iter().map(|each| (each.at, each.from, each.to, each.chunk)).collect();
    assert_eq!((board.ranks, board.chunks), (3, 2));
    assert_eq!(moves, [(3, 1, 0, 0), (1, 0, 1, 0), (1, 0, 2, 1)]);
    assert_eq!(board.write(), format!("{stored}\n"));
    let with = |more: &str| stored.replacen('{', &format!("{{\n  {more},\n"), 1);
    assert_eq!(read(&with(r#""collective": "allreduce""#)), Some(board));
    for other in [
        with(r#""collective": "reduce""#),
        stored.replacen(r#""op":"add""#, r#""op":"add","incomingFirst":true"#, 1),
        stored.replacen(r#""at":3"#, r#""at":2"#, 1),
        stored.replace("[1]", "[2]"),
        stored.replace("[1]", "[0,1]"),
        stored.replace(r#""chunks":2"#, r#""chunks":9"#),
        "function allreduce(comm) {}".into(),
    ] {
        assert_eq!(read(&other), None, "{other}");
    }
}
