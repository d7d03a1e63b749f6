//! What runs for as long as the window is open.

use std::time::Duration;

use carrel_core::Carrel;
use tauri::{AppHandle, Emitter, Manager, WebviewWindow};
use tokio::time::sleep;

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
        app.state::<Carrel>().hibernate_if_idle(app.webview_windows().values().all(is_hidden));
    }
}
