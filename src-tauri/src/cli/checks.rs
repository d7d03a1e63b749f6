//! `outline` and `check`, which need no language model.

use std::path::{Path, PathBuf};

use carrel_core::{Citation, Error, Heading, Overview, Result};

use super::{Cli, progress::Stream, vault::Keeping};

impl Cli<'_> {
    pub(super) async fn outline(&self, file: &Path) -> Result<()> {
        self.open_vault(Keeping::Optional).await?;
        let overview = self.carrel.overview(&self.add(file, None).await?.id).await?;
        self.print(&overview, || {
            let Overview { outline, key_sentences } = &overview;
            let headings = outline.iter().map(|Heading { text, page }| (page, text));
            let sentences = key_sentences.iter().map(|Citation { page, quote, .. }| (page, quote));
            let lists =
                [("Outline", Vec::from_iter(headings)), ("Key sentences", sentences.collect())];
            let list = |(title, lines): &(&str, Vec<(&u32, &String)>)| {
                let lines = lines.iter().map(|(page, text)| format!("  {text} [p. {page}]\n"));
                format!("{title}\n{}\n", String::from_iter(lines))
            };
            match String::from_iter(lists.iter().filter(|it| !it.1.is_empty()).map(list)) {
                none if none.is_empty() => "No headings or key sentences were found.".into(),
                text => text,
            }
        })
    }

    pub(super) async fn check(&self, text: &str, files: &[PathBuf]) -> Result<()> {
        if text.trim().is_empty() {
            return Err(Error::failed("The text is empty"));
        }
        self.open_vault(Keeping::Optional).await?;
        let documents = self.add_all(files).await?;
        self.stream(Stream::Sentences { name_files: documents.len() > 1 });
        self.print(&self.carrel.check(text, &documents, &self.job).await?, String::new)
    }
}
