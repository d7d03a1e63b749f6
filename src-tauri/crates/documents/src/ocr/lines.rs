//! One reading of a level picture: its prose, then its tables and whatever was passed over.

use image::GrayImage;

use super::{
    Line, Ocr, OcrError, Word,
    area::Area,
    cells::{self, Raised},
    level::Level,
};

/// Fewer letters are a word or two, which OCR finds only if it is told that they are a line.
const FEW_LETTERS: usize = 20;

pub(super) fn read(ocr: &dyn Ocr, level: &Level) -> Result<Vec<Line>, OcrError> {
    let Level { image, ink, .. } = level;
    let tables = level.rules.tables();
    let is_outside = |mark: &Area| !tables.iter().any(|table| table.holds(mark.centre()));
    let without_remnants = |mut lines: Vec<Line>| {
        lines.iter_mut().for_each(|line| line.retain(|word| !level.rules.is_remnant(word)));
        lines.retain(|line| !line.is_empty());
        lines
    };
    let mut lines = Vec::new();
    if tables.is_empty() || ink.letters.iter().any(is_outside) {
        let mut prose = image.clone();
        tables.iter().for_each(|table| table.fill(&mut prose, 255));
        lines = without_remnants(ocr.recognize(&prose)?);
    }

    // In finding columns, OCR drops what stands alone, such as the one digit of a cell.
    let mut missed = Vec::new();
    if super::sure_share(&lines) > 0.5 {
        let mut is_in_line = vec![ink.letters.len() < FEW_LETTERS; image.height() as usize];
        for word in lines.iter().flatten().filter(|word| !word.is_doubtful) {
            let Area { top, bottom, .. } = word.area();
            is_in_line
                .iter_mut()
                .take(bottom as usize)
                .skip(top as usize)
                .for_each(|it| *it = true);
        }
        let loose = ink.letters.iter().copied().filter(|it| is_in_line[it.centre().1 as usize]);
        missed = unread(loose.chain(ink.in_rows()).filter(is_outside), &lines, level);
    }
    if tables.is_empty() && missed.is_empty() {
        return Ok(lines);
    }
    let mut rest = GrayImage::from_pixel(image.width(), image.height(), [255].into());
    missed.iter().for_each(|mark| mark.grown(ink.letter / 2).copy(image, &mut rest));
    lines.iter().flatten().for_each(|word| word.area().fill(&mut rest, 255));
    tables.iter().for_each(|table| table.copy(image, &mut rest));

    let raised = Raised::new(&mut rest, &tables, level);
    let mut rows = ocr.recognize_rows(&rest)?;
    raised.lower(&mut rows);
    let mut rows = without_remnants(rows);
    for &table in &tables {
        let take = |row: &mut Line| {
            row.extract_if(.., |word| table.holds(word.area().centre())).collect::<Line>()
        };
        let cells = cells::in_order(rows.iter_mut().map(take).collect(), level);
        let is_below = |line: &Line| {
            line.iter().map(Word::area).any(|it| Area { bottom: u32::MAX, ..table }.meets(it))
        };
        let at = lines.iter().position(is_below).unwrap_or(lines.len());
        lines.splice(at..at, cells);
    }
    // What was passed over and is still doubtful is a tick, a logo or dirt, unless it is a number.
    let is_print = |word: &Word| match word.is_doubtful {
        true => word.text.contains(char::is_numeric),
        false => word.text.contains(char::is_alphanumeric),
    };
    rows.into_iter().flatten().filter(is_print).for_each(|word| insert(word, &mut lines));
    Ok(lines)
}

/// The marks that no word covers. A word's box may be out by a letter.
pub(super) fn unread(
    marks: impl Iterator<Item = Area>,
    lines: &[Line],
    Level { image, ink, .. }: &Level,
) -> Vec<Area> {
    let mut covered = GrayImage::new(image.width(), image.height());
    for word in lines.iter().flatten().map(Word::area) {
        Area { top: word.top, bottom: word.bottom, ..word.grown(ink.letter) }
            .fill(&mut covered, 255);
    }
    marks.filter(|mark| covered[mark.centre()][0] == 0).collect()
}

/// Puts a word in the nearest line that it is level with, or else in a line of its own.
fn insert(word: Word, lines: &mut Vec<Line>) {
    let (x, y) = word.area().centre();
    let distance = |line: &Line| {
        let level = line.iter().map(Word::area).filter(|it| (it.top..it.bottom).contains(&y));
        level.map(|it| it.centre().0.abs_diff(x)).min()
    };
    let nearest = lines.iter_mut().filter_map(|line| Some((distance(line)?, line)));
    match nearest.min_by_key(|(distance, _)| *distance) {
        Some((_, line)) => {
            let at = line.iter().position(|other| other.area().left > x).unwrap_or(line.len());
            line.insert(at, word);
        }
        None => {
            let above = lines.iter().rposition(|line| line.iter().any(|it| it.area().top < y));
            lines.insert(above.map_or(0, |at| at + 1), vec![word]);
        }
    }
}
