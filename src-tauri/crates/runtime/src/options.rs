//! What a caller may choose about a run, and the defaults for the rest.

use carrel_engine::{ModelInfo, Sampling};
use carrel_models::Engine as EngineKind;

use crate::soundness::Checking;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// A catalog id, a GGUF file or a model folder.
    pub model: Option<String>,
    /// Whether a model that is absent is downloaded. The window asks its user first.
    pub fetch_model: bool,
    pub engine: Option<EngineKind>,
    /// Zero is greedy, with no penalties.
    pub temperature: Option<f32>,
    pub top_p: Option<f32>,
    pub seed: Option<u64>,
    pub max_tokens: Option<usize>,
    /// Turns off drafting from the prompt, to measure it.
    pub no_draft: bool,
    /// The most memory for this process and its workers, in bytes.
    pub memory_budget: Option<u64>,
    /// In tokens. With none, it is the longest that fits.
    pub context: Option<usize>,
    /// Whether a model that is loaded for chat must first show that it writes sense.
    pub checking: Checking,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Chat,
    /// Raw continuation, whose numbers must match other implementations'.
    Exact,
}

/// Qwen's recommendations. A model's files hold only one set, whichever mode it is used in.
const QWEN_ANSWERING: Sampling =
    Sampling { temperature: 0.7, top_p: 0.8, top_k: 20, ..Sampling::GREEDY };
const QWEN_THINKING: Sampling =
    Sampling { temperature: 0.6, top_p: 0.95, top_k: 20, ..Sampling::GREEDY };
/// From Qwen3.5 on, thinking loops without the penalty, which no file states.
const HYBRID_THINKING: Sampling =
    Sampling { temperature: 1.0, presence_penalty: 1.5, ..QWEN_THINKING };
/// For a model that recommends nothing: low, since answers should follow the document.
const CAUTIOUS: Sampling = Sampling { temperature: 0.2, top_p: 0.9, top_k: 40, ..Sampling::GREEDY };

impl Options {
    pub(crate) fn sampling(&self, model: &ModelInfo, thinking: bool) -> Sampling {
        let usual = match (model.can_think, thinking) {
            (true, false) => QWEN_ANSWERING,
            (true, true) if model.recurrent => HYBRID_THINKING,
            (true, true) => model.sampling.unwrap_or(QWEN_THINKING),
            (false, _) => model.sampling.unwrap_or(CAUTIOUS),
        };
        let temperature = self.temperature.unwrap_or(usual.temperature);
        if temperature == 0.0 {
            Sampling::GREEDY
        } else {
            let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
            Sampling { temperature, top_p: self.top_p.unwrap_or(usual.top_p), seed, ..usual }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sampling_follows_the_model_and_its_mode_unless_a_temperature_is_given() {
        let own = Sampling { temperature: 1.0, presence_penalty: 1.5, ..QWEN_THINKING };
        let sampling = |can_think, thinking, temperature| {
            let model = ModelInfo {
                gpu: None,
                context: 0,
                state_format: String::new(),
                recurrent: false,
                can_think,
                sampling: Some(own),
            };
            Sampling {
                seed: 0,
                ..Options { temperature, ..Options::default() }.sampling(&model, thinking)
            }
        };

        assert_eq!(sampling(false, false, None), own);
        assert_eq!(sampling(true, true, None), own);
        assert_eq!(sampling(true, false, None), QWEN_ANSWERING);
        assert_eq!(sampling(false, false, Some(0.5)), Sampling { temperature: 0.5, ..own });
        assert_eq!(sampling(true, true, Some(0.0)), Sampling::GREEDY);
    }
}
