//! A panic ends as a trap, which says nothing, so its place is handed to JavaScript first.

use crate::js::PanicListener;
use std::cell::OnceCell;
use wasm_bindgen::JsValue;

thread_local! {
    static LISTENER: OnceCell<PanicListener> = const { OnceCell::new() };
}

/// Tells `listener` the file, line and message of every later panic.
pub fn report_to(listener: PanicListener) {
    LISTENER.with(|cell| drop(cell.set(listener)));
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|at| format!("{}:{}", at.file(), at.line()));
        let payload = panic.payload();
        let cause = payload.downcast_ref::<&str>().copied();
        let cause = cause.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
        let [place, cause] = [place.as_deref(), cause].map(|text| text.unwrap_or_default().into());
        LISTENER.with(|cell| cell.get().map(|tell| tell.call2(&JsValue::NULL, &place, &cause)));
    }));
}
