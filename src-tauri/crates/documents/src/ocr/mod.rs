//! Words from pictures of text: Apple Vision on macOS, the system's own on Windows, Tesseract elsewhere.
//!
//! `level` prepares the picture, with `light`, `ink` and `rules`. `lines` has the engine read it, and
//! `scan` tries again another way up or in another language until the words make sense.

mod area;
mod cells;
mod ink;
#[cfg(not(any(target_os = "macos", windows)))]
mod languages;
mod level;
mod light;
mod lines;
mod rules;
mod scan;
mod strikes;
mod strokes;
#[cfg(not(any(target_os = "macos", windows)))]
mod tesseract;
#[cfg(target_os = "macos")]
mod vision;
#[cfg(windows)]
mod windows;
mod words;

use area::Area;
use image::GrayImage;
pub(crate) use scan::{Scan, Subject};
#[cfg(not(any(target_os = "macos", windows)))]
pub(crate) use tesseract::{Tesseract as System, files};
#[cfg(target_os = "macos")]
pub(crate) use vision::Vision as System;

#[cfg(windows)]
pub(crate) use self::windows::Windows as System;

/// Why scans can't be read, and what to do.
pub const MISSING_OCR: &str = if cfg!(windows) {
    "Reading scanned pages takes OCR, and Windows has none for your language. Add it under Settings, \
     Time & language, Language & region, Language options"
} else {
    "Reading scanned pages takes OCR, and Tesseract or its language data is not installed. \
     Install it (on Debian or Ubuntu: sudo apt install tesseract-ocr)"
};

/// These are part of the system.
#[cfg(any(target_os = "macos", windows))]
pub(crate) fn files() -> Vec<std::path::PathBuf> {
    Vec::new()
}

pub(crate) trait Ocr: Send {
    /// An engine for another thread, which starts in the language that this one is in.
    fn another(&self) -> Box<dyn Ocr>;

    fn is_installed(&self) -> bool {
        true
    }

    /// A page's lines, in reading order.
    fn recognize(&self, image: &GrayImage) -> Result<Vec<Line>, OcrError>;

    /// Lines that run across the whole picture, however wide the gaps in them are.
    fn recognize_rows(&self, image: &GrayImage) -> Result<Vec<Line>, OcrError> {
        self.recognize(image)
    }

    /// Whether `lines` were read from `image` in the right language.
    fn check_language(&self, _image: &GrayImage, _lines: &[Line]) -> Language {
        Language::Right
    }
}

pub(crate) type Line = Vec<Word>;

#[derive(Debug, PartialEq)]
#[cfg_attr(any(target_os = "macos", windows), allow(dead_code))]
pub(crate) enum Language {
    Right,
    /// The engine has changed to a better one.
    Changed,
    /// With a warning that says what to install.
    Missing(String),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Word {
    pub text: String,
    /// Left, top, right and bottom, in pixels.
    pub edges: [f32; 4],
    pub is_doubtful: bool,
}

impl Word {
    fn area(&self) -> Area {
        Area::of(self.edges)
    }
}

/// How many bytes of text OCR is sure of.
fn sure_bytes(lines: &[Line]) -> usize {
    let sure = lines.iter().flatten().filter(|word| !word.is_doubtful);
    sure.map(|word| word.text.len()).sum()
}

/// The share of the text that OCR is sure of. It doubts nothing where it found nothing.
fn sure_share(lines: &[Line]) -> f32 {
    match lines.iter().flatten().map(|word| word.text.len()).sum::<usize>() {
        0 => 1.0,
        all => sure_bytes(lines) as f32 / all as f32,
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub(crate) enum OcrError {
    #[cfg_attr(target_os = "macos", allow(dead_code))]
    #[error("{MISSING_OCR} and add the file again.")]
    Missing,
    #[error("OCR failed on a page. Add the file again; if it fails again, scan that page anew.")]
    Failed,
    #[error("OCR saw text that it could not make out. Scan it more sharply, and add that.")]
    Illegible,
}

#[cfg(test)]
mod tests;
