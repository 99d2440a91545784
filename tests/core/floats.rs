use crate::support::*;
use allreduce_playground::execute::Verdict;
use allreduce_playground::rounding::Rounding;
use allreduce_playground::{prove, run};

/// Rows in which every element of rank r is `values[r]`.
fn rows(values: &[&str], count: usize) -> String {
    values.iter().map(|value| vec![*value; count].join(" ")).collect::<Vec<_>>().join(";")
}

#[case]
fn the_order_of_addition_changes_the_result() {
    let inputs = rows(&["1e8", "1", "-1e8", "1"], 4);
    for (algorithm, result) in [
        ("ring", "1,0,1,0"),
        ("halving-doubling", "0,0,0,0"),
        ("halving-doubling:order=far", "2,2,2,2"),
    ] {
        assert_eq!(
            outputs(&format!("algorithm={algorithm}&inputs={inputs}")),
            [result; 4],
            "{algorithm}"
        );
    }
}

#[case]
fn f16_rounds_after_every_addition() {
    assert_eq!(
        outputs(&format!("algorithm=naive&dtype=f16&inputs=0;{}", rows(&["0.01"; 1000], 1)))[0],
        "9.953125"
    );
}

#[case]
fn a_decimal_is_rounded_to_16_bits_only_once() {
    // Just above the midpoint of 1 and the next f16, but the nearest f32 is the midpoint itself.
    assert_eq!(outputs("dtype=f16&inputs=1.00048828126")[0], "1.0009766");
    assert_eq!(outputs("dtype=f16&inputs=1.00048828125")[0], "1");
}

#[case]
fn starting_with_ones_own_value_makes_ranks_disagree() {
    let link = |algorithm| format!("algorithm={algorithm}&inputs=16777216;1;1;-16777216");
    assert_eq!(outputs(&link("one-shot:order=own")), ["0", "0", "0", "2"]);
    assert!(!run(&scenario(&link("one-shot:order=own"))).unwrap().agree);
    assert!(!prove(&scenario(&link("one-shot:order=own"))).unwrap().same_bits);
    assert_eq!(outputs(&link("one-shot")), ["0"; 4]);
    assert_eq!(outputs(&link("recursive-doubling")), ["1"; 4]);
}

#[case]
fn an_f16_mean_overflows_or_underflows_unless_it_divides_on_both_sides() {
    let mean = |divide| {
        outputs(&format!(
            "dtype=f16&op=mean&divide={divide}&inputs={}",
            ["20000 1.1920929e-7"; 4].join(";")
        ))
        .remove(0)
    };
    assert_eq!(
        ["after", "before", "half"].map(mean),
        ["inf,1.1920929e-7", "20000,0", "20000,1.1920929e-7"]
    );
    assert_eq!(
        outputs("algorithm=intercomm-exchange&op=mean&divide=before&inputs=2;4;8"),
        ["6", "2", "2"]
    );
}

#[case]
fn a_running_total_swallows_small_addends_and_a_tree_does_not() {
    let sum = |algorithm, inputs: &str| {
        outputs(&format!("algorithm={algorithm}&dtype=bf16&inputs={inputs}")).remove(0)
    };
    assert_eq!(
        ["ring", "binomial"].map(|algorithm| sum(algorithm, "256;1;1;1;1;1;1;1")),
        ["256", "262"]
    );
    let ones = rows(&["1"; 512], 1);
    assert_eq!(["ring", "binomial"].map(|algorithm| sum(algorithm, &ones)), ["256", "512"]);
}

#[case]
fn nan_wins_a_min_or_max_in_every_order_and_zeros_keep_their_sign() {
    for variant in variants().iter().filter(|variant| !variant.contains("intercomm")) {
        for (op, zero) in [("min", "-0"), ("max", "0")] {
            let got = outputs(&format!(
                "{variant}&op={op}&inputs=1 1 1 1 0;NaN NaN NaN NaN -0;3 3 3 3 0;4 4 4 4 -0"
            ));
            assert_eq!(got, vec![format!("NaN,NaN,NaN,NaN,{zero}"); 4], "{variant}");
        }
    }
}

#[case]
fn the_summation_trees_give_what_real_runs_give() {
    for link in [
        "ranks=8&count=11&dtype=f16",
        "ranks=6&shape=2x7&dtype=bf16&op=mean&divide=half",
        "ranks=5&count=9&collective=reduce-scatter",
    ] {
        let link = format!("{link}&inputs=random");
        for element in [0, 8] {
            for summation in Rounding::of(&scenario(&link), element).unwrap().summations {
                let rows = outputs(&format!("{link}&algorithm={}", summation.algorithm));
                let rows = if link.contains("scatter") { vec![rows.join(",")] } else { rows };
                let mut results: Vec<&str> = Vec::new();
                for result in rows.iter().filter_map(|row| row.split(',').nth(element as usize)) {
                    results.extend(Some(result).filter(|result| !results.contains(result)));
                }
                assert_eq!(summation.results, results, "{link} {}", summation.algorithm);
            }
        }
    }
}

