//! TIFF. The library reads its tags and most of its pixels, but no palette and few faxes.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use hayro_ccitt::{DecodeSettings, DecoderContext, EncodingMode};
use image::{DynamicImage, GrayImage, imageops, metadata::Orientation};
use tiff::{
    ColorType, TiffError,
    decoder::{ChunkType, Decoder, DecodingResult, Limits, ifd::Value},
    tags::Tag,
};

use super::{
    Result,
    file::{Decoded, check_size, decode_jpeg, from_samples},
};
use crate::{DocumentError, Format, Limit, limits::MAX_PAGES};

const DAMAGED: DocumentError = DocumentError::Damaged(Format::Tiff);
const GROUP_3_OPTIONS: Tag = Tag::Unknown(292);
const OLD_JPEG_START: Tag = Tag::Unknown(513);
// Values of `PhotometricInterpretation`.
const BLACK_IS_ZERO: u8 = 1;
const PALETTE: u8 = 3;
/// Four inks and a mask.
const MOST_CHANNELS: u16 = 5;

type File<'a> = Decoder<Bytes<'a>>;

/// Which of the file's pictures are pages. Scanners store thumbnails and masks among them.
pub(super) fn pages(bytes: &[u8]) -> Result<Vec<usize>> {
    const SMALL_COPY_OR_MASK: u32 = 0b101;
    let mut file = open(bytes, 0, None)?;
    let mut pages = Vec::new();
    for index in 0.. {
        Limit::Pages.check(index < MAX_PAGES)?;
        if number(&mut file, Tag::NewSubfileType) & SMALL_COPY_OR_MASK == 0 {
            pages.push(index);
        }
        if !file.more_images() {
            break;
        }
        file.next_image().map_err(failure)?;
    }
    Ok(if pages.is_empty() { vec![0] } else { pages })
}

pub(super) fn decode(bytes: &[u8], index: usize) -> Result<Decoded> {
    let mut file = open(bytes, index, None)?;
    let (width, height) = file.dimensions().map_err(failure)?;
    check_size((width, height), Format::Tiff)?;
    let is_two_dimensional = number(&mut file, GROUP_3_OPTIONS) & 1 == 1;
    let mut image = match number(&mut file, Tag::Compression) {
        3 if is_two_dimensional => fax(bytes, &mut file, EncodingMode::Group3_2D),
        2 | 3 => fax(bytes, &mut file, EncodingMode::Group3_1D),
        4 => fax(bytes, &mut file, EncodingMode::Group4),
        6 => old_jpeg(bytes, &mut file),
        _ if number(&mut file, Tag::PhotometricInterpretation) == u32::from(PALETTE) => {
            from_palette(bytes, index, &mut file)
        }
        _ => from_colours(&mut file),
    }?;

    // A fax's pixels are twice as tall as they are wide.
    let mut resolution = |tag| match file.get_tag(tag) {
        Ok(Value::Rational(dots, length)) => dots as f32 / length as f32,
        _ => f32::NAN,
    };
    let tallness = resolution(Tag::XResolution) / resolution(Tag::YResolution);
    if (1.2..4.0).contains(&tallness) {
        let height = (height as f32 * tallness) as u32;
        check_size((width, height), Format::Tiff)?;
        image = image.resize_exact(width, height, imageops::Triangle);
    }
    Ok((image, file.get_tag_unsigned(Tag::Orientation).ok().and_then(Orientation::from_exif)))
}

fn open(bytes: &[u8], index: usize, as_grey: Option<u64>) -> Result<File<'_>> {
    let file = Decoder::new(Bytes { cursor: Cursor::new(bytes), as_grey }).map_err(failure)?;
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) =
        (u32::MAX as usize, usize::MAX);
    let mut file = file.with_limits(limits);
    file.seek_to_image(index).map_err(failure)?;
    Ok(file)
}

/// Zero if the tag is missing.
fn number(file: &mut File, tag: Tag) -> u32 {
    file.get_tag_unsigned(tag).unwrap_or(0)
}

fn failure(error: TiffError) -> DocumentError {
    match error {
        TiffError::IoError(_) => DocumentError::Truncated,
        TiffError::UnsupportedError(_) => DocumentError::UnsupportedTiff,
        _ => DAMAGED,
    }
}

