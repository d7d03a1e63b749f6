//! Leaving the documents' own subject out of a question.
//!
//! All of a firm's annual report is about that firm, and mostly calls it "we". Searching it for the
//! firm's name favours the few pages that spell the name out, such as covers and signatures.

use carrel_vault::{Scope, Vault, Words};

use crate::{Result, text};

/// With more documents, a name helps to choose among them.
const MOST_DOCUMENTS: usize = 4;
/// A name on a document's first page is its subject if so many passages hold it too.
const MENTIONS: usize = 20;

/// `question` without the names that all of `documents` are about.
pub(super) fn without_subject(
    vault: &Vault,
    documents: &[String],
    question: &str,
) -> Result<String> {
    let mut text = question.to_owned();
    if !(1..=MOST_DOCUMENTS).contains(&documents.len()) {
        return Ok(text);
    }
    for name in text::facts(question).iter().filter(|fact| fact.sort == text::Sort::Name) {
        let subjects = documents.iter().map(|document| is_subject(vault, document, name.text));
        if subjects.collect::<Result<Vec<_>>>()?.into_iter().all(|is_subject| is_subject) {
            text = without(&text, name.text);
        }
    }
    Ok(if text::stems(&text).is_empty() { question.to_owned() } else { text })
}

fn is_subject(vault: &Vault, document: &String, name: &str) -> Result<bool> {
    let opening = vault.passages(&vault.opening_passages(document, 2)?)?;
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let (phrase, name) = ([name.to_owned()], letters(name));
    if name.len() < 3 || opening.iter().any(|passage| letters(&passage.name).contains(&name)) {
        return Ok(name.len() >= 3);
    }
    let scope = Scope::Documents(std::slice::from_ref(document));
    Ok(opening.iter().any(|passage| letters(&passage.text).contains(&name))
        && vault.match_words(Words::Any(&phrase), scope, MENTIONS)?.len() == MENTIONS)
}

/// With the name go its "'s", and a "for" or "of" that would be left hanging.
fn without(text: &str, name: &str) -> String {
    let Some((before, after)) = text.split_once(name) else { return text.into() };
    let possessive = ["'s", "’s", "'", "’"].iter().find_map(|ending| after.strip_prefix(ending));
    let hanging = [" for ", " of "].iter().find_map(|word| before.strip_suffix(word));
    let before = hanging.filter(|_| possessive.is_none()).unwrap_or(before);
    [before.trim_end(), possessive.unwrap_or(after)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::tests::add;

    #[test]
    fn only_a_name_that_all_of_the_documents_are_about_is_left_out() {
        let vault = Vault::in_memory().unwrap();
        let named = add(&vault, "harbourestates-2031.pdf", &["We own the granary."]).id;
        let titled = add(&vault, "scan.pdf", &["Okafor runs the Mill."; MENTIONS]).id;
        let both = [named, titled];
        let shorn = |documents, question| without_subject(&vault, documents, question).unwrap();

        let question = "What is Harbour Estates' debt to Okafor?";
        assert_eq!(shorn(&both[..1], question), "What is debt to Okafor?");
        assert_eq!(shorn(&both[1..], "What were the costs of Okafor?"), "What were the costs?");
        assert_eq!(shorn(&both, question), question);
        assert_eq!(shorn(&both[1..], "Who is Okafor?"), "Who is Okafor?");
    }
}
