//! The commands about the machine and the desktop.

use carrel_core::{Connection, Error, Preferences, Result, Status};
use specta::specta;
use tauri::{AppHandle, State, Url, command};

use super::Core;
use crate::window::{Jobs, Presence, zoom};

#[command]
#[specta]
pub async fn stop(jobs: State<'_, Jobs>, job: u32) -> Result<()> {
    jobs.stop(job);
    Ok(())
}

#[command]
#[specta]
pub async fn status(core: Core<'_>) -> Result<Status> {
    Ok(core.runtime.status())
}

#[command]
#[specta]
pub async fn get_preferences(core: Core<'_>) -> Result<Preferences> {
    Ok(core.runtime.home.preferences())
}

#[command]
#[specta]
pub async fn set_preferences(
    app: AppHandle,
    core: Core<'_>,
    preferences: Preferences,
) -> Result<()> {
    core.runtime.set_preferences(preferences)?;
    zoom(&app);
    Ok(())
}

#[command]
#[specta]
pub async fn override_governor(core: Core<'_>, overridden: bool) -> Result<()> {
    core.runtime.governor.set_overridden(overridden);
    Ok(())
}

/// Other schemes could start programs, and a link comes from a model or a document.
#[command]
#[specta]
pub async fn open_link(url: String) -> Result<()> {
    let url =
        Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"));
    let url = url.ok_or_else(|| Error::failed("Only web and mail links can be opened"))?;
    open::that_detached(url.as_str())
        .map_err(|error| Error::failed(format!("The link can't be opened: {error}")))
}

#[command]
#[specta]
pub async fn connections(core: Core<'_>) -> Result<Vec<Connection>> {
    core.vault.connections()
}

/// Puts off locking.
#[command]
#[specta]
pub async fn note_presence(presence: State<'_, Presence>) -> Result<()> {
    presence.note();
    Ok(())
}
