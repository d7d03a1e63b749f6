//! Products with a matrix of weights, packed or plain.

use mlx_rs::{Array, error::Result, ops};

use crate::mlx::{
    error,
    folder::{Matrix, Module, Packing},
};

#[derive(Debug, Clone)]
pub struct Linear {
    matrix: Matrix,
    bias: Option<Array>,
}

impl Linear {
    pub fn load(module: &Module, inputs: i32, outputs: i32, bias: bool) -> error::Result<Self> {
        Ok(Self {
            matrix: module.matrix(&[outputs, inputs])?,
            bias: bias.then(|| module.tensor("bias", &[outputs])).transpose()?,
        })
    }

    pub fn of(matrix: Matrix) -> Self {
        Self { matrix, bias: None }
    }

    pub fn forward(&self, x: &Array) -> Result<Array> {
        let y = match &self.matrix {
            Matrix::Plain(weight) => x.matmul(weight.transpose()?)?.as_dtype(x.dtype())?,
            Matrix::Packed { weight, scales, biases, packing: Packing { group_size, bits } } => {
                ops::quantized_matmul(x, weight, scales, biases, true, *group_size, *bits)?
                    .as_dtype(x.dtype())?
            }
        };
        match &self.bias {
            Some(bias) => y.add(bias),
            None => Ok(y),
        }
    }

    /// Uses the matrix as a table of embeddings.
    pub fn rows(&self, indices: &Array) -> Result<Array> {
        let rows = |table: &Array| table.take_axis(indices, 0);
        match &self.matrix {
            Matrix::Plain(weight) => rows(weight),
            Matrix::Packed { weight, scales, biases, packing: Packing { group_size, bits } } => {
                ops::dequantize(rows(weight)?, rows(scales)?, &rows(biases)?, *group_size, *bits)
            }
        }
    }
}

/// One matrix for each expert.
#[derive(Debug)]
pub struct SwitchLinear(Matrix);

impl SwitchLinear {
    pub fn load(module: &Module, experts: i32, inputs: i32, outputs: i32) -> error::Result<Self> {
        module.matrix(&[experts, outputs, inputs]).map(Self)
    }

    /// Multiplies each `[1, inputs]` of `x` by the matrix that `experts` names for it.
    pub fn forward(&self, x: &Array, experts: &Array, sorted: bool) -> Result<Array> {
        let y = match &self.0 {
            Matrix::Plain(weight) => {
                ops::gather_mm(x, weight.swap_axes(-1, -2)?, None, experts, sorted)
            }
            Matrix::Packed { weight, scales, biases, packing } => {
                let Packing { group_size: group, bits } = *packing;
                ops::gather_qmm(x, weight, scales, biases, None, experts, true, group, bits, sorted)
            }
        };
        y?.as_dtype(x.dtype())
    }
}
