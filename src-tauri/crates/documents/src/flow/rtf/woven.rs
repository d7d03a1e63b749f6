//! Outlook keeps HTML mail as RTF, with the HTML woven into it. Only the HTML has its tables.

use super::{
    tables::{Decoder, Font, Tables},
    tree::{self, Node},
};
use crate::flow::Result;

pub(in crate::flow) fn html(rtf: &[u8]) -> Result<String> {
    let document = tree::parse(rtf)?;
    let tables = Tables::new(&document);
    let mut walk = Walk { html: String::new(), decoder: tables.decoder(), tables: &tables };
    walk.group(&document, tables.font(None), false);
    Ok(walk.html)
}

struct Walk<'a> {
    html: String,
    decoder: Decoder,
    tables: &'a Tables,
}

impl Walk<'_> {
    /// What `is_added` is there for readers of RTF, and was not in the HTML.
    fn group(&mut self, nodes: &[Node], mut font: Font, mut is_added: bool) {
        self.set_font(font);
        for node in nodes {
            match node {
                Node::Group(inner) => {
                    match tree::name(inner) {
                        "htmltag" => self.group(inner, Font::default(), false),
                        "fonttbl" | "colortbl" | "stylesheet" | "pntext" | "listtext" => {}
                        _ if matches!(inner[..], [Node::Word("*", _), ..]) => {}
                        _ => self.group(inner, font, is_added),
                    }
                    self.set_font(font);
                }
                Node::Word("htmlrtf", state) => is_added = *state != Some(0),
                Node::Word("f", number) => {
                    font = self.tables.font(*number);
                    self.set_font(font);
                }
                _ if is_added => {}
                Node::Word("par" | "line", _) => drop(self.decoder.add(&Node::Byte(b'\n'))),
                _ => drop(self.decoder.add(node)),
            }
        }
        self.set_font(font);
    }

    fn set_font(&mut self, font: Font) {
        self.html.push_str(&self.decoder.take());
        (self.decoder.font, self.decoder.to_skip) = (font, 0);
    }
}
