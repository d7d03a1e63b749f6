//! The user's own server as an author. It is held to what it was asked for.

use std::{ops::ControlFlow, thread, time::Instant};

use async_trait::async_trait;
use carrel_answer::{Author, Choosing, Chosen, Heard, Prompt, Stats, Traits, Writing, Written};
use carrel_engine::{Event, Finish, Grammar, Outcome, Output, OutputMode};
use carrel_error::{Error, ErrorCode, Result};
use carrel_network::{Chat, Choice, Ending, Piece, Remote};
use carrel_text::Repetition;
use serde::{Deserialize, Serialize};
use specta::Type;
use tokio::sync::{
    mpsc::{self, UnboundedSender},
    oneshot,
};
use tokio_util::sync::CancellationToken;

use super::{
    tokens::{self, Least},
    translate,
};
use crate::{options::Options, runner::Tally};

/// A server of the user's own that has OpenAI's API.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Server {
    pub url: String,
    pub model: String,
    /// In tokens.
    pub context: usize,
}

#[derive(Debug)]
pub struct RemoteAuthor {
    server: Server,
    remote: Remote,
    options: Options,
    tally: Tally,
}

/// One request, as far as it was followed.
#[derive(Debug, Default)]
struct Attempt {
    ending: Ending,
    first_piece: Option<Instant>,
    answer: String,
    thought: bool,
    stopped: bool,
}

#[async_trait]
impl Author for RemoteAuthor {
    async fn traits(&mut self) -> Result<Traits> {
        let Server { url, model, context } = &self.server;
        let identity = format!("{model} at {url} in {context}");
        Ok(Traits {
            context: *context,
            // Its owner has chosen its context, and it costs this machine nothing.
            reading_speed: f64::INFINITY,
            writing_speed: f64::INFINITY,
            size: None,
            max_tokens: self.options.max_tokens,
            can_think: true,
            chosen: identity.clone(),
            writing: identity,
            stand_in: None,
            server: Some(self.remote.host()),
        })
    }

    async fn measure(&mut self, prompt: &Prompt) -> Result<usize> {
        Ok(prompt.turns.iter().map(|turn| tokens::at_most(&turn.content) + 8).sum())
    }

    async fn count(&mut self, texts: Vec<String>) -> Result<Vec<usize>> {
        Ok(texts.iter().map(|text| tokens::at_most(text)).collect())
    }

    /// Its reading costs this computer nothing.
    async fn unread(&mut self, _: &Prompt) -> Result<usize> {
        Ok(0)
    }

    /// Thinking that loops or outruns its share is broken off, and the answer is asked for without.
    async fn write(
        &mut self,
        Writing { prompt, max_tokens, grammar, stop }: Writing<'_>,
        heard: UnboundedSender<Heard>,
    ) -> Result<Written> {
        let (host, mut on_event) = (self.remote.host(), translate::events_to(heard));
        let grammar = grammar.map(translate::grammar);
        let mut chat = self.chat(prompt, max_tokens).await?;
        chat.response_format = grammar.as_ref().map(Grammar::response_format);

        let (asked, mut generated_tokens) = (Instant::now(), 0);
        on_event(Event::Reading { done: 0, total: 1 });
        let mut attempt = self.attempt(chat.clone(), stop, &mut on_event).await?;
        if attempt.only_thought() && !attempt.stopped {
            generated_tokens = attempt.ending.generated_tokens;
            let left = chat.max_tokens.saturating_sub(generated_tokens);
            (chat.thinking, chat.max_tokens) = (false, left.max(answers_share(chat.max_tokens)));
            attempt = self.attempt(chat, stop, &mut on_event).await?;
        }
        let Attempt { ending, first_piece, stopped, .. } = attempt;
        let is_sound = match grammar {
            None => !attempt.answer.is_empty(),
            // A server may hold back the start of a structured reply, so a cut one can be empty.
            Some(_) if ending.cut => !attempt.only_thought(),
            Some(grammar) => grammar.admits(&attempt.answer)?,
        };
        if !is_sound && !stopped {
            return Err(Error::failed(match (attempt.answer.is_empty(), attempt.thought) {
                (true, true) => format!(
                    "{host} only thought, and gave no answer. Turn thinking off on the server, or choose another model"
                ),
                (true, false) => format!(
                    "{host} sent an empty reply. Check the server's log and the model's name, then retry"
                ),
                (false, _) => format!(
                    "{host} did not keep to the form that its answer must have. Use a server that enforces `response_format`, or a model on this computer"
                ),
            }));
        }

        let first = first_piece.unwrap_or_else(Instant::now);
        let outcome = Outcome {
            finish: match (stopped, ending.cut) {
                (true, _) => Finish::Cancelled,
                (false, true) => Finish::Length,
                (false, false) => Finish::Done,
            },
            evaluated_tokens: ending.prompt_tokens,
            reading_seconds: (first - asked).as_secs_f64(),
            writing_seconds: first.elapsed().as_secs_f64(),
            ..Outcome::default()
        };
        self.tally.add_counted(asked, &outcome, generated_tokens + ending.generated_tokens);
        let shortfall = self.shortfall(prompt, ending);
        Ok(Written { finish: translate::finish(outcome.finish), shortfall })
    }

