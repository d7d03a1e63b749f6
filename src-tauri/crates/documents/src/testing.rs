//! What the tests of every format share.

use std::{
    cell::Cell,
    env, fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    ops::Range,
    path::Path,
};

use carrel_text::{Block, BlockKind, Grid};
use image::GrayImage;

use crate::{
    DocumentError, Extraction, Format, Page, Source,
    extract::Reading,
    ocr::{self, Ocr, OcrError, Word},
};

/// A machine that has no OCR.
struct Missing;

impl Ocr for Missing {
    fn another(&self) -> Box<dyn Ocr> {
        Box::new(Self)
    }

    fn is_installed(&self) -> bool {
        false
    }

    fn recognize(&self, _: &GrayImage) -> Result<Vec<Vec<Word>>, OcrError> {
        Err(OcrError::Missing)
    }
}

/// Whatever a test reads has its structure checked too.
fn read_by(ocr: &dyn Ocr, bytes: Vec<u8>, name: &str, password: Option<&str>) -> Outcome {
    keep_as_seed(&bytes, name);
    let read = Reading::new(ocr, &|_| ()).extract(bytes, name, password)?;
    read.pages.iter().for_each(assert_sound);
    Ok(read)
}

/// `scripts/fuzz` starts from the first few files that each test reads.
pub fn keep_as_seed(bytes: &[u8], name: &str) {
    const MOST_FOR_A_TEST: usize = 12;
    thread_local!(static KEPT: Cell<usize> = const { Cell::new(0) });
    if let Some(folder) = env::var_os("CARREL_FUZZ_SEEDS")
        && KEPT.replace(KEPT.get() + 1) < MOST_FOR_A_TEST
        && let Ok(format) = Format::detect(bytes, name)
    {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes);
        fs::write(Path::new(&folder).join(format!("{hash:x}.{}", format.extension())), bytes)
            .unwrap();
    }
}

type Outcome = Result<Extraction, DocumentError>;

pub fn read(bytes: impl Into<Vec<u8>>, file_name: &str) -> Outcome {
    read_by(&Missing, bytes.into(), file_name, None)
}

pub fn read_locked(bytes: Vec<u8>, password: Option<&str>) -> Outcome {
    read_by(&Missing, bytes, "locked.pdf", password)
}

/// Uses the machine's own OCR, and fails if it has none.
pub fn read_with_ocr(bytes: Vec<u8>) -> Extraction {
    read_by(&ocr::System::default(), bytes, "", None).unwrap()
}

/// Checks all that `Structure` promises.
pub fn assert_sound(Page { text, structure, .. }: &Page) {
    let blocks = structure.blocks.iter().map(|block| &block.bytes);
    assert_parts(text, &(0..text.len()), blocks, |_| false);
    for Block { bytes, kind, marker } in &structure.blocks {
        if let Some(marker) = marker {
            assert_eq!(marker.start, bytes.start, "{text:?}");
            assert_parts(text, bytes, [marker], |_| true);
        }
        match kind {
            BlockKind::Heading { level } => assert!(*level > 0),
            BlockKind::Clause { depth } => assert!(*depth > 0 && marker.is_some(), "{text:?}"),
            BlockKind::Table(grid) => assert_grid(text, bytes, grid),
            _ => {}
        }
    }
    let stretches = structure.stretches.iter().map(|stretch| &stretch.bytes);
    assert_parts(text, &(0..text.len()), stretches, |_| true);
    for stretch in &structure.stretches {
        let (open, close) = stretch.standing.marks();
        assert_parts(text, &stretch.bytes, [&stretch.words], |c| {
            open.contains(c) || close.contains(c)
        });
    }
    let revisions = Vec::from_iter(structure.revisions.iter().map(|it| &it.inserted));
    assert!(revisions.is_sorted_by(|a, b| a.end <= b.start), "{revisions:?} of {text:?}");
    assert!(revisions.into_iter().all(|it| text.get(it.clone()).is_some()), "{text:?}");
}

fn assert_grid(text: &str, bytes: &Range<usize>, Grid { rows, header_rows, .. }: &Grid) {
    assert!(*header_rows <= rows.len());
    assert_parts(text, bytes, rows.iter().map(|row| &row.bytes), |_| false);
    for (at, row) in rows.iter().enumerate() {
        assert!(!text[row.bytes.clone()].contains('\n'), "{text:?}");
        assert_parts(text, &row.bytes, row.cells.iter().map(|cell| &cell.bytes), |c| c == '|');
        assert!(row.cells.is_sorted_by(|a, b| a.columns.end <= b.columns.start), "{row:?}");
        for cell in &row.cells {
            assert!(!cell.columns.is_empty(), "{cell:?}");
            let covered = rows[at + 1..at + usize::from(cell.height.max(1))].iter();
            let overlaps =
                |it: &Range<u16>| it.start < cell.columns.end && cell.columns.start < it.end;
            assert!(
                !covered.flat_map(|row| &row.cells).any(|it| overlaps(&it.columns)),
                "{text:?}"
            );
        }
    }
}

