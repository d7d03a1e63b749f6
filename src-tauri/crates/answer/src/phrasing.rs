//! How an English question is built: what it is about, and how it reads as a statement.
//!
//! This goes by word order and a few lists, with no parser. A judge forgives a verb that lands a
//! word too early, and a question that doesn't fit goes to the model as it is.

use carrel_text as text;

use crate::english::{List, words};

pub(crate) const AUXILIARIES: List =
    List("are can could did do does had has have is may must shall should was were will would");
pub(crate) const BEING: List = List("are is was were");
pub(crate) const DETERMINERS: List =
    List("a all an any both each either its my our the their these this those your");
const PREPOSITIONS: List =
    List("about after at before by for from in of on over to under with within without");
pub(crate) const ASKING: List = List("how what when where which who whom whose");
const DOCUMENTS: List = List(
    "agreement amendment article contract deed doc document email file filing invoice lease letter \
     licence license memo nda note paper pdf policy record report study transcript",
);
/// These say how something stands in a document, and not what it is.
const LIGHT: List = List(
    "able allow allowed allows be clause clauses contain contains entitled have include included \
     includes mention mentioned mentions obliged permit permits permitted quote said says provide provides provision \
     provisions require required requires right rights specified stated there",
);

/// Whether a word in lower case names a kind of document, in the singular or the plural.
pub fn names_documents(word: &str) -> bool {
    DOCUMENTS.has(word) || DOCUMENTS.has(&singular(word))
}

pub(crate) fn singular(word: &str) -> String {
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) => format!("{stem}y"),
        (_, Some(stem)) if !stem.ends_with('s') => stem.into(),
        _ => word.into(),
    }
}

/// In lower case, and without the punctuation around it.
pub(crate) fn bare(piece: &str) -> String {
    piece.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}

/// What stands between the spaces of the sentence that asks.
pub(crate) fn pieces(question: &str) -> Vec<&str> {
    let sentences = text::sentences(question);
    let asking = sentences.iter().find(|it| it.contains('?')).or(sentences.first());
    let asking = asking.map_or("", |it| it.trim().trim_end_matches(['?', '.', '!']));
    asking.split_whitespace().collect()
}

/// A question that starts with its verb, as "May the tenant sublet?" does.
struct Polar<'a> {
    verb: String,
    subject: &'a [&'a str],
    rest: &'a [&'a str],
}

impl<'a> Polar<'a> {
    fn new(pieces: &'a [&'a str]) -> Option<Self> {
        let (verb, after) = pieces.split_first().filter(|it| !it.1.is_empty())?;
        let verb = Some(bare(verb)).filter(|it| AUXILIARIES.has(it))?;
        let (subject, rest) = after.split_at(subject_length(after, BEING.has(&verb)));
        Some(Self { verb, subject, rest })
    }

    fn statement(&self, holds: bool) -> String {
        let verb = if holds { self.verb.clone() } else { format!("{} not", self.verb) };
        [self.subject, &[verb.as_str()], self.rest].concat().join(" ")
    }
}

fn subject_length(pieces: &[&str], follows_being: bool) -> usize {
    let word = |at: usize| pieces.get(at).map(|it| bare(it)).unwrap_or_default();
    let after_noun = |at: usize| at + usize::from(DETERMINERS.has(&word(at))) + 1;
    let mut end = after_noun(0);
    while end + 1 < pieces.len() && word(0) != "there" {
        let last = word(end - 1);
        let is_unfinished = ["'s", "’s", "ing", "ly"].iter().any(|it| last.ends_with(it));
        if List("and of or").has(&word(end)) {
            end = after_noun(end + 1);
        } else if is_unfinished || pieces[end].starts_with(char::is_uppercase) {
            end += 1;
        } else {
            break;
        }
    }
    // "Is the notice period fixed?"
    let starts_predicate = |&at: &usize| {
        ["ed", "able", "ible"].iter().any(|it| word(at).ends_with(it))
            || DETERMINERS.has(&word(at))
            || PREPOSITIONS.has(&word(at))
    };
    let later = (end..end + 2).find(starts_predicate).filter(|_| follows_being);
    later
        .filter(|&at| {
            word(0) != "there"
                && (at == end || !PREPOSITIONS.has(&word(at)) && !DETERMINERS.has(&word(at)))
        })
        .unwrap_or(end)
        .min(pieces.len())
}

