//! A contract's parties, from the sentence or the list that names them.

use carrel_text::{self as text, Excerpt};

use super::naming::JOINING;
use crate::{
    english::{List, words},
    phrasing::names_documents,
    prose::{Prose, Sentence},
};

const QUOTES: [char; 3] = ['“', '”', '"'];
const OPENING_PAGES: usize = 4;
/// A list of parties has at most so many lines, and ends at one that starts with one of these.
const LONGEST_LIST: usize = 16;
const AFTER_THE_LIST: List = List("agreed background contents it now recitals whereas witnesseth");

/// Each with its role, and where they stand.
pub(super) fn of(pages: &[Excerpt]) -> Option<(Vec<String>, Vec<Excerpt>)> {
    let pages = &pages[..pages.len().min(OPENING_PAGES)];
    let in_sentence = |it: Sentence| Some((parties(&it.said)?, it.parts));
    // A cover may list them too, and gives no roles.
    let listed = || pages.iter().rev().find_map(listed);
    Prose::of(pages).sentences.into_iter().find_map(in_sentence).or_else(listed)
}

/// After a line that ends with "between", or is "Parties": the next line, each that follows an "and",
/// and each with a number.
fn listed(page: &Excerpt) -> Option<(Vec<String>, Vec<Excerpt>)> {
    let lines = page.text().lines().map(|it| page.part(it.trim()));
    let lines = lines.map(|it| (it.page.own_text(it.bytes()), it));
    let last_word = |line: &str| words(line).pop().map(|it| it.lower).unwrap_or_default();
    let leads_in = |line: &str| {
        List("among between").has(&last_word(line))
            || line.trim_end_matches(':').eq_ignore_ascii_case("parties")
    };
    let is_listed =
        |line: &str| words(line).first().is_none_or(|it| !AFTER_THE_LIST.has(&it.lower));
    let list = lines.filter(|it| !it.0.is_empty()).skip_while(|it| !leads_in(&it.0)).skip(1);

    let (mut parties, mut is_due) = (Vec::<(String, Option<String>, Excerpt)>::new(), true);
    for (line, source) in list.take(LONGEST_LIST).take_while(|it| is_listed(&it.0)) {
        let numbered = line.strip_prefix(&format!("({}) ", parties.len() + 1));
        let entry = numbered.or(is_due.then_some(&line)).filter(|it| words(it).len() > 1);
        if let Some(entry) = entry {
            let name = name_in(entry, false).filter(|it| !it.0.starts_with(['(', '"', '“']))?.0;
            parties.push((name.into(), None, source));
        }
        if let Some((_, role @ None, _)) = parties.last_mut() {
            *role = line.split(QUOTES).nth(1).map(|it| it.split(['’', '\'']).take(1).collect());
        }
        is_due = last_word(&line) == "and";
    }
    let named = parties.into_iter().map(|(name, role, it)| (with_role(&name, role.as_deref()), it));
    Some(named.unzip()).filter(|it: &(Vec<_>, _)| it.0.len() > 1)
}

/// "This lease is between Mill Ltd, a company (the “Landlord”), and Mira Okafor (“Tenant”)."
/// `None` unless the whole list is understood.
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
        if let Some(listed) = listed
            && let Some((mut name, more)) = name_in(listed, false)
        {
            // Several share one role. Among descriptions of them, some would be lost.
            let more = format!(" {more}");
            if more.split(" and ").skip(1).any(|it| it.starts_with(char::is_uppercase)) {
                let is_of_name = |it: &str| {
                    !it.starts_with(char::is_lowercase) || it == "and" || JOINING.has(it)
                };
                name =
                    Some(listed.trim()).filter(|_| !is_last && more.split(' ').all(is_of_name))?;
            }
            parties.push(with_role(name, role));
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
        Some((&text[..at], Some(inside.split(QUOTES).nth(1)?.trim_end_matches([',', '.'])), after))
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

/// Without a role that only shortens the name.
fn with_role(name: &str, role: Option<&str>) -> String {
    let differs = |role: &&str| {
        role.contains(char::is_lowercase) && !name.to_lowercase().contains(&role.to_lowercase())
    };
    role.filter(differs).map_or(name.into(), |role| format!("{name} ({role})"))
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
    fn parties_that_stand_on_lines_of_their_own_are_read_up_to_the_recitals() {
        for page in [
            "BETWEEN:\nMILL LTD, a company of Ely,\nhere called the “Seller”,\nAND\nMira Okafor, a baker, the “Buyer”.\n\
             WHEREAS flour is dear, and\nTomas Berg has none.",
            "PARTIES\n(1) MILL LTD whose office is at Ely (the \"Seller\")\n(2) Mira Okafor (\"Buyer\")\nBACKGROUND\n(3) Flour Is Dear",
        ] {
            let (parties, _) = of(&crate::testing::excerpts("a", &[page])).unwrap();
            assert_eq!(parties, ["MILL LTD (Seller)", "Mira Okafor (Buyer)"]);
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
                Some("Mill Ltd; Mira Okafor and Tomas Berg (Tenants)"),
            ),
            (
                "This deed is among Mill Ltd (“A”), Mira, a baker, and Tomas Berg (the “Tenants”).",
                None,
            ),
            ("This lease is between the landlord and the tenant.", None),
            ("The rent is split between Mira (“A”) and Tomas (“B”).", None),
        ] {
            assert_eq!(parties(sentence).map(|it| it.join("; ")).as_deref(), wanted);
        }
    }
}
