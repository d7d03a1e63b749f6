//! The sentences that best stand for a text, chosen by its own words with no model.

use std::collections::{HashMap, HashSet};

use crate::{Excerpt, ends_sentence, sentences, stems};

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

/// At most `count` sentences of the live prose of `pages`, in reading order. None is boilerplate.
pub fn key_sentences(pages: &[Excerpt], count: usize) -> Vec<Excerpt> {
    let mut candidates = Vec::<Candidate>::new();
    for (page, whole) in pages.iter().enumerate() {
        let prose = whole.page.blocks_in(whole.bytes()).iter().filter(|it| it.is_prose());
        let texts = prose.flat_map(|block| {
            let start = block.marker.as_ref().map_or(block.bytes.start, |marker| marker.end);
            let own = whole.bytes();
            sentences(
                whole
                    .page
                    .text
                    .get(start.max(own.start)..block.bytes.end.min(own.end))
                    .unwrap_or_default(),
            )
        });
        let runs_on = candidates.last().is_some_and(|last| {
            pages[last.page].page.number + 1 == whole.page.number && !ends_sentence(last.text)
        });
        let is_live = |text: &&str| whole.page.stretches_in(&whole.bytes_of(text)).is_empty();
        // A page may start in the middle of a sentence, and with a name.
        let texts = texts.map(str::trim).filter(is_live).skip(usize::from(runs_on));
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
        (0..candidates.len()).filter(|&at| is_sentence(&candidates[at])).collect();
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let score = |at: usize| {
            let stems = &candidates[at].stems;
            let sum: f64 = stems.iter().map(|stem| frequency[&**stem]).sum();
            sum / (stems.len() as f64).powf(0.7) * (1.0 + OPENING / (1.0 + at as f64 / 10.0))
        };
        let best = open.iter().map(|&at| (score(at), at)).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, best)) = best else { break };
        open.retain(|&at| candidates[at].text != candidates[best].text);
        if pages[candidates[best].page].part(candidates[best].text).is_boilerplate() {
            continue;
        }
        for stem in &candidates[best].stems {
            frequency.entry(stem).and_modify(|weight| *weight *= SAID);
        }
        chosen.push(best);
    }
    chosen.sort();
    chosen.into_iter().map(|at| pages[candidates[at].page].part(candidates[at].text)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_on_the_main_subjects_are_chosen_once_and_in_order() {
        let rent = "The tenant pays the monthly rent to the landlord by bank transfer.";
        let roof = "Storm damage to the granary roof is repaired by a licensed builder.";
        let aside = "Zebras rarely wander across quiet northern meadows.";
        let chosen = |sketches: &[&str]| {
            let pages = crate::testing::pages(sketches).into_iter();
            let pages = Vec::from_iter(pages.map(|page| Excerpt::whole("a", "a", page)));
            Vec::from_iter(key_sentences(&pages, 2).iter().map(|it| it.text().to_owned()))
        };
        let first = format!("H1 Rent Terms\nP {rent} Repaired granary damage.");
        let struck = "Storm damage to the ~~granary roof~~ is repaired by the landlord or tenant.";
        let second = format!("P {aside} {rent}\nP {struck}\nP Storm, roof, builder. {roof}");
        assert_eq!(chosen(&[&first, &second]), [rent, roof]);
        let notices = format!("H1 Notices\nP {rent}\nH1 Roof\nC1 {{4.}} {roof} It is paid by the");
        assert_eq!(chosen(&[&notices, &format!("P Mill Trust, and so is {rent}")]), [roof]);
        assert!(chosen(&["", "P Too short.", &format!("T Rent | {rent}")]).is_empty());
    }
}
