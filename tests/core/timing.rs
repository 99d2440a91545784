//! The two models side by side.

use crate::recording::recording;
use crate::support::*;
use allreduce_playground::algorithms::{ALGORITHMS, Accuracy, Plan};
use allreduce_playground::api::{self, cost_within, simulate_with};
use allreduce_playground::cost::{Axis, Curves, TimeModel};
use allreduce_playground::network::{Ranking, chart};
use allreduce_playground::topology::PRESETS;
use allreduce_playground::{Code, prove, simulate};

/// A number below `bound` that depends only on the text.
fn drawn(text: &str, bound: u64) -> u64 {
    let hash = text
        .bytes()
        .fold(12u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    (hash >> 20) % bound
}

/// The catalogue on a plain switch, which does not combine.
fn on_a_switch(ranks: &[usize]) -> Vec<String> {
    let mut links =
        [cases(ranks.iter().copied()), other_collectives(ranks.iter().copied())].concat();
    links.retain(|link| !link.contains("topology=") && !link.contains("in-network"));
    links
}

#[case]
fn on_a_switch_nothing_beats_the_textbooks_bound() {
    for link in on_a_switch(&[2, 3, 5, 8, 13]) {
        let pick = |key: &str, values: &[&str]| {
            format!(
                "&{key}={}",
                values[drawn(&format!("{key}{link}"), values.len() as u64) as usize]
            )
        };
        // A variant's own size comes last, and wins.
        let link = pick("bytes", &["4", "1000", "64KiB", "1MB", "64MiB"])
            + "&"
            + &link
            + &pick("alpha", &["0", "1us", "1ms"])
            + &pick("gamma", &["0", "0", "1ns/B"]);
        let (simulation, bound) = (simulated(&link), costed(&link).lower_bound);
        assert_eq!(simulation.textbook_bound, Some(bound), "{link}");
        assert!(simulation.seconds >= bound * (1.0 - 1e-9), "{link}");
    }
}

#[case]
fn on_a_switch_the_models_agree_for_small_messages() {
    for link in on_a_switch(&[2, 3, 5, 7, 8, 12, 17]) {
        // The other collectives are so short that one empty chunk can make a third of their time.
        let bytes = if link.contains("collective=") { 128 } else { 8 << drawn(&link, 8) };
        let link = format!("{link}&bytes={bytes}");
        let (simulation, textbook) = (simulated(&link), costed(&link).seconds);
        assert!(is_close(simulation.textbook, textbook), "{link}");
        assert!((simulation.seconds - textbook).abs() <= 0.25 * textbook, "{link}");
    }
}

#[case]
fn messages_queue_at_a_port() {
    let naive = "algorithm=naive&ranks=512&bytes=8";
    assert_prints(simulated(naive).seconds * 1e3, "5.11");
    // Latency overlaps: each phase pays it once, on two links.
    assert_prints(simulated(&format!("{naive}&latency=100us")).seconds * 1e3, "5.51");
    let one_shot =
        |topology| simulated(&format!("algorithm=one-shot&ranks=8&bytes=8&topology={topology}"));
    assert_prints(one_shot("switch").seconds * 1e6, "35.0");
    assert_prints(one_shot("full-mesh").seconds * 1e6, "5.0");
}

#[case]
fn many_long_sends_at_one_port_take_little_work_and_keep_it_full() {
    let link = "algorithm=naive&collective=broadcast&ranks=4096&bytes=1e6&bandwidth=1GB/s";
    let mut reports = 0..10;
    let simulation = simulate_with(&scenario(link), &mut |_| reports.next().is_some()).unwrap();
    assert!(is_close(simulation.seconds, 5e-6 + 4095.0 * 1e-3));
}

#[case]
fn a_curve_has_the_schedules_time_where_chunks_are_empty() {
    for link in cases([12].into_iter()).into_iter().step_by(sized(3, 1)) {
        let link = |bytes| format!("{link}&bytes={bytes}&bandwidth=inf");
        // The others are always followed.
        if Plan::of(&scenario(&link(4.0))).unwrap().formula.accuracy != Accuracy::Exact {
            continue;
        }
        let curves = Curves::of(&scenario(&link(4.0)), Some(&[])).unwrap();
        let points = &curves.by_size.series[0].points;
        // On GPUs, the textbook curve of nccl has only its landmarks.
        let checked = if link(4.0).contains("nccl") { points.len().min(9) } else { 9 };
        for &[bytes, seconds] in &points[..checked] {
            assert!(is_close(seconds, costed(&link(bytes)).exact.unwrap()), "{}", link(bytes));
        }
    }
}

#[case]
fn a_send_that_is_not_buffered_waits_for_its_receive() {
    let late = "collective=broadcast&ranks=2&bytes=1e6&bandwidth=1GB/s&alpha=0&late=1:5ms";
    let time = |buffered| simulated(&format!("{late}&buffered={buffered}"));
    assert_prints(time("1e6").seconds * 1e3, "5.000");
    assert_prints(time("999999").seconds * 1e3, "6.000");
    assert_prints(time("0").parts.late * 1e3, "5.000");
    let doubling = "algorithm=recursive-doubling&ranks=7";
    assert!(is_close(
        simulated(&format!("{doubling}&buffered=0")).seconds,
        costed(doubling).seconds
    ));
}

#[case]
fn the_textbooks_bound_is_given_only_where_it_holds() {
    for link in
        ["topology=fat-tree&ranks=16", "slow=h0>sw:10", "late=1:1ms", "topology=line&ranks=2"]
    {
        assert_eq!(simulated(link).textbook_bound, Some(costed(link).lower_bound), "{link}");
    }
    for link in ["preset=h100-rail", "topology=ring", "slow=h0>sw:0.5", "algorithm=in-network"] {
        assert_eq!(simulated(link).textbook_bound, None, "{link}");
    }
}

#[case]
fn a_difference_is_put_down_to_its_cause() {
    let cases = [
        ("algorithm=recursive-doubling&ranks=7", "longer", "share its link with the fold"),
        ("late=2:5ms", "longer", "rank 2 starts late"),
        ("late=2:1us&slow=h1>sw:4", "longer", "link h1>sw is slowed"),
        ("bytes=64&latency=10us&slow=h1>sw:4", "longer", "latency"),
        ("topology=ring&ranks=8&algorithm=halving-doubling", "longer", "messages share links"),
        (
            "topology=ring&ranks=4&algorithm=recursive-doubling&placement=0,1,3,2&cut=h0>h1",
            "longer",
            "is cut",
        ),
        ("topology=cluster:local-bandwidth=1GB/s&ranks=8", "longer", "links are slower"),
        ("algorithm=tree:arity=4&ranks=6", "longer", "all arrive late"),
        ("topology=rail&ranks=32&algorithm=hierarchical", "less time", "links are faster"),
        ("preset=h100-rail&algorithm=hierarchical", "less time", "achieved rates"),
        ("topology=ring&algorithm=bidirectional-ring", "less time", "several links at once"),
        ("algorithm=in-network&ranks=8", "less time", "a switch that combines"),
        ("algorithm=naive&ranks=16&bytes=128KiB", "less time", "starts up while another"),
        ("algorithm=intercomm-serial&ranks=6", "less time", "before its receiver is ready"),
        ("algorithm=ring:channels=3&ranks=13&gamma=0.04ns/B", "less time", "combines while"),
    ];
    for (link, how, cause) in cases {
        let simulation = simulated(link);
        let sentence = simulation.difference.unwrap_or_default();
        assert!(
            sentence.to_string().contains(how) && sentence.to_string().contains(cause),
            "{link}: {sentence}"
        );
    }
    assert_eq!(simulated("late=2:0.3ms").difference, None);
}

#[case]
fn a_cost_is_the_time_of_what_runs() {
    let link = "ranks=64&bytes=4&algorithm=bidirectional-ring";
    for cost in [costed(link), cost_within(&scenario(link), 10).unwrap()] {
        assert_prints(cost.seconds * 1e6, "630");
        assert_prints(cost.formula.seconds * 1e6, "1260");
        assert!(is_close(cost.phases.iter().map(|phase| phase.seconds).sum(), cost.seconds));
    }
    let curves = Curves::of(&scenario(link), Some(&[])).unwrap();
    assert_prints(curves.by_size.series[0].points[0][1] * 1e6, "630");
    assert_prints(curves.by_ranks.series[0].points[1][1] * 1e6, "20");
}

#[case]
fn a_closed_form_stands_where_uneven_chunks_hardly_change_it() {
    let nine = costed("ranks=9&bytes=25MB");
    assert!(nine.exact.unwrap() > nine.seconds && nine.seconds == nine.formula.seconds);
    let few = costed("ranks=9&bytes=40&alpha=0");
    assert!(few.exact == Some(few.seconds) && few.seconds > 1.1 * few.formula.seconds);
}

#[case]
fn real_hardware_and_harm_put_the_network_first() {
    for link in ["", "topology=torus", "latency=1us"] {
        assert_eq!(costed(link).timing, TimeModel::Textbook, "{link}");
    }
    for link in [
        "preset=ethernet-lab",
        "topology=rail",
        "slow=h0>sw:2",
        "late=0:1ms",
        "topology=ring&cut=h0>h1",
    ] {
        assert_eq!(costed(link).timing, TimeModel::Network, "{link}");
    }
}

#[case]
fn a_note_names_each_key_that_is_ignored() {
    let link = "topology=ring&slow=h0>h1:10&late=1:1ms&fault=kill:rank=1,step=1";
    let cost = costed(link);
    assert_eq!(cost.ignored, ["topology", "slow", "late", "fault"]);
    assert_eq!(
        crate::support::english(&cost.notes),
        [
            "The textbook model ignores slow and late, which a simulation uses.",
            "The textbook model ignores fault, which a run uses."
        ]
    );
    assert_eq!(
        crate::support::english(&simulated(link).notes),
        ["The network model ignores fault, which a run uses."]
    );
    assert_eq!(
        crate::support::english(&prove(&scenario(link)).unwrap().notes),
        ["A proof ignores fault, which a run uses."]
    );
    assert!(costed("").notes.is_empty() && costed("").ignored.is_empty());
}

#[case]
fn a_crossover_outside_the_chart_is_named() {
    let slow = scenario("ranks=64&bandwidth=100Mb/s");
    let textbook = Curves::of(&slow, Some(&["binomial"])).unwrap().by_size;
    assert!(textbook.crossovers.is_empty());
    assert_prints(textbook.beyond[0].at, "710");
    assert_eq!((textbook.beyond.len(), textbook.beyond[0].faster), (1, 0));
    let slow = scenario("ranks=16&bandwidth=100Mb/s");
    let network = chart(&slow, Some(&["binomial"]), Axis::Size, &mut |_| true).unwrap();
    let ring_leads = |bytes: f64| {
        let link = format!("ranks=16&bandwidth=100Mb/s&bytes={}", bytes as u64 / 4 * 4);
        simulated(&link).seconds < simulated(&format!("{link}&algorithm=binomial")).seconds
    };
    assert!(!ring_leads(0.9 * network.beyond[0].at) && ring_leads(1.1 * network.beyond[0].at));
}

#[case]
fn the_networks_chart_has_simulated_times() {
    let link = "topology=line:8&ranks=8&bytes=3MB";
    let drawn = |link, axis| {
        chart(&scenario(link), Some(&["halving-doubling"]), axis, &mut |_| true).unwrap()
    };
    let (by_size, seconds) = (drawn(link, Axis::Size), simulated(link).seconds);
    assert_eq!(by_size.series[0].current, Some(seconds));
    assert!(
        by_size.series[0].points.contains(&[3e6, seconds]) && by_size.series[1].points.len() > 40
    );
    assert!(by_size.lower_bound.contains(&[3e6, simulated(link).lower_bound]));
    let [crossover] = &by_size.crossovers[..] else { panic!("{:?}", by_size.crossovers) };
    let there = format!("{link}&algorithm=halving-doubling&bytes={}", crossover.at as u64 / 4 * 4);
    assert!((simulated(&there).seconds / crossover.seconds - 1.0).abs() < 0.01);
    let by_ranks = drawn("topology=switch:8", Axis::Ranks);
    assert_eq!(by_ranks.lower_bound.len(), 7);
    let cancelled = chart(&scenario("ranks=64"), None, Axis::Size, &mut |_| false);
    assert_eq!(cancelled.unwrap_err().code, Code::Cancelled);
}

#[case]
fn a_timetable_times_the_recordings_flights() {
    let odd = ["bytes=4&count=10", "count=2&bytes=1MB", "flaw=double:rank=1,step=2", "late=1:1ms"];
    for link in cases([5].into_iter()).into_iter().chain(odd.map(str::to_owned)) {
        if link.contains("segment=16B") {
            continue;
        }
        let link = format!("bytes=1MB&{link}&gamma=0.01ns/B");
        let recording = recording(&link);
        let flights = recording.frames.iter().enumerate().flat_map(|(tick, frame)| {
            frame.flights.iter().map(move |flight| (tick, flight.from, flight.to))
        });
        for (model, seconds) in [
            (TimeModel::Textbook, costed(&link).seconds),
            (TimeModel::Network, simulated(&link).seconds),
        ] {
            let table = api::timetable(&scenario(&link), model).unwrap();
            let messages =
                table.messages.iter().map(|message| (message.tick, message.from, message.to));
            assert!(messages.eq(flights.clone()), "{link}");
            assert_eq!(table.seconds, seconds, "{link}");
            let last = table.step_ends.iter().flatten().copied().fold(0.0, f64::max);
            assert!(is_close(last, seconds), "{link}");
            for message in &table.messages {
                // A GPU goes on while the network still carries its message.
                let waiter = if link.contains("gpu=") { message.to } else { message.from };
                assert!(message.end <= table.step_ends[waiter][message.tick], "{link}");
            }
        }
    }
}

#[case]
fn in_a_timetable_messages_take_their_turns() {
    let times = |model| {
        let naive = scenario(
            "algorithm=naive&collective=broadcast&ranks=3&bytes=4&alpha=1s&bandwidth=1B/s",
        );
        let messages = api::timetable(&naive, model).unwrap().messages;
        messages.iter().map(|message| [message.start, message.end]).collect::<Vec<_>>()
    };
    assert_eq!(times(TimeModel::Textbook), [[0.0, 5.0], [5.0, 10.0]]);
    // The first drains alone from 1 to 2, and then they share the root's link.
    assert_eq!(times(TimeModel::Network), [[0.0, 8.0], [1.0, 9.0]]);
}

#[case]
fn the_map_accounts_for_the_whole_catalogue() {
    let mesh = scenario("topology=full-mesh");
    let ranking = |model| Ranking::at(&mesh, 8, 1 << 26, model, &mut |_| true).unwrap();
    let (textbook, network) = (ranking(TimeModel::Textbook), ranking(TimeModel::Network));
    assert_eq!(
        [&textbook.entries[0].algorithm, &network.entries[0].algorithm],
        ["halving-doubling", "two-shot"]
    );
    for algorithm in ALGORITHMS.iter().filter(|entry| entry.collectives.contains(&mesh.collective))
    {
        let timed = network.entries.iter().filter(|entry| entry.algorithm == algorithm.name);
        let left_out = network.left_out.iter().filter(|entry| entry.algorithm == algorithm.name);
        assert_eq!(timed.count() + left_out.count(), 1, "{}", algorithm.name);
    }
    assert!(
        network
            .left_out
            .iter()
            .any(|entry| entry.why.to_string() == "It needs servers besides the ranks.")
    );
}

#[case]
fn a_small_allreduce_takes_microseconds_on_every_preset() {
    for preset in PRESETS {
        let link = format!("preset={}&algorithm=recursive-doubling&bytes=1KiB", preset.name);
        let simulation = simulate(&scenario(&link)).unwrap();
        for seconds in [simulation.seconds, simulation.textbook] {
            assert!((1e-6..1e-4).contains(&seconds), "{link}: {seconds}");
        }
    }
}

#[case]
fn names_are_read_in_any_case() {
    let shouted = "inputs=Random&placement=Shuffled&algorithm=RING:Direction=Down&topology=Ring&dtype=F16&op=Max&buffered=INF&bandwidth=Inf&flaw=Double:Rank=1,Step=2&fault=Kill:Rank=1,Step=1&preset=DGX-1";
    assert_eq!(
        format!("{:?}", scenario(shouted)),
        format!("{:?}", scenario(&shouted.to_lowercase()))
    );
    assert_eq!(outputs("inputs=DIGITS"), outputs("inputs=digits"));
}
