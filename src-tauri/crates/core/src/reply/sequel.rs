//! What is done after a reply, so that the next question is all that is left to evaluate.

use std::sync::Arc;

use carrel_engine::{Generate, Input, Role, Turn};
use carrel_vault::{Owners, Vault};
use tokio_util::sync::CancellationToken;

use crate::{
    Message, MessageState, Result,
    runner::{Lease, Slot},
};

/// The turns that the chat's next prompt will start with, up to the reply.
#[derive(Debug)]
pub(super) struct Sequel {
    pub turns: Vec<Turn>,
    pub thinking: bool,
    /// The documents in the system turn, whose snapshot other chats can share.
    pub shared: Vec<String>,
    /// False if the next question will be asked without this one.
    pub goes_on: bool,
}

impl Sequel {
    /// Keeps the lease and goes on in the background, giving way to any question.
    pub fn start(
        self,
        mut runner: Lease,
        slot: Slot,
        vault: Arc<Vault>,
        owners: Owners,
        reply: Message,
    ) {
        tokio::spawn(async move {
            let stop = CancellationToken::new();
            // Whatever fails here is found out, and reported, by the next question.
            slot.giving_way(&stop, self.prepare(&mut runner, &vault, &owners, reply, &stop))
                .await
                .ok();
        });
    }

    async fn prepare(
        mut self,
        runner: &mut Lease,
        vault: &Vault,
        owners: &Owners,
        reply: Message,
        stop: &CancellationToken,
    ) -> Result<()> {
        self.turns.extend([Turn::new(Role::Assistant, &reply.text), Turn::new(Role::User, "?")]);
        let next = runner
            .engine
            .tokenize(Input::Chat { turns: self.turns, thinking: self.thinking })
            .await?;
        if !self.shared.is_empty() {
            runner
                .save(
                    vault,
                    &next.tokens[..next.shared],
                    &Owners { chat: None, documents: self.shared },
                    stop,
                )
                .await;
        }
        if !self.goes_on {
            return Ok(());
        }
        // The reply as the template shows it later can differ from what the model wrote, and is
        // then read again. But not after a Stop, when the user wants the machine to rest.
        let history = next.prefix(next.history);
        if matches!(reply.details.state, MessageState::Done | MessageState::Cut) {
            runner.engine.generate(Generate::read(history.clone()), stop, |_| {}).await?;
        }
        runner.save(vault, &history.tokens, owners, stop).await;
        Ok(())
    }
}
