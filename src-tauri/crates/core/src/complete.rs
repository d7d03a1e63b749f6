//! Raw continuation: no template, no documents, no vault.

use std::time::Instant;

use carrel_engine::{Event, Finish, Generate, Input};

use crate::{
    Carrel, Completion, Error, Job, Options, Result, Update,
    job::Pace,
    runner::{Purpose, Tally},
};

const DEFAULT_TOKENS: usize = 256;

impl Carrel {
    pub async fn complete(&self, prompt: &str, options: &Options, job: &Job) -> Result<Completion> {
        if prompt.is_empty() {
            return Err(Error::failed("The prompt is empty. Give some text to continue"));
        }
        let mut runner = self.lease(options, Purpose::Exact, job).await?;
        let mut tally = Tally::new(&runner.model);
        let request = Generate {
            prompt: runner.engine.tokenize(Input::Raw(prompt.into())).await?,
            sampling: options.sampling(runner.engine.info(), false),
            max_tokens: options.max_tokens.unwrap_or(DEFAULT_TOKENS),
            draft: false,
            resumed: 0,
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
            Event::Speed(_) | Event::Thinking(_) | Event::TextWasThinking => {}
        };
        let outcome = runner.generate(request, None, job, &job.stop, on_event).await?;
        if outcome.finish == Finish::Cancelled {
            return Err(Error::stopped());
        }
        tally.add(requested, &outcome);
        Ok(Completion { text, tokens: outcome.tokens, stats: tally.stats() })
    }
}
