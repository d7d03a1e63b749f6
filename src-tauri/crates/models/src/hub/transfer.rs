//! One request, and the rule for trying it again.
//!
//! The socket is read on a thread of its own, so that Stop works while the server is silent. That
//! thread ends with its next read once the transfer is dropped.

use std::{
    io::Read,
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::Duration,
};

use ureq::{Body, http::Response};

use super::{Hub, rate_limit};
use crate::{
    ModelError,
    progress::{Meter, TICK},
};

/// The hub counts requests over five minutes, so twice that is no ordinary wait.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

pub(super) enum Fault {
    /// Another attempt may succeed.
    Passing(String),
    /// Another attempt may succeed after the time that the hub has named.
    Wait(Duration),
    Final(ModelError),
}

impl From<ModelError> for Fault {
    fn from(error: ModelError) -> Self {
        Self::Final(error)
    }
}

pub(super) struct Transfer {
    /// Where in the file the body starts; `None` if the server couldn't serve the range.
    pub start: Option<u64>,
    pub length: Option<u64>,
    chunks: Receiver<Result<Vec<u8>, String>>,
}

struct Head {
    status: u16,
    range_start: Option<u64>,
    length: Option<u64>,
    wait: Option<Duration>,
}

impl Transfer {
    pub fn start(
        hub: &Hub,
        repository: &str,
        path: &str,
        offset: u64,
        meter: &mut Meter,
    ) -> Result<Self, Fault> {
        let route = hub.route.as_ref().map_err(|bad| ModelError::Proxy(*bad))?;
        let mut request = route.agent(hub.stall).get(format!("{}/{path}", hub.endpoint));
        if let Some(token) = &hub.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        if offset > 0 {
            request = request.header("Range", format!("bytes={offset}-"));
        }
        let (head_sender, heads) = mpsc::sync_channel(1);
        let (chunk_sender, chunks) = mpsc::sync_channel(16);
        thread::spawn(move || match request.call() {
            Ok(response) => {
                if head_sender.send(Ok(Head::of(&response))).is_ok() {
                    pump(response.into_body(), &chunk_sender);
                }
            }
            Err(error) => drop(head_sender.send(Err(error.to_string()))),
        });

        let head = receive(&heads, meter)?;
        let start = match head.status {
            200 => Some(0),
            206 if offset > 0 => head.range_start,
            416 if offset > 0 => None,
            status @ (401 | 403 | 404) => {
                return Err(ModelError::Refused { repository: repository.into(), status }.into());
            }
            429 => {
                let unsaid = || Fault::Passing("it has had too many requests (HTTP 429)".into());
                return Err(head.wait.map_or_else(unsaid, Fault::Wait));
            }
            status @ (408 | 500..) => {
                let unsaid = || Fault::Passing(format!("HTTP {status}"));
                return Err(head.wait.map_or_else(unsaid, Fault::Wait));
            }
            status => return Err(hub.failure(format!("HTTP {status}")).into()),
        };
        Ok(Self { start, length: head.length, chunks })
    }

    pub fn next(&self, meter: &mut Meter) -> Result<Option<Vec<u8>>, Fault> {
        Ok(Some(receive(&self.chunks, meter)?).filter(|chunk| !chunk.is_empty()))
    }
}

impl Head {
    fn of(response: &Response<Body>) -> Self {
        let range = response.headers().get("Content-Range").and_then(|value| value.to_str().ok());
        let bounds = range.and_then(|range| range.strip_prefix("bytes ")?.split_once('-'));
        Self {
            status: response.status().as_u16(),
            range_start: bounds.and_then(|(start, _)| start.parse().ok()),
            length: response.body().content_length(),
            wait: rate_limit::wait_asked_by(response.headers()),
        }
    }
}

/// An empty chunk marks the end of the body.
fn pump(body: Body, chunks: &SyncSender<Result<Vec<u8>, String>>) {
    let mut reader = body.into_reader();
    let mut buffer = vec![0; 128 << 10];
    loop {
        let read = reader.read(&mut buffer);
        let more = matches!(read, Ok(1..));
        let chunk = read.map(|length| buffer[..length].to_vec()).map_err(|error| error.to_string());
        if chunks.send(chunk).is_err() || !more {
            return;
        }
    }
}

fn receive<T>(from: &Receiver<Result<T, String>>, meter: &mut Meter) -> Result<T, Fault> {
    loop {
        match from.recv_timeout(TICK) {
            Ok(message) => return message.map_err(Fault::Passing),
            Err(RecvTimeoutError::Timeout) => meter.advance(0)?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Fault::Passing("the connection ended".into()));
            }
        }
    }
}

/// Counts failures in a row.
pub(super) struct Attempts<'a> {
    hub: &'a Hub,
    failures: u32,
}

impl<'a> Attempts<'a> {
    pub fn new(hub: &'a Hub) -> Self {
        Self { hub, failures: 0 }
    }

    /// Returns when it is time for the next attempt, or fails if there should be none.
    pub fn pause_after(&mut self, fault: Fault, meter: &mut Meter) -> Result<(), ModelError> {
        self.failures += 1;
        let is_last = self.failures == self.hub.max_failures;
        let pause = self.hub.pause * (1 << (self.failures - 1));
        let online = || if self.hub.is_offline() { Err(ModelError::Offline) } else { Ok(()) };
        match fault {
            Fault::Final(error) => Err(error),
            _ if self.hub.is_offline() => Err(ModelError::Offline),
            Fault::Wait(wait) if is_last || wait > LONGEST_WAIT => {
                Err(ModelError::RateLimited { wait })
            }
            Fault::Wait(wait) => meter.count_down(wait.max(pause), online),
            Fault::Passing(cause) if is_last => Err(self.hub.failure(cause)),
            Fault::Passing(_) => {
                tracing::warn!(failures = self.failures, "a request to the hub failed");
                meter.wait(pause)
            }
        }
    }
}
