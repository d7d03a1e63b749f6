//! Builds the UI if it is missing, so that a plain `cargo build` gives a working app.

use std::{path::Path, process::Command};

fn main() {
    println!("cargo:rerun-if-changed=../ui/dist");
    if !Path::new("../ui/dist/index.html").exists() {
        npm(&["ci"]);
        npm(&["run", "build"]);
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
