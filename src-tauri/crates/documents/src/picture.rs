//! PNG, JPEG and TIFF files, and the pixels of any page.

use std::io::Cursor;

use image::{
    DynamicImage, GrayImage, ImageBuffer, ImageDecoder, ImageEncoder, PixelWithColorType,
    codecs::png::{CompressionType, FilterType, PngDecoder, PngEncoder},
    imageops,
    metadata::Orientation,
};
use tiff::{ColorType, decoder::DecodingResult, tags::Tag};
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use crate::{
    DocumentError, Format, Limit, Page, Source,
    allowance::Allowance,
    extract::Reading,
    limits::{MAX_PAGES, MAX_PIXELS},
    print::{self, Sheet},
};

/// A page is never drawn with more pixels than this, or longer than this on one side.
const MOST_DRAWN_PIXELS: f32 = 36e6;
const LONGEST_DRAWN_SIDE: f32 = 16_000.0;
/// A picture has no size in points, so it is given the width of a sheet of paper.
const PAGE_WIDTH: f32 = 612.0;
/// OCR misreads the small letters of a screenshot unless they are enlarged.
const LEAST_OCR_WIDTH: u32 = 1400;

type Result<T> = std::result::Result<T, DocumentError>;

pub(crate) fn read(bytes: &[u8], format: Format, reading: &mut Reading) -> Result<Vec<Page>> {
    let count = page_count(bytes, format)?;
    let mut sheets = Vec::with_capacity(count);
    // The pages of a TIFF can all show the same pixels.
    let mut allowance = Allowance::of_text(bytes);
    for index in 0..count {
        reading.start_page(index, count);
        reading.start_ocr();
        let mut image = decode(bytes, format, index)?.into_luma8();
        let size = (PAGE_WIDTH, PAGE_WIDTH * image.height() as f32 / image.width() as f32);
        let enlargement = if image.width() < LEAST_OCR_WIDTH { 2 } else { 1 };
        let (width, height) = fit(size, image.width() * enlargement);
        if width != image.width() {
            image = imageops::resize(&image, width, height, imageops::CatmullRom);
        }
        let sheet = if is_blank(&image) {
            Sheet::without_text(size, Source::Blank)
        } else {
            Sheet::new(size, Source::Ocr, reading.recognize(&image, size).unwrap_or_default())
        };
        allowance.spend(sheet.text_bytes())?;
        sheets.push(sheet);
    }
    Ok(print::write(sheets))
}

pub(crate) fn render(
    bytes: &[u8],
    format: Format,
    number: u32,
    width: u32,
) -> Result<DynamicImage> {
    if !(1..=page_count(bytes, format)?).contains(&(number as usize)) {
        return Err(DocumentError::NoSuchPage(number));
    }
    let image = decode(bytes, format, number as usize - 1)?;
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

fn page_count(bytes: &[u8], format: Format) -> Result<usize> {
    let mut count = 1;
    if format == Format::Tiff {
        let mut decoder = tiff::decoder::Decoder::new(Cursor::new(bytes)).map_err(tiff_error)?;
        while decoder.more_images() {
            decoder.next_image().map_err(tiff_error)?;
            count += 1;
            Limit::Pages.check(count <= MAX_PAGES)?;
        }
    }
    Ok(count)
}

fn decode(bytes: &[u8], format: Format, index: usize) -> Result<DynamicImage> {
    let (mut image, orientation) = match format {
        Format::Png => decode_png(bytes),
        Format::Jpeg => decode_jpeg(bytes),
        _ => decode_tiff(bytes, index),
    }?;
    if image.color().has_alpha() {
        let mut paper =
            ImageBuffer::from_pixel(image.width(), image.height(), image::Rgba([255; 4]));
        imageops::overlay(&mut paper, &image.into_rgba8(), 0, 0);
        image = paper.into();
    }
    image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Ok(image)
}

fn check_size((width, height): (u32, u32), format: Format) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(DocumentError::Damaged(format));
    }
    Limit::ImageSize.check(u64::from(width) * u64::from(height) <= MAX_PIXELS)
}

type Decoded = (DynamicImage, Option<Orientation>);

fn decode_png(bytes: &[u8]) -> Result<Decoded> {
    let failure = |error| match error {
        image::ImageError::IoError(_) => DocumentError::Truncated,
        _ => DocumentError::Damaged(Format::Png),
    };
    let mut decoder = PngDecoder::new(Cursor::new(bytes)).map_err(failure)?;
    check_size(decoder.dimensions(), Format::Png)?;
    let orientation = decoder.orientation().ok();
    Ok((DynamicImage::from_decoder(decoder).map_err(failure)?, orientation))
}

