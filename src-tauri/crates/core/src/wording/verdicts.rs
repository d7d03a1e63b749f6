//! What each mark is called and what it means.

use crate::api::{Claim, Message, Verdict};

/// An older reply's claim has no verdict. It passed if its words were found, and else it is unsure.
pub(crate) fn of(claim: &Claim) -> Option<Verdict> {
    let unsure = if claim.citations.is_empty() { Verdict::NoSource } else { Verdict::Unsure };
    claim.verdict.or((!claim.supported).then_some(unsure))
}

pub(crate) fn label(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        Some(Verdict::Supported) => "supported",
        Some(Verdict::Unsure) => "unsure",
        Some(Verdict::Contradicted) => "contradicted",
        Some(Verdict::NoSource) => "no source",
        Some(Verdict::WordsFound) | None => "words found",
    }
}

pub(super) fn explanation(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        Some(Verdict::Supported) => {
            "The cited text says this. Carrel compared its words, numbers and names, and in English its \
             meaning. The check can be wrong, so read the source before you rely on it."
        }
        Some(Verdict::WordsFound) => {
            "Only words and figures were checked: the cited text has them. Carrel checks meaning in \
             English alone, so read the source."
        }
        Some(Verdict::Unsure) => {
            "The cited text comes closest, and Carrel could not confirm that it says this. Read it to decide."
        }
        Some(Verdict::Contradicted) => "The cited text says something else.",
        Some(Verdict::NoSource) => {
            "Carrel found nothing that says this in the text that it compared. It may be made up."
        }
        None => {
            "The cited text has most of these words. This reply is from an earlier version of Carrel, \
             which did not check meaning."
        }
    }
}

/// "5 of 6 statements supported, 1 contradicted."
pub fn tally(claims: &[Claim]) -> Option<String> {
    let count = |verdict| claims.iter().filter(|claim| claim.verdict == Some(verdict)).count();
    let noun = if claims.len() == 1 { "statement" } else { "statements" };
    let others = [
        (Verdict::WordsFound, "with only words and figures checked"),
        (Verdict::Contradicted, "contradicted"),
    ];
    let others = others.into_iter().filter(|it| count(it.0) > 0);
    let more =
        String::from_iter(others.map(|(verdict, what)| format!(", {} {what}", count(verdict))));
    let tally =
        format!("{} of {} {noun} supported{more}.", count(Verdict::Supported), claims.len());
    claims.iter().any(|claim| claim.verdict.is_some()).then_some(tally)
}

/// A reply that found no answer says that instead.
pub(super) fn tally_of(message: &Message) -> Option<String> {
    tally(&message.details.claims).filter(|_| !super::found_nothing(message))
}
