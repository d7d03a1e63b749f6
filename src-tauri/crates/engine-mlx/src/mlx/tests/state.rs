use carrel_engine::{Model, Sampling};

use super::{Case, distance, load, reply, take_turn, tiny};
use crate::mlx::{Checkpoint, Mlx};

const KINDS: [&str; 2] = ["qwen3", "qwen3_next-4bit"];

fn checkpoint(model: &mut Mlx) -> Option<Checkpoint> {
    model.traits().recurrent.then(|| model.checkpoint().unwrap())
}

#[test]
fn a_restored_state_forgets_all_that_came_after() {
    let _turn = take_turn();
    for mut case in KINDS.map(Case::open) {
        case.check(0, 40);
        let saved = checkpoint(&mut case.model);
        for detour in [3, 300] {
            case.model.append(&vec![7; detour]).unwrap();
            reply(&mut case.model, &Sampling::GREEDY, 5);
            case.model.restore(40, saved.as_ref()).unwrap();
            case.check(40, 90);
        }
    }
}

#[test]
fn a_reply_leaves_just_its_own_tokens_in_the_state() {
    let _turn = take_turn();
    for name in KINDS {
        let [mut wrote, mut read] = [(); 2].map(|()| load(&tiny(name)).unwrap());
        // Long enough for the reply to cross a step of the cache's growth.
        let prompt = Vec::from_iter(0..250);
        wrote.append(&prompt).unwrap();
        let written = reply(&mut wrote, &Sampling::GREEDY, 10);
        wrote.append(&[9]).unwrap();
        read.append(&[prompt, written, vec![9]].concat()).unwrap();
        assert!(distance(&wrote.logits.unwrap(), &read.logits.unwrap()) < 1e-3, "{name}");
    }
}

#[test]
fn a_state_exported_in_two_ranges_goes_on_exactly_in_another_model() {
    let _turn = take_turn();
    for name in ["qwen3", "qwen3_next-4bit", "qwen3_5-bf16"] {
        let Case { model: mut source, expected, .. } = Case::open(name);
        let parts = [0..30, 30..100].map(|range| {
            source.append(&expected.tokens[range.clone()]).unwrap();
            (range, checkpoint(&mut source))
        });
        source.append(&expected.tokens[100..110]).unwrap();

        let mut copy = load(&tiny(name)).unwrap();
        for (range, saved) in parts {
            let mut bytes = Vec::new();
            source.export(range.clone(), saved.as_ref(), &mut bytes).unwrap();
            let mut input = &bytes[..];
            copy.import(range, &mut input).unwrap();
            assert!(input.is_empty());
        }
        copy.append(&expected.tokens[100..110]).unwrap();

        for model in [&mut source, &mut copy] {
            model.append(&expected.tokens[110..]).unwrap();
        }
        assert_eq!(distance(&source.logits.unwrap(), &copy.logits.unwrap()), 0.0, "{name}");
    }
}

#[test]
fn a_short_or_misplaced_export_is_refused_and_the_model_goes_on() {
    let _turn = take_turn();
    for mut case in KINDS.map(Case::open) {
        case.check(0, 20);
        let (saved, mut bytes) = (checkpoint(&mut case.model), Vec::new());
        case.model.export(0..20, saved.as_ref(), &mut bytes).unwrap();
        for (range, length) in
            [(0..20, 0), (0..20, 16), (0..20, bytes.len() - 1), (0..19, bytes.len())]
        {
            case.model.restore(0, None).unwrap();
            let error = case.model.import(range, &mut &bytes[..length]).unwrap_err();
            assert!(error.to_string().contains("saved state"), "{error}");
        }
        case.model.restore(0, None).unwrap();
        case.check(0, 20);
    }
}
