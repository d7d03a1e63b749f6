use carrel_engine::{Mask, Sampling, Token};
use mlx_rs::Array;

use super::take_turn;
use crate::mlx::sampler::Sampler;

const CHANCES: [f32; 4] = [0.15, 0.5, 0.05, 0.3];
const PLAIN: Sampling = Sampling { temperature: 1.0, seed: 1, ..Sampling::GREEDY };

fn draw(sampling: Sampling, count: usize) -> Vec<Token> {
    draw_among(None, sampling, count)
}

fn draw_among(allowed: Option<&Mask>, sampling: Sampling, count: usize) -> Vec<Token> {
    let logits = Array::from_slice(&CHANCES.map(f32::ln), &[1, 4]);
    let mut sampler = Sampler::new(&sampling, 4).unwrap();
    (0..count).map(|_| sampler.sample(logits.clone(), allowed).unwrap().item_exact()).collect()
}

#[test]
fn tokens_are_drawn_as_often_as_the_settings_say() {
    let _turn = take_turn();
    for (sampling, shares) in [
        (PLAIN, CHANCES),
        (Sampling { temperature: 0.5, ..PLAIN }, [0.062, 0.685, 0.007, 0.247]),
        (Sampling { top_k: 3, ..PLAIN }, [0.158, 0.526, 0.0, 0.316]),
        (Sampling { top_k: 99, top_p: 0.7, ..PLAIN }, [0.0, 0.625, 0.0, 0.375]),
        (Sampling { top_p: 0.0, ..PLAIN }, [0.0, 1.0, 0.0, 0.0]),
        (Sampling { presence_penalty: 9.0, ..Sampling::GREEDY }, [0.0, 1.0, 0.0, 0.0]),
    ] {
        let tokens = draw(sampling, 800);
        for (token, share) in (0..).zip(shares) {
            let found = tokens.iter().filter(|&&drawn| drawn == token).count() as f32 / 800.0;
            let tolerance = if share == 0.0 { 0.0 } else { 0.05 };
            assert!((found - share).abs() <= tolerance, "{sampling:?} drew {token} at {found}");
        }
    }
}

#[test]
fn the_likeliest_tokens_are_taken_among_those_that_a_mask_allows() {
    let _turn = take_turn();
    let unlikely = Mask::from_flags(&[true, false, true, false]);
    for (sampling, drawn) in [
        (Sampling::GREEDY, &[0][..]),
        (Sampling { top_k: 1, ..PLAIN }, &[0]),
        (Sampling { top_p: 0.7, ..PLAIN }, &[0]),
        (Sampling { top_k: 3, presence_penalty: 1.0, ..PLAIN }, &[0, 2]),
    ] {
        let mut tokens = draw_among(Some(&unlikely), sampling, 40);
        tokens.sort_unstable();
        tokens.dedup();
        assert_eq!(tokens, drawn, "{sampling:?}");
    }
}

#[test]
fn the_seed_decides_the_reply() {
    let _turn = take_turn();
    assert_eq!(draw(PLAIN, 30), draw(PLAIN, 30));
    assert_ne!(draw(PLAIN, 30), draw(Sampling { seed: 2, ..PLAIN }, 30));
}

#[test]
fn a_token_is_penalized_once_however_often_it_was_written() {
    let _turn = take_turn();
    let sampling = Sampling { top_k: 1, presence_penalty: 3.0, ..PLAIN };
    assert_eq!(draw(sampling, 7), [1, 3, 0, 2, 1, 1, 1]);
}
