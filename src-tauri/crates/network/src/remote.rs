//! A model on the user's own server, by OpenAI's API.

use std::{
    io::{BufRead, BufReader, Read},
    ops::ControlFlow,
    sync::Arc,
    time::Duration,
};

use serde_json::{Value, json};
use ureq::http::Uri;

use crate::{Gate, Route, gate::host_of};

/// A server says nothing while it reads a long prompt.
const STALL: Duration = Duration::from_secs(600);
const MAX_REPLY_BYTES: u64 = 256 << 20;
const MAX_SCORED_TOKENS: usize = 1024;
/// Fields that not every server knows, and that a request can do without. Those of a pair go together.
const THINKING_FIELDS: [&str; 2] = ["chat_template_kwargs", "reasoning_effort"];
const PROBABILITY_FIELDS: [&str; 2] = ["logprobs", "top_logprobs"];

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum RemoteError {
    #[error(
        "That is not a server's address. Give one such as http://192.168.1.20:8080/v1, with no password in it"
    )]
    BadAddress,
    #[error(
        "Carrel is offline, so nothing more was sent to {0}. Turn Offline off, or set this chat to use this computer"
    )]
    Offline(String),
    #[error(
        "The connection to {host} failed ({cause}). Check that the server is running, then retry"
    )]
    Unreachable { host: String, cause: String },
    #[error("{0} refused the key. Check the key in this chat's settings")]
    Unauthorized(String),
    #[error(
        "{host} is busy, or its limit on requests is reached (HTTP 429{said}). Wait a little, then retry"
    )]
    Busy { host: String, said: String },
    #[error(
        "{host} has a fault of its own (HTTP {status}{said}). Check the server's log, then retry"
    )]
    Faulty { host: String, status: u16, said: String },
    #[error("{host} broke off its reply ({reason}). Retry")]
    BrokenOff { host: String, reason: String },
    #[error("{host} gave no reply: {cause}")]
    Refused { host: String, cause: String },
}

impl From<RemoteError> for carrel_error::Error {
    fn from(error: RemoteError) -> Self {
        Self::failed(error)
    }
}

