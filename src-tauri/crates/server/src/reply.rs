//! Running the model for a request, and sending what it writes, whole or as events.

use std::{
    convert::Infallible,
    mem,
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

use axum::{
    Json,
    body::{Body, Bytes},
    http::header::{CACHE_CONTROL, CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use carrel_core::{Job, Stats, Update};
use serde_json::{Value, json};
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio_stream::{StreamExt, wrappers::UnboundedReceiverStream};

use crate::{
    Server,
    error::Refusal,
    request::{self, Asked, Kind},
    stops::Stops,
};

enum Written {
    Text(String),
    Ended { cut: bool, stats: Stats },
    Failed(Refusal),
}

pub(crate) async fn answer(
    server: Arc<Server>,
    kind: Kind,
    body: Bytes,
) -> Result<Response, Refusal> {
    let asked = request::parse(&server, kind, &body)?;
    request::check_grammar(&asked).await?;
    let model = match &asked.options.model {
        Some(model) => model.clone(),
        None => server.carrel.models.list()?.active.unwrap_or_default(),
    };
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let shape = Shape {
        kind,
        stream: asked.stream,
        id: format!("cmpl-{:x}", now.as_nanos()),
        created: now.as_secs(),
        model,
    };
    let wants_usage = asked.usage;
    let (sender, mut written) = mpsc::unbounded_channel();
    tokio::spawn(write(server, asked, sender));

    // The status waits for the first word, so that a prompt that is too long still gets its own.
    let mut whole = String::new();
    let first = loop {
        match written.recv().await {
            None => return Err(carrel_core::Error::failed("The model stopped. Try again").into()),
            Some(Written::Failed(refusal)) => return Err(refusal),
            Some(first) if shape.stream => break first,
            Some(Written::Text(more)) => whole += &more,
            Some(Written::Ended { cut, stats }) => {
                let mut body = shape.with(&whole, Some(cut));
                body["usage"] = usage(&stats);
                return Ok(Json(body).into_response());
            }
        }
    };
    let all = tokio_stream::once(first).chain(UnboundedReceiverStream::new(written));
    let mut is_first = true;
    let text = all.map(move |written| {
        let events = shape.events(written, mem::take(&mut is_first), wants_usage);
        Ok::<_, Infallible>(String::from_iter(
            events.iter().map(|data| format!("data: {data}\n\n")),
        ))
    });
    let headers = [(CONTENT_TYPE, "text/event-stream"), (CACHE_CONTROL, "no-cache")];
    Ok((headers, Body::from_stream(text)).into_response())
}

/// Stops the model at a stop sequence, and when the client has gone.
async fn write(
    server: Arc<Server>,
    Asked { input, grammar, options, stops, .. }: Asked,
    client: UnboundedSender<Written>,
) {
    let (sender, mut pieces) = mpsc::unbounded_channel();
    let job = Job::new(move |update| {
        if let Update::Text { text } = update {
            sender.send(text).ok();
        }
    });
    let send = |text: String| text.is_empty() || client.send(Written::Text(text)).is_ok();
    let (mut stops, mut gone) = (Stops::new(stops), false);
    let writing = server.carrel.runtime.respond(input, grammar, &options, &job);
    tokio::pin!(writing);
    let ended = loop {
        tokio::select! {
            ended = &mut writing => break ended,
            () = client.closed(), if !gone => gone = true,
            Some(piece) = pieces.recv() => gone |= !send(stops.push(&piece)),
        }
        if gone || stops.met {
            job.stop();
        }
    };
    while let Ok(piece) = pieces.try_recv() {
        send(stops.push(&piece));
    }
    send(stops.rest());
    let last = match ended {
        Ok(completion) => {
            Written::Ended { cut: completion.cut && !stops.met, stats: completion.stats }
        }
        Err(error) => Written::Failed(error.into()),
    };
    client.send(last).ok();
}

/// What all of the objects of one answer share.
struct Shape {
    kind: Kind,
    stream: bool,
    id: String,
    created: u64,
    model: String,
}

impl Shape {
    /// `cut` is known at the end.
    fn with(&self, text: &str, cut: Option<bool>) -> Value {
        let message = json!({ "role": "assistant", "content": text });
        let (object, field, content) = match (self.kind, self.stream) {
            (Kind::Chat, false) => ("chat.completion", "message", message),
            (Kind::Chat, true) => ("chat.completion.chunk", "delta", message),
            (Kind::Text, _) => ("text_completion", "text", text.into()),
        };
        let reason = cut.map(|cut| if cut { "length" } else { "stop" });
        let choice =
            json!({ "index": 0, field: content, "logprobs": null, "finish_reason": reason });
        json!({ "id": self.id, "object": object, "created": self.created, "model": self.model, "choices": [choice] })
    }

    fn events(&self, written: Written, is_first: bool, wants_usage: bool) -> Vec<String> {
        // Clients join the strings of all deltas, so only one may name the role.
        let chunk = |text, cut| {
            let mut chunk = self.with(text, cut);
            if self.kind == Kind::Chat && !is_first {
                chunk["choices"][0]["delta"] = json!({ "content": text });
            }
            chunk
        };
        match &written {
            Written::Text(text) => vec![chunk(text.as_str(), None).to_string()],
            Written::Failed(refusal) => vec![refusal.body().to_string()],
            Written::Ended { cut, stats } => {
                let last = chunk("", Some(*cut));
                let mut counts = last.clone();
                (counts["choices"], counts["usage"]) = (json!([]), usage(stats));
                let objects = [last].into_iter().chain(wants_usage.then_some(counts));
                objects.map(|it| it.to_string()).chain(["[DONE]".into()]).collect()
            }
        }
    }
}

fn usage(stats: &Stats) -> Value {
    json!({
        "prompt_tokens": stats.prompt_tokens,
        "completion_tokens": stats.generated_tokens,
        "total_tokens": stats.prompt_tokens + stats.generated_tokens,
        "prompt_tokens_details": { "cached_tokens": stats.reused_tokens },
    })
}
