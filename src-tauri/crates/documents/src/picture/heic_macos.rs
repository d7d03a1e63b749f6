//! HEIC by Image I/O, which is part of macOS.

#![allow(unsafe_code)]

use image::metadata::Orientation;
use objc2_core_foundation::{
    CFData, CFNumber, CFRetained, CFString, CFType, CGPoint, CGRect, CGSize,
};
use objc2_core_graphics::{
    CGBitmapContextCreate, CGColorSpace, CGContext, CGImage, CGImageAlphaInfo,
};
use objc2_image_io::{CGImageSource, kCGImagePropertyOrientation};

use super::{
    Result,
    file::{Decoded, check_size, from_samples},
};
use crate::{DocumentError, Format};

const DAMAGED: DocumentError = DocumentError::Damaged(Format::Heic);

fn open(bytes: &[u8]) -> Result<CFRetained<CGImageSource>> {
    // SAFETY: there are no options whose types could be wrong.
    unsafe { CGImageSource::with_data(&CFData::from_bytes(bytes), None) }.ok_or(DAMAGED)
}

pub(super) fn count(bytes: &[u8]) -> Result<usize> {
    // SAFETY: it only reads the source.
    Ok(unsafe { open(bytes)?.count() })
}

pub(super) fn decode(bytes: &[u8], index: usize) -> Result<Decoded> {
    let source = open(bytes)?;
    // SAFETY: there are no options, and an index past the end gives nothing.
    let image = unsafe { source.image_at_index(index, None) }.ok_or(DAMAGED)?;
    // No pixel is decoded until the image is drawn.
    let (columns, rows) = (CGImage::width(Some(&image)), CGImage::height(Some(&image)));
    let [width, height] = [columns, rows].map(|length| u32::try_from(length).unwrap_or(u32::MAX));
    check_size((width, height), Format::Heic)?;

    let mut samples = vec![255_u8; 4 * columns * rows];
    let (space, layout) = (CGColorSpace::new_device_rgb(), CGImageAlphaInfo::PremultipliedLast.0);
    let pixels = samples.as_mut_ptr().cast();
    // SAFETY: the buffer has the size that is given for it, and outlives the context.
    let context = unsafe {
        CGBitmapContextCreate(pixels, columns, rows, 8, 4 * columns, space.as_deref(), layout)
    };
    let context = context.ok_or(DAMAGED)?;
    let whole = CGRect::new(CGPoint::ZERO, CGSize::new(width.into(), height.into()));
    CGContext::draw_image(Some(&context), whole, Some(&image));
    drop(context);
    Ok((from_samples(width, height, samples).ok_or(DAMAGED)?, orientation(&source, index)))
}

fn orientation(source: &CGImageSource, index: usize) -> Option<Orientation> {
    // SAFETY: there are no options, the properties' keys are strings, and this key is a constant.
    let value = unsafe {
        let properties = source.properties_at_index(index, None)?;
        properties.cast_unchecked::<CFString, CFType>().get(kCGImagePropertyOrientation)?
    };
    Orientation::from_exif(value.downcast_ref::<CFNumber>()?.as_i32()?.try_into().ok()?)
}
