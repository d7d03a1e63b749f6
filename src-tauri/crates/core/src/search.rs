//! Searching documents, and keeping them ready for that.

use std::{convert::Infallible, time::Duration};

use carrel_answer::{Answer, Depth};
use carrel_error::Result;
use carrel_job::Job;
use carrel_search::{Entailment, Finder, Question, Shelf};
use carrel_vault::{PassageRow, Scope};

use crate::{
    access::Access,
    api::{Checked, Document, Hit, Hits, Matter},
    notes,
    stored::rows,
};

/// How long indexing rests after a failure.
const PAUSE: Duration = Duration::from_secs(60);

#[derive(Debug)]
pub struct Search {
    pub(crate) access: Access,
    pub(crate) finder: Finder,
}

impl Search {
    /// Looks in `documents`, or in the whole vault.
    pub async fn find(
        &self,
        query: &str,
        documents: Option<&[Document]>,
        limit: usize,
        depth: Depth,
        job: &Job,
    ) -> Result<Hits> {
        let (vault, question) = (self.access.vault()?, Question::new(query, &[]));
        let documents = documents.map(|documents| rows(&vault, documents)).transpose()?;
        let found =
            self.finder.find(&vault, &question, documents.as_deref(), limit, depth, job).await?;
        Ok(Hits { hits: found.passages.iter().map(hit).collect(), times: found.times })
    }

    /// The documents that a search within `matter` goes through.
    pub fn documents_of(&self, matter: &Matter) -> Result<Vec<Document>> {
        Ok(notes::documents_of(&*self.access.vault()?, matter)?
            .into_iter()
            .map(Document::from)
            .collect())
    }

    /// Marks each sentence of any text against `documents`, as a reply's sentences are.
    pub async fn check(&self, text: &str, documents: &[Document], job: &Job) -> Result<Checked> {
        let vault = self.access.vault()?;
        let shelf = Shelf::new(&self.finder, &vault, rows(&vault, documents)?, job);
        let judge = Entailment::new(&self.finder, job);
        let Answer { ending, citations, claims, notes, .. } =
            carrel_answer::check(&shelf, &judge, text, job, &|_| {}).await;
        ending.error().map_or(Ok(Checked { citations, claims, notes }), Err)
    }

    /// Embeds what is not yet embedded of `documents`, or of the whole vault. If the search
    /// models fail, says so and goes on.
    pub async fn index(&self, documents: Option<&[Document]>, job: &Job) -> Result<()> {
        let ids = documents.map(|all| Vec::from_iter(all.iter().map(|it| it.id.clone())));
        let scope = ids.as_deref().map_or(Scope::Vault, Scope::Documents);
        self.finder.index(&self.access.vault()?, scope, job).await
    }

    /// Embeds new passages whenever the vault is open and the chat model isn't working.
    pub async fn keep_indexing(&self) -> Infallible {
        let index = |vault| async move { self.finder.keep_indexing(&vault).await };
        self.access.while_open("indexing", PAUSE, index).await
    }
}

fn hit(row: &PassageRow) -> Hit {
    let [heading, header] = [&row.place.heading, row.header()]
        .map(|text| Some(text.to_owned()).filter(|text| !text.is_empty()));
    Hit {
        document: row.document.clone(),
        file: row.name.clone(),
        page: row.page.number,
        place: row.page.place(&row.place.bytes),
        bytes: row.place.bytes.clone(),
        heading,
        header,
        text: row.text().into(),
    }
}
