//! `extract`, `search` and `docs`.

use std::path::{Path, PathBuf};

use carrel_core::{Document, Error, ErrorCode, ExtractedPage, Hit, Result};
use serde_json::json;

use super::{Cli, arguments::Docs, terminal, vault::Keeping, wording};

impl Cli<'_> {
    pub(super) async fn extract(&self, file: &Path, password_stdin: bool) -> Result<()> {
        let password = password_stdin.then(terminal::read_secret).transpose()?;
        let extract =
            async |password: Option<&str>| self.carrel.extract(file, password, &self.job).await;
        let extracted = self
            .with_password(password.as_deref(), "Give it with --password-stdin", extract)
            .await?;
        extracted.warnings.iter().for_each(|warning| self.display.note(warning));

        let page = |ExtractedPage { page, label, text, source }: &ExtractedPage| {
            let label = label.as_ref().map(|label| format!(" ({label})")).unwrap_or_default();
            let text = if text.is_empty() { &format!("[{}]", source.name()) } else { text };
            format!("--- Page {page}{label} ---\n{text}\n\n")
        };
        self.print(&extracted, || extracted.pages.iter().map(page).collect())
    }

    pub(super) async fn search(&self, query: &str, files: &[PathBuf], limit: usize) -> Result<()> {
        self.open_vault(if files.is_empty() { Keeping::Needed } else { Keeping::Optional }).await?;
        let ids = self.add_all(files).await?;
        let hits = self.carrel.search(query, (!files.is_empty()).then_some(&ids), limit)?;
        if hits.is_empty() && !self.json {
            self.display.note("No passage holds any of those words.");
        }
        let hit = |Hit { file, page, text, .. }: &Hit| {
            format!("{file}, p. {page}\n    {}\n\n", text.replace('\n', "\n    "))
        };
        self.print(&json!({ "hits": hits }), || hits.iter().map(hit).collect())
    }

    pub(super) async fn docs(&self, command: Docs) -> Result<()> {
        self.open_vault(Keeping::Needed).await?;
        match command {
            Docs::List => self.list(&self.carrel.documents()?),
            Docs::Add { files, password_stdin } => {
                let password = password_stdin.then(terminal::read_secret).transpose()?;
                let mut added = Vec::new();
                for file in &files {
                    match self.add(file, password.as_deref()).await {
                        Ok(document) => added.push(document),
                        Err(error) if error.code == ErrorCode::Stopped || files.len() == 1 => {
                            return Err(error);
                        }
                        Err(error) => self.display.note(&error.message),
                    }
                }
                self.list(&added)?;
                match files.len() - added.len() {
                    0 => Ok(()),
                    failed => Err(Error::failed(format!(
                        "{failed} of the {} files could not be added",
                        files.len()
                    ))),
                }
            }
            Docs::Remove { document } => {
                let Document { id, file, .. } = self.find(&document)?;
                self.carrel.remove_document(&id).await?;
                self.print(&json!({ "removed": id }), || format!("Removed {file}."))
            }
        }
    }

    /// Adds files to the vault, and gives their ids.
    pub(super) async fn add_all(&self, files: &[PathBuf]) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for file in files {
            ids.push(self.add(file, None).await?.id);
        }
        Ok(ids)
    }

    async fn add(&self, file: &Path, password: Option<&str>) -> Result<Document> {
        let add = async |password: Option<&str>| {
            self.carrel.add_document(file, password, &self.job).await
        };
        self.with_password(password, "Give it to `carrel docs add --password-stdin`", add).await
    }

    /// Asks for a password if the file turns out to need one and there is a terminal.
    async fn with_password<T>(
        &self,
        password: Option<&str>,
        remedy: &str,
        open: impl AsyncFn(Option<&str>) -> Result<T>,
    ) -> Result<T> {
        match open(password).await {
            Err(error) if error.code == ErrorCode::PasswordNeeded && password.is_none() => {
                if !terminal::can_ask() {
                    return Err(Error::new(error.code, format!("{error} {remedy}")));
                }
                self.display.note(&error.message);
                open(Some(&terminal::ask_secret("Password: ").await?)).await
            }
            opened => opened,
        }
    }

    fn find(&self, id_or_file: &str) -> Result<Document> {
        let name = carrel_core::file_name(Path::new(id_or_file));
        let mut matches = self.carrel.documents()?;
        matches.retain(|document| document.id == id_or_file || document.file == name);
        match <[Document; 1]>::try_from(matches) {
            Ok([document]) => Ok(document),
            Err(none) if none.is_empty() => {
                Err(Error::failed(format!("The vault holds no {name}. See `carrel docs list`")))
            }
            Err(_) => Err(Error::failed(format!(
                "Several documents are called {name}. Give the id from `carrel docs list`"
            ))),
        }
    }

    fn list(&self, documents: &[Document]) -> Result<()> {
        let row = |Document { id, file, pages, unreadable, bytes, .. }: &Document| {
            let unreadable = if unreadable.is_empty() {
                String::new()
            } else {
                format!("unreadable: {}", wording::pages(unreadable))
            };
            [
                id.clone(),
                file.clone(),
                wording::count(*pages, "page"),
                wording::size(*bytes),
                unreadable,
            ]
        };
        self.print(&json!({ "documents": documents }), || wording::table(documents.iter().map(row)))
    }
}
