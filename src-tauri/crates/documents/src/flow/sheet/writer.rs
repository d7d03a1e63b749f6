//! A sheet into the outline: its cells as a table, then what lies on them, then its comments.

use std::{collections::BTreeSet, mem};

use carrel_text::Standing;

use super::{
    Area, Cell, Comment, Content, Drawing, Piece, Place, Sheet,
    area::{Lines, Merges},
};
use crate::{
    extract::Reading,
    flow::{
        Result,
        look::{Look, Paint},
        outline::{Kind, Outline, Traits},
        pictures,
    },
};

const UNCALCULATED: &str = "Some formulas have no saved result, and are shown as formulas. \
    Open the file in a spreadsheet program, save it and add it again.";
const CONDITIONAL: &str = "Conditional formatting is not applied. It may strike out, hide or \
    reformat some cells that were read as plain ones.";
/// In bytes. A longer cell is not quoted in a comment on it.
const LONGEST_QUOTED: usize = 80;

impl Sheet {
    pub fn write(mut self, outline: &mut Outline, reading: &mut Reading) -> Result<()> {
        if self.has_uncalculated {
            reading.warn(UNCALCULATED);
        }
        self.cells.sort_by_key(|cell| cell.place);
        self.cells.dedup_by_key(|cell| cell.place);
        self.cover()?;
        let mut writer = Writer {
            outline,
            reading,
            is_hidden: self.is_hidden,
            hidden_rows: Lines::new(mem::take(&mut self.hidden_rows)),
            hidden_columns: Lines::new(mem::take(&mut self.hidden_columns)),
        };
        let areas = self.settle(&mut writer);

        writer.outline.start_part(&self.name);
        writer.stand(false);
        if !self.cells.is_empty() {
            let note = if self.is_hidden { " (hidden sheet)" } else { "" };
            writer.outline.block(Kind::Heading(1), &format!("{}{note}", self.name));
        }
        writer.table(&self.cells, &areas)?;
        self.drawings.into_iter().for_each(|drawing| writer.drawing(drawing));
        writer.stand(false);
        self.margins.iter().for_each(|line| writer.outline.block(Kind::Paragraph, line));
        self.comments.sort_by_key(|comment| comment.place);
        self.comments.into_iter().for_each(|comment| writer.comment(comment, &self.cells));
        outline.set_standing(None);
        outline.allowance().check()
    }

    fn cover(&mut self) -> Result<()> {
        for area in &self.covered {
            let start = self.cells.partition_point(|cell| cell.place < area.first);
            for cell in self.cells[start..].iter_mut().take_while(|cell| cell.place <= area.last) {
                self.allowance.spend(cell.pieces.len())?;
                for Piece { look, .. } in
                    cell.pieces.iter_mut().filter(|_| area.contains(cell.place))
                {
                    (look.ink, look.ground) = (Some(Paint::BLACK), Some(Paint::BLACK));
                }
            }
        }
        Ok(())
    }

    /// Drops the cells that merged ones lie over, and gives the area of each of the others.
    fn settle(&mut self, writer: &mut Writer) -> Vec<Area> {
        let mut merges = Merges::new(mem::take(&mut self.merges));
        let mut areas = Vec::new();
        let mut is_unsure = false;
        self.cells.retain_mut(|Cell { place, pieces, raw }| {
            let area = merges.around(*place);
            for Piece { look, .. } in pieces {
                let elsewhere = Look { ground: Some(Paint::Unknown), ..*look };
                let blends = look.standing() != elsewhere.standing();
                if look.is_redacted() {
                    *raw = None;
                } else if writer.hides(area) {
                    look.hidden = Some(true);
                } else if blends && self.painted.contains(*place) {
                    *look = elsewhere;
                } else if blends && self.recoloured.contains(*place) {
                    (*look, is_unsure) = (elsewhere, true);
                }
            }
            is_unsure = is_unsure || self.restyled.contains(*place);
            areas.extend((area.first == *place).then_some(area));
            area.first == *place
        });
        if is_unsure {
            writer.reading.warn(CONDITIONAL);
        }
        areas
    }
}

struct Writer<'a, 'b> {
    outline: &'a mut Outline,
    reading: &'a mut Reading<'b>,
    is_hidden: bool,
    hidden_rows: Lines,
    hidden_columns: Lines,
}

impl Writer<'_, '_> {
    /// A merged cell shows as long as any part of it does.
    fn hides(&self, area: Area) -> bool {
        self.hidden_rows.contain(area.rows()) || self.hidden_columns.contain(area.columns())
    }