fn from_colours(file: &mut File) -> Result<DynamicImage> {
    let (width, height) = file.dimensions().map_err(failure)?;
    let (colour, mut samples) = samples(file)?;
    match colour {
        ColorType::Gray(bits @ ..8) => {
            samples.iter_mut().for_each(|sample| *sample *= 255 / ((1 << bits) - 1));
        }
        ColorType::CMYK(_) | ColorType::CMYKA(_) => {
            let light = |ink: u8, black: u8| (255 - ink).saturating_sub(black);
            samples = (samples.chunks_exact(colour.num_samples().into()))
                .flat_map(|pixel| [0, 1, 2].map(|ink| light(pixel[ink], pixel[3])))
                .collect();
        }
        ColorType::YCbCr(_) => {
            for pixel in samples.as_chunks_mut().0 {
                let [light, blue, red] = pixel.map(f32::from);
                let (blue, red) = (blue - 128.0, red - 128.0);
                *pixel = [1.402 * red, -0.344 * blue - 0.714 * red, 1.772 * blue]
                    .map(|tint| (light + tint) as u8);
            }
        }
        _ => {}
    }
    from_samples(width, height, samples).ok_or(DocumentError::UnsupportedTiff)
}

/// A byte for each channel of each pixel in turn.
fn samples(file: &mut File) -> Result<(ColorType, Vec<u8>)> {
    let (width, height) = file.dimensions().map_err(failure)?;
    let colour = file.colortype().map_err(failure)?;
    let (channels, pixels) = (colour.num_samples(), width as usize * height as usize);
    if channels > MOST_CHANNELS {
        return Err(DocumentError::UnsupportedTiff);
    }
    let mut read = DecodingResult::U8(Vec::new());
    let layout = file.read_image_to_buffer(&mut read).map_err(failure)?;
    let samples = match (read, colour.bit_depth()) {
        (DecodingResult::U8(packed), bits @ (1 | 2 | 4)) if channels == 1 => {
            unpack(&packed, width, bits)
        }
        (DecodingResult::U8(samples), 8) => samples,
        (DecodingResult::U16(samples), 16) => samples.iter().map(|it| (it >> 8) as u8).collect(),
        (DecodingResult::F32(samples), _) => samples.iter().map(|it| (it * 255.0) as u8).collect(),
        _ => return Err(DocumentError::UnsupportedTiff),
    };
    if samples.len() != pixels * usize::from(channels) {
        return Err(DocumentError::UnsupportedTiff);
    }
    if layout.planes == 1 {
        return Ok((colour, samples));
    }
    let woven = (0..pixels).flat_map(|pixel| samples[pixel..].iter().step_by(pixels));
    Ok((colour, woven.copied().collect()))
}

/// Several pixels to the byte, with each row padded to a whole byte.
fn unpack(packed: &[u8], width: u32, bits: u8) -> Vec<u8> {
    let (width, step) = (width as usize, usize::from(bits));
    let pixel = move |row: &[u8], at: usize| {
        let byte = row.get(at * step / 8).copied().unwrap_or(0);
        byte >> (8 - step - at * step % 8) & ((1 << bits) - 1)
    };
    let rows = packed.chunks((width * step).div_ceil(8));
    rows.flat_map(|row| (0..width).map(move |at| pixel(row, at))).collect()
}

/// The library refuses a palette, so it is told that the places in the palette are shades of grey.
fn from_palette(bytes: &[u8], index: usize, file: &mut File) -> Result<DynamicImage> {
    let (width, height) = file.dimensions().map_err(failure)?;
    let palette = file.get_tag_u16_vec(Tag::ColorMap).map_err(failure)?;
    let tags = file.ifd_pointer().ok_or(DAMAGED)?.0;
    let as_grey = place_of_interpretation(bytes, tags as usize).ok_or(DAMAGED)?;
    let (ColorType::Gray(..=8), places) = samples(&mut open(bytes, index, Some(as_grey as u64))?)?
    else {
        return Err(DocumentError::UnsupportedTiff);
    };
    // Some programs write a byte for each colour, where two are due.
    let shift = if palette.iter().any(|&light| light > 255) { 8 } else { 0 };
    let light = |channel: usize, place: u8| {
        let light = palette.get(channel * palette.len() / 3 + usize::from(place));
        light.map_or(0, |light| (light >> shift) as u8)
    };
    let pixels = places.iter().flat_map(|&place| [0, 1, 2].map(|channel| light(channel, place)));
    from_samples(width, height, pixels.collect()).ok_or(DAMAGED)
}

