//! A matrix with a row for each token, and what is done to each row by itself.

use std::{
    ops::Range,
    slice::{ChunksExact, ChunksExactMut},
};

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Silu, Sum, SumSquareSub};

use crate::config::Activation;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Rows {
    pub values: Vec<f32>,
    pub width: usize,
}

/// The weights of a layer norm.
#[derive(Debug)]
pub(crate) struct Norm {
    pub weight: Vec<f32>,
    pub bias: Option<Vec<f32>>,
    pub epsilon: f32,
}

impl Rows {
    pub fn zeros(count: usize, width: usize) -> Self {
        Self { values: vec![0.0; count * width], width }
    }

    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn iter(&self) -> ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    pub fn iter_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.width)
    }

    pub fn first(&self) -> Self {
        Self { values: self.values[..self.width].into(), width: self.width }
    }

    pub fn part(&self, rows: Range<usize>, columns: Range<usize>) -> Matrix<'_> {
        Matrix::from_data([self.count(), self.width], &self.values[..]).slice((rows, columns))
    }

    pub fn plus(mut self, other: &Self) -> Self {
        self.values.iter_mut().zip(&other.values).for_each(|(value, other)| *value += other);
        self
    }

    pub fn times(mut self, other: &Self) -> Self {
        self.values.iter_mut().zip(&other.values).for_each(|(value, other)| *value *= other);
        self
    }

    pub fn activated(mut self, activation: Activation) -> Self {
        match activation {
            Activation::Gelu => Gelu {}.map_mut(&mut self.values),
            Activation::Silu => Silu {}.map_mut(&mut self.values),
        }
        self
    }

    pub fn normed(mut self, Norm { weight, bias, epsilon }: &Norm) -> Self {
        for row in self.iter_mut() {
            let mean = Sum::new(row).dispatch() / row.len() as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + epsilon).sqrt().recip(),
                element_scale: Some(weight),
                element_bias: bias.as_deref(),
                bias: 0.0,
            };
            Normalize::new_mut(row, options).dispatch();
        }
        self
    }
}
