//! `doctor`, and the check that a model writes sense.

use std::fs;

use carrel_core::EngineKind;
use serde_json::Value;

use crate::{
    qwen::chat_model,
    support::{Desk, MODEL, assert_mentions, models},
};

/// The exit status, and the health and detail of each check by its name.
fn examine(mut command: std::process::Command) -> (i32, impl Fn(&str) -> (String, String), String) {
    let output = command.arg("--json").output().unwrap();
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    let whole = found.to_string();
    let check = move |name: &str| {
        let check =
            found["checks"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
        let [health, detail] =
            ["health", "detail"].map(|it| check[it].as_str().unwrap().to_owned());
        (health, detail)
    };
    (output.status.code().unwrap(), check, whole)
}

#[test]
fn a_sound_machine_passes_and_is_left_as_it_was() {
    let desk = Desk::new();
    desk.first_start();
    let (status, check, whole) =
        examine(desk.command(&["doctor", "--model", MODEL, "--engine", "llama"]));
    for name in ["Vault", "OCR", "Model", "Snapshot"] {
        assert_eq!(check(name).0, "passed", "{whole}");
    }
    let has_sandbox = desk.json(&["status"])["sandbox"] == true;
    assert_eq!(
        (check("Sandbox").0 == "passed", status == 0),
        (has_sandbox, has_sandbox),
        "{whole}"
    );
    assert_mentions(&check("Vault").1, "Yours is intact");
    assert!(
        fs::read_dir(desk.home()).unwrap().all(|it| !it
            .unwrap()
            .file_name()
            .to_string_lossy()
            .starts_with("doctor"))
    );
}

#[test]
fn random_weights_fail_and_the_report_names_nothing_of_the_users() {
    let desk = Desk::new();
    let file =
        desk.file("merger-with-okafor.gguf", fs::read(chat_model(EngineKind::Llama)).unwrap());
    let cut = desk.file("okafor-cut.gguf", &fs::read(&file).unwrap()[..100_000]);
    for (model, cause) in [(file, "writes nonsense"), (cut, "corrupt or incomplete")] {
        let (status, check, whole) = examine(desk.command(&["doctor", "--model", &model]));
        assert_eq!((status, &*check("Model").0, &*check("Snapshot").0), (1, "failed", "skipped"));
        assert_mentions(&check("Model").1, cause);
        for private in ["okafor".into(), desk.path(""), models()] {
            assert!(!whole.contains(private.to_str().unwrap().trim_end_matches('/')), "{whole}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_tesseract_is_named() {
    let mut command = Desk::new().command(&["doctor", "--model", "none.gguf"]);
    command.env("PATH", "/nonexistent");
    let (status, check, _) = examine(command);
    assert_eq!((status, &*check("OCR").0), (1, "failed"));
    assert_mentions(&check("OCR").1, "Tesseract");
}

#[test]
fn nonsense_answers_no_question_but_may_be_measured_and_mlx_offers_the_other_engine() {
    let desk = Desk::new();
    for engine in EngineKind::ALL {
        let (model, name) = (chat_model(engine), engine.to_string());
        let flags = ["--model", model.to_str().unwrap(), "--engine", &name, "--max-tokens", "2"];
        let said = desk.error(&[&["ask", "Who pays?"], &flags[..]].concat());
        assert_mentions(&said, "writes nonsense");
        assert_eq!(said.contains("--engine llama"), engine == EngineKind::Mlx, "{said}");
        assert_eq!(
            desk.json(&[&["complete", "Who"], &flags[..]].concat())["tokens"]
                .as_array()
                .unwrap()
                .len(),
            2
        );
    }
}

#[test]
fn the_list_says_how_long_each_model_would_take_here() {
    let list = Desk::new().json(&["models", "list"]);
    let seconds = |id: &str| {
        let model = list["models"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap();
        assert_mentions(model["waiting"]["in_words"].as_str().unwrap(), "page");
        model["waiting"]["seconds_per_page"].as_f64().unwrap()
    };
    assert!(0.0 < seconds("qwen3.5-2b") && seconds("qwen3.5-2b") < seconds("qwen3.5-9b"));
}
