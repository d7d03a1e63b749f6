//! The state as bytes: the range, then each layer's two tensors as they lie in memory.
//!
//! Shapes and types come from the loaded model, never from the bytes. Only one tensor is copied
//! at a time, since a whole state can take gigabytes.

use std::{
    io::{self, Read, Write},
    ops::Range,
};

use mlx_rs::{Array, transforms};

use super::{
    error::{Error, Result},
    model::{Cache, Recurrent},
};

/// MLX's version, and that of this layout.
pub const FORMAT: &str = "mlx-0.32.2-1";

/// `states` holds each recurrent layer's state at the end of `range`.
pub fn export(
    caches: &[Cache],
    states: &[Recurrent],
    range: Range<usize>,
    output: &mut dyn Write,
) -> Result<()> {
    output.write_all(header(&range).as_flattened())?;
    let mut states = states.iter();
    for cache in caches {
        let tensors = match cache {
            Cache::Attention(cache) => cache.view(range.start as i32..range.end as i32)?,
            Cache::Recurrent(_) => {
                let state = states.next().ok_or(Error::OutOfTurn("save without a checkpoint"))?;
                state.arrays().map(Array::clone)
            }
        };
        for tensor in tensors {
            output.write_all(tensor.contiguous()?.view::<u8>()?.try_as_slice()?)?;
        }
    }
    Ok(())
}

pub fn import(caches: &mut [Cache], range: Range<usize>, input: &mut dyn Read) -> Result<()> {
    let mut found = [[0; 8]; 2];
    input.read_exact(found.as_flattened_mut())?;
    if found != header(&range) {
        return Err(io::Error::other("it is that of other tokens").into());
    }
    for cache in caches {
        match cache {
            Cache::Attention(cache) => {
                let blank = cache.blank(range.len() as i32)?;
                cache.extend(&read_like(&blank, input)?, &read_like(&blank, input)?)?;
            }
            Cache::Recurrent(state) => {
                state.window = read_like(&state.window, input)?;
                state.memory = read_like(&state.memory, input)?;
            }
        }
        transforms::eval(cache.arrays())?;
    }
    Ok(())
}

fn header(range: &Range<usize>) -> [[u8; 8]; 2] {
    [range.start, range.end].map(|position| (position as u64).to_le_bytes())
}

fn read_like(pattern: &Array, input: &mut dyn Read) -> Result<Array> {
    let mut bytes = vec![0; pattern.nbytes()];
    input.read_exact(&mut bytes)?;
    // In rows, because one dimension holds at most 2 GiB.
    let row = pattern.dim(-1) as usize * pattern.item_size();
    let rows = Array::from_slice(&bytes, &[(bytes.len() / row) as i32, row as i32]);
    Ok(rows.view_dtype(pattern.dtype())?.reshape(pattern.shape())?)
}
