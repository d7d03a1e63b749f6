//! Reading a chat's documents before anyone asks about them.

use carrel_engine::{Event, Finish, Generate, Input, Role, Turn};
use carrel_vault::{Owners, Vault};
use tokio_util::sync::CancellationToken;

use super::{answer, excerpt::Excerpt, prompts};
use crate::{
    Carrel, ChatSetup, Error, Job, Options, Restraint, Result,
    job::Pace,
    runner::{Purpose, Runner},
};

/// How many tokens are read between snapshots. A question that takes over waits for at most this
/// many to be saved. Each snapshot of a recurrent model repeats its recurrent state, so it takes fewer.
const STRETCH: usize = 512;
const RECURRENT_STRETCH: usize = 2048;

enum Ended {
    Read,
    TooLong,
    GaveWay,
}

impl Carrel {
    /// Reads the chat's documents into snapshots, if a model is installed and they fit its context.
    /// True if it did. Any question goes first, and reading then goes on where it was.
    pub async fn read_ahead(&self, chat: &str, options: &Options, job: &Job) -> Result<bool> {
        let setup = ChatSetup::of(&self.vault()?.chat(chat)?);
        let (ref options, None) = setup.apply(options) else { return Ok(false) };
        let Some(model) = self.installed_model(options) else { return Ok(false) };
        let _stop_on_lock = self.stop_on_lock(job);
        loop {
            job.unless_stopped(self.governor.until(Restraint::allows_background)).await?;
            let turn = job.unless_stopped(self.slot.queue()).await?;
            let vault = self.vault()?;
            let mut runner = self.load(turn, model.clone(), Purpose::Chat, options, job).await?;
            let stop = job.stop.child_token();
            let hold_back = async {
                self.governor.until(|now| !now.allows_background()).await;
                stop.cancel();
                std::future::pending().await
            };
            let reading = self.slot.giving_way(&stop, read(&mut runner, &vault, chat, &stop, job));
            match tokio::select! { ended = reading => ended?, never = hold_back => never } {
                Ended::Read => return Ok(true),
                Ended::TooLong => return Ok(false),
                Ended::GaveWay if job.stop.is_cancelled() => return Err(Error::stopped()),
                Ended::GaveWay => job.busy(match self.governor.now().cause {
                    None => "Reading goes on after this answer",
                    Some(_) => "Reading goes on when the computer has recovered",
                }),
            }
        }
    }
}

async fn read(
    runner: &mut Runner,
    vault: &Vault,
    chat: &str,
    stop: &CancellationToken,
    job: &Job,
) -> Result<Ended> {
    if stop.is_cancelled() {
        return Ok(Ended::GaveWay);
    }
    let documents = vault.chat_documents(chat)?;
    let room = answer::room(runner.engine.info().context, 0);
    let Some(pages) =
        Excerpt::all_within(vault, &documents, room)?.filter(|pages| !pages.is_empty())
    else {
        return Ok(Ended::TooLong);
    };
    let turns = vec![prompts::reader(&pages), Turn::new(Role::User, "?")];
    let prompt =
        runner.engine.tokenize(Input::Chat { turns, thinking: vault.chat(chat)?.thinking }).await?;
    if prompt.tokens.len() > room {
        return Ok(Ended::TooLong);
    }

    let prompt = prompt.prefix(prompt.shared);
    let owners = Owners {
        chat: None,
        documents: documents.into_iter().map(|document| document.id).collect(),
    };
    let stretch = if runner.engine.info().recurrent { RECURRENT_STRETCH } else { STRETCH };
    runner.restore(vault, &prompt.tokens).await?;
    let (mut at, mut pace) = (runner.engine.reusable(&prompt.tokens).await?, Pace::default());
    while at < prompt.shared {
        let next = prompt.prefix(at + stretch);
        let on_event = |event| {
            if let Event::Reading { done, .. } = event {
                let share = (at + done) as f64 / prompt.shared as f64;
                job.send(pace.progress(Excerpt::reading(&pages, share), share));
            }
        };
        let outcome = runner
            .generate(Generate::read(next.clone()), None, &Job::silent(), stop, on_event)
            .await?;
        // Not cut short by a question, which would otherwise cost the reading its place.
        runner.save(vault, &next.tokens, &owners, &CancellationToken::new()).await;
        if outcome.finish == Finish::Cancelled {
            return Ok(Ended::GaveWay);
        }
        at = next.tokens.len();
    }
    Ok(Ended::Read)
}
