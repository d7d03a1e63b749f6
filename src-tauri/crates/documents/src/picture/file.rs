//! A picture's file to its pixels, on white and the way up that the file asks for.

use std::io::{Cursor, ErrorKind};

use image::{
    AnimationDecoder, DynamicImage, GrayImage, ImageBuffer, ImageDecoder, ImageError, ImageResult,
    codecs::{bmp::BmpDecoder, gif::GifDecoder, png::PngDecoder, webp::WebPDecoder},
    imageops,
    metadata::Orientation,
};
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use super::{Result, fit, heic, tiff};
use crate::{
    DocumentError, Format, Limit,
    limits::{MAX_PAGES, MAX_PIXELS},
};

pub(super) type Decoded = (DynamicImage, Option<Orientation>);

pub(crate) fn format_of(bytes: &[u8]) -> Option<Format> {
    let has = |at: usize, mark: &[u8]| bytes.get(at..).is_some_and(|it| it.starts_with(mark));
    // The brands that follow `ftyp` tell HEIC from AVIF and from films.
    let brands = || bytes.get(8..).unwrap_or_default().chunks(4).take(8);
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => Format::Png,
        [0xff, 0xd8, 0xff, ..] => Format::Jpeg,
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Format::Tiff,
        _ if has(0, b"RIFF") && has(8, b"WEBP") => Format::Webp,
        // Text can start with these letters too, but not go on with the length of a header.
        _ if has(0, b"BM") && has(15, &[0; 3]) => Format::Bmp,
        _ if has(0, b"GIF87a") || has(0, b"GIF89a") => Format::Gif,
        _ if has(4, b"ftyp") && brands().any(|it| matches!(it, b"heic" | b"heix")) => Format::Heic,
        _ => return None,
    })
}

pub(crate) struct PictureFile<'a> {
    bytes: &'a [u8],
    format: Format,
    /// Which of the file's pictures each page is. Never empty.
    pages: Vec<usize>,
}

impl<'a> PictureFile<'a> {
    pub fn open(bytes: &'a [u8], format: Format) -> Result<Self> {
        let pages = match format {
            Format::Tiff => tiff::pages(bytes)?,
            Format::Heic => (0..heic::count(bytes)?.max(1)).collect(),
            _ => vec![0],
        };
        Limit::Pages.check(pages.len() <= MAX_PAGES)?;
        Ok(Self { bytes, format, pages })
    }

    pub fn pages(&self) -> usize {
        self.pages.len()
    }

    pub fn is_animated(&self) -> bool {
        let bytes = Cursor::new(self.bytes);
        let answer = match self.format {
            Format::Png => PngDecoder::new(bytes).and_then(|it| it.is_apng()),
            Format::Webp => WebPDecoder::new(bytes).map(|it| it.has_animation()),
            Format::Gif => gif(self.bytes).map(|it| matches!(it.into_frames().nth(1), Some(Ok(_)))),
            _ => Ok(false),
        };
        answer.unwrap_or(false)
    }

    /// A page as OCR takes it, which is no larger than a page is drawn.
    pub fn grey(&self, page: usize) -> Result<GrayImage> {
        let image = DynamicImage::from(self.decode(page)?.into_luma8());
        let (width, height) = fit((image.width() as f32, image.height() as f32), image.width());
        if (width, height) == (image.width(), image.height()) {
            return Ok(image.into_luma8());
        }
        Ok(image.resize_exact(width, height, imageops::Triangle).into_luma8())
    }

    pub fn decode(&self, page: usize) -> Result<DynamicImage> {
        let Self { bytes, format, .. } = *self;
        let (mut image, orientation) = match format {
            Format::Png => decode_by(PngDecoder::new(Cursor::new(bytes)), format),
            Format::Webp => decode_by(WebPDecoder::new(Cursor::new(bytes)), format),
            Format::Bmp => decode_by(BmpDecoder::new(Cursor::new(bytes)), format),
            Format::Gif => decode_by(gif(bytes), format),
            Format::Jpeg => decode_jpeg(bytes),
            Format::Tiff => tiff::decode(bytes, self.pages[page]),
            Format::Heic => heic::decode(bytes, self.pages[page]),
            _ => Err(DocumentError::Unsupported),
        }?;
        if image.color().has_alpha() {
            image = on_white(image);
        }
        image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
        Ok(image)
    }
}

/// A frame states a size of its own, and is given memory for it before any pixel is read.
fn gif(bytes: &[u8]) -> ImageResult<GifDecoder<Cursor<&[u8]>>> {
    let mut decoder = GifDecoder::new(Cursor::new(bytes))?;
    decoder.set_limits(image::Limits::default())?;
    Ok(decoder)
}

fn on_white(image: DynamicImage) -> DynamicImage {
    let mut image = image.into_rgba8();
    for pixel in image.pixels_mut().filter(|pixel| pixel[3] < 255) {
        let cover = u16::from(pixel[3]);
        pixel.0 = pixel.0.map(|light| 255 - (u16::from(255 - light) * cover / 255) as u8);
        pixel[3] = 255;
    }
    image.into()
}

pub(super) fn check_size((width, height): (u32, u32), format: Format) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(DocumentError::Damaged(format));
    }
    Limit::ImageSize.check(u64::from(width) * u64::from(height) <= MAX_PIXELS)
}

fn decode_by(decoder: ImageResult<impl ImageDecoder>, format: Format) -> Result<Decoded> {
    let failure = |error| match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            DocumentError::Truncated
        }
        _ => DocumentError::Damaged(format),
    };
    let mut decoder = decoder.map_err(failure)?;
    check_size(decoder.dimensions(), format)?;
    let orientation = decoder.orientation().ok();
    Ok((DynamicImage::from_decoder(decoder).map_err(failure)?, orientation))
}

pub(super) fn decode_jpeg(bytes: &[u8]) -> Result<Decoded> {
    const DAMAGED: DocumentError = DocumentError::Damaged(Format::Jpeg);
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(|_| DAMAGED)?;
    let (width, height) =
        decoder.info().map(|info| (info.width.into(), info.height.into())).ok_or(DAMAGED)?;
    check_size((width, height), Format::Jpeg)?;
    // The decoder would fill a missing end with grey. A thumbnail in the headers has its own end.
    let headers = decoder.inner_reader().position().map_or(0, |position| position as usize);
    if !bytes.get(headers..).is_some_and(|scans| scans.windows(2).any(|pair| pair == [0xff, 0xd9]))
    {
        return Err(DocumentError::Truncated);
    }
    let pixels = decoder.decode().map_err(|_| DAMAGED)?;
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    Ok((from_samples(width, height, pixels).ok_or(DAMAGED)?, orientation))
}

pub(super) fn from_samples(width: u32, height: u32, samples: Vec<u8>) -> Option<DynamicImage> {
    match samples.len() / (width as usize * height as usize) {
        1 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLuma8),
        2 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLumaA8),
        3 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb8),
        4 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba8),
        _ => None,
    }
}
