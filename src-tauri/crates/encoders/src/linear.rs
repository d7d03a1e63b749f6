//! A linear layer that multiplies in whole bytes.
//!
//! Whole-number products are quickest with one scale for each row. But a few of a token's values
//! are a hundred times the rest, and such a scale would round the rest away. So the weights and the
//! tokens are both turned by the same rotation first. That leaves their products as they were, and
//! spreads a large value over many.

use std::fmt;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::{ExtendInit, MinMax, Quantize};

use crate::{Result, rows::Rows, unusable};

/// So many values are rotated together.
const BLOCK: usize = 128;
/// Without VNNI, x86 adds two products in 16 bits: 2 × (2 × 90) × 90 just fits.
const LARGEST_IF_SATURATING: u8 = 90;

type Gemm = GemmExecutor<u8, i8, i32>;

pub(crate) struct Linear {
    weights: PackedBMatrix<i8>,
    /// These three have a value for each output.
    scales: Vec<f32>,
    /// What the zero point of the inputs adds.
    excesses: Vec<i32>,
    biases: Vec<f32>,
}

impl fmt::Debug for Linear {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Linear({} outputs)", self.scales.len())
    }
}

/// Rows as a [`Linear`] takes them. Several layers may share one.
#[derive(Debug)]
pub(crate) struct Bytes {
    /// Each stands for its distance from [`zero`], times its row's scale.
    values: Vec<u8>,
    scales: Vec<f32>,
    width: usize,
}

impl Linear {
    /// `weights` has a row for each output.
    pub fn new(weights: &Rows, biases: Option<Vec<f32>>) -> Self {
        let (Bytes { values, scales, width }, zero) = (Bytes::from(weights), zero());
        let signed = Vec::from_iter(values.iter().map(|it| it.wrapping_sub(zero).cast_signed()));
        let excess =
            |row: &[i8]| i32::from(zero) * row.iter().map(|&it| i32::from(it)).sum::<i32>();
        let matrix = Matrix::from_data([scales.len(), width], &signed[..]);
        Self {
            weights: Gemm::new().prepack_b(matrix.transposed()),
            excesses: signed.chunks_exact(width).map(excess).collect(),
            biases: biases.unwrap_or_else(|| vec![0.0; scales.len()]),
            // Each of the two rotations also stretches, by the root of this.
            scales: scales.iter().map(|scale| scale / BLOCK as f32).collect(),
        }
    }

    pub fn of(&self, x: &Rows) -> Result<Rows> {
        self.of_bytes(&x.into())
    }

    pub fn of_bytes(&self, x: &Bytes) -> Result<Rows> {
        let width = self.scales.len();
        let mut products = vec![0; x.scales.len() * width];
        let x_matrix = Matrix::from_data([x.scales.len(), x.width], &x.values[..]);
        let (a, b) = (GemmInputA::Unpacked(x_matrix), GemmInputB::Packed(&self.weights));
        Gemm::new().gemm(&mut products, a, b, GemmOptions::default()).map_err(unusable)?;

        let mut values = Vec::with_capacity(products.len());
        for (row, row_scale) in products.chunks_exact(width).zip(&x.scales) {
            let exact = row.iter().zip(&self.excesses).map(|(sum, excess)| (sum - excess) as f32);
            let terms = exact.zip(&self.scales).zip(&self.biases);
            values.extend(terms.map(|((sum, scale), bias)| sum * scale * row_scale + bias));
        }
        Ok(Rows { values, width })
    }
}

impl From<&Rows> for Bytes {
    fn from(rows: &Rows) -> Self {
        let (width, zero) = (rows.width.next_multiple_of(BLOCK), zero());
        let (mut values, mut scales) = (Vec::with_capacity(rows.count() * width), Vec::new());
        let mut turned = Vec::with_capacity(width);
        for row in rows.iter() {
            row.clone_into(&mut turned);
            turned.resize(width, 0.0);
            turned.as_chunks_mut().0.iter_mut().for_each(rotate);
            let (least, most) = MinMax::new(&turned).dispatch();
            let scale = most.max(-least).max(f32::EPSILON) / f32::from(zero);
            values.extend_init(|free| {
                Quantize::new(&turned, &mut free[..width], scale.recip(), zero).dispatch()
            });
            scales.push(scale);
        }
        Self { values, scales, width }
    }
}

/// The byte that stands for zero, which is also the farthest that one may be from it.
fn zero() -> u8 {
    if Gemm::new().may_saturate() { LARGEST_IF_SATURATING } else { i8::MAX as u8 }
}

/// The Walsh–Hadamard transform, in passes that are all alike so that they vectorize.
fn rotate(block: &mut [f32; BLOCK]) {
    for _ in 0..BLOCK.ilog2() {
        let before = *block;
        for (at, pair) in block.as_chunks_mut().0.iter_mut().enumerate() {
            let (a, b) = (before[at], before[at + BLOCK / 2]);
            *pair = [a + b, a - b];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_are_close_even_where_one_value_dwarfs_the_rest() {
        let mut random = fastrand::Rng::with_seed(1);
        for (tokens, width, outputs) in [(1, 384, 3), (7, 200, 33), (40, 1536, 64)] {
            let mut rows = |count| Rows {
                values: (0..count * width).map(|_| random.f32() - 0.5).collect(),
                width,
            };
            let (mut x, mut weights) = (rows(tokens), rows(outputs));
            x.iter_mut().for_each(|row| row[5] = 40.0);
            weights.iter_mut().for_each(|row| row[5] = 0.0);
            let got = Linear::new(&weights, Some(vec![2.0; outputs])).of(&x).unwrap();

            let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
            let exact = x.iter().flat_map(|row| weights.iter().map(|it| dot(row, it) + 2.0));
            let errors = Vec::from_iter(exact.zip(&got.values).map(|(exact, got)| exact - got));
            assert_eq!(errors.len(), tokens * outputs);
            // With no rotation, the widest would be off by about 1.5.
            assert!((dot(&errors, &errors) / errors.len() as f32).sqrt() < 0.3, "{width}");
        }
    }
}
