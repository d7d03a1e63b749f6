//! The desktop window.

mod commands;
mod jobs;
mod offers;
mod picker;

use std::{path::PathBuf, time::Duration};

use carrel_core::{Carrel, Error, Result};
use jobs::Jobs;
use offers::Offers;
use tauri::{
    App, AppHandle, DragDropEvent, Emitter, Manager, Url, WebviewWindowBuilder, Window, WindowEvent,
};

pub fn run(carrel: Carrel, files: Vec<PathBuf>) -> Result<()> {
    // The toolkit would panic.
    if cfg!(target_os = "linux")
        && ["DISPLAY", "WAYLAND_DISPLAY"].iter().all(|name| std::env::var_os(name).is_none())
    {
        return Err(Error::failed(
            "There is no display for the window. `carrel --help` lists the commands that need none",
        ));
    }
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(carrel)
        .manage(Jobs::default())
        .manage(Offers::default())
        .invoke_handler(commands::handler())
        .on_window_event(on_window_event)
        .setup(|app| {
            offers::offer(app.handle(), files);
            tauri::async_runtime::spawn(hibernate_when_idle(app.handle().clone()));
            Ok(open_window(app)?)
        })
        .run(tauri::generate_context!())
        .map_err(|error| Error::failed(format!("The window can't be opened: {error}")))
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

async fn hibernate_when_idle(app: AppHandle) {
    loop {
        tokio::time::sleep(Duration::from_secs(3)).await;
        let is_hidden = |window: &tauri::WebviewWindow| {
            window.is_minimized().unwrap_or(false) || !window.is_visible().unwrap_or(true)
        };
        app.state::<Carrel>().hibernate_if_idle(app.webview_windows().values().all(is_hidden));
    }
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
