//! `extract` and `docs`.

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use carrel_core::{
    Collection, Contents, Document, Error, ErrorCode, ExtractedPage, Removal, Result,
};
use serde_json::json;

use super::{Cli, access::Keeping, arguments::Docs, terminal, wording};

impl Cli<'_> {
    pub(super) async fn extract(&self, file: &Path, password_stdin: bool) -> Result<()> {
        let password = password_stdin.then(terminal::read_secret).transpose()?;
        let extract = async |password: Option<&str>| {
            self.carrel.library.extract(file, password, &self.job).await
        };
        let extracted = self
            .with_password(password.as_deref(), "Give it with --password-stdin", extract)
            .await?;
        extracted.warnings.iter().for_each(|warning| self.display.note(warning));

        let page = |ExtractedPage { page, label, text, source, .. }: &ExtractedPage| {
            let label = label.as_ref().map(|label| format!(" ({label})")).unwrap_or_default();
            let text = if text.is_empty() { &format!("[{}]", source.name()) } else { text };
            format!("--- Page {page}{label} ---\n{text}\n\n")
        };
        self.print(&extracted, || extracted.pages.iter().map(page).collect())
    }

    pub(super) async fn docs(&self, command: Docs) -> Result<()> {
        self.open_vault(Keeping::Needed).await?;
        let collection = match &command {
            Docs::List { collection }
            | Docs::Add { collection, .. }
            | Docs::Remove { collection, .. } => collection.as_deref(),
            Docs::Rename { .. } | Docs::Save { .. } => None,
        };
        let collection = collection.map(|name| self.collection(name)).transpose()?;
        let find = async |given: &str| {
            self.carrel.library.find_document(given, self.documents_of(collection.as_ref())?).await
        };
        let collection = collection.as_ref();
        match command {
            Docs::List { .. } => {
                self.carrel
                    .imports
                    .catch_up(collection.map(|it| it.id.as_str()), &self.job)
                    .await?;
                let documents = self.documents_of(collection)?;
                let warnings = documents.iter().flat_map(|Document { file, warnings, .. }| {
                    warnings.iter().map(move |warning| format!("\n{file}: {warning}"))
                });
                let text = || listed(&documents) + &String::from_iter(warnings);
                self.print(&json!({ "documents": documents }), text)
            }
            Docs::Add { files, password_stdin, .. } => {
                let password = password_stdin.then(terminal::read_secret).transpose()?;
                self.add_each(&files, password.as_deref(), collection).await
            }
            Docs::Rename { document, name } => {
                let document = find(&document).await?;
                self.carrel.library.rename_document(&document, &name)?;
                self.print(&json!({ "id": document.id, "file": name.trim() }), || {
                    format!("Renamed {}.", document.file)
                })
            }
            Docs::Save { document, file } => {
                let bytes = self.carrel.library.original(&find(&document).await?.id).await?;
                let written = File::create_new(&file).and_then(|mut new| new.write_all(&bytes));
                written.map_err(|error| terminal::unsaved(&file, &error))?;
                self.print(&json!({ "file": file.to_string_lossy() }), || {
                    format!("Saved {}.", file.display())
                })
            }
            Docs::Remove { document, .. } => {
                let Document { id, file, .. } = find(&document).await?;
                if let Some(Collection { id: from, name, .. }) = collection {
                    self.carrel.library.remove_from_collection(from, &id)?;
                    return self.print(&json!({ "removed": id }), || {
                        format!("Removed {file} from {name}.")
                    });
                }
                let Removal { tables, collections, losses } = self.carrel.library.removal(&id)?;
                self.carrel.library.remove_document(&id).await?;
                let json = json!({ "removed": id, "tables": tables, "collections": collections });
                self.print(&json, || [vec![format!("Removed {file}.")], losses].concat().join(" "))
            }
        }
    }

    /// Adds files and folders to the vault.
    pub(super) async fn add_all(&self, paths: &[PathBuf]) -> Result<Vec<Document>> {
        let mut documents = Vec::new();
        for file in self.files_in(paths).await.files {
            documents.push(self.add(&file, None).await?);
        }
        Ok(documents)
    }

    /// Says what it passes over in folders.
    pub(super) async fn files_in(&self, paths: &[PathBuf]) -> Contents {
        let contents = self.carrel.imports.files_in(paths).await;
        if let Some(note) = wording::passed_over(&contents.passed_over) {
            self.display.note(&note);
        }
        contents
    }

    /// Goes on past a file that fails.
    async fn add_each(
        &self,
        paths: &[PathBuf],
        password: Option<&str>,
        collection: Option<&Collection>,
    ) -> Result<()> {
        let Contents { files, passed_over } = self.files_in(paths).await;
        let mut added = Vec::new();
        for file in &files {
            match self.add(file, password).await {
                Ok(document) => {
                    if let Some(Collection { id, .. }) = collection {
                        self.carrel
                            .library
                            .add_to_collection(id, std::slice::from_ref(&document))?;
                    }
                    added.push(document);
                }
                Err(error) if error.code == ErrorCode::Stopped || files.len() == 1 => {
                    return Err(error);
                }
                Err(error) => self.display.note(&error.message),
            }
        }
        self.carrel.search.index(Some(&added), &self.job).await?;
        self.print(&json!({ "documents": added, "passed_over": passed_over }), || listed(&added))?;
        match files.len() - added.len() {
            0 => Ok(()),
            failed => Err(Error::failed(format!(
                "{failed} of the {} files could not be added",
                files.len()
            ))),
        }
    }

    pub(super) async fn add(&self, file: &Path, password: Option<&str>) -> Result<Document> {
        let add = async |password: Option<&str>| {
            self.carrel.library.add_document(file, password, &self.job).await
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

    /// The latest first.
    fn documents_of(&self, collection: Option<&Collection>) -> Result<Vec<Document>> {
        let Some(Collection { id, .. }) = collection else {
            return self.carrel.library.documents();
        };
        Ok(self.carrel.library.collection_documents(id)?.into_iter().rev().collect())
    }
}

fn listed(documents: &[Document]) -> String {
    let row = |document: &Document| {
        let Document { id, file, pages, page_noun, bytes, .. } = document;
        let (pages, size) = (wording::count(*pages, page_noun), wording::size(*bytes));
        [id.clone(), file.clone(), pages, size, report(document)]
    };
    wording::table(documents.iter().map(row))
}

/// Whatever about the import was out of the ordinary.
fn report(
    Document { ocr, blank, unreadable, partial, warnings, other_names, page_noun, .. }: &Document,
) -> String {
    let kinds =
        [("by OCR", ocr), ("blank", blank), ("unreadable", unreadable), ("partly read", partial)];
    let mut parts: Vec<String> = kinds
        .iter()
        .filter(|(_, pages)| !pages.is_empty())
        .map(|(kind, pages)| format!("{kind}: {}", wording::numbered(page_noun, pages)))
        .collect();
    if !warnings.is_empty() {
        parts.push(wording::count(warnings.len() as u32, "warning"));
    }
    if !other_names.is_empty() {
        parts.push(format!("also added as {}", wording::some_of(other_names)));
    }
    parts.join("; ")
}
