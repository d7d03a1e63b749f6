//! Reading one head's keys or values for a tile of positions.

// The functions all work under the contract of `kernel::run`.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

use crate::kernels::lanes::Lanes;

/// A tile's positions, and a product's columns, in vectors.
pub const WIDTH: usize = 4;
/// A Q8_0 block is an f16 scale and 32 signed bytes.
pub const BLOCK_VALUES: usize = 32;
const BLOCK_BYTES: usize = 34;

/// How one position's key or value lies in the cache.
pub trait Head {
    const SIZE: usize;
    const BYTES: usize;

    /// The floats from `vector * L::N` on.
    unsafe fn load<L: Lanes>(head: *const u8, vector: usize) -> L;
}

/// In Q8_0 if `QUANTIZED`, else in f16.
pub struct Cached<const QUANTIZED: bool, const SIZE: usize>;

impl<const QUANTIZED: bool, const SIZE: usize> Head for Cached<QUANTIZED, SIZE> {
    const SIZE: usize = SIZE;
    const BYTES: usize = if QUANTIZED { SIZE / BLOCK_VALUES * BLOCK_BYTES } else { 2 * SIZE };

    #[inline(always)]
    unsafe fn load<L: Lanes>(head: *const u8, vector: usize) -> L {
        let at = vector * L::N;
        if !QUANTIZED {
            return L::load_f16(head.add(2 * at));
        }
        let block = head.add(at / BLOCK_VALUES * BLOCK_BYTES);
        L::load_i8(block.add(2 + at % BLOCK_VALUES))
            .mul(L::splat_f16(block.cast::<u16>().read_unaligned()))
    }
}

pub struct Tile {
    pub data: *const u8,
    /// The tile that will be read after this one. It may lie past the cache's end.
    pub next: *const u8,
    pub stride: usize,
}

impl Tile {
    /// Also asks the memory for the same position of the next tile. The processor can't foresee
    /// that by itself, since each position is on another page or nearly.
    #[inline(always)]
    unsafe fn position<H: Head>(&self, position: usize) -> *const u8 {
        for line in 0..H::BYTES.div_ceil(64) {
            _mm_prefetch::<_MM_HINT_T0>(
                self.next.wrapping_add(position * self.stride + 64 * line).cast(),
            );
        }
        self.data.add(position * self.stride)
    }

    /// Writes floats, a position to a row.
    #[inline(always)]
    pub unsafe fn unpack<L: Lanes, H: Head>(&self, to: *mut f32) {
        for position in 0..WIDTH * L::N {
            let head = self.position::<H>(position);
            for vector in 0..H::SIZE / L::N {
                H::load::<L>(head, vector).store(to.add(position * H::SIZE + vector * L::N));
            }
        }
    }

    /// Writes floats, a position to a column.
    #[inline(always)]
    pub unsafe fn unpack_transposed<L: Lanes, H: Head>(&self, to: *mut f32) {
        for first in (0..WIDTH).map(|part| part * L::N) {
            let mut heads = [self.data; 16];
            for (row, head) in heads[..L::N].iter_mut().enumerate() {
                *head = self.position::<H>(first + row);
            }
            for vector in 0..H::SIZE / L::N {
                let mut square = [L::splat(0.0); 16];
                for row in 0..L::N {
                    square[row] = H::load(heads[row], vector);
                }
                // Each perfect shuffle rotates an element's index by one bit. Enough of them swap
                // its row and column.
                for _ in 0..L::N.ilog2() {
                    let before = square;
                    for row in 0..L::N / 2 {
                        (square[2 * row], square[2 * row + 1]) =
                            before[row].zip(before[row + L::N / 2]);
                    }
                }
                for (row, column) in square[..L::N].iter().enumerate() {
                    column.store(to.add((vector * L::N + row) * WIDTH * L::N + first));
                }
            }
        }
    }

    /// Writes each position's product with `query`.
    #[inline(always)]
    pub unsafe fn dot<L: Lanes, H: Head>(&self, query: *const f32, products: *mut f32) {
        for first in (0..WIDTH).map(|part| part * L::N) {
            let mut partial = [L::splat(0.0); 16];
            for (row, sum) in partial[..L::N].iter_mut().enumerate() {
                let head = self.position::<H>(first + row);
                for vector in 0..H::SIZE / L::N {
                    *sum =
                        H::load::<L>(head, vector).mul_add(L::load(query.add(vector * L::N)), *sum);
                }
            }
            L::totals(partial).store(products.add(first));
        }
    }

    /// Adds each position, times its weight, to `sums`.
    #[inline(always)]
    pub unsafe fn add_weighted<L: Lanes, H: Head>(&self, weights: *const f32, sums: *mut f32) {
        // Room for the largest head in the narrowest vectors.
        let mut added = [L::splat(0.0); 32];
        for position in 0..WIDTH * L::N {
            let (head, weight) = (self.position::<H>(position), L::splat(*weights.add(position)));
            for (vector, sum) in added[..H::SIZE / L::N].iter_mut().enumerate() {
                *sum = H::load::<L>(head, vector).mul_add(weight, *sum);
            }
        }
        for (vector, sum) in added[..H::SIZE / L::N].iter().enumerate() {
            sum.add(L::load(sums.add(vector * L::N))).store(sums.add(vector * L::N));
        }
    }
}
