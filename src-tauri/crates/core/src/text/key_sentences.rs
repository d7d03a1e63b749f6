//! The sentences that best stand for a text, chosen by its own words with no model.

use std::collections::{HashMap, HashSet};

use super::{
    lines::{Kind, lines},
    sentences, stems,
};

/// A sentence with fewer telling words says too little alone, and one with more is hard to take in.
const TELLING_WORDS: std::ops::RangeInclusive<usize> = 6..=40;
/// What a word still counts once a chosen sentence has it.
const SAID: f64 = 0.4;
/// How much more the very first sentence counts. Writers open with what a text is about.
const OPENING: f64 = 0.6;

struct Candidate<'a> {
    page: usize,
    text: &'a str,
    stems: HashSet<String>,
}

/// At most `count` sentences in reading order, each with the index of its page.
/// They are chosen from the first `among` that are fit for it, by the words of all.
pub(crate) fn key_sentences<'a>(
    pages: &[&'a str],
    count: usize,
    among: usize,
) -> Vec<(usize, &'a str)> {
    let mut candidates = Vec::new();
    for (page, text) in pages.iter().enumerate() {
        let prose = lines(text, 0..text.len()).into_iter().filter(|line| line.kind == Kind::Prose);
        let texts = prose.flat_map(|line| sentences(line.text)).map(str::trim);
        candidates.extend(texts.map(|text| Candidate { page, text, stems: stems(text) }));
    }
    let mut frequency = HashMap::<&str, f64>::new();
    for stem in candidates.iter().flat_map(|candidate| &candidate.stems) {
        *frequency.entry(stem).or_default() += 1.0;
    }
    // Short words are common in any language and say little, which their frequency can't show.
    for (stem, weight) in &mut frequency {
        let is_telling = stem.len() > 3 && stem.starts_with(char::is_alphabetic);
        *weight = if is_telling { weight.ln() } else { 0.0 };
    }

    let is_sentence = |Candidate { text, stems, .. }: &Candidate| {
        TELLING_WORDS.contains(&stems.len())
            && text.ends_with(['.', '。', '।'])
            && !text.starts_with(char::is_lowercase)
    };
    let mut open: Vec<usize> =
        (0..candidates.len()).filter(|&at| is_sentence(&candidates[at])).take(among).collect();
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let score = |at: usize| {
            let stems = &candidates[at].stems;
            let sum: f64 = stems.iter().map(|stem| frequency[&**stem]).sum();
            sum / (stems.len() as f64).powf(0.7) * (1.0 + OPENING / (1.0 + at as f64 / 10.0))
        };
        let best = open.iter().map(|&at| (score(at), at)).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, best)) = best else { break };
        for stem in &candidates[best].stems {
            frequency.entry(stem).and_modify(|weight| *weight *= SAID);
        }
        open.retain(|&at| candidates[at].text != candidates[best].text);
        chosen.push(best);
    }
    chosen.sort();
    chosen.into_iter().map(|at| (candidates[at].page, candidates[at].text)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_on_the_main_subjects_are_chosen_once_and_in_order() {
        let rent = "The tenant pays the monthly rent to the landlord by bank transfer.";
        let roof = "Storm damage to the granary roof is repaired by a licensed builder.";
        let aside = "Zebras rarely wander across quiet northern meadows.";
        let second =
            format!("{aside} {rent} Rent | tenant | landlord\nStorm, roof, builder. {roof}");
        let first = format!("Rent Terms\n{rent} Repaired granary damage.");
        assert_eq!(
            key_sentences(&[&first, &second], 2, 9).iter().map(|it| it.1).collect::<Vec<_>>(),
            [rent, roof]
        );
        assert!(key_sentences(&["", "Too short."], 2, 9).is_empty());
    }
}
