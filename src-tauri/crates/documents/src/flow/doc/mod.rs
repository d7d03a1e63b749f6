//! Word 97 to 2003, as it reads with every tracked change accepted.

mod changes;
mod drawings;
mod fields;
mod file;
mod lists;
mod runs;
mod styles;
mod tables;
#[cfg(test)]
pub(super) mod tests;
mod walk;

use std::{
    collections::{HashMap, HashSet},
    iter,
};

use self::{
    drawings::Drawings,
    file::{File, Part, Story, Stretches},
    lists::Lists,
    styles::Styles,
    walk::Walk,
};
use super::{
    Result,
    binary::Fields,
    compound::{Compound, WORD},
    email,
    look::{Look, Paint},
    outline::{Kind, Outline},
};
use crate::extract::Reading;

const COMMENT_MARK_BYTES: usize = 30;
const MOST_SECTIONS: usize = 10_000;
/// The story of the margins starts with the rules that part notes from the body.
const NOTE_SEPARATORS: usize = 6;

pub(super) fn read(
    compound: &mut Compound,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    let main = compound.stream(WORD)?;
    let table = compound.stream(file::table_stream(&main)?)?;
    let data = compound.optional("Data")?;
    let file = &File::new([&main, &table, &data], outline.allowance().clone())?;
    let styles = Styles::new(file);
    let drawings = Drawings::new(file);
    let paper = Look::on(drawings.paper);
    let mut walk = Walk {
        lists: Lists::new(file, &styles),
        revisers: file::names(file.part(Part::Revisers)).unwrap_or_default(),
        fields: fields::OpenFields::default(),
        numbered_by_fields: 0,
        notes: HashMap::new(),
        anchored: Vec::new(),
        objects: Vec::new(),
        file,
        compound,
        outline,
        reading,
        styles,
        drawings,
    };
    walk.story(file.story(Story::Main), paper);
    notes(&mut walk, "Footnotes", Story::Footnotes, [Part::FootnoteMarks, Part::Footnotes]);
    notes(&mut walk, "Endnotes", Story::Endnotes, [Part::EndnoteMarks, Part::Endnotes]);
    comments(&mut walk);
    margins(&mut walk, paper);

    // A box in a way of drawing that is older than Word 97 has no shape to be found by.
    let mut unplaced = Vec::from_iter(walk.drawings.boxes.drain().map(|(_, places)| places));
    unplaced.sort_by_key(|places| places.start);
    let heading = walk.outline.start_appendix("Text boxes");
    unplaced.into_iter().for_each(|places| walk.story(places, Look::on(Paint::Unknown)));
    walk.outline.end_appendix(heading);

    let mut objects = walk.objects.into_iter();
    objects.try_for_each(|(name, file)| email::attach(&name, file, walk.outline, walk.reading))
}

fn notes(walk: &mut Walk, title: &str, story: Story, [marks, texts]: [Part; 2]) {
    let heading = walk.outline.start_appendix(title);
    let marks = Stretches::new(walk.file.part(marks), 2).iter();
    for ((mark, is_numbered), (places, _)) in marks.zip(walk.file.divisions(story, texts, 0)) {
        match walk.notes.get(&mark.start).copied() {
            Some((number, look)) => walk.aside(Kind::Item, &format!("[{number}]"), places, look),
            // A note with a sign of its own starts with that sign.
            None if is_numbered == [0, 0] && !walk.is_deleted(mark.start) => {
                walk.aside(Kind::Item, "", places, Look::default());
            }
            None => {}
        }
    }
    walk.outline.end_appendix(heading);
}

fn comments(walk: &mut Walk) {
    let mut names = walk.file.part(Part::Commenters);
    let names = Vec::from_iter(iter::from_fn(|| names.take_string()));
    let heading = walk.outline.start_appendix("Comments");
    let marks = Stretches::new(walk.file.part(Part::CommentMarks), COMMENT_MARK_BYTES).iter();
    for ((_, mark), (places, _)) in
        marks.zip(walk.file.divisions(Story::Comments, Part::Comments, 0))
    {
        let author = mark.u16_at(20).and_then(|index| names.get(usize::from(index)));
        let author = author.filter(|name| !name.is_empty()).map_or("Comment", |name| name);
        if walk.outline.affords(author.len()) {
            walk.aside(Kind::Comment, &format!("{author}:"), places, Look::default());
        }
    }
    walk.outline.end_appendix(heading);
}

/// A letterhead or a "Draft" mark is text that the user sees. A bare page number is not.
fn margins(walk: &mut Walk, paper: Look) {
    let heading = walk.outline.start_appendix("Headers and footers");
    let mut seen = HashSet::new();
    let stories =
        walk.file.divisions(Story::Margins, Part::Margins, 0).into_iter().skip(NOTE_SEPARATORS);
    for ((places, _), is_shown) in stories.zip(shown_margins(walk.file).into_iter().cycle()) {
        if is_shown && walk.gist(places.clone()).is_some_and(|gist| seen.insert(gist)) {
            walk.story(places, paper);
        } else {
            places.for_each(|anchor| walk.discard_drawing(anchor));
        }
    }
    walk.outline.end_appendix(heading);
}

/// Each section has a header for even and one for odd pages, the same footers, and then both for
/// its first page. Word keeps those that are turned off.
fn shown_margins(file: &File) -> [bool; 6] {
    const OWN_FIRST_PAGE: (u16, &[u8]) = (0x300a, &[1]);
    let has_even = file.part(Part::Settings).u8_at(0).is_some_and(|flags| flags & 1 != 0);
    let sections = Stretches::new(file.part(Part::Sections), 12).iter().take(MOST_SECTIONS);
    let mut lists =
        sections.filter_map(|(_, item)| file.main.get(item.size_at(2)?..)?.take_counted());
    let has_first = lists.any(|list| changes::each(list).any(|change| change == OWN_FIRST_PAGE));
    [has_even, true, has_even, true, has_first, has_first]
}
