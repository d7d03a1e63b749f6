//! Apple's Vision framework, which is part of macOS and runs on the device.

use image::GrayImage;
use objc2::{
    AnyThread, msg_send,
    rc::{Retained, autoreleasepool},
    runtime::NSObjectProtocol,
    sel,
};
use objc2_foundation::{NSArray, NSData, NSDictionary, NSError, NSRange};
use objc2_vision::{
    VNImageRequestHandler, VNRecognizeTextRequest, VNRecognizedText, VNRectangleObservation,
    VNRequest, VNRequestTextRecognitionLevel,
};

use super::{Line, Ocr, OcrError, Word};
use crate::picture;

/// Vision rates whole lines, and gives about 0.3 to one that it could read in part.
const DOUBTFUL: f32 = 0.4;

#[derive(Default)]
pub(crate) struct Vision {}

impl Ocr for Vision {
    fn another(&self) -> Box<dyn Ocr> {
        Box::new(Self {})
    }

    fn recognize(&self, image: &GrayImage) -> Result<Vec<Line>, OcrError> {
        let png = picture::png(image).ok_or(OcrError::Failed)?;
        let size = (f64::from(image.width()), f64::from(image.height()));
        autoreleasepool(|_| {
            let request = VNRecognizeTextRequest::new();
            // By default it passes over print that is less than a 32nd of the page high.
            request.setMinimumTextHeight(0.0);
            request.setUsesLanguageCorrection(true);
            // From macOS 13.
            if request.respondsToSelector(sel!(setAutomaticallyDetectsLanguage:)) {
                request.setAutomaticallyDetectsLanguage(true);
            }
            let handler = VNImageRequestHandler::initWithData_options(
                VNImageRequestHandler::alloc(),
                &NSData::with_bytes(&png),
                &NSDictionary::new(),
            );
            let requests = NSArray::<VNRequest>::from_slice(&[&request]);
            let perform = |level| {
                request.setRecognitionLevel(level);
                handler.performRequests_error(&requests)
            };
            // The fast way needs no compiled model, so it works where that can't be made.
            perform(VNRequestTextRecognitionLevel::Accurate)
                .or_else(|_| perform(VNRequestTextRecognitionLevel::Fast))
                .map_err(|_| OcrError::Failed)?;

            let lines = request.results().map(|lines| lines.to_vec()).unwrap_or_default();
            Ok(lines
                .iter()
                .filter_map(|line| line.topCandidates(1).firstObject())
                .map(|line| words(&line, size))
                .collect())
        })
    }
}

fn words(line: &VNRecognizedText, size: (f64, f64)) -> Vec<Word> {
    let text = line.string().to_string();
    let is_doubtful = line.confidence() < DOUBTFUL;
    let mut words = Vec::new();
    // Vision counts in UTF-16.
    let mut location = 0;
    for piece in text.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        let range = NSRange::new(location, word.encode_utf16().count());
        location += piece.encode_utf16().count();
        if !word.is_empty() {
            let text = word.to_owned();
            match (edges(line, range, size), words.last_mut()) {
                (Some(edges), _) => words.push(Word { text, edges, is_doubtful }),
                // A word without a box of its own is still text.
                (None, Some(Word { text: last, .. })) => last.extend([" ", word]),
                (None, None) => words.push(Word { text, edges: [0.0, 0.0, 1.0, 1.0], is_doubtful }),
            }
        }
    }
    words
}

#[allow(unsafe_code)]
fn edges(line: &VNRecognizedText, range: NSRange, (width, height): (f64, f64)) -> Option<[f32; 4]> {
    // SAFETY: `boundingBoxForRange:error:` takes a range inside the line's string, and returns an
    // observation or nil with an error. `boundingBox` only reads a property.
    let area = unsafe {
        let found: Result<Retained<VNRectangleObservation>, Retained<NSError>> =
            msg_send![line, boundingBoxForRange: range, error: _];
        found.ok()?.boundingBox()
    };
    // Fractions of the picture, from its bottom left.
    let (left, right) = (area.origin.x, area.origin.x + area.size.width);
    let (top, bottom) = (1.0 - area.origin.y - area.size.height, 1.0 - area.origin.y);
    Some([left * width, top * height, right * width, bottom * height].map(|edge| edge as f32))
}
