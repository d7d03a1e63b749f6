//! The desktop window.

mod background;
mod commands;
mod jobs;
mod offers;
mod picker;

use std::{path::PathBuf, time::Duration};

use carrel_core::{Carrel, Error, Result};
use jobs::Jobs;
use offers::Offers;
use tauri::{
    App, DragDropEvent, Emitter, Manager, RunEvent, Url, WebviewWindowBuilder, Window, WindowEvent,
};

/// How long quitting waits for a document that is being stored.
const LAST_WRITE: Duration = Duration::from_secs(5);

pub fn run(carrel: Carrel, files: Vec<PathBuf>) -> Result<()> {
    // Tauri would panic.
    #[cfg(target_os = "linux")]
    if gtk::init().is_err() {
        return Err(Error::failed(
            "There is no display that the window can use. `carrel --help` lists the commands that need none",
        ));
    }
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(carrel)
        .manage(Jobs::default())
        .manage(Offers::default())
        .invoke_handler(commands::handler())
        .on_window_event(on_window_event)
        .setup(|app| {
            offers::offer(app.handle(), files);
            tauri::async_runtime::spawn(background::rest_when_idle(app.handle().clone()));
            Ok(open_window(app)?)
        })
        .build(tauri::generate_context!())
        .map_err(|error| Error::failed(format!("The window can't be opened: {error}")))?;

    let mut imports = tauri::async_runtime::spawn(background::work(app.handle().clone()));
    app.run(move |_, event| {
        // A file that is being read goes back to waiting. Else the next start would blame it.
        if let RunEvent::Exit = event {
            imports.abort();
            tauri::async_runtime::block_on(async {
                tokio::time::timeout(LAST_WRITE, &mut imports).await.ok()
            });
            carrel_worker::exit_now(0);
        }
    });
    Ok(())
}

fn open_window(app: &App) -> tauri::Result<()> {
    // The CSP stops requests, but not the page itself being sent elsewhere.
    let is_own = |url: &Url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost");
    // WebDriver can't attach to an incognito webview: its context allows no automation.
    let driven = std::env::var("TAURI_WEBVIEW_AUTOMATION").as_deref() == Ok("true");
    for config in &app.config().app.windows {
        let window = WebviewWindowBuilder::from_config(app, config)?;
        window.incognito(config.incognito && !driven).on_navigation(is_own).build()?;
    }
    Ok(())
}

fn on_window_event(window: &Window, event: &WindowEvent) {
    let WindowEvent::DragDrop(event) = event else { return };
    let hovering = match event {
        DragDropEvent::Enter { paths, .. } => !paths.is_empty(),
        DragDropEvent::Drop { paths, .. } => {
            offers::offer(window.app_handle(), paths.clone());
            false
        }
        DragDropEvent::Leave => false,
        _ => return,
    };
    window.emit("dragging", hovering).ok();
}
