//! The model on its own: no documents, no chat, no vault.

use std::time::Instant;

use carrel_answer::Stats;
use carrel_engine::{Event, Finish, Generate, Grammar, Input};
use carrel_error::{Error, Result};
use carrel_job::{Job, Pace, Update};
use serde::Serialize;

use crate::{
    options::{Options, Purpose},
    runtime::Runtime,
};

const DEFAULT_TOKENS: usize = 256;

/// What a model wrote, with no documents and no chat.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Completion {
    pub text: String,
    pub tokens: Vec<u32>,
    /// Whether it reached the limit on its length.
    pub cut: bool,
    pub stats: Stats,
}

impl Runtime {
    pub async fn complete(&self, prompt: &str, options: &Options, job: &Job) -> Result<Completion> {
        if prompt.is_empty() {
            return Err(Error::failed("The prompt is empty. Give some text to continue"));
        }
        let options =
            Options { max_tokens: options.max_tokens.or(Some(DEFAULT_TOKENS)), ..options.clone() };
        let completion =
            self.generate(Input::Raw(prompt.into()), None, Purpose::Exact, &options, job).await?;
        if job.stop.is_cancelled() { Err(Error::stopped()) } else { Ok(completion) }
    }

    /// For other programs. It is loaded as for a chat, and writes to the end of its context unless
    /// `options` set a limit. Stopped while it writes, it gives what it has.
    pub async fn respond(
        &self,
        input: Input,
        grammar: Option<Grammar>,
        options: &Options,
        job: &Job,
    ) -> Result<Completion> {
        self.generate(input, grammar, Purpose::Chat, options, job).await
    }

    async fn generate(
        &self,
        input: Input,
        grammar: Option<Grammar>,
        purpose: Purpose,
        options: &Options,
        job: &Job,
    ) -> Result<Completion> {
        let mut runner = self.lease(options, purpose, job).await?;
        let (mut tally, context) = (runner.tally(), runner.engine.info().context);
        let prompt = runner.engine.tokenize_to_fit(input, &job.stop).await;
        if job.stop.is_cancelled() {
            return Err(Error::stopped());
        }
        let request = Generate {
            prompt: prompt?,
            sampling: options.sampling(runner.engine.info(), false),
            max_tokens: options.max_tokens.unwrap_or(context),
            draft: purpose == Purpose::Chat && !options.no_draft,
            resumed: 0,
            grammar,
        };

        let (mut text, mut pace, requested) = (String::new(), Pace::default(), Instant::now());
        let on_event = |event| match event {
            Event::Reading { done, total } => {
                job.send(
                    pace.progress("Reading the prompt".into(), done as f64 / total.max(1) as f64),
                );
            }
            Event::Text(more) => {
                text += &more;
                job.send(Update::Text { text: more });
            }
            Event::TextWasThinking => text.clear(),
            Event::Speed(_) | Event::Thinking(_) | Event::Rounding { .. } => {}
        };
        let outcome = runner.generate(request, None, job, &job.stop, on_event).await?;

        tally.add(requested, &outcome);
        Ok(Completion {
            text,
            cut: outcome.finish == Finish::Length,
            tokens: outcome.tokens,
            stats: tally.stats(),
        })
    }
}
