//! Both engines against mlx-lm, on what `scripts/setup-reference` makes.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::support::{Desk, LEASE, assert_mentions, succeeds};

pub fn reference(name: &str) -> PathBuf {
    let folder = env::var_os("CARREL_REFERENCE")
        .expect("set CARREL_REFERENCE to the folder that scripts/setup-reference prints");
    Path::new(&folder).join(name)
}

/// With a models folder of the desk's own, so that imports leave nothing behind.
#[track_caller]
fn run(desk: &Desk, arguments: &[&str]) -> Value {
    let mut command = desk.command(arguments);
    command.arg("--json").env("CARREL_MODELS", desk.path("models"));
    serde_json::from_str(&succeeds(&mut command)).unwrap()
}

#[track_caller]
pub fn import(desk: &Desk, folder: &Path, flags: &[&str]) -> Value {
    run(
        desk,
        &[&["models", "import", folder.to_str().unwrap(), "--id", "imported"], flags].concat(),
    )
}

/// Checks that `model` continues a prompt as mlx-lm does with the checkpoint in `original`.
#[track_caller]
pub fn check_tokens(desk: &Desk, engine: &str, model: &str, original: &Path) {
    let expected = fs::read(original.join("expected.json")).unwrap();
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    let length = |field: &str| expected[field].as_array().unwrap().len();
    let (prompt, limit) = (expected["prompt"].as_str().unwrap(), length("greedy").to_string());
    let flags =
        ["--engine", engine, "--model", model, "--temperature", "0", "--max-tokens", &limit];

    let found = run(desk, &[&["complete", prompt], &flags[..]].concat());
    assert_eq!(found["stats"]["engine"], engine);
    assert_eq!(found["stats"]["prompt_tokens"], length("tokens"), "{original:?} on {engine}");
    assert_eq!(found["tokens"], expected["greedy"], "{original:?} on {engine}");
}

#[test]
fn complete_gives_mlx_lms_tokens_for_every_family() {
    let desk = Desk::new();
    let families = ["llama", "qwen2", "qwen3", "qwen3_moe", "qwen3_next", "qwen3_5", "qwen3_5_moe"];
    let usual = families.into_iter().flat_map(|family| [family.into(), format!("{family}-4bit")]);
    for name in usual.chain(["qwen3_5-original", "qwen3_5_moe-mixed"].map(String::from)) {
        let folder = reference("tiny").join(name);
        check_tokens(&desk, "mlx", folder.to_str().unwrap(), &folder);
    }
}

#[test]
fn a_gguf_converted_without_quantizing_gives_mlx_lms_tokens() {
    for name in ["smollm2-135m", "tiny/llama", "tiny/qwen2", "tiny/qwen3"] {
        let (desk, folder) = (Desk::new(), reference(name));
        import(&desk, &folder, &["--engine", "llama", "--precision", "f32"]);
        check_tokens(&desk, "llama", "imported", &folder);
    }
}

#[test]
fn a_folder_that_mlx_cannot_run_is_refused_by_name_before_any_output() {
    let desk = Desk::new();
    let shard = "model-00002-of-00003.safetensors";
    for entry in fs::read_dir(reference("tiny/qwen3_5-sharded")).unwrap().map(Result::unwrap) {
        if entry.file_name() != shard {
            fs::copy(entry.path(), desk.path("files").join(entry.file_name())).unwrap();
        }
    }
    let refusal = || {
        let mut command = desk.command(&["complete", "Hello", "--engine", "mlx", "--model"]);
        let output = command.arg(desk.path("files")).output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &b""[..]));
        String::from_utf8(output.stderr).unwrap()
    };
    assert_mentions(&refusal(), shard);
    desk.file("config.json", r#"{"model_type": "qwen4"}"#);
    assert_mentions(&refusal(), "qwen4");
}

/// One sentence and a few tokens: on a CPU, MLX reads and writes about ten tokens a second.
#[test]
fn ask_answers_from_a_pdf_with_a_real_model_in_4_bits() {
    let desk = Desk::new();
    import(&desk, &reference("smollm2-135m"), &["--engine", "mlx"]);
    let lease = desk.file("lease.pdf", crate::fixtures::pdf(&LEASE[2..]));

    let question = "How many days of notice?";
    let flags =
        ["--engine", "mlx", "--model", "imported", "--temperature", "0", "--max-tokens", "24"];
    let reply = run(&desk, &[&["ask", question, "--doc", &lease], &flags[..]].concat());
    assert_eq!(reply["stats"]["engine"], "mlx");
    assert_eq!(reply["citations"][0]["quote"], LEASE[2]);
}
