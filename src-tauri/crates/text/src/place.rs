//! Naming a place as a colleague would look for it.

use std::ops::Range;

use crate::{
    Block, BlockKind, Page, Paging, Position, Trail,
    page::touched,
    trail::{Name, Step, bare},
};

impl Page {
    /// "clause 4, p. 2". Where the file has no pages, the clause or the heading alone.
    pub fn place(&self, bytes: &Range<usize>) -> String {
        let blocks = self.blocks_in(bytes);
        let all_are = |kind| !blocks.is_empty() && blocks.iter().all(|block| block.kind == kind);
        let parts = if all_are(BlockKind::Comment) {
            [Some("comment".into()), self.name().or_else(|| self.sheet())]
        } else if let Some(time) = self.time_at(bytes.start) {
            [self.attachment(), Some(time)]
        } else {
            let lines = self.margin_lines(bytes).filter(|_| !all_are(BlockKind::Furniture));
            [Some(self.by_structure(bytes)), lines]
        };
        let place = Vec::from_iter(parts.into_iter().flatten()).join(", ");
        self.all_unsaid(bytes).map(|standing| standing.after(&place)).unwrap_or(place)
    }

    fn by_structure(&self, bytes: &Range<usize>) -> String {
        let blocks = self.blocks_in(bytes).iter();
        let body = Vec::from_iter(blocks.filter(|block| block.kind != BlockKind::Furniture));
        let trail = |block: Option<&&Block>| {
            block.map(|block| self.trail_at(block.bytes.start)).unwrap_or_default()
        };
        let (first, last) = (trail(body.first()), trail(body.last()));
        match (self.name(), self.paging) {
            (Some(page), paging) if paging == Paging::Pages || self.structure.is_attached => {
                let is_all =
                    self.text.trim().len() == bytes.len() && first.clause() != last.clause();
                let clauses = clauses(&first, &last).filter(|_| !is_all);
                clauses.map(|name| name + ", ").unwrap_or_default() + &page
            }
            (Some(slide), _) => slide,
            (None, _) => (self.sheet().or_else(|| by_heading(&first, &last)))
                .unwrap_or_else(|| self.by_count(&first, bytes)),
        }
    }

    /// "p. 2" or "slide 2", where the file numbers it, or the attachment that it is from.
    pub(crate) fn name(&self) -> Option<String> {
        self.attachment().or_else(|| match self.paging {
            Paging::Pages => Some(page_place(self.number)),
            Paging::Slides => Some(format!("slide {}", self.number)),
            Paging::Sheets | Paging::Sections => None,
        })
    }

    /// "attachment survey.pdf, page 2".
    pub fn attachment(&self) -> Option<String> {
        let label = self.label.as_ref().filter(|_| self.structure.is_attached)?;
        Some(format!("attachment {label}"))
    }

    pub fn sheet(&self) -> Option<String> {
        let label = self.label.as_ref().filter(|_| self.paging == Paging::Sheets)?;
        Some(format!("sheet “{label}”"))
    }

    /// How many landmarks there are up to the byte `at`.
    fn landmarks_to(&self, at: usize) -> usize {
        self.structure.landmarks.partition_point(|landmark| landmark.at <= at)
    }

