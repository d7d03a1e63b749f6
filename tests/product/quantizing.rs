//! `models quantize`, through llama.cpp's quantizer.

use std::fs;

use carrel_core::EngineKind;
use serde_json::Value;

use crate::{
    mlx::reference,
    qwen::chat_model,
    support::{Desk, MODEL, assert_mentions, fails, models, succeeds},
};

fn command(desk: &Desk, arguments: &[&str]) -> std::process::Command {
    let mut command = desk.command(&[&["models"], arguments, &["--json"]].concat());
    command.env("CARREL_MODELS", desk.path("models"));
    command
}

fn run(desk: &Desk, arguments: &[&str]) -> Value {
    serde_json::from_str(&succeeds(&mut command(desk, arguments))).unwrap()
}

fn installed(desk: &Desk) -> Vec<String> {
    let names = fs::read_dir(desk.path("models")).into_iter().flatten();
    let mut names = Vec::from_iter(names.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    names
}

#[test]
fn a_real_model_from_safetensors_is_smaller_and_hardly_worse_and_no_copy_stays() {
    let (desk, folder) = (Desk::new(), reference("smollm2-135m"));
    let report = run(&desk, &["quantize", folder.to_str().unwrap(), "--bits", "4"]);
    let ratio =
        |of: &str| report["result"][of].as_f64().unwrap() / report["source"][of].as_f64().unwrap();
    assert!(ratio("bytes") < 0.45 && (0.98..1.1).contains(&ratio("perplexity")), "{report}");
    assert_eq!(
        (&report["calibrated"], installed(&desk)),
        (&true.into(), vec!["smollm2-135m-4bit".into()])
    );
    run(&desk, &["verify", "smollm2-135m-4bit"]);
}

#[test]
fn the_users_text_shapes_a_hybrid_model_only_after_a_warning() {
    let (desk, source) = (Desk::new(), chat_model(EngineKind::Llama));
    let text = desk
        .file("notes.txt", "The tenant pays the rent on the first day of the month. ".repeat(30));
    let quantize = ["quantize", source.to_str().unwrap(), "--bits", "3"];
    let own = [&quantize[..], &["--calibration", &text]].concat();
    assert_mentions(&fails(&mut command(&desk, &own)), "not encrypted");
    assert!(installed(&desk).is_empty());

    let [calibrated, plain] =
        [[&own[..], &["--yes"]], [&quantize, &["--no-calibration"]]].map(|arguments| {
            fs::read(run(&desk, &arguments.concat())["path"].as_str().unwrap()).unwrap()
        });
    assert!(calibrated != plain && !calibrated.windows(9).any(|it| it == b"notes.txt"));
    assert_eq!(installed(&desk), ["qwen3_5-chat-3bit", "qwen3_5-chat-3bit-plain"]);
    assert_mentions(&fails(&mut command(&desk, &quantize)), "qwen3_5-chat-3bit");
}

#[test]
fn what_would_make_no_smaller_model_is_refused_and_leaves_nothing() {
    let (desk, source) = (Desk::new(), models().join(MODEL).join("llama/model.gguf"));
    let short = desk.file("short.txt", "Too short.");
    for (flags, cause) in [
        (&["--bits", "8"][..], "no smaller"),
        (&["--bits", "5"], "2, 3, 4 or 8"),
        (&["--calibration", &short, "--yes"], "too short"),
    ] {
        let arguments = [&["quantize", source.to_str().unwrap()], flags].concat();
        assert_mentions(&fails(&mut command(&desk, &arguments)), cause);
    }
    assert!(installed(&desk).is_empty());
}
