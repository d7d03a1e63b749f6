//! A user's desk: an empty data folder, some files, and the `carrel` command.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    time::{Duration, Instant},
};

use carrel_core::{Carrel, Config, Options};
use serde_json::Value;
use tempfile::TempDir;

pub const CARREL: &str = env!("CARGO_BIN_EXE_carrel");
pub const PASSPHRASE: &str = "a vault for one test";
pub const MODEL: &str = "smollm2-135m";
pub const EMBEDDER: &str = "granite-embedding-97m-multilingual-r2";
/// The flags for a short, repeatable reply.
pub const QUICK: [&str; 8] =
    ["--model", MODEL, "--engine", "llama", "--temperature", "0", "--max-tokens", "40"];

pub const LEASE: [&str; 3] = [
    "This lease is made between Harbour Estates and Mira Okafor. It covers the second floor of the old granary.",
    "The tenant pays a rent of 1,200 euros on the first day of each month.",
    "Either party may terminate the lease with 90 days of written notice.",
];

pub struct Desk {
    folder: TempDir,
}

impl Desk {
    pub fn new() -> Self {
        let desk = Self { folder: TempDir::new().unwrap() };
        for name in ["files", "user", "tmp"] {
            fs::create_dir(desk.path(name)).unwrap();
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The data folder.
    pub fn home(&self) -> PathBuf {
        self.path("data")
    }

    /// Writes one of the user's own files, and gives its path.
    pub fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let path = self.path("files").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path.to_str().unwrap().to_owned()
    }

    pub fn lease(&self) -> String {
        self.file("lease.pdf", crate::fixtures::pdf(&LEASE))
    }

    /// `program`, with every folder that Carrel could write to on this desk, and no keychain.
    pub fn isolated(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for name in
            ["XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "DBUS_SESSION_BUS_ADDRESS"]
        {
            command.env_remove(name);
        }
        command
            .envs([
                ("CARREL_HOME", self.home()),
                ("CARREL_MODELS", models()),
                ("HOME", self.path("user")),
            ])
            .envs([("TMPDIR", self.path("tmp")), ("XDG_RUNTIME_DIR", self.path("tmp"))])
            .env("CARREL_SENSORS", self.path("sensors"))
            .env("CARREL_PASSPHRASE", PASSPHRASE)
            .stdin(Stdio::null());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.isolated(CARREL);
        command.args(arguments);
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn text(&self, arguments: &[&str]) -> String {
        succeeds(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// Makes the vault, and gives its recovery code.
    pub fn first_start(&self) -> String {
        code_in(
            &String::from_utf8(self.command(&["docs", "list"]).output().unwrap().stderr).unwrap(),
        )
    }

    /// The names that `docs list` gives, in their alphabet's order.
    #[track_caller]
    pub fn files(&self, flags: &[&str]) -> Vec<String> {
        let listed = self.json(&[&["docs", "list"], flags].concat())["documents"].take();
        let name = |document: &Value| document["file"].as_str().unwrap().to_owned();
        let mut names = Vec::from_iter(listed.as_array().unwrap().iter().map(name));
        names.sort();
        names
    }

    /// Adds a file to the vault, and embeds nothing.
    pub fn store(&self, file: &str) {
        self.json(&["search", "anything", "--keywords", "--doc", file]);
    }

    /// The reply of a command that runs the test model.
    #[track_caller]
    pub fn reply(&self, arguments: &[&str]) -> Value {
        self.json(&[arguments, &QUICK].concat())
    }

    /// The standard error of a command that must fail with status 1.
    #[track_caller]
    pub fn error(&self, arguments: &[&str]) -> String {
        fails(&mut self.command(arguments))
    }

    /// The facade in this process, with its vault open, as the window holds it.
    pub async fn core(&self) -> Carrel {
        self.core_with(PASSPHRASE).await
    }

    pub async fn core_with(&self, secret: &str) -> Carrel {
        self.core_on(models(), secret).await
    }

    pub async fn core_on(&self, models: PathBuf, secret: &str) -> Carrel {
        let workers = Path::new(CARREL).parent().unwrap().to_owned();
        let passphrase = Some(secret.to_owned().into());
        let carrel = Carrel::new(Config {
            home: self.home(),
            models,
            workers,
            sensors: self.path("sensors"),
            passphrase,
        });
        if carrel.vault.state().await.unwrap() != carrel_core::VaultState::Open {
            carrel.vault.create(None).await.unwrap();
        }
        carrel
    }
}

/// A process that ends with the test.
pub struct Running(pub Child);

impl Running {
    /// Waits for it to end by itself, and gives its status and what it said on standard error.
    #[track_caller]
    pub fn end(&mut self) -> (Option<i32>, String) {
        wait_until(|| self.0.try_wait().unwrap().is_some());
        let said = self.0.stderr.take().map(|pipe| std::io::read_to_string(pipe).unwrap());
        (self.0.wait().unwrap().code(), said.unwrap_or_default())
    }
}

#[track_caller]
pub fn wait_until(mut reached: impl FnMut() -> bool) {
    let started = Instant::now();
    while !reached() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never came to that");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// The recovery code in what a command said.
#[track_caller]
pub fn code_in(said: &str) -> String {
    let is_code = |word: &&str| word.matches('-').count() == 7;
    said.split_whitespace().find(is_code).unwrap_or_else(|| panic!("no code in: {said}")).into()
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// A program that `scripts/setup-reference` installs.
pub fn tool(name: &str) -> PathBuf {
    let path = crate::mlx::reference("..").join("venv/bin").join(name);
    assert!(path.exists(), "{name} is missing. Run scripts/setup-reference.");
    path
}

/// [`QUICK`], for the facade.
pub fn quick() -> Options {
    Options {
        model: Some(MODEL.into()),
        engine: Some(carrel_core::EngineKind::Llama),
        temperature: Some(0.0),
        max_tokens: Some(40),
        ..Options::default()
    }
}

pub fn engine_workers_of(parent: u32) -> Vec<String> {
    let listed =
        Command::new("pgrep").args(["-P", &parent.to_string(), "carrel-llama"]).output().unwrap();
    String::from_utf8(listed.stdout).unwrap().lines().map(str::to_owned).collect()
}

pub fn models() -> PathBuf {
    let usual = || env::home_dir().unwrap().join(".cache/carrel-test-models");
    env::var_os("CARREL_TEST_MODELS").map_or_else(usual, PathBuf::from)
}

#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{status}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
pub fn fails(command: &mut Command) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    let stderr = String::from_utf8(stderr).unwrap();
    assert_eq!(status.code(), Some(1), "{stderr}");
    stderr
}

#[track_caller]
pub fn assert_mentions(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in: {text}");
}

/// As `assert_eq`, but objects may have more fields than are expected.
#[track_caller]
pub fn assert_holds(given: &Value, expected: &Value) {
    fn holds(given: &Value, expected: &Value) -> bool {
        match (given, expected) {
            (_, Value::Object(fields)) => fields.iter().all(|(name, it)| holds(&given[name], it)),
            (Value::Array(given), Value::Array(expected)) => {
                given.len() == expected.len()
                    && given.iter().zip(expected).all(|(a, b)| holds(a, b))
            }
            _ => given == expected,
        }
    }
    assert!(holds(given, expected), "{given}\nlacks something of\n{expected}");
}
