//! Writes a paragraph's characters, among which some stand for fields, notes and pictures.

use std::ops::Range;

use super::{
    changes::Characters,
    drawings,
    file::Story,
    walk::{Line, Walk},
};
use crate::{flow::look::Look, symbols::UNREAD};

pub(super) const PICTURE: char = '\u{1}';
const NOTE: char = '\u{2}';
pub(super) const CELL_END: char = '\u{7}';
pub(super) const ANCHOR: char = '\u{8}';
const LINE_END: char = '\u{b}';
pub(super) const PAGE_END: char = '\u{c}';
pub(super) const PARAGRAPH_END: char = '\r';
const COLUMN_END: char = '\u{e}';
pub(super) const FIELD_START: char = '\u{13}';
pub(super) const FIELD_RESULT: char = '\u{14}';
pub(super) const FIELD_END: char = '\u{15}';
const HARD_HYPHEN: u16 = 0x1e;
/// Stands in the text where the formatting names a symbol.
const SYMBOL: u16 = 0x28;

impl Walk<'_, '_, '_> {
    pub fn runs(&mut self, line: &Line, outer: Look) {
        let mut at = line.places.start;
        while at < line.places.end {
            let formatting = self.file.characters(at);
            if !self.outline.affords(formatting.changes[2].len()) {
                break;
            }
            let characters = self.styles.characters(line.characters, &formatting);
            let end = formatting.end.min(line.places.end);
            self.run(at..end, &characters, outer);
            at = end;
        }
        self.outline.set_inserter(None);
    }

    fn run(&mut self, places: Range<usize>, characters: &Characters, outer: Look) {
        let look = self.styles.look(characters).inside(outer);
        let inserter =
            characters.is_inserted.then(|| reviser(&self.revisers, characters.inserted_by));
        self.outline.set_inserter(inserter.filter(|_| !characters.is_deleted));
        let units = self.file.text[places.clone()].iter().map(|&unit| match unit {
            SYMBOL => characters.symbol.map_or(unit, |(_, code)| code),
            HARD_HYPHEN => b'-'.into(),
            _ => unit,
        });
        let (mut at, mut text) = (places.start, String::new());
        for c in char::decode_utf16(units).map(|c| c.unwrap_or(UNREAD)) {
            if c < ' ' && c != '\t' {
                self.write(&text, characters, &look);
                text.clear();
                self.special(c, at, characters, look);
            } else if self.fields.is_in_code() {
                self.fields.add_to_code(c);
            } else {
                text.push(c);
            }
            at += c.len_utf16();
        }
        self.write(&text, characters, &look);
    }

    fn write(&mut self, text: &str, characters: &Characters, look: &Look) {
        match characters.deleted_by.unwrap_or(characters.inserted_by) {
            _ if text.is_empty() => {}
            author if characters.is_deleted => {
                self.outline.deleted(text, look, reviser(&self.revisers, author))
            }
            _ => self.outline.run(text, look),
        }
    }

    fn special(&mut self, c: char, at: usize, characters: &Characters, look: Look) {
        match c {
            FIELD_START => self.fields.open(),
            FIELD_RESULT => self.fields.start_result(characters.location),
            FIELD_END => match self.fields.close(self.file.data, &mut self.numbered_by_fields) {
                Some(text) if characters.is_deleted => self.write(&text, characters, &look),
                Some(text) => {
                    if text.contains(UNREAD) {
                        self.outline.unread();
                    }
                    self.outline.run_apart(&text, &look);
                }
                None => {}
            },
            PICTURE if characters.is_form_data => self.fields.set_form(characters.location),
            ANCHOR if characters.is_deleted => self.discard_drawing(at),
            ANCHOR => self.anchored.extend(self.drawings.anchored.remove(&at).map(|it| (it, look))),
            _ if self.fields.is_in_code() => {}
            PARAGRAPH_END if characters.is_deleted => self.write(" ", characters, &look),
            _ if characters.is_deleted => {}
            PICTURE if look.hidden != Some(true) => self.picture(characters.location),
            NOTE if at < self.file.story(Story::Main).end => {
                let number = self.notes.len() + 1;
                let standing = Look { struck: look.struck, hidden: look.hidden, ..Look::default() };
                self.notes.insert(at, (number, standing));
                self.outline.run(&format!("[{number}]"), &look.as_mark());
            }
            LINE_END | PAGE_END | COLUMN_END => self.outline.line_break(),
            _ => {}
        }
    }

    /// An embedded file is read in place of its picture.
    fn picture(&mut self, location: Option<u32>) {
        let folder = self.fields.object().map(|number| format!("ObjectPool/_{number}"));
        let folder = folder.filter(|folder| self.compound.has(folder));
        if let Some(folder) = folder {
            if let Ok(Some(object)) = self.compound.object(&folder) {
                self.objects.push(object);
                return self.outline.picture();
            }
            // An equation or a control is part of the sentence, which must show the gap.
            self.outline.run(&UNREAD.to_string(), &Look::default());
            self.outline.unread();
        }
        let Some((shape, entry)) =
            location.and_then(|at| drawings::in_line(self.file.data, at as usize))
        else {
            return self.outline.unread();
        };
        self.outline.affords(shape.0.body.len() / 16);
        match (shape.lettering(), entry) {
            (Some(lettering), _) => self.outline.text(&lettering),
            (None, Some(entry)) => self.drawings.pictures.read(entry, self.outline, self.reading),
            // Word draws a rule, or holds a place for a floating shape, with no picture.
            (None, None) => {}
        }
    }
}

fn reviser(names: &[String], index: u16) -> &str {
    names.get(usize::from(index)).map_or("", |name| name)
}
