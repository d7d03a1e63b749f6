//! The command line. Results go to standard output, and all else to standard error.

mod arguments;
mod bench;
mod cache;
mod chats;
mod checks;
mod collections;
mod documents;
mod models;
mod network;
mod progress;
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
use carrel_core::{Bench, Carrel, Depth, Error, Job, Result, SummaryPlan};
use progress::Display;
use serde::Serialize;
pub use terminal::report;

/// What every command works with.
struct Cli<'a> {
    carrel: &'a Arc<Carrel>,
    json: bool,
    display: Display,
    job: Job,
}

pub fn run(carrel: &Arc<Carrel>, command: Command, arguments: &Arguments) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new().map_err(Error::failed)?;
    let display = Display::new();
    let cli = Cli { carrel, json: arguments.json, job: display.job(), display };
    let result = runtime.block_on(async {
        tokio::spawn(stop_on_interrupt(cli.job.clone()));
        let speed = arguments.speed.map(|speed| speed.governed());
        let work = async {
            let result = cli.dispatch(command).await;
            carrel.finish_saving().await;
            result
        };
        tokio::select! {
            // So that the first reading comes before any work.
            biased;
            never = carrel.govern(speed.flatten()), if speed != Some(None) => match never {},
            result = work => result,
        }
    });
    cli.display.clear();
    // A task may still hold the vault, which should close in good order. A prompt may never end.
    runtime.shutdown_timeout(Duration::from_secs(1));
    result
}

/// The first Ctrl-C stops the job and keeps what it has. The second ends the process.
async fn stop_on_interrupt(job: Job) {
    if tokio::signal::ctrl_c().await.is_ok() {
        job.stop();
        tokio::signal::ctrl_c().await.ok();
        carrel_worker::exit_now(130);
    }
}

impl Cli<'_> {
    async fn dispatch(&self, command: Command) -> Result<()> {
        match command {
            Command::Summarize { files, length, focus, setup, model } => {
                let plan = SummaryPlan { length: length.into(), focus: focus.unwrap_or_default() };
                self.summarize(&files, plan, setup, model.into()).await
            }
            Command::Outline { file } => self.outline(&file).await,
            Command::Table(table) => self.table(table).await,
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
            Command::Bench { contexts, text, exact_kv, model } => {
                self.bench(Bench { contexts, text, exact_kv }, model.into()).await
            }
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
