//! The native menus. The UI makes its shortcuts and its palette from the same list, and acts on all.

use serde::Deserialize;
use tauri::{
    AppHandle, Emitter, Wry,
    menu::{Menu, MenuEvent, MenuItem, SubmenuBuilder},
};

const MENUS: &str = include_str!("../../../ui/src/app/menus.json");
const ON_A_MAC: bool = cfg!(target_os = "macos");

#[derive(Deserialize)]
struct Listed {
    name: String,
    groups: Vec<Vec<Action>>,
}

#[derive(Deserialize)]
struct Action {
    id: String,
    label: String,
    keys: Option<String>,
}

pub fn build(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let menu = Menu::new(app)?;
    for Listed { name, groups } in serde_json::from_str::<Vec<Listed>>(MENUS)? {
        let mut submenu = SubmenuBuilder::new(app, &name);
        for (index, group) in groups.into_iter().enumerate() {
            if index > 0 {
                submenu = submenu.separator();
            }
            for Action { id, label, keys } in group {
                submenu = submenu.item(&MenuItem::with_id(app, id, label, true, keys)?);
            }
        }
        if name == "File" && !ON_A_MAC {
            submenu = submenu.item(&MenuItem::with_id(app, "quit", "Quit", true, Some("Ctrl+Q"))?);
        }
        menu.append(&submenu.build()?)?;
    }
    // Only there do the clipboard's keys depend on a menu.
    if ON_A_MAC {
        let submenu = |name| SubmenuBuilder::new(app, name);
        let own = submenu("Carrel")
            .about(None)
            .separator()
            .hide()
            .hide_others()
            .show_all()
            .separator()
            .quit();
        let edit = submenu("Edit").undo().redo().separator().cut().copy().paste().select_all();
        menu.prepend(&own.build()?)?;
        menu.insert(&edit.build()?, 2)?;
        menu.append(&submenu("Window").minimize().maximize().fullscreen().close_window().build()?)?;
    }
    Ok(menu)
}

pub fn on_choice(app: &AppHandle, event: MenuEvent) {
    match event.id().as_ref() {
        "quit" => app.exit(0),
        id => drop(app.emit("menu", id)),
    }
}
