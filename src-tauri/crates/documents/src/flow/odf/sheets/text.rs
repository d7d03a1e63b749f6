//! The paragraphs of a cell, a note or a shape.

use crate::flow::{
    look::Look,
    odf::styles::Styles,
    sheet::Piece,
    xml::{Element, Node},
};

pub(super) fn pieces(holder: &Element, styles: &Styles) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for paragraph in holder.children().filter(|it| matches!(&*it.name, "p" | "h" | "list")) {
        pieces.extend((!pieces.is_empty()).then(|| Piece::plain("\n")));
        gather(paragraph, Look::default(), styles, &mut pieces);
    }
    pieces
}

fn gather(element: &Element, around: Look, styles: &Styles, pieces: &mut Vec<Piece>) {
    let look = styles.of(element, &["text", "paragraph"]).look().inside(around);
    match &*element.name {
        "line-break" | "list-item" => pieces.push(Piece::plain("\n")),
        "s" | "tab" => pieces.push(Piece::plain(" ")),
        _ => {}
    }
    for node in &element.nodes {
        match node {
            Node::Text(text) => pieces.push(Piece { text: text.clone(), look }),
            Node::Element(child) => gather(child, look, styles, pieces),
        }
    }
}

/// A page's header and footer, less the parts that the program fills in.
pub(super) fn printed_lines(page: &Element) -> Vec<String> {
    let shown = page.children().filter(|margin| margin.attribute("display") != Some("false"));
    let fields = ["page-number", "sheet-name", "file-name", "title", "date"];
    let typed = |line: &&Element| !line.any(&|part| fields.contains(&&*part.name));
    let lines = shown.flat_map(|margin| margin.all("p")).filter(typed).map(Element::text);
    lines.filter(|line| line.contains(char::is_alphanumeric)).collect()
}
