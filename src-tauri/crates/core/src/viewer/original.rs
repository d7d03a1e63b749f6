//! Keeping a file decrypted while the user scrolls through it.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use carrel_error::Result;
use carrel_job::{Job, blocking};
use carrel_vault::Original;
use tokio::sync::Mutex;
use tokio_util::sync::DropGuard;

use crate::access::Access;

/// Well below the time after which the app hibernates, so that the file has gone by then.
const KEPT_FOR: Duration = Duration::from_secs(20);

/// The file that a page was last drawn from. A task owns it, and lets go after [`KEPT_FOR`], when
/// the vault is locked, or when the next page is drawn.
#[derive(Debug, Default)]
pub(crate) struct LastOriginal(Mutex<Option<Kept>>);

#[derive(Debug)]
struct Kept {
    document: String,
    original: Weak<Original>,
    _ends_task: DropGuard,
}

impl LastOriginal {
    pub async fn get(&self, access: &Access, document: &str) -> Result<Arc<Original>> {
        // Held while decrypting, so that pages that are asked for together share the work.
        let mut last = self.0.lock().await;
        let keeping = Job::silent();
        let stop_on_lock = access.stop_on_lock(&keeping);
        let (vault, id) = (access.vault()?, document.to_owned());

        let kept = last.take().filter(|kept| kept.document == document);
        let original = match kept.as_ref().and_then(|kept| kept.original.upgrade()) {
            Some(original) => original,
            None => Arc::new(blocking(move || vault.original(&id)).await?),
        };
        *last = Some(Kept {
            document: document.to_owned(),
            original: Arc::downgrade(&original),
            _ends_task: keeping.stop.clone().drop_guard(),
        });
        let owned = (Arc::clone(&original), stop_on_lock);
        tokio::spawn(async move {
            keeping.stop.run_until_cancelled(tokio::time::sleep(KEPT_FOR)).await;
            drop(owned);
        });
        Ok(original)
    }
}
