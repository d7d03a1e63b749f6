//! Carrel's own kernels for x86 processors, put in the place of ggml's.
//!
//! llama.cpp has no hook for replacing an operation, but it shows each node of a graph to a
//! callback just before computing it. There, a node that a kernel can handle is made into a custom
//! node. Any other is left to ggml, so every tensor keeps ggml's layout.

mod attention;
mod convolution;
mod delta_rule;
mod lanes;
mod product;
mod rows;
mod sparing;
mod words;

use std::{
    cell::RefCell,
    ffi::{c_int, c_void},
    sync::atomic::{AtomicUsize, Ordering},
};

use llama_cpp_sys_2::{self as sys, ggml_tensor as Tensor};

use self::sparing::{KeptOutputs, Output, Sparing};
use crate::redo::Redo;

/// Exists only on a processor that has their instructions.
#[derive(Debug)]
pub struct Kernels {
    /// For [`Thread::claim`]. One node is computed at a time.
    claimed: AtomicUsize,
    /// How many threads are through with a node whose output is kept.
    finished: AtomicUsize,
    /// Only used while no thread computes.
    kept: RefCell<KeptOutputs>,
}

impl Kernels {
    pub fn new() -> Option<Self> {
        let are_available = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("f16c");
        are_available.then(|| Self {
            claimed: 0.into(),
            finished: 0.into(),
            kept: RefCell::default(),
        })
    }

    pub fn attend_with(&self, head_size: usize) -> bool {
        attention::HEAD_SIZES.contains(&head_size)
    }

    /// Comes before the nodes of a batch of so many tokens.
    pub fn begin(&self, redo: Redo, tokens: usize) {
        self.kept.borrow_mut().begin(redo, tokens);
    }

    /// Makes a node that a kernel can handle into a custom one. A graph that is used again has to
    /// be shown again.
    ///
    /// # Safety
    /// `node` is in a graph that only the CPU computes, with no weights repacked, and is not being
    /// computed. `self` stays where it is for as long as that graph is used.
    pub unsafe fn substitute(&self, node: &mut Tensor) {
        // SAFETY: each kernel is given its own kind of node.
        unsafe {
            match node.op {
                sys::GGML_OP_CONCAT => self.offer::<convolution::Joining>(node),
                sys::GGML_OP_FLASH_ATTN_EXT => self.offer::<attention::Attention>(node),
                sys::GGML_OP_GATED_DELTA_NET => self.offer::<delta_rule::DeltaRule>(node),
                sys::GGML_OP_GET_ROWS => self.offer::<rows::LongRow>(node),
                sys::GGML_OP_MUL_MAT => self.offer::<product::Product>(node),
                sys::GGML_OP_SCALE => self.offer::<rows::Zeros>(node),
                sys::GGML_OP_SSM_CONV => self.offer::<convolution::Convolution>(node),
                _ => {}
            }
            // llama.cpp makes no custom nodes of its own.
            if node.op == sys::GGML_OP_CUSTOM {
                let custom = Custom::of(node);
                let sparing = self.kept.borrow_mut().plan(node, custom.operation);
                Custom { sparing, ..custom }.put_in(node);
            }
        }
    }

    unsafe fn offer<K: Kernel>(&self, node: &mut Tensor) {
        const ALL_THREADS: c_int = -1;
        let (operation, parameters) = (node.op, [0, 1, 2].map(|at| node.op_params[at]));
        // SAFETY: the caller has matched the operation.
        if unsafe { K::describe(node, parameters) }.is_some() {
            Custom {
                function: Some(compute::<K>),
                tasks: ALL_THREADS,
                kernels: self,
                operation,
                parameters,
                sparing: Sparing::None,
            }
            .put_in(node);
        }
    }
}

fn has_avx512() -> bool {
    #[cfg(test)]
    if tests::ONLY_AVX2.get() {
        return false;
    }
    is_x86_feature_detected!("avx512bw")
}

/// The first of a node's parameters, which are all that any kernel here needs.
type Parameters = [i32; 3];

/// One of ggml's operations, on the tensors of one node.
trait Kernel: Sized {
    /// `None` if the kernel doesn't handle a node of this shape.
    ///
    /// # Safety
    /// `node` is, or was, of the kernel's operation, with these parameters.
    unsafe fn describe(node: &Tensor, parameters: Parameters) -> Option<Self>;

