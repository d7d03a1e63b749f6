//! Each kernel against the operation of ggml's that it replaces, on seeded tensors.

use std::cell::Cell;

use fastrand::Rng;

use super::*;

thread_local! {
    pub static ONLY_AVX2: Cell<bool> = const { Cell::new(false) };
}

struct Graph {
    context: *mut sys::ggml_context,
    random: Rng,
}

impl Graph {
    fn new(seed: u64) -> Self {
        let room = sys::ggml_init_params {
            mem_size: 64 << 20,
            mem_buffer: std::ptr::null_mut(),
            no_alloc: false,
        };
        // SAFETY: has no preconditions.
        Self { context: unsafe { sys::ggml_init(room) }, random: Rng::with_seed(seed) }
    }

    /// Holds what `value` makes of random numbers from -1 to 1.
    fn tensor(
        &mut self,
        kind: sys::ggml_type,
        shape: [usize; 3],
        value: impl Fn(f32) -> f32,
    ) -> *mut Tensor {
        let count = shape.iter().product();
        let values = Vec::from_iter((0..count).map(|_| value(self.random.f32() * 2.0 - 1.0)));
        let [width, rows, layers] = shape.map(|length| length as i64);
        // SAFETY: the tensor has room for as many values.
        unsafe {
            let tensor = sys::ggml_new_tensor_3d(self.context, kind, width, rows, layers);
            let none = std::ptr::null();
            sys::ggml_quantize_chunk(
                kind,
                values.as_ptr(),
                (*tensor).data,
                0,
                rows * layers,
                width,
                none,
            );
            tensor
        }
    }

    fn floats(&mut self, shape: [usize; 3]) -> *mut Tensor {
        self.tensor(sys::GGML_TYPE_F32, shape, |it| it)
    }

    /// Has ggml compute `node`, and then the kernel: narrow on this thread, and at last on ggml's.
    fn check(&mut self, node: *mut Tensor, tolerance: f32) {
        let (context, threads) = (self.context, self.random.i32(2..5));
        // SAFETY: the node and its sources are in the context, and hold floats.
        unsafe {
            let graph = sys::ggml_new_graph(context);
            sys::ggml_build_forward_expand(graph, node);
            let compute = move |threads| {
                let count = sys::ggml_nelements(node) as usize;
                (*node).data.write_bytes(0xFF, count * size_of::<f32>());
                sys::ggml_graph_compute_with_ctx(context, graph, threads);
                std::slice::from_raw_parts((*node).data.cast::<f32>(), count).to_vec()
            };
            let expected = compute(1);
            let kernels = Kernels::new().unwrap();
            kernels.substitute(&mut *node);
            assert_eq!((*node).op, sys::GGML_OP_CUSTOM);
            let largest = expected.iter().fold(0.0, |most, it| it.abs().max(most));
            for (threads, narrow) in [(1, true), (threads, false), (threads, false)] {
                ONLY_AVX2.set(narrow);
                for (at, (got, wanted)) in compute(threads).into_iter().zip(&expected).enumerate() {
                    assert!(
                        (got - wanted).abs() <= tolerance * largest,
                        "{got} for {wanted} at {at}"
                    );
                }
                ONLY_AVX2.set(false);
            }
        }
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // SAFETY: the context is valid, and not used again.
        unsafe { sys::ggml_free(self.context) };
    }
}

const FORMATS: [sys::ggml_type; 6] = [
    sys::GGML_TYPE_Q4_0,
    sys::GGML_TYPE_Q2_K,
    sys::GGML_TYPE_Q3_K,
    sys::GGML_TYPE_Q4_K,
    sys::GGML_TYPE_Q5_K,
    sys::GGML_TYPE_Q6_K,
];

fn check_product(seed: u64, kind: sys::ggml_type, tokens: usize, value: impl Fn(f32) -> f32) {
    let mut graph = Graph::new(seed);
    let small = kind == sys::GGML_TYPE_Q4_0;
    let width = if small { 32 * graph.random.usize(1..20) } else { 256 * graph.random.usize(1..4) };
    let rows = 32 * graph.random.usize(1..24);
    let weights = graph.tensor(kind, [width, rows, 1], &value);
    let inputs = graph.tensor(sys::GGML_TYPE_F32, [width, tokens, 1], &value);
    // SAFETY: the shapes fit.
    let node = unsafe { sys::ggml_mul_mat(graph.context, weights, inputs) };
    // ggml rounds the scale of a small block of inputs to 16 bits.
    graph.check(node, if small { 2e-3 } else { 5e-4 });
}

