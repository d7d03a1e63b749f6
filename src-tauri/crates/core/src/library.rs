//! Bringing files in, and taking them out again.

use std::{io, path::Path, sync::Arc};

use carrel_documents::{DocumentError, Extraction, Limit, MAX_FILE_BYTES, Page};
use carrel_vault::{DocumentRow, NewDocument, Original, PageRow, Passage, Vault};
use tokio::io::AsyncReadExt;

use crate::{
    Carrel, Document, Error, Extracted, ExtractedPage, Job, Result, carrel::blocking, job::Pace,
    text::Cutter,
};

impl Carrel {
    /// Reads, stores and indexes a file, unless the vault already holds its content. A
    /// folder goes through [`Carrel::files_in`] first.
    pub async fn add_document(
        &self,
        path: &Path,
        password: Option<&str>,
        job: &Job,
    ) -> Result<Document> {
        let name = file_name(path);
        let _stop_on_lock = self.stop_on_lock(job);
        let added = self.add(&self.vault()?, path, &name, password, job).await;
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
        let page = |Page { number, label, text, source, .. }| ExtractedPage {
            page: number,
            label,
            text,
            source,
        };
        Ok(Extracted { pages: pages.into_iter().map(page).collect(), warnings })
    }

    /// Newest first.
    pub fn documents(&self) -> Result<Vec<Document>> {
        Ok(self.vault()?.documents()?.into_iter().map(Document::from).collect())
    }

    pub async fn remove_document(&self, id: &str) -> Result<()> {
        let (vault, id) = (self.vault()?, id.to_owned());
        Ok(blocking(move || vault.remove_document(&id)).await?)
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
        let bytes = read(path).await?;
        let (known, bytes) = {
            let (vault, name) = (Arc::clone(vault), name.to_owned());
            blocking(move || (vault.recognize_document(&bytes, &name), bytes)).await
        };
        if let Some(known) = known? {
            return Ok(known);
        }

        let Extraction { format, pages, warnings } =
            self.parse(&bytes, name, password, job).await?;
        if pages.iter().all(|page| page.text.is_empty()) {
            return Err(Error::failed(
                warnings.first().map_or("This file holds no text", String::as_str),
            ));
        }
        warnings.iter().for_each(|warning| job.notice(format!("{name}: {warning}")));

        let original = Original { bytes, password: password.map(str::to_owned) };
        let (vault, name, format) = (Arc::clone(vault), name.to_owned(), format.name().to_owned());
        let stored = blocking(move || {
            let mut cutter = Cutter::default();
            let pages = pages.into_iter().map(|page| with_passages(page, &mut cutter)).collect();
            vault.add_document(&NewDocument { name, format, original, pages, warnings })
        });
        Ok(stored.await?)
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

impl From<DocumentRow> for Document {
    fn from(row: DocumentRow) -> Self {
        let DocumentRow {
            id, name, format, bytes, pages, ocr, blank, unreadable, warnings, ..
        } = row;
        let pages_read = pages - (blank.len() + unreadable.len()) as u32;
        Self { id, file: name, format, pages, pages_read, ocr, blank, unreadable, warnings, bytes }
    }
}

fn with_passages(page: Page, cutter: &mut Cutter) -> (PageRow, Vec<Passage>) {
    let passages = cutter.page(&page.text, &page.furniture());
    let Page { number, label, text, source, layout } = page;
    (
        PageRow { number, source: source.name().into(), label, text, layout: layout.to_bytes() },
        passages,
    )
}

/// The name that a file goes by in the vault and in messages.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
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