enum Refusal {
    /// A strict server doesn't take one of these.
    OfFields([&'static str; 2]),
    Other(RemoteError),
}

impl From<RemoteError> for Refusal {
    fn from(error: RemoteError) -> Self {
        Self::Other(error)
    }
}

#[derive(Clone)]
pub struct Remote {
    endpoint: Uri,
    key: Option<String>,
    route: Route,
}

#[derive(Debug, Clone, Default)]
pub struct Chat {
    pub model: String,
    /// Each with a `role` and a `content`.
    pub messages: Value,
    pub max_tokens: usize,
    pub thinking: bool,
    pub temperature: Option<f32>,
    /// Sent as it is. A server may ignore it.
    pub response_format: Option<Value>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Piece {
    Text(String),
    Thinking(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Ending {
    /// Whether the reply reached its limit.
    pub cut: bool,
    /// Zero where the server doesn't say.
    pub prompt_tokens: usize,
    pub generated_tokens: usize,
}

impl Remote {
    /// `address` is what OpenAI's clients call the base URL. One with no path gets `/v1`.
    /// The text goes straight there: through no proxy, and after no redirect.
    pub fn new(
        address: &str,
        key: Option<String>,
        gate: Arc<dyn Gate>,
    ) -> Result<Self, RemoteError> {
        let base: Uri = address.trim().parse().map_err(|_| RemoteError::BadAddress)?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (base.scheme_str(), base.authority())
        else {
            return Err(RemoteError::BadAddress);
        };
        if authority.as_str().contains('@') || authority.host().is_empty() {
            return Err(RemoteError::BadAddress);
        }
        let path = match base.path().trim_end_matches('/').trim_end_matches("/chat/completions") {
            "" => "/v1",
            path => path,
        };
        let endpoint = format!("{scheme}://{authority}{path}/chat/completions").parse();
        Ok(Self {
            endpoint: endpoint.map_err(|_| RemoteError::BadAddress)?,
            key,
            route: Route::direct(gate),
        })
    }

    pub fn host(&self) -> String {
        host_of(&self.endpoint)
    }

    /// Blocks until the reply ends, or `on_piece` breaks it off.
    pub fn chat(
        &self,
        chat: &Chat,
        on_piece: impl FnMut(Piece) -> ControlFlow<()>,
    ) -> Result<Ending, RemoteError> {
        Ok(self.exchange(chat, None, on_piece)?.0)
    }

    /// Also gives each token's `logprobs`, with so many `alternatives`, if the server has them.
    pub(crate) fn exchange(
        &self,
        chat: &Chat,
        alternatives: Option<usize>,
        mut on_piece: impl FnMut(Piece) -> ControlFlow<()>,
    ) -> Result<(Ending, Vec<Value>), RemoteError> {
        let mut body = json!({
            "model": chat.model,
            "messages": chat.messages,
            "max_tokens": chat.max_tokens,
            "stream": true,
            "stream_options": { "include_usage": true },
        });
        if let Some(temperature) = chat.temperature {
            body["temperature"] = temperature.into();
        }
        if let Some(format) = &chat.response_format {
            body["response_format"] = format.clone();
        }
        // OpenAI's API has no one switch for thinking. Ollama takes the second, and others the first.
        body[THINKING_FIELDS[0]] = json!({ "enable_thinking": chat.thinking });
        if !chat.thinking {
            body[THINKING_FIELDS[1]] = "none".into();
        }
        if let Some(count) = alternatives {
            body[PROBABILITY_FIELDS[0]] = true.into();
            body[PROBABILITY_FIELDS[1]] = count.into();
        }
        loop {
            match self.post(&body, &mut on_piece) {
                Ok(reply) => return Ok(reply),
                Err(Refusal::Other(error)) => return Err(error),
                Err(Refusal::OfFields(refused)) => {
                    if let Some(fields) = body.as_object_mut() {
                        fields.retain(|field, _| !refused.contains(&field.as_str()));
                    }
                }
            }
        }
    }

    fn post(
        &self,
        body: &Value,
        on_piece: impl FnMut(Piece) -> ControlFlow<()>,
    ) -> Result<(Ending, Vec<Value>), Refusal> {
        let mut request =
            self.route.agent(STALL).post(&self.endpoint).config().max_redirects(0).build();
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let response = request
            .content_type("application/json")
            .send(body.to_string())
            .map_err(|error| self.broken(error))?;
        let status = response.status().as_u16();
        let reply = BufReader::new(response.into_body().into_reader().take(MAX_REPLY_BYTES));
        if status == 200 {
            let mut tokens = Vec::new();
            return Ok((self.follow(reply, &mut tokens, on_piece)?, tokens));
        }
        let mut page = String::new();
        reply.take(1 << 16).read_to_string(&mut page).ok();
        let complaint = serde_json::from_str(&page).ok().and_then(|it| complaint(&it));
        let (host, said) =
            (self.host(), complaint.as_ref().map(|it| format!(": {it}")).unwrap_or_default());
        let is_refused = |fields: &[&str; 2]| {
            body.get(fields[0]).is_some() && fields.iter().any(|field| page.contains(field))
        };
        if let (400 | 422, Some(fields)) =
            (status, [THINKING_FIELDS, PROBABILITY_FIELDS].into_iter().find(is_refused))
        {
            return Err(Refusal::OfFields(fields));
        }
        Err(Refusal::Other(match status {
            401 | 403 => RemoteError::Unauthorized(host),
            429 => RemoteError::Busy { host, said },
            500.. => RemoteError::Faulty { host, status, said },
            _ => self.refused(complaint.unwrap_or_else(|| {
                format!("HTTP {status}. Check the address and the model's name")
            })),
        }))
    }

    /// Reads server-sent events.
    fn follow(
        &self,
        reply: impl BufRead,
        tokens: &mut Vec<Value>,
        mut on_piece: impl FnMut(Piece) -> ControlFlow<()>,
    ) -> Result<Ending, RemoteError> {
        let (mut ending, mut finished) = (Ending::default(), false);
        for line in reply.lines() {
            let line = line.map_err(|error| self.broken(error))?;
            let Some(data) = line.strip_prefix("data:").map(str::trim) else { continue };
            if data == "[DONE]" {
                return Ok(ending);
            }
            let event: Value = serde_json::from_str(data)
                .map_err(|_| self.refused("it sent something other than JSON".into()))?;
            if let Some(said) = complaint(&event) {
                return Err(self.refused(said));
            }
            let choice = &event["choices"][0];
            let scored = choice["logprobs"]["content"].as_array().into_iter().flatten();
            tokens.extend(scored.take(MAX_SCORED_TOKENS - tokens.len()).cloned());
            let text = |field| {
                choice["delta"][field].as_str().filter(|it| !it.is_empty()).map(String::from)
            };
            let thinking =
                text("reasoning_content").or_else(|| text("reasoning")).map(Piece::Thinking);
            for piece in thinking.into_iter().chain(text("content").map(Piece::Text)) {
                ending.generated_tokens += 1;
                if on_piece(piece).is_break() {
                    return Ok(ending);
                }
            }
            match choice["finish_reason"].as_str().unwrap_or_default() {
                "" => {}
                "stop" | "eos" | "eos_token" | "end_turn" | "stop_sequence" => finished = true,
                "length" | "max_tokens" | "model_length" => (ending.cut, finished) = (true, true),
                reason => {
                    let reason = reason.chars().take(40).collect();
                    return Err(RemoteError::BrokenOff { host: self.host(), reason });
                }
            }
            let count =
                |field| event["usage"][field].as_u64().map(|it| it.min(u32::MAX.into()) as usize);
            ending.prompt_tokens = count("prompt_tokens").unwrap_or(ending.prompt_tokens);
            ending.generated_tokens = count("completion_tokens").unwrap_or(ending.generated_tokens);
        }
        if finished { Ok(ending) } else { Err(self.broken("it ended before the reply did")) }
    }

    fn broken(&self, cause: impl ToString) -> RemoteError {
        if self.route.is_shut() {
            return RemoteError::Offline(self.host());
        }
        RemoteError::Unreachable { host: self.host(), cause: cause.to_string() }
    }

    pub(crate) fn refused(&self, cause: String) -> RemoteError {
        RemoteError::Refused { host: self.host(), cause }
    }
}

impl std::fmt::Debug for Remote {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Remote").field("host", &self.host()).finish_non_exhaustive()
    }
}

/// Servers put an error's message in one of three places.
fn complaint(body: &Value) -> Option<String> {
    let said = [&body["error"]["message"], &body["error"], &body["message"]]
        .into_iter()
        .find_map(Value::as_str)?;
    Some(said.chars().take(400).collect())
}

#[cfg(test)]
mod tests {
    use std::{
        io::{self, Write},
        net::TcpListener,
        sync::Mutex,
        thread,
    };

    use super::*;

    #[derive(Debug, Default)]
    struct Watched {
        shut: Mutex<bool>,
        hosts: Mutex<Vec<String>>,
    }

    impl Gate for Watched {
        fn is_shut(&self) -> bool {
            *self.shut.lock().unwrap()
        }

        fn record(&self, host: &str) -> io::Result<()> {
            self.hosts.lock().unwrap().push(host.into());
            Ok(())
        }
    }

    /// A server that answers one request, and its gate.
    fn answering(response: String) -> (Remote, Arc<Watched>) {
        let (server, gate) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Watched>::default());
        let address = format!("http://{}", server.local_addr().unwrap());
        thread::spawn(move || {
            let (mut client, _) = server.accept().unwrap();
            BufReader::new(&client).skip_until(b'}').unwrap();
            client.write_all(response.as_bytes()).ok();
            client.shutdown(std::net::Shutdown::Write).ok();
            io::copy(&mut client, &mut io::sink()).ok();
        });
        (Remote::new(&address, None, gate.clone()).unwrap(), gate)
    }

    fn streaming(events: &str) -> (Remote, Arc<Watched>) {
        answering(format!("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{events}"))
    }

    fn said(text: &str) -> String {
        format!("data: {}\n\n", json!({"choices": [{"delta": {"content": text}}]}))
    }

    fn ask(remote: &Remote) -> Result<Ending, RemoteError> {
        remote.chat(&Chat::default(), |_| ControlFlow::Continue(()))
    }

    #[test]
    fn a_reply_comes_in_pieces_and_its_connection_is_listed() {
        let (remote, gate) = streaming(&format!(
            ": alive\r\n\r\ndata:{}\r\n\r\n{}data: {}\n\n",
            json!({"choices": [{"delta": {"reasoning_content": "Hm"}}]}),
            said("Yes"),
            json!({"choices": [{"finish_reason": "length"}], "usage": {"prompt_tokens": 7}}),
        ));
        let mut pieces = Vec::new();
        let ending = remote.chat(&Chat::default(), |piece| {
            pieces.push(piece);
            ControlFlow::Continue(())
        });
        assert_eq!(ending, Ok(Ending { cut: true, prompt_tokens: 7, generated_tokens: 2 }));
        assert_eq!(pieces, [Piece::Thinking("Hm".into()), Piece::Text("Yes".into())]);
        assert_eq!(*gate.hosts.lock().unwrap(), [remote.host()]);
    }

    #[test]
    fn each_way_of_failing_is_named() {
        let head = |rest: &str| answering(format!("HTTP/1.1 {rest}"));
        for ((remote, gate), cause) in [
            (streaming(&said("Half")), "ended before the reply did"),
            (streaming("data: <html>\n\n"), "other than JSON"),
            (streaming("data: {\"error\": \"out of memory\"}\n\n"), "out of memory"),
            (
                streaming("data: {\"choices\": [{\"finish_reason\": \"abort\"}]}\n\n"),
                "broke off its reply (abort)",
            ),
            (head("401 No\r\n\r\n"), "refused the key"),
            (head("429 No\r\n\r\n"), "is busy"),
            (
                head("503 No\r\n\r\n{\"error\": \"loading\"}"),
                "fault of its own (HTTP 503: loading)",
            ),
            (head("400 No\r\n\r\n{\"error\": {\"message\": \"too long\"}}"), "too long"),
            (head("307 Go\r\nLocation: /elsewhere\r\n\r\n"), "HTTP 307"),
        ] {
            let error = ask(&remote).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
            assert_eq!(gate.hosts.lock().unwrap().len(), 1);
        }
    }

    #[test]
    fn a_shut_gate_makes_no_connection_and_cuts_an_open_one() {
        let (remote, gate) = streaming(&said("More").repeat(100_000));
        *gate.shut.lock().unwrap() = true;
        assert_eq!(ask(&remote), Err(RemoteError::Offline(remote.host())));
        assert!(gate.hosts.lock().unwrap().is_empty());

        *gate.shut.lock().unwrap() = false;
        let ended = remote.chat(&Chat::default(), |_| {
            *gate.shut.lock().unwrap() = true;
            ControlFlow::Continue(())
        });
        assert_eq!(ended, Err(RemoteError::Offline(remote.host())));
    }

    #[test]
    fn an_address_is_taken_as_people_write_it() {
        let endpoint = |address| {
            Remote::new(address, None, Arc::<Watched>::default()).map(|it| it.endpoint.to_string())
        };
        for address in ["http://box:80", " http://box:80/v1/ ", "http://box:80/v1/chat/completions"]
        {
            assert_eq!(endpoint(address).unwrap(), "http://box:80/v1/chat/completions");
        }
        for address in ["", "box:80", "ftp://box", "http://me:secret@box"] {
            assert_eq!(endpoint(address), Err(RemoteError::BadAddress));
        }
    }
}
