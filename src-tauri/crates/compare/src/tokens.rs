//! A version as a row of words and marks, without what only its layout decides: lines, pages,
//! running headers, hyphens, bullets and the numbers of clauses.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    ops::Range,
};

use carrel_text::{Block, BlockKind, Page, Standing};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::{Version, labels, running::RunningLines};

/// Emphasis, rules and bullets, which one format spells out and another draws.
const LAYOUT: &str = "*_`#|^•◦▪·\u{ad}\u{200b}\u{feff}";
const STOPS: [char; 9] = ['.', '!', '?', ':', ';', '。', '！', '？', '؟'];

#[derive(Debug)]
pub(crate) struct Text<'a> {
    version: Version<'a>,
    pub tokens: Vec<Token>,
}

#[derive(Debug)]
pub(crate) struct Token {
    /// The same whatever its case, and the style of its quotes and dashes.
    pub key: u64,
    /// An index into the version's pages, and bytes of that page.
    pub page: usize,
    pub bytes: Range<usize>,
    /// Set if the file starts something new here.
    pub opens: Option<Opening>,
    /// The number or the bullet right before it.
    pub label: Option<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Opening {
    Heading,
    Paragraph,
    Item,
    Row,
}

impl<'a> Text<'a> {
    pub fn read(version: Version<'a>, running: &RunningLines) -> Self {
        let mut text = Self { version, tokens: Vec::new() };
        let (mut before, mut is_in_contents) = (None, false);
        for (index, excerpt) in version.pages.iter().enumerate() {
            let body = running.body_of(&excerpt.page);
            for (opening, bytes, marker) in body.flat_map(lines) {
                let label = marker.filter(|it| !labels::is_amount(&excerpt.page, it.start, &bytes));
                let first = text.tokens.len();
                text.add(index, label.as_ref().map_or(bytes.start, |it| it.end)..bytes.end);
                if first == text.tokens.len() {
                    continue;
                }
                let may_go_on = opening == Opening::Paragraph && label.is_none();
                if !(may_go_on && before.is_some_and(|it| text.goes_on_at(first, it))) {
                    text.tokens[first].opens = Some(opening);
                }
                (text.tokens[first].label, before) = (label, Some(opening));
                is_in_contents = (is_in_contents && text.drop_page_number(first))
                    || ["contents", "tableofcontents"].contains(&&*text.squeezed_short(first));
            }
        }
        text
    }

    fn add(&mut self, index: usize, bytes: Range<usize>) {
        let live = self.version.pages[index].page.blanked(&bytes);
        for (at, written) in live.split_word_bound_indices() {
            let word = written.trim_matches(|c: char| c.is_whitespace() || LAYOUT.contains(c));
            let (start, before) = (at + written.find(word).unwrap_or(0), &live[..at]);
            let is_layout = match &*folded(word) {
                "" => true,
                "-" => before.ends_with(|c: char| c.is_alphabetic() || c == '-'),
                "." => before.trim_end().ends_with('.'),
                _ => false,
            };
            if !is_layout {
                let bytes = bytes.start + start..bytes.start + start + word.len();
                let key = hash(folded(word));
                self.tokens.push(Token { key, page: index, bytes, opens: None, label: None });
            }
        }
    }

    /// Whether the end of a page or a column broke the sentence off before that token.
    fn goes_on_at(&self, at: usize, before: Opening) -> bool {
        let turns_page = self.tokens[at - 1].page != self.tokens[at].page;
        let starts_low = self.word(at).starts_with(char::is_lowercase);
        !self.word(at - 1).ends_with(STOPS)
            && match before {
                Opening::Row => false,
                // A clause's first line, alone at the foot of a page, reads like a heading.
                Opening::Heading => turns_page && starts_low,
                Opening::Paragraph | Opening::Item => turns_page || starts_low,
            }
    }

