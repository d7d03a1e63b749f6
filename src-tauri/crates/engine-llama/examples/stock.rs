//! Stock llama.cpp, from the pinned source, as the peer in `scripts/compare_speed.py`.
//!
//! `stock speed|logits MODEL PROMPT_FILE THREADS` prints one JSON object. Nothing of Carrel's runs
//! in the first. The second compares Carrel's logits with stock's.

#![allow(unsafe_code)]

use std::{env, error::Error, ffi::CString, fs, ptr, slice, time::Instant};

use carrel_engine::{Load, Model};
use carrel_engine_llama::Llama;
use llama_cpp_sys_2 as sys;

const CONTEXT: usize = 4096;
const WRITTEN: usize = 64;
/// Logits are compared after so many tokens are read together, and then after each of a few more.
const COMPARED: [usize; 2] = [160, 8];

/// Has llama.cpp's defaults, but for the context's length and the threads.
struct Stock {
    model: *mut sys::llama_model,
    context: *mut sys::llama_context,
    vocabulary: *const sys::llama_vocab,
}

impl Stock {
    fn load(path: &str, threads: i32, repacks: bool) -> Result<Self, Box<dyn Error>> {
        let path = CString::new(path)?;
        // SAFETY: each pointer is checked before it is used.
        unsafe {
            sys::llama_backend_init();
            let params = sys::llama_model_params {
                use_extra_bufts: repacks,
                ..sys::llama_model_default_params()
            };
            let model = sys::llama_model_load_from_file(path.as_ptr(), params);
            let params = sys::llama_context_params {
                n_ctx: CONTEXT as u32,
                n_threads: threads,
                n_threads_batch: threads,
                ..sys::llama_context_default_params()
            };
            let context = if model.is_null() {
                ptr::null_mut()
            } else {
                sys::llama_init_from_model(model, params)
            };
            if context.is_null() {
                return Err("the model did not load".into());
            }
            Ok(Self { model, context, vocabulary: sys::llama_model_get_vocab(model) })
        }
    }

    fn tokenize(&self, text: &str) -> Vec<i32> {
        let (mut tokens, length) = (vec![0; text.len() + 1], text.len() as i32);
        // SAFETY: there is room for a token for each byte.
        let count = unsafe {
            sys::llama_tokenize(
                self.vocabulary,
                text.as_ptr().cast(),
                length,
                tokens.as_mut_ptr(),
                length + 1,
                true,
                true,
            )
        };
        tokens.truncate(count as usize);
        tokens
    }

    /// Gives the logits after the last token.
    fn read(&mut self, tokens: &[i32]) -> &[f32] {
        // SAFETY: the batches are within the limit, and the logits last until the next call.
        unsafe {
            for batch in tokens.chunks(sys::llama_n_batch(self.context) as usize) {
                let batch = sys::llama_batch_get_one(batch.as_ptr().cast_mut(), batch.len() as i32);
                assert_eq!(sys::llama_decode(self.context, batch), 0, "the prompt is too long");
            }
            let count = sys::llama_vocab_n_tokens(self.vocabulary) as usize;
            slice::from_raw_parts(sys::llama_get_logits_ith(self.context, -1), count)
        }
    }
}

impl Drop for Stock {
    fn drop(&mut self) {
        // SAFETY: neither is used again.
        unsafe {
            sys::llama_free(self.context);
            sys::llama_model_free(self.model);
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, task, path, prompt, threads] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: stock speed|logits MODEL PROMPT_FILE THREADS".into());
    };
    let (mut stock, text) =
        (Stock::load(path, threads.parse()?, true)?, fs::read_to_string(prompt)?);
    let tokens = stock.tokenize(&text);
    if task == "speed" {
        speed(&mut stock, &tokens);
        return Ok(());
    }
    let (first, rest) = tokens.split_at_checked(COMPARED[0]).ok_or("the prompt is too short")?;
    let steps = Vec::from_iter([first].into_iter().chain(rest.chunks(1).take(COMPARED[1])));
    let all_of =
        |mut stock: Stock| Vec::from_iter(steps.iter().flat_map(|it| centered(stock.read(it))));
    let (expected, unpacked) = (all_of(stock), all_of(Stock::load(path, threads.parse()?, false)?));

    let load =
        Load { path: path.into(), context: CONTEXT, threads: threads.parse()?, ..Load::default() };
    let (mut carrel, mut ours) = (Llama::load(&load)?, Vec::new());
    for step in steps {
        carrel.append(&Vec::from_iter(step.iter().map(|&token| token as u32)))?;
        ours.extend(centered(
            &carrel.score_next(&Vec::from_iter(0..carrel.traits().vocabulary as u32))?,
        ));
    }
    let [carrel, unpacked] = [ours, unpacked].map(|logits| distance(&logits, &expected));
    println!(r#"{{"carrel": {carrel}, "stock_without_repacking": {unpacked}}}"#);
    Ok(())
}

fn speed(stock: &mut Stock, tokens: &[i32]) {
    let likeliest =
        |logits: &[f32]| (0..).zip(logits).max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |it| it.0);
    let started = Instant::now();
    let mut token = likeliest(stock.read(tokens));
    let (reading, started) =
        (tokens.len() as f64 / started.elapsed().as_secs_f64(), Instant::now());
    for _ in 0..WRITTEN {
        token = likeliest(stock.read(&[token]));
    }
    let writing = WRITTEN as f64 / started.elapsed().as_secs_f64();
    println!(r#"{{"tokens": {}, "reading": {reading}, "writing": {writing}}}"#, tokens.len());
}

/// Logits mean the same with any number added to all of them.
fn centered(logits: &[f32]) -> Vec<f64> {
    let mean = logits.iter().copied().map(f64::from).sum::<f64>() / logits.len() as f64;
    logits.iter().map(|&logit| f64::from(logit) - mean).collect()
}

/// The length of the difference, as a share of the length of what was expected.
fn distance(logits: &[f64], expected: &[f64]) -> f64 {
    let off: f64 = logits.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
    (off / expected.iter().map(|it| it * it).sum::<f64>()).sqrt()
}
