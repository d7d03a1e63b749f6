//! Tiled attention with a running softmax.
//!
//! A row is one head of one new token. For each tile of positions, the keys are unpacked to floats
//! and multiplied with all rows that share them, then the values likewise.

// The private functions all work under the contract of `run`.
#![allow(unsafe_op_in_unsafe_fn)]

use std::{
    arch::x86_64::{__m256, __m512},
    ops::Range,
};

use super::tile::{Cached, Head, Tile, WIDTH};
use crate::kernels::{Thread, has_avx512, lanes::Lanes};

/// The rows in hand at once, whose queries and sums must stay in the second-level cache.
const MAX_ROWS: usize = 128;
pub const HEAD_SIZES: [usize; 3] = [64, 128, 256];
const F16_MINUS_INFINITY: u16 = 0xFC00;

/// A vector for each token or position, and each head. The strides are in bytes.
#[derive(Debug, Clone, Copy)]
pub struct Matrix {
    pub data: *mut u8,
    pub row: usize,
    pub head: usize,
}

impl Matrix {
    /// May point past the end, for prefetching.
    pub fn at(&self, row: usize, head: usize) -> *mut u8 {
        self.data.wrapping_add(row * self.row + head * self.head)
    }
}

#[derive(Debug)]
pub struct Attention {
    /// f32, by token and head.
    pub queries: Matrix,
    pub output: Matrix,
    /// Q8_0 if `quantized`, else f16, by position and key-value head.
    pub keys: Matrix,
    pub values: Matrix,
    /// For each token, an f16 for each position, which is added to its score.
    pub mask: Matrix,
    pub size: usize,
    pub tokens: usize,
    pub heads: usize,
    pub positions: usize,
    pub kv_heads: usize,
    pub quantized: bool,
    pub scale: f32,
}

/// Computes one thread's share of the output.
///
/// # Safety
/// The kernels are available. The matrices are as `attention` describes them, its `size` is one of
/// [`HEAD_SIZES`], and `positions` is a multiple of 64.
/// Only calls with other `thread`s touch the output meanwhile.
pub(super) unsafe fn run(attention: &Attention, thread: &Thread) {
    if has_avx512() {
        with_avx512(attention, thread);
    } else {
        with_avx2(attention, thread);
    }
}

#[target_feature(enable = "avx512f")]
unsafe fn with_avx512(attention: &Attention, thread: &Thread) {
    share::<__m512>(attention, thread);
}

#[target_feature(enable = "avx2,fma,f16c")]
unsafe fn with_avx2(attention: &Attention, thread: &Thread) {
    share::<__m256>(attention, thread);
}

/// Rows that read the same keys and values, as places in a list of rows.
struct Unit {
    kv_head: usize,
    rows: Range<usize>,
}

struct Row<L> {
    token: usize,
    head: usize,
    /// The largest score so far, to which `weight` and the row's sums are relative.
    largest: f32,
    weight: L,
}

#[inline(always)]
unsafe fn share<L: Lanes>(a: &Attention, thread: &Thread) {
    let group = a.heads / a.kv_heads;
    let rows_of_head = a.tokens * group;
    let splits = rows_of_head.div_ceil(MAX_ROWS).max(thread.count.div_ceil(a.kv_heads));
    let (rows_of_unit, count) = (rows_of_head.div_ceil(splits).max(1), a.kv_heads * splits);

    // With few rows, many heads are in hand at once, and each part of the cache is visited once.
    let in_hand = (MAX_ROWS / rows_of_unit).min(count.div_ceil(thread.count));
    while let Some(piece) = thread.claim(count.div_ceil(in_hand)) {
        let (mut units, mut rows) = (Vec::new(), Vec::new());
        for number in piece * in_hand..count.min((piece + 1) * in_hand) {
            let (kv_head, first, start) =
                (number / splits, number % splits * rows_of_unit, rows.len());
            for row in first..rows_of_head.min(first + rows_of_unit) {
                let (token, head) = (row / group, kv_head * group + row % group);
                rows.push(Row { token, head, largest: f32::MIN, weight: L::splat(0.0) });
            }
            units.push(Unit { kv_head, rows: start..rows.len() });
        }
        // With the head's size known to the compiler, the inner loops are straight code.
        match (a.quantized, a.size) {
            (true, 64) => attend::<L, Cached<true, 64>>(a, &units, &mut rows),
            (true, 128) => attend::<L, Cached<true, 128>>(a, &units, &mut rows),
            (true, _) => attend::<L, Cached<true, 256>>(a, &units, &mut rows),
            (false, 64) => attend::<L, Cached<false, 64>>(a, &units, &mut rows),
            (false, 128) => attend::<L, Cached<false, 128>>(a, &units, &mut rows),
            (false, _) => attend::<L, Cached<false, 256>>(a, &units, &mut rows),
        }
    }
}

