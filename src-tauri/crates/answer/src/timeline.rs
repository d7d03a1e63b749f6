//! The dated events of some documents, in order. Code finds them and their dates. The model only
//! shortens a long sentence, and its words stand only if they pass the check.

use std::{collections::HashMap, ops::Range};

use carrel_error::Result;
use carrel_text::{self as text, BlockKind, Date, Excerpt, Verdict, as_markdown, shortened};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    answer::{Answer, Ending},
    check::{Evidence, Quote},
    corpus::partly_read,
    prompts,
    record::Record,
    writer::{Desk, Writer},
};

/// The rest are counted.
const LISTED: usize = 1000;
/// In characters. A sentence of up to this length is its own best wording.
const SHORT: usize = 220;
/// Of a longer one, so many bytes before its date are kept.
const BEFORE_DATE: usize = 110;
const EVENT_TOKENS: usize = 60;
const TWO_READINGS: &str = "Dates whose day and month could be either way round:\n\n";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Event {
    /// As ISO 8601 has it. `None` for one such as 01/05/2031.
    pub date: Option<String>,
    /// As the document has it.
    pub written: String,
    pub text: String,
    /// An index into the citations.
    pub citation: usize,
}

struct Found {
    date: Option<Date>,
    /// Its sentence on one line, and where that has the date.
    said: String,
    bytes: Range<usize>,
    quote: Quote,
    /// The same sentence in later documents, such as other versions.
    copies: Vec<Excerpt>,
}

/// With `only_quotes`, no model is used.
pub async fn timeline(desk: Desk<'_>, only_quotes: bool) -> Answer {
    let mut writer = Writer::new(desk);
    writer.record.rest.events = Some(Vec::new());
    let ended = write(&mut writer, only_quotes).await;
    writer.finish(ended).await
}

async fn write(writer: &mut Writer<'_>, only_quotes: bool) -> Result<Ending> {
    let mut all = find(&mut writer.record).await?;
    if let Some(names) = partly_read(writer.record.corpus) {
        writer.record.note(format!("Part of {names} could not be read, and may have more dates."));
    }
    if all.len() > LISTED {
        let count = all.len();
        writer.record.note(format!("These are the first {LISTED} of {count} dated sentences."));
        all.truncate(LISTED);
    }
    if all.is_empty() {
        writer.record.edit(|draft| draft.insert("No sentence has a date with its month and year."));
    }
    writer.record.rest.found = true;
    let mut may_word = 0;
    if !only_quotes && all.iter().any(Found::is_long) {
        writer.meet_author().await?;
        may_word = writer.traits.worded_events();
    }
    for (at, found) in all.iter().enumerate() {
        let mut worded = None;
        if found.is_long() && may_word > 0 {
            may_word -= 1;
            writer.record.job.busy(format!("Wording event {} of {}", at + 1, all.len()));
            worded = word(writer, found).await?;
        }
        if found.date.is_none() && (at == 0 || all[at - 1].date.is_some()) {
            let gap = if at == 0 { "" } else { "\n" };
            writer.record.edit(|draft| draft.insert(&format!("{gap}{TWO_READINGS}")));
        }
        add(&mut writer.record, found, worded).await;
    }
    Ok(Ending::Done)
}

/// By date, and those that could be two days last.
async fn find(record: &mut Record<'_>) -> Result<Vec<Found>> {
    let (corpus, mut all) = (record.corpus, Vec::<Found>::new());
    // For a date in a sentence: its event, and the last document that had it.
    let mut seen = HashMap::new();
    for (at, source) in corpus.sources().iter().enumerate() {
        record.job.unless_stopped(tokio::task::yield_now()).await?;
        record.job.busy(format!("Going through document {} of {}", at + 1, corpus.sources().len()));
        for page in source.excerpts(corpus)? {
            if !text::dates_in(page.text(), source.language).is_empty() {
                let evidence = Evidence::new(&[page], "");
                for found in evidence.quotes().flat_map(Found::all_in) {
                    let key = (found.written().to_owned(), found.said.clone());
                    let (event, last) = seen.entry(key).or_insert((all.len(), at));
                    match all.get_mut(*event) {
                        None => all.push(found),
                        Some(first) if *last != at => first.copies.push(found.quote.excerpt),
                        Some(_) => {}
                    }
                    *last = at;
                }
            }
        }
        record.read.add_whole(source);
    }
    all.sort_by_key(|it| (it.date.is_none(), it.date));
    Ok(all)
}

/// `None` if what the model wrote is not borne out.
async fn word(writer: &mut Writer<'_>, found: &Found) -> Result<Option<(String, Verdict)>> {
    let turns = prompts::event(&found.said, found.written(), found.quote.language());
    let reply = writer.jot(turns, EVENT_TOKENS).await?;
    let first = text::sentences(reply.trim()).first().map_or("", |it| it.trim());
    if !text::ends_sentence(first) || first.len() >= found.said.len() {
        return Ok(None);
    }
    let sources = Vec::from_iter(found.quote.lead.iter().chain([&found.quote.excerpt]).cloned());
    let case = writer.record.evidence(&sources, "").examine(first);
    let verdict = case.decide(writer.record.judge).await.verdict;
    // A sentence with several dates has several events, and this one's must be named.
    let dates = text::dates_in(first, found.quote.language());
    let is_its_own = dates.iter().any(|it| it.date == found.date);
    Ok((is_its_own && verdict <= Verdict::WordsFound).then(|| (first.into(), verdict)))
}

