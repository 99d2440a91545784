//! Exported MSCCL files, held to the rules of Azure's runtime and of RCCL.

use crate::support::*;
use allreduce_playground::api::export;
use allreduce_playground::formats::read;
use allreduce_playground::{Scenario, prove, run};
use roxmltree::{Document, Node};
use std::collections::BTreeSet;

fn exported(link: &str) -> String {
    export("msccl", &scenario(link)).unwrap_or_else(|error| panic!("{link}: {error}"))
}

fn number(node: Node, name: &str) -> i64 {
    node.attribute(name).unwrap().parse().unwrap()
}

fn inside<'a>(node: Node<'a, 'a>) -> Vec<Node<'a, 'a>> {
    node.children().filter(Node::is_element).collect()
}

fn kind<'a>(step: Node<'a, 'a>) -> &'a str {
    step.attribute("type").unwrap()
}

/// Whether a runtime picks the file for a call in place on a vector of so many elements of 4 bytes.
fn is_used(xml: &str, elements: i64) -> bool {
    let document = Document::parse(xml).unwrap();
    let own = |name| number(document.root_element(), name);
    own("inplace") == 1
        && elements % own("nchunksperloop") == 0
        && (own("minBytes")..=own("maxBytes")).contains(&(4 * elements))
}

fn assert_loads(algo: Node) {
    let known = ["allreduce", "reduce", "broadcast", "reducescatter", "allgather", "alltoall"];
    assert!(known.contains(&algo.attribute("coll").unwrap()));
    assert!(number(algo, "nchannels") <= 32 && inside(algo).len() <= 1024);
    for node in algo.descendants() {
        assert!(node.attributes().len() <= 16);
        assert!(node.attributes().all(|attribute| attribute.value().len() <= 255));
    }
    for gpu in inside(algo) {
        let blocks = inside(gpu);
        assert!((1..=64).contains(&blocks.len()));
        assert!(inside(algo).len() + gpu.descendants().filter(Node::is_element).count() < 4096);
        for side in ["send", "recv"] {
            let ends = blocks.iter().map(|&block| (number(block, "chan"), number(block, side)));
            let ends: Vec<_> = ends.filter(|end| end.1 >= 0).collect();
            assert_eq!(BTreeSet::from_iter(&ends).len(), ends.len(), "a connection has one block");
            for &(channel, peer) in &ends {
                assert!(peer != number(gpu, "id") && channel < number(algo, "nchannels"));
                assert!(ends.iter().filter(|end| end.0 == channel).count() < 32);
            }
        }
        for steps in blocks.into_iter().map(inside) {
            assert!(steps.len() <= 64);
            for (index, &step) in steps.iter().enumerate() {
                assert!(["s", "r", "cpy", "re", "nop"].contains(&kind(step)));
                assert!(number(step, "s") == index as i64 && number(step, "cnt") <= 71);
                for side in ["src", "dst"] {
                    let buffer = step.attribute(&*format!("{side}buf")).unwrap();
                    let end = number(step, &format!("{side}off")) + number(step, "cnt");
                    assert!(end <= number(gpu, &format!("{buffer}_chunks")).min(1 << 15));
                }
                let next = steps.get(index + 1).copied();
                // A kernel numbers steps by counting waits, so a chain of them must be unbroken.
                if kind(step) == "nop" {
                    assert!(number(step, "depid") >= 0 && number(next.unwrap(), "depid") >= 0);
                }
                let place = |step: Node| {
                    (number(step, "dstoff"), step.attribute("dstbuf").map(String::from))
                };
                if next.is_some_and(|next| {
                    [kind(step), kind(next)] == ["re"; 2] && place(step) == place(next)
                }) {
                    assert_eq!(number(step, "hasdep"), 1, "a parser would fuse these");
                }
            }
        }
    }
}

