//! Tensors and computations on ggml's CPU back end, for models that llama.cpp doesn't run as
//! they were trained. ggml checks shapes itself, and aborts the process on a wrong one.

use std::{
    cell::{Cell, RefCell},
    ptr::{self, NonNull},
};

use carrel_engine::{EngineError, Result};
use llama_cpp_sys_2 as sys;

use super::backends::Cpu;

/// The most tensors in one computation, which is also the size of ggml's default graph.
const MAX_TENSORS: usize = 2048;
/// The values in a block of `Q8_0`.
const BLOCK: usize = 32;

/// Owns the descriptions of tensors, and their data too if it was made with room for that.
#[derive(Debug)]
struct Arena(NonNull<sys::ggml_context>);

impl Arena {
    fn new(tensors: usize, data: Option<usize>) -> Result<Self> {
        // SAFETY: these have no preconditions.
        let context = unsafe {
            sys::ggml_init(sys::ggml_init_params {
                mem_size: tensors * sys::ggml_tensor_overhead()
                    + data.unwrap_or_else(|| sys::ggml_graph_overhead()),
                mem_buffer: ptr::null_mut(),
                no_alloc: data.is_none(),
            })
        };
        NonNull::new(context).map(Self).ok_or_else(failed)
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        // SAFETY: the context is valid, and its tensors can't outlive it.
        unsafe { sys::ggml_free(self.0.as_ptr()) };
    }
}

/// A vector or a matrix of a model.
#[derive(Debug)]
pub struct Parameter {
    tensor: *mut sys::ggml_tensor,
    _arena: Arena,
}

// SAFETY: nothing writes to it after `new`, and computations only read it.
unsafe impl Sync for Parameter {}

impl Parameter {
    /// Rows of `width` values. With `quantize`, it is kept in the form that this processor
    /// multiplies fastest, if its rows allow.
    pub fn new(values: &[f32], width: usize, quantize: bool) -> Result<Self> {
        let rows = values.len().checked_div(width).ok_or_else(failed)? as i64;
        let quantize = quantize && width.is_multiple_of(BLOCK);
        let kind = match (quantize, Cpu::new().ok_or_else(failed)?.has(c"AVX512_BF16")) {
            (false, _) => sys::GGML_TYPE_F32,
            (true, false) => sys::GGML_TYPE_Q8_0,
            (true, true) => sys::GGML_TYPE_BF16,
        };
        // SAFETY: the width is a whole number of blocks of that type.
        let bytes = unsafe { sys::ggml_row_size(kind, width as i64) } * rows as usize;
        let arena = Arena::new(2, Some(bytes))?;
        // SAFETY: the arena has room for the tensor, and `values` holds that many rows.
        let tensor = unsafe {
            let tensor = sys::ggml_new_tensor_2d(arena.0.as_ptr(), kind, width as i64, rows);
            let (from, to) = (values.as_ptr(), (*tensor).data);
            sys::ggml_quantize_chunk(kind, from, to, 0, rows, width as i64, ptr::null());
            tensor
        };
        Ok(Self { tensor, _arena: arena })
    }
}

/// A computation that is being described.
#[derive(Debug)]
pub struct Graph {
    arena: Arena,
    inputs: RefCell<Vec<(*mut sys::ggml_tensor, Vec<u32>)>>,
    computed: Cell<bool>,
}

/// Rows of `f32`, one for each token. It borrows the parameters that it is computed from.
#[derive(Debug, Clone, Copy)]
pub struct Value<'a> {
    graph: &'a Graph,
    tensor: *mut sys::ggml_tensor,
}

impl Graph {
    pub fn new() -> Result<Self> {
        Ok(Self {
            arena: Arena::new(MAX_TENSORS, None)?,
            inputs: RefCell::default(),
            computed: Cell::new(false),
        })
    }

    /// Those rows of `table`. ggml checks each index when it computes.
    pub fn rows<'a>(&'a self, table: &'a Parameter, indices: Vec<u32>) -> Value<'a> {
        let context = self.arena.0.as_ptr();
        // SAFETY: the context and the table are valid.
        let (input, tensor) = unsafe {
            let input = sys::ggml_new_tensor_1d(context, sys::GGML_TYPE_I32, indices.len() as i64);
            sys::ggml_set_input(input);
            (input, sys::ggml_get_rows(context, table.tensor, input))
        };
        self.inputs.borrow_mut().push((input, indices));
        Value { graph: self, tensor }
    }
}

impl<'a> Value<'a> {
    pub fn plus(self, other: Self) -> Self {
        // SAFETY: both tensors are valid for `'a`, as are all operands below.
        self.then(|context, x| unsafe { sys::ggml_add(context, x, other.tensor) })
    }

    /// Multiplies each row by the transpose of `weight`, and adds `bias`.
    pub fn linear(self, weight: &'a Parameter, bias: &'a Parameter) -> Self {
        // SAFETY: see `plus`.
        self.then(|context, x| unsafe {
            sys::ggml_add(context, sys::ggml_mul_mat(context, weight.tensor, x), bias.tensor)
        })
    }

    pub fn layer_norm(self, weight: &'a Parameter, bias: &'a Parameter, epsilon: f32) -> Self {
        // SAFETY: see `plus`.
        self.then(|context, x| unsafe {
            let scaled = sys::ggml_mul(context, sys::ggml_norm(context, x, epsilon), weight.tensor);
            sys::ggml_add(context, scaled, bias.tensor)
        })
    }