    async fn choose(
        &mut self,
        Choosing { turns, options, stop }: Choosing<'_>,
        heard: UnboundedSender<Heard>,
    ) -> Result<Chosen> {
        let prompt = Prompt::without_thinking(turns.into());
        let (chat, asked) = (self.chat(&prompt, usize::MAX).await?, Instant::now());
        let (remote, options) = (self.remote.clone(), options.to_vec());
        let (sender, choice) = oneshot::channel();
        heard.send(Heard::Reading(0.0)).ok();
        // Once no one listens, the thread ends with the next piece. Nothing waits for that.
        thread::spawn(move || {
            let is_wanted = || !sender.is_closed();
            let choice = remote.choose(&chat, &options, is_wanted);
            sender.send(choice).ok();
        });
        let choice = stop.run_until_cancelled(choice).await.ok_or_else(Error::stopped)?;
        let Choice { index, shares, ending } = choice.map_err(|_| broken())??;
        heard.send(Heard::Reading(1.0)).ok();

        let outcome = Outcome {
            evaluated_tokens: ending.prompt_tokens,
            reading_seconds: asked.elapsed().as_secs_f64(),
            ..Outcome::default()
        };
        self.tally.add(asked, &outcome);
        Ok(Chosen { index, shares, shortfall: self.shortfall(&prompt, ending) })
    }

    fn stats(&self) -> Option<Stats> {
        Some(self.tally.stats())
    }
}

impl RemoteAuthor {
    pub fn new(server: Server, remote: Remote, options: Options) -> Self {
        let tally = Tally::new("remote".into(), server.model.clone(), None);
        Self { server, remote, options, tally }
    }

    /// Refuses a prompt that leaves no room for a reply.
    async fn chat(&mut self, prompt: &Prompt, max_tokens: usize) -> Result<Chat> {
        let length = self.measure(prompt).await?;
        let (host, context) = (self.remote.host(), self.server.context);
        if length >= context {
            let message = format!(
                "Nothing was sent: this takes about {length} tokens, and the context of {host} is set to {context}. Shorten the question, or state a longer context"
            );
            return Err(Error::new(ErrorCode::TooLong, message));
        }
        Ok(Chat {
            model: self.server.model.clone(),
            messages: serde_json::to_value(translate::turns(prompt)).map_err(Error::failed)?,
            max_tokens: max_tokens.min(context - length),
            thinking: prompt.thinking,
            temperature: self.options.temperature,
            response_format: None,
        })
    }

    fn shortfall(&self, prompt: &Prompt, Ending { prompt_tokens, .. }: Ending) -> Option<String> {
        let least = prompt.turns.iter().map(|turn| tokens::at_least(&turn.content)).sum();
        fell_short(prompt_tokens, least).then(|| {
            format!(
                "{} read only {prompt_tokens} tokens of what it was sent, so those pages don't count as read. Lengthen the server's context, or state its real length for this chat, then retry.",
                self.remote.host()
            )
        })
    }

    async fn attempt(
        &self,
        chat: Chat,
        stop: &CancellationToken,
        on_event: &mut impl FnMut(Event),
    ) -> Result<Attempt> {
        let (most, (sender, mut pieces)) = (chat.max_tokens, mpsc::channel(64));
        // What a grammar allows is the answer, even white space or the letters of a tag.
        let mode =
            if chat.response_format.is_some() { OutputMode::Raw } else { OutputMode::Answer };
        let remote = self.remote.clone();
        // Once no one listens, the thread ends with the next piece. Nothing waits for that.
        let request = thread::spawn(move || {
            remote.chat(&chat, |piece| match sender.blocking_send(piece) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            })
        });

        let (mut attempt, mut output) = (Attempt::default(), Output::new(mode));
        let (mut written, mut thinking) = (Least::default(), Repetition::lenient());
        let is_whole = loop {
            let piece = match stop.run_until_cancelled(pieces.recv()).await {
                Some(Some(piece)) => piece,
                ended => break ended.is_some(),
            };
            attempt.first_piece.get_or_insert_with(|| {
                on_event(Event::Reading { done: 1, total: 1 });
                Instant::now()
            });
            let (Piece::Thinking(text) | Piece::Text(text)) = &piece;
            let allowed = written.take(text, most);
            let events = match piece {
                Piece::Thinking(_) => vec![Event::Thinking(allowed.into())],
                Piece::Text(_) => output.push(allowed.as_bytes()),
            };
            for event in events {
                attempt.note(&event, &mut thinking);
                on_event(event);
            }
            let overthinks = thinking.is_loop() || written.tokens() > most - answers_share(most);
            if allowed.len() < text.len() || (overthinks && attempt.only_thought()) {
                break false;
            }
        };
        for event in output.finish() {
            attempt.note(&event, &mut thinking);
            on_event(event);
        }
        attempt.stopped = stop.is_cancelled();
        attempt.ending = match is_whole && !attempt.stopped {
            true => request.join().map_err(|_| broken())??,
            false => Ending { cut: true, prompt_tokens: 0, generated_tokens: written.tokens() },
        };
        Ok(attempt)
    }
}

fn broken() -> Error {
    Error::failed("The connection to the server broke")
}

impl Attempt {
    fn only_thought(&self) -> bool {
        self.thought && self.answer.is_empty()
    }
    fn note(&mut self, event: &Event, thinking: &mut Repetition) {
        match event {
            Event::Text(text) => self.answer += text,
            Event::TextWasThinking => (self.answer, self.thought) = (String::new(), true),
            Event::Thinking(text) => {
                self.thought = true;
                thinking.push(text);
            }
            Event::Reading { .. } | Event::Speed(_) | Event::Rounding { .. } => {}
        }
    }
}

/// The part of a reply's tokens that thinking must leave.
fn answers_share(max_tokens: usize) -> usize {
    max_tokens.div_ceil(4)
}

/// Whether a server that says it `read` so many tokens, of a prompt that has `least` or more, dropped
/// some. One that drops only a little shows it by having read just the length of a usual context.
fn fell_short(read: usize, least: usize) -> bool {
    let fills_a_context = (11..21).any(|power| read.abs_diff(1 << power) <= 2);
    read > 0 && read * 10 < least * if fills_a_context { 13 } else { 9 }
}
