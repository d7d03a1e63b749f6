//! Cutting two versions into clauses at the same places, though their files have other paragraphs.

use std::{collections::HashMap, ops::Range};

use crate::{
    labels,
    tokens::{Text, hash},
};

/// A place is known by so many words on each side.
const CONTEXT: usize = 3;
/// So many numbers in order make a numbered list of what the reader did not take for one.
const SHORTEST_LIST: usize = 3;

/// Its tokens. It is never empty.
pub(crate) type Clause = Range<usize>;

pub(crate) fn cut(texts: &mut [Text; 2]) -> [Vec<Clause>; 2] {
    let places = texts.each_ref().map(places);
    let [old, new] = places.each_ref().map(|all| {
        HashMap::<u64, usize>::from_iter(all.iter().filter_map(|it| Some((it.words, it.opening?))))
    });
    [0, 1].map(|side| {
        let text = &mut texts[side];
        let mut starts =
            Vec::from_iter((0..text.tokens.len()).filter(|&at| text.tokens[at].opens.is_some()));
        // Where only one version starts a paragraph, both are cut.
        for Place { words, between, .. } in places[side].iter().filter(|it| it.opening.is_none()) {
            let only = old.get(words).xor(new.get(words));
            starts.extend(only.map(|offset| between.end.min(between.start + offset)));
        }
        starts.sort_unstable();
        starts.dedup();
        let ends = starts.iter().skip(1).copied().chain([text.tokens.len()]);
        let mut clauses = Vec::from_iter(starts.iter().zip(ends).map(|(&start, end)| start..end));
        take_off_numbers(text, &mut clauses);
        clauses
    })
}

/// Between two words.
struct Place {
    /// The hash of the words around it.
    words: u64,
    /// The figures and marks that stand there.
    between: Range<usize>,
    /// After how many of those the file starts a paragraph, if it does.
    opening: Option<usize>,
}

fn places(text: &Text) -> Vec<Place> {
    let is_word =
        |&at: &usize| text.word(at).len() > 1 && text.word(at).starts_with(char::is_alphabetic);
    let words = Vec::from_iter((0..text.tokens.len()).filter(is_word));
    let place = |around: &[usize]| {
        let between = around[CONTEXT - 1] + 1..around[CONTEXT];
        let opening = (between.start..=between.end).position(|at| text.tokens[at].opens.is_some());
        let keys: [u64; 2 * CONTEXT] = std::array::from_fn(|at| text.tokens[around[at]].key);
        Place { words: hash(keys), between, opening }
    };
    words.windows(2 * CONTEXT).map(place).collect()
}

/// Makes labels of the numbers that count clauses or rows off.
fn take_off_numbers(text: &mut Text, clauses: &mut Vec<Clause>) {
    let number = |(index, clause): (usize, &Clause)| {
        let (at, page) = (clause.start, text.page(clause.start));
        let own = || {
            let start = text.tokens[at].bytes.start;
            let numbers = labels::numbers(text.word(at))?;
            (!labels::is_amount(page, start, &(start..page.text.len()))).then_some(numbers)
        };
        Some((index, text.label(at).map_or_else(own, labels::numbers)?))
    };
    let numbered = Vec::from_iter(clauses.iter().enumerate().filter_map(number));
    let lists = numbered.chunk_by(|a, b| labels::follows(&a.1, &b.1));
    for &(index, _) in lists.filter(|it| it.len() >= SHORTEST_LIST).flatten() {
        let Range { start, end } = clauses[index];
        if text.label(start).is_some() {
            continue;
        }
        let has_stop = start + 1 < end && [".", ")"].contains(&text.word(start + 1));
        let body = start + 1 + usize::from(has_stop);
        clauses[index].start = body;
        if text.tokens.get(body).is_some_and(|it| it.page == text.tokens[start].page) {
            let label = text.tokens[start].bytes.start..text.tokens[body - 1].bytes.end;
            text.tokens[body].opens = text.tokens[start].opens;
            text.tokens[body].label = Some(label);
        }
    }
    let is_only_label =
        |it: &Clause| labels::names_part(text.word(it.start)) && labels::could_be(text, it.clone());
    clauses.retain(|it| !it.is_empty() && !is_only_label(it));
}
