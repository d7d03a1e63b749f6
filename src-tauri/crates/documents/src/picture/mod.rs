//! Picture files, and the pixels of any page.

mod file;
#[cfg_attr(target_os = "macos", path = "heic_macos.rs")]
mod heic;
mod tiff;

use std::thread;

pub(crate) use file::{PictureFile, format_of};
use image::{
    DynamicImage, GrayImage, ImageBuffer, ImageEncoder, PixelWithColorType,
    codecs::png::{CompressionType, FilterType, PngEncoder},
    imageops,
};

use crate::{
    DocumentError, Format, Page, Source,
    allowance::Allowance,
    extract::Reading,
    ocr::Subject,
    print::{self, Sheet},
    sheets::{Draft, Sheets},
};

/// A page is never drawn with more pixels than this, or longer than this on one side.
const MOST_DRAWN_PIXELS: f32 = 36e6;
const LONGEST_DRAWN_SIDE: f32 = 16_000.0;
/// A picture has no size in points, so it is given the width of a sheet of paper.
const PAGE_WIDTH: f32 = 612.0;

type Result<T> = std::result::Result<T, DocumentError>;

pub(crate) fn read(bytes: &[u8], format: Format, reading: &mut Reading) -> Result<Vec<Page>> {
    let file = PictureFile::open(bytes, format)?;
    // The pages of a TIFF can all show the same pixels.
    let mut allowance = Allowance::of_text(bytes);
    let mut sheets = thread::scope(|scope| {
        let mut sheets = Sheets::new(scope, &mut allowance);
        for index in 0..file.pages() {
            reading.start_page(index, file.pages());
            reading.start_ocr();
            sheets.add(draft(file.grey(index)?), reading)?;
        }
        sheets.finish(reading)
    })?;
    if file.is_animated() {
        sheets.iter_mut().for_each(|sheet| sheet.is_partial = true);
        reading.warn("This picture is an animation, and only its first frame was read.");
    }
    Ok(print::write(sheets))
}

fn draft(image: GrayImage) -> Draft {
    let size = page_size(&image);
    if is_blank(&image) {
        return Draft::Done(Sheet::without_text(size, Source::Blank));
    }
    let read = move |reading: &mut Reading| {
        let words = reading.recognize(&image, size, Subject::Page);
        Sheet::new(size, Source::Ocr, words.unwrap_or_default())
    };
    Draft::ForOcr(size, Box::new(read))
}

pub(crate) fn page_size(image: &GrayImage) -> (f32, f32) {
    (PAGE_WIDTH, PAGE_WIDTH * image.height() as f32 / image.width() as f32)
}

pub(crate) fn render(
    bytes: &[u8],
    format: Format,
    number: u32,
    width: u32,
) -> Result<DynamicImage> {
    let file = PictureFile::open(bytes, format)?;
    if !(1..=file.pages()).contains(&(number as usize)) {
        return Err(DocumentError::NoSuchPage(number));
    }
    let image = file.decode(number as usize - 1)?;
    let (width, height) = fit((image.width() as f32, image.height() as f32), width);
    Ok(image.resize_exact(width, height, imageops::Triangle))
}

/// The size in pixels at which to draw a page: `width` wide, if that is within reason.
pub(crate) fn fit((across, down): (f32, f32), width: u32) -> (u32, u32) {
    let scale = (width as f32 / across)
        .min((MOST_DRAWN_PIXELS / (across * down)).sqrt())
        .min(LONGEST_DRAWN_SIDE / across.max(down));
    let pixels = |length: f32| ((length * scale).round() as u32).max(1);
    (pixels(across), pixels(down))
}

/// Whether a page has less ink than one short word. A scan of empty paper has a few specks.
pub(crate) fn is_blank(image: &GrayImage) -> bool {
    let pixels = image.as_raw();
    let paper =
        pixels.iter().map(|&pixel| u64::from(pixel)).sum::<u64>() / pixels.len().max(1) as u64;
    let ink = pixels.iter().filter(|&&pixel| u64::from(pixel).abs_diff(paper) > 40).count();
    paper > 128 && ink * 50_000 < pixels.len()
}

pub(crate) fn png<P>(image: &ImageBuffer<P, Vec<u8>>) -> Option<Vec<u8>>
where
    P: PixelWithColorType<Subpixel = u8>,
{
    let mut png = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up);
    encoder.write_image(image, image.width(), image.height(), P::COLOR_TYPE).ok()?;
    Some(png)
}

#[cfg(test)]
mod tests;
