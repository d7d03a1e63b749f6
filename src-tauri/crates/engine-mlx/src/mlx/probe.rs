//! Timing a product on the one processor that MLX uses.

use carrel_engine::{Gpu, Processors, Throughput, probe::WIDTH};
use mlx_rs::{Dtype, memory, ops};

use super::{
    device,
    error::{Error, Result},
};

const GROUP: i32 = 64;
const BITS: i32 = 4;

pub fn probe() -> carrel_engine::Result<Processors> {
    device::prepare()?;
    let throughput = Throughput::measure(|rows, tokens| {
        let multiply = product(rows as i32, tokens as i32)?;
        Ok(move || Ok(multiply()?))
    })?;
    let memory_bytes = memory::memory_limit().map_err(Error::from)? as u64;
    Ok(match device::ON_GPU {
        true => Processors {
            cpu: None,
            gpu: Some(Gpu { name: "Apple Silicon".into(), memory_bytes, throughput }),
        },
        false => Processors { cpu: Some(throughput), gpu: None },
    })
}

fn product(rows: i32, tokens: i32) -> Result<impl Fn() -> Result<()>> {
    let (width, floats) = (WIDTH as i32, device::product_type(Dtype::Bfloat16));
    let weights = ops::ones::<u32>(&[rows, width * BITS / 32])?.contiguous()?;
    let scales = ops::ones_dtype(&[rows, width / GROUP], floats)?.contiguous()?;
    let inputs = ops::ones_dtype(&[tokens, width], floats)?.contiguous()?;
    Ok(move || {
        Ok(ops::quantized_matmul(&inputs, &weights, &scales, &scales, true, GROUP, BITS)?.eval()?)
    })
}