fn decode_jpeg(bytes: &[u8]) -> Result<Decoded> {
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

fn decode_tiff(bytes: &[u8], index: usize) -> Result<Decoded> {
    let decoder = tiff::decoder::Decoder::new(Cursor::new(bytes)).map_err(tiff_error)?;
    let mut decoder = decoder.with_limits(tiff::decoder::Limits::unlimited());
    decoder.seek_to_image(index).map_err(tiff_error)?;
    let (width, height) = decoder.dimensions().map_err(tiff_error)?;
    check_size((width, height), Format::Tiff)?;
    let colour = decoder.colortype().map_err(tiff_error)?;
    let samples = match (colour, decoder.read_image().map_err(tiff_error)?) {
        (ColorType::Gray(bits @ (1 | 2 | 4)), DecodingResult::U8(packed)) => {
            unpack(&packed, width, bits)
        }
        (ColorType::CMYK(8), DecodingResult::U8(inks)) => {
            let light = |ink: u8, black: u8| (255 - ink).saturating_sub(black);
            inks.chunks_exact(4)
                .flat_map(|pixel| [0, 1, 2].map(|ink| light(pixel[ink], pixel[3])))
                .collect()
        }
        (_, DecodingResult::U8(samples)) => samples,
        (_, DecodingResult::U16(samples)) => {
            samples.iter().map(|sample| (sample >> 8) as u8).collect()
        }
        _ => return Err(DocumentError::UnsupportedTiff),
    };
    let mut image = from_samples(width, height, samples).ok_or(DocumentError::UnsupportedTiff)?;

    // A fax's pixels are twice as tall as they are wide.
    let mut resolution = |tag| match decoder.get_tag(tag) {
        Ok(tiff::decoder::ifd::Value::Rational(dots, length)) => dots as f32 / length as f32,
        _ => f32::NAN,
    };
    let tallness = resolution(Tag::XResolution) / resolution(Tag::YResolution);
    if (1.2..4.0).contains(&tallness) {
        let height = (height as f32 * tallness) as u32;
        check_size((width, height), Format::Tiff)?;
        image = image.resize_exact(width, height, imageops::Triangle);
    }
    Ok((image, decoder.get_tag_unsigned(Tag::Orientation).ok().and_then(Orientation::from_exif)))
}

fn tiff_error(error: tiff::TiffError) -> DocumentError {
    match error {
        tiff::TiffError::IoError(_) => DocumentError::Truncated,
        tiff::TiffError::UnsupportedError(_) => DocumentError::UnsupportedTiff,
        _ => DocumentError::Damaged(Format::Tiff),
    }
}

/// Several pixels to the byte, with each row padded to a whole byte.
fn unpack(packed: &[u8], width: u32, bits: u8) -> Vec<u8> {
    let (width, step, brightest) = (width as usize, usize::from(bits), (1 << bits) - 1);
    let pixel = move |row: &[u8], at: usize| {
        let byte = row.get(at * step / 8).copied().unwrap_or(0);
        (byte >> (8 - step - at * step % 8) & brightest) * (255 / brightest)
    };
    let rows = packed.chunks((width * step).div_ceil(8));
    rows.flat_map(|row| (0..width).map(move |at| pixel(row, at))).collect()
}

fn from_samples(width: u32, height: u32, samples: Vec<u8>) -> Option<DynamicImage> {
    match samples.len() / (width as usize * height as usize) {
        1 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLuma8),
        2 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLumaA8),
        3 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb8),
        4 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba8),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use tiff::encoder::{TiffEncoder, colortype::Gray8};

    use super::*;
    use crate::{
        extract,
        fixtures::{SCANNED_TEXT, lettering},
        testing::{read, read_with_ocr, sources, texts},
    };

    fn scan() -> GrayImage {
        GrayImage::from_raw(612, 792, lettering(SCANNED_TEXT)).unwrap()
    }

    #[test]
    fn black_letters_on_a_transparent_png_are_read() {
        let scan = scan();
        let clear = ImageBuffer::from_fn(612, 200, |x, y| image::LumaA([0, 255 - scan[(x, y)][0]]));
        assert_eq!(texts(&read_with_ocr(png(&clear).unwrap())), [SCANNED_TEXT]);
    }

    #[test]
    fn each_picture_of_a_tiff_is_a_page_and_can_be_drawn() {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap();
        encoder.write_image::<Gray8>(100, 50, &[250; 5000]).unwrap();
        encoder.write_image::<Gray8>(612, 792, &scan()).unwrap();
        let file = file.into_inner();

        let read = read_with_ocr(file.clone());
        assert_eq!(
            (sources(&read), texts(&read)),
            (vec![Source::Blank, Source::Ocr], vec!["", SCANNED_TEXT])
        );
        let drawn = image::load_from_memory(&extract::render(file, None, 1, 200).unwrap()).unwrap();
        assert_eq!((drawn.width(), drawn.height()), (200, 100));
    }

    #[test]
    fn a_cut_picture_is_truncated_and_a_vast_one_is_refused_before_it_is_decoded() {
        let whole = png(&scan()).unwrap();
        assert_eq!(read(&whole[..whole.len() / 2], "a.png"), Err(DocumentError::Truncated));

        let quantizer = [&b"\xff\xdb\0\x43\0"[..], &[1; 64]].concat();
        let frame = b"\xff\xc0\0\x0b\x08\x75\x30\x75\x30\x01\x01\x11\0";
        let scan = b"\xff\xda\0\x08\x01\x01\0\0\x3f\0\xff\xd9";
        let vast = [&b"\xff\xd8"[..], &quantizer, frame, scan].concat();
        assert_eq!(read(vast, "a.jpg"), Err(DocumentError::PastLimit(Limit::ImageSize)));
    }

    #[test]
    fn packed_pixels_skip_each_rows_padding() {
        assert_eq!(unpack(&[0b1010_0000, 0b0111_1111], 3, 1), [255, 0, 255, 0, 255, 255]);
    }
}