#[inline(always)]
unsafe fn attend<L: Lanes, H: Head>(a: &Attention, units: &[Unit], rows: &mut [Row<L>]) {
    let (size, tile) = (H::SIZE, WIDTH * L::N);
    let lengths = [rows.len() * size, rows.len() * size, rows.len() * tile, tile * size];
    let mut scratch = vec![L::splat(0.0); lengths.iter().sum::<usize>() / L::N];
    let queries = scratch.as_mut_ptr().cast::<f32>();
    let sums = queries.add(lengths[0]);
    let scores = sums.add(lengths[1]);
    let unpacked = scores.add(lengths[2]);

    let mut visible = 0;
    for (at, row) in rows.iter().enumerate() {
        scale::<L>(a.queries.at(row.token, row.head).cast(), queries.add(at * size), size, a.scale);
        let mask = std::slice::from_raw_parts(a.mask.at(row.token, 0).cast::<u16>(), a.positions);
        visible += mask[visible..]
            .iter()
            .rposition(|&bias| bias != F16_MINUS_INFINITY)
            .map_or(0, |last| last + 1);
    }

    for start in (0..visible).step_by(tile) {
        for (number, unit) in units.iter().enumerate() {
            let (first, count) = (unit.rows.start, unit.rows.len());
            let (queries, sums) = (queries.add(first * size), sums.add(first * size));
            let (next_start, next) =
                units.get(number + 1).map_or((start + tile, &units[0]), |next| (start, next));
            let [keys, values] = [a.keys, a.values].map(|cache| Tile {
                data: cache.at(start, unit.kv_head),
                next: cache.at(next_start, next.kv_head),
                stride: cache.row,
            });

            // Unpacking pays only if several rows share it.
            if count == 1 {
                keys.dot::<L, H>(queries, scores);
            } else {
                keys.unpack_transposed::<L, H>(unpacked);
                multiply::<L, false>(count, (queries, size), (unpacked, tile), (scores, tile));
            }
            for (at, row) in rows[unit.rows.clone()].iter_mut().enumerate() {
                let mask = a.mask.at(row.token, 0).add(2 * start);
                soften(row, scores.add(at * tile), mask, sums.add(at * size), size);
            }
            if count == 1 {
                values.add_weighted::<L, H>(scores, sums);
            } else {
                values.unpack::<L, H>(unpacked);
                for column in (0..size / tile).map(|part| part * tile) {
                    multiply::<L, true>(
                        count,
                        (scores, tile),
                        (unpacked.add(column), size),
                        (sums.add(column), size),
                    );
                }
            }
        }
    }

    for (at, row) in rows.iter().enumerate() {
        let weight: f32 = row.weight.to_array().iter().sum();
        let factor = if weight > 0.0 { weight.recip() } else { 0.0 };
        scale::<L>(sums.add(at * size), a.output.at(row.token, row.head).cast(), size, factor);
    }
}

/// Turns one row's scores for a tile into weights, and keeps its sums relative to the largest.
#[inline(always)]
unsafe fn soften<L: Lanes>(
    row: &mut Row<L>,
    scores: *mut f32,
    mask: *const u8,
    sums: *mut f32,
    size: usize,
) {
    let mut masked = [L::splat(0.0); WIDTH];
    let mut largest = L::splat(row.largest);
    for (at, vector) in masked.iter_mut().enumerate() {
        *vector = L::load(scores.add(at * L::N)).add(L::load_f16(mask.add(2 * at * L::N)));
        largest = largest.max(*vector);
    }
    if largest.any_above(L::splat(row.largest)) {
        let largest = largest.to_array()[..L::N].iter().copied().fold(f32::MIN, f32::max);
        let shrink = (row.largest - largest).exp();
        scale::<L>(sums, sums, size, shrink);
        (row.largest, row.weight) = (largest, row.weight.mul(L::splat(shrink)));
    }
    for (at, vector) in masked.into_iter().enumerate() {
        let weights = vector.add(L::splat(-row.largest)).exp();
        weights.store(scores.add(at * L::N));
        row.weight = row.weight.add(weights);
    }
}

#[inline(always)]
unsafe fn scale<L: Lanes>(from: *const f32, to: *mut f32, length: usize, factor: f32) {
    for at in (0..length / L::N).map(|vector| vector * L::N) {
        L::load(from.add(at)).mul(L::splat(factor)).store(to.add(at));
    }
}

/// A matrix of floats, and the stride of its rows.
type Floats = (*mut f32, usize);

/// `left` times `right` goes to `product`, or is added to it. All of `left`'s stride is used, and
/// `WIDTH` vectors of each row of the other two.
#[inline(always)]
unsafe fn multiply<L: Lanes, const ADD: bool>(
    rows: usize,
    left: Floats,
    right: Floats,
    product: Floats,
) {
    let mut done = 0;
    while done < rows {
        let (left, product) =
            ((left.0.add(done * left.1), left.1), (product.0.add(done * product.1), product.1));
        done += match (rows - done).min(L::ROWS) {
            4 => multiply_rows::<L, 4, ADD>(left, right, product),
            3 if rows - done != 4 => multiply_rows::<L, 3, ADD>(left, right, product),
            2 | 3 => multiply_rows::<L, 2, ADD>(left, right, product),
            _ => multiply_rows::<L, 1, ADD>(left, right, product),
        };
    }
}