/// Whether all blocks end when a connection buffers nothing, so that a send ends with its receive.
fn ends_unbuffered(algo: Node) -> bool {
    let gpus: Vec<Vec<_>> = (inside(algo).into_iter())
        .map(|gpu| inside(gpu).into_iter().map(|block| (block, inside(block))).collect())
        .collect();
    let mut done: Vec<Vec<usize>> = gpus.iter().map(|blocks| vec![0; blocks.len()]).collect();
    let ready = |done: &[Vec<usize>], gpu: usize, block: usize| {
        let step = *gpus[gpu][block].1.get(done[gpu][block])?;
        let Ok(other) = usize::try_from(number(step, "depid")) else { return Some(step) };
        let awaited = number(step, "deps") as usize;
        let signals = number(gpus[gpu][other].1[awaited], "hasdep") == 1;
        (signals && done[gpu][other] > awaited).then_some(step)
    };
    loop {
        let before = done.clone();
        for (gpu, blocks) in gpus.iter().enumerate() {
            for (block, &(node, _)) in blocks.iter().enumerate() {
                while let Some(step) = ready(&done, gpu, block).filter(|&step| kind(step) != "r") {
                    if kind(step) == "s" {
                        let peer = number(node, "send") as usize;
                        let wanted = [gpu as i64, number(node, "chan")];
                        let end = |(block, _): &(Node, _)| {
                            ["recv", "chan"].map(|name| number(*block, name)) == wanted
                        };
                        let other = gpus[peer].iter().position(end).unwrap();
                        let Some(receive) =
                            ready(&done, peer, other).filter(|&own| kind(own) == "r")
                        else {
                            break;
                        };
                        assert_eq!(number(step, "cnt"), number(receive, "cnt"));
                        done[peer][other] += 1;
                    }
                    done[gpu][block] += 1;
                }
            }
        }
        if done == before {
            return gpus.iter().flatten().map(|block| block.1.len()).eq(done.into_iter().flatten());
        }
    }
}

/// Holds a file to every rule, reads it back and proves it. Gives the copy, with two elements in a chunk.
fn checked(link: &str, xml: &str) -> Scenario {
    let document = Document::parse(xml).unwrap();
    assert_loads(document.root_element());
    assert!(ends_unbuffered(document.root_element()), "{link}");
    let reading = read(xml).unwrap();
    assert!(reading.warnings.is_empty(), "{link}: {:?}", reading.warnings);
    let count = (2 * reading.chunks.unwrap()).to_string();
    let copy = Scenario::parse([("schedule", xml), ("count", &count), ("dtype", "i32")]).unwrap();
    assert_eq!(prove(&copy).unwrap().problems, [], "{link}");
    copy
}

#[case]
fn every_export_loads_is_used_ends_and_computes_the_same() {
    let mut written = 0;
    let others = other_collectives(sized(&[8][..], &[4, 6, 8]).iter().copied());
    for link in cases([3, 8].into_iter()).into_iter().chain(others) {
        let mut original = scenario(&format!("{link}&root=0&dtype=i32"));
        let xml = match export("msccl", &original) {
            Ok(xml) => xml,
            Err(error) => {
                let lacks = ["it has no", "Use a multiple of"];
                assert!(lacks.iter().any(|why| error.to_string().contains(why)), "{link}: {error}");
                continue;
            }
        };
        let is_rounded = xml.contains("rounds a size down") || original.ranks == 6;
        assert!(is_rounded || is_used(&xml, original.elements as i64), "{link}");
        let copy = checked(&link, &xml);
        if let Some((_, rest)) = xml.split_once("segments=").filter(|_| !link.contains("segments"))
        {
            let (name, segments) = (original.algorithm.name, rest.split_once('.').unwrap().0);
            original =
                scenario(&format!("{link}&root=0&dtype=i32&algorithm={name}:segments={segments}"));
        }
        original.setup.workload.count = copy.count;
        let [one, other] = [original, copy].map(|scenario| run(&scenario).unwrap());
        assert!(one.outputs == other.outputs, "{link}");
        // Chunks that are runs of the file's differ a little in length.
        let slack = if xml.contains("so that they divide this size") { 0.15 } else { 0.0 };
        assert_eq!(one.traffic.len(), other.traffic.len(), "{link}");
        for (one, other) in one.traffic.iter().zip(&other.traffic) {
            assert_eq!((one.0, one.1), (other.0, other.1), "{link}");
            assert!((one.3 as f64 / other.3 as f64 - 1.0).abs() <= slack, "{link}");
        }
        written += 1;
    }
    assert!(written > 100, "{written}");
}

