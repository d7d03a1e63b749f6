//! Timing a product on each processor that llama.cpp could use.

use std::ptr::{self, NonNull};

use carrel_engine::{EngineError, Gpu, Processors, Result, Throughput, probe::WIDTH};
use llama_cpp_sys_2 as sys;

use super::{backends, log};
use crate::kernels::Kernels;

pub fn probe(threads: usize, gpu: bool) -> Result<Processors> {
    backends::initialize(gpu);
    let measure = |device: backends::Device, kernels: Option<&Kernels>| {
        Throughput::measure(|rows, tokens| {
            let product = Product::new(device, [rows, tokens], threads, kernels)?;
            Ok(move || product.compute())
        })
    };
    let gpu = backends::gpu().filter(|_| gpu).map(|device| {
        let throughput = measure(device, None)?;
        Ok::<_, EngineError>(Gpu { name: device.name(), memory_bytes: device.memory(), throughput })
    });
    let cpu = backends::cpu().map(|device| measure(device, Kernels::new().as_ref()));
    Ok(Processors { cpu: cpu.transpose()?, gpu: gpu.transpose()? })
}

/// A graph of one node, with its tensors on a device. Any pointer may be null until `new` is done.
struct Product {
    backend: sys::ggml_backend_t,
    context: *mut sys::ggml_context,
    buffer: sys::ggml_backend_buffer_t,
    graph: *mut sys::ggml_cgraph,
}

impl Product {
    /// It must not outlive `kernels`, which are only for the CPU.
    fn new(
        device: backends::Device,
        [rows, tokens]: [usize; 2],
        threads: usize,
        kernels: Option<&Kernels>,
    ) -> Result<Self> {
        let room = sys::ggml_init_params {
            mem_size: 1 << 20,
            mem_buffer: ptr::null_mut(),
            no_alloc: true,
        };
        // SAFETY: each pointer is checked before it is used, and the tensors' shapes fit.
        unsafe {
            let mut made = Self {
                backend: device.start(threads),
                context: sys::ggml_init(room),
                buffer: ptr::null_mut(),
                graph: ptr::null_mut(),
            };
            let (backend, context) = (present(made.backend)?, present(made.context)?);
            let matrix =
                |kind, rows| sys::ggml_new_tensor_2d(context, kind, WIDTH as i64, rows as i64);
            let (weights, inputs) =
                (matrix(sys::GGML_TYPE_Q4_K, rows), matrix(sys::GGML_TYPE_F32, tokens));
            let node = sys::ggml_mul_mat(context, weights, inputs);
            made.graph = sys::ggml_new_graph(context);
            sys::ggml_build_forward_expand(made.graph, node);
            made.buffer = present(sys::ggml_backend_alloc_ctx_tensors(context, backend))?;
            // This byte makes small, ordinary numbers of scales and of floats alike.
            sys::ggml_backend_buffer_clear(made.buffer, 0x31);
            if let Some(kernels) = kernels {
                kernels.substitute(&mut *node);
            }
            Ok(made)
        }
    }

    fn compute(&self) -> Result<()> {
        // SAFETY: `new` has made both.
        match unsafe { sys::ggml_backend_graph_compute(self.backend, self.graph) } {
            sys::GGML_STATUS_SUCCESS => Ok(()),
            _ => Err(EngineError::Failed(log::take_error())),
        }
    }
}

impl Drop for Product {
    fn drop(&mut self) {
        // SAFETY: each takes null, and none is used again.
        unsafe {
            sys::ggml_backend_buffer_free(self.buffer);
            sys::ggml_free(self.context);
            sys::ggml_backend_free(self.backend);
        }
    }
}

fn present<T>(pointer: *mut T) -> Result<*mut T> {
    NonNull::new(pointer).map(NonNull::as_ptr).ok_or_else(|| EngineError::Failed(log::take_error()))
}