    /// The same without its first so many tokens, for a kernel that has an [`Output`].
    fn after(self, _skipped: usize) -> Self {
        self
    }

    /// Computes one thread's part of the output.
    ///
    /// # Safety
    /// [`Kernels`] exist, and the sources are computed. Only this node's other threads touch
    /// the output meanwhile.
    unsafe fn run(&self, thread: &Thread);
}

/// One of the threads that compute a node.
struct Thread<'a> {
    /// Of all of them.
    count: usize,
    claimed: &'a AtomicUsize,
}

impl Thread<'_> {
    /// The next of `total` pieces of work, so that a slow core does fewer than a quick one. Each
    /// thread must ask until it gets `None`, and no more: the last one to do so resets the count
    /// for the next node.
    fn claim(&self, total: usize) -> Option<usize> {
        let piece = self.claimed.fetch_add(1, Ordering::Relaxed);
        if piece + 1 == total + self.count {
            self.claimed.store(0, Ordering::Relaxed);
        }
        (piece < total).then_some(piece)
    }
}

/// What a custom node keeps in place of its parameters. It starts as ggml's
/// `ggml_custom_op_params`, which has no bindings.
#[repr(C)]
struct Custom {
    function: sys::ggml_custom_op_t,
    tasks: c_int,
    kernels: *const Kernels,
    operation: sys::ggml_op,
    parameters: Parameters,
    sparing: Sparing,
}

// A node's parameters have 64 bytes.
const _: () = assert!(size_of::<Custom>() <= 64);

impl Custom {
    unsafe fn of(node: &Tensor) -> Self {
        // SAFETY: the caller knows that one was put in.
        unsafe { node.op_params.as_ptr().cast::<Self>().read_unaligned() }
    }

    fn put_in(self, node: &mut Tensor) {
        node.op = sys::GGML_OP_CUSTOM;
        // SAFETY: it fits, and ggml copies it out with no need of alignment.
        unsafe { node.op_params.as_mut_ptr().cast::<Self>().write_unaligned(self) };
    }
}

unsafe extern "C" fn compute<K: Kernel>(
    node: *mut Tensor,
    number: c_int,
    count: c_int,
    _: *mut c_void,
) {
    // SAFETY: `offer` made this node. ggml calls this once on each of its threads, when the sources
    // are computed. The kernel leaves known tokens alone, and only the last thread sees all output.
    unsafe {
        let (node, custom) = (&*node, Custom::of(&*node));
        let Some(kernel) = K::describe(node, custom.parameters) else { return };
        let thread = Thread { count: count as usize, claimed: &(*custom.kernels).claimed };
        let (output, finished) = (node.data.cast::<f32>(), &(*custom.kernels).finished);
        let floats = |tokens| Output::of(node, custom.operation).map_or(0, |it| it.width * tokens);
        match custom.sparing {
            Sparing::None => kernel.run(&thread),
            Sparing::All => {}
            Sparing::Keep(kept, tokens) => {
                kernel.run(&thread);
                if finished.fetch_add(1, Ordering::AcqRel) + 1 == thread.count {
                    finished.store(0, Ordering::Relaxed);
                    output.copy_to_nonoverlapping(kept, floats(tokens));
                }
            }
            Sparing::Known(kept, tokens) => {
                if number == 0 {
                    output.copy_from_nonoverlapping(kept, floats(tokens));
                }
                kernel.after(tokens).run(&thread);
            }
        }
    }
}

fn shape(tensor: &Tensor) -> [usize; 4] {
    tensor.ne.map(|length| length as usize)
}

/// Whether it holds floats, with no gaps.
fn is_dense(tensor: &Tensor) -> bool {
    // SAFETY: only reads the tensor's shape.
    tensor.type_ == sys::GGML_TYPE_F32 && unsafe { sys::ggml_is_contiguous(tensor) }
}

/// The first `N` sources, if it has as many.
///
/// # Safety
/// `node` is a node of a graph.
unsafe fn sources<const N: usize>(node: &Tensor) -> Option<[&Tensor; N]> {
    let sources = &node.src[..N];
    // SAFETY: a node's sources are null or valid.
    sources
        .iter()
        .all(|it| !it.is_null())
        .then(|| std::array::from_fn(|at| unsafe { &*sources[at] }))
}

#[cfg(test)]
mod tests;
