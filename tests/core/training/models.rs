use super::{assert_refused, sizes, step};
use crate::support::{assert_prints, case};
use allreduce_playground::schedule::Collective::Allreduce;
use allreduce_playground::training::training_catalogue;
use serde_json::Value;

/// The elements of each tensor.
fn tensors(model: &str) -> Vec<u64> {
    sizes(&step(&format!("model={model}&parallel=ddp:bucket=0&dtype=u8")), Allreduce)
}

#[case]
fn buckets_are_those_that_pytorch_was_recorded_to_form() {
    let records = include_str!("../../data/ddp-buckets.jsonl").lines();
    let records: Vec<Value> = records.map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(records.len(), 19);
    for record in records {
        let list = |field: &str| serde_json::from_value::<Vec<u64>>(record[field].clone()).unwrap();
        let bucket =
            record["bucketMiB"].as_u64().map_or(String::new(), |cap| format!(":bucket={cap}MiB"));
        let name = record["model"].as_str().unwrap();
        let mut models = vec![record["tensors"].to_string()];
        models.extend(record["config"].is_object().then(|| record["config"].to_string()));
        models.extend(["gpt2", "resnet50"].contains(&name).then(|| name.into()));
        for model in models {
            let step = step(&format!("model={model}&parallel=ddp{bucket}"));
            assert_eq!(sizes(&step, Allreduce), list("buckets"), "{name}{bucket}");
            assert_eq!(Some(step.parameters), record["parameters"].as_u64(), "{name}");
            assert_eq!(tensors(&model), list("tensors"), "{name}");
        }
    }
}

#[case]
fn built_in_models_have_their_published_sizes() {
    let sizes = training_catalogue().models.into_iter().map(|model| model.parameters);
    let published: [u64; 9] = [
        25_557_032,
        124_439_808,
        1_557_611_200,
        6_738_415_616,
        7_241_732_096,
        7_615_616_512,
        8_030_261_248,
        70_553_706_496,
        405_853_388_800,
    ];
    assert_eq!(Vec::from_iter(sizes), published);
    assert_eq!(step("model= ResNet-50").job.model_name, Some("resnet50"));
    assert_eq!(step("model=Llama3 8B").job.model_name, Some("llama-3-8b"));
    // torchvision gives 4.09 billion multiply-adds for an image.
    assert_prints(step("model=resnet50&tokens=1&flops=2G").forward, "4.09");
}

#[case]
fn a_config_has_the_defaults_of_transformers() {
    for (config, parameters) in [
        (r#"{"model_type": "llama"}"#, 6_738_415_616),
        (r#"{"model_type": "mistral"}"#, 7_241_732_096),
        (r#"{"model_type": "qwen2"}"#, 12_049_846_272),
        (r#"{"architectures": ["GPT2LMHeadModel"], "n_inner": null}"#, 124_439_808),
        (
            "\u{feff}```json\r\nGPT2Config {\r\n\u{a0} \"model_type\": \"GPT2\"\r\n}\r\n```",
            124_439_808,
        ),
    ] {
        assert_eq!(step(&format!("model={config}")).parameters, parameters, "{config}");
    }
}

#[case]
fn a_number_is_spread_over_tensors_without_losing_a_parameter() {
    for (model, parameters) in [
        ("7B", 7e9),
        ("1.1 billion", 1.1e9),
        ("124m", 124e6),
        ("7e9", 7e9),
        ("7,000,000,000", 7e9),
        ("5", 5.0),
    ] {
        let step = step(&format!("model={model}&tokens=1000&flops=1T"));
        assert_eq!(step.parameters as f64, parameters);
        assert_eq!(sizes(&step, Allreduce).iter().sum::<u64>(), 4 * step.parameters);
        assert_prints(step.compute / parameters * 1e9, "6.000000");
    }
    assert_eq!(tensors("7B").len(), 33 * 12);
    assert_eq!(tensors("[7B]"), [7_000_000_000]);
}

#[case]
fn a_list_reads_the_same_however_it_is_saved() {
    for list in [
        "[768, 2359296, 3072]",
        "768 2359296 3072",
        "a;768\nb;2,359,296\nc;3 072",
        "768;2359296;3072;",
        "sizes: (768,\n 2.359296M, 3072,)",
        "768\r\n\r\n2359296\r\n3072.0\r\n",
        "768,\n2359296,\n3072",
        "Run of 2026\n\nname,numel\n0.bias,768\n\"h.1.weight\",2359296\nln,3072\n,\nTotal,2363136",
        "| name | elements |\n|---|---|\n| a | 768 |\n| b | 2359296 |\n| c | 3072 |",
        "# sizes\nbias: 768\nweight: 2359296\nnorm: 3072",
    ] {
        assert_eq!(tensors(list), [768, 2_359_296, 3072], "{list}");
    }
    assert_eq!(tensors("2 × 25M, 5"), [25_000_000, 25_000_000, 5]);
}

#[case]
fn what_is_unknown_or_ambiguous_is_refused_with_a_remedy() {
    for (model, words) in [
        (r#"{"model_type": "mixtral"}"#, "\"mixtral\" is not known. A config of the GPT-2, Llama"),
        (r#"{"hidden_size": 8}"#, "give its number of parameters"),
        (r#"{"model_type": "gpt2", "add_cross_attention": true}"#, "cross-attention"),
        ("{\n\"model_type\": \"llama\",\n}", "line 3 is not valid JSON"),
        (r#"{"model_type": "llama", "hidden_size": -1}"#, "hidden_size must be a whole number"),
        (r#"{"model_type": "llama", "num_hidden_layers": 1e9}"#, "the limit for num_hidden_layers"),
        (
            r#"{"model_type": "llama", "hidden_size": 16e6, "head_dim": 16e6, "num_attention_heads": 16e6}"#,
            "the limit is 10 trillion",
        ),
        (r#"{"model_type": "lla"#, "ends too early"),
        ("lama-3-8b", "Did you mean llama-3-8b?"),
        ("124,439,808", "thousands"),
        ("name,numel\nhead,NaN\nnorm,768", "line 2"),
        ("name,numel\nhead,\nnorm,768", "line 2"),
        ("#N/A\n768\n12", "line 1"),
        ("768\n2,359,296", "line 2: \"2,359,296\" seems to have marks"),
        ("768\n2.000", "thousands"),
        ("0,768\n1,3072", "has several numbers"),
        ("768\nabc\n12", "line 2"),
        ("[768x3072]", "could be one tensor's shape"),
        ("[1.5]", "not a whole number"),
        ("[-3]", "negative"),
        ("[]", "no parameters"),
        ("0", "no parameters"),
        ("1e30", "the limit"),
        ("20000x1M", "the limit for a list"),
    ] {
        assert_refused(&format!("model={model}"), words);
    }
}