/// Which byte of the file says that the picture whose tags start at `tags` has a palette.
fn place_of_interpretation(bytes: &[u8], tags: usize) -> Option<usize> {
    let is_big_tiff = bytes.get(2..4)?.contains(&43);
    let (first, length, value) = if is_big_tiff { (tags + 8, 20, 12) } else { (tags + 2, 12, 8) };
    let tag = Tag::PhotometricInterpretation.to_u16();
    let tag = if bytes.starts_with(b"II") { tag.to_le_bytes() } else { tag.to_be_bytes() };
    let mut entries = bytes.get(first..)?.chunks_exact(length).enumerate();
    let (at, entry) = entries.find(|(_, entry)| entry.starts_with(&tag))?;
    Some(first + at * length + value + entry[value..].iter().position(|&it| it == PALETTE)?)
}

/// The file, with the byte at `as_grey` changed.
struct Bytes<'a> {
    cursor: Cursor<&'a [u8]>,
    as_grey: Option<u64>,
}

impl Read for Bytes<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let changed = self.as_grey.and_then(|at| at.checked_sub(self.cursor.position()));
        let count = self.cursor.read(buffer)?;
        if let Some(byte) = changed.and_then(|at| buffer[..count].get_mut(at as usize)) {
            *byte = BLACK_IS_ZERO;
        }
        Ok(count)
    }
}

impl Seek for Bytes<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.cursor.seek(to)
    }
}

/// The first way to put JPEG in a TIFF, which copiers still use: a whole JPEG file inside it.
fn old_jpeg(bytes: &[u8], file: &mut File) -> Result<DynamicImage> {
    let strips = file.get_tag_u32_vec(Tag::StripOffsets).unwrap_or_default();
    let starts = [number(file, OLD_JPEG_START)].into_iter().chain(strips.first().copied());
    let size = file.dimensions().map_err(failure)?;
    let mut pictures = starts.filter_map(|start| decode_jpeg(bytes.get(start as usize..)?).ok());
    let whole = pictures.find(|(image, _)| image.width() >= size.0 && image.height() >= size.1);
    Ok(whole.ok_or(DocumentError::UnsupportedTiff)?.0)
}

fn fax(bytes: &[u8], file: &mut File, encoding: EncodingMode) -> Result<DynamicImage> {
    let (width, height) = file.dimensions().map_err(failure)?;
    let (columns, rows) = file.chunk_dimensions();
    check_size((columns, rows.min(height)), Format::Tiff)?;
    let tags = match file.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    };
    let [starts, lengths] = tags.map(|tag| file.get_tag_u64_vec(tag).map_err(failure));
    // Fax machines send the lowest bit of each byte first.
    let is_reversed = number(file, Tag::FillOrder) == 2;
    let rows_are_byte_aligned = number(file, Tag::Compression) == 2;

    let mut page = GrayImage::from_pixel(width, height, [255].into());
    let tops = (0..height).step_by(rows as usize);
    let corners = tops.flat_map(|top| (0..width).step_by(columns as usize).map(move |x| (x, top)));
    for ((left, top), (start, length)) in corners.zip(starts?.into_iter().zip(lengths?)) {
        let data = bytes.get(start as usize..).and_then(|rest| rest.get(..length as usize));
        let mut data = data.ok_or(DocumentError::Truncated)?.to_vec();
        if is_reversed {
            data.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        }
        let rows = rows.min(height - top);
        let mut context = DecoderContext::new(DecodeSettings {
            columns,
            rows,
            end_of_block: true,
            end_of_line: false,
            rows_are_byte_aligned,
            encoding,
            strict: false,
        });
        let mut pen = Pen { page: &mut page, left, columns, row: top };
        let outcome = hayro_ccitt::decode(&data, &mut pen, &mut context);
        // The rows after a fault would be left white, as if nothing stood there.
        if outcome.is_err() && pen.row + 1 < top + rows {
            return Err(DAMAGED);
        }
    }
    if number(file, Tag::PhotometricInterpretation) == u32::from(BLACK_IS_ZERO) {
        imageops::invert(&mut page);
    }
    Ok(page.into())
}

/// Draws the rows of one strip or tile.
struct Pen<'a> {
    page: &'a mut GrayImage,
    left: u32,
    columns: u32,
    row: u32,
}

impl hayro_ccitt::Decoder for Pen<'_> {
    fn push_row(&mut self, changes: &[u32]) {
        let width = self.page.width() as usize;
        if let Some(row) = self.page.chunks_exact_mut(width).nth(self.row as usize) {
            for black in changes.chunks(2) {
                let ends = [black[0], *black.get(1).unwrap_or(&self.columns)];
                let [start, end] = ends.map(|x| (self.left as usize + x as usize).min(width));
                row[start..end.max(start)].fill(0);
            }
        }
        self.row += 1;
    }
}
