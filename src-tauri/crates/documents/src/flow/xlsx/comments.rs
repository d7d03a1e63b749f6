//! The notes on a sheet's cells, and its threads of comments.

use std::collections::{HashMap, HashSet};

use super::styles::Styles;
use crate::flow::{
    Result,
    archive::{Archive, Relation},
    sheet::{Comment, Piece, Place, Sheet},
    xml::Element,
};

/// The name of each person who writes in threads, by id.
pub(super) fn names(people: &Element) -> HashMap<&str, &str> {
    people.children().filter_map(|it| it.attribute("id").zip(it.attribute("displayName"))).collect()
}

pub(super) fn read(
    archive: &mut Archive,
    parts: &[Relation],
    people: &HashMap<&str, &str>,
    styles: &Styles,
    sheet: &mut Sheet,
) -> Result<()> {
    let place = |comment: &Element| Place::named(comment.attribute("ref").unwrap_or_default());
    let mut add = |place, author: Option<&str>, text| {
        let author = author.unwrap_or_default();
        sheet.pay(author.len())?;
        sheet.comments.push(Comment { place, author: author.to_owned(), text });
        Result::Ok(())
    };

    let mut threads = HashSet::new();
    for comment in archive.related(parts, "threadedComment")?.all("threadedComment") {
        let author = comment.attribute("personId").and_then(|id| people.get(id).copied());
        let text = comment.child("text").map(|text| Piece::plain(text.text()));
        threads.insert(place(comment));
        add(place(comment), author, Vec::from_iter(text))?;
    }

    let notes = archive.related(parts, "comments")?;
    let authors: Vec<String> = notes.all("author").into_iter().map(Element::text).collect();
    // Each thread is copied into a note, for older programs.
    for note in notes.all("comment").into_iter().filter(|note| !threads.contains(&place(note))) {
        let author = note.number("authorId").and_then(|id| authors.get(id)).map(String::as_str);
        let text = note.child("text").map(|text| styles.rich_text(text));
        add(place(note), author, text.unwrap_or_default())?;
    }
    Ok(())
}