/// The parts are in order, apart and filled, and leave out only white space and `is_filler`.
#[track_caller]
fn assert_parts<'a>(
    text: &str,
    whole: &Range<usize>,
    parts: impl IntoIterator<Item = &'a Range<usize>>,
    is_filler: impl Fn(char) -> bool,
) {
    let is_gap = |gap: &str| gap.chars().all(|c| c.is_whitespace() || is_filler(c));
    let mut end = whole.start;
    for part in parts {
        assert!(text.get(end..part.start).is_some_and(is_gap), "before {part:?} of {text:?}");
        assert!(
            text.get(part.clone()).is_some_and(|it| !it.trim().is_empty()),
            "{part:?} of {text:?}"
        );
        end = part.end;
    }
    assert!(text.get(end..whole.end).is_some_and(is_gap), "after {end} of {text:?}");
}

/// A line for each block, with its kind and its marker in braces. Under a table each row has a
/// line, which starts with "#" in the header, and each cell its columns and any height or raw value.
pub fn blocks(Page { text, structure, .. }: &Page) -> Vec<String> {
    let mut lines = Vec::new();
    for Block { bytes, kind, marker } in &structure.blocks {
        let name = match kind {
            BlockKind::Heading { level } => format!("H{level}"),
            BlockKind::Clause { depth } => format!("Clause{depth}"),
            BlockKind::Table(grid) => {
                lines.push(
                    grid.unit.as_ref().map_or("Table".into(), |unit| format!("Table {unit}")),
                );
                lines.extend(rows(text, grid));
                continue;
            }
            other => format!("{other:?}"),
        };
        lines.push(match marker {
            Some(marker) => {
                format!("{name} {{{}}}{}", &text[marker.clone()], &text[marker.end..bytes.end])
            }
            None => format!("{name} {}", &text[bytes.clone()]),
        });
    }
    lines
}

fn rows<'a>(text: &'a str, grid: &'a Grid) -> impl Iterator<Item = String> {
    grid.rows.iter().enumerate().map(|(at, row)| {
        let mut line = String::from(if at < grid.header_rows { "#" } else { "-" });
        for cell in &row.cells {
            let Range { start, end } = cell.columns;
            let last = if end > start + 1 { format!("-{}", end - 1) } else { String::new() };
            let height = if cell.height > 1 { format!("x{}", cell.height) } else { String::new() };
            let raw = cell.raw.as_ref().map(|raw| format!("={raw}")).unwrap_or_default();
            line += &format!(" {start}{last}{height}:{}{raw}", &text[cell.bytes.clone()]);
        }
        line
    })
}

/// Each stretch as its standing and its words.
pub fn stretches(Page { text, structure, .. }: &Page) -> Vec<String> {
    let each = structure.stretches.iter();
    each.map(|it| format!("{:?} {}", it.standing, &text[it.words.clone()])).collect()
}

/// Each tracked change with the word before it: "Pay -900 +950 by Ann".
pub fn revisions(Page { text, structure, .. }: &Page) -> Vec<String> {
    let each = structure.revisions.iter().map(|it| {
        let before = text[..it.inserted.start].split_whitespace().next_back().unwrap_or("^");
        let author = it.author.as_deref().unwrap_or("?");
        format!("{before} -{} +{} by {author}", it.deleted, &text[it.inserted.clone()])
    });
    each.collect()
}

pub fn texts(extraction: &Extraction) -> Vec<&str> {
    extraction.pages.iter().map(|page| &*page.text).collect()
}

pub fn sources(extraction: &Extraction) -> Vec<Source> {
    extraction.pages.iter().map(|page| page.source).collect()
}

/// Cuts, overwrites or repeats a few stretches of a file.
pub fn damage(file: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..random.usize(1..5) {
        let at = random.usize(..file.len());
        let stretch = at..file.len().min(at + random.usize(1..12));
        match random.u8(..3) {
            0 if stretch.len() < file.len() => drop(file.drain(stretch)),
            1 => drop(file.splice(at..at, file[stretch].to_vec())),
            _ => file[at] = random.u8(..),
        }
    }
    file
}
