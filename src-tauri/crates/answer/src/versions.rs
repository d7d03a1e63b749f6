//! "What changed?", of two versions of one document. Code compares them, and no model is asked.

use carrel_compare::{Compared, Version, compare};
use carrel_error::Result;
use carrel_text::{Verdict, as_markdown};

use crate::{
    corpus::{Source, partly_read},
    english::{List, words},
    phrasing::names_documents,
    record::Record,
};

/// The rest are counted.
const LISTED: usize = 40;
const CHANGING: List = List(
    "amended change changed changes compare comparison differ difference differences different \
     edited edits modified redline revised revisions",
);
/// With any other word, the question is about something in the documents.
const ABOUT_VERSIONS: List = List(
    "against anything between both copies copy draft drafts earlier exactly file files first last \
     later latest list made new newer old older one original previous s second show signed since \
     summarize summarise two version versions versus vs",
);

/// False if the question asks something else, or the documents are no two versions.
pub(crate) async fn list_changes(record: &mut Record<'_>, question: &str) -> Result<bool> {
    let corpus = record.corpus;
    let Some([old, new]) = asked_about(question, corpus.sources()) else { return Ok(false) };
    record.job.busy("Comparing the two versions");
    let pages = [old.excerpts(corpus)?, new.excerpts(corpus)?];
    let Compared { changes, are_versions } = compare(
        Version { pages: &pages[0], scanned: &old.scanned },
        Version { pages: &pages[1], scanned: &new.scanned },
    );
    if !are_versions {
        return Ok(false);
    }
    let between = format!("From {} to {}", as_markdown(&old.name), as_markdown(&new.name));
    let opening = match changes.len() {
        0 => format!("{between}, no word changed."),
        1 => format!("{between}, there is one change.\n\n"),
        count @ ..=LISTED => format!("{between}, there are {count} changes.\n\n"),
        count => format!("{between}, there are {count} changes. These {LISTED} come first.\n\n"),
    };
    record.edit(|draft| draft.insert(&opening));
    for change in changes.iter().take(LISTED) {
        let verdict = if change.is_doubtful { Verdict::Unsure } else { Verdict::Supported };
        record.state(&format!("- {}\n", as_markdown(&change.summary)), verdict, change.citations());
    }
    if let Some(names) = partly_read(corpus) {
        record.note(format!("Part of {names} could not be read, and was not compared."));
    }
    [old, new].into_iter().for_each(|source| record.read.add_whole(source));
    record.rest.compared = Some([old.id.clone(), new.id.clone()]);
    (record.rest.is_calculated, record.rest.found) = (true, true);
    record.settle().await;
    Ok(true)
}

/// In the order in which it names them, or else in which they were added.
fn asked_about<'s>(question: &str, sources: &'s [Source]) -> Option<[&'s Source; 2]> {
    let [first, second] = sources else { return None };
    let (mut rest, mut named_at) = (question.to_lowercase(), [None; 2]);
    let mut longer_first = [0, 1];
    longer_first.sort_by_key(|&at| std::cmp::Reverse(sources[at].name.len()));
    for at in longer_first {
        let name = sources[at].name.to_lowercase();
        named_at[at] = rest.find(&name);
        rest = rest.replacen(&name, &" ".repeat(name.len()), 1);
    }
    let said = words(&rest.replace(['\'', '’'], " "));
    let mut telling = said.iter().filter(|it| it.is_telling()).map(|it| it.lower.as_str());
    let is_asked = CHANGING.is_in(&said)
        && telling.all(|it| CHANGING.has(it) || ABOUT_VERSIONS.has(it) || names_documents(it));
    // "What changed in the new one since the old one?" names them the other way round.
    let is_from_later = said.iter().any(|word| {
        List("since from").has(&word.lower)
            && named_at.iter().flatten().any(|&at| at < word.bytes.start)
    });
    let is_turned = matches!(named_at, [Some(a), Some(b)] if (a > b) != is_from_later);
    is_asked.then_some(if is_turned { [second, first] } else { [first, second] })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Corpus, testing::Shelf};

    #[test]
    fn only_a_question_about_the_versions_themselves_is_taken() {
        let shelf = Shelf::new(&[("lease.pdf", &["Text."]), ("old lease.pdf", &["Text."])]);
        let old = |question| asked_about(question, shelf.sources()).map(|it| it[0].name.as_str());
        for question in ["What changed?", "What's different between the two drafts?"] {
            assert_eq!(old(question), Some("lease.pdf"), "{question}");
        }
        for question in [
            "Compare old lease.pdf with lease.pdf",
            "What changed in lease.pdf since old lease.pdf?",
        ] {
            assert_eq!(old(question), Some("old lease.pdf"), "{question}");
        }
        for question in
            ["How did revenue change?", "What is the draft?", "May the tenant change the locks?"]
        {
            assert_eq!(old(question), None, "{question}");
        }
    }
}
