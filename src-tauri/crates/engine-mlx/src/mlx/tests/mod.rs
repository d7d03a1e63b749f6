//! Tests on the tiny checkpoints that scripts/setup-reference makes with mlx-lm.

mod delta_rule;
mod folder;
mod logits;
mod sampling;
mod state;

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use carrel_engine::{Load, Model, Token};
use mlx_rs::{Array, ops::indexing::TryIndexOp};
use serde::Deserialize;

use super::{Mlx, device};

/// MLX's settings are those of the process, so tests take turns.
fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    device::prepare().unwrap();
    turn
}

fn tiny(name: &str) -> PathBuf {
    let reference = env::var_os("CARREL_REFERENCE")
        .expect("set CARREL_REFERENCE to the folder that scripts/setup-reference prints");
    Path::new(&reference).join("tiny").join(name)
}

fn load(folder: &Path) -> carrel_engine::Result<Mlx> {
    Mlx::load(&Load { path: folder.into(), context: 4096, threads: 1, ..Load::default() })
}

#[derive(Deserialize)]
struct Expected {
    prompt: String,
    tokens: Vec<Token>,
    greedy: Vec<Token>,
}

/// A loaded checkpoint, and what mlx-lm computed from it.
struct Case {
    name: String,
    model: Mlx,
    expected: Expected,
    /// After each token of the prompt.
    logits: Array,
}

impl Case {
    fn open(name: &str) -> Self {
        let folder = tiny(name);
        let mut tensors = Array::load_safetensors(folder.join("expected.safetensors")).unwrap();
        Self {
            name: name.into(),
            model: load(&folder).unwrap(),
            expected: serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap())
                .unwrap(),
            logits: tensors.remove("logits").unwrap(),
        }
    }

    /// Reads the prompt from `start` to `end`, and gives the logits' distance from mlx-lm's there.
    fn read(&mut self, start: usize, end: usize) -> f32 {
        self.model.append(&self.expected.tokens[start..end]).unwrap();
        let expected = self.logits.try_index(end as i32 - 1).unwrap();
        distance(self.model.logits.as_ref().unwrap(), &expected)
    }

    #[track_caller]
    fn check(&mut self, start: usize, end: usize) {
        let distance = self.read(start, end);
        assert!(distance < 1e-3, "{} is off by {distance} after {start}..{end}", self.name);
    }
}

/// The largest difference between two elements.
fn distance(a: &Array, b: &Array) -> f32 {
    let differences: Vec<f32> = (a - b).abs().unwrap().contiguous().unwrap().to_vec_cast().unwrap();
    assert!(differences.iter().all(|difference| difference.is_finite()));
    differences.into_iter().fold(0.0, f32::max)
}

fn reply(model: &mut Mlx, sampling: &carrel_engine::Sampling, length: usize) -> Vec<Token> {
    model.begin(sampling).unwrap();
    (0..length).map(|_| model.next(None).unwrap()).collect()
}
