//! From pairs of clauses to the changes that a reader is shown.

use std::ops::Range;

use carrel_text::shortened;

use crate::{
    Difference, DifferenceKind, Piece, Side,
    clauses::Clause,
    edits::{self, Edit, Renumbering},
    labels,
    pairing::{Pair, tokens_of},
    subjects::{self, Subject, Word},
    tokens::{Opening, Text},
};

/// A summary has so many tokens on each side of an edit, so many edits, and so much of each.
const AROUND: usize = 3;
const MOST_QUOTED: usize = 3;
const QUOTED_CHARACTERS: usize = 160;

struct Entry {
    kind: DifferenceKind,
    clauses: [Range<usize>; 2],
    edits: Vec<Edit>,
    /// The clause of the new version that it stands before or at.
    place: usize,
}

/// In the new version's order, and how many tokens both have.
pub(crate) fn differences(
    texts: &[Text; 2],
    clauses: &[Vec<Clause>; 2],
    pairs: &[Pair],
) -> (Vec<Difference>, usize) {
    let numbers = |pair: &Pair| {
        let [old, new] = tokens_of(clauses, &pair.clauses);
        Some([texts[0].label(old.start)?, texts[1].label(new.start)?].map(labels::number_of))
    };
    let renumbering = Renumbering::from_iter(pairs.iter().filter_map(numbers));

    let (mut entries, mut shared) = (Vec::new(), 0);
    for pair in pairs {
        let own = tokens_of(clauses, &pair.clauses);
        let edits = edits::between(texts, &own, &renumbering);
        shared += own[1].len() - edits.iter().map(|it| it[1].len()).sum::<usize>();
        if pair.has_moved || !edits.is_empty() {
            let kind = if pair.has_moved { DifferenceKind::Moved } else { DifferenceKind::Changed };
            let (clauses, place) = (pair.clauses.clone(), pair.clauses[1].start);
            entries.push(Entry { kind, clauses, edits, place });
        }
    }
    entries.extend([0, 1].into_iter().flat_map(|side| unpaired(clauses, pairs, side)));
    entries.dedup_by(|next, entry| entry.take_in(next, texts, clauses));
    entries.sort_by_key(|it| it.place);
    (entries.iter().map(|it| it.difference(texts, clauses)).collect(), shared)
}

fn unpaired(clauses: &[Vec<Clause>; 2], pairs: &[Pair], side: usize) -> Vec<Entry> {
    let mut holders = vec![None; clauses[side].len()];
    pairs.iter().for_each(|pair| holders[pair.clauses[side].clone()].fill(Some(pair)));
    let (mut entries, mut after) = (Vec::new(), 0);
    for (at, holder) in holders.into_iter().enumerate() {
        match holder {
            Some(pair) if pair.has_moved => {}
            Some(pair) => after = pair.clauses[1].end,
            None => {
                let own = [0, 1].map(|it| if it == side { at..at + 1 } else { 0..0 });
                let kind = [DifferenceKind::Removed, DifferenceKind::Added][side];
                let edits = vec![tokens_of(clauses, &own)];
                entries.push(Entry { kind, clauses: own, edits, place: [after, at][side] });
            }
        }
    }
    entries
}

impl Entry {
    /// Joins `next` to it, if that is more of the same clause or of the same move.
    fn take_in(&mut self, next: &mut Self, texts: &[Text; 2], clauses: &[Vec<Clause>; 2]) -> bool {
        let adjoins = (0..2).all(|side| self.clauses[side].end == next.clauses[side].start);
        if self.kind != next.kind || !adjoins {
            return false;
        }
        let [own, more] = [&self.clauses, &next.clauses].map(|it| tokens_of(clauses, it));
        let was_cut = |side: usize| texts[side].tokens[more[side].start].opens.is_none();
        let belongs = |side: usize| belongs(&texts[side], own[side].start, more[side].start);
        let is_one = match self.kind {
            DifferenceKind::Moved => true,
            DifferenceKind::Changed => was_cut(0) || was_cut(1),
            DifferenceKind::Removed => belongs(0),
            DifferenceKind::Added => belongs(1),
        };
        if is_one {
            (0..2).for_each(|side| self.clauses[side].end = next.clauses[side].end);
            self.edits.append(&mut next.edits);
        }
        is_one
    }

    fn difference(&self, texts: &[Text; 2], clauses: &[Vec<Clause>; 2]) -> Difference {
        let own = tokens_of(clauses, &self.clauses);
        let mut subjects = Vec::new();
        let [old, new] = [0, 1].map(|at| {
            let edits = Vec::from_iter(self.edits.iter().map(|it| it[at].clone()));
            (!own[at].is_empty()).then(|| side(&texts[at], &own[at], &edits, &mut subjects))
        });
        subjects.sort();
        subjects.dedup();
        let doubts = |at: usize| {
            self.edits
                .iter()
                .flat_map(|it| it[at].clone())
                .any(|token| texts[at].is_doubtful(token))
        };
        let is_doubtful = old.is_some() && new.is_some() && (doubts(0) || doubts(1));
        let summary = match (&old, &new) {
            (Some(old), Some(new)) if self.kind == DifferenceKind::Moved => {
                let (from, to) = (&old.citation.place, &new.citation.place);
                let edits = self.in_words(texts, &own).map(|it| format!(", and {it}"));
                format!(
                    "{} moved from {from} to {to}{}.",
                    quoted(&new.text),
                    edits.unwrap_or_default()
                )
            }
            (Some(old), None) => format!("{} was removed.", quoted(&old.text)),
            (None, Some(new)) => format!("{} was added.", quoted(&new.text)),
            _ => self.in_words(texts, &own).unwrap_or_default() + ".",
        };
        Difference { kind: self.kind, old, new, subjects, summary, is_doubtful }
    }

