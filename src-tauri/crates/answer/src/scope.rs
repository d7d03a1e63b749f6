//! Which of several documents a question is about.

use std::collections::BTreeSet;

use carrel_text as text;

use crate::{
    corpus::Source,
    english::{List, Word, words},
    phrasing::names_documents,
};

const COMPARING: List = List(
    "both compare compared compares comparing comparison contrast differ difference differences \
     different differs respectively versus vs",
);

/// The documents that it names: by a file's whole name, by all of two or more words of that, or as
/// "the Okafor lease". One word alone is no name: "the lease" may have an amendment beside it.
fn named_in<'s>(question: &str, sources: &'s [Source]) -> Vec<&'s Source> {
    let (asked, said) = (spaced(question), words(question));
    let stem = |it: &Source| spaced(it.name.rsplit_once('.').map_or(&it.name, |it| it.0));
    let stems = Vec::from_iter(sources.iter().map(stem));
    let holders =
        |words: &str| Vec::from_iter((0..stems.len()).filter(|&at| stems[at].contains(words)));

    let whole = |at: usize| spaced(&sources[at].name);
    let mut named = Vec::from_iter(
        (0..sources.len()).filter(|&at| whole(at) != stems[at] && asked.contains(&whole(at))),
    );
    // "old lease.pdf" doesn't name lease.pdf as well.
    let names = BTreeSet::from_iter(named.iter().map(|&at| whole(at)));
    named.retain(|&at| {
        let longer = names.iter().filter(|it| **it != whole(at) && it.ends_with(&whole(at)));
        asked.matches(whole(at).trim_end()).count() > longer.count()
    });
    if named.is_empty() {
        let is_spelled = |&at: &usize| stems[at].trim().contains(' ') && asked.contains(&stems[at]);
        named.extend(
            (0..sources.len()).filter(is_spelled).filter(|&at| holders(&stems[at]) == [at]),
        );
    }
    for pair in said.windows(2).filter(|it| it[0].is_telling() && names_documents(&it[1].lower)) {
        let is_name = question[pair[0].bytes.clone()].starts_with(char::is_uppercase)
            && pair[0].bytes.start > 0;
        if let (true, &[only]) = (is_name, &holders(&spaced(&pair[0].lower))[..]) {
            named.push(only);
        }
    }
    BTreeSet::from_iter(named).into_iter().map(|at| &sources[at]).collect()
}

/// Its words in lower case, with a space on either side of each.
fn spaced(text: &str) -> String {
    format!(" {} ", text::words(&text.replace(|c: char| !c.is_alphanumeric(), " ")).join(" "))
}

/// Whether it needs something from each of the documents.
pub(crate) fn compares(question: &str, sources: &[Source]) -> bool {
    let said = words(question);
    let is_of_each = |it: &[Word]| {
        List("each every two three").has(&it[0].lower) && names_documents(&it[1].lower)
    };
    sources.len() > 1
        && (COMPARING.is_in(&said)
            || said.windows(2).any(is_of_each)
            || named_in(question, sources).len() > 1)
}

/// The documents to answer from: all of them, unless it names some and compares those with no others.
pub fn scope<'s>(question: &str, sources: &'s [Source]) -> Vec<&'s Source> {
    let named = named_in(question, sources);
    let reaches_further = List("other others rest").is_in(&words(question))
        || (named.len() == 1 && compares(question, sources));
    if named.is_empty() || reaches_further { sources.iter().collect() } else { named }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Corpus, testing::Shelf};

    #[test]
    fn a_question_is_narrowed_only_to_files_that_it_plainly_names() {
        let names = ["lease.pdf", "old lease.pdf", "okafor_flat.docx", "mill-2031.txt"];
        let shelf = Shelf::new(&names.map(|name| (name, &["Text."][..])));
        let scope = |question| {
            Vec::from_iter(scope(question, shelf.sources()).iter().map(|it| it.name.as_str()))
        };
        assert_eq!(scope("What is the rent in lease.pdf?"), ["lease.pdf"]);
        assert_eq!(scope("What is the rent in OLD LEASE.PDF?"), ["old lease.pdf"]);
        assert_eq!(scope("When does the Okafor lease end?"), ["okafor_flat.docx"]);
        assert_eq!(scope("Compare lease.pdf with mill-2031.txt"), ["lease.pdf", "mill-2031.txt"]);
        for question in
            ["When does the lease end?", "What does Okafor pay?", "How does lease.pdf differ?"]
        {
            assert_eq!(scope(question), names, "{question}");
        }
    }
}