#[inline(always)]
unsafe fn multiply_rows<L: Lanes, const ROWS: usize, const ADD: bool>(
    left: Floats,
    right: Floats,
    product: Floats,
) -> usize {
    let mut sums = [[L::splat(0.0); WIDTH]; ROWS];
    for depth in 0..left.1 {
        for (row, sums) in sums.iter_mut().enumerate() {
            let factor = L::splat(*left.0.add(row * left.1 + depth));
            for (at, sum) in sums.iter_mut().enumerate() {
                *sum = factor.mul_add(L::load(right.0.add(depth * right.1 + at * L::N)), *sum);
            }
        }
    }
    for (row, sums) in sums.into_iter().enumerate() {
        for (at, sum) in sums.into_iter().enumerate() {
            let to = product.0.add(row * product.1 + at * L::N);
            (if ADD { sum.add(L::load(to)) } else { sum }).store(to);
        }
    }
    ROWS
}

#[cfg(test)]
mod tests {
    use half::f16;

    use super::{super::tile::BLOCK_VALUES, *};

    /// A random cache as the kernel reads it, and as numbers.
    fn cache(random: &mut fastrand::Rng, count: usize, quantized: bool) -> (Vec<u8>, Vec<f64>) {
        let (mut bytes, mut numbers) = (Vec::new(), Vec::new());
        for _ in 0..count / BLOCK_VALUES {
            let scale = f16::from_f32(random.f32() / 30.0);
            bytes.extend(scale.to_le_bytes().into_iter().filter(|_| quantized));
            for _ in 0..BLOCK_VALUES {
                let whole = random.i8(..);
                let exact = scale.to_f64() * f64::from(whole);
                bytes.extend(if quantized {
                    vec![whole as u8]
                } else {
                    f16::from_f64(exact).to_le_bytes().into()
                });
                numbers.push(if quantized { exact } else { f16::from_f64(exact).to_f64() });
            }
        }
        (bytes, numbers)
    }

    #[test]
    fn the_kernel_gives_the_softmax_of_the_textbook_for_any_shape_and_threads() {
        assert!(crate::kernels::Kernels::new().is_some());
        let mut random = fastrand::Rng::with_seed(7);
        for case in 0..60 {
            let (size, kv_heads, group) =
                (HEAD_SIZES[case % 3], random.usize(1..4), random.usize(1..4));
            let (tokens, positions, quantized) =
                ([1, 2, 7, 70][case % 4], 64 * random.usize(2..5), random.bool());
            let heads = kv_heads * group;
            let mut queries: Vec<f32> =
                (0..tokens * heads * size).map(|_| random.f32() * 2.0 - 1.0).collect();
            let [mut keys, mut values] =
                [(); 2].map(|()| cache(&mut random, positions * kv_heads * size, quantized));
            // Causal, with a window that hides the first tile from some tokens.
            let (past, window) = (random.usize(..positions - tokens), random.usize(1..200));
            let sees = |token: usize| (past + token).saturating_sub(window)..past + token + 1;
            let bias = |at: usize| {
                if sees(at / positions).contains(&(at % positions)) {
                    0
                } else {
                    F16_MINUS_INFINITY
                }
            };
            let mut mask: Vec<u16> = (0..tokens * positions).map(bias).collect();

            let mut expected = Vec::new();
            for (row, query) in queries.chunks(size).enumerate() {
                let start = |position: usize| (position * kv_heads + row % heads / group) * size;
                let score = |position| {
                    query
                        .iter()
                        .zip(&keys.1[start(position)..])
                        .map(|(&q, k)| f64::from(q) * k)
                        .sum::<f64>()
                };
                let weights: Vec<(usize, f64)> =
                    sees(row / heads).map(|at| (at, (0.25 * score(at)).exp())).collect();
                let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
                expected.extend((0..size).map(|at| {
                    weights.iter().map(|&(p, w)| w * values.1[start(p) + at]).sum::<f64>() / total
                }));
            }

            let floats = |data: *mut f32| Matrix {
                data: data.cast(),
                row: 4 * heads * size,
                head: 4 * size,
            };
            let cached = |bytes: &mut [u8]| Matrix {
                row: bytes.len() / positions,
                head: bytes.len() / positions / kv_heads,
                data: bytes.as_mut_ptr(),
            };
            for kernel in [run, with_avx2] {
                let mut output = vec![f32::NAN; queries.len()];
                let attention = Attention {
                    queries: floats(queries.as_mut_ptr()),
                    output: floats(output.as_mut_ptr()),
                    keys: cached(&mut keys.0),
                    values: cached(&mut values.0),
                    mask: Matrix { data: mask.as_mut_ptr().cast(), row: 2 * positions, head: 0 },
                    size,
                    tokens,
                    heads,
                    positions,
                    kv_heads,
                    quantized,
                    scale: 0.25,
                };
                let thread = Thread { count: random.usize(1..12), claimed: &Default::default() };
                // SAFETY: the matrices were just made to fit.
                unsafe { kernel(&attention, &thread) };
                let is_near = |(&got, wanted): (&f32, &f64)| (f64::from(got) - wanted).abs() < 1e-4;
                assert!(output.iter().zip(&expected).all(is_near), "case {case}");
            }
        }
    }
}
