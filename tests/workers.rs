//! The Worker loop on real Workers in a browser, against the one-thread driver.
#![cfg(target_arch = "wasm32")]

use allreduce_bindings::host::{Listener, MessagePort};
use allreduce_playground::algorithms::ALGORITHMS;
use allreduce_playground::{Scenario, run};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen(module = "/tests/support/small-hub.js")]
extern "C" {
    #[wasm_bindgen(js_name = runOnWorkers, catch)]
    async fn run_on_workers(
        glue: &str,
        module: JsValue,
        fields: JsValue,
        participants: usize,
    ) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static GLUE_URL: String;

    #[wasm_bindgen(thread_local_v2, js_name = crossOriginIsolated)]
    static IS_ISOLATED: bool;
}

/// The Workers run this test's own module, which hosts ranks as bindings/core does.
#[wasm_bindgen(js_name = serveRanks)]
pub fn serve_ranks(port: MessagePort) {
    std::mem::forget(Listener::new(port, None));
}

#[wasm_bindgen_test]
fn the_page_is_not_cross_origin_isolated() {
    assert!(!IS_ISOLATED.with(|isolated| *isolated));
}

#[wasm_bindgen_test]
async fn workers_give_the_one_thread_drivers_bits_and_traffic() {
    for algorithm in ALGORITHMS {
        // 50,001 elements span several tiles and do not divide evenly.
        for (ranks, count) in [("4", "5"), ("5", "3"), ("6", "50001")] {
            let fields = [
                ("algorithm", algorithm.name),
                ("collective", algorithm.collectives[0].as_ref()),
                ("ranks", ranks),
                ("count", count),
                ("inputs", "random"),
            ];
            let scenario = Scenario::parse(fields).unwrap();
            let expected = run(&scenario).unwrap();
            let participants = scenario.job().unwrap().plan.schedule.participants();
            let fields = serde_wasm_bindgen::to_value(&fields).unwrap();
            let result = run_on_workers(
                &GLUE_URL.with(Clone::clone),
                wasm_bindgen::module(),
                fields,
                participants,
            )
            .await;
            let result = Array::from(&result.unwrap());
            let outputs: Vec<_> = Array::from(&result.get(0))
                .iter()
                .map(|row| Uint8Array::new(&row).to_vec())
                .collect();
            let same =
                expected.outputs.iter().enumerate().all(|(rank, output)| **output == outputs[rank]);
            assert!(same, "{} on {ranks} ranks", algorithm.name);
            assert_eq!(serde_wasm_bindgen::from_value(result.get(1)).ok(), Some(expected.traffic));
        }
    }
}
