//! The system's file pickers.

use std::path::PathBuf;

use carrel_core::{Error, Result};
use tauri::AppHandle;
use tauri_plugin_dialog::{DialogExt, FilePath};
use tokio::sync::oneshot;

type Picked = Option<Vec<FilePath>>;

/// Any file may be picked, since a format is told from its content.
pub async fn documents(app: &AppHandle, folder: bool) -> Vec<PathBuf> {
    let (send, picked) = unlisted(app);
    let dialog = app.dialog().file();
    if folder {
        dialog.set_title("Add a folder").pick_folders(send);
    } else {
        dialog.set_title("Add documents").pick_files(send);
    }
    picked.await.unwrap_or_default()
}

pub async fn file_to_save(app: &AppHandle, name: &str) -> Option<PathBuf> {
    let (send, picked) = unlisted(app);
    app.dialog().file().set_file_name(name).save_file(|file| send(file.map(|file| vec![file])));
    picked.await.ok()?.pop()
}

pub async fn file(app: &AppHandle, title: &str) -> Option<PathBuf> {
    let (send, picked) = unlisted(app);
    app.dialog().file().set_title(title).pick_file(|file| send(file.map(|file| vec![file])));
    picked.await.ok()?.pop()
}

/// Asks where to save `content`, and does. False if the user closes the picker.
pub async fn save(app: &AppHandle, name: &str, content: impl AsRef<[u8]>) -> Result<bool> {
    let Some(path) = file_to_save(app, name).await else { return Ok(false) };
    let written = tokio::fs::write(path, content).await;
    written
        .map(|()| true)
        .map_err(|error| Error::failed(format!("The file can't be saved: {error}")))
}

pub async fn folder_to_watch(app: &AppHandle) -> Option<PathBuf> {
    let (send, picked) = unlisted(app);
    let dialog = app.dialog().file().set_title("Watch a folder");
    dialog.pick_folder(|folder| send(folder.map(|folder| vec![folder])));
    picked.await.ok()?.pop()
}

/// A picker's callback, which keeps the choice off the list of recent files, and the choice.
fn unlisted(
    app: &AppHandle,
) -> (impl FnOnce(Picked) + Send + use<>, oneshot::Receiver<Vec<PathBuf>>) {
    let ((sender, picked), app) = (oneshot::channel(), app.clone());
    let send = move |files: Picked| {
        let paths = paths(files.into_iter().flatten());
        forget_as_recent(&app, paths.clone());
        sender.send(paths).ok();
    };
    (send, picked)
}

pub async fn model(app: &AppHandle, folder: bool) -> Option<PathBuf> {
    let (sender, picked) = oneshot::channel();
    let send = move |file: Option<FilePath>| drop(sender.send(paths(file).pop()));
    let dialog = app.dialog().file();
    if folder {
        dialog.set_title("Choose a model folder").pick_folder(send);
    } else {
        dialog
            .set_title("Choose a model file")
            .add_filter("GGUF models", &["gguf"])
            .pick_file(send);
    }
    picked.await.ok().flatten()
}

fn paths(files: impl IntoIterator<Item = FilePath>) -> Vec<PathBuf> {
    files.into_iter().filter_map(|file| file.into_path().ok()).collect()
}

/// GTK's picker adds each file to the desktop's list of recent files, which it writes in the
/// clear a moment later. Its switch for that would wipe the whole list, other programs' too.
#[cfg(target_os = "linux")]
fn forget_as_recent(app: &AppHandle, paths: Vec<PathBuf>) {
    use gtk::prelude::*;
    let forget = move || {
        let Some(recent) = gtk::RecentManager::default() else { return };
        for path in paths {
            recent.remove_item(&gtk::gio::File::for_path(path).uri()).ok();
        }
    };
    app.run_on_main_thread(forget).ok();
}

#[cfg(not(target_os = "linux"))]
fn forget_as_recent(_: &AppHandle, _: Vec<PathBuf>) {}
