//! What `bench` measures.

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BenchReport {
    pub engine: String,
    pub model: String,
    /// The engine's version, and the type of its keys and values.
    pub state_format: String,
    pub threads: usize,
    pub load_ms: u64,
    pub rows: Vec<BenchRow>,
    /// Of the text that was given. Lower is better; compare only models with one tokenizer.
    pub perplexity: Option<f64>,
    /// The command and its workers together, looked at ten times a second.
    pub peak_memory_bytes: u64,
    /// What was expected before the model was loaded.
    pub estimate: super::Fit,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BenchRow {
    /// The prompt's length in tokens.
    pub context: usize,
    pub reading_tokens_per_second: f64,
    pub writing_tokens_per_second: f64,
    /// From the loaded model to the first token.
    pub first_token_cold_ms: u64,
    /// The same in a new worker, from a snapshot. `null` if none could be saved.
    pub first_token_restored_ms: Option<u64>,
    pub snapshot_bytes: u64,
    /// What the processor used for the cold run. `null` where there is no sensor.
    pub joules: Option<f64>,
}
