//! What a paragraph or a run looks like once its styles and its own changes are put together.

use super::{
    changes::{self, Characters, Paragraph},
    file::{File, Formatting, Part},
};
use crate::{
    flow::{
        binary::{self, Fields},
        look::{Look, Paint, Shift},
    },
    symbols::SymbolFont,
};

/// Styles are based on each other, and in a damaged file in a circle.
const LONGEST_CHAIN: usize = 16;
const MOST_STYLES: u16 = 0xffe;
const TITLE: u16 = 62;

#[derive(Clone, Copy, Default)]
struct Definition<'a> {
    built_in: u16,
    base: usize,
    paragraph: &'a [u8],
    characters: &'a [u8],
}

#[derive(Clone, Default)]
struct Style {
    paragraph: Paragraph,
    characters: Characters,
}

pub(super) struct Styles {
    styles: Vec<Option<Style>>,
    fonts: Vec<Option<SymbolFont>>,
}

impl Styles {
    pub fn new(file: &File) -> Self {
        let definitions = definitions(file.part(Part::Styles)).unwrap_or_default();
        let fonts = fonts(file.part(Part::Fonts).get(4..).unwrap_or_default());
        let mut styles = Self { styles: vec![None; definitions.len()], fonts };
        for index in 0..definitions.len() {
            styles.resolve(&definitions, index, 0);
        }
        styles
    }

    fn resolve(&mut self, definitions: &[Definition], index: usize, depth: usize) -> Option<Style> {
        let definition = definitions.get(index).filter(|_| depth < LONGEST_CHAIN)?;
        if self.styles[index].is_none() {
            let mut style =
                self.resolve(definitions, definition.base, depth + 1).unwrap_or_default();
            style.paragraph.apply(definition.paragraph);
            style.characters.apply(definition.characters);
            match definition.built_in {
                level @ 1..=9 => style.paragraph.heading = Some(level as u8),
                TITLE => style.paragraph.heading = Some(1),
                _ => {}
            }
            self.styles[index] = Some(style);
        }
        self.styles[index].clone()
    }

    fn get(&self, index: Option<u16>) -> Option<&Style> {
        self.styles.get(usize::from(index?))?.as_ref()
    }

    pub fn font(&self, index: Option<u16>) -> Option<SymbolFont> {
        *self.fonts.get(usize::from(index?))?
    }

    pub fn look(&self, of: &Characters) -> Look {
        let mut look = Look {
            struck: (of.is_struck || of.is_struck_twice).then_some(true),
            hidden: of.is_hidden.then_some(true),
            shift: of.script.map(|script| match script {
                1 => Shift::Raised,
                2 => Shift::Lowered,
                _ => Shift::Level,
            }),
            rise: of.rise.map(|half_points| f32::from(half_points) / 2.0),
            font: Some(self.font(of.symbol.map(|(font, _)| font).or(of.font))),
            // Word turns the automatic colour to white on dark shading, but not on a highlight.
            ink: of.colour.or(of.highlight.map(|_| Paint::BLACK)),
            ground: of.highlight.or(of.shading),
            ..Look::default()
        };
        of.size.into_iter().for_each(|half_points| look.set_size(f32::from(half_points) / 2.0));
        look
    }

    /// A paragraph's formatting, that of its characters by default, and how many bytes said so.
    pub fn paragraph(
        &self,
        file: &File,
        formatting: &Formatting,
    ) -> (Paragraph, Characters, usize) {
        let [mut own, short, shared] = formatting.changes;
        let Style { mut paragraph, characters } =
            self.get(own.take_u16().or(Some(0))).cloned().unwrap_or_default();
        // What doesn't fit on a page of formatting is in the data stream.
        let mut bytes = 0;
        let mut apply = |list: &[u8]| {
            bytes += list.len();
            paragraph.apply(list);
        };
        let moved = |list: &[u8], wanted: u16| {
            let (_, offset) = changes::each(list).find(|(code, _)| *code == wanted)?;
            file.data.get(offset.size_at(0)?..)?.take_counted()
        };
        let own = moved(own, 0x6646).unwrap_or(own);
        [moved(own, 0x646b).unwrap_or_default(), own, short, shared]
            .into_iter()
            .for_each(&mut apply);
        (paragraph, characters, bytes)
    }

    pub fn characters(&self, of_paragraph: Characters, formatting: &Formatting) -> Characters {
        let with_changes = |mut characters: Characters| {
            formatting.changes.iter().for_each(|list| characters.apply(list));
            characters
        };
        let plain = with_changes(of_paragraph);
        self.get(plain.style).map_or(plain, |it| with_changes(of_paragraph.under(&it.characters)))
    }
}

fn definitions(mut sheet: &[u8]) -> Option<Vec<Definition<'_>>> {
    let head = sheet.take_counted()?;
    let (count, fixed_bytes) = (head.u16_at(0)?.min(MOST_STYLES), head.u16_at(2)?);
    let entries = (0..count).map_while(|_| sheet.take_counted());
    let unused = Definition { base: usize::MAX, ..Definition::default() };
    Some(entries.map(|entry| definition(entry, fixed_bytes.into()).unwrap_or(unused)).collect())
}

fn definition(mut entry: &[u8], fixed_bytes: usize) -> Option<Definition<'_>> {
    let (built_in, kind_and_base) = (entry.u16_at(0)? & 0xfff, entry.u16_at(2)?);
    entry.take_bytes(fixed_bytes)?;
    let name_units = usize::from(entry.take_u16()?) + 1;
    entry.take_bytes(2 * name_units)?;
    let mut list = || {
        let list = entry.take_counted().unwrap_or_default();
        entry.take_bytes(list.len() % 2);
        list
    };
    let paragraph = match kind_and_base & 0xf {
        1 => list().get(2..).unwrap_or_default(),
        2 => &[],
        _ => return None,
    };
    Some(Definition { built_in, base: (kind_and_base >> 4).into(), paragraph, characters: list() })
}

fn fonts(mut entries: &[u8]) -> Vec<Option<SymbolFont>> {
    const NAME_AT: usize = 39;
    let font = || {
        let length = entries.take_u8()?;
        let name = entries.take_bytes(length.into())?.get(NAME_AT..).unwrap_or_default();
        Some(SymbolFont::named(&binary::utf16(name)))
    };
    std::iter::from_fn(font).take(u16::MAX.into()).collect()
}
