//! The app's side: one worker for each request, under a deadline.

use std::{path::PathBuf, time::Duration};

use carrel_worker::{Frame, Grants, Worker, WorkerError};

use crate::{
    DocumentError, Extraction, Layout, Limit, MAX_FILE_BYTES, Page, Progress, WORKER,
    limits::{BYTES_PER_DEADLINE, DEADLINE, OCR_DEADLINES},
    protocol::{Reply, Request},
};

/// Reads and draws documents. Dropping one of its futures ends the worker.
#[derive(Debug, Clone)]
pub struct Reader {
    worker_folder: PathBuf,
    deadline: Duration,
}

impl Reader {
    pub fn new(worker_folder: PathBuf) -> Self {
        Self { worker_folder, deadline: DEADLINE }
    }

    /// Changes how long the worker may go without finishing a page.
    #[must_use]
    pub fn with_deadline(self, deadline: Duration) -> Self {
        Self { deadline, ..self }
    }

    /// The content decides the format. The name only tells kinds of plain text apart.
    pub async fn extract(
        &self,
        bytes: &[u8],
        file_name: &str,
        password: Option<&str>,
    ) -> Result<Extraction, DocumentError> {
        self.extract_with_progress(bytes, file_name, password, |_| ()).await
    }

    /// Reports each page of a PDF or picture. Other formats are read in one step.
    pub async fn extract_with_progress(
        &self,
        bytes: &[u8],
        file_name: &str,
        password: Option<&str>,
        mut on_progress: impl FnMut(Progress),
    ) -> Result<Extraction, DocumentError> {
        let password = password.map(str::to_owned);
        let request = Request::Extract { file_name: file_name.to_owned(), password };
        let mut job = self.start(&request, bytes).await?;
        let mut pages = Vec::new();
        let mut deadlines = 1;
        loop {
            let Frame { message, bytes } = job.next(deadlines).await?;
            match message {
                Reply::Progress(progress) => {
                    deadlines = if progress.ocr { OCR_DEADLINES } else { 1 };
                    on_progress(progress);
                }
                Reply::Page(page) => {
                    let (structure, rest) =
                        postcard::take_from_bytes(&bytes).map_err(|_| out_of_step())?;
                    let layout = Layout::from_bytes(rest).ok_or_else(out_of_step)?;
                    pages.push(Page { layout, structure, ..page });
                }
                Reply::Extracted { format, warnings, lacked_ocr } => {
                    return Ok(Extraction { format, pages, warnings, lacked_ocr });
                }
                Reply::Failed(error) => return Err(error),
                Reply::Rendered | Reply::Can(_) => return Err(out_of_step()),
            }
        }
    }

    /// A PNG of `page` (from 1) on white, `width` pixels wide unless that would be enormous.
    pub async fn render(
        &self,
        bytes: &[u8],
        password: Option<&str>,
        page: u32,
        width: u32,
    ) -> Result<Vec<u8>, DocumentError> {
        let request = Request::Render { password: password.map(str::to_owned), page, width };
        let reply = self.start(&request, bytes).await?.next(1).await?;
        match reply.message {
            Reply::Rendered => Ok(reply.bytes),
            Reply::Failed(error) => Err(error),
            _ => Err(out_of_step()),
        }
    }

    /// Whether a scan could be read now. A worker is asked, since its sandbox has the last word.
    pub async fn has_ocr(&self) -> bool {
        let reply = async { self.start(&Request::HasOcr, &[]).await?.next(1).await };
        matches!(reply.await, Ok(Frame { message: Reply::Can(true), .. }))
    }

    /// Whether a worker can look into a folder that it was not granted.
    pub async fn can_list(&self, folder: &std::path::Path) -> Result<bool, DocumentError> {
        match self.start(&Request::CanList(folder.into()), &[]).await?.next(1).await?.message {
            Reply::Can(can) => Ok(can),
            _ => Err(out_of_step()),
        }
    }

    async fn start(&self, request: &Request, bytes: &[u8]) -> Result<Job, DocumentError> {
        Limit::FileSize.check(bytes.len() as u64 <= MAX_FILE_BYTES)?;
        let deadline = self.deadline * (1 + bytes.len() / BYTES_PER_DEADLINE) as u32;
        let mut worker = Worker::spawn(
            &self.worker_folder,
            WORKER,
            &Grants { paths: crate::ocr::files(), ..Grants::default() },
        )?;
        within(deadline, worker.send(request, bytes)).await?;
        Ok(Job { worker, deadline })
    }
}

struct Job {
    worker: Worker<Request, Reply>,
    deadline: Duration,
}

impl Job {
    async fn next(&mut self, deadlines: u32) -> Result<Frame<Reply>, DocumentError> {
        within(self.deadline * deadlines, self.worker.receive()).await
    }
}

async fn within<T>(
    deadline: Duration,
    step: impl Future<Output = Result<T, WorkerError>>,
) -> Result<T, DocumentError> {
    let finished = tokio::time::timeout(deadline, step).await.map_err(|_| {
        tracing::warn!("the document worker passed its deadline");
        DocumentError::TimedOut { seconds: deadline.as_secs() }
    })?;
    Ok(finished?)
}

fn out_of_step() -> DocumentError {
    DocumentError::WorkerMissing(format!("{WORKER} is from another version. Reinstall Carrel"))
}

impl From<WorkerError> for DocumentError {
    fn from(error: WorkerError) -> Self {
        match error {
            WorkerError::Ended(how) => Self::WorkerEnded(how),
            other => Self::WorkerMissing(other.to_string()),
        }
    }
}
