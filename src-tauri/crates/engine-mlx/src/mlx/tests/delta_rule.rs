use mlx_rs::{Array, ops};

use super::{distance, take_turn};
use crate::mlx::model::delta_rule::{Inputs, update};

const WIDTH: usize = 8;

#[derive(Clone)]
struct Token {
    query: [f32; WIDTH],
    key: [f32; WIDTH],
    value: [f32; WIDTH],
    log_decay: f32,
    beta: f32,
}

fn random_token(random: &mut fastrand::Rng) -> Token {
    let mut unit = || {
        let vector = [(); WIDTH].map(|()| random.f32() - 0.5);
        let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
        vector.map(|x| x / length)
    };
    let (query, key, value) = (unit(), unit(), unit());
    Token { query, key, value, log_decay: -0.1 * random.f32(), beta: random.f32() }
}

/// The rule as it is written, in f64: what each token reads, and the memory at the end.
fn by_definition(tokens: &[Token]) -> (Vec<f32>, Vec<f32>) {
    let mut memory = [[0.0_f64; WIDTH]; WIDTH];
    let read = |memory: &[[f64; WIDTH]; WIDTH], by: &[f32; WIDTH], column: usize| {
        memory.iter().zip(by).map(|(row, &x)| row[column] * f64::from(x)).sum::<f64>()
    };
    let mut outputs = Vec::new();
    for token in tokens {
        memory = memory.map(|row| row.map(|x| x * f64::from(token.log_decay).exp()));
        for column in 0..WIDTH {
            let error = f64::from(token.value[column]) - read(&memory, &token.key, column);
            for (row, key) in memory.iter_mut().zip(token.key) {
                row[column] += f64::from(key * token.beta) * error;
            }
            outputs.push(read(&memory, &token.query, column) as f32);
        }
    }
    (outputs, memory.as_flattened().iter().map(|&x| x as f32).collect())
}

fn array(numbers: impl IntoIterator<Item = f32>, rows: usize) -> Array {
    let numbers = Vec::from_iter(numbers);
    Array::from_slice(&numbers, &[1, 1, rows as i32, (numbers.len() / rows) as i32])
}

fn check(tokens: &[Token]) {
    let (outputs, end) = by_definition(tokens);
    let (outputs, end) = (array(outputs, tokens.len()), array(end, WIDTH));
    for batch in [1, 2, 3, 64, 65, tokens.len()] {
        let mut memory = ops::zeros_like(&end).unwrap();
        let read = |part: &[Token]| {
            let inputs = Inputs {
                queries: array(part.iter().flat_map(|token| token.query), part.len()),
                keys: array(part.iter().flat_map(|token| token.key), part.len()),
                values: array(part.iter().flat_map(|token| token.value), part.len()),
                log_decay: array(part.iter().map(|token| token.log_decay), part.len()),
                beta: array(part.iter().map(|token| token.beta), part.len()),
            };
            update(&inputs, &mut memory).unwrap()
        };
        let found = ops::concatenate(&Vec::from_iter(tokens.chunks(batch).map(read)), 2).unwrap();
        assert!(distance(&found, &outputs) < 1e-5, "outputs, {batch} at a time");
        assert!(distance(&memory, &end) < 1e-5, "memory, {batch} at a time");
    }
}

fn random_tokens(seed: u64) -> Vec<Token> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..200).map(|_| random_token(&mut random)).collect()
}

#[test]
fn chunks_follow_the_token_by_token_rule() {
    let _turn = take_turn();
    (0..3).for_each(|seed| check(&random_tokens(seed)));
}

#[test]
fn a_run_of_equal_keys_stays_exact() {
    let _turn = take_turn();
    let mut tokens = random_tokens(3);
    let key = tokens[0].key;
    for token in &mut tokens {
        (token.key, token.log_decay, token.beta) = (key, 0.0, 0.999);
    }
    check(&tokens);
}

#[test]
fn small_decays_survive_after_huge_ones() {
    let _turn = take_turn();
    let mut tokens = random_tokens(4);
    tokens.iter_mut().step_by(23).for_each(|token| token.log_decay = -5000.0);
    check(&tokens);
}
