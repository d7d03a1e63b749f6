//! A picture as OCR reads best, and the way from there back to the picture as it is shown.

use image::{DynamicImage, GrayImage, imageops};

use super::{ink::Ink, light, rules::Rules};
use crate::{picture, print::Glyph};

/// In pixels. Smaller letters are misread, so they are enlarged to the second height.
const SMALL_LETTER: u32 = 16;
const GOOD_LETTER: u32 = 26;
/// In pixels: enough to turn a pattern of dots back into a shade.
const DOT_BLUR: f32 = 1.3;
const MOST_ENLARGEMENT: f32 = 4.0;

/// Upright, straight, large enough, evenly lit and without rules.
pub(super) struct Level {
    pub image: GrayImage,
    pub ink: Ink,
    pub rules: Rules,
    /// How the print lies in the picture: quarter turns clockwise, and some degrees more.
    pub quarters: u8,
    tilt: f32,
    enlargement: f32,
}

/// A picture that has been turned, and looked at once in an even light.
pub(super) struct Measured {
    image: GrayImage,
    even: GrayImage,
    pub ink: Ink,
    quarters: u8,
}

impl Measured {
    pub fn of(picture: &GrayImage, quarters: u8) -> Self {
        let image = match quarters {
            1 => imageops::rotate270(picture),
            2 => imageops::rotate180(picture),
            3 => imageops::rotate90(picture),
            _ => picture.clone(),
        };
        let even = light::even(&image);
        Self { ink: Ink::of(&even), image, even, quarters }
    }
}

impl Level {
    pub fn new(Measured { mut image, mut even, mut ink, quarters }: Measured) -> Self {
        if ink.is_dotted {
            image = DynamicImage::from(image).blur(DOT_BLUR).into_luma8();
            even = light::even(&image);
            ink = Ink::of(&even);
        }
        let (width, height) = (image.width() as f32, image.height() as f32);
        let mut enlargement = 1.0;
        if ink.letter < SMALL_LETTER {
            let wanted = width * (GOOD_LETTER as f32 / ink.letter as f32).min(MOST_ENLARGEMENT);
            let (across, down) = picture::fit((width, height), wanted as u32);
            enlargement = across as f32 / width;
            let small = DynamicImage::from(image);
            image = small.resize_exact(across, down, imageops::CatmullRom).into_luma8();
        }
        let tilt = ink.tilt(&even);
        if tilt != 0.0 {
            image = straightened(&image, tilt);
        }
        let letter = (ink.letter as f32 * enlargement) as u32;
        let panels = light::lift_panels(&mut image, letter);
        let is_changed = ink.letter < SMALL_LETTER || tilt != 0.0 || !panels.is_empty();
        let mut image = if is_changed { light::even(&image) } else { even };
        let mut rules = Rules::erase(&mut image, ink.threshold, letter);
        rules.extend_over(&panels, &image, ink.threshold);
        Self { ink: Ink::of(&image), image, rules, quarters, tilt, enlargement }
    }

    /// Moves a word from this image's pixels to the points of a page of `size`, which shows a
    /// picture `width` pixels wide. Its line stays level, and its drift says where it is shown.
    pub fn place(&self, word: Glyph, width: u32, size: (f32, f32)) -> Glyph {
        let points = size.0 / width as f32 / self.enlargement;
        let (x, y) = word.centre();
        let from_middle = (
            (x - self.image.width() as f32 / 2.0) * points,
            (y - self.image.height() as f32 / 2.0) * points,
        );
        let turn = 90 * i16::from(self.quarters);
        let level = turned(from_middle, turn.into());
        let shown = turned(level, self.tilt);

        let angle = (word.angle + turn) % 360;
        let (length, height) = ((word.right - word.left) * points, word.size * points);
        let (back, down) = turned((-length / 2.0, 0.3 * height), angle.into());
        let origin = (size.0 / 2.0 + level.0 + back, size.1 / 2.0 + level.1 + down);
        let Glyph { left, right, baseline, size, .. } =
            Glyph::at(String::new(), angle, origin, length, height);
        let drift = (shown.0 - level.0, shown.1 - level.1);
        Glyph { angle, left, right, baseline, size, drift, ..word }
    }
}

fn turned((x, y): (f32, f32), degrees: f32) -> (f32, f32) {
    let (sin, cos) = degrees.to_radians().sin_cos();
    (x * cos - y * sin, x * sin + y * cos)
}

/// Turns the picture about its middle, on paper that is large enough to keep its corners.
pub(super) fn straightened(image: &GrayImage, tilt: f32) -> GrayImage {
    let (sin, cos) = tilt.to_radians().sin_cos();
    let (width, height) = (image.width() as f32, image.height() as f32);
    let (across, down) = (width * cos + height * sin.abs(), height * cos + width * sin.abs());
    // A long strip would need a vast sheet, and its print is not that crooked.
    let (across, down) = (across.min(2.0 * width).round(), down.min(4.0 * height).round());
    let (pixels, stride) = (image.as_raw(), image.width() as usize);
    let mut level = GrayImage::new(across as u32, down as u32);
    for (row, y) in level.chunks_mut(across as usize).zip(0_u32..) {
        let (left, top) = turned((0.5 - across / 2.0, y as f32 + 0.5 - down / 2.0), tilt);
        let (left, top) = (left + width / 2.0 - 0.5, top + height / 2.0 - 0.5);
        for (pixel, x) in row.iter_mut().zip(0_u32..) {
            let (x, y) = (left + x as f32 * cos, top + x as f32 * sin);
            *pixel = if x >= 0.0 && y >= 0.0 && x < width - 1.0 && y < height - 1.0 {
                let (column, row) = (x as usize, y as usize);
                let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
                let along =
                    |at: usize| mix(pixels[at].into(), pixels[at + 1].into(), x - column as f32);
                let at = row * stride + column;
                (mix(along(at), along(at + stride), y - row as f32) + 0.5) as u8
            } else {
                255
            };
        }
    }
    level
}