/// "the tenant may not sublet.", for "No" to "May the tenant sublet?".
pub(crate) fn answered(question: &str, is_yes: bool) -> Option<String> {
    Some(Polar::new(&pieces(question))?.statement(is_yes) + ".")
}

/// "the rent is $900.", for "$900" to "What is the rent?".
pub(crate) fn answered_with(question: &str, value: &str) -> Option<String> {
    let mut pieces = pieces(question);
    // No clause says "the rent of this lease".
    if let [_, _, _, _, .., "of" | "in" | "under", "this", noun] = pieces[..]
        && names_documents(&bare(noun))
        && !pieces.contains(&"date")
    {
        pieces.truncate(pieces.len() - 3);
    }
    let opening = pieces.iter().take(2).position(|it| ASKING.has(&bare(it)))?;
    let (asking, after) = (bare(pieces[opening]), &pieces[opening + 1..]);
    let link = match (opening, asking.as_str()) {
        (1, _) => bare(pieces[0]) + " ",
        (_, "when") => "on ".into(),
        (_, "where") => "in ".into(),
        _ => String::new(),
    };
    let verb = after.iter().take(4).position(|it| AUXILIARIES.has(&bare(it)));
    Some(match verb.map(|at| (bare(after[at]), &after[at..])) {
        Some((verb, [_, rest @ ..])) if BEING.has(&verb) && link.is_empty() => {
            format!("{} {verb} {value}.", rest.join(" "))
        }
        Some((_, from_verb @ [_, subject, _, ..]))
            if DETERMINERS.has(subject) || subject.starts_with(char::is_uppercase) =>
        {
            format!("{} {link}{value}.", Polar::new(from_verb)?.statement(true))
        }
        // "Who pays the rent?", and "Which country's law applies?".
        _ => {
            let is_kind = |it: &&&str| it.ends_with("'s") || it.ends_with("’s") || **it == "or";
            let rest = Vec::from_iter(after.iter().skip_while(is_kind).copied());
            format!("{value} {}.", rest.join(" "))
        }
    })
}

/// What a question is about, without the words that fit any sentence of a document. A search for
/// "Must a party keep records?" would otherwise find each sentence that has a party in it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Topic {
    pub text: String,
    /// The stem of its main word, if it asks yes or no. A clause without that is seldom the one.
    pub act: Option<String>,
}

impl Topic {
    pub fn of(question: &str) -> Self {
        let all = pieces(question);
        let word = |at: usize| all.get(at).map(|it| bare(it)).unwrap_or_default();
        let starts_idle = |at: usize| {
            let is_any = word(at + 1) == "party" || DOCUMENTS.has(&word(at + 1));
            DETERMINERS.has(&word(at)) && is_any
        };
        let is_kept = |&at: &usize| !starts_idle(at) && (at == 0 || !starts_idle(at - 1));
        let is_frame = |&at: &usize| {
            [ASKING, AUXILIARIES, DETERMINERS, PREPOSITIONS, LIGHT]
                .iter()
                .any(|it| it.has(&word(at)))
                && !word(at).starts_with("right")
        };
        let mut kept = Vec::from_iter((0..all.len()).filter(is_kept).skip_while(is_frame));
        while kept.pop_if(|at| PREPOSITIONS.has(&word(*at))).is_some() {}
        let text = Vec::from_iter(kept.into_iter().map(|at| all[at])).join(" ");
        Self {
            text: if text::stems(&text).is_empty() { question.into() } else { text },
            act: Polar::new(&all).and_then(|it| act(&it)),
        }
    }
}

