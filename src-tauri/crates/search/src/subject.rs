//! Leaving the documents' own subject out of a question.
//!
//! All of a firm's annual report is about that firm, and mostly calls it "we". Searching it for the
//! firm's name favours the few pages that spell the name out, such as covers and signatures.

use carrel_error::Result;
use carrel_text::{self as text, BlockKind, Words};
use carrel_vault::{DocumentRow, Scope, Vault};

/// With more documents, a name helps to choose among them.
const MOST_DOCUMENTS: usize = 4;
/// A name on a document's first page is its subject if so many passages hold it too.
const MENTIONS: usize = 20;
const SAMPLED_PAGES: u32 = 12;

/// `question` without the names that all of `documents` are about.
pub(crate) fn without_subject(
    vault: &Vault,
    documents: &[DocumentRow],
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

fn is_subject(vault: &Vault, document: &DocumentRow, name: &str) -> Result<bool> {
    let scope = Scope::Documents(std::slice::from_ref(&document.id));
    let found = vault.match_words(Words::Any(&[name.to_owned()]), scope, MENTIONS)?;
    let mentions = vault.passages(&Vec::from_iter(found.iter().map(|&(id, _)| id)))?;
    // A firm's report also speaks of "the Okafor brand", but seldom.
    let common = mentions.iter().filter(|passage| is_common_word(name, passage.text()));
    if 2 * common.count() > mentions.len() {
        return Ok(false);
    }
    let opening = vault.passages(&vault.opening_passages(&document.id, 2)?)?;
    Ok(has_words(&document.name, name)
        || (mentions.len() == MENTIONS && opening.iter().any(|it| has_words(it.text(), name)))
        || runs_on_its_pages(vault, document, name)?)
}

/// Whether a third of its pages have the name in their header or footer, which no passage holds.
fn runs_on_its_pages(vault: &Vault, document: &DocumentRow, name: &str) -> Result<bool> {
    let numbers =
        (1..=document.pages).step_by(document.pages.div_ceil(SAMPLED_PAGES).max(1) as usize);
    let (mut sampled, mut naming) = (0, 0);
    for number in numbers {
        let page = vault.page_as_read(&document.id, number, document.reading)?;
        let furniture = page.structure.blocks.iter().filter(|it| it.kind == BlockKind::Furniture);
        let lines = Vec::from_iter(furniture.map(|it| page.words(&it.bytes)));
        (sampled, naming) = (sampled + 1, naming + usize::from(has_words(&lines.join(" "), name)));
    }
    Ok(naming > 1 && 3 * naming >= sampled)
}

/// Whether whole words of `text` spell `name`, however they are parted: "harbour_estates.pdf".
fn has_words(text: &str, name: &str) -> bool {
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        Vec::from_iter(words.map(str::to_lowercase))
    };
    let (text, name) = (words(text), words(name));
    let mut runs = (1..=name.len() + 1).flat_map(|length| text.windows(length));
    name.concat().len() >= 3 && runs.any(|run| run.concat() == name.concat())
}

/// A contract's "the Rent" or "rent" is a thing that it speaks of, and no one's name.
fn is_common_word(name: &str, text: &str) -> bool {
    let forms = [name.to_lowercase(), format!("the {name}"), format!("The {name}")];
    let stands_alone = |(at, form): (usize, &str)| {
        let after = text[at + form.len()..].trim_start_matches(['.', ' ']);
        let gap = &text[at + form.len()..text.len() - after.len()];
        (at == 0 || text[..at].ends_with(char::is_whitespace))
            && match gap {
                // A longer word, an address, and a longer name.
                "" | "." => !after.starts_with(char::is_alphanumeric),
                " " => !after.starts_with(char::is_uppercase),
                _ => true,
            }
    };
    forms.iter().any(|form| text.match_indices(form).any(stands_alone))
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
    use crate::tests::add;

    #[test]
    fn only_a_name_that_all_of_the_documents_are_about_is_left_out() {
        let vault = Vault::in_memory().unwrap();
        let named = add(&vault, "harbourestates-2031.pdf", &["We own the granary."]);
        let titled = add(&vault, "scan.pdf", &["Okafor runs the Mill."; MENTIONS]);
        let both = [named, titled];
        let shorn = |documents, question| without_subject(&vault, documents, question).unwrap();

        let question = "What is Harbour Estates' debt to Okafor?";
        assert_eq!(shorn(&both[..1], question), "What is debt to Okafor?");
        assert_eq!(shorn(&both[1..], "What were the costs of Okafor?"), "What were the costs?");
        let mut pages = ["Okafor runs the Mill."; MENTIONS];
        pages[1] = "Buyers know the Okafor brand.";
        let branded = [add(&vault, "report.pdf", &pages)];
        assert_eq!(shorn(&branded, "What were the costs of Okafor?"), "What were the costs?");
        assert_eq!(shorn(&both, question), question);
        assert_eq!(shorn(&both[1..], "Who is Okafor?"), "Who is Okafor?");
    }

    #[test]
    fn a_name_in_the_running_footer_is_the_documents_subject() {
        let vault = Vault::in_memory().unwrap();
        let pages = ["Sales rose.", "Costs fell.\n_ Okafor Mills 2", "We bake.\n_ Okafor Mills 3"];
        let shorn = without_subject(
            &vault,
            &[add(&vault, "scan.pdf", &pages)],
            "What are the costs of Okafor Mills?",
        );
        assert_eq!(shorn.unwrap(), "What are the costs?");
    }

    #[test]
    fn a_word_of_the_question_is_not_lost_to_a_file_name_or_to_its_capital() {
        let vault = Vault::in_memory().unwrap();
        let question = "When is the Rent due?";
        for (file, pages) in [
            ("current-lease.pdf", &["Nothing is owed."][..]),
            ("rent-schedule.pdf", &["All rent is due monthly."]),
            ("lease.pdf", &["The Tenant pays the Rent on time."; MENTIONS]),
        ] {
            let documents = [add(&vault, file, pages)];
            assert_eq!(without_subject(&vault, &documents, question).unwrap(), question, "{file}");
        }
    }
}