#[case]
fn errors_are_measured_against_the_exact_sum() {
    let rounding =
        Rounding::of(&scenario("algorithm=naive&dtype=f64&inputs=1e100;1;-1e100;1"), 0).unwrap();
    let naive = &rounding.summations[0];
    assert_eq!((rounding.exact, naive.error), (Some(2.0), Some(-1.0)));
    let additions: Vec<_> = naive
        .tree
        .iter()
        .filter(|node| node.operands.is_some())
        .map(|node| (node.value.as_str(), node.rounded))
        .collect();
    assert_eq!(additions, [("1e100", true), ("0", false), ("1", false)]);
}

#[case]
fn a_result_is_judged_against_the_exact_one() {
    use Verdict::*;
    let ones = format!("dtype=bf16&inputs={}", rows(&["1"; 512], 1));
    for (link, verdict, exact) in [
        ("inputs=1.5;2.25;-7", Equal, "-3.25"),
        ("inputs=0.1;0", Equal, "0.1"),
        ("inputs=0.1;0.2", Rounded, "0.30000000447034836"),
        ("dtype=f64&inputs=0.1;0.2", Rounded, "≈0.30000000000000004"),
        ("dtype=f64&inputs=1e100;1;1e-100", Rounded, "≈1e100"),
        ("op=mean&inputs=1;1;2", Rounded, "≈1.3333333333333333"),
        ("dtype=bf16&inputs=256;1", Rounded, "257"),
        ("dtype=bf16&inputs=256;1;1", Lossy, "258"),
        ("dtype=bf16&op=mean&inputs=256;1;1;1", Lossy, "64.75"),
        (&ones, Lossy, "512"),
        ("inputs=1e8;1;-1e8;1", Lossy, "2"),
        ("dtype=f16&op=mean&inputs=30000;30000;30000", OutOfRange, "30000"),
        ("dtype=f16&op=mean&divide=before&inputs=30000;30000;30000", Equal, "30000"),
        ("dtype=f16&op=mean&divide=before&inputs=6e-8;6e-8;6e-8", OutOfRange, "5.9604645e-8"),
        ("dtype=f16&inputs=60000;60000;-60000", OutOfRange, "60000"),
        ("dtype=f16&algorithm=binomial&inputs=6e4;6e4;-6e4;-6e4", OutOfRange, "0"),
        ("dtype=f16&inputs=digits&ranks=7&count=1", OutOfRange, "inf"),
        ("dtype=f64&inputs=1e308;1e308;-1e308", OutOfRange, "1e308"),
        ("dtype=f64&inputs=1e308;-1e308;1e308", Equal, "1e308"),
        ("dtype=f64&inputs=1e308;1e308", OutOfRange, "≈2e308"),
        ("inputs=inf;1", Equal, "inf"),
        ("inputs=inf;-inf", Nan, "NaN"),
        ("inputs=NaN;1", Nan, "NaN"),
        ("op=max&inputs=NaN;1", Nan, "NaN"),
        ("op=max&inputs=0.1;-inf", Equal, "0.1"),
        ("collective=broadcast&algorithm=binomial&inputs=NaN;1", Equal, "NaN"),
        ("op=prod&inputs=1.5;-6;0.25", Equal, "-2.25"),
        ("op=prod&inputs=4097;4097", Rounded, "16785409"),
        ("op=prod&inputs=inf;0", Nan, "NaN"),
        ("op=prod&inputs=1e30;1e30;0", OutOfRange, "0"),
        ("op=prod&dtype=f64&inputs=1e-200;-3e-200", OutOfRange, "≈-3e-400"),
        ("op=prod&dtype=f64&inputs=134217729;134217729", Rounded, "≈1.801439877791744e16"),
        ("dtype=u8&inputs=200;100", OutOfRange, "300"),
        ("dtype=u8&op=mean&inputs=200;100", OutOfRange, "150"),
        ("dtype=i32&inputs=2147483647;1;-1", Equal, "2147483647"),
        ("dtype=i32&op=prod&inputs=65536;65536", OutOfRange, "4294967296"),
        ("dtype=i32&op=mean&inputs=1;2", Rounded, "1.5"),
        ("dtype=i32&op=mean&divide=before&inputs=2;2;2", Lossy, "2"),
        ("dtype=i64&inputs=9223372036854775807;1", OutOfRange, "9223372036854775808"),
        ("dtype=i64&inputs=9007199254740992;1", Equal, "9007199254740993"),
    ] {
        let scenario = scenario(&format!("algorithm=naive&{link}"));
        let checks = run(&scenario).unwrap().checks;
        let texts = scenario.job().unwrap().exact_texts(0, 1);
        assert_eq!((checks[0], &*texts[0]), (verdict, exact), "{link}");
    }
}

#[case]
fn rounding_does_not_excuse_a_doubled_contribution() {
    for keys in ["dtype=f32", "dtype=f16", "dtype=bf16&op=mean", "dtype=f64&op=prod", "dtype=u8"] {
        let link = format!("{keys}&inputs=random&count=64&flaw=double:rank=1,step=1");
        assert_eq!(run(&scenario(&link)).unwrap().checks, [Verdict::Differs; 4], "{keys}");
    }
}
