//! What the tick boxes, lists and text fields of an OpenDocument form show.

use std::collections::HashMap;

use crate::flow::{look, xml::Element};

/// Controls are listed apart from the shapes that place them, which name them by id.
pub(super) fn controls(content: &Element) -> HashMap<&str, &Element> {
    let mut forms = content.all("form");
    let mut controls = HashMap::new();
    while let Some(form) = forms.pop() {
        for control in form.children() {
            match control.attribute("id") {
                _ if control.name == "form" => forms.push(control),
                Some(id) => drop(controls.insert(id, control)),
                None => {}
            }
        }
    }
    controls
}

pub(super) fn control(control: &Element) -> String {
    let property = |names: &[&str]| names.iter().find_map(|name| control.attribute(name));
    let label = property(&["label"]).unwrap_or_default();
    match &*control.name {
        "checkbox" => {
            look::tick(property(&["current-state", "state"]) == Some("checked")).to_owned() + label
        }
        "radio" => {
            look::tick(property(&["current-selected", "selected"]) == Some("true")).to_owned()
                + label
        }
        "listbox" => {
            let marked = |flag: &str| {
                let options = control.children().filter(|it| it.attribute(flag) == Some("true"));
                Vec::from_iter(options.filter_map(|option| option.attribute("label")))
            };
            let chosen = Some(marked("current-selected")).filter(|chosen| !chosen.is_empty());
            chosen.unwrap_or_else(|| marked("selected")).join(", ")
        }
        "password" | "hidden" => String::new(),
        _ => property(&["current-value", "value"]).unwrap_or(label).to_owned(),
    }
}

/// A field of a Word form, as LibreOffice keeps it.
pub(super) fn fieldmark(mark: &Element) -> Option<&str> {
    let values = |name: &'static str| {
        let parameters = mark.children().filter(move |it| it.attribute("name") == Some(name));
        parameters.filter_map(|parameter| parameter.attribute("value"))
    };
    match mark.attribute("type")?.rsplit('.').next()? {
        "FORMCHECKBOX" => Some(look::tick(values("Checkbox_Checked").next() == Some("true"))),
        "FORMDROPDOWN" => {
            let chosen = values("Dropdown_Selected").next().map_or(Ok(0), str::parse).ok()?;
            values("Dropdown_ListEntry").nth(chosen)
        }
        _ => None,
    }
}
