//! The desktop window.

mod background;
mod commands;
#[cfg(windows)]
mod console;
mod instance;
mod jobs;
mod menus;
mod offers;
mod picker;
#[cfg(target_os = "linux")]
mod portal;
mod presence;

use std::{path::PathBuf, time::Duration};

use carrel_core::{Carrel, Error, Result};
use jobs::{Jobs, Task};
use offers::{Offers, Origin};
use presence::Presence;
use tauri::{
    App, AppHandle, DragDropEvent, Emitter, Manager, RunEvent, Url, WebviewWindow,
    WebviewWindowBuilder, Window, WindowEvent,
};

use tauri_plugin_window_state::StateFlags;

/// How long quitting waits for a document that is being stored.
const LAST_WRITE: Duration = Duration::from_secs(5);

pub fn run(carrel: Carrel, files: Vec<PathBuf>) -> Result<()> {
    #[cfg(windows)]
    console::close_if_unshared();
    // Tauri would panic.
    #[cfg(target_os = "linux")]
    if portal::start_gtk().is_err() {
        return Err(Error::failed(
            "There is no display that the window can use. `carrel --help` lists the commands that need none",
        ));
    }
    let Some(first) = instance::claim(carrel.runtime.home.made()?, &files)? else { return Ok(()) };
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(
            tauri_plugin_window_state::Builder::new()
                .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
                .build(),
        )
        .menu(menus::build)
        .on_menu_event(menus::on_choice)
        .manage(carrel)
        .manage(Jobs::default())
        .manage(Presence::new())
        .manage(Offers::default())
        .invoke_handler(commands::all().invoke_handler())
        .on_window_event(on_window_event)
        .setup(|app| {
            let handle = app.handle().clone();

            offers::offer(&handle, files, Origin::Desktop);
            first.listen(move |files| open_files(&handle, files));
            tauri::async_runtime::spawn(background::rest_when_idle(app.handle().clone()));
            Ok(open_window(app)?)
        })
        .build(tauri::generate_context!())
        .map_err(|error| Error::failed(format!("The window can't be opened: {error}")))?;

    let mut imports = tauri::async_runtime::spawn(background::work(app.handle().clone()));
    app.run(move |app, event| match event {
        #[cfg(target_os = "macos")]
        RunEvent::Opened { urls } => {
            open_files(app, urls.iter().flat_map(Url::to_file_path).collect())
        }
        RunEvent::Exit => {
            // A file that is being read goes back to waiting. Else the next start would blame it.
            imports.abort();
            let last_writes = async {
                (&mut imports).await.ok();
                app.state::<Carrel>().vault.delete_discarded(true).await
            };
            tauri::async_runtime::block_on(async {
                tokio::time::timeout(LAST_WRITE, last_writes).await.ok()
            });
            carrel_worker::exit_now(0);
        }
        _ => {}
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
    zoom(app.handle());
    Ok(())
}

/// Asking about a window waits for the main thread, which waits for the runtime when the app quits.
/// So the question must not hold one of the runtime's threads: there may be only one.
async fn all_windows(app: &AppHandle, holds: fn(&WebviewWindow) -> bool) -> bool {
    let windows = app.webview_windows();
    tokio::task::spawn_blocking(move || windows.values().all(holds)).await.unwrap_or(false)
}

fn zoom(app: &AppHandle) {
    let percent =
        app.state::<Carrel>().runtime.home.preferences().layout.zoom_percent.clamp(50, 300);
    app.webview_windows()
        .values()
        .for_each(|window| drop(window.set_zoom(f64::from(percent) / 100.0)));
}

/// For "Open with", and a second start.
fn open_files(app: &AppHandle, files: Vec<PathBuf>) {
    offers::offer(app, files, Origin::Desktop);
    for window in app.webview_windows().values() {
        window.unminimize().and_then(|()| window.set_focus()).ok();
    }
}

fn on_window_event(window: &Window, event: &WindowEvent) {
    let WindowEvent::DragDrop(event) = event else { return };
    let hovering = match event {
        DragDropEvent::Enter { paths, .. } => !paths.is_empty(),
        DragDropEvent::Drop { paths, .. } => {
            offers::offer(window.app_handle(), paths.clone(), Origin::Window);
            false
        }
        DragDropEvent::Leave => false,
        _ => return,
    };
    window.emit("dragging", hovering).ok();
}
