//! Writes what the shapes of a slide say.

use std::{collections::HashMap, ops::Range};

use super::{
    extensions,
    objects::Objects,
    scene::{self, CLIENT_DATA, Scene, TEXT_BOX},
    table,
    text::{self, Characters, Numbering, OUTLINE_TEXT, Text},
};
use crate::{
    extract::Reading,
    flow::{
        binary::Fields,
        layers::Cover,
        look::{self, Look, Paint, Shift},
        numbering::{self, Numeral},
        office_art::{self, GROUP, Pictures, Record, Shape},
        outline::{Kind, Outline},
    },
    symbols::SymbolFont,
};

const OBJECT: u16 = 0x0bc1;
const NUMBERINGS: u16 = 0x0fac;
const SHAPE_AS_XML: u16 = 0x3a9;
/// The places in a layout for the date, the slide's number, the footer and the header.
const MARGIN_PLACES: Range<u8> = 7..11;
const SLIDE_NUMBER_PLACE: u8 = 8;

pub(super) struct Slide<'a> {
    pub number: usize,
    /// Those that the document keeps for the outline view, and their automatic numbers.
    pub texts: &'a [Vec<Record<'a>>],
    pub numberings: Option<&'a HashMap<usize, &'a [u8]>>,
}

pub(super) struct Walk<'a, 'r> {
    pub outline: &'a mut Outline,
    pub reading: &'a mut Reading<'r>,
    pub fonts: HashMap<u16, SymbolFont>,
    pub pictures: Pictures<'a>,
    pub objects: Objects<'a>,
}

/// What text is seen against.
#[derive(Clone, Copy)]
struct Setting<'a> {
    ground: Paint,
    scheme: &'a [u8],
    is_blacked: bool,
}

impl Walk<'_, '_> {
    pub fn shapes(&mut self, scene: &Scene, slide: &Slide) {
        self.outline.affords(scene.from_master);
        self.pieces(scene, scene.from_master..scene.pieces.len(), slide);
    }

    pub fn master(&mut self, scene: &Scene, slide: &Slide) {
        self.pieces(scene, 0..scene.from_master, slide);
    }

    pub fn notes(&mut self, page: Record, slide: &Slide) {
        let setting = Setting { ground: Paint::Unknown, scheme: &[], is_blacked: false };
        for shape in scene::pieces_of(page, usize::MAX).iter().map(|piece| piece.record) {
            let text = self.text(Shape(shape), slide);
            if !text.is_blank()
                && scene::placeholder(shape).is_none_or(|it| !MARGIN_PLACES.contains(&it))
            {
                self.outline.block(Kind::Heading(2), "Notes:");
                self.write(&text, slide, setting);
            }
        }
    }

    fn pieces(&mut self, scene: &Scene, which: Range<usize>, slide: &Slide) {
        let with_text = |index: usize| (index, self.text(Shape(scene.pieces[index].record), slide));
        let mut pieces: Vec<_> = which.map(with_text).collect();
        // Shapes are stored from back to front, and the title can be any of them.
        pieces.sort_by_key(|(_, text)| !text.is_title());
        for (index, text) in pieces {
            let (record, cover) = (scene.pieces[index].record, scene.layers.cover(index));
            let outer =
                self.outline.hide_if(scene.pieces[index].is_hidden || cover == Cover::Hidden);
            let has_words = record.kind == GROUP || !text.is_blank();
            if cover == Cover::Passing && has_words {
                self.outline.perhaps_covered();
            } else if cover == Cover::PartlyBlacked && has_words {
                self.outline.withhold_shape();
                self.outline.set_standing(outer);
                continue;
            }
            let is_blacked = cover == Cover::Blacked;
            let setting =
                Setting { ground: scene.layers.ground(index), scheme: scene.scheme, is_blacked };
            if record.kind == GROUP {
                self.table(record, slide, setting);
            } else if scene::placeholder(record) != Some(SLIDE_NUMBER_PLACE) {
                self.write(&text, slide, setting);
                self.figure(Shape(record), slide, is_blacked);
            }
            self.outline.set_standing(outer);
        }
    }

    /// WordArt, a picture or an embedded file.
    fn figure(&mut self, shape: Shape, slide: &Slide, is_blacked: bool) {
        if is_blacked {
            return;
        }
        if let Some(lettering) = shape.lettering() {
            self.outline.block(Kind::Paragraph, &lettering);
        }
        let object = shape.0.find(&[CLIENT_DATA, OBJECT]).and_then(|it| it.body.u32_at(0));
        match object.filter(|_| !self.outline.is_hidden()) {
            Some(id) if self.objects.take(id, slide.number).is_some() => {
                return self.outline.picture();
            }
            Some(_) => self.outline.unread(),
            None => {}
        }
        self.pictures.read_shown_by(shape, self.outline, self.reading);
    }

    fn table(&mut self, group: Record, slide: &Slide, setting: Setting) {
        let Some(cells) = table::cells(group) else { return self.outline.unread() };
        self.outline.start_table();
        let (mut row, mut next) = (0, 0);
        for cell in cells {
            if cell.row > row {
                self.outline.end_row();
                (row, next) = (cell.row, 0);
            }
            (next..cell.column).for_each(|_| self.outline.start_cell());
            next = cell.column + 1;
            self.outline.start_cell_with(cell.traits);
            let fill = cell.shape.fill(setting.scheme).filter(|&fill| fill != Paint::Clear);
            let text = self.text(cell.shape, slide);
            self.write(&text, slide, Setting { ground: fill.unwrap_or(Paint::Unknown), ..setting });
        }
        self.outline.end_table();
    }

