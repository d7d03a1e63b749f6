//! Writes a story's paragraphs, tables and text boxes to the outline.

use std::{collections::HashMap, mem, ops::Range};

use super::{
    changes::{Characters, Paragraph},
    drawings::{Drawing, Drawings},
    fields::OpenFields,
    file::File,
    lists::Lists,
    runs::{
        ANCHOR, CELL_END, FIELD_END, FIELD_RESULT, FIELD_START, PAGE_END, PARAGRAPH_END, PICTURE,
    },
    styles::Styles,
    tables,
};
use crate::{
    extract::Reading,
    flow::{
        binary,
        compound::Compound,
        look::{Look, Paint},
        outline::{Kind, Outline},
    },
};

const DEEPEST_TABLE: usize = 16;
const SHAPE_NAME: u16 = 0x380;

pub(super) struct Walk<'a, 'c, 'r> {
    pub file: &'a File<'a>,
    pub compound: &'a mut Compound<'c>,
    pub outline: &'a mut Outline,
    pub reading: &'a mut Reading<'r>,
    pub styles: Styles,
    pub lists: Lists,
    pub drawings: Drawings<'a>,
    pub revisers: Vec<String>,
    pub fields: OpenFields,
    pub numbered_by_fields: usize,
    /// The number and the look of each note's mark, by its place.
    pub notes: HashMap<usize, (usize, Look)>,
    /// What is anchored in the current paragraph, and follows it.
    pub anchored: Vec<(Drawing<'a>, Look)>,
    /// The names and bytes of embedded files.
    pub objects: Vec<(String, Vec<u8>)>,
}

/// A paragraph, with its mark.
pub(super) struct Line {
    pub places: Range<usize>,
    pub set: Paragraph,
    /// What its style says of its characters, and how its mark is set.
    pub characters: Characters,
    mark: Characters,
    ends_cell: bool,
}

impl Line {
    fn depth(&self) -> usize {
        self.set.depth().min(DEEPEST_TABLE)
    }
}