/// The first infinitive, or else the first word that says something.
fn act(Polar { subject, rest, .. }: &Polar) -> Option<String> {
    let term = |piece: &&str| {
        let word = words(piece).pop()?;
        let is_idle =
            [LIGHT, DETERMINERS, PREPOSITIONS, AUXILIARIES].iter().any(|it| it.has(&word.lower));
        (word.is_telling() && !is_idle && word.lower != "party").then_some(word.term)
    };
    let infinitives =
        rest.windows(2).filter(|it| it[0] == "to" && it[1].starts_with(char::is_lowercase));
    infinitives.map(|it| &it[1]).chain(*rest).chain(subject.iter().rev()).find_map(term)
}

/// The words that decide whether two questions ask the same, in order. "Must a party keep records?"
/// and "Does this lease require a party to keep records?" have the same.
pub(crate) fn gist(question: &str) -> Vec<String> {
    let (mut modal, mut gist) = (None, Vec::new());
    for word in words(&pieces(question).join(" ")) {
        match word.lower.as_str() {
            "must" | "shall" | "obliged" | "require" | "required" | "requires" => {
                modal = Some("must")
            }
            "can" | "may" | "allow" | "allowed" | "allows" | "permit" | "permits" | "permitted" => {
                modal = Some("may");
            }
            "not" | "no" | "or" | "without" | "before" | "after" => gist.push(word.term),
            "there" | "contain" | "contains" | "include" | "includes" | "clause" => {}
            lower if word.is_telling() && !DOCUMENTS.has(lower) => gist.push(word.term),
            _ => {}
        }
    }
    modal.map(String::from).into_iter().chain(gist).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_and_its_answer_make_a_statement() {
        for (question, wanted) in [
            ("May the tenant sublet?", "the tenant may sublet."),
            (
                "Is a deposit or a bond required to move in?",
                "a deposit or a bond is required to move in.",
            ),
            ("Is the notice period fixed?", "the notice period is fixed."),
            ("Is there a break clause? Be brief.", "there is a break clause."),
            ("Can the receiving party keep copies?", "the receiving party can keep copies."),
            ("Does Harbour Estates repair the roof?", "Harbour Estates does repair the roof."),
        ] {
            assert_eq!(answered(question, true).unwrap(), wanted);
        }
        for (question, wanted) in [
            ("What is the rent?", "the rent is X."),
            ("What is the rent of this lease?", "the rent is X."),
            ("How long is the term?", "the term is X."),
            ("When does the lease end?", "the lease does end on X."),
            ("What rent does Tomas pay?", "Tomas does pay X."),
            ("Which city's courts decide disputes?", "X courts decide disputes."),
            ("Who must repair the roof?", "X must repair the roof."),
        ] {
            assert_eq!(answered_with(question, "X").unwrap(), wanted);
        }
        assert_eq!((answered("Who pays?", true), answered_with("Rent", "X")), (None, None));
    }

    #[test]
    fn a_topic_leaves_out_what_any_sentence_has() {
        for (question, text, act) in [
            ("Must a party keep records?", "keep records", Some("keep")),
            ("Does this lease require a party to keep records?", "keep records", Some("keep")),
            ("Is there a non-compete clause?", "non-compete clause", Some("compet")),
            ("Is a deposit required?", "deposit required", Some("deposit")),
            ("What is the term of this lease?", "term", None),
            ("Wer zahlt?", "Wer zahlt", None),
        ] {
            assert_eq!(Topic::of(question), Topic { text: text.into(), act: act.map(Into::into) });
        }
    }

    #[test]
    fn two_wordings_have_one_gist_unless_they_differ_in_duty_denial_or_who_acts() {
        let own = gist("Must the tenant pay the landlord?");
        assert_eq!(own, gist("Does this lease require the tenant to pay the landlord?"));
        for other in [
            "May the tenant pay the landlord?",
            "Must the landlord pay the tenant?",
            "Must the tenant not pay the landlord?",
        ] {
            assert_ne!(own, gist(other));
        }
    }
}