async fn add(record: &mut Record<'_>, found: &Found, worded: Option<(String, Verdict)>) {
    let sources = [&found.quote.excerpt].into_iter().chain(&found.copies);
    let citations = Vec::from_iter(sources.map(Excerpt::citation));
    let (text, verdict) = worded.unwrap_or_else(|| (found.quoted(), Verdict::Supported));
    let is_misread = citations[0].doubtful.iter().any(|it| found.written().contains(it));
    let shown = found.date.map_or(found.written().into(), Date::in_words);
    record.edit(|draft| draft.append(&format!("- **{}:** ", as_markdown(&shown))));
    let verdict = if is_misread { Verdict::Unsure } else { verdict };
    record.state(&format!("{}\n", as_markdown(&text)), verdict, citations);
    record.settle().await;
    let (date, written) = (found.date.map(|it| it.to_string()), found.written().to_owned());
    let event = Event { date, written, text, citation: 0 };
    let cited = record.draft.claims.last().into_iter().flat_map(|it| &it.citations);
    let events = cited.map(|&citation| Event { citation, ..event.clone() });
    record.rest.events.get_or_insert_default().extend(events);
}

impl Found {
    /// A table's header dates its columns, and tells of no event.
    fn all_in(quote: Quote) -> Vec<Self> {
        let (page, bytes) = (&quote.excerpt.page, quote.excerpt.bytes());
        let is_furniture = page.blocks_in(bytes).iter().all(|it| it.kind == BlockKind::Furniture);
        let marker = page.blocks_in(bytes).first().and_then(|it| it.marker.as_ref());
        let start = marker.map_or(bytes.start, |it| it.end.clamp(bytes.start, bytes.end));
        let said = Vec::from_iter(page.live(&(start..bytes.end)).split_whitespace()).join(" ");
        let said = said.trim_start_matches([' ', '|']);
        let tells = |date: &text::WrittenDate| {
            let rest = [&said[..date.bytes.start], &said[date.bytes.end..]].concat();
            !is_furniture && !quote.excerpt.is_header() && rest.contains(char::is_alphabetic)
        };
        let found = |text::WrittenDate { bytes, date }| Self {
            date,
            said: said.into(),
            bytes,
            quote: quote.clone(),
            copies: Vec::new(),
        };
        text::dates_in(said, page.language).into_iter().filter(tells).map(found).collect()
    }

    fn written(&self) -> &str {
        &self.said[self.bytes.clone()]
    }

    fn is_long(&self) -> bool {
        self.said.chars().count() > SHORT
    }

    /// Of a long sentence, the words around its date.
    fn quoted(&self) -> String {
        let before = self.said.floor_char_boundary(self.bytes.start.saturating_sub(BEFORE_DATE));
        match self.said[..before].rfind(' ').filter(|_| self.is_long()) {
            Some(start) => format!("“…{}”", shortened(&self.said[start + 1..], SHORT)),
            None => format!("“{}”", shortened(&self.said, SHORT)),
        }
    }
}

#[cfg(test)]
mod tests {
    use carrel_job::Job;

    use super::*;
    use crate::{
        Judgement,
        testing::{Script, Shelf, run},
    };

    fn written(sketch: &str, script: &[&str]) -> Answer {
        let desk = Desk {
            corpus: &Shelf::sketched("a", &[sketch]),
            author: &mut Script::new(4000, script),
            judge: &Judgement::Follows,
            instructions: "",
            job: &Job::silent(),
            keep: &|_| {},
        };
        run(timeline(desk, script.is_empty()))
    }

    #[test]
    fn events_are_in_order_and_a_date_with_two_readings_stays_as_written() {
        let answer = written(
            "F Printed 9 May 2040\nP Keys were returned on 01/05/2031. The lease ended on 30 April 2031.\n\
             P It began in June 2029, ~~on 3 June 2029~~ as agreed.\nTH Item | 31 March 2031\nT Rent | 900",
            &[],
        );
        assert_eq!(
            answer.text,
            format!(
                "- **June 2029:** “It began in June 2029, as agreed.”\n\
                 - **30 April 2031:** “The lease ended on 30 April 2031.”\n\n{TWO_READINGS}\
                 - **01/05/2031:** “Keys were returned on 01/05/2031.”"
            )
        );
        let dates = Vec::from_iter(answer.events.unwrap().into_iter().map(|it| it.date));
        assert_eq!(dates, [Some("2029-06".into()), Some("2031-04-30".into()), None]);
    }

    #[test]
    fn the_models_wording_stands_only_if_it_is_borne_out() {
        let long =
            format!("P {}the tenant paid $900 on 3 May 2031.", "After a long wait, ".repeat(12));
        let event = |reply| written(&long, &[reply]).events.unwrap().remove(0).text;
        assert_eq!(
            event("The tenant paid $900 on 3 May 2031."),
            "The tenant paid $900 on 3 May 2031."
        );
        let quoted = event("The tenant paid $90 on 3 May 2031.");
        assert!(quoted.starts_with("“…") && quoted.ends_with("$900 on 3 May 2031.”"), "{quoted}");
    }
}
