//! Dark print on white paper, whatever the light was. Tesseract parts ink from paper by one
//! threshold for the whole page, and takes all that lies in a shadow for ink.

use std::borrow::Cow;

use image::{GrayImage, imageops};

use super::area::{Area, dark_runs};

/// Paper is measured in cells, so many along the picture's longer side.
const CELLS: u32 = 320;
/// In cells. What is dark and more than twice as wide is a shadow or shading, and not a stroke.
const REACH: usize = 4;
/// Brightening anything darker would only bring out the camera's noise.
const DARKEST_PAPER: u32 = 80;
/// Of 100. What is as bright as this beside its paper is the paper's grain.
const GRAIN: u32 = 92;
/// White print stands on nothing lighter, and is at least so much brighter.
const LIGHTEST_PANEL: u8 = 170;
const LEAST_CONTRAST: u8 = 60;

/// Inverts a picture that is mostly light print on a dark ground, as a slide or a screen may be.
pub(super) fn dark_on_light(image: &GrayImage) -> Cow<'_, GrayImage> {
    let side = (image.width().max(image.height()) / 24).max(32);
    let mut votes = 0;
    for top in (0..image.height()).step_by(side as usize) {
        for left in (0..image.width()).step_by(side as usize) {
            let tile = Area { left, top, right: left + side, bottom: top + side };
            let rows = tile.rows(image).step_by(2);
            let mut shades: Vec<u8> =
                rows.flat_map(|row| image.as_raw()[row].iter().step_by(2)).copied().collect();
            let count = shades.len();
            let [dark, ground, light] = [count / 30, count / 2, count - 1 - count / 30]
                .map(|rank| *shades.select_nth_unstable(rank).1);
            if light - dark > LEAST_CONTRAST {
                let is_dark = ground < LIGHTEST_PANEL && (light - ground) / 3 > ground - dark;
                votes += if is_dark { 1 } else { -2 };
            }
        }
    }
    let mut image = Cow::Borrowed(image);
    if votes > 0 {
        imageops::invert(image.to_mut());
    }
    image
}

/// Measures each pixel against the paper around it.
pub(super) fn even(image: &GrayImage) -> GrayImage {
    let side = (image.width().max(image.height()) / CELLS).max(4) as usize;
    let width = image.width() as usize;
    let columns = width.div_ceil(side);
    let mut paper = vec![0; columns * (image.height() as usize).div_ceil(side)];
    for (band, cells) in image.chunks(width * side).zip(paper.chunks_mut(columns)) {
        for row in band.chunks(width) {
            for (pixels, cell) in row.chunks(side).zip(&mut *cells) {
                *cell = pixels.iter().copied().fold(*cell, u8::max);
            }
        }
    }
    // Light closes over the strokes, and draws back from the shadows by one cell more, so that a
    // shadow's edge leaves no line.
    let paper = spread(&spread(&paper, columns, REACH, u8::max), columns, REACH + 1, u8::min);

    let shade = |paper: u32, pixel: u32| {
        let range = paper.max(DARKEST_PAPER);
        let light = (range + pixel).saturating_sub(paper);
        (light * 255 * 100 / (range * GRAIN)).min(255) as u8
    };
    let shades: Vec<[u8; 256]> =
        (0..256).map(|paper| std::array::from_fn(|pixel| shade(paper, pixel as u32))).collect();
    let mut even = image.clone();
    for (band, cells) in even.chunks_mut(width * side).zip(paper.chunks(columns)) {
        for row in band.chunks_mut(width) {
            for (pixels, &paper) in row.chunks_mut(side).zip(cells) {
                let shades = &shades[usize::from(paper)];
                pixels.iter_mut().for_each(|pixel| *pixel = shades[usize::from(*pixel)]);
            }
        }
    }
    even
}

/// Gives each cell what `pick` makes of those within `reach` of it.
fn spread(cells: &[u8], columns: usize, reach: usize, pick: fn(u8, u8) -> u8) -> Vec<u8> {
    let along = |cells: &[u8], step: usize, count: usize| -> Vec<u8> {
        let picked = |at: usize| {
            let place = at / step % count;
            let near = at - place.min(reach) * step..=at + reach.min(count - 1 - place) * step;
            cells[near].iter().step_by(step).copied().fold(cells[at], pick)
        };
        (0..cells.len()).map(picked).collect()
    };
    along(&along(cells, 1, columns), columns, cells.len() / columns)
}

