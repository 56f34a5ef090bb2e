//! Memory for arrays that are read at random.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

/// A zeroed array that starts on a cache line and, on Linux, asks for huge pages. Without them
/// most random reads of a large array also miss the processor's table of pages.
pub(crate) struct Buffer<T>(MmapMut, PhantomData<T>);

impl<T: Pod> Buffer<T> {
    pub fn zeroed(len: usize) -> Self {
        let memory = MmapMut::map_anon(len * size_of::<T>()).expect("out of memory");
        // This is only advice: where the kernel declines, ordinary pages serve.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Self(memory, PhantomData)
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// Asks for `array[index]` to be brought to the second-level cache, which can have far more
/// requests under way than the first.
#[inline(always)]
pub(crate) fn prefetch<T>(array: &[T], index: usize) {
    branches::prefetch_read_data::<T, 1>(array.as_ptr().wrapping_add(index));
}
