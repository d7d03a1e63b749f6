//! Windows' own OCR, which runs on the device in the languages that the user has installed.

use image::GrayImage;
use windows::{
    Graphics::Imaging::{BitmapPixelFormat, SoftwareBitmap},
    Media::Ocr::{OcrEngine, OcrWord},
    Security::Cryptography::CryptographicBuffer,
    core::Result as Called,
};

use super::{Line, Ocr, OcrError, Word};

#[derive(Default)]
pub(crate) struct Windows {}

impl Ocr for Windows {
    fn another(&self) -> Box<dyn Ocr> {
        Box::new(Self {})
    }

    fn is_installed(&self) -> bool {
        OcrEngine::TryCreateFromUserProfileLanguages().is_ok()
    }

    fn recognize(&self, image: &GrayImage) -> Result<Vec<Line>, OcrError> {
        let engine =
            OcrEngine::TryCreateFromUserProfileLanguages().map_err(|_| OcrError::Missing)?;
        read(&engine, image).map_err(|_| OcrError::Failed)
    }
}

fn read(engine: &OcrEngine, image: &GrayImage) -> Called<Vec<Line>> {
    let scale = (image.width().max(image.height()) as f32 / OcrEngine::MaxImageDimension()? as f32)
        .max(1.0);
    let [width, height] =
        [image.width(), image.height()].map(|side| ((side as f32 / scale) as u32).max(1));
    let smaller = (scale > 1.0).then(|| image::imageops::thumbnail(image, width, height));
    let pixels = CryptographicBuffer::CreateFromByteArray(smaller.as_ref().unwrap_or(image))?;
    let bitmap = SoftwareBitmap::CreateCopyFromBuffer(
        &pixels,
        BitmapPixelFormat::Gray8,
        width as i32,
        height as i32,
    )?;
    let lines = engine.RecognizeAsync(&bitmap)?.join()?.Lines()?;
    lines
        .into_iter()
        .map(|line| line.Words()?.into_iter().map(|it| word(&it, scale)).collect())
        .collect()
}

/// Windows doesn't say how sure it is of a word.
fn word(word: &OcrWord, scale: f32) -> Called<Word> {
    let area = word.BoundingRect()?;
    let edges =
        [area.X, area.Y, area.X + area.Width, area.Y + area.Height].map(|edge| edge * scale);
    Ok(Word { text: word.Text()?.to_string(), edges, is_doubtful: false })
}
