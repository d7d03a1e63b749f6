//! Attention, in which each query sees the keys on both sides of it.

use std::ops::Range;

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA::Unpacked, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::{Matrix, prelude::*};
use rten_vecmath::Softmax;

use crate::{Result, rows::Rows, unusable};

/// So many queries share the keys of their windows.
const BAND: usize = 48;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Attention<'a> {
    /// Those of the first tokens, or of all.
    pub queries: &'a Rows,
    pub keys: &'a Rows,
    pub values: &'a Rows,
    pub heads: usize,
}

impl Attention<'_> {
    /// With a `reach`, a query sees only the keys within so many tokens of it.
    pub fn plain(self, reach: Option<usize>) -> Result<Rows> {
        let (queries, keys) = (self.queries.count(), self.keys.count());
        let (band, reach) = reach.map_or((queries, keys), |reach| (BAND, reach));
        let seen = |by: Range<usize>| by.start.saturating_sub(reach)..keys.min(by.end + reach);
        self.each_head(|head| {
            let (scale, mut mixed) = ((head.len() as f32).sqrt().recip(), Vec::new());
            for first in (0..queries).step_by(band) {
                let asking = first..queries.min(first + band);
                let near = seen(asking.clone());
                let mut scores = self.scores(asking.clone(), near.clone(), &head, scale)?;
                for (query, row) in asking.zip(scores.iter_mut()) {
                    let own = seen(query..query + 1);
                    let own = own.start - near.start..own.end - near.start;
                    row[..own.start].fill(0.0);
                    row[own.end..].fill(0.0);
                    Softmax::new_mut(&mut row[own]).dispatch();
                }
                mixed.extend(self.mix(&scores, near, &head)?);
            }
            Ok(mixed)
        })
    }

    /// Each score also has the query's product with a row of `distance_keys`, and the key's with a
    /// row of `distance_queries`. `row` says which, from how far the query stands after the key.
    pub fn with_distances(
        self,
        [distance_queries, distance_keys]: [&Rows; 2],
        row: impl Fn(isize) -> usize,
    ) -> Result<Rows> {
        let (asking, all) = (0..self.queries.count(), 0..self.keys.count());
        let rows = Vec::from_iter((1 - all.end as isize..asking.end as isize).map(row));
        let used = rows[0]..rows[rows.len() - 1] + 1;
        self.each_head(|head| {
            let scale = (3.0 * head.len() as f32).sqrt().recip();
            let with = |x: &Rows, distances: &Rows| {
                let distances = distances.part(used.clone(), head.clone()).transposed();
                product(x.part(0..x.count(), head.clone()), distances, scale)
            };
            let by_query = with(self.queries, distance_keys)?;
            let by_key = with(self.keys, distance_queries)?;
            let mut scores = self.scores(asking.clone(), all.clone(), &head, scale)?;
            for (query, (scores, own)) in scores.iter_mut().zip(by_query.iter()).enumerate() {
                let rows = rows[query..query + all.end].iter().rev().map(|row| row - used.start);
                for ((score, key), row) in scores.iter_mut().zip(by_key.iter()).zip(rows) {
                    *score += own[row] + key[row];
                }
                Softmax::new_mut(scores).dispatch();
            }
            self.mix(&scores, all.clone(), &head)
        })
    }

    /// `attend` takes a head's columns, and gives its output for each query.
    fn each_head(self, attend: impl Fn(Range<usize>) -> Result<Vec<f32>> + Sync) -> Result<Rows> {
        let size = self.queries.width / self.heads;
        let heads = (0..self.heads).into_par_iter().map(|at| attend(at * size..(at + 1) * size));
        let heads = heads.collect::<Result<Vec<_>>>()?;
        let mut mixed = Rows::zeros(self.queries.count(), self.queries.width);
        for (query, row) in mixed.iter_mut().enumerate() {
            for (part, head) in row.chunks_exact_mut(size).zip(&heads) {
                part.copy_from_slice(&head[query * size..][..size]);
            }
        }
        Ok(mixed)
    }

    fn scores(
        self,
        queries: Range<usize>,
        keys: Range<usize>,
        head: &Range<usize>,
        scale: f32,
    ) -> Result<Rows> {
        let keys = self.keys.part(keys, head.clone()).transposed();
        product(self.queries.part(queries, head.clone()), keys, scale)
    }

    fn mix(self, shares: &Rows, keys: Range<usize>, head: &Range<usize>) -> Result<Vec<f32>> {
        let shares = shares.part(0..shares.count(), 0..shares.width);
        Ok(product(shares, self.values.part(keys, head.clone()), 1.0)?.values)
    }
}

fn product(a: Matrix, b: Matrix, alpha: f32) -> Result<Rows> {
    let mut product = Rows::zeros(a.size(0), b.size(1));
    let options = GemmOptions { alpha, ..GemmOptions::default() };
    GemmExecutor::<f32>::new()
        .gemm(&mut product.values, Unpacked(a), GemmInputB::Unpacked(b), options)
        .map_err(unusable)?;
    Ok(product)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_with_no_preference_takes_the_mean_of_its_window() {
        let flat = Rows::zeros(130, 2);
        let values = Rows { values: (0..260).map(|it| (it / 2) as f32).collect(), width: 2 };
        let attention = Attention { queries: &flat, keys: &flat, values: &values, heads: 2 };
        for (query, row) in attention.plain(Some(4)).unwrap().iter().enumerate() {
            let middle = (query.saturating_sub(4) + (query + 4).min(129)) as f32 / 2.0;
            assert!(row.iter().all(|it| (it - middle).abs() < 1e-3), "{query}: {row:?}");
        }
        assert!(attention.plain(None).unwrap().values.iter().all(|it| (it - 64.5).abs() < 1e-3));
    }
}
