//! What an RTF file lists before its text, and refers to by number: fonts, colours, styles, authors.

use std::{collections::HashMap, mem};

use encoding_rs::{Encoding, WINDOWS_1252};

use super::{
    character_set, code_page, symbol,
    tree::{self, Node},
};
use crate::{
    flow::look::{Look, Paint},
    symbols::SymbolFont,
};

/// The number of the character set that a font of symbols has.
const SYMBOLS: i32 = 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Font {
    encoding: Option<&'static Encoding>,
    pub symbols: Option<SymbolFont>,
}

pub(super) struct Tables {
    code_page: &'static Encoding,
    usual_font: Option<i32>,
    fonts: HashMap<i32, Font>,
    colours: Vec<Option<Paint>>,
    styles: HashMap<i32, Look>,
    authors: Vec<String>,
}

impl Tables {
    pub fn new(document: &[Node]) -> Self {
        let is_mac = document.iter().any(|node| matches!(node, Node::Word("mac", _)));
        let stated = tree::number(document, "ansicpg").and_then(code_page);
        let mut tables = Self {
            code_page: stated.unwrap_or(if is_mac { encoding_rs::MACINTOSH } else { WINDOWS_1252 }),
            usual_font: tree::number(document, "deff"),
            fonts: HashMap::new(),
            colours: Vec::new(),
            styles: HashMap::new(),
            authors: Vec::new(),
        };
        for list in tree::all(document, "fonttbl") {
            // Each font has a group, or else they follow each other.
            let runs = list.chunk_by(|_, next| !matches!(next, Node::Word("f", _)));
            tree::groups(list).chain(runs).for_each(|font| tables.add_font(font));
        }
        tables.colours =
            tree::all(document, "colortbl").first().map(|it| colours(it)).unwrap_or_default();
        tables.styles = tree::all(document, "stylesheet")
            .into_iter()
            .flat_map(tree::groups)
            .filter_map(style)
            .collect();
        let authors = tree::all(document, "revtbl").into_iter().flat_map(tree::groups);
        tables.authors =
            authors.map(|it| tables.text(it).trim_end_matches(';').to_owned()).collect();
        tables
    }

    fn add_font(&mut self, font: &[Node]) {
        let Some(number) = tree::number(font, "f") else { return };
        let own = font.iter().filter_map(|node| match node {
            Node::Text(text) => Some(String::from_utf8_lossy(text)),
            _ => None,
        });
        let name = String::from_iter(own);
        let name = name.split(';').next().unwrap_or_default().trim();
        let set = tree::number(font, "fcharset");
        // LibreOffice's font of symbols has them at their places in Unicode.
        let is_unknown = set == Some(SYMBOLS) && !matches!(name, "OpenSymbol" | "StarSymbol");
        let symbols = SymbolFont::named(name).or(is_unknown.then_some(SymbolFont::Pictures));
        self.fonts.insert(number, Font { encoding: set.and_then(character_set), symbols });
    }

    pub fn font(&self, number: Option<i32>) -> Font {
        number.or(self.usual_font).and_then(|it| self.fonts.get(&it)).copied().unwrap_or_default()
    }

    /// `None` is the automatic colour.
    pub fn colour(&self, number: Option<i32>) -> Option<Paint> {
        *self.colours.get(usize::try_from(number?).ok()?)?
    }

    pub fn style(&self, number: Option<i32>) -> Look {
        number.and_then(|number| self.styles.get(&number)).copied().unwrap_or_default()
    }

    pub fn author(&self, number: Option<i32>) -> &str {
        let name = number.and_then(|number| self.authors.get(usize::try_from(number).ok()?));
        name.filter(|name| *name != "Unknown").map_or("", |name| name)
    }

    pub fn decoder(&self) -> Decoder {
        let (font, bytes, units) = Default::default();
        Decoder { font, usual: self.code_page, fallback_length: 1, to_skip: 0, bytes, units }
    }

    /// The characters of a group that has no formatting to speak of: a name or an instruction.
    pub fn text(&self, nodes: &[Node]) -> String {
        let mut decoder = self.decoder();
        decoder.add_all(nodes);
        decoder.take()
    }
}

/// Text that waits to be decoded: one character can be several `\'hh` or two `\u`.
pub(super) struct Decoder {
    pub font: Font,
    usual: &'static Encoding,
    /// How many characters follow each `\u`, for readers that don't know Unicode.
    pub fallback_length: usize,
    pub to_skip: usize,
    bytes: Vec<u8>,
    units: Vec<u16>,
}

impl Decoder {
    /// Takes a node that stands for characters, and tells whether it is one.
    pub fn add(&mut self, node: &Node) -> bool {
        match node {
            Node::Text(bytes) => self.add_bytes(bytes),
            Node::Byte(byte) => self.add_bytes(&[*byte]),
            Node::Word("u", unit) => {
                self.decode();
                self.units.extend(unit.map(|unit| unit as u16));
                self.to_skip = self.fallback_length;
            }
            Node::Word("uc", length) => {
                self.fallback_length = length.unwrap_or(1).clamp(0, 8) as usize
            }
            Node::Word(word, _) => {
                let Some(text) = symbol(word) else { return false };
                self.decode();
                self.units.extend(text.encode_utf16());
            }
            _ => return false,
        }
        true
    }

    fn add_all(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Group(inner) if !matches!(inner[..], [Node::Word("*", _), ..]) => {
                    self.add_all(inner)
                }
                _ => drop(self.add(node)),
            }
        }
    }

    fn add_bytes(&mut self, bytes: &[u8]) {
        let skipped = self.to_skip.min(bytes.len());
        self.to_skip -= skipped;
        self.bytes.extend(&bytes[skipped..]);
    }

    fn decode(&mut self) {
        let bytes = mem::take(&mut self.bytes);
        if self.font.symbols.is_some() {
            self.units.extend(bytes.into_iter().map(u16::from));
        } else if !bytes.is_empty() {
            let encoding = self.font.encoding.unwrap_or(self.usual);
            self.units.extend(encoding.decode_without_bom_handling(&bytes).0.encode_utf16());
        }
    }

    pub fn take(&mut self) -> String {
        self.decode();
        String::from_utf16_lossy(&mem::take(&mut self.units))
    }
}

fn colours(list: &[Node]) -> Vec<Option<Paint>> {
    let (mut colours, mut channels) = (Vec::new(), None::<[u8; 3]>);
    for node in list {
        match node {
            Node::Word(word, Some(value)) => {
                if let Some(at) = ["red", "green", "blue"].iter().position(|name| name == word) {
                    channels.get_or_insert_default()[at] = *value as u8;
                }
            }
            Node::Text(text) => {
                let ends = text.iter().filter(|&&byte| byte == b';');
                colours.extend(ends.map(|_| channels.take().map(Paint::Solid)));
            }
            _ => {}
        }
    }
    colours
}

/// Word repeats a style's formatting wherever it is used. Other programs may not.
fn style(style: &[Node]) -> Option<(i32, Look)> {
    let flag = |names: &[&str]| {
        style.iter().find_map(|node| match node {
            Node::Word(word, number) if names.contains(word) && *number != Some(0) => Some(true),
            _ => None,
        })
    };
    let look =
        Look { struck: flag(&["strike", "striked"]), hidden: flag(&["v"]), ..Look::default() };
    Some((tree::number(style, "s").or(tree::number(style, "cs"))?, look))
}