impl Walk<'_, '_, '_> {
    /// `outer` is the look of what the story stands in.
    pub fn story(&mut self, places: Range<usize>, outer: Look) {
        let fields = mem::take(&mut self.fields);
        let lines = self.lines(places);
        self.blocks(&lines, 0, outer);
        self.fields = fields;
    }

    /// A note or a comment, as one block.
    pub fn aside(&mut self, kind: Kind, marker: &str, places: Range<usize>, outer: Look) {
        self.fields = OpenFields::default();
        self.outline.start(kind);
        self.outline.set_marker(marker);
        for line in self.lines(places) {
            self.runs(
                &line,
                Look {
                    ground: line.set.shading.or(Some(Paint::Unknown).filter(|_| line.depth() > 0)),
                    ..outer
                },
            );
            self.outline.text(" ");
        }
        self.outline.end();
    }

    pub fn is_deleted(&self, at: usize) -> bool {
        at < self.file.text.len()
            && self.styles.characters(Characters::default(), &self.file.characters(at)).is_deleted
    }

    /// What tells a header from the others, if it has more than numbers.
    pub fn gist(&mut self, places: Range<usize>) -> Option<Vec<u16>> {
        self.outline.affords(places.len()).then_some(())?;
        let (mut gist, mut fields, mut speaks) = (Vec::new(), OpenFields::default(), false);
        for at in places {
            let mut more = |units: &[u16]| {
                speaks |=
                    char::decode_utf16(units.iter().copied()).flatten().any(char::is_alphabetic);
                gist.extend(units);
            };
            match char::from_u32(self.file.text[at].into()).unwrap_or_default() {
                FIELD_START => fields.open(),
                FIELD_RESULT => fields.start_result(None),
                FIELD_END => drop(fields.close(&[], &mut 0)),
                _ if fields.is_in_code() => {}
                PICTURE => more(&[b'p'.into()]),
                ANCHOR => {
                    let shapes = self.drawings.anchored.get(&at).map(|it| it.shapes.clone());
                    for shape in shapes.unwrap_or_default() {
                        let text = shape.id().and_then(|id| self.drawings.boxes.get(&id)).cloned();
                        more(&text.and_then(|it| self.gist(it)).unwrap_or_default());
                        more(&Vec::from_iter(shape.lettering().unwrap_or_default().encode_utf16()));
                        more(shape.picture().map(|_| b'p'.into()).as_slice());
                    }
                }
                _ => more(&[self.file.text[at]]),
            }
        }
        speaks.then_some(gist)
    }

    pub fn discard_drawing(&mut self, anchor: usize) {
        let shapes = self.drawings.anchored.remove(&anchor).into_iter().flat_map(|it| it.shapes);
        for id in shapes.filter_map(|shape| shape.id()) {
            self.drawings.boxes.remove(&id);
        }
    }

    fn lines(&mut self, places: Range<usize>) -> Vec<Line> {
        let mut lines: Vec<Line> = Vec::new();
        let mut start = places.start;
        for at in places.clone() {
            let c = char::from_u32(self.file.text[at].into()).unwrap_or_default();
            let is_last = at + 1 == places.end;
            if !is_last && !matches!(c, PARAGRAPH_END | CELL_END | PAGE_END) {
                continue;
            }
            let formatting = self.file.paragraph(at);
            // The same character breaks a page inside a paragraph, and ends a section's last one.
            if !is_last && c == PAGE_END && formatting.end > at + 1 {
                continue;
            }
            let (set, characters, bytes) = self.styles.paragraph(self.file, &formatting);
            let of_mark = self.file.characters(at);
            if !self.outline.affords(1 + (bytes + of_mark.changes[2].len()) / 16) {
                break;
            }
            let mark = self.styles.characters(characters, &of_mark);
            let ends_cell = c == CELL_END || set.ends_inner_cell && set.depth() > 1;
            let mut line = Line { places: start..at + 1, set, characters, mark, ends_cell };
            // With its mark deleted, a paragraph is the start of the next.
            let depth = line.depth();
            let goes_on = |it: &mut Line| {
                it.mark.is_deleted && !it.ends_cell && !it.set.ends_row && it.depth() == depth
            };
            if let Some(first) = lines.pop_if(goes_on) {
                line.places.start = first.places.start;
            }
            lines.push(line);
            start = at + 1;
        }
        lines
    }

    fn blocks(&mut self, lines: &[Line], depth: usize, outer: Look) {
        for group in lines.chunk_by(|a, b| a.depth() > depth && b.depth() > depth) {
            match group {
                [line] if line.depth() <= depth => self.paragraph(line, outer),
                _ => self.table(group, depth + 1, outer),
            }
        }
    }

    fn paragraph(&mut self, line: &Line, outer: Look) {
        let Paragraph { heading, list, list_depth, shading, .. } = line.set;
        let first =
            self.styles.characters(line.characters, &self.file.characters(line.places.start));
        let is_counted = !(line.mark.is_deleted || line.mark.is_hidden && first.is_hidden);
        let marker =
            is_counted.then(|| self.lists.next(list, list_depth, line.mark.language)).flatten();
        self.outline.start(match (heading, &marker) {
            (Some(level), _) => Kind::Heading(level),
            (None, Some(_)) => Kind::Item,
            (None, None) => Kind::Paragraph,
        });
        self.outline.set_marker(&marker.unwrap_or_default());
        self.runs(line, Look { ground: shading, ..Look::default() }.inside(outer));
        self.outline.end();
        for (drawing, look) in mem::take(&mut self.anchored) {
            self.drawing(drawing, look);
        }
    }

    fn table(&mut self, lines: &[Line], depth: usize, outer: Look) {
        let ends_row = |line: &Line| line.depth() == depth && line.set.ends_row;
        let ends_cell = |line: &Line| line.depth() == depth && line.ends_cell;
        let rows = lines.split_inclusive(ends_row).map(|row| {
            let end = &row[row.len() - 1];
            let cells = row[..row.len() - usize::from(ends_row(end))].split_inclusive(ends_cell);
            (&end.set.row, Vec::from_iter(cells))
        });
        let rows = Vec::from_iter(rows);
        let placed =
            tables::place(&Vec::from_iter(rows.iter().map(|(row, cells)| (*row, cells.len()))));
        self.outline.start_table();
        for ((row, cells), places) in rows.into_iter().zip(placed) {
            let mut next = 0;
            for (index, (cell, (column, traits))) in cells.into_iter().zip(places).enumerate() {
                (next..column).for_each(|_| self.outline.start_cell());
                next = column + 1;
                self.outline.start_cell_with(traits);
                self.blocks(
                    cell,
                    depth,
                    Look { ground: row.ground(index), ..Look::default() }.inside(outer),
                );
            }
            self.outline.end_row();
        }
        self.outline.end_table();
    }

    fn drawing(&mut self, Drawing { shapes, is_black_box }: Drawing, anchor: Look) {
        for shape in shapes {
            let look = Look {
                hidden: Some(shape.is_hidden() || anchor.hidden == Some(true)),
                ..Look::on(
                    shape.fill(&[]).filter(|&it| it != Paint::Clear).unwrap_or(Paint::Unknown),
                )
            };
            if let Some(lettering) = shape.lettering() {
                let name = shape.data(SHAPE_NAME).map(binary::utf16).unwrap_or_default();
                let label =
                    if name.to_lowercase().contains("watermark") { "Watermark: " } else { "" };
                self.outline.run(&format!("{label}{lettering}"), &look);
                self.outline.end();
            }
            if look.is_live() {
                self.drawings.pictures.read_shown_by(shape, self.outline, self.reading);
            }
            let text = shape.id().and_then(|id| self.drawings.boxes.remove(&id));
            match text
                .filter(|places| self.file.text[places.clone()].iter().any(|&unit| unit != 0xd))
            {
                Some(places) => self.story(places, look),
                None if is_black_box => self.outline.black_box(),
                None => {}
            }
        }
    }
}
