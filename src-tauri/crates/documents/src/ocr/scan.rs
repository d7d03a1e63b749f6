//! The best reading of a picture, and how far it can be trusted.

use image::GrayImage;

use super::{
    Language, Line, Ocr, OcrError,
    level::{Level, Measured},
    light, lines, strikes, sure_bytes, sure_share, words,
};
use crate::print::Glyph;

// Shares of the text that OCR is sure of.
/// Print that is upside down gives less.
const RIGHT_WAY_UP: f32 = 0.6;
/// With less, the page counts as partly read.
const WHOLE: f32 = 0.8;
/// With less, what was read is nonsense throughout.
const LEGIBLE: f32 = 0.1;
/// So many letters are more than a logo or a signature.
const A_FEW_WORDS: usize = 15;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    Page,
    /// A picture within a page. It costs no OCR unless it has marks enough for a word.
    Figure,
}

#[derive(Default)]
pub(crate) struct Scan {
    pub words: Vec<Glyph>,
    /// Much was doubtful, passed over or read without the data for its language.
    pub is_partial: bool,
    pub warning: Option<String>,
}

impl Scan {
    /// Reads a picture that fills a page of `size`. `on_attempt` is called before each long step.
    pub fn of(
        picture: &GrayImage,
        size: (f32, f32),
        subject: Subject,
        ocr: &dyn Ocr,
        on_attempt: &dyn Fn(),
    ) -> Result<Self, OcrError> {
        if picture.is_empty() {
            return Ok(Self::default());
        }
        if subject == Subject::Page && !ocr.is_installed() {
            return Err(OcrError::Missing);
        }
        let picture = light::dark_on_light(picture);
        let measured = Measured::of(&picture, 0);
        if subject == Subject::Figure && !may_hold_print(&measured) {
            return Ok(Self::default());
        } else if !ocr.is_installed() {
            return Err(OcrError::Missing);
        }
        let upright = Level::new(measured);
        let turns: &[u8] = if upright.ink.is_sideways { &[1, 3, 0] } else { &[0, 2] };
        let mut upright = Some(upright);
        let mut attempt = |quarters: u8| {
            on_attempt();
            let level = upright.take_if(|_| quarters == 0);
            let level = level.unwrap_or_else(|| Level::new(Measured::of(&picture, quarters)));
            Ok(Attempt { lines: lines::read(ocr, &level)?, level })
        };

        let mut best = best_way_up(turns, &mut attempt)?;
        let mut language = best.check_language(ocr);
        // The script may change, and then the language within it.
        for _ in 0..2 {
            if language != Language::Changed {
                break;
            }
            let known = [best.level.quarters];
            let again = best_way_up(if best.is_good() { &known } else { turns }, &mut attempt)?;
            // A wrong guess at the language must not cost words.
            if 10 * again.merit() >= 9 * best.merit() {
                best = again;
            }
            language = best.check_language(ocr);
        }
        let warning = match language {
            Language::Missing(warning) => Some(warning),
            _ => None,
        };

        let Attempt { level, mut lines } = best;
        let (sure, in_rows) = (sure_share(&lines), level.ink.in_rows());
        let is_print = level.ink.looks_like_print();
        if sure < if is_print && warning.is_none() { LEGIBLE } else { RIGHT_WAY_UP } {
            return match is_print && in_rows.len() >= A_FEW_WORDS {
                true if warning.is_none() => Err(OcrError::Illegible),
                is_partial => Ok(Self { words: Vec::new(), is_partial, warning }),
            };
        }
        let doubts = lines.iter().flatten().filter(|word| word.is_doubtful).count();
        let unread = lines::unread(in_rows.iter().copied(), &lines, &level).len();
        let is_partial = warning.is_some()
            || sure < WHOLE && doubts > 2
            || is_print && unread >= A_FEW_WORDS.max(in_rows.len() / 20);

        // Among so much nonsense, OCR is sure of some by chance.
        if sure < RIGHT_WAY_UP {
            lines.iter_mut().flatten().for_each(|word| word.is_doubtful = true);
        }
        let crossed = strikes::find(&lines, &level);
        let mut words = words::glyphs(lines);
        strikes::mark(&mut words, &crossed, level.ink.letter);
        level.rules.part_cells(&mut words);
        let words = words.into_iter().map(|it| level.place(it, picture.width(), size)).collect();
        Ok(Self { words, is_partial, warning })
    }
}

fn may_hold_print(Measured { ink, .. }: &Measured) -> bool {
    ink.letters.len() >= A_FEW_WORDS || ink.is_sideways || !ink.in_rows().is_empty()
}

struct Attempt {
    level: Level,
    lines: Vec<Line>,
}

impl Attempt {
    fn is_upright(&self) -> bool {
        words::usual_angle(&self.lines) == 0
    }

    fn is_good(&self) -> bool {
        !self.lines.is_empty() && self.is_upright() && sure_share(&self.lines) >= RIGHT_WAY_UP
    }

    fn merit(&self) -> usize {
        sure_bytes(&self.lines) * if self.is_upright() { 2 } else { 1 }
    }

    fn check_language(&self, ocr: &dyn Ocr) -> Language {
        let is_print = self.is_good() || self.level.ink.looks_like_print();
        if is_print { ocr.check_language(&self.level.image, &self.lines) } else { Language::Right }
    }
}

/// Asking which way up a page is takes as long as reading it, so the likeliest way is just tried.
fn best_way_up(
    turns: &[u8],
    attempt: &mut impl FnMut(u8) -> Result<Attempt, OcrError>,
) -> Result<Attempt, OcrError> {
    let mut best = attempt(turns[0])?;
    for &quarters in &turns[1..] {
        let is_photograph = best.level.quarters == 0 && best.level.ink.in_rows().is_empty();
        if best.is_good() || is_photograph {
            break;
        }
        let other = attempt(quarters)?;
        if other.merit() > best.merit() {
            best = other;
        }
    }
    Ok(best)
}
