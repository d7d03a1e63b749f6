//! Text as its formatting shows it, and the tracked changes among it.

use std::{mem, rc::Rc};

use carrel_text::Standing;

use super::Outline;
use crate::{
    extract::Reading,
    flow::{
        block::{Block, Change, Edit, Kind, Text},
        look::{Look, Shift},
    },
    print::writing,
};

const REDACTED: &str = "[redacted]";
/// In points: how far off its line a run must be moved to be a mark.
const LEAST_RISE: f32 = 2.0;
/// In characters. A longer run that is raised or lowered is small print.
const LONGEST_MARK: usize = 24;
const LONGEST_NAME: usize = 100;

#[derive(Default)]
pub(super) struct Runs {
    /// Raised or lowered text waits for its end, as programs cut even "th" into several runs.
    waiting: String,
    waiting_as: (Shift, Option<Standing>),
    /// The rise of the block's first text.
    baseline: f32,
    /// The text ends in a formula or small print, which a digit must not lengthen.
    keeps_apart: bool,
    /// Who put in the text to come, if that is a tracked change.
    inserter: Option<String>,
    /// No unchanged text has come since the last change.
    edit_is_open: bool,
    has_changes: bool,
    has_redactions: bool,
    has_black_boxes: bool,
    /// Black boxes that are anchored in no text.
    has_stray_boxes: bool,
    has_white_text: bool,
    has_passing_covers: bool,
}

impl Outline {
    /// Adds to the current block what a person sees of `text`.
    pub fn run(&mut self, text: &str, look: &Look) {
        if look.is_redacted() {
            return self.redacted(text);
        }
        let now = (self.shift_of(look), self.standing_of(look));
        self.runs.has_white_text |= look.may_blend() && now.1.is_none() && !text.trim().is_empty();
        if self.runs.waiting_as != now {
            self.settle();
            self.runs.waiting_as = now;
        }
        let shown = look.shown(text);
        if now.0 == Shift::Level {
            self.write_as(&shown, now.1);
        } else if self.affords(shown.len()) {
            self.runs.waiting.push_str(&shown);
        }
    }

    /// The same, keeping indentation and line ends.
    pub fn verbatim_run(&mut self, text: &str, look: &Look) {
        if look.is_redacted()
            || look.may_blend()
            || look.font.flatten().is_some()
            || self.shift_of(look) != Shift::Level
        {
            return self.run(text, look);
        }
        let outer = self.set_standing(self.standing_of(look));
        self.verbatim(text);
        self.set_standing(outer);
    }

    /// Adds a formula or a field's value, whose digits never join those beside it.
    pub fn run_apart(&mut self, text: &str, look: &Look) {
        self.settle();
        self.runs.keeps_apart = true;
        self.run(text, &look.as_mark());
        self.runs.keeps_apart = true;
    }

    /// Stands in for text that someone tried to black out, so that its sentence shows the gap.
    pub fn redacted(&mut self, text: &str) {
        let gap = |is_there: bool| if is_there { " " } else { "" };
        self.text(gap(text.starts_with(char::is_whitespace)));
        if !text.trim().is_empty() {
            self.runs.has_redactions = true;
            if !self.text.letters.trim_end().ends_with(REDACTED) {
                self.text(REDACTED);
            }
            self.text(gap(text.ends_with(char::is_whitespace)));
        }
    }

    /// A black shape is anchored in the paragraph that has just ended. Only laying the text out
    /// would tell which words it covers, so the whole paragraph goes.
    pub fn black_box(&mut self) {
        let has_text = self.ended_with_text;
        match self.latest_blocks().last_mut().filter(|_| has_text) {
            Some(Block::Text { text, marker, .. }) => {
                (*text, *marker) = (Text { letters: REDACTED.into(), ..Text::default() }, 0);
                self.withheld();
            }
            _ => self.runs.has_stray_boxes = true,
        }
    }

    /// Stands in for a slide's shape that has a black box on a part of it.
    pub fn withhold_shape(&mut self) {
        self.block(Kind::Paragraph, REDACTED);
        self.withheld();
    }

    /// The text to come is read, though only an animation could show it.
    pub fn perhaps_covered(&mut self) {
        self.runs.has_passing_covers |= !self.is_hidden();
    }

    /// More was left out than a black box covers.
    fn withheld(&mut self) {
        self.runs.has_black_boxes = true;
        self.unread();
    }

    /// Has the text to come count as a tracked insertion by this author, who may be nameless.
    pub fn set_inserter(&mut self, author: Option<&str>) {
        let author = author.map(short);
        if self.runs.inserter.as_deref() != author {
            self.settle();
            self.runs.inserter = author.map(str::to_owned);
            self.runs.has_changes = true;
        }
    }