    /// "12:05" or "1:02:05", in a recording.
    pub(crate) fn time_at(&self, at: usize) -> Option<String> {
        let landmark = self.structure.landmarks[..self.landmarks_to(at)].last()?;
        let Position::Seconds(all) = landmark.position else { return None };
        Some(match (all / 3600, all / 60 % 60, all % 60) {
            (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
            (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
        })
    }

    /// "lines 4–6", by the numbers in the margin.
    fn margin_lines(&self, bytes: &Range<usize>) -> Option<String> {
        let from = self.landmarks_to(bytes.start).saturating_sub(1);
        let own =
            self.structure.landmarks.get(from..self.landmarks_to(bytes.end.checked_sub(1)?))?;
        Some(match (own.first()?.position, own.last()?.position) {
            (Position::Line(first), Position::Line(last)) if first < last => {
                format!("lines {first}–{last}")
            }
            (Position::Line(only), _) if own.len() == 1 => format!("line {only}"),
            // A condensed transcript has several pages on a sheet, and each counts anew.
            (Position::Line(first), _) => format!("from line {first}"),
            (Position::Seconds(_), _) => return None,
        })
    }

    fn by_count(&self, trail: &Trail, bytes: &Range<usize>) -> String {
        match self.blocks_in(bytes).first().map(|block| &block.kind) {
            Some(BlockKind::Table(grid)) => {
                let first = touched(&grid.rows, bytes, |row| &row.bytes).start;
                let below = grid.rows.len().saturating_sub(first.max(grid.header_rows) + 1);
                format!("data row {}", (trail.rows as usize).saturating_sub(below).max(1))
            }
            // A page that was stored without structure doesn't know what came before it.
            Some(kind)
                if *kind != BlockKind::Code
                    && (self.number == 1 || self.trail != Trail::default()) =>
            {
                format!("para. {}", trail.paragraphs.max(1))
            }
            _ => format!("part {}", self.number),
        }
    }
}

/// A place of which only the page is known.
pub fn page_place(page: u32) -> String {
    format!("p. {page}")
}

/// The clause that holds all from the `first` place to the `last`, or the clauses of both.
fn clauses(first: &Trail, last: &Trail) -> Option<String> {
    let from = first.numbered()?;
    let to = last.numbered().filter(|_| !last.is_in(from.opening) && first.counts == last.counts);
    Some(match (&from.name, to.map(|to| (&to.name, to))) {
        (_, None) => name(first, from),
        (Name::Number(a), Some((Name::Number(b), _))) => {
            format!("{}s {}–{}", noun(first), bare(a), bare(b))
        }
        (_, Some((_, to))) => format!("{} to {}", name(first, from), name(last, to)),
    })
}

fn by_heading(first: &Trail, last: &Trail) -> Option<String> {
    let is_in_clause = first.numbered().is_some();
    let step = first.steps.iter().rfind(|step| step.is_sure() || !is_in_clause)?;
    if !step.is_numbered() {
        return Some(name(first, step));
    }
    // Once the numbers have begun again, one alone stands for several places.
    let is_ambiguous = first.counts > 1 && matches!(step.name, Name::Number(_));
    let mut around = first.steps.iter().take_while(|it| it.opening != step.opening);
    let around = around.by_ref().filter(|it| is_ambiguous && !matches!(it.name, Name::Number(_)));
    let lead = around.last().map(|step| name(first, step) + ", ").unwrap_or_default();
    Some(lead + &clauses(first, last)?)
}

fn name(trail: &Trail, step: &Step) -> String {
    match &step.name {
        Name::Number(number) => format!("{} {}", noun(trail), bare(number)),
        Name::Part(part) => without_capitals(bare(part)),
        Name::Title(title) => format!("“{title}”"),
    }
}

/// Papers and manuals head a part "3 Results", where a contract has "3. Rent".
fn noun(trail: &Trail) -> &'static str {
    let outermost = trail.steps.iter().find_map(|step| match &step.name {
        Name::Number(number) => Some(step.is_heading && number.parse::<u32>().is_ok()),
        _ => None,
    });
    if outermost == Some(true) { "section" } else { "clause" }
}

/// "Article IV" for "ARTICLE IV".
fn without_capitals(part: &str) -> String {
    let (word, label) = part.split_at(part.find(' ').unwrap_or(part.len()));
    let (initial, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
    let rest =
        if rest.chars().all(char::is_alphabetic) { rest.to_lowercase() } else { rest.into() };
    [initial, &rest, label].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Landmark,
        testing::{page, pages},
    };

    /// Each case is some words of the pages, and their place.
    #[track_caller]
    fn check(paging: Paging, sketches: &[&str], cases: &[(&str, &str)]) {
        let pages = pages(sketches);
        for (words, wanted) in cases {
            let page = pages.iter().find(|page| page.text.contains(words)).unwrap();
            let start = page.text.find(words).unwrap();
            let page = Page { paging, ..page.clone() };
            assert_eq!(page.place(&(start..start + words.len())), *wanted, "{words}");
        }
    }

    const LEASE: [&str; 2] = [
        "H1 {Exhibit 9} Lease\nP Made today.\nH1 {4.} Rent\nC2 {4.1} Pay monthly.\nC2 {4.2} Pay in cash,\nF Page 1",
        "F Draft\nP or by cheque.\nH5 Late Fees\nP Five a day.\nC1 {5.} No pets.\nH2 Signatures\nP Signed.\n\
         H1 {EXHIBIT A} Keys\nP Two sets.\nC1 {1.} Front door.",
    ];

    #[test]
    fn a_place_is_its_clause_and_page_and_a_clause_goes_on_over_the_page() {
        let cases = [
            ("Made today.", "p. 1"),
            ("Pay monthly.", "clause 4.1, p. 1"),
            ("Rent\n\n4.1 Pay", "clause 4, p. 1"),
            ("monthly.\n\n4.2 Pay", "clauses 4.1–4.2, p. 1"),
            ("Draft", "p. 2"),
            ("or by cheque.", "clause 4.2, p. 2"),
            ("Five a day.", "clause 4.2, p. 2"),
            ("No pets.", "clause 5, p. 2"),
            ("Signed.", "p. 2"),
            ("Two sets.", "Exhibit A, p. 2"),
        ];
        check(Paging::Pages, &LEASE, &cases);
    }

    #[test]
    fn with_no_pages_it_is_its_clause_or_heading_or_else_is_counted() {
        let cases = [
            ("Made today.", "“Exhibit 9 Lease”"),
            ("Five a day.", "clause 4.2"),
            ("Signed.", "“Signatures”"),
            ("Front door.", "Exhibit A, clause 1"),
        ];
        check(Paging::Sections, &LEASE, &cases);
        check(Paging::Sections, &["P One.\nP Two.", "P Three."], &[("Three.", "para. 3")]);
        let rows =
            ["TH Site | Sum\nT Hull | 1\nT York | 2", "TH Site | Sum\nT Bath | 3\nT Ely | 4"];
        check(Paging::Sections, &rows, &[("Hull", "data row 1"), ("Bath", "data row 3")]);
    }

    #[test]
    fn a_paper_has_sections_and_a_list_does_not_name_all_that_follows_it() {
        let paper = ["H1 {3} Results\nH2 {3.1} Speed\nP It is fast."];
        check(Paging::Pages, &paper, &[("fast", "section 3.1, p. 1")]);
        let report = format!("C1 {{2.}} Sales rose.\nP {}\nP Far below.", "word ".repeat(1500));
        check(Paging::Pages, &[&report], &[("Far below.", "p. 1")]);
        let list = ["H1 Pack\nC1 {1.} A hat\nC1 {2.} Sun cream\nP And go."];
        check(Paging::Sections, &list, &[("hat", "“Pack”"), ("cream", "“Pack”"), ("go", "“Pack”")]);
    }

    fn place(page: &Page, words: &str) -> String {
        let start = page.text.find(words).unwrap();
        page.place(&(start..start + words.len()))
    }

    #[test]
    fn margin_numbers_and_times_name_a_place_but_no_footer_or_comment() {
        let marked = |position: fn(u32) -> Position, numbers: [u32; 3]| {
            let mut page = page("P aa bb cc\nF foot\nR {Ann:} why");
            let landmark = |(at, number)| Landmark { at, position: position(number) };
            page.structure.landmarks = [0, 3, 6].into_iter().zip(numbers).map(landmark).collect();
            page
        };
        let pleading = marked(Position::Line, [24, 25, 1]);
        assert_eq!(
            ["aa b", "bb ", "b c", "foot", "why"].map(|words| place(&pleading, words)),
            ["p. 1, lines 24–25", "p. 1, line 25", "p. 1, from line 25", "p. 1", "comment, p. 1"]
        );
        let meeting = marked(Position::Seconds, [5, 725, 3725]);
        assert_eq!(
            ["aa b", "b c", "cc"].map(|it| place(&meeting, it)),
            ["0:05", "12:05", "1:02:05"]
        );
    }

    #[test]
    fn an_attachment_goes_by_its_name_and_what_is_not_live_says_so() {
        let mut page = page("P Intro\nC1 {4.} Pay monthly. ~~Or not.~~");
        assert_eq!(place(&page, "Or not"), "clause 4, p. 1 (struck out)");
        (page.label, page.structure.is_attached) = (Some("deed.pdf, page 2".into()), true);
        assert_eq!(place(&page, "Pay"), "clause 4, attachment deed.pdf, page 2");
    }
}
