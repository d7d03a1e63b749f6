//! Writing and asking, without the panics of `println!` when a pipe closes.

use std::{
    io::{self, ErrorKind, IsTerminal, Write},
    path::Path,
};

use carrel_core::{Error, Result, wording::SENTENCES};

/// A reader that has had enough, such as `head`, is no failure.
pub fn out(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::failed(format!("The output can't be written: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn note(line: &str) {
    writeln!(io::stderr(), "{}", printable(line)).ok();
}

pub fn report(error: &Error) {
    note(&format!("error: {error}"));
}

pub fn unsaved(path: &Path, cause: &io::Error) -> Error {
    Error::failed(format!("{} can't be saved: {cause}", path.display()))
}

/// Drops control characters, with which a document could give orders to the terminal.
pub fn printable(text: &str) -> String {
    text.chars().filter(|&c| !c.is_control() || c == '\n' || c == '\t').collect()
}

pub fn can_ask() -> bool {
    io::stdin().is_terminal()
}

/// Shows a warning, and asks whether to go on. With nobody to ask, the answer is no.
pub fn confirm(warning: &str) -> Result<bool> {
    note(warning);
    if !can_ask() {
        return Ok(false);
    }
    note("Go on? [y/N]");
    Ok(matches!(&*read_secret()?.trim().to_lowercase(), "y" | "yes"))
}

/// Asks without showing what is typed. Other work, such as loading the model, goes on meanwhile.
pub async fn ask_secret(prompt: impl Into<String>) -> Result<String> {
    let prompt = prompt.into();
    let typed = tokio::task::spawn_blocking(|| rpassword::prompt_password(prompt))
        .await
        .map_err(Error::failed)?;
    typed.map_err(|error| Error::failed(format!("Nothing was entered: {error}")))
}

/// Asks twice, or else reads standard input.
pub async fn new_passphrase() -> Result<String> {
    if !can_ask() {
        return read_secret();
    }
    let passphrase = ask_secret("New passphrase: ").await?;
    if passphrase != ask_secret("Once more: ").await? {
        return Err(Error::failed(format!("{} Try again", SENTENCES.passphrases_differ)));
    }
    Ok(passphrase)
}

/// The first line of standard input.
pub fn read_secret() -> Result<String> {
    let line = io::stdin().lines().next().transpose();
    Ok(line
        .map_err(|error| Error::failed(format!("Standard input can't be read: {error}")))?
        .unwrap_or_default())
}
