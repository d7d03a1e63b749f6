//! Cutting a document into parts that the model takes one at a time.

use std::ops::Range;

use carrel_error::Result;
use carrel_text::{self as text, Excerpt};

use crate::{prompts::given_text, writer::Writer};

/// Text for one run of the model, and the excerpts that it stands for.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Part {
    pub text: String,
    pub tokens: usize,
    pub excerpts: Range<usize>,
}

/// In tokens.
const SHORTEST_PART: usize = 1000;

/// About `count` parts unless they would be short, each of at most `budget` tokens. Where they can, they
/// start at one of the `breaks`, which are pages and bytes in order.
pub(super) async fn cut(
    writer: &mut Writer<'_>,
    pages: &[Excerpt],
    breaks: &[(u32, usize)],
    (count, budget): (usize, usize),
) -> Result<(Vec<Excerpt>, Vec<Part>)> {
    let divided = |page: &Excerpt| {
        let starts = breaks.iter().filter(|it| it.0 == page.page.number && it.1 > 0).map(|it| it.1);
        let edges = Vec::from_iter([0].into_iter().chain(starts).chain([page.text().len()]));
        Vec::from_iter(edges.windows(2).filter_map(|it| page.at(it[0]..it[1])))
    };
    let (excerpts, pieces) =
        measure(writer, pages.iter().flat_map(divided).collect(), budget).await?;
    let total: usize = pieces.iter().map(|it| it.tokens).sum();
    let count = count.min(total / SHORTEST_PART).max(1);
    let goes_on = |_: &Part, next: &Part| {
        let next = &excerpts[next.excerpts.start];
        !breaks.contains(&(next.page.number, next.bytes().start))
    };
    let size = (total / count).min(budget);
    let sections = pieces.chunk_by(goes_on).flat_map(|it| join(it.to_vec(), size, 1));
    let parts = join(sections.collect(), budget, count);
    Ok((excerpts, parts))
}

/// Counts each excerpt's tokens, and cuts up any that has more than `budget`.
async fn measure(
    writer: &mut Writer<'_>,
    mut excerpts: Vec<Excerpt>,
    budget: usize,
) -> Result<(Vec<Excerpt>, Vec<Part>)> {
    loop {
        let counts = writer.author.count(excerpts.iter().map(given_text).collect()).await?;
        let mut smaller = Vec::new();
        for (excerpt, &tokens) in excerpts.iter().zip(&counts) {
            let characters = excerpt.text().chars().count();
            let texts = if tokens > budget {
                text::chunks(excerpt.text(), characters * budget / tokens * 3 / 4)
            } else {
                vec![excerpt.text()]
            };
            smaller.extend(texts.into_iter().map(|text| excerpt.part(text)));
        }
        if smaller.len() == excerpts.len() {
            // Two more for the gap that will follow each.
            let piece = |(at, (excerpt, tokens)): (usize, (&Excerpt, usize))| Part {
                text: given_text(excerpt),
                tokens: tokens + 2,
                excerpts: at..at + 1,
            };
            let pieces = excerpts.iter().zip(counts).enumerate().map(piece).collect();
            return Ok((excerpts, pieces));
        }
        excerpts = smaller;
    }
}

/// Joins neighbours into parts of at most `budget` tokens and of even size: as few as can be,
/// but `at_least` so many where the pieces allow.
pub(super) fn join(pieces: Vec<Part>, budget: usize, at_least: usize) -> Vec<Part> {
    let pack = |size: usize| {
        let mut groups: Vec<(Range<usize>, usize)> = Vec::new();
        for (at, piece) in pieces.iter().enumerate() {
            match groups.last_mut().filter(|(_, tokens)| tokens + piece.tokens <= size) {
                Some((group, tokens)) => (group.end, *tokens) = (at + 1, *tokens + piece.tokens),
                None => groups.push((at..at + 1, piece.tokens)),
            }
        }
        groups
    };
    let count = pack(budget).len().max(at_least);
    let smallest_size =
        Vec::from_iter(0..=budget).partition_point(|&size| pack(size).len() > count);
    let part = |(group, tokens): (Range<usize>, usize)| Part {
        text: pieces[group.clone()]
            .iter()
            .map(|piece| piece.text.as_str())
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join("\n\n"),
        tokens,
        excerpts: pieces[group.start].excerpts.start..pieces[group.end - 1].excerpts.end,
    };
    pack(smallest_size).into_iter().map(part).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(sizes: &[usize]) -> Vec<Part> {
        sizes
            .iter()
            .enumerate()
            .map(|(at, &tokens)| Part { text: at.to_string(), tokens, excerpts: at..at + 1 })
            .collect()
    }

    #[test]
    fn parts_are_even_so_that_the_last_is_no_scrap() {
        let sizes = |at_least| {
            join(pieces(&[10; 12]), 100, at_least)
                .iter()
                .map(|part| part.tokens)
                .collect::<Vec<_>>()
        };
        assert_eq!(sizes(1), [60, 60]);
        assert_eq!(sizes(4), [30, 30, 30, 30]);
    }

    #[test]
    fn every_piece_is_in_one_part_in_order_and_within_the_budget() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..200 {
            let sizes: Vec<usize> =
                (0..random.usize(1..60)).map(|_| random.usize(1..=100)).collect();
            let parts = join(pieces(&sizes), 100, random.usize(1..6));

            assert!(parts.iter().all(|part| part.tokens <= 100));
            assert!(parts.iter().flat_map(|part| part.excerpts.clone()).eq(0..sizes.len()));
            assert!(
                parts
                    .iter()
                    .flat_map(|part| part.text.split("\n\n"))
                    .eq((0..sizes.len()).map(|at| at.to_string()))
            );
        }
    }
}
