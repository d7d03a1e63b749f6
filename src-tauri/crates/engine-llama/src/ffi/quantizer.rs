//! llama.cpp's quantizer, which writes one GGUF file from another.

use std::{path::Path, ptr, sync::mpsc, thread};

use carrel_engine::{Bits, EngineError, Result};
use llama_cpp_sys_2 as sys;

use super::{Importance, log, weights::c_path};

/// The most that it holds of one tensor at a time.
const BUFFER_BYTES: usize = 128 << 20;

/// `on_tensor` is told how many tensors are begun, and of how many.
pub fn quantize(
    [source, target]: [&Path; 2],
    bits: Bits,
    importance: &Importance,
    threads: usize,
    mut on_tensor: impl FnMut(usize, usize),
) -> Result<()> {
    let (source, target) = (c_path(source)?, c_path(target)?);
    let means = Vec::from_iter(importance.means());
    let work = || {
        let entry = |name, data, size| sys::llama_model_imatrix_data { name, data, size };
        let entries = means.iter().map(|(name, it)| entry(name.as_ptr(), it.as_ptr(), it.len()));
        let entries = Vec::from_iter(entries.chain([entry(ptr::null(), ptr::null(), 0)]));
        // SAFETY: the paths and the list, which ends with a null name, outlive the call.
        unsafe {
            let params = sys::llama_model_quantize_params {
                nthread: threads as i32,
                ftype: mixture(bits),
                allow_requantize: true,
                imatrix: if means.is_empty() { ptr::null() } else { entries.as_ptr() },
                max_buf_size: BUFFER_BYTES,
                ..sys::llama_model_quantize_default_params()
            };
            sys::llama_model_quantize(source.as_ptr(), target.as_ptr(), &params)
        }
    };
    let (sender, lines) = mpsc::channel();
    let status = thread::scope(|scope| {
        let worker = scope.spawn(|| log::forwarding(sender, work));
        lines.iter().filter_map(|line| count_in(&line)).for_each(|(at, all)| on_tensor(at, all));
        worker.join()
    });
    match status {
        Ok(0) => Ok(()),
        _ => Err(EngineError::Failed(log::take_error())),
    }
}

/// Each keeps the tensors that suffer most in more bits.
fn mixture(bits: Bits) -> sys::llama_ftype {
    match bits {
        Bits::Two => sys::LLAMA_FTYPE_MOSTLY_Q2_K,
        Bits::Three => sys::LLAMA_FTYPE_MOSTLY_Q3_K_M,
        Bits::Four => sys::LLAMA_FTYPE_MOSTLY_Q4_K_M,
        Bits::Eight => sys::LLAMA_FTYPE_MOSTLY_Q8_0,
    }
}

/// Its only report of progress is a line of its log: `[  12/ 218] blk.1.attn_k.weight …`.
fn count_in(line: &str) -> Option<(usize, usize)> {
    let (at, all) = line.strip_prefix('[')?.split_once(']')?.0.split_once('/')?;
    Some((at.trim().parse().ok()?, all.trim().parse().ok()?))
}
