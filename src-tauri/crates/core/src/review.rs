//! Review tables: the same questions, asked of each of many documents.

use carrel_vault::ReviewRow;

use crate::{
    Carrel, Error, Job, Message, MessageState, Options, Result, Review, ReviewEntry, ReviewLine,
    Role, Update, chats::title_from, job::Pace,
};

impl Carrel {
    /// Makes an empty table, for [`Carrel::fill_review`].
    pub fn create_review(&self, documents: &[String], questions: &[String]) -> Result<Review> {
        let questions = questions.iter().map(|it| checked(it).map(str::to_owned));
        let questions = questions.collect::<Result<Vec<_>>>()?;
        if documents.is_empty() || questions.is_empty() {
            return Err(Error::failed("A table needs a document and a question"));
        }
        self.review(&self.vault()?.create_review(documents, &questions)?)
    }

    /// Newest first.
    pub fn reviews(&self) -> Result<Vec<ReviewEntry>> {
        let entry = |ReviewRow { id, questions, chats }| ReviewEntry {
            id,
            title: title_from(&questions.join(" ")),
            documents: chats.len(),
        };
        Ok(self.vault()?.reviews()?.into_iter().map(entry).collect())
    }

    pub fn review(&self, id: &str) -> Result<Review> {
        let ReviewRow { id, questions, chats } = self.vault()?.review(id)?;
        let mut rows = Vec::new();
        for chat in chats {
            let chat = self.chat(&chat)?;
            let replies = chat.messages.into_iter().filter(|it| it.role == Role::Assistant);
            let cells = replies.take(questions.len()).collect();
            rows.extend(chat.documents.into_iter().next().map(|it| ReviewLine {
                chat: chat.id,
                document: it.id,
                file: it.file,
                cells,
            }));
        }
        Ok(Review { id, questions, rows })
    }

    pub fn add_review_question(&self, id: &str, question: &str) -> Result<Review> {
        self.vault()?.add_review_question(id, checked(question)?)?;
        self.review(id)
    }

    pub async fn delete_review(&self, id: &str) -> Result<()> {
        let (vault, id) = (self.vault()?, id.to_owned());
        Ok(crate::carrel::blocking(move || vault.delete_review(&id)).await?)
    }

    /// Answers the cells that have no finished answer, a document at a time. Each is stored as it
    /// ends, so after a stop or a failure this goes on where it was.
    pub async fn fill_review(&self, id: &str, options: &Options, job: &Job) -> Result<Review> {
        let Review { questions, rows, .. } = self.review(id)?;
        let (mut pace, quiet) = (Pace::default(), job.with_only_notices());
        for (row, ReviewLine { chat, file, cells, .. }) in rows.iter().enumerate() {
            for (column, question) in questions.iter().enumerate() {
                if cells.get(column).is_some_and(is_finished) {
                    continue;
                }
                let done = (row * questions.len() + column) as f64;
                let label = format!("Reading {file}, document {} of {}", row + 1, rows.len());
                job.send(pace.progress(label, done / (rows.len() * questions.len()) as f64));
                let reply = match cells.get(column) {
                    Some(_) => self.retry(chat, options, &quiet).await?,
                    None => self.ask_alone(chat, question, options, &quiet).await?,
                };
                job.send(Update::Cell { row, column });
                if !is_finished(&reply) {
                    return Err(reply.details.error.map_or_else(Error::stopped, Error::failed));
                }
            }
        }
        self.review(id)
    }
}

impl Review {
    /// Two columns for each question: the answer, and its pages.
    pub fn to_csv(&self) -> String {
        let headings = self.questions.iter().flat_map(|it| [it.clone(), "Pages".into()]);
        let mut csv = csv_line(["Document".into()].into_iter().chain(headings));
        for ReviewLine { file, cells, .. } in &self.rows {
            let cells = (0..self.questions.len()).flat_map(|at| cell(cells.get(at)));
            csv += &csv_line([file.clone()].into_iter().chain(cells));
        }
        csv
    }
}

fn checked(question: &str) -> Result<&str> {
    Some(question.trim())
        .filter(|question| !question.is_empty())
        .ok_or_else(|| Error::failed("A question can't be empty"))
}

fn is_finished(reply: &Message) -> bool {
    matches!(reply.details.state, MessageState::Done | MessageState::Cut)
}

fn cell(reply: Option<&Message>) -> [String; 2] {
    let Some(Message { text, details, .. }) = reply.filter(|reply| is_finished(reply)) else {
        return Default::default();
    };
    if !details.found {
        return ["not found".into(), String::new()];
    }
    let doubts = details.claims.iter().flat_map(|claim| &claim.doubts);
    let doubts = String::from_iter(doubts.map(|doubt| format!(" [{doubt}]")));
    let mut pages = Vec::from_iter(details.citations.iter().map(|citation| citation.page));
    pages.sort();
    pages.dedup();
    // "p." keeps a spreadsheet from reading "1, 200" as a number.
    let pages = Vec::from_iter(pages.iter().map(u32::to_string)).join(", ");
    [format!("{text}{doubts}"), format!("p. {pages}")]
}

/// A field that a spreadsheet would run as a formula gets an apostrophe, which marks it as text.
fn csv_line(fields: impl Iterator<Item = String>) -> String {
    let field = |text: String| {
        let starts_formula = text.starts_with(['\t', '\r'])
            || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("\"{}{}\"", if starts_formula { "'" } else { "" }, text.replace('"', "\"\""))
    };
    Vec::from_iter(fields.map(field)).join(",") + "\r\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_that_starts_like_a_formula_stays_text_and_money_is_unchanged() {
        let fields = ["=1+1", " -2", "@x", "\t", "$5 or $9", "a \"b\",\nc"].map(str::to_owned);
        assert_eq!(
            csv_line(fields.into_iter()),
            "\"'=1+1\",\"' -2\",\"'@x\",\"'\t\",\"$5 or $9\",\"a \"\"b\"\",\nc\"\r\n"
        );
    }
}