#[case]
fn a_file_is_used_at_its_own_size_and_at_powers_of_two() {
    for (link, chunks, said) in [
        ("algorithm=double-binary-tree&ranks=8", 32, "segments=16."),
        ("algorithm=double-binary-tree:segments=3&ranks=8&bytes=1MiB", 128, "21 to 22 of"),
        ("ranks=6&bytes=1MiB", 128, "every power of two from 512"),
        ("ranks=8&bytes=4KiB", 8, "only the in-place one"),
    ] {
        let xml = exported(link);
        assert!(xml.contains(&format!("nchunksperloop=\"{chunks}\"")), "{link}");
        assert!(xml.contains(said), "{link}");
        assert!((7..=32).all(|power| is_used(&xml, 1 << power)), "{link}");
    }
    let exact = exported("ranks=6&bytes=6MiB");
    assert!(exact.contains("24 bytes and its multiples: 6291456, but no power of two"));
    assert!(is_used(&exact, 6 << 18) && !is_used(&exact, 1 << 18));
    assert!(is_used(&exported("ranks=3&bytes=4000"), 1000));
}

#[case]
fn a_long_connection_goes_on_in_other_channels() {
    for link in ["ranks=32", "algorithm=chain:segments=128&ranks=3"] {
        let xml = exported(link);
        assert!(!xml.contains("nchannels=\"1\""), "{link}");
        checked(link, &xml);
    }
}

#[case]
fn late_receives_and_sums_into_one_place_are_safe() {
    let rank = |peer: usize| {
        format!(
            r#"[{{"ops":[{{"op":"send","peer":{peer}}}]}},
            {{"at":3,"ops":[{{"op":"recv","peer":{peer},"buffer":1}}]}},
            {{"ops":[{{"op":"combine","chunks":[0],"from":{{"buffer":1,"chunks":[0]}}}}]}},
            {{"ops":[{{"op":"combine","chunks":[1],"from":{{"buffer":1,"chunks":[1]}}}}]}},
            {{"ops":[{{"op":"copy","buffer":2,"from":{{"buffer":1}}}}]}},
            {{"ops":[{{"op":"combine","buffer":2,"chunks":[0],"from":{{"buffer":1,"chunks":[0]}}}}]}},
            {{"ops":[{{"op":"combine","buffer":2,"from":{{"buffer":1}}}}]}}]"#
        )
    };
    let json = format!(
        r#"{{"format":"allreduce-schedule","version":1,"chunks":2,"ranks":[{},{}]}}"#,
        rank(1),
        rank(0)
    );
    checked(
        "by hand",
        &export("msccl", &Scenario::parse([("schedule", &*json)]).unwrap()).unwrap(),
    );
}

#[case]
fn both_spellings_of_reduce_scatter_are_read() {
    let xml = exported("collective=reduce-scatter&ranks=4");
    assert!(xml.contains("coll=\"reducescatter\""));
    for xml in [xml.replace("reducescatter", "reduce_scatter"), xml] {
        let copy = Scenario::parse([("schedule", &*xml)]).unwrap();
        assert_eq!(copy.collective.as_ref(), "reduce-scatter");
    }
}

#[case]
fn what_a_runtime_would_reject_or_skip_is_refused_with_the_reason() {
    for (link, said) in [
        ("algorithm=chain:segments=1024&ranks=3", "limit of 64 thread blocks"),
        ("algorithm=one-shot&ranks=33", "31 peers"),
        ("ranks=3&bytes=4036", "Use a multiple of 12 bytes, such as 4044"),
        ("bytes=0", "would skip the file"),
        ("algorithm=recursive-doubling&bytes=1TiB", "128 GiB"),
        ("ranks=1", "2 or more ranks"),
        ("op=mean", "sum, prod"),
        ("collective=broadcast&algorithm=binomial&root=1", "root must be 0"),
        ("algorithm=parameter-server:servers=1", "servers"),
    ] {
        let error = export("msccl", &scenario(link)).map(|xml| xml.len()).unwrap_err();
        assert!(error.to_string().contains(said), "{link}: {error}");
    }
}
