use carrel_engine::{Load, Model, Sampling, Streaming};
use mlx_rs::{Dtype, transforms::compile};

use super::{Case, Mlx, reply, take_turn, tiny};

const FAMILIES: [&str; 7] =
    ["llama", "qwen2", "qwen3", "qwen3_moe", "qwen3_next", "qwen3_5", "qwen3_5_moe"];

/// Reads the prompt token by token, in chunks, and whole.
fn check_logits(case: &mut Case) {
    let length = case.expected.tokens.len();
    for chunk in [1, 7, 67, length] {
        case.model.restore(0, None).unwrap();
        for start in (0..length).step_by(chunk) {
            case.check(start, length.min(start + chunk));
        }
    }
}

fn check(names: impl IntoIterator<Item = impl AsRef<str>>) {
    let _turn = take_turn();
    for name in names {
        let mut case = Case::open(name.as_ref());
        assert_eq!(case.model.encode(&case.expected.prompt).unwrap(), case.expected.tokens);
        check_logits(&mut case);
        let greedy = reply(&mut case.model, &Sampling::GREEDY, case.expected.greedy.len());
        assert_eq!(greedy, case.expected.greedy, "{}", case.name);
    }
}

#[test]
fn every_family_matches_mlx_lm_in_f32() {
    check(FAMILIES);
}

#[test]
fn every_family_matches_mlx_lm_in_4_bits() {
    check(FAMILIES.map(|family| format!("{family}-4bit")));
}

#[test]
fn other_and_mixed_bit_widths_match() {
    check([2, 3, 5, 6, 8].map(|bits| format!("qwen3-{bits}bit")));
    check(["qwen3_5_moe-mixed"]);
}

#[test]
fn original_layouts_match() {
    check(
        ["qwen3_moe", "qwen3_next", "qwen3_5", "qwen3_5_moe"]
            .map(|family| format!("{family}-original")),
    );
}

#[test]
fn experts_that_stay_on_disk_match_in_every_layout_with_a_cache_of_any_size() {
    let _turn = take_turn();
    let families = ["qwen3_moe", "qwen3_next", "qwen3_5_moe"];
    let names =
        families.iter().flat_map(|it| ["", "-4bit", "-original"].map(|form| format!("{it}{form}")));
    for (name, cache_bytes) in names
        .chain(["qwen3_5_moe-mixed".into()])
        .zip([0, 300_000, 1 << 30, 80_000].into_iter().cycle())
    {
        let streaming = Some(Streaming { cache_bytes, batch: 512 });
        let load = Load { path: tiny(&name), context: 4096, streaming, ..Load::default() };
        let mut case = Case { model: Mlx::load(&load).unwrap(), ..Case::open(&name) };
        check_logits(&mut case);
        let greedy = reply(&mut case.model, &Sampling::GREEDY, case.expected.greedy.len());
        assert_eq!(greedy, case.expected.greedy, "{name}");
    }
}

#[test]
fn a_sharded_checkpoint_matches() {
    check(["qwen3_5-sharded"]);
}

#[test]
fn scaled_positions_match() {
    check(["llama-rope-linear", "llama-rope-llama3", "qwen3-rope-yarn"]);
}

/// The two sides round at different steps. Each tolerance is twice the distance between mlx-lm in
/// that type and in f32.
#[test]
fn a_16_bit_checkpoint_computes_in_its_own_type() {
    let _turn = take_turn();
    for (name, dtype, tolerance) in
        [("qwen3_5-bf16", Dtype::Bfloat16, 0.25), ("qwen3_5-f16", Dtype::Float16, 0.15)]
    {
        let mut case = Case::open(name);
        let ends = [0].into_iter().chain(70..140).collect::<Vec<_>>();
        let mut distances = Vec::from_iter(ends.windows(2).map(|part| case.read(part[0], part[1])));
        distances.sort_by(f32::total_cmp);
        let median = distances[distances.len() / 2];
        assert!(median < tolerance, "{name} is off by {median}");
        assert_eq!(case.model.logits.unwrap().dtype(), dtype);
    }
}

/// A Mac always fuses. On Linux only this test does.
#[test]
fn fused_kernels_match() {
    let _turn = take_turn();
    let mut case = Case::open("qwen3_5_moe-4bit");
    compile::enable_compile();
    check_logits(&mut case);
}
