//! The reply to a survey, which code words.

use carrel_error::Result;
use carrel_job::Job;
use carrel_text::{Citation, Span, Verdict, as_markdown, shortened};

use super::{CellState, Form, Listed, Response, Survey, Test};
use crate::{
    answer::{Answer, Ending},
    corpus::{Corpus, Source},
    judge::Judge,
    record::Record,
};

const QUOTED_CHARACTERS: usize = 280;

/// A document of the reply, with the reason if it is unclear or has no quote.
type Entry<'a> = (&'a Source, &'a Response, Option<&'static str>);

impl Survey {
    /// `responses` has one for each of the corpus's documents, and `ended` says how asking them did.
    pub async fn report(
        &self,
        corpus: &dyn Corpus,
        judge: &dyn Judge,
        responses: &[Response],
        ended: Result<Ending>,
        job: &Job,
    ) -> Answer {
        let mut record = Record::new(corpus, judge, job, &|_| {});
        let asked = responses.iter().filter(|it| it.state != CellState::Open).count();
        if asked == 0 && ended.is_err() {
            return record.finish(ended).await;
        }
        let extreme = self.extreme(responses);
        let (mut matches, mut unclear) = (Vec::<Entry>::new(), Vec::<Entry>::new());
        for (source, response) in corpus.sources().iter().zip(responses) {
            let is_silent = response.state == CellState::NotFound && !response.is_decided;
            let is_partly_read = !(source.unreadable.is_empty() && source.partial.is_empty());
            match self.is_met_by(response, extreme) {
                _ if is_silent && is_partly_read => {
                    unclear.push((
                        source,
                        response,
                        Some("nothing was found, and part of it could not be read"),
                    ));
                }
                Ok(true) => matches.push((
                    source,
                    response,
                    is_silent.then_some("nothing on this was found"),
                )),
                Ok(false) => {}
                Err(reason) => unclear.push((source, response, Some(reason))),
            }
        }
        let opening = self.opening(matches.len(), unclear.len(), asked, responses.len());
        record.edit(|draft| draft.insert(&format!("{opening}\n\n")));
        let matches = self.list(&mut record, &matches, true).await;
        if !unclear.is_empty() {
            let gap = if matches.is_empty() { "" } else { "\n" };
            record.edit(|draft| draft.insert(&format!("{gap}Unclear or unread:\n\n")));
        }
        let unclear = self.list(&mut record, &unclear, false).await;

        let mut answer = record.finish(ended).await;
        for (own, response) in answer.coverage.iter_mut().zip(responses) {
            response.coverage.iter().for_each(|coverage| own.clone_from(coverage));
        }
        let span = |it: &Citation| {
            let reading = answer.coverage.iter().find(|own| own.document == it.document)?.reading;
            Some(Span {
                document: it.document.clone(),
                page: it.page,
                bytes: it.bytes.clone()?,
                reading,
            })
        };
        let given = answer.citations.iter().filter_map(span).collect();
        Answer { found: true, given, matches: Some(matches), unclear: Some(unclear), ..answer }
    }

    fn opening(&self, matches: usize, unclear: usize, asked: usize, all: usize) -> String {
        let lead = match self.form {
            Form::Any if matches > 0 => "Yes. ",
            Form::All if matches == all => "Yes. ",
            Form::Any if unclear == 0 => "No. ",
            Form::All if matches + unclear < all => "No. ",
            _ => "",
        };
        let scope =
            if asked == all { format!("all {all}") } else { format!("only {asked} of the {all}") };
        let count = match matches {
            0 => "no match".into(),
            1 => "1 match".into(),
            _ => format!("{matches} matches"),
        };
        let doubt = if unclear == 0 { String::new() } else { format!(", and {unclear} unclear") };
        let [noun, question] = [&self.noun, &self.column.question].map(|it| as_markdown(it));
        format!(
            "{lead}Carrel asked {scope} {noun}: **{count}**{doubt}. The question was “{question}”"
        )
    }

    async fn list(
        &self,
        record: &mut Record<'_>,
        entries: &[Entry<'_>],
        are_matches: bool,
    ) -> Vec<Listed> {
        let mut listed = Vec::new();
        for &(source, response, reason) in entries {
            let Response { state, text, value, verdict, citation, is_decided, .. } = response;
            let citation = citation
                .as_ref()
                .filter(|_| matches!(state, CellState::Answered | CellState::Unclear));
            let shows_value = *state == CellState::Answered && self.test != Test::Holds;
            let quote = citation.map(|it| {
                let words = Vec::from_iter(it.quote.split_whitespace()).join(" ");
                format!("“{}”", shortened(&words, QUOTED_CHARACTERS))
            });
            let parts = [
                shows_value.then(|| text.clone()),
                reason.map(String::from),
                is_decided.then(|| "as a person decided".into()),
            ];
            let mut said = Vec::from_iter(parts.into_iter().flatten()).join(", ");
            said += if said.is_empty() { "" } else { ". " };
            let said = as_markdown((said + &quote.unwrap_or_default()).trim_end());
            let line = format!("- **{}**: {said}\n", as_markdown(&source.name));
            match citation {
                Some(citation) => {
                    let verdict = verdict.filter(|_| are_matches).unwrap_or(Verdict::Unsure);
                    record.state(&line, verdict, vec![citation.clone()]);
                }
                None => record.edit(|draft| draft.insert(&line)),
            }
            record.settle().await;
            let index =
                citation.and_then(|own| record.draft.citations.iter().position(|it| it == own));
            listed.push(Listed {
                document: source.id.clone(),
                file: source.name.clone(),
                value: value.clone(),
                citation: index,
                reason: reason.map(String::from),
            });
        }
        listed
    }
}
