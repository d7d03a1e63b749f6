//! OpenDocument's texts, presentations and spreadsheets, which write their paragraphs in the same way.

mod changes;
mod drawings;
mod forms;
mod lists;
mod sheets;
mod slides;
mod styles;
mod walk;

use std::collections::HashSet;

pub(super) use sheets::read as read_sheets;
pub(super) use slides::read as read_slides;
use styles::Styles;
use walk::Walk;

use super::{
    Result,
    archive::Archive,
    embedded::Embedded,
    layers,
    look::{Look, Paint},
    outline::Outline,
    xml::Element,
};
use crate::{DocumentError, extract::Reading};

/// The content, and the styles with the master pages.
fn parts(archive: &mut Archive) -> Result<(Element, Element)> {
    if !archive.optional_xml("META-INF/manifest.xml")?.all("encryption-data").is_empty() {
        return Err(DocumentError::Protected);
    }
    let content = archive.xml("content.xml")?;
    content.child("body").ok_or_else(|| archive.damaged())?;
    Ok((content, archive.optional_xml("styles.xml")?))
}

pub(super) fn read_text(
    archive: &mut Archive,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    let (content, common) = parts(archive)?;
    let (styles, margin_styles) = (Styles::new(&common, &content), Styles::new(&common, &common));
    let mut walk = Walk::new(outline, Embedded::new(archive, reading), &common, &content, &styles);
    let body = content.at(&["body", "text"]).or(content.child("body")).unwrap_or(&content);
    let margins = margins(&common, &content);

    let letterhead =
        margins.iter().map(|it| drawings::tallest(it, &margin_styles)).fold(0.0, f32::max);
    // A shape that is anchored to a page is stored before all of the text.
    let is_on_a_page = |shape: &Element| drawings::may_lie_under_text(shape, &styles);
    let paper = match body.children().any(is_on_a_page) {
        _ if styles::has_painted_pages(&common) => Paint::Unknown,
        true => Paint::PaperOrShape,
        false => Paint::WHITE,
    };

    read_story(body, letterhead, paper, &mut walk);
    let heading = walk.outline.start_appendix("Notes");
    walk.read_notes();
    walk.outline.end_appendix(heading);

    // A letterhead or a "Draft" mark is text that the user sees. A bare page number is not.
    walk.styles = &margin_styles;
    let mut seen = HashSet::new();
    let heading = walk.outline.start_appendix("Headers and footers");
    for margin in margins {
        let pictures = margin.all("image").into_iter().filter_map(|it| it.attribute("href"));
        let words = margin.text() + &String::from_iter(pictures);
        if words.contains(char::is_alphabetic) && seen.insert(words) {
            read_story(margin, letterhead, paper, &mut walk);
        }
    }
    walk.outline.end_appendix(heading);
    walk.embedded.finish(walk.outline);
    Ok(())
}

/// The body, a header or a footer.
fn read_story<'a>(
    story: &'a Element,
    letterhead: f32,
    paper: Paint,
    walk: &mut Walk<'a, '_, '_, '_>,
) {
    let floats = |shape: &Element| drawings::may_lie_under_text(shape, walk.styles);
    for (block, ground) in layers::grounds_in_flow(story, floats, letterhead, paper) {
        walk.look = Look::on(ground).or(walk.styles.usual);
        walk.visit(block);
        walk.end_paragraph();
    }
}

/// The headers and footers of the master pages that are in use.
fn margins<'a>(common: &'a Element, content: &Element) -> Vec<&'a Element> {
    let masters = common.all("master-page");
    let styles = [common, content].into_iter().flat_map(|part| part.all("style"));
    let mut used: HashSet<_> = styles.filter_map(|it| it.attribute("master-page-name")).collect();
    used.extend(masters.first().and_then(|first| first.attribute("name")));
    used.extend(masters.iter().filter_map(|master| master.attribute("next-style-name")));
    let is_used = |master: &&Element| master.attribute("name").is_none_or(|it| used.contains(it));
    let is_shown = |margin: &&Element| {
        (margin.name.starts_with("header") || margin.name.starts_with("footer"))
            && margin.attribute("display") != Some("false")
    };
    masters.iter().copied().filter(is_used).flat_map(Element::children).filter(is_shown).collect()
}

#[cfg(test)]
mod tests;
