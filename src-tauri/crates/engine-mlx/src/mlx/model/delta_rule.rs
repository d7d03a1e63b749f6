//! The gated delta rule. Each head's memory `S` maps keys to values, and for each token:
//!
//! ```text
//! S ← g·S           forget
//! u = β·(v − k·S)   what the memory has wrong about this key
//! S ← S + kᵀ·u      correct it
//! y = q·S           read
//! ```

use mlx_rs::{
    Array,
    error::Result,
    ops::{self, indexing::TryIndexOp},
};

use super::fused::{Fused, exactly};

/// The most tokens whose effects on each other are solved at once. A power of two.
const CHUNK: i32 = 64;

/// Each is f32 `[key heads, value heads of each, tokens, width]`. Queries and keys have one in
/// place of the value heads, which share them, and `log_decay` and `beta` have a width of one.
#[derive(Debug)]
pub struct Inputs {
    pub queries: Array,
    pub keys: Array,
    pub values: Array,
    pub log_decay: Array,
    pub beta: Array,
}

/// Takes the tokens into `memory`, and gives what each reads, shaped like the values.
pub fn update(inputs: &Inputs, memory: &mut Array) -> Result<Array> {
    thread_local!(static STEP: Fused<6, 2> = Fused::per_shape(step));

    let Inputs { queries, keys, values, log_decay, beta } = inputs;
    let output;
    [output, *memory] = match values.dim(-2) {
        1 => STEP.with(|step| step.call([queries, keys, values, log_decay, beta, memory]))?,
        _ => chunked(inputs, memory.clone())?,
    };
    Ok(output)
}

/// One token. The memory is by far the largest array, so one product reads it for both the key
/// and the query, and one fused kernel rewrites it.
fn step([q, k, v, log_decay, beta, memory]: [Array; 6]) -> Result<[Array; 2]> {
    let decay = log_decay.exp()?;
    let read = ops::concatenate(&[&k, &q], -2)?.matmul(&memory)?.multiply(&decay)?;
    let [by_key, by_query] = exactly(read.split_equal(2, -2)?)?;
    let correction = v.subtract(by_key)?.multiply(beta)?;
    let output = by_query.add(q.multiply(&k)?.sum_axis(-1, true)?.multiply(&correction)?)?;
    Ok([output, memory.multiply(decay)?.add(transposed(&k)?.multiply(correction)?)?])
}

/// Many tokens, as matrix products. A chunk that starts from `S` has corrections `U` that solve
///
/// ```text
/// (I + A)·U = β·(V − from_start·K·S),   Aᵢⱼ = βᵢ·betweenᵢⱼ·(kᵢ·kⱼ) for j < i
/// ```
///
/// where `from_start` and `between` are products of decays. All that doesn't involve `S` is
/// computed for every chunk at once, which leaves four products for each chunk in turn.
fn chunked(inputs: &Inputs, mut memory: Array) -> Result<[Array; 2]> {
    let tokens = inputs.values.dim(-2);
    let size = CHUNK.min((tokens as u32).next_power_of_two() as i32);
    let [q, k, v, log_decay, beta] =
        [&inputs.queries, &inputs.keys, &inputs.values, &inputs.log_decay, &inputs.beta]
            .map(|input| in_chunks(input, size));
    let (q, k, v, log_decay, beta) = (q?, k?, v?, log_decay?, beta?);

    let from_start = log_decay.cumsum(-2, false, true)?.exp()?;
    // Summed pair by pair: differences of one running sum would lose a small decay after a large.
    let steps = log_decay.multiply(mask(size, |i, j| j < i))?;
    let between = steps.cumsum(-2, false, true)?.exp()?.multiply(mask(size, |i, j| j <= i))?;

    let k_t = transposed(&k)?;
    let solve = invert_unit_lower(&k.matmul(&k_t)?.multiply(&between)?.multiply(&beta)?)?;
    let to_write = solve.matmul(v.multiply(&beta)?)?;
    let to_erase = solve.matmul(k.multiply(beta.multiply(&from_start)?)?)?;
    let read_within = q.matmul(&k_t)?.multiply(&between)?;
    let read_before = q.multiply(&from_start)?;
    let keys_at_end = k_t.multiply(between.try_index((.., .., .., -1.., ..))?)?;
    let kept_at_end = from_start.try_index((.., .., .., -1.., ..))?;

    let mut outputs = Vec::new();
    for chunk in 0..v.dim(0) {
        let of = |all: &Array| all.try_index(chunk..chunk + 1)?.squeeze_axes(&[0]);
        let corrections = of(&to_write)?.subtract(of(&to_erase)?.matmul(&memory)?)?;
        outputs
            .push(of(&read_before)?.matmul(&memory)?.add(of(&read_within)?.matmul(&corrections)?)?);
        memory = memory.multiply(of(&kept_at_end)?)?.add(of(&keys_at_end)?.matmul(corrections)?)?;
    }
    Ok([ops::concatenate(&outputs, -2)?.try_index((.., .., ..tokens, ..))?, memory])
}

/// To `[chunks, key heads, value heads of each, size, width]`. Zeros pad the last chunk: such a
/// token neither forgets nor writes.
fn in_chunks(x: &Array, size: i32) -> Result<Array> {
    let padding = (-x.dim(2)).rem_euclid(size);
    let padded = ops::pad(x, &[(0, 0), (0, 0), (0, padding), (0, 0)], None, None)?;
    ops::unflatten(padded, 2, &[-1, size])?.move_axis(2, 0)?.contiguous()
}

/// Inverts `I + A`, where `A` is the part of `a` below its diagonal, by doubling the size of the
/// inverted blocks on the diagonal. The shorter series `(I − A)(I + A²)(I + A⁴)…` loses all
/// precision on a run of equal keys, such as a line of underscores gives.
fn invert_unit_lower(a: &Array) -> Result<Array> {
    let size = a.dim(-1);
    let joining = |block: i32| {
        a.multiply(mask(size, |i, j| i / block % 2 == 1 && j / block == i / block - 1))
    };
    let mut inverse = mask(size, |i, j| i == j).subtract(joining(1)?)?;
    for level in 1..size.ilog2() {
        inverse = inverse.subtract(inverse.matmul(joining(1 << level)?)?.matmul(&inverse)?)?;
    }
    Ok(inverse)
}

fn mask(size: i32, holds: impl Fn(i32, i32) -> bool) -> Array {
    let cells = (0..size * size).map(|cell| f32::from(holds(cell / size, cell % size)));
    Array::from_iter(cells, &[size, size])
}

fn transposed(x: &Array) -> Result<Array> {
    x.swap_axes(-1, -2)
}
