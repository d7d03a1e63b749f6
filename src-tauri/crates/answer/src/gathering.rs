//! Finding the passages for a question, and showing them while the user waits.

use carrel_error::Result;
use carrel_text::{Excerpt, Heading, Outline, Span, some_of};

use crate::{
    budget::REWORDING,
    corpus::{Corpus, Depth, Found, Match, excerpts_at},
    english::terms,
    prompts,
    question::Question,
    record::Record,
    scope,
    writer::Writer,
};

/// So many documents of a comparison are searched one by one.
const MOST_COMPARED: usize = 8;
/// So many of the best passages are shown to the user.
const SHOWN: usize = 3;
/// So many of a section's headings are given, from so many pages.
const MOST_SUBHEADINGS: usize = 10;
const PAGES_OF_SECTION: u32 = 8;

pub(crate) struct Gathered {
    /// What is worth reading, best first. A comparison has a list for each document.
    pub found: Vec<Vec<Match>>,
    /// The same in one list.
    pub best: Vec<Match>,
}

pub(crate) async fn gather(writer: &mut Writer<'_>, question: Question<'_>) -> Result<Gathered> {
    let corpus = writer.record.corpus;
    let sources = corpus.sources();
    let compares = scope::compares(question.text, sources);
    let mut searches = Vec::new();
    // The best passages of all might come from only one.
    if compares && sources.len() <= MOST_COMPARED {
        for source in sources {
            searches.push(corpus.only(&source.id).find(question.text, &[], Depth::Full).await?);
        }
    } else {
        let found = find(corpus, question, Depth::Full).await?;
        searches.push(in_other_words(writer, question, found).await?);
        if compares {
            writer.record.note(format!(
                "This goes by the best passages of the {} documents, and not by each. A review table asks each.",
                sources.len()
            ));
        }
    }
    let unindexed = Vec::from_iter(searches.iter().flat_map(|it| it.unindexed.clone()));
    if !unindexed.is_empty() {
        writer.record.note(format!(
            "Carrel was still indexing {}, so parts were searched only for the question’s exact words. Retry later for a full search.",
            some_of(&unindexed)
        ));
    }
    let to_read = |Found { mut worth_reading, matches, .. }| {
        if !writer.traits.is_easily_distracted() {
            worth_reading.extend(matches);
        }
        worth_reading
    };
    let found = Vec::from_iter(searches.into_iter().map(to_read));
    Ok(Gathered { best: in_turns(&found), found })
}

/// The headings within the section that the best passage opens, if the question names that section.
pub(crate) fn subheadings(
    corpus: &dyn Corpus,
    question: &str,
    best: &[Match],
) -> Result<Vec<Span>> {
    let Some(Match { span, .. }) = best.first() else { return Ok(Vec::new()) };
    let source = corpus.sources().iter().find(|it| it.id == span.document);
    let mut outline = Outline::default();
    for number in span.page..=source.map_or(0, |it| it.pages).min(span.page + PAGES_OF_SECTION) {
        outline.add(&corpus.page(&span.document, number, span.reading)?);
    }
    let (asked, headings) = (terms(question), outline.finish(usize::MAX));
    let is_named = |it: &Heading| {
        let own = Vec::from_iter(terms(&it.text).into_iter().filter(|it| it.len() > 2));
        it.page == span.page
            && span.bytes.contains(&it.bytes.start)
            && own.len() > 1
            && own.iter().all(|term| asked.contains(term))
    };
    let Some(at) = headings.iter().position(is_named) else { return Ok(Vec::new()) };
    let within = headings[at + 1..].iter().take_while(|it| it.depth > headings[at].depth);
    let own = within.filter(|it| it.depth == headings[at].depth + 1).take(MOST_SUBHEADINGS);
    Ok(own.map(|it| Span { page: it.page, bytes: it.bytes.clone(), ..span.clone() }).collect())
}

/// For an answer that reads all of the documents, or none.
pub(crate) async fn find_and_show(
    record: &mut Record<'_>,
    question: Question<'_>,
    depth: Depth,
) -> Result<()> {
    let found = find(record.corpus, question, depth).await?;
    show(record, &found.matches)
}

pub(crate) fn show<'m>(
    record: &mut Record,
    best: impl IntoIterator<Item = &'m Match>,
) -> Result<()> {
    let best = excerpts_at(record.corpus, best.into_iter().take(SHOWN).map(|it| &it.span))?;
    record.show_passages(best.iter().map(Excerpt::citation).collect());
    Ok(())
}

async fn find(corpus: &dyn Corpus, question: Question<'_>, depth: Depth) -> Result<Found> {
    let earlier =
        question.earlier.iter().filter(|it| it.summary.is_none() && !it.question.is_empty());
    let earlier = Vec::from_iter(earlier.map(|exchange| exchange.question.as_str()));
    corpus.find(question.text, &earlier, depth).await
}

/// Searches again by words that the author suggests, if little was `found` and that is quick.
async fn in_other_words(
    writer: &mut Writer<'_>,
    question: Question<'_>,
    found: Found,
) -> Result<Found> {
    let corpus = writer.record.corpus;
    let pays = found.is_weak && writer.traits.pays_to_reword();
    let Some(source) = corpus.sources().first().filter(|_| pays) else { return Ok(found) };
    writer.record.job.busy("Searching in other words");
    let words = writer.jot(prompts::rewording(question.text, source.language), REWORDING).await?;
    let more = corpus.find(&words, &[], Depth::Full).await?;
    if more.is_weak {
        return Ok(found);
    }
    Ok(Found {
        matches: in_turns(&[more.matches, found.matches]),
        worth_reading: in_turns(&[more.worth_reading, found.worth_reading]),
        ..found
    })
}

/// The first of each list, then the second of each, and none twice.
fn in_turns(lists: &[Vec<Match>]) -> Vec<Match> {
    let mut all = Vec::new();
    for at in 0..lists.iter().map(Vec::len).max().unwrap_or(0) {
        for next in lists.iter().filter_map(|list| list.get(at)) {
            all.extend((!all.contains(next)).then(|| next.clone()));
        }
    }
    all
}
