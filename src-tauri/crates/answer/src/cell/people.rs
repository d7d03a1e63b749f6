//! Names that a document sets out in a fixed form, which code reads better than a model: a contract's
//! parties, and a transcript's speakers.

use carrel_error::Result;
use carrel_text::{self as text, Excerpt};

use super::{Cell, naming::JOINING};
use crate::{
    english::{List, Word, words},
    phrasing::names_documents,
    vetted::Vetted,
};

const OF_SPEAKERS: List = List("attendees participants speakers");
/// With no other words than these, a question asks for the parties and nothing about them.
const OF_PARTIES: List = List("contracting name names parties");
const OPENING_PAGES: usize = 4;
/// So many speakers' first turns are cited.
const MOST_CITED: usize = 3;

impl Cell<'_, '_> {
    /// `None` unless that is what was `asked`, and the document has them in that form.
    pub(super) fn people(&self, asked: &[Word]) -> Result<Option<Vetted>> {
        let asks_for = |list: List| {
            list.is_in(asked)
                && asked.iter().all(|it| {
                    !it.is_telling()
                        || list.has(&it.lower)
                        || names_documents(&it.lower)
                        || it.lower == "meeting"
                })
        };
        let (names, sources) = if asks_for(OF_SPEAKERS) {
            let speakers = text::speakers(&self.pages()?);
            (speakers.iter().map(|it| it.text().into()).collect(), speakers)
        } else if asks_for(OF_PARTIES) {
            self.pages()?.iter().take(OPENING_PAGES).find_map(preamble).unwrap_or_default()
        } else {
            return Ok(None);
        };
        let cited = &sources[..sources.len().min(MOST_CITED)];
        Ok((!names.is_empty()).then(|| Vetted::by_code(names.join("; "), cited)))
    }
}

/// The parties, and the sentence that names them.
fn preamble(page: &Excerpt) -> Option<(Vec<String>, Vec<Excerpt>)> {
    let blocks =
        page.page.structure.blocks.iter().filter_map(|it| page.page.text.get(it.bytes.clone()));
    blocks.flat_map(text::sentences).find_map(|sentence| {
        let source = page.part(sentence.trim());
        let said =
            Vec::from_iter(source.page.own_text(source.bytes()).split_whitespace()).join(" ");
        Some((parties(&said)?, vec![source]))
    })
}

/// "This lease is between Mill Ltd, a company (the “Landlord”), and Mira Okafor (“Tenant”)." Each has
/// its role, unless that only shortens its name. `None` unless the whole list is understood.
fn parties(sentence: &str) -> Option<Vec<String>> {
    let all = words(sentence);
    let lead = all.iter().position(|it| names_documents(&it.lower))?;
    let link = all[lead..].iter().find(|it| List("among between").has(&it.lower));
    let link = link.or_else(|| {
        all[lead..]
            .windows(2)
            .find(|it| it[0].lower == "into" && it[1].lower == "by")
            .map(|it| &it[1])
    })?;
    let (mut rest, mut parties) = (&sentence[link.bytes.end..], Vec::new());
    loop {
        let (entry, role, after) = up_to_role(rest);
        let is_last = role.is_none();
        let entry = entry.trim_start_matches([' ', ',', ';', ':']);
        // What follows the last party is no party: "this 3rd day of May".
        let listed = match entry.split(' ').next().unwrap_or_default() {
            "and" => entry.get(4..),
            // An address may follow a party's role.
            "a" | "an" | "having" | "of" | "whose" | "with" => {
                entry.rsplit_once(" and ").map(|it| it.1)
            }
            _ => (!is_last).then_some(entry),
        };
        if let Some((name, more)) = listed.and_then(|it| name_in(it, false)) {
            // A party with no role of its own would be lost.
            if format!(" {more}")
                .split(" and ")
                .skip(1)
                .any(|it| it.starts_with(char::is_uppercase))
            {
                return None;
            }
            let role = role.filter(|role| terms_differ(role, name));
            parties.push(role.map_or(name.into(), |role| format!("{name} ({role})")));
        }
        if is_last {
            return (parties.len() > 1).then_some(parties);
        }
        rest = after;
    }
}

/// The text before the next bracket that defines a term, that term, and the text after the bracket.
fn up_to_role(text: &str) -> (&str, Option<&str>, &str) {
    let defining = text.match_indices('(').find_map(|(at, _)| {
        let (inside, after) = text[at..].split_once(')')?;
        Some((
            &text[..at],
            Some(inside.split(['“', '”', '"']).nth(1)?.trim_end_matches([',', '.'])),
            after,
        ))
    });
    defining.unwrap_or((text, None, ""))
}

/// The name that an entry starts with, and what follows it: "Mill, Inc." and ", a company". One that is
/// `alone`, and in no list, may be "England and Wales", and ends at a comma.
pub(super) fn name_in(entry: &str, alone: bool) -> Option<(&str, &str)> {
    let (mut at, mut end) = (0, 0);
    for piece in entry.split_inclusive(' ') {
        let joins = JOINING.has(piece.trim()) || (alone && piece.trim() == "and");
        if piece.starts_with('(') || (end > 0 && piece.starts_with(char::is_lowercase) && !joins) {
            break;
        }
        at += piece.len();
        if !joins && (end > 0 || piece.contains(char::is_uppercase)) {
            end = at;
        }
        if piece.trim_end().ends_with(';') || (alone && piece.trim_end().ends_with(',')) {
            break;
        }
    }
    let name = entry[..end].trim_end_matches([' ', ',', ';']);
    (end > 0 && text::dates(name).is_empty()).then(|| (name, &entry[end..]))
}

fn terms_differ(role: &str, name: &str) -> bool {
    role.contains(char::is_lowercase) && !name.to_lowercase().contains(&role.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_stands_alone_ends_with_its_last_capital() {
        for (text, wanted) in [
            ("England and Wales and each party submits", "England and Wales"),
            ("State of Ohio for the purposes of this", "State of Ohio"),
            ("Scotland, and Buyer agrees", "Scotland"),
        ] {
            assert_eq!(name_in(text, true).unwrap().0, wanted);
        }
    }

    #[test]
    fn parties_are_read_with_their_roles_or_not_at_all() {
        for (sentence, wanted) in [
            (
                "This Lease (the “Lease”) of 3 May 2031 (the “Start”) is entered into by Mill, Inc., a company \
                 of Halle (Saale) (the “Landlord”), and Mira Okafor, a baker (“Okafor”), this day.",
                Some("Mill, Inc. (Landlord); Mira Okafor"),
            ),
            (
                "This deed is between Bank of Ely (\"Lender\") and Tomas van Berg, on 3 May 2031.",
                Some("Bank of Ely (Lender); Tomas van Berg"),
            ),
            (
                "This deed is between Mill Ltd (“A”), with its office at Ely, and Mira Okafor (“B”).",
                Some("Mill Ltd; Mira Okafor"),
            ),
            (
                "This deed is among Mill Ltd (“A”), Mira Okafor and Tomas Berg (the “Tenants”).",
                None,
            ),
            ("This lease is between the landlord and the tenant.", None),
            ("The rent is split between Mira (“A”) and Tomas (“B”).", None),
        ] {
            assert_eq!(parties(sentence).map(|it| it.join("; ")).as_deref(), wanted);
        }
    }
}
