//! Changing a note. A statement keeps its mark only for as long as it keeps its words.

use carrel_error::{Error, Result};
use carrel_job::Job;
use carrel_search::{Entailment, Shelf};

use super::{
    Content, Notes,
    clippings::{citing, within_limit},
    documents_of,
};
use crate::{
    api::{Details, Matter, Note, NoteEdit},
    stored::encode,
};

impl Notes {
    /// A note of the user's own, after the matter's others.
    pub async fn add(&self, matter: &Matter, note: NoteEdit, job: &Job) -> Result<Note> {
        let content = self.edited(matter, Content::default(), note, job).await?;
        self.get(self.access.vault()?.add_note(matter.holder(), None, &encode(&content))?)
    }

    /// If it is stopped, the note stays as it was.
    pub async fn edit(&self, id: i64, edit: NoteEdit, job: &Job) -> Result<Note> {
        let Note { matter, title, quote, body, comment, .. } = self.get(id)?;
        let old = Content { title, quote, text: body.text, details: body.details, comment };
        let new = self.edited(&matter, old, edit, job).await?;
        self.access.vault()?.set_note(id, &encode(&new))?;
        self.get(id)
    }

    async fn edited(
        &self,
        matter: &Matter,
        old: Content,
        edit: NoteEdit,
        job: &Job,
    ) -> Result<Content> {
        let [title, text, comment] = [&edit.title, &edit.text, &edit.comment].map(|it| it.trim());
        within_limit([title, text, comment])?;
        if old.quote.is_none() && [title, text, comment].iter().all(|it| it.is_empty()) {
            return Err(Error::failed("A note needs a title, a statement or a comment"));
        }
        let (text, details) = match text == old.text {
            true => (old.text, old.details),
            false => self.checked(matter, &old, text, job).await?,
        };
        let (title, comment) = (title.replace('\n', " "), comment.into());
        Ok(Content { title, quote: old.quote, text, details, comment })
    }

    /// Against the documents that it cites, and its matter's.
    async fn checked(
        &self,
        matter: &Matter,
        Content { details: old, quote, .. }: &Content,
        text: &str,
        job: &Job,
    ) -> Result<(String, Details)> {
        let vault = &self.access.vault()?;
        let mut documents = documents_of(vault, matter)?;
        for cited in old.citations.iter().chain(quote) {
            if documents.iter().all(|it| it.id != cited.document) {
                documents.extend(vault.document_as(&cited.document, &cited.file).ok());
            }
        }
        let _stop_on_lock = self.access.stop_on_lock(job);
        let (shelf, judge) =
            (Shelf::new(&self.finder, vault, documents, job), Entailment::new(&self.finder, job));
        let new = carrel_answer::check(&shelf, &judge, text, job, &|_| {}).await;
        new.ending.error().map_or(Ok(()), Err)?;

        // What code worked out, such as a sum or a change, can't be checked from its words alone.
        let (mut citations, mut claims) = (Vec::new(), Vec::new());
        for claim in &new.claims {
            claims.push(match old.claims.iter().find(|it| it.text == claim.text) {
                Some(same) => citing(same, &old.citations, &mut citations),
                None => citing(claim, &new.citations, &mut citations),
            });
        }
        let details =
            Details { found: true, citations, claims, notes: new.notes, ..Details::default() };
        Ok((new.text, details))
    }
}