    /// “notice of 60 days” became “notice of 14 days”.
    fn in_words(&self, texts: &[Text; 2], own: &Edit) -> Option<String> {
        let phrase = |near: &[Edit]| {
            let [old, new] = [0, 1].map(|at| {
                let edited = near[0][at].start..near[near.len() - 1][at].end;
                let Range { start, end } = with_context(&texts[at], edited, &own[at]);
                let gap = |token| if token > start { texts[at].gap(token) } else { String::new() };
                let words = String::from_iter((start..end).map(|it| gap(it) + texts[at].word(it)));
                quoted(words.trim_matches([' ', '.', ',', ';', ':']))
            });
            format!("{old} became {new}")
        };
        let groups =
            Vec::from_iter(self.edits.chunk_by(|a, b| b[0].start <= a[0].end + 2 * AROUND));
        let mut phrases = Vec::from_iter(groups.iter().take(MOST_QUOTED).map(|it| phrase(it)));
        if groups.len() > MOST_QUOTED {
            phrases.push("more words changed".into());
        }
        (!phrases.is_empty()).then(|| phrases.join("; "))
    }
}

/// The `edited` tokens with a few of their `clause` on each side, as far as their phrase goes.
fn with_context(text: &Text, edited: Range<usize>, clause: &Range<usize>) -> Range<usize> {
    let start = edited.start.saturating_sub(AROUND).max(clause.start);
    let end = clause.end.min(edited.end + AROUND);
    let parts = |at, bracket| [".", ",", ";", ":", bracket].contains(&text.word(at));
    let phrase = (start..edited.start).rfind(|&at| parts(at, ")")).map_or(start, |at| at + 1)
        ..(edited.end..end).find(|&at| parts(at, "(")).unwrap_or(end);
    if phrase.is_empty() { start..end } else { phrase }
}

/// Whether what starts at the token `next` is a part of the clause that starts at `first`.
fn belongs(text: &Text, first: usize, next: usize) -> bool {
    let numbers = |at| text.label(at).and_then(labels::numbers);
    match (text.tokens[next].opens, numbers(first), numbers(next)) {
        (_, Some(outer), Some(inner)) => inner.len() > outer.len() && inner.starts_with(&outer),
        (Some(Opening::Heading), ..) => false,
        (Some(Opening::Row), ..) => text.tokens[first].opens != Some(Opening::Row),
        (Some(Opening::Item), ..) => text.tokens[first].opens != Some(Opening::Item),
        (.., inner) => inner.is_none() || text.tokens[first].opens == Some(Opening::Heading),
    }
}

/// Adds what its `edits` touch to `subjects`.
fn side(
    text: &Text,
    own: &Range<usize>,
    edits: &[Range<usize>],
    subjects: &mut Vec<Subject>,
) -> Side {
    let (mut all, mut pieces, mut words) = (String::new(), Vec::<Piece>::new(), Vec::new());
    let mut add = |more: &str, is_changed| {
        match pieces.last_mut().filter(|it| it.is_changed == is_changed) {
            Some(last) => last.text += more,
            None => {
                pieces.extend((!more.is_empty()).then(|| Piece { text: more.into(), is_changed }))
            }
        }
        all += more;
        all.len() - more.len()..all.len()
    };
    let is_changed = |at: usize| {
        edits.get(edits.partition_point(|it| it.end <= at)).is_some_and(|it| it.start <= at)
    };
    for at in own.clone() {
        match at == own.start {
            true => add(&text.shown_label(at), false),
            false => add(&text.gap(at), is_changed(at - 1) && is_changed(at)),
        };
        let bytes = add(text.word(at), is_changed(at));
        words.extend(is_changed(at).then(|| Word {
            bytes,
            starts_sentence: text.starts_sentence(at),
            is_reference: labels::numbers(text.word(at)).is_some()
                && labels::is_reference(text, at),
        }));
    }
    subjects.extend(subjects::touched(&all, &words, text.page(own.start).language));

    let first = edits.first().map_or(own.start, |it| it.start.min(own.end - 1));
    let on_page = text.tokens[own.clone()].iter().filter(|it| it.page == text.tokens[first].page);
    let bytes = on_page.map(|it| it.label.as_ref().unwrap_or(&it.bytes).start..it.bytes.end);
    let bytes = bytes.reduce(|all, next| all.start..next.end).unwrap_or_default();
    let page = text.excerpt(first);
    let citation = page.part(&page.page.text[bytes]).citation();
    Side { page: citation.page, text: all, pieces, citation }
}

fn quoted(text: &str) -> String {
    format!("“{}”", shortened(&text.replace('\n', " "), QUOTED_CHARACTERS))
}
