//! Fields that Word draws itself: tick boxes, drop-down lists, symbols and fractions.

use super::{styles::is_on, walk::Walk};
use crate::flow::{fields, look, xml::Element};

pub(super) struct Field {
    instruction: String,
    /// The chosen entry of a drop-down list.
    entry: Option<String>,
    pub has_result: bool,
}

impl Walk<'_, '_, '_, '_> {
    pub fn start_field(&mut self, instruction: &str, form: Option<&Element>) {
        if let Some(tick_box) = form.and_then(|form| form.child("checkBox")) {
            let state = if tick_box.child("checked").is_some() { "checked" } else { "default" };
            self.write(look::tick(is_on(tick_box, &[state])), self.look.as_mark());
        }
        let entry = form.and_then(|form| chosen(form.child("ddList")?));
        if self.outline.affords(entry.map_or(0, str::len)) {
            let entry = entry.map(str::to_owned);
            self.fields.push(Field { instruction: String::new(), entry, has_result: false });
            self.instruct(instruction);
        }
    }

    pub fn instruct(&mut self, more: &str) {
        if let Some(field) = self.fields.last_mut()
            && self.outline.affords(more.len())
        {
            field.instruction.push_str(more);
        }
    }

    pub fn end_field(&mut self) {
        let field = self.fields.pop().filter(|field| !field.has_result);
        if let Some(shown) =
            field.and_then(|it| it.entry.or_else(|| fields::drawn(&it.instruction)))
        {
            self.outline.run_apart(&shown, &self.look);
        }
    }
}

fn chosen(list: &Element) -> Option<&str> {
    let index = ["result", "default"].iter().find_map(|name| list.child(name)?.number("val"));
    list.all("listEntry").get(index.unwrap_or(0))?.attribute("val")
}
