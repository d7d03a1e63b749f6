//! Pages from a sketch, as a reader would give them.
//!
//! Each line of a sketch starts with its kind: `H1`, `C2` for a clause, `I` for an item, `P`, `F`
//! for furniture, `R` for a reviewer's comment, `T` for a row or `TH` for a row of a header. A marker
//! stands in braces. Struck and hidden text has its marks, and a doubtful word starts with `¿`.

use crate::{Block, BlockKind, Cell, Grid, Page, Row, Standing, Stretch, Structure, Trail};

pub fn page(sketch: &str) -> Page {
    pages(&[sketch]).remove(0)
}

pub fn pages(sketches: &[&str]) -> Vec<Page> {
    let mut trail = Trail::default();
    let page = |(number, sketch): (u32, &&str)| {
        let (text, structure) = parse(sketch);
        let page = Page { trail: trail.clone(), ..Page::new(number, text, structure.clone()) };
        assert_eq!(page.structure, structure);
        trail = page.trail_at(page.text.len());
        page
    };
    (1..).zip(sketches).map(page).collect()
}

fn parse(sketch: &str) -> (String, Structure) {
    let (mut text, mut blocks) = (String::new(), Vec::<Block>::new());
    let mut stretches = Vec::new();
    for (kind, line) in sketch.lines().filter_map(|line| line.split_once(' ')) {
        let is_row = kind.starts_with('T');
        let goes_on =
            is_row && matches!(blocks.last(), Some(Block { kind: BlockKind::Table(_), .. }));
        if !text.is_empty() {
            text += if goes_on { "\n" } else { "\n\n" };
        }
        let start = text.len();
        for (at, piece) in line.replace(['{', '}'], "").split('¿').enumerate() {
            let bytes = text.len()..text.len() + piece.find(' ').unwrap_or(piece.len());
            let word = Stretch { words: bytes.clone(), bytes, standing: Standing::Doubtful };
            stretches.extend((at > 0).then_some(word));
            text += piece;
        }
        let (bytes, level) = (start..text.len(), kind[1..].parse().unwrap_or(0));
        if !goes_on {
            let kind = match &kind[..1] {
                "H" => BlockKind::Heading { level },
                "C" => BlockKind::Clause { depth: level },
                "I" => BlockKind::Item,
                "F" => BlockKind::Furniture,
                "R" => BlockKind::Comment,
                "T" => BlockKind::Table(Grid::default()),
                _ => BlockKind::Paragraph,
            };
            let marker = line.find('}').map(|end| start..start + end - 1);
            blocks.push(Block { bytes: bytes.clone(), kind, marker });
        }
        if let Some(Block { bytes: all, kind: BlockKind::Table(grid), .. }) = blocks.last_mut() {
            all.end = bytes.end;
            grid.header_rows += usize::from(kind == "TH");
            grid.rows.push(Row { cells: cells(&text[start..], start), bytes });
        }
    }
    for standing in [Standing::Struck, Standing::Hidden] {
        let ((open, close), mut end) = (standing.marks(), 0);
        while let Some(start) = text[end..].find(open).map(|at| end + at) {
            let first = start + open.len();
            let words = first..text[first..].find(close).map_or(first, |at| first + at);
            end = words.end + close.len();
            stretches.push(Stretch { bytes: start..end, words, standing });
        }
    }
    stretches.sort_by_key(|stretch| stretch.bytes.start);
    (text, Structure { blocks, stretches, ..Structure::default() })
}

fn cells(row: &str, mut at: usize) -> Vec<Cell> {
    let cell = |(column, text): (u16, &str)| {
        let bytes = at..at + text.len();
        at = bytes.end + " | ".len();
        Cell { bytes, columns: column..column + 1, height: 1, raw: None }
    };
    (0..).zip(row.split(" | ")).map(cell).filter(|cell| !cell.bytes.is_empty()).collect()
}
