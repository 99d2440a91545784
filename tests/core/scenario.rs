use crate::support::*;
use allreduce_playground::scenario::{Attachments, Choice, KeySummary, Prepared, impaired};
use allreduce_playground::{Code, Scenario, api};

#[case]
fn quantities_have_units() {
    for (text, bytes) in [
        ("64MiB", 64 << 20),
        ("1e6", 1_000_000),
        ("1 GB", 1_000_000_000),
        ("8Gb", 1_000_000_000),
        ("1.1kB", 1100),
        ("5", 8),
    ] {
        assert_eq!(scenario(&format!("bytes={text}")).bytes(), bytes, "{text}");
    }
    for text in ["5us", "5 µs", "5e-6", "0.005ms", "5000ns"] {
        assert!(is_close(scenario(&format!("alpha={text}")).hardware.alpha, 5e-6), "{text}");
    }
    for (text, rate) in [
        ("400Gb/s", 50e9),
        ("400 Gbps", 50e9),
        ("25GiB/s", 25.0 * 1024f64.powi(3)),
        ("inf", f64::INFINITY),
    ] {
        assert_eq!(scenario(&format!("bandwidth={text}")).hardware.bandwidth, rate, "{text}");
    }
    assert!(is_close(scenario("gamma=0.1ns/B").hardware.gamma, 1e-10));
}

#[case]
fn the_size_that_is_costed_follows_the_data_where_there_is_any() {
    for (link, bytes) in [
        ("", 64 << 20),
        ("count=10&dtype=f64", 80),
        ("shape=2x3", 24),
        ("inputs=1 2;3 4", 8),
        ("count=10&bytes=1KiB", 1024),
    ] {
        assert_eq!(scenario(link).bytes(), bytes, "{link}");
    }
}

#[case]
fn digits_give_way_to_random_inputs_once_their_sums_would_round() {
    assert!(outputs("ranks=7")[0].starts_with("1111111,2222222"));
    assert_eq!(outputs("ranks=8"), outputs("ranks=8&inputs=random&seed=1"));
    assert_ne!(outputs("ranks=8"), outputs("ranks=8&seed=2"));
}

#[case]
fn inputs_read_the_same_however_they_were_pasted() {
    let pasted = [
        "1.5 2\n3 -4",
        "1.5,2;3,-4",
        "1.5, 2\r\n3, −4\r\n",
        "\u{feff}1,5;2\n3;-4",
        "1,5\t2\n3\t-4",
        "[[1.5, 2], [3, -4]]",
        "[[ 1.5  2. ]\n [ 3.  -4. ]]",
        "[1.5, 2]\n[3, -4]",
        "```json\n// rows\n[[1.5, 2], [3, -4]]\n```",
        "sep=;\n1,5;2\n;;\n3;-4",
        "[1.5 2; 3 -4]",
        "rank 0: 1.5 2\n\nrank 1: 3 -4",
        "# values\n\"1.5\",\"2\"\n\"3\",\"-4\"",
        "| 1.5 | 2 |\n|---|---|\n| 3 | -4 |",
    ];
    for text in pasted {
        assert_eq!(
            Scenario::parse([("inputs", text)]).unwrap().run.inputs,
            scenario("inputs=1.5 2;3 -4").run.inputs,
            "{text:?}"
        );
    }
    assert_eq!(outputs("inputs=1.5 2;3 -4"), ["4.5,-2"; 2]);
}

#[case]
fn ids_are_sorted_as_numbers_into_ranks() {
    assert_eq!(*scenario("ids=12, 5, -1, 100").ids.as_deref().unwrap(), ["-1", "5", "12", "100"]);
    assert_eq!(*scenario("ids=gpu10 gpu9 a").ids.as_deref().unwrap(), ["a", "gpu9", "gpu10"]);
    assert_eq!(scenario("ids=7 8 9").ranks, 3);
}

