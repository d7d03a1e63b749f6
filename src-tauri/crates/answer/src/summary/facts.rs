//! A document's key facts: the cells of its kind's checklist.

use carrel_error::{ErrorCode, Result};
use carrel_text::{Date, as_markdown};
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{OTHER_KIND, Task};
use crate::{
    answer::Answer,
    cell::{Asking, Column, Fact, Kind, Lean, Value, cell},
    check::Finding,
    checklist::{Checklist, KeyColumn},
    vetted::Vetted,
    writer::{Desk, Writer},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct KeyFacts {
    /// The document's id.
    pub document: String,
    /// The name of its checklist, or "Other".
    pub kind: String,
    pub facts: Vec<KeyFact>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct KeyFact {
    pub title: String,
    /// As a table's cell has it, and an index into the claims. Both are `None` if it was not found.
    pub value: Option<Value>,
    pub claim: Option<usize>,
}

impl Task<'_> {
    /// Adds each as soon as it is known, and gives those that were found.
    pub(super) async fn give_facts(
        &self,
        writer: &mut Writer<'_>,
        kind: Option<&Checklist>,
    ) -> Result<Vec<Vetted>> {
        let (document, columns) =
            (self.document.id.clone(), kind.map(Checklist::key_columns).unwrap_or_default());
        let kind = kind.map_or(OTHER_KIND, |it| &it.name).into();
        writer.record.rest.key_facts.get_or_insert_default().push(KeyFacts {
            document,
            kind,
            facts: Vec::new(),
        });
        let mut found = Vec::<(String, Vetted)>::new();
        for (at, (column, key)) in columns.iter().enumerate() {
            writer.record.job.busy(format!("Finding key fact {} of {}", at + 1, columns.len()));
            let answer = match self.fill(writer, column, key).await {
                Err(error) if error.code != ErrorCode::Stopped => {
                    let notes = vec![format!("Not every key fact could be looked for. {error}")];
                    Answer { is_unclear: true, notes, ..Answer::default() }
                }
                answer => answer?,
            };
            let (record, title) = (&mut writer.record, column.heading().to_owned());
            if at == 0 {
                record.head("#### Key facts");
            }
            let label = format!("- **{}:** ", as_markdown(title.trim_end_matches(':')));
            let claim = match sentence(column, &answer) {
                Some(sentence) => {
                    // One clause may give two facts, and is quoted once.
                    let same =
                        found.iter().find(|it| it.1.text == sentence.text && it.1.is_quote());
                    let text = same.map_or(sentence.text.clone(), |it| format!("see {}", it.0));
                    record.edit(|draft| draft.append(&label));
                    record.add(Vetted { text, ..sentence.clone() }, "\n").await;
                    found.push((title.clone(), sentence));
                    Some(record.draft.claims.len() - 1)
                }
                None => {
                    let lack = if answer.is_unclear { "unclear" } else { "not found" };
                    record.edit(|draft| draft.append(&format!("{label}{lack}\n")));
                    None
                }
            };
            answer.notes.into_iter().for_each(|note| record.note(note));
            let own = record.rest.key_facts.iter_mut().flatten().last();
            own.into_iter().for_each(|it| {
                it.facts.push(KeyFact { title: title.clone(), value: answer.value.clone(), claim })
            });
        }
        Ok(found.into_iter().map(|it| it.1).collect())
    }

    async fn fill(
        &self,
        writer: &mut Writer<'_>,
        column: &Column,
        key: &KeyColumn,
    ) -> Result<Answer> {
        let (corpus, job) =
            (writer.record.corpus.only(&self.document.id), writer.record.job.with_only_notices());
        let lean = Lean::of(column, writer.author, &job).await?;
        // The reranker can't narrow another language down to a sentence, so the model is given more.
        let is_retry = !self.document.language.is_english();
        let desk = Desk {
            corpus: &*corpus,
            author: writer.author,
            judge: writer.record.judge,
            instructions: "",
            job: &job,
            keep: &|_| {},
        };
        let fact = Fact { key, pages: self.pages, prose: self.prose, headings: self.headings };
        let answer =
            cell(desk, Asking { column, lean: &lean, questions: 1, is_retry, fact: Some(fact) })
                .await;
        writer.record.rest.stats = writer.author.stats();
        answer.ending.error().map_or(Ok(answer), Err)
    }
}

fn sentence(column: &Column, answer: &Answer) -> Option<Vetted> {
    let verdict = answer.claims.first()?.verdict?;
    let text = match answer.value.as_ref()? {
        Value::Text(date) if column.kind == Kind::Date => {
            Date::parse(date).map_or(date.clone(), Date::in_words)
        }
        Value::Text(text) => text.clone(),
        Value::Truth(_) | Value::Number(_) => answer.text.clone(),
    };
    Some(Vetted { text, finding: Finding::by_code(verdict, answer.citations.clone()) })
}
