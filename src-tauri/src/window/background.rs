//! What runs for as long as the window is open.

use std::time::Duration;

use carrel_core::{Carrel, Result};
use tauri::{AppHandle, Emitter, Manager, WebviewWindow};
use tokio::time::sleep;

use super::{Jobs, Presence};

/// Pages can go by faster than they are worth showing.
const BETWEEN_EVENTS: Duration = Duration::from_millis(100);

pub async fn work(app: AppHandle) {
    let core = app.state::<Carrel>();
    let tell = || {
        app.emit("imports", ()).ok();
        sleep(BETWEEN_EVENTS)
    };
    tokio::join!(
        core.govern(None),
        core.follow_imports(tell),
        core.work_imports(),
        core.keep_indexing()
    );
}

/// A task of its own, because asking about a window waits for the main thread.
pub async fn rest_when_idle(app: AppHandle) {
    let is_hidden = |window: &WebviewWindow| {
        window.is_minimized().unwrap_or(false) || !window.is_visible().unwrap_or(true)
    };
    loop {
        sleep(Duration::from_secs(3)).await;
        let core = app.state::<Carrel>();
        core.hibernate_if_idle(app.webview_windows().values().all(is_hidden));
        // These fail while the vault is locked or busy, and are tried again.
        core.delete_discarded_chats(false).await.ok();
        lock_if_left_alone(&app).await.ok();
    }
}

/// A job that is running is let finish, since locking would stop it.
async fn lock_if_left_alone(app: &AppHandle) -> Result<()> {
    let core = app.state::<Carrel>();
    let patience = Duration::from_secs(core.settings()?.lock_seconds);
    if !patience.is_zero()
        && app.state::<Presence>().away_for() >= patience
        && app.state::<Jobs>().is_idle()
    {
        core.lock_vault().await?;
        // A new page is the one sure way to leave no chat, draft or picture in the webview.
        app.webview_windows().values().for_each(|window| drop(window.reload()));
    }
    Ok(())
}