#[case]
fn a_refusal_names_the_key_and_the_cause() {
    let refusals = [
        ("rnaks=4", Code::UnknownKey, "Did you mean ranks?"),
        ("algorithm=rign", Code::InvalidValue, "Did you mean ring?"),
        ("algorithm=naive:arity=2", Code::InvalidValue, "naive has no options"),
        ("algorithm=tree:arty=2", Code::InvalidValue, "Did you mean arity?"),
        ("topology=tree:arity=0", Code::InvalidValue, "arity \"0\" is not a whole number from 1"),
        ("algorithm=ring:segment=1,5KiB", Code::InvalidValue, "a comma starts another option"),
        ("ranks=0", Code::InvalidValue, "at least 1"),
        ("ranks=2.5", Code::InvalidValue, "not a whole number"),
        ("ranks=1e30", Code::Limit, "1,048,576"),
        ("root=4", Code::InvalidValue, "from 0 to 3"),
        ("bytes=2TiB", Code::Limit, "1 TiB"),
        ("bytes=64M", Code::InvalidValue, "\"M\" is not a unit"),
        ("bytes=1,5MB", Code::InvalidValue, "comma"),
        ("alpha=-1us", Code::InvalidValue, "negative"),
        ("alpha=NaN", Code::InvalidValue, "does not start with a number"),
        ("bandwidth=0", Code::InvalidValue, "above 0"),
        ("shape=3x", Code::InvalidValue, "not a shape"),
        ("shape=4294967296x4294967296x0", Code::Limit, "1 TiB"),
        ("ids=3 5 03", Code::InvalidValue, "twice"),
        (
            "inputs=1 2\n3",
            Code::IncoherentTensor,
            "rank 1 (line 2) has 1 value but rank 0 (line 1) has 2",
        ),
        ("inputs=1 2\n3 x", Code::InvalidValue, "\"x\" in line 2 is not a number"),
        ("inputs=1,,2", Code::InvalidValue, "empty cell"),
        ("inputs=1,5 2,5", Code::InvalidValue, "both commas and spaces"),
        ("inputs=1,000\t2", Code::InvalidValue, "thousands or decimals"),
        ("inputs=1,000\n2,000", Code::InvalidValue, "seems to mark thousands"),
        ("inputs=1,5;1.000\n2;3", Code::InvalidValue, "one decimal mark"),
        ("inputs=#N/A,2\n3,4", Code::InvalidValue, "is not a number"),
        ("inputs=[[1],[2]", Code::InvalidValue, "never closed"),
        ("inputs=1e39", Code::InvalidValue, "out of range"),
        ("dtype=u8&inputs=256", Code::InvalidValue, "does not fit u8"),
        ("dtype=i32&inputs=1.5", Code::InvalidValue, "not a whole number"),
        ("inputs=1;2&ranks=3", Code::Conflict, "3 ranks but inputs gives 2"),
        ("shape=2x2&count=5", Code::Conflict, "5 elements but shape gives 4"),
    ];
    for (link, code, cause) in refusals {
        let error = parse(link).expect_err(link);
        let last_key = link.rsplit('&').next().and_then(|pair| pair.split('=').next());
        assert_eq!((error.code, error.key.as_deref()), (code, last_key), "{link}");
        assert!(error.to_string().contains(cause), "{link}: {error}");
    }
}

#[case]
fn controls_see_the_impairments_that_the_parser_reads() {
    let pairs = |slow: &str| vec![("slow".into(), slow.into()), ("late".into(), "2: 5 ms".into())];
    for typed in ["h3>sw:10", "h3 → sw:10", "h3 -> sw : 10", "[\"h3>sw:10\"]"] {
        let listed = KeySummary::of(&pairs(typed)).impairments;
        let listed: Vec<_> =
            listed.iter().map(|each| [each.key, &each.subject, &each.amount]).collect();
        assert_eq!(listed, [["slow", "h3>sw", "10"], ["late", "2", "5ms"]], "{typed}");
        let [cut, late] = ["H3>sw", "2:5ms"].map(|text| Some(text.to_owned()));
        assert_eq!(
            impaired(&pairs(typed), "H3>sw", Some(("cut", ""))),
            [("slow", None), ("cut", cut), ("late", late)]
        );
    }
}

#[case]
fn a_choice_that_is_taken_apart_and_put_together_means_the_same() {
    for typed in ["Tree: 3 , ORDER = arrival,", "tree:arity=3,order=arrival"] {
        let Choice { name, options } = Choice::read(typed, "arity");
        assert_eq!(
            Choice::write(&name, &options),
            scenario(&format!("algorithm={typed}")).spelled()
        );
    }
}

#[case]
fn attachments_cross_between_modules_whole() {
    let schedule = api::export("json", &scenario("algorithm=double-binary-tree&ranks=3")).unwrap();
    let pairs = [("schedule", &*schedule), ("topology", "a b 10GB/s\nb c\n")];
    let mut sent =
        Prepared::read(pairs.map(|(key, text)| (key.into(), text.into())).into()).unwrap();
    sent.attachments.notes.push(allreduce_playground::plural!(
        2,
        "{0} host of {1}",
        "{0} hosts of {1}",
        "a"
    ));
    let bytes = sent.attachments.to_bytes();
    let received =
        Prepared { attachments: Attachments::from_bytes(&bytes).unwrap(), ..sent.clone() };
    assert!(received.attachments.graph.is_some() && received.attachments.schedules.len() == 1);
    assert_eq!(format!("{:?}", received.attachments), format!("{:?}", sent.attachments));
    assert!(Attachments::from_bytes(&bytes[..bytes.len() / 2]).is_none());
}
