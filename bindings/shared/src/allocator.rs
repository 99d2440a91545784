//! The standard allocator, with memory that grows by a share of its size.
//!
//! By itself it grows 64 KiB at a time. Past 64 MB, V8 collects garbage each time, which then takes
//! ten times as long as the work.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const PAGE: usize = 64 << 10;

/// The pages of memory at which it next grows ahead of need.
static NEXT_PAGES: AtomicUsize = AtomicUsize::new(128);

struct GrowingAhead;

#[global_allocator]
static ALLOCATOR: GrowingAhead = GrowingAhead;

/// Once memory has grown, has the allocator take an eighth more. Pages cost nothing until they are used.
#[inline(always)]
fn with_room(block: *mut u8) -> *mut u8 {
    if memory_size::<0>() >= NEXT_PAGES.load(Relaxed) {
        grow_ahead();
    }
    block
}

#[cold]
fn grow_ahead() {
    if let Ok(room) = Layout::from_size_align(memory_size::<0>() / 8 * PAGE, 1) {
        // SAFETY: the size is not zero, and the block is freed as it was allocated.
        unsafe {
            let block = std::hint::black_box(System.alloc(room));
            if !block.is_null() {
                System.dealloc(block, room);
            }
        }
    }
    NEXT_PAGES.store(memory_size::<0>() + 1, Relaxed);
}

// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for GrowingAhead {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        with_room(unsafe { System.alloc(layout) })
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        with_room(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        with_room(unsafe { System.realloc(block, layout, size) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
