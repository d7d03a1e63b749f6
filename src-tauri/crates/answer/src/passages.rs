//! Choosing, of the passages that were found, what the model is given.

use std::cmp::Reverse;

use carrel_error::Result;
use carrel_text::{Opening, Span, sentences};

use crate::corpus::{Corpus, Match};

/// However short a passage is, it counts for so many bytes: many scraps distract too.
const LEAST_BYTES: usize = 650;

/// The first of `found` that hold about `bytes` of text together, with their tables' headers. One
/// that cuts into a clause comes with all of it, if that fits and is no longer than
/// `longest_clause`: the exception to a rule stands at its end. The best page comes last, next to
/// the question, where a model attends most.
pub(crate) fn spans(
    corpus: &dyn Corpus,
    found: &[Match],
    bytes: usize,
    longest_clause: usize,
) -> Result<Vec<Span>> {
    let (mut room, mut chosen) = (bytes, Chosen::default());
    for (rank, Match { span, header }) in found.iter().enumerate() {
        let header = Span { bytes: header.clone(), ..span.clone() };
        let mut more = chosen.with(rank, [header, span.clone()]);
        let cost = |more: &Chosen| more.bytes() - chosen.bytes();
        if cost(&more) == 0 {
            continue;
        }
        if LEAST_BYTES.max(cost(&more)) > room && !chosen.0.is_empty() {
            break;
        }
        if longest_clause > 0 {
            more = more.with(rank, sentence_start(corpus, span)?);
        }
        for clause in clauses(corpus, span, longest_clause)? {
            more = Some(more.with(rank, clause)).filter(|it| cost(it) <= room).unwrap_or(more);
        }
        room = room.saturating_sub(LEAST_BYTES.max(cost(&more)));
        chosen = more;
    }
    Ok(chosen.0.into_iter().map(|(_, span)| span).collect())
}

/// Spans that lie apart, in the order in which they are given. Each has the rank of its page.
#[derive(Default)]
struct Chosen(Vec<(usize, Span)>);

impl Chosen {
    fn bytes(&self) -> usize {
        self.0.iter().map(|(_, span)| span.bytes.len()).sum()
    }

    fn with(&self, rank: usize, more: impl IntoIterator<Item = Span>) -> Self {
        let on_one_page = |a: &Span, b: &Span| {
            (&a.document, a.page, a.reading) == (&b.document, b.page, b.reading)
        };
        let mut all = self.0.clone();
        for span in more.into_iter().filter(|span| !span.bytes.is_empty()) {
            let earlier = all.iter().find(|(_, other)| on_one_page(other, &span));
            all.push((earlier.map_or(rank, |it| it.0), span));
        }
        all.sort_by_key(|(rank, span)| (Reverse(*rank), span.page, span.bytes.start));
        all.dedup_by(|(_, next), (_, kept)| {
            let adjoins = on_one_page(next, kept) && next.bytes.start <= kept.bytes.end + 2;
            if adjoins {
                kept.bytes.end = kept.bytes.end.max(next.bytes.end);
            }
            adjoins
        });
        Self(all)
    }
}

/// If `span` opens its page in the middle of a sentence: the start of that, on the page before.
fn sentence_start(corpus: &dyn Corpus, span: &Span) -> Result<Option<Span>> {
    let page = corpus.page(&span.document, span.page, span.reading)?;
    let first =
        page.structure.blocks.iter().find(|it| it.is_prose()).filter(|it| it.marker.is_none());
    let goes_on = first.is_some_and(|it| {
        span.bytes.contains(&it.bytes.start)
            && page.text[it.bytes.clone()].starts_with(char::is_lowercase)
    });
    if !goes_on || span.page == 1 {
        return Ok(None);
    }
    let before = corpus.page(&span.document, span.page - 1, span.reading)?;
    // Footnotes may stand below it.
    let blocks = before.structure.blocks.iter().filter(|it| it.is_prose()).map(|it| &it.bytes);
    let open = blocks.rev().find(|&it| !before.text[it.clone()].ends_with(['.', '!', '?']));
    Ok(open.map(|bytes| {
        let length = sentences(&before.text[bytes.clone()]).last().map_or(0, |it| it.len());
        Span { page: before.number, bytes: bytes.end - length..bytes.end, ..span.clone() }
    }))
}

