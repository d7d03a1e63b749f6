//! Cutting text into pieces at its most natural breaks.

use std::ops::Range;

use carrel_vault::Passage;
use text_splitter::TextSplitter;

use super::lines::{Kind, Line, Part, lines};

/// In bytes: about 150 words, so that several fit a prompt that is quick to read.
const LONGEST: usize = 1000;
/// A section that is shorter than this shares a passage with the next.
const SHORTEST: usize = 250;
const HEADING_CHARACTERS: usize = 160;
const HEADER_ROWS: usize = 3;
const LONGEST_HEADER: usize = 400;

/// Cuts the pages of one document, in order.
#[derive(Debug, Default)]
pub(crate) struct Cutter {
    heading: String,
}

impl Cutter {
    /// Running headers and footers are left out, unless the page has nothing else.
    pub fn page(&mut self, text: &str, furniture: &[Range<usize>]) -> Vec<Passage> {
        let starts = [0].into_iter().chain(furniture.iter().map(|range| range.end));
        let ends = furniture.iter().map(|range| range.start).chain([text.len()]);
        let passages: Vec<Passage> =
            starts.zip(ends).flat_map(|(start, end)| self.cut(&lines(text, start..end))).collect();
        if passages.is_empty() && !furniture.is_empty() { self.page(text, &[]) } else { passages }
    }

    fn cut(&mut self, lines: &[Line]) -> Vec<Passage> {
        let mut passages: Vec<Passage> = Vec::new();
        // Whether the last passage is only a heading so far, which must stay with its text.
        let mut is_bare = false;
        for run in lines.chunk_by(|a, b| a.kind == b.kind && Part::starting(b.text).is_none()) {
            let (first, is_heading) = (&run[0], run[0].kind == Kind::Heading);
            let header = if first.kind == Kind::Row { header(run) } else { 0..0 };
            if is_heading {
                self.heading = heading(run);
            }
            for bytes in run.iter().flat_map(pieces) {
                let opens_section = is_heading && bytes.start == first.bytes.start;
                let goes_on = |last: &&mut Passage| match opens_section {
                    true => last.bytes.len() < SHORTEST && Part::starting(first.text).is_none(),
                    false if is_bare && !is_heading => true,
                    false => bytes.end - last.bytes.start <= LONGEST,
                };
                match passages.last_mut().filter(goes_on) {
                    Some(last) => last.bytes.end = bytes.end,
                    None => passages.push(Passage {
                        header: if bytes.start >= header.end { header.clone() } else { 0..0 },
                        heading: self.heading.clone(),
                        bytes,
                    }),
                }
                is_bare = is_heading;
            }
        }
        passages
    }
}

fn heading(lines: &[Line]) -> String {
    let texts = lines.iter().map(|line| line.text.trim_start_matches(['#', ' ']));
    let joined = Vec::from_iter(texts).join(" ").replace(" | ", " ");
    chunks(&joined, HEADING_CHARACTERS).first().copied().unwrap_or_default().into()
}

/// A line, or the even parts of one that is too long for a passage.
fn pieces(line: &Line) -> Vec<Range<usize>> {
    let count = line.text.len().div_ceil(LONGEST);
    if count <= 1 {
        return vec![line.bytes.clone()];
    }
    let characters = line.text.chars().count();
    let size = (characters / count * 5 / 4).min(LONGEST * characters / line.text.len());
    let start = line.bytes.start;
    let splitter = TextSplitter::new(size.max(1));
    splitter
        .chunk_indices(line.text)
        .map(|(at, part)| start + at..start + at + part.len())
        .collect()
}

/// The rows above the first amounts, or the first row of a table of words. None, if the table
/// starts with amounts, as one does that goes on from the page before.
fn header(rows: &[Line]) -> Range<usize> {
    let is_year = |cell: &str| cell.parse::<u16>().is_ok_and(|year| (1900..2100).contains(&year));
    let is_amount = |cell: &str| {
        cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic) && !is_year(cell)
    };
    let above =
        rows.iter().take(HEADER_ROWS + 1).position(|row| row.text.split(" | ").any(is_amount));
    let start = rows[0].bytes.start;
    let rows = rows[..above.unwrap_or(1)].iter().filter(|row| row.text.contains(" | "));
    let end = rows.map(|row| row.bytes.end).filter(|end| end - start <= LONGEST_HEADER).max();
    end.map_or(0..0, |end| start..end)
}

/// Pieces of at most `characters` that hold all of `text` but the white space between them.
pub(crate) fn chunks(text: &str, characters: usize) -> Vec<&str> {
    TextSplitter::new(characters.max(1)).chunks(text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_of_any_body_is_in_one_passage_and_no_furniture_is() {
        let mut random = fastrand::Rng::with_seed(8);
        let parts =
            ["word ", "租金", ". ", "\n", "\n\n", " | ", "Annex B", "FEES", "12 ", "# ", "é"];
        for _ in 0..300 {
            let kinds = random.usize(1..=parts.len());
            let body: String =
                (0..random.usize(1..900)).map(|_| parts[random.usize(..kinds)]).collect();
            let text = format!("HEADER\nx{body}\nFOOTER");
            let passages = Cutter::default().page(&text, &[0..6, text.len() - 6..text.len()]);

            let kept = passages.iter().flat_map(|it| text[it.bytes.clone()].split_whitespace());
            assert_eq!(kept.collect::<String>(), format!("x{body}").replace([' ', '\n'], ""));
            assert!(passages.iter().all(|passage| passage.bytes.len() < 3 * LONGEST));
        }
    }

    #[test]
    fn a_heading_starts_a_passage_and_names_those_after_it_on_the_next_page_too() {
        let prose = "The tenant keeps the stairs clean. ".repeat(10);
        let text = format!("1. Duties\n\n{prose}\n\n2. Rent\n\n{prose}");
        let mut cutter = Cutter::default();
        let passages = [cutter.page(&text, &[]), cutter.page(&prose, &[])].concat();

        let headings = Vec::from_iter(passages.iter().map(|passage| &*passage.heading));
        assert_eq!(headings, ["1. Duties", "2. Rent", "2. Rent"]);
        assert!(text[passages[1].bytes.clone()].starts_with("2. Rent\n\nThe tenant"));
    }

    #[test]
    fn each_part_of_a_long_table_keeps_its_header() {
        let rows = String::from_iter((0..150).map(|n| format!("Shop {n} | {n}.50 | {n}.75\n")));
        let text = format!("Sales | Sales\n2030 | 2031\nNorth:\n{rows}");
        let passages = Cutter::default().page(&text, &[]);

        assert!(passages.len() > 2 && passages[0].header.is_empty());
        for passage in &passages[1..] {
            assert_eq!(&text[passage.header.clone()], "Sales | Sales\n2030 | 2031");
            assert!(text[passage.bytes.clone()].starts_with("Shop"));
        }
    }

    #[test]
    fn a_page_of_furniture_alone_can_still_be_found() {
        let all = 0..7;
        assert_eq!(Cutter::default().page("Annex B", std::slice::from_ref(&all))[0].bytes, all);
    }
}