    fn stand(&mut self, is_hidden: bool) {
        self.outline.set_standing((is_hidden || self.is_hidden).then_some(Standing::Hidden));
    }

    fn text(&mut self, pieces: &[Piece], around: Look) {
        for piece in pieces {
            for (index, line) in piece.text.split('\n').enumerate() {
                if index > 0 {
                    self.outline.line_break();
                }
                self.outline.run(line, &piece.look.inside(around));
            }
        }
    }

    fn cell(&mut self, cell: &Cell) {
        cell.pieces.iter().for_each(|piece| self.outline.run(&piece.text, &piece.look));
    }

    /// Leaves out the columns that are empty from end to end. Empty rows leave one, as a sign of
    /// where a table may start.
    fn table(&mut self, cells: &[Cell], areas: &[Area]) -> Result<()> {
        let columns = Vec::from_iter(BTreeSet::from_iter(cells.iter().map(|it| it.place.column)));
        let mut rows: Vec<usize> =
            cells.iter().flat_map(|it| [it.place.row.saturating_sub(1), it.place.row]).collect();
        rows.sort_unstable();
        rows.dedup();
        let up_to = |all: &[usize], last: usize| all.partition_point(|&one| one <= last);
        let mut cells = cells.iter().zip(areas).peekable();
        self.outline.start_sheet();
        for (index, &row) in rows.iter().enumerate() {
            let mut next = 0;
            while let Some((cell, area)) = cells.next_if(|(cell, _)| cell.place.row == row) {
                let at = up_to(&columns, cell.place.column) - 1;
                (next..at).for_each(|_| self.outline.start_cell());
                next = at + 1;
                self.outline.start_cell_with(Traits {
                    columns: up_to(&columns, area.last.column) - at,
                    rows: up_to(&rows, area.last.row) - index,
                    is_header: false,
                    raw: cell.raw.clone(),
                });
                self.cell(cell);
            }
            self.outline.end_row();
            self.outline.allowance().check()?;
        }
        self.outline.end_table();
        Ok(())
    }

    fn drawing(&mut self, Drawing { content, is_hidden }: Drawing) {
        self.stand(is_hidden);
        match content {
            Content::Text(pieces, look) => self.text(&pieces, look),
            Content::Chart(mut names) => {
                names.retain(|name| !name.trim().is_empty());
                if !names.is_empty() {
                    self.outline.text(&format!("Chart: {}", names.join("; ")));
                }
            }
            _ if self.outline.is_hidden() => {}
            Content::Picture(file) => pictures::read(&file, self.outline, self.reading),
            Content::Unread => self.outline.unread(),
        }
        self.outline.end();
    }

    /// The text names no cells, so a comment quotes its own, after the first of that row.
    fn comment(&mut self, Comment { place, author, mut text }: Comment, cells: &[Cell]) {
        let from = |place: Place| cells.get(cells.partition_point(|cell| cell.place < place));
        let first = from(Place { column: 0, ..place }).filter(|cell| cell.place < place);
        let own = from(place).filter(|cell| cell.place == place);
        let is_quoted = |cell: &&Cell| {
            cell.pieces.len() <= LONGEST_QUOTED
                && cell.pieces.iter().map(|piece| piece.text.len()).sum::<usize>() <= LONGEST_QUOTED
                && cell.pieces.iter().all(|piece| piece.look.is_live())
        };
        let quoted = Vec::from_iter(first.into_iter().chain(own).filter(is_quoted));

        let marker = format!("{}:", if author.trim().is_empty() { "Comment" } else { &author });
        // Excel starts a note with its author's name.
        if let Some(Piece { text, .. }) = text.first_mut()
            && let Some(rest) = text.strip_prefix(&marker)
        {
            *text = rest.trim_start().to_owned();
        }
        let is_hidden = self.hides(Area { first: place, last: place });
        self.outline.start(Kind::Comment);
        self.outline.set_marker(&marker);
        self.stand(is_hidden);
        self.outline.text(&format!("On {}", place.name()));
        for (opening, cell) in [" (", ": "].into_iter().zip(&quoted) {
            self.outline.text(opening);
            self.cell(cell);
        }
        self.outline.text(if quoted.is_empty() { ": " } else { "): " });
        for piece in &text {
            self.outline.run(&piece.text, &piece.look.inside(Look::on(Paint::Unknown)));
        }
        self.outline.end();
    }
}
