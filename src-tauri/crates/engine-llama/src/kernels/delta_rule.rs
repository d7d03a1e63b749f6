//! The gated delta rule, which is the memory of Qwen's recurrent layers.
//!
//! A head's state is a square matrix. For each token, each row of it decays, and moves towards
//! giving its part of the token's value for the token's key. Rows don't depend on each other, so a
//! few stay in the first-level cache through a whole batch, and a token passes over them twice.
//! ggml makes four passes over the whole matrix.

// The private functions all work under the contract of `Kernel::run`.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::{__m256, __m512};

use llama_cpp_sys_2::{self as sys, ggml_tensor as Tensor};

use super::{Kernel, Parameters, Thread, is_dense, lanes::Lanes, shape, sources};

/// A head's size, in every Qwen.
const SIZE: usize = 128;
/// The rows in hand at once.
const ROWS: usize = 32;

/// Floats by head and token. Several heads of values may share one of keys and queries.
#[derive(Clone, Copy)]
struct Heads {
    data: *const f32,
    count: usize,
    /// In bytes.
    strides: [usize; 2],
}

impl Heads {
    fn of(tensor: &Tensor) -> Option<Self> {
        (tensor.type_ == sys::GGML_TYPE_F32 && tensor.nb[0] == size_of::<f32>()).then(|| Self {
            data: tensor.data.cast(),
            count: shape(tensor)[1],
            strides: [tensor.nb[1], tensor.nb[2]],
        })
    }

    #[inline(always)]
    unsafe fn at(self, head: usize, token: usize) -> *const f32 {
        self.data.byte_add(head % self.count * self.strides[0] + token * self.strides[1])
    }
}

pub struct DeltaRule {
    queries: Heads,
    keys: Heads,
    values: Heads,
    /// One float each: the logarithm of the decay, and how far a row moves.
    gates: Heads,
    rates: Heads,
    state: *const f32,
    /// By token and head. The new state follows it.
    output: *mut f32,
    tokens: usize,
}

impl Kernel for DeltaRule {
    unsafe fn describe(node: &Tensor, [states_kept, ..]: Parameters) -> Option<Self> {
        let [queries, keys, values, gates, rates, state] = sources(node)?;
        let [SIZE, _, tokens, 1] = shape(values) else { return None };
        let handled = states_kept == 1
            && tokens > 0
            && shape(keys)[0] == SIZE
            && shape(gates)[0] == 1
            && is_dense(state);
        handled.then_some(Self {
            queries: Heads::of(queries)?,
            keys: Heads::of(keys)?,
            values: Heads::of(values)?,
            gates: Heads::of(gates)?,
            rates: Heads::of(rates)?,
            state: state.data.cast(),
            output: node.data.cast(),
            tokens,
        })
    }

    unsafe fn run(&self, thread: &Thread) {
        if super::has_avx512() { self.with_avx512(thread) } else { self.with_avx2(thread) }
    }
}

impl DeltaRule {
    #[target_feature(enable = "avx512f")]
    unsafe fn with_avx512(&self, thread: &Thread) {
        self.share::<__m512>(thread);
    }

    #[target_feature(enable = "avx2,fma,f16c")]
    unsafe fn with_avx2(&self, thread: &Thread) {
        self.share::<__m256>(thread);
    }

    #[inline(always)]
    unsafe fn share<L: Lanes>(&self, thread: &Thread) {
        let all_rows = self.values.count * SIZE;
        let new_state = self.output.add(self.tokens * all_rows);
        while let Some(piece) = thread.claim(all_rows / ROWS) {
            let head = piece * ROWS / SIZE;
            for token in 0..self.tokens {
                let state = if token == 0 { self.state } else { new_state };
                let (key, query) = (self.keys.at(head, token), self.queries.at(head, token));
                let (decay, rate) =
                    ((*self.gates.at(head, token)).exp(), *self.rates.at(head, token));
                for row in (piece * ROWS..(piece + 1) * ROWS).step_by(L::N) {
                    let (old, new) = (state.add(row * SIZE), new_state.add(row * SIZE));
                    let mut sums = [L::splat(0.0); 16];
                    for at in (0..SIZE).step_by(L::N) {
                        let key = L::load(key.add(at));
                        for (row, sum) in sums[..L::N].iter_mut().enumerate() {
                            *sum = L::load(old.add(row * SIZE + at)).mul_add(key, *sum);
                        }
                    }
                    let value = L::load(self.values.at(head, token).add(row % SIZE));
                    let missed = L::totals(sums).mul_add(L::splat(-decay), value);
                    let moves = missed.mul(L::splat(rate)).to_array();

                    let mut sums = [L::splat(0.0); 16];
                    for at in (0..SIZE).step_by(L::N) {
                        let (key, query) = (L::load(key.add(at)), L::load(query.add(at)));
                        for (row, sum) in sums[..L::N].iter_mut().enumerate() {
                            let decayed = L::load(old.add(row * SIZE + at)).mul(L::splat(decay));
                            let moved = key.mul_add(L::splat(moves[row]), decayed);
                            moved.store(new.add(row * SIZE + at));
                            *sum = moved.mul_add(query, *sum);
                        }
                    }
                    let scale = L::splat((SIZE as f32).sqrt().recip());
                    L::totals(sums).mul(scale).store(self.output.add(token * all_rows + row));
                }
            }
        }
    }
}
