//! The passages that another can't be read without: the clauses that it refers to, and the
//! definitions of its terms. The words that signal them are English.

use std::slice;

use carrel_error::Result;
use carrel_text::{self as text, Part, Sort, Words};
use carrel_vault::{PassageRow, Scope, Vault};

/// After these, a clause is needed to understand the one that names it.
const REFERRING: [&str; 9] = [
    "defined in ",
    "subject to ",
    "accordance with ",
    "pursuant to ",
    "set out in ",
    "set forth in ",
    "provided in ",
    "specified in ",
    "described in ",
];
const DEFINING: [&str; 4] = ["means", "shall mean", "has the meaning", "shall have the meaning"];
const MOST: usize = 2;
/// Of the passages that hold a clause's number, so many are looked at for the clause itself.
const LOOKED_AT: usize = 60;

/// A term's definition counts only if the question has that term too: a contract defines dozens.
pub(crate) fn needed_by(
    vault: &Vault,
    passage: &PassageRow,
    question: &str,
) -> Result<Vec<PassageRow>> {
    let said = passage.page.own_text(&passage.place.bytes);
    let find = |phrases: &[String], limit| {
        let found = vault.match_words(
            Words::Any(phrases),
            Scope::Documents(slice::from_ref(&passage.document)),
            limit,
        )?;
        vault.passages(&Vec::from_iter(found.into_iter().map(|(id, _)| id)))
    };
    let mut needed = Vec::new();
    let ends = REFERRING
        .iter()
        .flat_map(|words| said.match_indices(words).map(|(at, _)| at + words.len()));
    for part in ends.filter_map(|at| Part::starting(&said[at..])).take(MOST) {
        let Some(label) = part.label.clone() else { continue };
        let holders =
            find(&[label.split('(').next().unwrap_or_default().into()], LOOKED_AT)?.into_iter();
        // The contents list it too, and are shorter.
        let opening =
            holders.filter_map(|it| Some((it.page.opening_of(&part, &it.place.bytes)?, it)));
        needed.extend(opening.max_by_key(|(at, it)| it.place.bytes.end - at).map(|it| it.1));
    }
    let asked = text::stems(question);
    let names = text::facts(&said).into_iter().filter(|it| it.sort == Sort::Name);
    for term in names.filter(|it| text::stems(it.text).is_subset(&asked)).take(MOST) {
        needed.extend(find(&DEFINING.map(|verb| format!("{} {verb}", term.text)), 1)?);
    }
    needed.retain(|it| it.id != passage.id);
    needed.dedup_by_key(|it| it.id);
    needed.truncate(MOST);
    Ok(needed)
}
