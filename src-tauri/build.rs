//! Builds the UI if it is missing, so that a plain `cargo build` gives a working app.

use std::{env, path::Path, process::Command};

/// What a main thread has on Linux and macOS. Windows would give it one or two megabytes.
const STACK_BYTES: usize = 8 << 20;

fn main() {
    println!("cargo:rerun-if-changed=../ui/dist");
    if !Path::new("../ui/dist/index.html").exists() {
        npm(&["ci"]);
        npm(&["run", "build"]);
    }
    match env::var("TARGET").unwrap_or_default().rsplit_once("-windows-") {
        Some((_, "msvc")) => println!("cargo:rustc-link-arg-bins=/STACK:{STACK_BYTES}"),
        Some(_) => println!("cargo:rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}"),
        None => {}
    }
    tauri_build::build();
}

fn npm(arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).current_dir("..").status();
    assert!(
        status.is_ok_and(|status| status.success()),
        "`npm {}` failed. Building the UI takes Node.js 20 or later.",
        arguments.join(" ")
    );
}
