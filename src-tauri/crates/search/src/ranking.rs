//! Making one order out of what keywords, vectors and headings say.

use std::collections::{BTreeMap, HashSet};

use carrel_text::{BlockKind, Language};
use carrel_vault::PassageRow;

/// A cosine so far below the best counts against a passage as much as having none of the words.
const COSINE_RANGE: f32 = 0.1;
/// These set no heading apart from another.
const BOILERPLATE: &str = "condensed consolidated continued unaudited";
/// Under these, all of a document's words stand and none of its answers.
const LISTINGS: [&str; 3] = ["contents", "table of contents", "index"];

/// What stands under one heading may take so many more pages.
const PAGES_OF_A_PART: u32 = 3;
/// The most, and the fewest.
const WORDS_OF_A_HEADING: usize = 8;
const LINES_OF_AN_INDEX: usize = 8;

/// Passages' ids with their scores, best first.
pub(crate) type Scored = Vec<(i64, f32)>;

/// Each score counts by how it compares with the best of its list, so that lists of different
/// kinds can be added. `by_meaning` has one for each embedder, and a passage stands in at most one.
pub(crate) fn blend(by_words: &Scored, weight_of_words: f32, by_meaning: &[Scored]) -> Scored {
    let below_best = |list: &Scored| {
        Vec::from_iter(list.iter().map(|&(id, cosine)| (id, (cosine - list[0].1) / COSINE_RANGE)))
    };
    let mut all = BTreeMap::from_iter(by_meaning.iter().flat_map(below_best));
    let farthest = all.values().copied().fold(0.0, f32::min);
    for &(id, score) in by_words {
        *all.entry(id).or_insert(farthest) +=
            weight_of_words * score / by_words[0].1.max(f32::MIN_POSITIVE);
    }
    sorted(all.into_iter().collect())
}

/// One if a question with these `stems` names the heading, minus one if that heads a listing.
pub(crate) fn heading_sign(heading: &str, stems: &HashSet<String>) -> f32 {
    let own = Language::ENGLISH.stems(heading.split('(').next().unwrap_or_default());
    let own = &own - &Language::ENGLISH.stems(BOILERPLATE);
    match LISTINGS.iter().any(|it| it.eq_ignore_ascii_case(heading)) {
        true => -1.0,
        false => f32::from(own.len() > 1 && own.is_subset(stems)),
    }
}

/// Whether it names subjects, which all models take for a match, and says nothing of them: a bare
/// heading, or lines of an index.
pub(crate) fn only_names(passage: &PassageRow) -> bool {
    let blocks = passage.page.blocks_in(&passage.place.bytes);
    let lines = Vec::from_iter(passage.text().lines().filter(|it| it.contains(' ')));
    let ends_in_page = |line: &&&str| {
        let (words, last) = line.rsplit_once(' ').unwrap_or_default();
        last.len() <= 3 && last.parse::<u16>().is_ok() && !words.contains(['|', ':', '='])
    };
    let is_bare = passage.text().split_whitespace().count() <= WORDS_OF_A_HEADING
        && blocks.iter().all(|it| matches!(it.kind, BlockKind::Heading { .. }));
    is_bare
        || (lines.len() >= LINES_OF_AN_INDEX
            && 4 * lines.iter().filter(ends_in_page).count() >= 3 * lines.len())
}

/// A heading that comes again later heads a supplement, such as a subsidiary's balance sheet.
pub(crate) fn repeats_heading_of(passage: &PassageRow, other: &PassageRow) -> bool {
    passage.document == other.document
        && other.page.number + PAGES_OF_A_PART < passage.page.number
        && passage.place.heading.eq_ignore_ascii_case(&other.place.heading)
}

/// Best first. Equals keep their order.
pub(crate) fn sorted<T>(mut scores: Vec<(T, f32)>) -> Vec<(T, f32)> {
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    scores
}

pub(crate) fn by_score<T>(scores: Vec<(T, f32)>) -> Vec<T> {
    sorted(scores).into_iter().map(|(id, _)| id).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_both_lists_rate_well_comes_before_what_one_likes_best() {
        let (by_words, by_meaning) =
            (vec![(1, 9.0), (2, 8.0)], vec![(3, 0.9), (2, 0.89), (4, 0.8)]);
        assert_eq!(by_score(blend(&by_words, 1.0, &[by_meaning])), [2, 1, 3, 4]);
    }

    #[test]
    fn the_best_of_a_former_embedder_stands_beside_the_best_of_the_new() {
        let lists = [vec![(1, 0.8), (2, 0.7)], vec![(3, 0.95), (4, 0.94)]];
        assert_eq!(by_score(blend(&Vec::new(), 1.0, &lists)), [1, 3, 4, 2]);
    }

    #[test]
    fn a_heading_counts_if_the_question_has_all_of_its_words() {
        let stems = Language::ENGLISH.stems("What is the debt on the balance sheet?");
        let signs =
            ["CONSOLIDATED BALANCE SHEETS (in millions)", "Debt", "Debt Covenants", "Index"];
        assert_eq!(signs.map(|it| heading_sign(it, &stems)), [1.0, 0.0, 0.0, -1.0]);
    }
}
