//! Cutting text into pieces at its most natural breaks.

use std::ops::Range;

use text_splitter::TextSplitter;

use crate::{
    Block, BlockKind, Grid, Page, Part,
    page::{between, common, touched, trimmed},
};

/// In bytes: about 150 words, so that several fit a prompt that is quick to read.
const LONGEST: usize = 1000;
/// A section that is shorter than this shares a passage with the next.
const SHORTEST: usize = 250;
const HEADING_CHARACTERS: usize = 160;

const LONGEST_HEADER: usize = 400;
/// So many passages of figures in a row get vectors, which is enough for a report's statements.
/// Beyond that they are data: their vectors would all be alike, and keywords find their values.
const EMBEDDED_FIGURES: usize = 48;

/// A piece of a page that is searched. Its ranges count bytes of the page's text.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Passage {
    pub bytes: Range<usize>,
    /// The header of the table that it starts in the middle of, or else empty.
    pub header: Range<usize>,
    /// The heading that it stands under, which may be on an earlier page.
    pub heading: String,
    /// Whether it does without a vector.
    pub keywords_only: bool,
}

/// Cuts the pages of one document, in order.
#[derive(Debug, Default)]
pub struct Cutter {
    heading: String,
    /// How many of the last passages were rows of figures.
    figures: usize,
}

impl Cutter {
    /// Running headers and footers are left out, unless the page has nothing else.
    pub fn page(&mut self, page: &Page) -> Vec<Passage> {
        let blocks = &page.structure.blocks;
        let is_furniture = |block: &Block| block.kind == BlockKind::Furniture;
        let has_body = !blocks.iter().all(is_furniture);
        let bodies = blocks.split(|block| has_body && is_furniture(block));
        let mut passages = Vec::from_iter(bodies.flat_map(|body| self.cut(page, body)));
        for passage in &mut passages {
            self.figures = if is_figures(page, &passage.bytes) { self.figures + 1 } else { 0 };
            passage.keywords_only =
                self.figures > EMBEDDED_FIGURES || page.all_unsaid(&passage.bytes).is_some();
        }
        passages
    }

    fn cut(&mut self, page: &Page, blocks: &[Block]) -> Vec<Passage> {
        let is_part =
            |block: &Block| is_heading(block) && Part::starting(&page.line(&block.bytes)).is_some();
        // Headings that follow each other, or a clause or a paragraph with all up to the next.
        let runs = blocks.chunk_by(|a, b| match b.kind {
            BlockKind::Heading { .. } => is_heading(a) && !is_part(b),
            BlockKind::Clause { .. } => false,
            _ => !is_heading(a),
        });
        let mut passages: Vec<Passage> = Vec::new();
        // Whether the last passage ends with a heading, which must stay with its text.
        let mut is_bare = false;
        for run in runs {
            let (first, end) = (&run[0], run[run.len() - 1].bytes.end);
            if is_heading(first) {
                let heading = page.live_words(&(first.bytes.start..end));
                let heading = Vec::from_iter(heading.split_whitespace()).join(" ");
                self.heading = chunks(&heading, HEADING_CHARACTERS)
                    .first()
                    .copied()
                    .unwrap_or_default()
                    .into();
            }
            for (at, bytes) in run.iter().flat_map(|block| pieces(page, block)).enumerate() {
                let goes_on = |last: &&mut Passage| {
                    let (is_short, start) = (last.bytes.len() < SHORTEST, last.bytes.start);
                    match first.kind {
                        BlockKind::Heading { .. } if at == 0 => is_short && !is_part(first),
                        _ if is_bare && !is_heading(first) => true,
                        BlockKind::Clause { .. } if at == 0 && !is_short => end - start <= LONGEST,
                        _ => bytes.end - start <= LONGEST,
                    }
                };
                match passages.last_mut().filter(goes_on) {
                    Some(last) => last.bytes.end = bytes.end,
                    None => passages.push(Passage {
                        header: header_above(page, bytes.start),
                        heading: self.heading.clone(),
                        keywords_only: false,
                        bytes,
                    }),
                }
                is_bare = is_heading(first);
            }
        }
        passages
    }
}

fn is_heading(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Heading { .. })
}

/// Whether it is mostly numbers, dates, codes and names, and little of it says anything in words.
fn is_figures(page: &Page, bytes: &Range<usize>) -> bool {
    let mut texts = Vec::new();
    for block in page.blocks_in(bytes) {
        match &block.kind {
            BlockKind::Table(Grid { rows, .. }) => {
                let rows = rows[touched(rows, bytes, |row| &row.bytes)].iter();
                texts.extend(rows.flat_map(|row| &row.cells).map(|cell| &cell.bytes));
            }
            _ => texts.push(&block.bytes),
        }
    }
    let is_phrase = |text: &&str| {
        let words = text.split(' ').filter(|word| word.starts_with(char::is_alphabetic));
        words.count() >= 4 || text.chars().filter(|&c| c >= '\u{e00}').count() >= 10
    };
    let lines = texts.into_iter().flat_map(|text| page.text[common(text, bytes)].lines());
    lines.filter(is_phrase).map(str::len).sum::<usize>() * 3 < bytes.len()
}

/// A block's lines, and the even parts of one that is too long for a passage. A table's header is
/// one piece with its first row.
fn pieces(page: &Page, block: &Block) -> Vec<Range<usize>> {
    let Range { start, end } = block.bytes;
    let mut ends = Vec::from_iter(page.text[start..end].match_indices('\n').map(|it| start + it.0));
    if let BlockKind::Table(grid) = &block.kind
        && let Some(row) = grid.rows.get(grid.header_rows)
        && row.bytes.end - start <= LONGEST
    {
        ends.retain(|&at| at >= row.bytes.end);
    }
    let lines = between(start..end, ends.into_iter().map(|at| at..at + 1)).into_iter();
    let lines = lines.map(|line| trimmed(&page.text, line)).filter(|line| !line.is_empty());
    lines.flat_map(|line| even_parts(&page.text, line)).collect()
}

