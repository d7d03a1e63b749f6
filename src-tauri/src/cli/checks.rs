//! `outline` and `check`, which need no language model.

use std::path::{Path, PathBuf};

use carrel_core::{Citation, Error, Heading, Overview, Result, wording};

use super::{Cli, access::Keeping, progress::Stream};

impl Cli<'_> {
    pub(super) async fn outline(&self, file: &Path) -> Result<()> {
        self.open_vault(Keeping::Optional).await?;
        let overview = self.carrel.library.overview(&self.add(file, None).await?).await?;
        self.print(&overview, || {
            let Overview { outline, key_sentences, questions, .. } = &overview;
            let heading = |Heading { text, place, depth, .. }: &Heading| {
                let place = String::from_iter(place.iter().map(|place| format!(" [{place}]")));
                format!("{}{text}{place}", "  ".repeat((*depth).into()))
            };
            let sentence = |Citation { quote, place, .. }: &Citation| format!("{quote} [{place}]");
            let lists = [
                ("Outline", Vec::from_iter(outline.iter().map(heading))),
                ("Key sentences", key_sentences.iter().map(sentence).collect()),
                ("Questions to ask", questions.clone()),
            ];
            let list = |(title, lines): &(&str, Vec<String>)| {
                let lines = lines.iter().map(|line| format!("  {line}\n"));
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
        if !self.carrel.models.list()?.search.installed {
            self.display
                .note("`carrel models pull search` installs the model that checks meaning.");
        }
        self.stream(Stream::Sentences { name_files: documents.len() > 1 });
        let checked = self.carrel.search.check(text, &documents, &self.job).await?;
        self.print(&checked, || {
            let lines = wording::tally(&checked.claims).into_iter().chain(checked.notes.clone());
            lines.map(|line| format!("\n{line}")).collect()
        })
    }
}
