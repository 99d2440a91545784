//! Payloads that move between threads without a copy.

use allreduce_playground::data::Block;
use allreduce_playground::execute::Payload;
use js_sys::{ArrayBuffer, Uint8Array};
use std::any::Any;
use wasm_bindgen::{JsCast, JsValue};

/// Bytes outside wasm memory, which `postMessage` can hand over without a copy.
pub struct Transferable {
    view: Uint8Array,
    capacity: usize,
}

impl Transferable {
    /// A new buffer.
    pub fn allocate(bytes: usize) -> Box<dyn Payload> {
        Box::new(Self { view: Uint8Array::new_with_length(bytes as u32), capacity: bytes })
    }

    /// The bytes of an `ArrayBuffer`.
    pub fn over(buffer: &JsValue) -> Self {
        Self {
            view: Uint8Array::new(buffer),
            capacity: buffer.unchecked_ref::<ArrayBuffer>().byte_length() as usize,
        }
    }

    /// The buffer of a payload that is a `Transferable`.
    pub fn buffer_of(payload: &dyn Payload) -> JsValue {
        (payload as &dyn Any)
            .downcast_ref::<Self>()
            .map_or(JsValue::NULL, |payload| payload.view.buffer().into())
    }

    fn window(&self, offset: usize, bytes: usize) -> Uint8Array {
        self.view.subarray(offset as u32, (offset + bytes) as u32)
    }
}

impl Payload for Transferable {
    fn capacity(&self) -> usize {
        self.capacity
    }

    fn write(&mut self, offset: usize, bytes: &[u8]) {
        self.window(offset, bytes.len()).copy_from(bytes);
    }

    fn read(&self, offset: usize, bytes: &mut [u8]) {
        self.window(offset, bytes.len()).copy_to(bytes);
    }
}

/// A copy of an `ArrayBuffer` or `Uint8Array` in our own memory.
pub fn block_of(bytes: &JsValue) -> Block {
    let bytes = Uint8Array::new(bytes);
    let mut block = Block::zeroed(bytes.length() as usize);
    bytes.copy_to(&mut block);
    block
}