fn even_parts(text: &str, bytes: Range<usize>) -> Vec<Range<usize>> {
    let (line, start) = (&text[bytes.clone()], bytes.start);
    let count = line.len().div_ceil(LONGEST);
    if count <= 1 {
        return vec![bytes];
    }
    let characters = line.chars().count();
    let size = (characters / count * 5 / 4).min(LONGEST * characters / line.len());
    let splitter = TextSplitter::new(size.max(1));
    splitter.chunk_indices(line).map(|(at, part)| start + at..start + at + part.len()).collect()
}

/// The header of the table that the byte `at` stands in the body of, or else nothing.
fn header_above(page: &Page, at: usize) -> Range<usize> {
    let rows = page.table_at(at).map_or(&[][..], |grid| &grid.rows[..grid.header_rows]);
    let start = rows.first().map_or(0, |row| row.bytes.start);
    let ends = rows.iter().map(|row| row.bytes.end);
    let end = ends.take_while(|&end| end - start <= LONGEST_HEADER && end <= at).last();
    end.map_or(0..0, |end| start..end)
}

/// Pieces of at most `characters` that hold all of `text` but the white space between them.
pub fn chunks(text: &str, characters: usize) -> Vec<&str> {
    TextSplitter::new(characters.max(1)).chunks(text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{page, pages};

    #[test]
    fn every_word_of_any_body_is_in_one_passage_and_no_furniture_is() {
        let mut random = fastrand::Rng::with_seed(8);
        let parts = [
            "word ",
            "租金",
            ". ",
            "12 ",
            "é",
            " | ",
            "\nP x",
            "\nT x",
            "\nC1 {4.} x",
            "\nH2 Fees",
            "\nH1 Annex B",
        ];
        for _ in 0..300 {
            let kinds = random.usize(1..=parts.len());
            let body: String =
                (0..random.usize(1..900)).map(|_| parts[random.usize(..kinds)]).collect();
            let page = page(&format!("F HEADER\nP x{body}\nF FOOTER"));
            let (passages, text) = (Cutter::default().page(&page), &page.text);

            let kept = passages.iter().flat_map(|it| text[it.bytes.clone()].split_whitespace());
            assert_eq!(kept.collect::<String>(), text[6..text.len() - 6].replace([' ', '\n'], ""));
            assert!(passages.iter().all(|passage| passage.bytes.len() < 3 * LONGEST));
        }
    }

    #[test]
    fn a_heading_starts_a_passage_and_names_those_after_it_on_the_next_page_too() {
        let prose = "The tenant keeps the stairs clean. ".repeat(10);
        let first = format!("H1 1. Duties\nP {prose}\nH1 2. Rent\nP {prose}");
        let (pages, mut cutter) = (pages(&[&first, &format!("P {prose}")]), Cutter::default());
        let passages = Vec::from_iter(pages.iter().flat_map(|page| cutter.page(page)));
        let text = &pages[0].text;

        let headings = Vec::from_iter(passages.iter().map(|passage| &*passage.heading));
        assert_eq!(headings, ["1. Duties", "2. Rent", "2. Rent"]);
        assert!(text[passages[1].bytes.clone()].starts_with("2. Rent\n\nThe tenant"));
    }

    #[test]
    fn a_clause_that_fits_a_passage_is_not_cut() {
        let prose = "The tenant keeps the stairs clean. ".repeat(9);
        let clause = |n| format!("C2 {{4.{n}}} {prose}\nI {{(a)}} {prose}\n");
        let page = page(&String::from_iter((1..=3).map(clause)));
        let passages = Cutter::default().page(&page);
        let openings = passages.iter().map(|passage| &page.text[passage.bytes.clone()][..3]);
        assert_eq!(Vec::from_iter(openings), ["4.1", "4.2", "4.3"]);
    }

    #[test]
    fn each_part_of_a_long_table_keeps_its_header() {
        let rows = String::from_iter((0..150).map(|n| format!("T Shop {n} | {n}.50 | {n}.75\n")));
        let page = page(&format!("TH Sales | Sales\nTH 2030 | 2031\nT North:\n{rows}"));
        let (passages, text) = (Cutter::default().page(&page), &page.text);

        assert!(passages.len() > 2 && passages[0].header.is_empty());
        for passage in &passages[1..] {
            assert_eq!(&text[passage.header.clone()], "Sales | Sales\n2030 | 2031");
            assert!(text[passage.bytes.clone()].starts_with("Shop"));
        }
    }

    #[test]
    fn only_the_start_of_a_long_table_of_figures_gets_vectors_and_all_of_one_in_words() {
        let embedded = |last_cell: &str| {
            let row = |n| format!("T {n} | 2031-05-03 | Mira Okafor | {last_cell}\n");
            let passages = Cutter::default().page(&page(&String::from_iter((0..3000).map(row))));
            (passages.iter().filter(|it| !it.keywords_only).count(), passages.len())
        };
        assert!(matches!(embedded("1,200.50"), (EMBEDDED_FIGURES, 100..)));
        let (some, all) = embedded("The boiler failed again last night");
        assert_eq!(some, all);
    }

    #[test]
    fn a_page_of_furniture_alone_can_still_be_found() {
        assert_eq!(Cutter::default().page(&page("F Annex B"))[0].bytes, 0..7);
    }
}
