//! Tracked changes. They are listed before the text, which holds only marks for their places.

use std::collections::HashMap;

use super::walk::Walk;
use crate::flow::{
    look::Look,
    xml::{Element, Node},
};

/// Each insertion and deletion by its id, until its place is met.
pub(super) fn listed(content: &Element) -> HashMap<&str, &Element> {
    let regions = content.all("changed-region").into_iter();
    regions.filter_map(|it| Some((it.attribute("id")?, it.children().next()?))).collect()
}

impl<'a> Walk<'a, '_, '_, '_> {
    /// `change` stands for a deletion, and `change-start` and `change-end` stand around other text.
    pub fn change(&mut self, mark: &Element) {
        if mark.name == "change-end" {
            self.deleter = None;
            return self.outline.set_inserter(None);
        }
        let id = mark.attribute("change-id").unwrap_or_default();
        let Some(change) = self.changes.remove(id) else { return };
        let author = change.at(&["change-info", "creator"]).map(Element::text).unwrap_or_default();
        match (&*change.name, &*mark.name) {
            ("insertion", "change-start") => self.outline.set_inserter(Some(&author)),
            ("deletion", "change-start") => self.deleter = Some(author),
            ("deletion", _) => self.deletion(change, self.look, &author),
            _ => {}
        }
    }

    fn deletion(&mut self, element: &'a Element, outer: Look, author: &str) {
        let look = self.look_of(element).inside(outer);
        for node in &element.nodes {
            match node {
                Node::Text(text) => self.outline.deleted(text, &look, author),
                Node::Element(child) => match &*child.name {
                    "change-info" | "annotation" | "binary-data" => {}
                    "s" | "tab" | "line-break" => self.outline.deleted(" ", &look, author),
                    name => {
                        self.deletion(child, look, author);
                        if matches!(name, "p" | "h") {
                            self.outline.deleted("\n", &look, author);
                        }
                    }
                },
            }
        }
    }
}
