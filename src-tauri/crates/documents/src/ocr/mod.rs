//! Words from pictures of text: Apple Vision on macOS, Tesseract elsewhere.

#[cfg(not(target_os = "macos"))]
mod tesseract;
#[cfg(target_os = "macos")]
mod vision;

use carrel_text::Standing;
use image::GrayImage;
#[cfg(not(target_os = "macos"))]
pub(crate) use tesseract::{Tesseract as System, files, is_available};
#[cfg(target_os = "macos")]
pub(crate) use vision::Vision as System;

use crate::print::{Glyph, writing};

/// Vision is part of the system.
#[cfg(target_os = "macos")]
pub(crate) fn files() -> Vec<std::path::PathBuf> {
    Vec::new()
}

#[cfg(target_os = "macos")]
pub(crate) fn is_available() -> bool {
    true
}

pub(crate) trait Ocr {
    /// The lines that could be read with confidence, in reading order.
    fn recognize(&self, image: &GrayImage) -> Result<Vec<Vec<Word>>, OcrError>;
}

#[derive(Debug, PartialEq)]
pub(crate) struct Word {
    pub text: String,
    /// Left, top, right and bottom, in pixels.
    pub edges: [f32; 4],
    pub is_doubtful: bool,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum OcrError {
    #[cfg_attr(target_os = "macos", allow(dead_code))]
    #[error(
        "Reading scanned pages takes OCR, and Tesseract or its language data is not installed. \
         Install it (on Debian or Ubuntu: sudo apt install tesseract-ocr) and add the file again."
    )]
    Missing,
    #[error("OCR failed on a page. Add the file again; if it fails again, scan that page anew.")]
    Failed,
    #[cfg_attr(target_os = "macos", allow(dead_code))]
    #[error(
        "OCR saw text that it could not make out. Scan it more sharply, or install Tesseract's \
         data for its language (such as tesseract-ocr-deu) and add the file again."
    )]
    Illegible,
}

/// Places recognized words on a page, with `points` to the pixel.
pub(crate) fn glyphs(lines: Vec<Vec<Word>>, points: f32) -> Vec<Glyph> {
    let angles: Vec<_> = lines.iter().map(|line| angle(line)).collect();
    let votes = |angle: &i16| angles.iter().filter(|vote| **vote == Some(*angle)).count();
    // The last of equals wins, so a page of single words is upright.
    let usual = [270, 180, 90, 0].into_iter().max_by_key(votes).unwrap_or(0);

    let mut glyphs = Vec::new();
    let mut sizes = Vec::new();
    for (line, angle) in lines.into_iter().zip(&angles) {
        let start = glyphs.len();
        for Word { text, edges, is_doubtful } in line {
            let mut plain = String::new();
            text.trim().chars().for_each(|c| writing::push_plain(&mut plain, c));
            let word =
                Glyph::filling(plain, angle.unwrap_or(usual), edges.map(|edge| edge * points));
            if word.size > 0.0 && !word.text.is_empty() {
                glyphs.push(Glyph { standing: is_doubtful.then_some(Standing::Doubtful), ..word });
            }
        }
        sizes.push((start..glyphs.len(), level(&mut glyphs[start..])));
    }

    // Lines of one size differ in height, by whether they happen to have tall letters.
    let mut sorted: Vec<f32> = sizes.iter().map(|(_, size)| *size).collect();
    sorted.sort_by(f32::total_cmp);
    let body = sorted.get(sorted.len() / 2).copied().unwrap_or(0.0);
    for (line, size) in sizes {
        let size = if (0.65 * body..1.25 * body).contains(&size) { body } else { size };
        glyphs[line].iter_mut().for_each(|word| word.size = size);
    }
    glyphs
}

/// A word's box hugs its ink. Puts a line's words on one baseline, and gives the line's size.
fn level(line: &mut [Glyph]) -> f32 {
    let mut by_size: Vec<_> = line.iter().map(|word| (word.size, word.baseline)).collect();
    by_size.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some(&(size, baseline)) = by_size.get(by_size.len() * 3 / 4) else { return 0.0 };
    // On a crooked scan the baseline drifts, so each word stays near its own.
    for word in line {
        word.baseline = baseline.clamp(word.baseline - 0.2 * size, word.baseline + 0.2 * size);
    }
    size * 1.12
}

/// Which way a line runs, from where its first and last words are.
fn angle(line: &[Word]) -> Option<i16> {
    let [first, .., last] = line else { return None };
    let moved = |side: usize| {
        last.edges[side] + last.edges[side + 2] - first.edges[side] - first.edges[side + 2]
    };
    let leftwards = writing::mostly_right_to_left(line.iter().map(|word| &*word.text));
    let (across, down) = if leftwards { (-moved(0), -moved(1)) } else { (moved(0), moved(1)) };
    Some(match (across.abs() >= down.abs(), across >= 0.0, down >= 0.0) {
        (true, true, _) => 0,
        (true, false, _) => 180,
        (false, _, true) => 90,
        (false, _, false) => 270,
    })
}