/// Inverts each dark band that has light print on it, such as a table's header, and gives
/// those bands. The picture is level.
pub(super) fn lift_panels(image: &mut GrayImage, letter: u32) -> Vec<Area> {
    let mut lifted = Vec::new();
    let width = image.width() as usize;
    let mut measured_to = vec![0; width];
    for top in 0..image.height() {
        let row = &image.as_raw()[top as usize * width..][..width];
        let runs = dark_runs(row, LIGHTEST_PANEL).filter(|run| run.end - run.start > 4 * letter);
        for run in runs.collect::<Vec<_>>() {
            let middle = run.start.midpoint(run.end);
            if measured_to[middle as usize] <= top
                && let Some(panel) = panel_under((middle, top), image, letter)
            {
                measured_to[panel.left as usize..panel.right as usize].fill(panel.bottom);
                if lift(panel, image, letter) {
                    lifted.push(panel);
                }
            }
        }
    }
    lifted
}

/// The rows that are mostly dark, from a point on a dark edge down.
fn panel_under((x, top): (u32, u32), image: &GrayImage, letter: u32) -> Option<Area> {
    let is_dark = |pixel: &&u8| **pixel < LIGHTEST_PANEL;
    let run = |(row, y): (&[u8], u32)| {
        let (before, after) = row.split_at(x as usize);
        let left = x - before.iter().rev().take_while(is_dark).count() as u32;
        let right = x + after.iter().take_while(is_dark).count() as u32;
        Area { left, top: y, right, bottom: image.height() }
    };
    // The first rows of a scanned band are ragged, or not quite level.
    let first = image.chunks(image.width() as usize).skip(top as usize).zip(top..=top + letter / 2);
    let below = first.map(run).max_by_key(|run| run.width())?;
    let rows = below.rows(image).map(|row| &image.as_raw()[row]);
    let height = rows.take_while(|row| 4 * row.iter().filter(is_dark).count() > row.len()).count();
    Some(Area { top, bottom: below.top + height as u32, ..below })
}

/// Tells whether it was a panel with print on it.
fn lift(panel: Area, image: &mut GrayImage, letter: u32) -> bool {
    if panel.width().min(panel.height()) < letter * 3 / 2 {
        return false;
    }
    let Area { left, top, right, bottom } = panel;
    let edge = letter / 3;
    let inside =
        Area { left: left + edge, top: top + edge, right: right - edge, bottom: bottom - edge };
    let rows = || inside.rows(image).map(|row| &image.as_raw()[row]);
    let mut shades: Vec<u8> = rows().step_by(3).flatten().copied().collect();
    let middle = shades.len() / 2;
    let ground = *shades.select_nth_unstable(middle).1;
    let (bright, dark) =
        (ground.saturating_add(LEAST_CONTRAST), ground.saturating_sub(LEAST_CONTRAST / 2));
    // A shadow has the lit paper beside it, and dark print. A panel has only light strokes.
    let (mut strokes, mut others) = (0, 0);
    for run in rows().flat_map(|row| row.chunk_by(|a, b| (*a > bright) == (*b > bright))) {
        match run[0] > bright {
            true if run.len() < 2 * letter as usize => strokes += run.len(),
            true => others += run.len(),
            false => others += run.iter().filter(|&&pixel| pixel < dark).count() / 4,
        }
    }
    if ground >= LIGHTEST_PANEL || strokes <= others.max((letter * letter / 3) as usize) {
        return false;
    }
    let (range, end) = (u32::from(255 - ground), image.height().min(panel.bottom + letter / 4));
    for x in panel.left..panel.right {
        let mut column = (panel.top..end).filter(|&y| image[(x, y)][0] < LIGHTEST_PANEL);
        let Some((first, last)) = column.next().zip(column.next_back()) else { continue };
        // Its upper and lower edges stay, as the rules of a table's row.
        for y in first + 2..last.saturating_sub(1) {
            let pixel = &mut image[(x, y)][0];
            // What is darker than the band is a rule.
            if *pixel >= dark {
                *pixel = 255 - (u32::from(pixel.saturating_sub(ground)) * 255 / range) as u8;
            }
        }
    }
    true
}
