//! The worker's side: one request, answered under a cap on memory.

use std::{
    io,
    process::ExitCode,
    sync::{Arc, Mutex, PoisonError, mpsc},
};

use carrel_worker::{Frame, Outbox};

use crate::{
    Extraction,
    extract::{self, Reading},
    ocr::{self, Ocr},
    protocol::{Reply, Request},
};

/// The `main` of the worker's executable.
pub fn serve() -> ExitCode {
    match answer_one_request() {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}

#[derive(Clone)]
struct Replies(Arc<Mutex<Outbox>>);

impl Replies {
    fn send(&self, reply: &Reply, bytes: &[u8]) -> io::Result<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).send(reply, bytes)
    }
}

fn answer_one_request() -> io::Result<()> {
    let (sender, requests) = mpsc::channel();
    let outbox = carrel_worker::connect(move |frame: Frame<Request>| drop(sender.send(frame)))?;
    let replies = Replies(Arc::new(Mutex::new(outbox)));
    memory::watch(replies.clone())?;

    let Frame { message, bytes } = requests.recv().map_err(io::Error::other)?;
    match message {
        Request::Extract { file_name, password } => {
            // If the app has gone, the pipe's own thread ends this process.
            let report = |progress| drop(replies.send(&Reply::Progress(progress), &[]));
            let reading = Reading::new(&ocr::System::default(), &report).extract(
                bytes,
                &file_name,
                password.as_deref(),
            );
            match reading {
                Ok(Extraction { format, pages, warnings, lacked_ocr }) => {
                    for page in pages {
                        let mut bytes =
                            postcard::to_stdvec(&page.structure).map_err(io::Error::other)?;
                        bytes.extend(page.layout.to_bytes());
                        replies.send(&Reply::Page(page), &bytes)?;
                    }
                    replies.send(&Reply::Extracted { format, warnings, lacked_ocr }, &[])
                }
                Err(error) => replies.send(&Reply::Failed(error), &[]),
            }
        }
        Request::HasOcr => replies.send(&Reply::Can(ocr::System::default().is_installed()), &[]),
        Request::CanList(folder) => replies.send(&Reply::Can(folder.read_dir().is_ok()), &[]),
        Request::Render { password, page, width } => {
            match extract::render(bytes, password.as_deref(), page, width) {
                Ok(png) => replies.send(&Reply::Rendered, &png),
                Err(error) => replies.send(&Reply::Failed(error), &[]),
            }
        }
    }
}

/// The cap is polled, because macOS doesn't enforce `setrlimit` on memory, and because a failed
/// allocation could not say which limit it met.
mod memory {
    use std::{io, thread, time::Duration};

    use super::{Replies, Reply};
    use crate::{DocumentError, Limit, limits::MAX_MEMORY_BYTES};

    pub fn watch(replies: Replies) -> io::Result<()> {
        // On Linux a process starts with its parent's peak.
        let cap = MAX_MEMORY_BYTES.max(peak_bytes());
        let watch = move || {
            while peak_bytes() <= cap {
                thread::sleep(Duration::from_millis(50));
            }
            replies.send(&Reply::Failed(DocumentError::PastLimit(Limit::Memory)), &[]).ok();
            std::process::exit(1);
        };
        thread::Builder::new().name("memory".into()).spawn(watch).map(drop)
    }

    #[cfg(windows)]
    #[allow(unsafe_code)]
    fn peak_bytes() -> u64 {
        use windows::Win32::System::{ProcessStatus as status, Threading::GetCurrentProcess};
        let mut counters = status::PROCESS_MEMORY_COUNTERS::default();
        let size = size_of_val(&counters) as u32;
        // SAFETY: the pointer is to counters of that size, which stay zeros if the call fails.
        unsafe { status::GetProcessMemoryInfo(GetCurrentProcess(), &mut counters, size) }.ok();
        counters.PeakPagefileUsage as u64
    }

    #[cfg(unix)]
    #[allow(unsafe_code)]
    fn peak_bytes() -> u64 {
        let mut usage = std::mem::MaybeUninit::<libc::rusage>::zeroed();
        // SAFETY: the pointer is to an `rusage`, which is valid as zeros even if the call fails.
        let usage = unsafe {
            libc::getrusage(libc::RUSAGE_SELF, usage.as_mut_ptr());
            usage.assume_init()
        };
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        u64::try_from(usage.ru_maxrss).unwrap_or(0) * unit
    }
}