    /// From a table: the exact form would cost as much as the matrices around it.
    pub fn gelu(self) -> Self {
        // SAFETY: see `plus`.
        self.then(|context, x| unsafe { sys::ggml_gelu(context, x) })
    }

    pub fn tanh(self) -> Self {
        // SAFETY: see `plus`.
        self.then(|context, x| unsafe { sys::ggml_tanh(context, x) })
    }

    pub fn first_row(self) -> Self {
        // SAFETY: see `plus`.
        self.then(|context, x| unsafe { sys::ggml_view_1d(context, x, (*x).ne[0], 0) })
    }

    /// Takes these rows as queries, each of which sees all keys.
    pub fn attend(self, keys: Self, values: Self, heads: usize) -> Self {
        // SAFETY: see `plus`.
        self.then(|context, queries| unsafe {
            let [width, tokens, ..] = (*queries).ne;
            let head = width / heads as i64;
            let [q, k, v] = [queries, keys.tensor, values.tensor].map(|x| {
                let split = sys::ggml_reshape_3d(context, x, head, heads as i64, (*x).ne[1]);
                sys::ggml_permute(context, split, 0, 2, 1, 3)
            });
            let scale = 1.0 / (head as f32).sqrt();
            let mixed =
                sys::ggml_flash_attn_ext(context, q, k, v, ptr::null_mut(), scale, 0.0, 0.0);
            sys::ggml_reshape_2d(context, mixed, width, tokens)
        })
    }

    /// [`Value::attend`], where each score also has the query's product with a row of
    /// `distance_keys` and the key's with a row of `distance_queries`. For n tokens, those have a row
    /// for each distance from key to query: the queries from 1 - n up, and the keys from n - 1 down.
    pub fn attend_with_distances(
        self,
        [keys, values]: [Self; 2],
        distance_queries: Self,
        distance_keys: Self,
        heads: usize,
    ) -> Self {
        // SAFETY: see `plus`. ggml checks that a view lies within its tensor.
        self.then(|context, queries| unsafe {
            let [width, tokens, ..] = (*queries).ne;
            let (heads, head) = (heads as i64, width / heads as i64);
            let split = |x: *mut sys::ggml_tensor| {
                sys::ggml_reshape_3d(context, x, head, heads, (*x).ne[1])
            };
            let [q, k, distance_q, distance_k] =
                [queries, keys.tensor, distance_queries.tensor, distance_keys.tensor].map(|x| {
                    sys::ggml_cont(context, sys::ggml_permute(context, split(x), 0, 2, 1, 3))
                });
            // Each token has met every distance, and needs a window of them that starts one
            // earlier than the last token's.
            let windows = |distances, x| {
                let all = sys::ggml_mul_mat(context, distances, x);
                let [value, row, matrix, _] = (*all).nb;
                let start = value * (tokens as usize - 1);
                sys::ggml_view_3d(context, all, tokens, tokens, heads, row - value, matrix, start)
            };
            let by_key = sys::ggml_transpose(context, windows(distance_q, k));
            let scores = [windows(distance_k, q), sys::ggml_cont(context, by_key)]
                .into_iter()
                .fold(sys::ggml_mul_mat(context, k, q), |sum, it| sys::ggml_add(context, sum, it));
            let scale = 1.0 / (3.0 * head as f32).sqrt();
            let shares = sys::ggml_soft_max_ext(context, scores, ptr::null_mut(), scale, 0.0);

            let v = sys::ggml_permute(context, split(values.tensor), 1, 2, 0, 3);
            let mixed = sys::ggml_mul_mat(context, sys::ggml_cont(context, v), shares);
            let mixed = sys::ggml_permute(context, mixed, 0, 2, 1, 3);
            sys::ggml_cont_2d(context, mixed, width, tokens)
        })
    }

    /// Computes it on this thread, and gives its rows one after another. A graph computes once.
    pub fn compute(self) -> Result<Vec<f32>> {
        let inputs = self.graph.inputs.take();
        if self.graph.computed.replace(true) {
            return Err(failed());
        }
        let cpu = Cpu::new().ok_or_else(failed)?;
        // SAFETY: all tensors are valid. Each is read or written only once the allocator has given
        // it memory, and before that is freed. The result is a contiguous tensor of `f32`.
        unsafe {
            let graph = sys::ggml_new_graph(self.graph.arena.0.as_ptr());
            sys::ggml_set_output(self.tensor);
            sys::ggml_build_forward_expand(graph, self.tensor);
            let allocator = sys::ggml_gallocr_new(sys::ggml_backend_cpu_buffer_type());
            let values = sys::ggml_gallocr_alloc_graph(allocator, graph).then(|| {
                for (input, indices) in inputs {
                    if !(*input).data.is_null() {
                        ptr::copy(indices.as_ptr(), (*input).data.cast(), indices.len());
                    }
                }
                let done = sys::ggml_backend_graph_compute(cpu.as_ptr(), graph)
                    == sys::GGML_STATUS_SUCCESS;
                let length = sys::ggml_nelements(self.tensor) as usize;
                done.then(|| {
                    std::slice::from_raw_parts((*self.tensor).data.cast(), length).to_vec()
                })
            });
            sys::ggml_gallocr_free(allocator);
            values.flatten().ok_or_else(failed)
        }
    }

    fn then(
        self,
        operation: impl FnOnce(*mut sys::ggml_context, *mut sys::ggml_tensor) -> *mut sys::ggml_tensor,
    ) -> Self {
        Self { tensor: operation(self.graph.arena.0.as_ptr(), self.tensor), ..self }
    }
}

fn failed() -> EngineError {
    EngineError::Failed("ggml could not run the search model".into())
}
