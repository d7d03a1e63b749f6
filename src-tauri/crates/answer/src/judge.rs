//! Who says whether a claim follows from a text: an entailment model, or a script in a test.

use std::fmt::Debug;

use async_trait::async_trait;

#[async_trait]
pub trait Judge: Debug + Sync {
    /// `None` if there is no model, if it fails, or if the job was stopped. Both texts are English.
    async fn judge(&self, source: &str, claim: &str) -> Option<Judgement>;

    /// The indices of those `sentences` that say much the same as `claim`, in whatever language, the
    /// nearest first. `None` if there is no model for that.
    async fn alike(&self, _claim: &str, _sentences: Vec<String>) -> Option<Vec<usize>> {
        None
    }

    /// Loads the model, so that the first claim need not wait for that.
    async fn get_ready(&self) {}
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Judgement {
    Follows,
    Open,
    Contradicts,
}
