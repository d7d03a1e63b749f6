//! Bringing files in, and listing them.

mod collections;
mod comparing;
mod content;
mod overview;
mod removal;
mod rereading;

use std::{collections::HashMap, io, path::Path, sync::Arc};

use carrel_documents::{DocumentError, Extraction, Limit, MAX_FILE_BYTES, Page, Reader};
use carrel_error::{Error, Result};
use carrel_job::{Job, Pace, blocking};
use carrel_runtime::Runtime;
use carrel_search::Finder;
use carrel_vault::{DocumentRow, NewDocument, Original, Vault};
use tokio::io::AsyncReadExt;

use crate::{
    access::Access,
    activity::Activity,
    api::{Document, Extracted, ExtractedPage},
    paths::{file_name, whole_path},
    tables::Checklists,
};

/// As file systems have it.
const LONGEST_NAME: usize = 255;

/// The vault's documents, and the collections that group them.
#[derive(Debug, Clone)]
pub struct Library {
    pub(crate) access: Access,
    pub(crate) activity: Activity,
    pub(crate) checklists: Checklists,
    pub(crate) reader: Reader,
    pub(crate) runtime: Runtime,
    pub(crate) finder: Finder,
}

impl Library {
    /// Reads, stores and indexes a file. Content that the vault holds is read again only if that
    /// could give more. A folder goes through `Imports::files_in` first.
    pub async fn add_document(
        &self,
        path: &Path,
        password: Option<&str>,
        job: &Job,
    ) -> Result<Document> {
        let name = file_name(path);
        let _stop_on_lock = self.access.stop_on_lock(job);
        let added = self.add(&self.access.vault()?, path, &name, password, job).await;
        added.map(Document::from).map_err(|error| error.about(&name))
    }

    /// Reads a file's text without the vault.
    pub async fn extract(
        &self,
        path: &Path,
        password: Option<&str>,
        job: &Job,
    ) -> Result<Extracted> {
        let name = file_name(path);
        let parsed = async { self.parse(&read(path).await?, &name, password, job).await };
        let Extraction { pages, warnings, .. } =
            parsed.await.map_err(|error| error.about(&name))?;
        let page = |Page { number, label, text, source, structure, .. }| ExtractedPage {
            page: number,
            label,
            text,
            source,
            partial: structure.is_partial,
        };
        Ok(Extracted { pages: pages.into_iter().map(page).collect(), warnings })
    }

    /// What a file says, without the vault: no header, footer or comment, and nothing struck or hidden.
    pub async fn own_text(&self, path: &Path, job: &Job) -> Result<String> {
        let name = file_name(path);
        let parsed =
            async { content::own_text(self.parse(&read(path).await?, &name, None, job).await?) };
        parsed.await.map_err(|error| error.about(&name))
    }

    /// Newest first.
    pub fn documents(&self) -> Result<Vec<Document>> {
        let vault = self.access.vault()?;
        let mut later = HashMap::<_, Vec<_>>::new();
        for (id, name) in vault.later_names()? {
            later.entry(id).or_default().push(name);
        }
        let with_names = |row: DocumentRow| Document {
            other_names: later.remove(&row.id).unwrap_or_default(),
            ..row.into()
        };
        Ok(vault.documents()?.into_iter().map(with_names).collect())
    }

    /// Everywhere that it goes by the name that `document` has.
    pub fn rename_document(&self, document: &Document, name: &str) -> Result<()> {
        let name = name.trim();
        if name.is_empty() || name.len() > LONGEST_NAME || name.contains(char::is_control) {
            return Err(Error::failed(format!(
                "A document's name is one line of up to {LONGEST_NAME} bytes, and can't be empty"
            )));
        }
        self.access.vault()?.rename_document(&document.id, &document.file, name)?;
        self.activity.changed();
        Ok(())
    }

    /// The file as it was added.
    pub async fn original(&self, id: &str) -> Result<Vec<u8>> {
        let (vault, id) = (self.access.vault()?, id.to_owned());
        Ok(blocking(move || vault.original(&id)).await?.bytes)
    }

    pub(crate) async fn add(
        &self,
        vault: &Arc<Vault>,
        path: &Path,
        name: &str,
        password: Option<&str>,
        job: &Job,
    ) -> Result<DocumentRow> {
        if path.is_dir() {
            return Err(match path.read_dir() {
                Ok(_) => Error::failed("No document was found in this folder"),
                Err(error) => Error::failed(format!("This folder can't be read: {error}")),
            });
        }
        let (bytes, path) = (read(path).await?, whole_path(path));
        let (known, bytes) = {
            let (vault, name, path) = (Arc::clone(vault), name.to_owned(), path.clone());
            blocking(move || (vault.recognize_document(&bytes, &name, &path), bytes)).await
        };
        if let Some(known) = known? {
            drop(bytes);
            self.reread_at_once(vault, &known.id, job).await?;
            return Ok(vault.document_as(&known.id, name)?);
        }

        let extraction = self.parse(&bytes, name, password, job).await?;
        let original = Original { bytes, password: password.map(str::to_owned) };
        let (vault, name, job) = (Arc::clone(vault), name.to_owned(), job.clone());
        blocking(move || {
            let content = content::of(extraction, &original.bytes)?;
            content.warnings.iter().for_each(|warning| job.notice(format!("{name}: {warning}")));
            Ok(vault.add_document(&NewDocument { name, path, original, content })?)
        })
        .await
    }

    async fn parse(
        &self,
        bytes: &[u8],
        name: &str,
        password: Option<&str>,
        job: &Job,
    ) -> Result<Extraction> {
        let mut pace = Pace::default();
        let on_page = |progress: carrel_documents::Progress| {
            let verb = if progress.ocr { "Recognizing" } else { "Opening" };
            let label = format!("{verb} page {} of {}", progress.page, progress.pages);
            job.send(
                pace.progress(label, f64::from(progress.page - 1) / f64::from(progress.pages)),
            );
        };
        Ok(job
            .unless_stopped(self.reader.extract_with_progress(bytes, name, password, on_page))
            .await??)
    }
}

async fn read(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |error: io::Error| {
        Error::failed(match error.kind() {
            io::ErrorKind::NotFound => "There is no such file. Check its name and folder".into(),
            io::ErrorKind::IsADirectory => "This is a folder. Name a file that is in it".into(),
            io::ErrorKind::PermissionDenied => "You don't have permission to read this file".into(),
            _ => format!("This file can't be read: {error}"),
        })
    };
    let file = tokio::fs::File::open(path).await.map_err(unreadable)?;
    let stated = file.metadata().await.map_err(unreadable)?.len();
    // A pipe states no size, so the reading is bounded too.
    let mut bytes = Vec::new();
    if stated <= MAX_FILE_BYTES {
        bytes.reserve(stated as usize);
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).await.map_err(unreadable)?;
    }
    if stated.max(bytes.len() as u64) > MAX_FILE_BYTES {
        return Err(DocumentError::PastLimit(Limit::FileSize).into());
    }
    Ok(bytes)
}
