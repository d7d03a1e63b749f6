//! The command line. Results go to standard output, and all else to standard error.

mod access;
mod arguments;
mod bench;
mod cache;
mod chats;
mod checklists;
mod checks;
mod collections;
mod compare;
mod doctor;
mod documents;
mod interrupt;
mod models;
mod network;
mod notes;
mod progress;
mod quantize;
mod replies;
mod search;
mod serve;
mod status;
mod table;
mod terminal;
mod vault;
mod wording;

use std::{sync::Arc, time::Duration};

pub use arguments::Arguments;
use arguments::Command;
use carrel_core::{Bench, Carrel, Depth, Error, ErrorCode, Job, Result, SummaryPlan};
use interrupt::Interrupt;
use progress::Display;
use serde::Serialize;
pub use terminal::report;

/// What every command works with.
struct Cli<'a> {
    carrel: &'a Arc<Carrel>,
    json: bool,
    display: Display,
    job: Job,
    interrupt: Interrupt,
}

pub fn run(carrel: &Arc<Carrel>, command: Command, arguments: &Arguments) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new().map_err(Error::failed)?;
    let display = Display::new();
    let interrupt = Interrupt::default();
    let cli = Cli { carrel, json: arguments.json, job: display.job(), display, interrupt };
    let result = runtime.block_on(async {
        tokio::spawn(cli.interrupt.clone().watch(cli.job.clone(), cli.display.clone()));
        let speed = arguments.speed.map(|speed| speed.governed());
        let work = async {
            let result = cli.dispatch(command).await;
            carrel.runtime.finish_saving().await;
            // What a crash or a Ctrl-C left half deleted. A command may have no vault open.
            carrel.vault.delete_discarded(false).await.ok();
            result
        };
        tokio::select! {
            // So that the first reading comes before any work.
            biased;
            never = carrel.runtime.govern(speed.flatten()), if speed != Some(None) => match never {},
            result = work => result,
        }
    });
    cli.display.clear();
    // A task may still hold the vault, which should close in good order. A prompt may never end.
    runtime.shutdown_timeout(Duration::from_secs(1));
    result.map_err(|error| match error.code {
        ErrorCode::Damaged => Error::new(error.code, format!("{error} {}", vault::WAY_BACK)),
        _ => error,
    })
}

impl Cli<'_> {
    async fn dispatch(&self, command: Command) -> Result<()> {
        match command {
            Command::Summarize { files, length, focus, kind, save, setup, model } => {
                let plan =
                    SummaryPlan { length: length.into(), focus: focus.unwrap_or_default(), kind };
                self.summarize(&files, plan, save, setup, model.into()).await
            }
            Command::Timeline(timeline) => self.timeline(timeline).await,
            Command::Compare { old, new, save } => self.compare(&old, &new, save).await,
            Command::Notes(command) => self.notes(command).await,
            Command::Outline { file } => self.outline(&file).await,
            Command::Table(table) => self.table(table).await,
            Command::Tables(command) => self.tables(command).await,
            Command::Checklists(command) => self.checklists(command).await,
            Command::Check { text, documents } => self.check(&text, &documents).await,
            Command::Ask(ask) => self.ask(ask).await,
            Command::Complete { prompt, model } => self.complete(&prompt, model.into()).await,
            Command::Search { query, documents, collection, limit, keywords } => {
                let depth = if keywords { Depth::Keywords } else { Depth::Full };
                self.search(&query, &documents, collection.as_deref(), limit, depth).await
            }
            Command::Extract { file, password_stdin } => self.extract(&file, password_stdin).await,
            Command::Chats(command) => self.chats(command).await,
            Command::Docs(command) => self.docs(command).await,
            Command::Collections(command) => self.collections(command).await,
            Command::Models(command) => self.models(command).await,
            Command::Vault(command) => self.vault(command).await,
            Command::Cache(command) => self.cache(command).await,
            Command::Bench { contexts, text, exact_kv, drafts, model } => {
                self.bench(Bench { contexts, text: None, exact_kv, drafts }, text, model.into())
                    .await
            }
            Command::Doctor(model) => self.doctor(model.into()).await,
            Command::Status => self.status(),
            Command::Network(command) => self.network(command).await,
            Command::Serve { port, new_token, model } => {
                self.serve(port, new_token, model.into()).await
            }
            Command::Completions { shell } => terminal::out(&Arguments::completions(shell)),
        }
    }

    /// Prints the result in the form that was asked for.
    fn print(&self, json: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        self.display.clear();
        let text = if self.json {
            serde_json::to_string(json).map_err(Error::failed)?
        } else {
            terminal::printable(&text())
        };
        if text.is_empty() {
            Ok(())
        } else {
            terminal::out(&format!("{}\n", text.trim_end_matches('\n')))
        }
    }
}
