//! The words that differ between two clauses.

use std::{
    collections::HashSet,
    ops::Range,
    time::{Duration, Instant},
};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use crate::{labels, tokens::Text};

/// The search takes the square of what differs. After this long, it calls the rest different.
const PATIENCE: Duration = Duration::from_millis(500);

/// OCR takes these for one another, and dirt for any of them.
const SPECKS: &str = ".,;:'‘’\"“”";

/// Tokens of the old version, and those in their place in the new. One side may be empty.
pub(crate) type Edit = [Range<usize>; 2];

/// A clause's old number with its new one.
pub(crate) type Renumbering<'a> = HashSet<[&'a str; 2]>;

pub(crate) fn steps(old: &[u64], new: &[u64]) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + PATIENCE))
}

pub(crate) fn between(texts: &[Text; 2], own: &Edit, renumbering: &Renumbering) -> Vec<Edit> {
    let is_scanned = (0..2).any(|side| own[side].clone().any(|at| texts[side].is_scanned(at)));
    let compared = [0, 1].map(|side| {
        let is_speck = |&at: &usize| is_scanned && SPECKS.contains(texts[side].word(at));
        Vec::from_iter(own[side].clone().filter(|at| !is_speck(at)))
    });
    let [old, new] = [0, 1]
        .map(|side| Vec::from_iter(compared[side].iter().map(|&at| texts[side].tokens[at].key)));
    let mut edits = Vec::new();
    for step in steps(&old, &new) {
        let ranges = [step.old_range(), step.new_range()];
        let tokens = [0, 1].map(|side| &compared[side][ranges[side].clone()]);
        if matches!(step, DiffOp::Equal { .. }) {
            let pairs = tokens[0].iter().zip(tokens[1]).map(|(&old, &new)| [old, new]);
            let recased = pairs.filter(|&at| !is_scanned && is_recased(texts, at));
            edits.extend(recased.map(|at| at.map(|at| at..at + 1)));
            continue;
        }
        let edit = [0, 1].map(|side| {
            let start = compared[side].get(ranges[side].start).map_or(own[side].end, |&at| at);
            start..tokens[side].last().map_or(start, |last| last + 1)
        });
        if !is_layout(texts, &edit, is_scanned) && !follows_its_clause(texts, &edit, renumbering) {
            edits.push(edit);
        }
    }
    edits
}

/// "Services" is a defined term, and "services" is none. All capitals are a matter of type.
fn is_recased(texts: &[Text; 2], at: [usize; 2]) -> bool {
    let words = [0, 1].map(|side| texts[side].word(at[side]));
    let may_tell = |side: usize| {
        words[side].contains(char::is_lowercase) && !texts[side].starts_sentence(at[side])
    };
    words[0].starts_with(char::is_uppercase) != words[1].starts_with(char::is_uppercase)
        && may_tell(0)
        && may_tell(1)
}

fn is_layout(texts: &[Text; 2], edit: &Edit, is_scanned: bool) -> bool {
    let [old, new] = [0, 1].map(|side| texts[side].squeezed(edit[side].clone()));
    // One reader took it for a label, and the other for words.
    let is_label = |side: usize| {
        let (own, other) = (&edit[side], &edit[1 - side]);
        let label = texts[1 - side].label(other.start).filter(|_| other.is_empty());
        label.is_some_and(|label| {
            label.replace(' ', "").eq_ignore_ascii_case([&old, &new][side])
                || (labels::could_be(&texts[side], own.clone())
                    && texts[side].starts_sentence(own.start))
        })
    };
    old == new || is_label(0) || is_label(1) || (is_scanned && as_seen(&old) == as_seen(&new))
}

/// The same for letters that look alike to OCR.
fn as_seen(text: &str) -> String {
    match text.contains(char::is_alphabetic) && text.matches(char::is_numeric).count() <= 1 {
        true => text.replace(['1', 'i'], "l").replace('0', "o").replace("rn", "m"),
        false => text.into(),
    }
}

/// "Clause 9" has become "clause 10", and so has that clause.
fn follows_its_clause(texts: &[Text; 2], edit: &Edit, renumbering: &Renumbering) -> bool {
    edit.iter().all(|it| it.len() == 1)
        && renumbering.contains(&[0, 1].map(|side| texts[side].word(edit[side].start)))
        && labels::is_reference(&texts[1], edit[1].start)
}
