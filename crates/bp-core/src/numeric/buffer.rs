//! Memory for arrays that are read at random.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

/// An array of fewer bytes than this is not worth a call to the system.
const LARGE: usize = 1 << 19;
const PAGE: usize = 1 << 12;
const HUGE_PAGE: usize = 1 << 21;
const LINE: usize = 64;

/// A zeroed array that starts on a cache line and, on Linux, asks for huge pages if it is large.
/// Without them most random reads of a large array also miss the processor's table of pages.
pub(crate) struct Buffer<T> {
    memory: Memory,
    bytes: std::ops::Range<usize>,
    of: PhantomData<T>,
}

enum Memory {
    Small(Vec<u8>),
    Large(MmapMut),
}

impl<T: Pod> Buffer<T> {
    pub fn zeroed(len: usize) -> Self {
        let size = len * size_of::<T>();
        if size < LARGE {
            let memory = vec![0u8; size + LINE];
            let start = memory.as_ptr().align_offset(LINE);
            return Self {
                memory: Memory::Small(memory),
                bytes: start..start + size,
                of: PhantomData,
            };
        }
        let memory = MmapMut::map_anon(size.next_multiple_of(HUGE_PAGE)).expect("out of memory");
        // This is only advice: where the kernel declines, ordinary pages serve.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Self { memory: Memory::Large(memory), bytes: 0..size, of: PhantomData }
    }

    /// The same, with its memory already taken from the system.
    pub fn written(len: usize) -> Self {
        let mut buffer = Self::zeroed(len);
        bytemuck::cast_slice_mut::<T, u8>(&mut buffer)
            .iter_mut()
            .step_by(PAGE)
            .for_each(|byte| *byte = std::hint::black_box(0));
        buffer
    }

    /// Makes it at least `len` long. If it must grow, its contents are lost.
    pub fn reserve(&mut self, len: usize) {
        if self.len() < len {
            *self = Self::zeroed(len.max(LARGE / size_of::<T>()));
        }
    }
}

impl<T: Pod> Default for Buffer<T> {
    fn default() -> Self {
        Self::zeroed(0)
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        let memory: &[u8] = match &self.memory {
            Memory::Small(memory) => memory,
            Memory::Large(memory) => memory,
        };
        bytemuck::cast_slice(&memory[self.bytes.clone()])
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        let memory: &mut [u8] = match &mut self.memory {
            Memory::Small(memory) => memory,
            Memory::Large(memory) => memory,
        };
        bytemuck::cast_slice_mut(&mut memory[self.bytes.clone()])
    }
}

/// Asks for `array[index]` to be brought to the second-level cache, which can have far more
/// requests under way than the first.
#[inline(always)]
pub(crate) fn prefetch<T>(array: &[T], index: usize) {
    branches::prefetch_read_data::<T, 1>(array.as_ptr().wrapping_add(index));
}
