//! The desktop's portal, which knows the colour scheme and may show the file pickers.
//!
//! It looks into each caller's process, and refuses one that forbids core dumps. It looks once for
//! each connection, so the one that GTK shares is introduced before any key is in memory.

use gtk::{
    gio::{self, BusType, Cancellable, DBusCallFlags},
    glib::{BoolError, Variant},
    prelude::*,
};

const PATIENCE_MILLISECONDS: i32 = 3000;
const PREFERS_DARK: u32 = 1;

pub fn start_gtk() -> Result<(), BoolError> {
    let scheme = carrel_worker::while_inspectable(|| gtk::init().map(|()| colour_scheme()))?;
    // Tauri asks on a connection of its own, and is refused. It does hear of later changes.
    if let Some((scheme, settings)) = scheme.zip(gtk::Settings::default()) {
        settings.set_gtk_application_prefer_dark_theme(scheme == PREFERS_DARK);
    }
    Ok(())
}

fn colour_scheme() -> Option<u32> {
    let bus = gio::bus_get_sync(BusType::Session, Cancellable::NONE).ok()?;
    // The shared connection closes with its last handle.
    std::mem::forget(bus.clone());
    let reply = bus.call_sync(
        Some("org.freedesktop.portal.Desktop"),
        "/org/freedesktop/portal/desktop",
        "org.freedesktop.portal.Settings",
        "Read",
        Some(&("org.freedesktop.appearance", "color-scheme").to_variant()),
        None,
        DBusCallFlags::NONE,
        PATIENCE_MILLISECONDS,
        Cancellable::NONE,
    );
    let (value,) = reply.ok()?.get::<(Variant,)>()?;
    value.as_variant()?.get()
}
