//! Which character a glyph is, where its font doesn't say or says wrongly.

use hayro::{
    hayro_interpret::{font::Glyph, hayro_cmap::BfString},
    kurbo::Shape,
};

use super::{fonts::Fonts, marks};
use crate::{
    print::writing,
    symbols::{self, SymbolFont},
};

/// `None` if there is no telling. `is_alone` in its run, as a sign from a font of signs is.
pub(super) fn of(
    glyph: &Glyph,
    font: Option<SymbolFont>,
    is_alone: bool,
    fonts: &Fonts,
) -> Option<String> {
    let mut text = String::new();
    let mut push = |c: char| {
        let c = shown(c, font.or_else(|| stood_in_for(c, glyph)), fonts);
        match symbols::tick_box(c) {
            Some(tick_box) => text.push_str(tick_box),
            None => writing::push_plain(&mut text, c),
        }
    };
    match glyph.as_unicode().or_else(|| fonts.look_up(glyph)) {
        Some(BfString::Char(c)) if c.is_control() && !c.is_whitespace() => return by_shape(glyph),
        // Publishers' fonts of signs put the minus in the place of "2" or "À".
        Some(BfString::Char('2' | 'À'))
            if is_alone && by_shape(glyph).is_some_and(|it| it == "−") =>
        {
            push('−');
        }
        Some(BfString::Char(c)) => push(c),
        Some(BfString::String(all)) => all.chars().for_each(push),
        None => return by_shape(glyph),
    }
    let meaningless = |c| matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}'..='\u{ffff}');
    if text.contains(meaningless) { by_shape(glyph) } else { Some(text) }
}

fn shown(stored: char, font: Option<SymbolFont>, fonts: &Fonts) -> char {
    match (stored, font) {
        // Symbol has these in other places, so the table that gave them is a right one.
        ('µ' | '×' | '÷' | '¬' | '®' | '©', Some(SymbolFont::Symbol)) => stored,
        (_, Some(font)) => font.shows(stored),
        ('\u{f020}'..='\u{f0ff}', None) => {
            fonts.only_symbols().map_or(stored, |it| it.shows(stored))
        }
        _ => stored,
    }
}

/// Where LibreOffice lacks Symbol or Wingdings, it draws their codes in one font of its own. The
/// pictures of Wingdings are solid or large, and the letters and signs of Symbol are neither.
fn stood_in_for(stored: char, glyph: &Glyph) -> Option<SymbolFont> {
    let (Glyph::Outline(glyph), '\u{f020}'..='\u{f0ff}') = (glyph, stored) else { return None };
    glyph.font_data()?.postscript_name.filter(|name| name == "OpenSymbol")?;
    let outline = glyph.outline();
    let bounds = outline.bounding_box();
    let is_picture = outline.area().abs() > 0.7 * bounds.area()
        || bounds.width().min(bounds.height()) > 600.0
        || stored >= '\u{f0d0}';
    let is_sign = matches!(stored, '\u{f02d}' | '\u{f0b7}');
    Some(if is_picture && !is_sign { SymbolFont::Wingdings } else { SymbolFont::Symbol })
}

/// A space, a minus, an equals sign or a bullet, which have shapes that nothing else has.
fn by_shape(glyph: &Glyph) -> Option<String> {
    let Glyph::Outline(glyph) = glyph else { return None };
    let outline = glyph.outline();
    let (parts, bounds) = (marks::parts(&outline).count(), outline.bounding_box());
    let filled = outline.area().abs() / bounds.area();
    // In thousandths of an em, upwards.
    let is_midway = (150.0..480.0).contains(&bounds.center().y);
    let flatness = bounds.width() / bounds.height();
    let text = match parts {
        0 if glyph.glyph_id().to_u32() != 0 => " ",
        1 if is_midway && flatness > 3.0 && filled > 0.8 => {
            if bounds.width() > 380.0 {
                "−"
            } else {
                "-"
            }
        }
        1 if is_midway
            && (0.8..1.25).contains(&flatness)
            && filled > 0.7
            && bounds.width() < 620.0 =>
        {
            "•"
        }
        2 if is_midway && (1.7..3.5).contains(&flatness) && is_two_bars(&outline) => "=",
        _ => return None,
    };
    Some(text.into())
}

fn is_two_bars(outline: &hayro::kurbo::BezPath) -> bool {
    marks::parts(outline).all(|part| {
        let bounds = part.bounding_box();
        bounds.width() > 5.0 * bounds.height() && part.area().abs() > 0.8 * bounds.area()
    })
}
