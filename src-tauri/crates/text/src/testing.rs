//! Pages from a sketch, as a reader would give them.
//!
//! Each line of a sketch starts with its kind: `H1`, `C2` for a clause, `I` for an item, `P`, `F`
//! for furniture, `T` for a row or `TH` for a row of a header. A marker stands in braces.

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
    for (kind, line) in sketch.lines().filter_map(|line| line.split_once(' ')) {
        let is_row = kind.starts_with('T');
        let goes_on =
            is_row && matches!(blocks.last(), Some(Block { kind: BlockKind::Table(_), .. }));
        if !text.is_empty() {
            text += if goes_on { "\n" } else { "\n\n" };
        }
        let start = text.len();
        text += &line.replace(['{', '}'], "");
        let (bytes, level) = (start..text.len(), kind[1..].parse().unwrap_or(0));
        if !goes_on {
            let kind = match &kind[..1] {
                "H" => BlockKind::Heading { level },
                "C" => BlockKind::Clause { depth: level },
                "I" => BlockKind::Item,
                "F" => BlockKind::Furniture,
                "T" => BlockKind::Table(Grid::default()),
                _ => BlockKind::Paragraph,
            };
            let marker = line.find('}').map(|end| start..start + end - 1);
            blocks.push(Block { bytes: bytes.clone(), kind, marker });
        }
        if let Some(Block { bytes: all, kind: BlockKind::Table(grid), .. }) = blocks.last_mut() {
            all.end = bytes.end;
            grid.header_rows += usize::from(kind == "TH");
            grid.rows.push(Row { cells: cells(line, start), bytes });
        }
    }
    let tildes = Vec::from_iter(text.match_indices("~~").map(|(at, _)| at));
    let struck = |&[open, close]: &[usize; 2]| Stretch {
        bytes: open..close + 2,
        words: open + 2..close,
        standing: Standing::Struck,
    };
    let stretches = tildes.as_chunks().0.iter().map(struck).collect();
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
