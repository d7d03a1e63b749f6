//! One request, and the rule for trying it again.
//!
//! The socket is read on a thread of its own, so that Stop works while the server is silent. That
//! thread ends with its next read once the transfer is dropped.

use std::{
    io::Read,
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
};

use ureq::{Body, http::Response};

use super::Hub;
use crate::{
    ModelError,
    progress::{Meter, TICK},
};

pub(super) enum Fault {
    /// Another attempt may succeed.
    Passing(String),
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
}

impl Transfer {
    pub fn start(
        hub: &Hub,
        repository: &str,
        path: &str,
        offset: u64,
        meter: &mut Meter,
    ) -> Result<Self, Fault> {
        let mut request = hub.route.agent(hub.stall).get(format!("{}/{path}", hub.endpoint));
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
            status @ (408 | 429 | 500..) => return Err(Fault::Passing(format!("HTTP {status}"))),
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
        match fault {
            Fault::Final(error) => Err(error),
            Fault::Passing(_) if self.hub.route.is_shut() => Err(ModelError::Offline),
            Fault::Passing(cause) if self.failures == self.hub.max_failures => {
                Err(self.hub.failure(cause))
            }
            Fault::Passing(_) => {
                tracing::warn!(failures = self.failures, "a request to the hub failed");
                meter.wait(self.hub.pause * (1 << (self.failures - 1)))
            }
        }
    }
}
