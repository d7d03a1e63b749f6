//! "Every mention of the deposit": code goes through all pages, and no model is asked.

use carrel_error::Result;
use carrel_text::{self as text, BlockKind, Excerpt, Verdict, as_markdown, shortened};

use crate::{
    check::Evidence,
    english::{List, Word, words},
    phrasing::{DETERMINERS, bare, names_documents, pieces},
    record::Record,
};

/// The rest are counted.
const LISTED: usize = 200;
const QUOTED_CHARACTERS: usize = 500;
const MENTIONS: List = List("instance mention occurrence reference use");

/// What the question wants each mention of.
pub(crate) fn sought(question: &str) -> Option<String> {
    let all = pieces(question);
    let words = Vec::from_iter(all.iter().map(|it| bare(it)));
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let is_mention = |word: &str| {
        MENTIONS.has(word)
            || word.strip_suffix('s').is_some_and(|it| MENTIONS.has(it) && it != "use")
    };
    let listing = (0..words.len().min(5)).find_map(|at| match words[at..] {
        ["every" | "all" | "each", noun, "of" | "to", ..] if is_mention(noun) => {
            Some(at + 3..words.len())
        }
        ["all", "the", noun, "of" | "to", ..] if is_mention(noun) => Some(at + 4..words.len()),
        ["where", "is" | "are", .., "mentioned"] => Some(at + 2..words.len() - 1),
        _ => None,
    });
    let mut range = listing?;
    if let [.., "in", determiner, noun] = words[range.clone()]
        && DETERMINERS.has(determiner)
        && names_documents(noun)
    {
        range.end -= 3;
    }
    let sought = all[range].iter().skip_while(|it| List("a an the word term phrase").has(it));
    let sought = Vec::from_iter(sought.copied()).join(" ");
    Some(sought.trim_matches(['"', '“', '”', '\'', '‘', '’']).to_owned())
        .filter(|it| !text::stems(it).is_empty())
}

/// Lists each sentence that has those words in a row, whatever their endings. False if none has.
pub(crate) async fn list(record: &mut Record<'_>, sought: &str) -> Result<bool> {
    let (corpus, wanted) = (record.corpus, words(sought));
    let mentions = |quote: &Excerpt| {
        let blocks = quote.page.blocks_in(quote.bytes());
        let is_wanted = |run: &[Word]| run.iter().zip(&wanted).all(|(a, b)| a.term == b.term);
        blocks.iter().any(|it| it.kind != BlockKind::Furniture)
            && words(&quote.page.live_words(quote.bytes())).windows(wanted.len()).any(is_wanted)
    };
    let (mut found, mut count) = (Vec::new(), 0);
    for (at, source) in corpus.sources().iter().enumerate() {
        record.job.unless_stopped(tokio::task::yield_now()).await?;
        record.job.busy(format!("Going through document {} of {}", at + 1, corpus.sources().len()));
        for page in source.excerpts(corpus)? {
            let evidence = Evidence::new(&[page], "");
            for quote in evidence.quotes().map(|it| it.excerpt).filter(mentions) {
                count += 1;
                found.extend((count <= LISTED).then_some(quote));
            }
        }
    }
    if found.is_empty() {
        return Ok(false);
    }
    let noun = if count == 1 { "sentence has" } else { "sentences have" };
    let listed =
        if count > LISTED { format!(" These are the first {LISTED}.") } else { String::new() };
    let opening = format!("{count} {noun} the words “{}”.{listed}\n\n", as_markdown(sought));
    record.edit(|draft| draft.insert(&opening));
    for quote in found {
        let said = quote.page.live_words(quote.bytes());
        let said = shortened(&Vec::from_iter(said.split_whitespace()).join(" "), QUOTED_CHARACTERS);
        record.state(
            &format!("- “{}”\n", as_markdown(&said)),
            Verdict::Supported,
            vec![quote.citation()],
        );
    }
    corpus.sources().iter().for_each(|source| record.read.add_whole(source));
    record.rest.is_calculated = true;
    record.settle().await;
    Ok(true)
}
