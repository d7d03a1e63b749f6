//! What was entered in a form, where the file doesn't draw it as text.

use hayro::{
    hayro_syntax::{
        Pdf,
        object::{self, Dict, Name, Object},
        page::Page,
    },
    kurbo::Affine,
};

use super::{annotations, strings};
use crate::{DocumentError, allowance::Allowance, print::Glyph};

const PASSWORD: u32 = 1 << 13;
const PUSH_BUTTON: u32 = 1 << 16;
const TYPE_SIZE: f64 = 11.0;

/// Whether the pages are only a notice, and the form itself is a program.
pub(super) fn is_dynamic(pdf: &Pdf) -> bool {
    let catalog = pdf.xref().get::<Dict>(pdf.xref().root_id());
    catalog.and_then(|catalog| catalog.get::<bool>("NeedsRendering")).unwrap_or(false)
}

/// Any number of fields can show one value, so each pays for its copy.
pub(super) fn add_values(
    page: &Page,
    to_page: Affine,
    glyphs: &mut Vec<Glyph>,
    allowance: &mut Allowance,
) -> Result<(), DocumentError> {
    for (widget, area) in annotations::shown(page, to_page) {
        let Some(kind) = inherited(&widget, |field| field.get::<Name>("FT")) else { continue };
        let flags = inherited(&widget, |field| field.get::<u32>("Ff")).unwrap_or(0);
        let is_inside = |glyph: &Glyph| {
            let (x, y) = glyph.centre();
            glyph.overlaid && area.contains((f64::from(x), f64::from(y)))
        };

        let value = match kind.as_str() {
            "Btn" if flags & PUSH_BUTTON == 0 => {
                // A tick is a symbol font's "4", and an empty box draws no glyph at all.
                glyphs.retain(|glyph| !is_inside(glyph));
                let state =
                    widget.get::<Name>("AS").or_else(|| inherited(&widget, |field| field.get("V")));
                let ticked = state.is_some_and(|state| state.as_str() != "Off");
                Some(if ticked { "[x]" } else { "[ ]" }.to_owned())
            }
            "Tx" | "Ch" if flags & PASSWORD == 0 && !glyphs.iter().any(is_inside) => {
                inherited(&widget, |field| field.get::<Object>("V")).map(|value| text_of(&value))
            }
            _ => None,
        };
        allowance.spend(value.as_ref().map_or(0, String::len))?;
        let words = value.as_deref().unwrap_or_default().split_whitespace().collect::<Vec<_>>();
        if !words.is_empty() && area.area() > 1.0 {
            let top = area.y0 + (area.height().min(2.0 * TYPE_SIZE) - TYPE_SIZE).max(0.0) / 2.0;
            let edges =
                [area.x0, top, area.x1, area.y1.min(top + TYPE_SIZE)].map(|edge| edge as f32);
            glyphs.push(Glyph { overlaid: true, ..Glyph::filling(words.join(" "), 0, edges) });
        }
    }
    Ok(())
}

fn inherited<'a, T>(widget: &Dict<'a>, get: impl Fn(&Dict<'a>) -> Option<T>) -> Option<T> {
    let fields = std::iter::successors(Some(widget.clone()), |field| field.get::<Dict>("Parent"));
    fields.take(32).find_map(|field| get(&field))
}

fn text_of(value: &Object) -> String {
    let decode = |string: &object::String| strings::decode(string.as_bytes());
    match value {
        Object::String(string) => decode(string),
        Object::Array(choices) => {
            choices.iter().map(|choice| decode(&choice)).collect::<Vec<_>>().join(", ")
        }
        Object::Stream(stream) => strings::decode(&stream.decoded_data().unwrap_or_default()),
        _ => String::new(),
    }
}