#[test]
fn a_product_is_that_of_ggml_for_each_format_and_batch() {
    for kind in FORMATS {
        for tokens in [1, 2, 3, 4, 5, 6, 7, 70] {
            check_product(u64::from(kind as u8) * 100 + tokens as u64, kind, tokens, |it| {
                it * it * it
            });
        }
    }
}

#[test]
fn a_token_alone_has_the_very_product_that_it_has_in_a_batch() {
    for kind in FORMATS {
        let mut graph = Graph::new(u64::from(kind as u8));
        let (width, rows) = (if kind == sys::GGML_TYPE_Q4_0 { 576 } else { 768 }, 160);
        let (weights, inputs) =
            (graph.tensor(kind, [width, rows, 1], |it| it), graph.floats([width, 3, 1]));
        // SAFETY: the shapes fit, and each node is computed before its first token's floats are read.
        let [in_batch, alone] = unsafe {
            [inputs, sys::ggml_view_1d(graph.context, inputs, width as i64, 0)].map(|inputs| {
                let node = sys::ggml_mul_mat(graph.context, weights, inputs);
                graph.check(node, 2e-3);
                std::slice::from_raw_parts((*node).data.cast::<f32>(), rows)
            })
        };
        assert_eq!(in_batch, alone);
    }
}

#[test]
fn sums_of_16_bits_hold_the_largest_products_and_zeros_stay_zeros() {
    for kind in FORMATS {
        for share in [-1.0, -0.99, 0.99, 1.0] {
            check_product(1, kind, 3, |it| if it < share { 1.0 } else { -1.0 });
        }
        check_product(1, kind, 3, |_| 0.0);
    }
}

#[test]
fn the_delta_rule_gives_the_output_and_the_state_that_ggml_does() {
    let size = 128;
    for (seed, tokens) in (0..).zip([1, 2, 9, 40]) {
        let mut graph = Graph::new(seed);
        let [queries, keys] =
            [(); 2].map(|()| graph.tensor(sys::GGML_TYPE_F32, [size, 2, tokens], |it| it / 8.0));
        let (values, state) = (graph.floats([size, 4, tokens]), graph.floats([size, size, 4]));
        let gates = graph.tensor(sys::GGML_TYPE_F32, [1, 4, tokens], |it| -it.abs() / 4.0);
        let rates = graph.tensor(sys::GGML_TYPE_F32, [1, 4, tokens], f32::abs);
        // SAFETY: the shapes fit.
        let node = unsafe {
            sys::ggml_gated_delta_net(graph.context, queries, keys, values, gates, rates, state, 1)
        };
        graph.check(node, 1e-5);
    }
}

#[test]
fn a_convolution_is_that_of_ggml() {
    for (seed, (channels, tokens)) in (0..).zip([(16, 1), (528, 1), (528, 33)]) {
        let mut graph = Graph::new(seed);
        let (inputs, weights) =
            (graph.floats([tokens + 3, channels, 1]), graph.floats([4, channels, 1]));
        // SAFETY: the shapes fit.
        let node = unsafe { sys::ggml_ssm_conv(graph.context, inputs, weights) };
        graph.check(node, 1e-6);
    }
}

#[test]
fn new_values_are_joined_to_each_channels_earlier_ones() {
    for (seed, tokens) in (0..).zip([1, 33]) {
        let mut graph = Graph::new(seed);
        let (earlier, new) = (graph.floats([3, 528, 1]), graph.floats([528, tokens, 1]));
        // SAFETY: the shapes fit.
        let node = unsafe {
            sys::ggml_concat(graph.context, earlier, sys::ggml_transpose(graph.context, new), 0)
        };
        graph.check(node, 0.0);
    }
}

#[test]
fn a_long_row_is_fetched_whole() {
    let mut graph = Graph::new(0);
    let table = graph.floats([100_000, 3, 1]);
    // SAFETY: the index has room for one number, which names a row.
    let node = unsafe {
        let index = sys::ggml_new_tensor_1d(graph.context, sys::GGML_TYPE_I32, 1);
        (*index).data.cast::<i32>().write(2);
        sys::ggml_get_rows(graph.context, table, index)
    };
    graph.check(node, 0.0);
}

#[test]
fn a_long_row_is_cleared_whole() {
    let mut graph = Graph::new(0);
    let row = graph.floats([100_000, 1, 1]);
    // SAFETY: any tensor can be scaled.
    let node = unsafe { sys::ggml_scale(graph.context, row, 0.0) };
    graph.check(node, 0.0);
}
