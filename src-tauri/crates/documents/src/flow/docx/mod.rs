//! Word documents, as they read with every tracked change accepted.

mod cells;
mod chunk;
mod drawings;
mod forms;
mod lists;
mod styles;
mod walk;

use std::collections::{HashMap, HashSet};

use lists::Lists;
use styles::{Styles, is_on};
use walk::Walk;

use super::{
    Result,
    archive::Archive,
    embedded::{Embedded, Part},
    layers,
    look::{Look, Paint},
    outline::{Kind, Outline},
    theme::Theme,
    xml::Element,
};
use crate::extract::Reading;

pub(super) fn read(
    archive: &mut Archive,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    read_nested(archive, outline, reading, 0)
}

/// `depth` is how many documents this one is a part of.
fn read_nested(
    archive: &mut Archive,
    outline: &mut Outline,
    reading: &mut Reading,
    depth: usize,
) -> Result<()> {
    let main = archive.main_part()?;
    let document = Part::read(archive, &main)?;
    let mut related = |kind| Part::optional(archive, document.paths(kind).next());
    let (styles, numbering) = (related("styles")?, related("numbering")?);
    let (settings, theme) = (related("settings")?, related("theme")?);
    let notes = [
        ("footnoteReference", "Footnotes", related("footnotes")?),
        ("endnoteReference", "Endnotes", related("endnotes")?),
    ];
    let comments = related("comments")?;
    let margins = shown_margins(&document, &settings.root);
    let margins = margins.into_iter().map(|path| Part::optional(archive, Some(path)));
    let margins = margins.collect::<Result<Vec<_>>>()?;

    let paper = match document.root.child("background") {
        Some(background) if background.children().next().is_some() => Paint::Unknown,
        Some(background) => Paint::parse(background.attribute("color").unwrap_or_default()),
        None => Paint::WHITE,
    };
    let letterhead = margins.iter().map(|it| drawings::tallest(&it.root)).fold(0.0, f32::max);
    let styles = Styles::new(&styles.root);
    let lists = Lists::new(&numbering.root, styles.language, outline.allowance().clone())?;
    let (theme, embedded) = (Theme::new(&theme.root, None), Embedded::new(archive, reading));
    let mut walk = Walk::new(outline, embedded, &document, (styles, lists, theme), depth);

    read_story(document.root.child("body").unwrap_or(&document.root), letterhead, paper, &mut walk);
    for (kind, title, part) in &notes {
        walk.part = part;
        let by_id: HashMap<_, _> =
            part.root.children().map(|note| (note.attribute("id"), note)).collect();
        let heading = walk.outline.start_appendix(title);
        for (number, (mark, look)) in (1..).zip(walk.notes.clone()) {
            if let Some(note) = by_id.get(&mark.attribute("id")).filter(|_| mark.name == *kind) {
                // A note is struck or hidden with its mark.
                let outer = walk.outline.set_standing(look.standing());
                walk.aside(Kind::Item, &format!("[{number}]"), note, paper);
                walk.outline.set_standing(outer);
                walk.outline.allowance().check()?;
            }
        }
        walk.outline.end_appendix(heading);
    }

    walk.part = &comments;
    let heading = walk.outline.start_appendix("Comments");
    for comment in comments.root.children() {
        let author = format!("{}:", comment.attribute("author").unwrap_or("Comment"));
        walk.aside(Kind::Comment, &author, comment, Paint::Unknown);
    }
    walk.outline.end_appendix(heading);

    // A letterhead or a "Draft" mark is text that the user sees. A bare page number is not.
    let mut seen = HashSet::new();
    let heading = walk.outline.start_appendix("Headers and footers");
    for margin in &margins {
        let words = words_of_margin(margin);
        if words.contains(char::is_alphabetic) && seen.insert(words) {
            walk.part = margin;
            read_story(&margin.root, letterhead, paper, &mut walk);
        }
    }
    walk.outline.end_appendix(heading);
    walk.embedded.finish(walk.outline);
    outline.allowance().check()
}

/// The body, a header or a footer.
fn read_story<'a>(
    story: &'a Element,
    letterhead: f32,
    paper: Paint,
    walk: &mut Walk<'a, '_, '_, '_>,
) {
    let floats = drawings::may_lie_under_text;
    for (block, ground) in layers::grounds_in_flow(story, floats, letterhead, paper) {
        walk.around = Look::on(ground);
        walk.visit(block);
    }
    walk.end_paragraph();
}

/// Word keeps the headers of first and even pages when they are turned off.
fn shown_margins<'a>(document: &'a Part, settings: &Element) -> Vec<&'a str> {
    let sections = document.root.all("sectPr");
    let has_first = sections.iter().any(|section| is_on(section, &["titlePg"]));
    let has_even = is_on(settings, &["evenAndOddHeaders"]);
    let mut is_shown = HashMap::new();
    for reference in sections.iter().flat_map(|section| section.children()) {
        *is_shown.entry(document.path(reference.relation())).or_default() |=
            match reference.attribute("type") {
                Some("first") => has_first,
                Some("even") => has_even,
                _ => true,
            };
    }
    let margins = document.paths("header").chain(document.paths("footer"));
    margins.filter(|&path| is_shown.insert(Some(path), false).unwrap_or(true)).collect()
}

/// What tells it from another header: its text, its watermark and its pictures.
fn words_of_margin(margin: &Part) -> String {
    let text = margin.root.all("t").into_iter().map(Element::text);
    let art = margin.root.all("textpath").into_iter().filter_map(|it| it.attribute("string"));
    text.chain(art.chain(margin.paths("image")).map(str::to_owned)).collect()
}

#[cfg(test)]
mod tests;
