//! Telling headings and table rows from prose. A page's text has no marks for them, since a PDF
//! has none, so this goes by their shape.

use std::ops::Range;

const HEADING_WORDS: usize = 12;
const HEADING_CHARACTERS: usize = 100;

/// What the parts of a document are called. The first ones need no number or letter after them.
const PARTS: [&str; 15] = [
    "annex",
    "appendix",
    "addendum",
    "schedule",
    "exhibit",
    "attachment",
    "article",
    "chapter",
    "clause",
    "figure",
    "item",
    "note",
    "part",
    "section",
    "table",
];
const UNNUMBERED_PARTS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Prose,
    Heading,
    Row,
}

#[derive(Debug, Clone)]
pub(crate) struct Line<'a> {
    /// Without the white space around it.
    pub text: &'a str,
    pub bytes: Range<usize>,
    pub kind: Kind,
}

/// The lines in those bytes of `page` that aren't blank.
pub(crate) fn lines(page: &str, bytes: Range<usize>) -> Vec<Line<'_>> {
    let (mut lines, mut at) = (Vec::new(), bytes.start);
    for raw in page.get(bytes).unwrap_or_default().split_inclusive('\n') {
        let (start, text) = (at + raw.len() - raw.trim_start().len(), raw.trim());
        at += raw.len();
        if !text.is_empty() {
            lines.push(Line { text, bytes: start..start + text.len(), kind: kind(text) });
        }
    }
    // A short line or two between rows labels a group of them: "Current assets:".
    let rows: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].kind == Kind::Row).collect();
    for pair in rows.windows(2) {
        let between = &mut lines[pair[0] + 1..pair[1]];
        let is_label = |line: &Line| is_short(line.text) && Part::starting(line.text).is_none();
        if between.len() <= 2 && between.iter().all(is_label) {
            between.iter_mut().for_each(|line| line.kind = Kind::Row);
        }
    }
    lines
}

fn is_short(line: &str) -> bool {
    line.chars().count() <= HEADING_CHARACTERS && line.split(' ').count() <= HEADING_WORDS
}

fn kind(line: &str) -> Kind {
    let cells: Vec<&str> = line.split(" | ").collect();
    let numbered =
        |cell: &str| cell.len() <= 12 && (is_clause_number(cell) || Part::starting(cell).is_some());
    match cells[..] {
        // A number that stands well apart from its heading looks like a cell.
        [number, title] if numbered(number) && is_title(title) => Kind::Heading,
        [_, _, ..] => Kind::Row,
        _ if line.trim_start_matches('#').starts_with(' ') && is_short(line) => Kind::Heading,
        _ if is_contents_entry(line) => Kind::Prose,
        _ if is_title(line) || is_caption(line) => Kind::Heading,
        _ => Kind::Prose,
    }
}

/// Short, unpunctuated, and in capitals or after a number.
fn is_title(line: &str) -> bool {
    let (numbered, title) = match line.split_once(' ') {
        Some((number, title)) if is_clause_number(number) => (true, title),
        _ => (false, line),
    };
    let words: Vec<&str> = title.split(' ').collect();
    let long = words.iter().filter(|word| word.chars().filter(|c| c.is_alphabetic()).count() > 3);
    let (count, lower) = long.fold((0, 0), |(count, lower), word| {
        (count + 1, lower + usize::from(word.starts_with(char::is_lowercase)))
    });
    is_short(line)
        && count > 0
        && title.starts_with(char::is_uppercase)
        && !title.ends_with(['.', ',', ';', ':', '!'])
        && !title.contains(": ")
        && (lower * 4 <= count || words.len() <= if numbered { 8 } else { 4 })
}

/// "Annex B", "Table 2: Costs", but not "Table 2 shows the costs."
fn is_caption(line: &str) -> bool {
    let rest = line.splitn(3, ' ').nth(2).unwrap_or_default();
    Part::starting(line).is_some() && !rest.starts_with(char::is_lowercase)
}

fn is_contents_entry(line: &str) -> bool {
    let before_page = line.trim_end_matches(|c: char| c.is_ascii_digit());
    (1..=3).contains(&(line.len() - before_page.len()))
        && before_page.ends_with([' ', '.'])
        && line.split(' ').count() > 2
}

/// "3.", "4.2", "IV." or "B.1", but no year.
fn is_clause_number(word: &str) -> bool {
    let bare = word.trim_end_matches(['.', ')']);
    let is_step = |step: &str| (1..=2).contains(&step.len()) && step.parse::<u8>().is_ok();
    match bare.split_once('.') {
        Some((first, rest)) => is_label(first) && rest.split('.').all(is_step),
        None => is_step(bare) || (bare != word && is_label(bare)),
    }
}

/// "7", "7A", "10.1", "B" or "IV".
fn is_label(word: &str) -> bool {
    (1..=8).contains(&word.len())
        && (word.starts_with(|c: char| c.is_ascii_digit())
            || word.chars().all(|c| "IVXL".contains(c))
            || (word.len() == 1 && word.starts_with(|c: char| c.is_ascii_uppercase())))
}

/// A part of a document, as a heading or a question names it: "Annex B", "clause 12.3".
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Part {
    pub kind: &'static str,
    pub label: Option<String>,
}

impl Part {
    /// The part whose name `text` starts with.
    pub fn starting(text: &str) -> Option<Self> {
        let mut words = text
            .trim_start_matches(['#', ' '])
            .split_whitespace()
            .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        let first = words.next()?;
        let at = PARTS.iter().position(|kind| kind.eq_ignore_ascii_case(first))?;
        let label = words.next().filter(|word| is_label(word)).map(str::to_uppercase);
        (label.is_some() || at < UNNUMBERED_PARTS).then_some(Self { kind: PARTS[at], label })
    }

    /// Whether all that follows it belongs to it, up to the next of its kind.
    pub fn has_subheadings(&self) -> bool {
        !matches!(self.kind, "figure" | "table")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_and_rows_are_told_from_prose() {
        let check = |wanted, texts: &[&str]| {
            texts.iter().for_each(|text| assert_eq!(kind(text), wanted, "{text}"));
        };
        check(
            Kind::Heading,
            &["## fees", "BALANCE SHEETS", "4.2 Notice of early termination", "Annex B"],
        );
        check(Kind::Heading, &["3 | Related Work", "Table 2: Costs by year and by site."]);
        check(Kind::Row, &["Rent | 900", "3 | 4"]);
        check(Kind::Prose, &["Rent is due.", "Table 2 shows the costs", "Annex B .... 14", "2019"]);
        check(Kind::Prose, &["The tenant keeps the stairs clean", "Mira: Good morning", "租金"]);
    }
}