    /// Of the line that starts at `first`, if it is an entry of the contents.
    fn drop_page_number(&mut self, first: usize) -> bool {
        let last = self.tokens.len() - 1;
        let is_entry = last > first && self.word(last).len() <= 3;
        let is_entry = is_entry && self.word(last).bytes().all(|it| it.is_ascii_digit());
        self.tokens.truncate(last + usize::from(!is_entry));
        is_entry
    }

    fn squeezed_short(&self, first: usize) -> String {
        self.squeezed(first..self.tokens.len().min(first + 4))
    }

    pub fn page(&self, at: usize) -> &'a Page {
        &self.version.pages[self.tokens[at].page].page
    }

    pub fn excerpt(&self, at: usize) -> &'a carrel_text::Excerpt {
        &self.version.pages[self.tokens[at].page]
    }

    pub fn word(&self, at: usize) -> &'a str {
        &self.page(at).text[self.tokens[at].bytes.clone()]
    }

    pub fn label(&self, at: usize) -> Option<&'a str> {
        let bytes = self.tokens.get(at)?.label.clone()?;
        Some(&self.page(at).text[bytes])
    }

    pub fn keys(&self, tokens: &Range<usize>) -> Vec<u64> {
        self.tokens[tokens.clone()].iter().map(|it| it.key).collect()
    }

    /// As they are compared, with nothing between them.
    pub fn squeezed(&self, tokens: Range<usize>) -> String {
        tokens.map(|at| folded(self.word(at))).collect()
    }

    /// What a reader sees between that token and the one before it.
    pub fn gap(&self, at: usize) -> String {
        let (before, own) = (&self.tokens[at - 1], &self.tokens[at]);
        let bytes = before.bytes.end..own.bytes.start;
        let between = (before.page == own.page).then(|| self.page(at).blanked(&bytes));
        match between.as_deref() {
            _ if own.opens.is_some() => {
                format!("\n{}", self.shown_label(at))
            }
            Some("") => String::new(),
            Some(hyphen @ "-") => hyphen.into(),
            Some(bars) if bars.contains('|') => " | ".into(),
            Some(marks) if !marks.contains(char::is_whitespace) => String::new(),
            _ => " ".into(),
        }
    }

    /// With a space after it. A heading's hashes are none.
    pub fn shown_label(&self, at: usize) -> String {
        let label = self.label(at).filter(|it| !it.starts_with('#'));
        label.map(|it| format!("{it} ")).unwrap_or_default()
    }

    pub fn is_scanned(&self, at: usize) -> bool {
        self.version.scanned.binary_search(&self.page(at).number).is_ok()
    }

    pub fn is_doubtful(&self, at: usize) -> bool {
        let stretches = self.page(at).stretches_in(&self.tokens[at].bytes);
        stretches.iter().any(|it| it.standing == Standing::Doubtful)
    }

    pub fn starts_sentence(&self, at: usize) -> bool {
        self.tokens[at].opens.is_some() || at == 0 || self.word(at - 1).ends_with(STOPS)
    }
}

/// Each with its bytes and its marker. A table has one for each row.
fn lines(block: &Block) -> Vec<(Opening, Range<usize>, Option<Range<usize>>)> {
    let opening = match &block.kind {
        BlockKind::Furniture | BlockKind::Comment => return Vec::new(),
        BlockKind::Table(grid) => {
            return grid.rows.iter().map(|row| (Opening::Row, row.bytes.clone(), None)).collect();
        }
        BlockKind::Heading { .. } => Opening::Heading,
        BlockKind::Item => Opening::Item,
        BlockKind::Clause { .. } | BlockKind::Paragraph | BlockKind::Code => Opening::Paragraph,
    };
    vec![(opening, block.bytes.clone(), block.marker.clone())]
}

fn folded(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let plain = |c| match c {
        '‘' | '’' | '‚' => Some('\''),
        '“' | '”' | '„' => Some('"'),
        '‐' | '–' | '—' | '−' => Some('-'),
        '\u{ad}' => None,
        other => Some(other),
    };
    word.nfkc().filter_map(plain).flat_map(char::to_lowercase).collect()
}

pub(crate) fn hash(value: impl std::hash::Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
