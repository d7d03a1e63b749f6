//! Measuring a processor with no model, so that a model can be chosen before it is downloaded.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::Result;

/// The shape of the 4-bit matrix that an engine multiplies by.
pub const WIDTH: usize = 4096;
/// For writing, it is larger than any processor's cache, as a model is.
const WRITING_ROWS: usize = 65_536;
const READING_ROWS: usize = 2048;
const READING_TOKENS: usize = 128;
/// Each product is repeated for this long, and its quickest time counts.
const TIME: Duration = Duration::from_millis(250);

/// Bytes of weights that one token is multiplied by in a second.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Throughput {
    pub reading: f64,
    pub writing: f64,
}

/// What an engine can work with on this machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Processors {
    /// `None` where the engine uses only a GPU.
    pub cpu: Option<Throughput>,
    pub gpu: Option<Gpu>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gpu {
    pub name: String,
    pub memory_bytes: u64,
    pub throughput: Throughput,
}

impl Processors {
    /// Whether the processor reads faster than the GPU, as it does beside many that are built in.
    pub fn has_slow_gpu(&self) -> bool {
        self.cpu
            .zip(self.gpu.as_ref())
            .is_some_and(|(cpu, gpu)| gpu.throughput.reading < cpu.reading)
    }
}

impl Throughput {
    /// `prepare` takes a number of rows and of tokens, and gives the work of one such product.
    pub fn measure<W: FnMut() -> Result<()>>(
        prepare: impl Fn(usize, usize) -> Result<W>,
    ) -> Result<Self> {
        let rate = |rows: usize, tokens: usize| -> Result<f64> {
            let mut multiply = prepare(rows, tokens)?;
            // A GPU compiles its kernel in the first.
            multiply()?;
            let (started, mut quickest) = (Instant::now(), Duration::MAX);
            while quickest == Duration::MAX || started.elapsed() < TIME {
                let start = Instant::now();
                multiply()?;
                quickest = quickest.min(start.elapsed());
            }
            // With their scales, weights take four and a half bits.
            Ok((rows * tokens * WIDTH / 16 * 9) as f64 / quickest.as_secs_f64())
        };
        Ok(Self { reading: rate(READING_ROWS, READING_TOKENS)?, writing: rate(WRITING_ROWS, 1)? })
    }
}
