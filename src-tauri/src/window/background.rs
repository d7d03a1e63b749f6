//! What runs for as long as the window is open.

use std::time::Duration;

use carrel_core::{Carrel, Result};
use tauri::{AppHandle, Emitter, Manager, WebviewWindow};
use tokio::time::sleep;

use super::{Jobs, Presence, all_windows};

/// Pages can go by faster than they are worth showing.
const BETWEEN_EVENTS: Duration = Duration::from_millis(100);
const TICK: Duration = Duration::from_secs(3);

pub async fn work(app: AppHandle) {
    let core = app.state::<Carrel>();
    let tell = || {
        app.emit("imports", ()).ok();
        sleep(BETWEEN_EVENTS)
    };
    tokio::join!(
        core.runtime.govern(None),
        core.imports.follow(tell),
        core.imports.work(),
        core.library.keep_rereading(),
        core.search.keep_indexing(),
        delete_when_due(&core)
    );
}

async fn delete_when_due(core: &Carrel) {
    loop {
        sleep(TICK).await;
        // This fails while the vault is locked or busy, and is tried again.
        core.vault.delete_discarded(false).await.ok();
    }
}

pub async fn rest_when_idle(app: AppHandle) {
    let is_hidden = |window: &WebviewWindow| {
        window.is_minimized().unwrap_or(false) || !window.is_visible().unwrap_or(true)
    };
    loop {
        sleep(TICK).await;
        let hidden = all_windows(&app, is_hidden).await;
        app.state::<Carrel>().vault.hibernate_if_idle(hidden);
        // This fails while the vault is locked.
        lock_if_left_alone(&app).await.ok();
    }
}

/// A job that is running is let finish, since locking would stop it.
async fn lock_if_left_alone(app: &AppHandle) -> Result<()> {
    let core = app.state::<Carrel>();
    let patience = Duration::from_secs(core.vault.settings()?.lock_seconds);
    if !patience.is_zero()
        && app.state::<Presence>().away_for() >= patience
        && app.state::<Jobs>().is_idle()
    {
        app.emit("locking", ()).ok();
        let locked = core.vault.lock().await;
        // A new page is the one sure way to leave no chat, draft or picture in the webview.
        app.webview_windows().values().for_each(|window| drop(window.reload()));
        locked?;
    }
    Ok(())
}