    /// Records text that a tracked change took out here.
    pub fn deleted(&mut self, text: &str, look: &Look, author: &str) {
        self.settle();
        self.runs.has_changes = true;
        let is_blank = text.trim().is_empty();
        self.runs.has_redactions |= look.is_redacted() && !is_blank;
        let shown = match look.shift {
            _ if is_blank => text.to_owned(),
            _ if look.is_redacted() => REDACTED.to_owned(),
            Some(Shift::Raised) => writing::raised(&look.shown(text), ""),
            Some(Shift::Lowered) => writing::lowered(&look.shown(text), ""),
            _ => look.shown(text).into_owned(),
        };
        if (self.runs.edit_is_open || !is_blank)
            && self.affords(shown.len())
            && let Some(edit) = self.edit_by(short(author))
        {
            edit.change.deleted.borrow_mut().push_str(&shown);
        }
    }

    /// Tells the user where the text differs from what the file holds.
    pub fn report(&self, reading: &mut Reading) {
        if self.runs.has_changes {
            reading.warn(
                "This document has tracked changes. It was read as if all of them were accepted.",
            );
        }
        if self.runs.has_redactions {
            reading.warn("Some text is blacked out, and was left out. The file still holds it, so anyone who has the file can read it.");
        }
        if self.runs.has_black_boxes {
            reading.warn(
                "A black box lies over some text, which the file still holds. Its whole paragraph \
                 or text box was left out. To have the rest read, save the file as a PDF and add that.",
            );
        }
        if self.runs.has_white_text {
            reading.warn(
                "Some white text was read, because it may lie on a shape or a picture. If it lies on \
                 bare paper, nobody sees it: save the file as a PDF and add that instead.",
            );
        }
        if self.runs.has_passing_covers {
            reading.warn(
                "On an animated slide, some text is under a shape or off the slide. It was read, \
                 because the animation may show it.",
            );
        }
        if self.runs.has_stray_boxes {
            reading.warn(
                "A black box stands between paragraphs. If it covers text, that text was read: \
                 save the file as a PDF and add that instead.",
            );
        }
    }

    /// Writes the raised or lowered text that waits.
    pub(super) fn settle(&mut self) {
        if self.runs.waiting.is_empty() {
            return;
        }
        let (text, (shift, standing)) = (mem::take(&mut self.runs.waiting), self.runs.waiting_as);
        let is_bracketed = text.trim().starts_with('[') && text.trim().ends_with(']');
        let is_plain = is_bracketed || text.chars().count() > LONGEST_MARK;
        let written = match shift {
            _ if is_plain => text,
            Shift::Lowered => writing::lowered(&text, &self.text.letters),
            _ => writing::raised(&text, &self.text.letters),
        };
        self.runs.keeps_apart |= is_plain;
        self.write_as(&written, standing);
        self.runs.keeps_apart = true;
    }

    /// Adds a character that is no white space, as a part of the insertion if there is one.
    pub(super) fn push_tracked(&mut self, c: char) {
        if mem::take(&mut self.runs.keeps_apart)
            && c.is_ascii_digit()
            && self.text.letters.ends_with(|c: char| c.is_ascii_digit())
        {
            self.text.letters.push(' ');
        }
        let start = self.text.len();
        match self.runs.inserter.take() {
            Some(author) => {
                if let Some(Edit { inserted, .. }) = self.edit_by(&author) {
                    let is_first = inserted.start == inserted.end;
                    *inserted = if is_first { start } else { inserted.start }..start + c.len_utf8();
                }
                self.runs.inserter = Some(author);
            }
            None => self.runs.edit_is_open = false,
        }
        self.text.letters.push(c);
    }

    /// The change that the text ends in, if it is this author's or only deletes, or else a new one.
    fn edit_by(&mut self, author: &str) -> Option<&mut Edit> {
        let is_open = mem::replace(&mut self.runs.edit_is_open, true);
        let goes_on = |edit: &Edit| edit.inserted.is_empty() || edit.change.is_by(author);
        if !(is_open && self.text.edits.last().is_some_and(goes_on)) {
            self.affords(author.len()).then_some(())?;
            let at = self.text.len();
            self.text.edits.push(Edit { inserted: at..at, change: Rc::new(Change::by(author)) });
        }
        self.text.edits.last_mut()
    }

    fn write_as(&mut self, text: &str, standing: Option<Standing>) {
        let outer = self.set_standing(standing);
        self.text(text);
        self.set_standing(outer);
    }

    /// All that stands on a hidden slide is hidden, whatever it looks like.
    fn standing_of(&self, look: &Look) -> Option<Standing> {
        self.standing.filter(|&it| it == Standing::Hidden).or(look.standing()).or(self.standing)
    }

    fn shift_of(&mut self, look: &Look) -> Shift {
        let rise = look.rise.unwrap_or(0.0);
        if self.text.letters.is_empty() {
            self.runs.baseline = rise;
        }
        match look.shift.unwrap_or_default() {
            Shift::Level if rise.min(rise - self.runs.baseline) >= LEAST_RISE => Shift::Raised,
            Shift::Level if rise.max(rise - self.runs.baseline) <= -LEAST_RISE => Shift::Lowered,
            shift => shift,
        }
    }
}

fn short(name: &str) -> &str {
    &name[..name.floor_char_boundary(LONGEST_NAME)]
}