    fn text(&mut self, shape: Shape, slide: &Slide) -> Text {
        let own = shape.0.find(&[TEXT_BOX]).unwrap_or_default();
        let index = own.find(&[OUTLINE_TEXT]).and_then(|it| it.body.size_at(0));
        let records = match index {
            Some(index) => slide.texts.get(index).cloned().unwrap_or_default(),
            None => own.children().collect(),
        };
        if !self.outline.affords(records.iter().map(|record| 1 + record.body.len()).sum()) {
            return Text::default();
        }
        let mut text = Text::new(records.into_iter());
        let mut tags = shape.0.all(CLIENT_DATA).flat_map(extensions);
        let numberings = tags.find(|it| it.kind == NUMBERINGS).map(|it| it.body);
        let numberings = numberings.or_else(|| slide.numberings?.get(&index?).copied());
        text.numberings = text::numberings(numberings.unwrap_or_default());
        if let Some(package) = shape.data(SHAPE_AS_XML).filter(|_| !text.is_blank())
            && !text.add_strikes(package)
        {
            self.outline.unread();
            self.reading.warn("Some text is struck out, and this format doesn't tell which. Save the file as PPTX and add that.");
        }
        text
    }

    fn write(&mut self, text: &Text, slide: &Slide, setting: Setting) {
        if text.is_blank() {
            return;
        }
        self.outline.start(if text.is_title() { Kind::Heading(1) } else { Kind::Paragraph });
        let (mut start, mut counts, mut after_item) = (0, Vec::new(), false);
        for units in text.units.split(|&unit| unit == u16::from(b'\r')) {
            let marker =
                marker(text, start, units.is_empty(), &mut counts).filter(|_| !text.is_title());
            match &marker {
                Some(marker) => self.outline.start_item(marker),
                None if after_item => self.outline.start(Kind::Paragraph),
                None => self.outline.line_break(),
            }
            after_item = marker.is_some();
            self.runs(text, start..start + units.len(), slide, setting);
            start += units.len() + 1;
        }
        self.outline.end();
    }

    fn runs(&mut self, text: &Text, units: Range<usize>, slide: &Slide, setting: Setting) {
        let mut at = units.start;
        for run in text.characters[units].chunk_by(PartialEq::eq) {
            let look = self.look(&run[0], setting);
            let symbols = run[0].symbol_font.and_then(|font| self.fonts.get(&font).copied());
            for c in char::decode_utf16(text.units[at..at + run.len()].iter().copied()) {
                let c = c.unwrap_or(char::REPLACEMENT_CHARACTER);
                match (c, text.stars.get(&at)) {
                    (_, Some(true)) => self.outline.run(&slide.number.to_string(), &look),
                    (_, Some(false)) => {}
                    ('\u{b}', _) => self.outline.line_break(),
                    _ => {
                        let font =
                            symbols.filter(|_| look::is_symbol_code(c)).map(Some).or(look.font);
                        self.outline.run(c.encode_utf8(&mut [0; 4]), &Look { font, ..look });
                    }
                }
                at += c.len_utf16();
            }
        }
    }

    fn look(&self, of: &Characters, setting: Setting) -> Look {
        let ink = of.colour.map(|[red, green, blue, index]| match index {
            0xfe => Paint::Solid([red, green, blue]),
            _ => office_art::scheme_colour(setting.scheme, index),
        });
        let (ink, ground) = if setting.is_blacked {
            (Some(Paint::BLACK), Paint::BLACK)
        } else {
            (ink, setting.ground)
        };
        Look {
            struck: Some(of.is_struck),
            shift: Some(match of.rise {
                1.. => Shift::Raised,
                0 => Shift::Level,
                _ => Shift::Lowered,
            }),
            font: Some(of.font.and_then(|font| self.fonts.get(&font).copied())),
            ink,
            ..Look::on(ground)
        }
    }
}

/// The number of the paragraph that starts at a unit, or no letters if it is a plain point.
/// `counts` has the numbering and the latest number at each depth.
fn marker(
    text: &Text,
    at: usize,
    is_empty: bool,
    counts: &mut Vec<Option<(Numbering, usize)>>,
) -> Option<String> {
    const DEEPEST: u16 = 8;
    let paragraph = text.paragraphs[at];
    let has_bullet = paragraph.has_bullet.unwrap_or(text.is_list());
    if is_empty {
        return None;
    }
    let depth = usize::from(paragraph.depth.min(DEEPEST));
    counts.resize(depth + 1, None);
    let numbering = text.numberings.get(text.characters[at].numbering).copied().flatten();
    counts[depth] = numbering.filter(|_| has_bullet).map(|numbering| match counts[depth] {
        Some((same, number)) if same == numbering => (numbering, number + 1),
        _ => (numbering, numbering.start.into()),
    });
    let numbered = counts[depth].map(|(numbering, number)| written(numbering.scheme, number));
    numbered.or((has_bullet || text.is_list()).then(String::new))
}

fn written(scheme: u16, number: usize) -> String {
    const ONES: [&str; 16] = [
        "a.", "A.", "1)", "1.", "(i)", "i)", "i.", "I.", "(a)", "a)", "(A)", "A)", "(1)", "1",
        "(I)", "I)",
    ];
    let one = ONES.get(usize::from(scheme)).unwrap_or(&"1.");
    let bare = one.trim_matches(['(', ')', '.']);
    one.replace(bare, &numbering::write(Numeral::like(bare), number))
}
