//! What a page says, apart from what is struck or hidden on it and what others remark on it.

use std::ops::Range;

use crate::{
    BlockKind, Page, Standing, Stretch,
    page::{between, common},
};

impl Page {
    /// The struck and hidden stretches that these bytes touch.
    pub fn unsaid(&self, bytes: &Range<usize>) -> impl Iterator<Item = &Stretch> + use<'_> {
        self.stretches_in(bytes).iter().filter(|stretch| !stretch.standing.is_live())
    }

    /// The parts of `bytes` that are reviewers' comments.
    pub fn comments(&self, bytes: &Range<usize>) -> Vec<Range<usize>> {
        let comments = self.blocks_in(bytes).iter().filter(|it| it.kind == BlockKind::Comment);
        comments.map(|block| common(&block.bytes, bytes)).collect()
    }

    /// The text without what is struck or hidden. A line goes if that leaves it no word.
    pub fn live(&self, bytes: &Range<usize>) -> String {
        let (mut live, mut start) = (String::new(), bytes.start);
        let mut after_dropped_line = false;
        for line in self.text[bytes.clone()].split_inclusive('\n') {
            let own = start..start + line.trim_end_matches('\n').len();
            start += line.len();
            if self.unsaid(&own).next().is_none() {
                let is_idle_gap = own.is_empty() && (live.is_empty() || live.ends_with("\n\n"));
                live += if after_dropped_line && is_idle_gap { "" } else { line };
                after_dropped_line = false;
                continue;
            }
            let mut left = String::new();
            for part in self.live_parts(&own) {
                let part = &self.text[part];
                left += if left.ends_with(' ') { part.trim_start_matches(' ') } else { part };
            }
            after_dropped_line = !left.contains(char::is_alphanumeric);
            if !after_dropped_line {
                live.extend([left.trim(), &line[own.len()..]]);
            }
        }
        live
    }

    /// [`Page::live`], without comments.
    pub fn own_text(&self, bytes: &Range<usize>) -> String {
        between(bytes.clone(), self.comments(bytes)).iter().map(|part| self.live(part)).collect()
    }

    /// [`Page::words`], without what is struck or hidden.
    pub fn live_words(&self, bytes: &Range<usize>) -> String {
        self.live_parts(bytes).iter().map(|part| self.words(part)).collect()
    }

    /// With spaces for what is struck or hidden, so that the rest keeps its offsets.
    pub fn blanked(&self, bytes: &Range<usize>) -> String {
        let (mut blanked, mut at) = (String::with_capacity(bytes.len()), bytes.start);
        for gone in self.unsaid(bytes).map(|stretch| common(&stretch.bytes, bytes)) {
            blanked += &self.text[at..gone.start];
            at = gone.end;
            blanked.extend(self.text[gone].bytes().map(|it| if it == b'\n' { '\n' } else { ' ' }));
        }
        blanked + &self.text[at..bytes.end]
    }

    /// The text with both marks around what is struck or hidden, also where `bytes` cut that.
    pub fn marked(&self, bytes: &Range<usize>) -> String {
        let (mut marked, mut at) = (String::new(), bytes.start);
        for stretch in self.unsaid(bytes) {
            let (whole, (open, close)) = (common(&stretch.bytes, bytes), stretch.standing.marks());
            let words = self.text.get(common(&stretch.words, bytes)).unwrap_or_default();
            marked.extend([&self.text[at..whole.start], open, words, close]);
            at = whole.end;
        }
        marked + &self.text[at..bytes.end]
    }

    /// How these bytes stand, if all of their words are struck or hidden.
    pub fn all_unsaid(&self, bytes: &Range<usize>) -> Option<Standing> {
        let standing = self.unsaid(bytes).next()?.standing;
        let has_word = |part: Range<usize>| self.text[part].contains(char::is_alphanumeric);
        (!self.live_parts(bytes).into_iter().any(has_word)).then_some(standing)
    }

    /// The words with digits that OCR was unsure of.
    pub fn doubted_figures(&self, bytes: &Range<usize>) -> Vec<&str> {
        let doubted =
            self.stretches_in(bytes).iter().filter(|it| it.standing == Standing::Doubtful);
        let words = doubted.flat_map(|it| self.text[common(&it.bytes, bytes)].split_whitespace());
        let figures = words.filter(|word| word.contains(|c: char| c.is_ascii_digit()));
        figures.map(|word| word.trim_end_matches(['.', ',', ';', ':'])).collect()
    }

    /// A line for where no strike can be drawn: only what is live, unless nothing is.
    pub(crate) fn live_line(&self, bytes: &Range<usize>) -> String {
        match self.all_unsaid(bytes) {
            Some(standing) => standing.after(&self.line(bytes)),
            None => Vec::from_iter(self.live_words(bytes).split_whitespace()).join(" "),
        }
    }

    fn live_parts(&self, bytes: &Range<usize>) -> Vec<Range<usize>> {
        between(bytes.clone(), self.unsaid(bytes).map(|stretch| common(&stretch.bytes, bytes)))
    }
}

impl Standing {
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Struck => "struck out",
            Self::Hidden => "hidden",
            Self::Doubtful => "doubtful",
        }
    }

    /// "clause 4 (struck out)". A name that says so already is left as it is.
    pub(crate) fn after(self, name: &str) -> String {
        let note = format!("({})", self.in_words());
        if name.contains(&note) { name.into() } else { format!("{name} {note}") }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::page;

    #[test]
    fn live_text_keeps_its_columns_and_loses_the_lines_that_say_nothing() {
        let page = page(
            "P ~~Pets are allowed.~~\nP Notice is ~~30~~ 60 days.\nP ~~No~~.\n\
             T Bench | [hidden: 160] | 210\nT [hidden: Old] | [hidden: 5]\nT Table | ~~3~~4\nR Why?",
        );
        let all = 0..page.text.len();
        assert_eq!(page.live(&all), "Notice is 60 days.\n\nBench | | 210\nTable | 4\n\nWhy?");
        assert!(page.own_text(&all).ends_with("Table | 4\n\n"));
        assert_eq!(page.blanked(&all).find("60 days"), page.text.find("60 days"));
    }

    #[test]
    fn a_stretch_that_is_cut_stays_marked_and_unsaid() {
        let page = page("P Pay [hidden: née one two three] now");
        let cut = page.text.find("two").unwrap()..page.text.len();
        assert_eq!(page.live(&cut), "now");
        assert_eq!(page.marked(&cut), "[hidden: two three] now");
        assert_eq!(page.live_line(&(cut.start..cut.start + 3)), "two (hidden)");
    }
}
