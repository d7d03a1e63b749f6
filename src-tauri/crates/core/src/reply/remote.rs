//! A server's reply, as the events of an engine.

use std::{ops::ControlFlow, thread, time::Instant};

use carrel_engine::{Event, Finish, Outcome, Output, OutputMode, Turn};
use carrel_network::{Chat, Piece, Remote};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::{Error, Result, Server};

pub(super) struct Distant {
    pub server: Server,
    pub remote: Remote,
}

/// On the high side for any common tokenizer. Some give each digit a token.
pub(super) fn estimate(text: &str) -> usize {
    let twelfths = |c: char| match c {
        'a'..='z' | ' ' => 3,
        'A'..='Z' => 6,
        '\u{800}'.. => 18,
        _ => 12,
    };
    text.chars().map(twelfths).sum::<usize>().div_ceil(12)
}

impl Distant {
    /// Also gives how many tokens were written.
    pub async fn generate(
        &self,
        turns: &[Turn],
        max_tokens: usize,
        temperature: Option<f32>,
        stop: &CancellationToken,
        mut on_event: impl FnMut(Event),
    ) -> Result<(Outcome, usize)> {
        let messages = serde_json::to_value(turns).map_err(Error::failed)?;
        let chat = Chat { model: self.server.model.clone(), messages, max_tokens, temperature };
        let (remote, (sender, mut pieces)) = (self.remote.clone(), mpsc::unbounded_channel());
        // After a Stop, the thread ends with the next piece. Nothing waits for that.
        let request = thread::spawn(move || {
            remote.chat(&chat, |piece| match sender.send(piece) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            })
        });

        on_event(Event::Reading { done: 0, total: 1 });
        let (mut output, asked, mut first) =
            (Output::new(OutputMode::Answer), Instant::now(), None);
        loop {
            let piece = match stop.run_until_cancelled(pieces.recv()).await {
                None => {
                    return Ok((Outcome { finish: Finish::Cancelled, ..Outcome::default() }, 0));
                }
                Some(None) => break,
                Some(Some(piece)) => piece,
            };
            first.get_or_insert_with(|| {
                on_event(Event::Reading { done: 1, total: 1 });
                Instant::now()
            });
            match piece {
                Piece::Thinking(text) => on_event(Event::Thinking(text)),
                Piece::Text(text) => {
                    output.push(text.as_bytes()).into_iter().for_each(&mut on_event)
                }
            }
        }
        output.finish().into_iter().for_each(on_event);

        let ending =
            request.join().map_err(|_| Error::failed("The connection to the server broke"))??;
        let first = first.unwrap_or_else(Instant::now);
        let outcome = Outcome {
            finish: if ending.cut { Finish::Length } else { Finish::Done },
            evaluated_tokens: ending.prompt_tokens,
            reading_seconds: (first - asked).as_secs_f64(),
            writing_seconds: first.elapsed().as_secs_f64(),
            ..Outcome::default()
        };
        Ok((outcome, ending.generated_tokens))
    }
}
