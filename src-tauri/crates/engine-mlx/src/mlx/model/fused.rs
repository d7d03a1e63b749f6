//! Runs of elementwise operations that MLX turns into one GPU kernel each.

use std::cell::RefCell;

use mlx_rs::{
    Array,
    error::{Exception, Result},
    ops,
    transforms::compile::compile,
};

type Traced = dyn FnMut(&[Array]) -> Result<Vec<Array>>;

/// A function that MLX traces once, from `I` arrays to `O`. MLX keeps traces for each thread.
pub struct Fused<const I: usize, const O: usize>(RefCell<&'static mut Traced>);

impl<const I: usize, const O: usize> Fused<I, O> {
    /// For a function whose trace fits inputs of any shape.
    pub fn elementwise(function: fn([Array; I]) -> Result<[Array; O]>) -> Self {
        Self::new(function, true)
    }

    /// For a function that is traced again for each new shape.
    pub fn per_shape(function: fn([Array; I]) -> Result<[Array; O]>) -> Self {
        Self::new(function, false)
    }

    fn new(function: fn([Array; I]) -> Result<[Array; O]>, shapeless: bool) -> Self {
        let on_slices = move |inputs: &[Array]| function(exactly(inputs.to_vec())?).map(Vec::from);
        let mut traced = compile(on_slices, shapeless);
        // Never dropped: at a thread's end, MLX's own cache of traces may be gone already.
        Self(RefCell::new(Box::leak(Box::new(move |inputs: &[Array]| traced(inputs)))))
    }

    pub fn call(&self, inputs: [&Array; I]) -> Result<[Array; O]> {
        exactly(self.0.borrow_mut()(&inputs.map(Array::clone))?)
    }
}

pub fn exactly<const N: usize>(arrays: Vec<Array>) -> Result<[Array; N]> {
    arrays.try_into().map_err(|_| Exception::custom("unexpected number of arrays"))
}

/// Defines a function of arrays whose body is fused.
macro_rules! fused {
    ($(#[$doc:meta])* fn $name:ident($($input:ident),+) $body:block) => {
        $(#[$doc])*
        pub fn $name($($input: &Array),+) -> Result<Array> {
            thread_local! {
                static FUSED: Fused<{ [$(stringify!($input)),+].len() }, 1> =
                    Fused::elementwise(|[$($input),+]| Ok([$body?]));
            }
            FUSED.with(|fused| fused.call([$($input),+])).map(|[output]| output)
        }
    };
}

fn unfused_silu(x: &Array) -> Result<Array> {
    x.multiply(ops::sigmoid(x)?)
}

fused! {
    fn silu(x) {
        unfused_silu(&x)
    }
}

fused! {
    fn swiglu(gate, x) {
        unfused_silu(&gate)?.multiply(x)
    }
}

fused! {
    /// Computes in f32, whatever the type of `x`.
    fn precise_swiglu(gate, x) {
        unfused_silu(&gate.as_type::<f32>()?)?.multiply(x.as_type::<f32>()?)?.as_dtype(x.dtype())
    }
}

fused! {
    fn sigmoid_gate(gate, x) {
        ops::sigmoid(gate)?.multiply(x)
    }
}

fused! {
    /// The logarithm of the share of DeltaNet's memory that outlasts a token, in f32.
    fn log_decay(a, dt_bias, a_log) {
        let softplus = ops::logaddexp(a.add(dt_bias)?, Array::from_f32(0.0))?;
        a_log.exp()?.negative()?.multiply(softplus)
    }
}
