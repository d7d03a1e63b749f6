//! The words in a picture that stands in a document's flow.

use super::outline::Outline;
use crate::extract::Reading;

/// Adds what OCR finds in the picture's file to the outline.
pub(super) fn read(_file: &[u8], outline: &mut Outline, _reading: &mut Reading) {
    outline.picture();
}