/// The clauses that `span` starts and ends in, each with a span for each of its pages.
fn clauses(corpus: &dyn Corpus, span: &Span, longest: usize) -> Result<Vec<Vec<Span>>> {
    if longest == 0 {
        return Ok(Vec::new());
    }
    let page = corpus.page(&span.document, span.page, span.reading)?;
    let ends = [span.bytes.start, span.bytes.end.saturating_sub(1)];
    let mut openings = Vec::from_iter(ends.iter().filter_map(|&at| page.trail_at(at).clause()));
    openings.dedup();
    openings.into_iter().map(|opening| clause(corpus, span, opening, longest)).collect()
}

/// None, if it is too long.
fn clause(corpus: &dyn Corpus, near: &Span, opening: Opening, longest: usize) -> Result<Vec<Span>> {
    let is_its =
        |source: &&crate::Source| source.id == near.document && source.reading == near.reading;
    let pages = corpus.sources().iter().find(is_its).map_or(near.page, |source| source.pages);
    let (mut spans, mut length) = (Vec::new(), 0);
    for number in opening.page..=pages {
        let page = corpus.page(&near.document, number, near.reading)?;
        let Some(bytes) = page.bytes_in(opening) else { break };
        length += bytes.len();
        if length > longest {
            return Ok(Vec::new());
        }
        spans.push(Span { page: number, bytes, ..near.clone() });
    }
    Ok(spans)
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;
    use crate::{corpus::excerpts_at, testing::Shelf};

    fn found(page: u32, bytes: Range<usize>, header: Range<usize>) -> Match {
        Match { span: Span { document: "a".into(), page, bytes, reading: 0 }, header }
    }

    #[test]
    fn rows_come_with_their_header_and_neighbours_are_joined() {
        let found = [found(1, 3001..4000, 0..12), found(1, 2000..3000, 0..12)];
        let chosen = |bytes| {
            let spans = spans(&Shelf::new(&[]), &found, bytes, 0).unwrap();
            Vec::from_iter(spans.into_iter().map(|it| it.bytes))
        };
        assert_eq!(chosen(10), [0..12, 3001..4000]);
        assert_eq!(chosen(5000), [0..12, 2000..4000]);
    }

    #[test]
    fn a_sentence_that_a_page_breaks_comes_with_its_start() {
        let pages = ["P It rained. Mira Okafor\nP 1 A footnote.\nF 1", "F Draft\nP pays the rent."];
        let shelf = Shelf::sketched("a", &pages);
        let spans = spans(&shelf, &[found(2, 7..21, 0..0)], 900, 90).unwrap();
        let excerpts = excerpts_at(&shelf, &spans).unwrap();
        assert_eq!(
            Vec::from_iter(excerpts.iter().map(|it| it.text())),
            ["Mira Okafor", "pays the rent."]
        );
    }

    #[test]
    fn a_clause_is_given_whole_from_both_its_pages_where_it_fits() {
        let pages = [
            "C1 {3.} No pets.\nC1 {4.} Rent is due:\nI {(a)} monthly,\nF Page 1",
            "F Draft\nP unless the roof leaks.\nC1 {5.} Keys.",
        ];
        let shelf = Shelf::sketched("a", &pages);
        let given = |bytes, longest| {
            let spans = spans(&shelf, &[found(1, 30..42, 0..0)], bytes, longest).unwrap();
            let excerpts = excerpts_at(&shelf, &spans).unwrap();
            Vec::from_iter(excerpts.iter().map(|it| it.text().to_owned()))
        };
        assert_eq!(given(900, 90), ["4. Rent is due:\n\n(a) monthly,", "unless the roof leaks."]);
        assert_eq!([given(900, 40), given(40, 90)], [["(a) monthly,"]; 2]);
    }
}
