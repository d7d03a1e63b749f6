//! What is done after a reply, so that the next question is all that is left to evaluate.

use carrel_answer::{Role, Sequel, Turn};
use carrel_engine::Generate;
use carrel_error::Result;
use carrel_vault::{Owners, Vault};
use tokio_util::sync::CancellationToken;

use super::translate;
use crate::runner::Runner;

/// With no `owners`, no chat goes on from here, and only the documents' part is saved.
pub(super) async fn prepare(
    Sequel { mut prompt, shared, may_read }: Sequel,
    runner: &mut Runner,
    vault: &Vault,
    owners: Option<&Owners>,
    stop: &CancellationToken,
) -> Result<()> {
    prompt.turns.push(Turn::new(Role::User, "?"));
    let next = runner.engine.tokenize(translate::input(&prompt)).await?;
    if !shared.is_empty() {
        let documents = Owners { chat: None, documents: shared };
        runner.save(vault, &next.tokens[..next.shared], &documents, stop).await;
    }
    let Some(owners) = owners else { return Ok(()) };
    // The reply as the template shows it later can differ from what the model wrote.
    let history = next.prefix(next.history);
    if may_read {
        runner.engine.generate(Generate::read(history.clone()), stop, |_| {}).await?;
    }
    runner.save(vault, &history.tokens, owners, stop).await;
    Ok(())
}
