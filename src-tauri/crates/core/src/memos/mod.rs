//! Notes, a reply or a comparison as a document to send, with its citations as footnotes.

mod docx;
mod markdown;
mod statements;

use carrel_error::{Error, Result};
use carrel_job::blocking;

use crate::{
    api::{
        Comparison, Document, Matter, Memo, MemoBlock, MemoFormat, MemoLook, MemoRole, MemoSource,
        MemoSpan, Note, Piece, Side,
    },
    notes::Notes,
    wording,
};

#[derive(Debug)]
pub struct Memos {
    pub(crate) notes: Notes,
}

impl Memos {
    pub async fn make(&self, source: &MemoSource) -> Result<Memo> {
        let Notes { access, chats, library, .. } = &self.notes;
        let mut memo = Memo::default();
        match source {
            MemoSource::Notes { matter } => {
                let notes = self.notes.list(matter)?;
                memo.title = match notes.first().map(|it| &it.matter) {
                    Some(Matter::Collection { id }) => access.vault()?.collection(id)?.name,
                    Some(Matter::Chat { id }) => chats.get(id)?.title,
                    None => return Err(Error::failed("There are no notes yet")),
                };
                notes.iter().for_each(|note| memo.add_note(note));
            }
            MemoSource::Reply { chat, message } => {
                let (title, reply) = chats.titled_reply(chat, *message)?;
                memo.title = title;
                memo.add_statements(&reply, MemoRole::Heading);
            }
            MemoSource::Comparison { old, new } => {
                memo.title = format!("Changes from {} to {}", old.file, new.file);
                memo.add_comparison(&library.compare(old, new).await?, [old, new]);
            }
        }
        Ok(memo)
    }

    /// A name for its file, and its bytes.
    pub async fn file(&self, source: &MemoSource, format: MemoFormat) -> Result<(String, Vec<u8>)> {
        let memo = self.make(source).await?;
        let name = wording::title_from(&memo.title.replace(['/', '\\', ':', '?', '"'], " "));
        let bytes = blocking(move || match format {
            MemoFormat::Docx => docx::write(&memo),
            MemoFormat::Markdown => Ok(markdown::write(&memo).into_bytes()),
        });
        Ok((format!("{name}.{}", format.extension()), bytes.await?))
    }
}

impl Memo {
    fn add(&mut self, role: MemoRole, text: &str) {
        let spans = vec![MemoLook::Plain.of(text)];
        self.blocks.extend((!text.is_empty()).then_some(MemoBlock::Text { role, spans }));
    }

    fn footnote(&mut self, text: String) -> MemoSpan {
        self.footnotes.push(text);
        MemoSpan::Footnote { index: self.footnotes.len() - 1 }
    }

    fn add_note(&mut self, Note { title, quote, body, comment, .. }: &Note) {
        // A chat is often named as its first note is.
        if !self.blocks.is_empty() || *title != self.title {
            self.add(MemoRole::Heading, title);
        }
        if let Some(quote) = quote {
            let source =
                self.footnote(format!("{}, {}.", quote.file, wording::source_place(quote)));
            let spans = vec![MemoLook::Plain.of(wording::quote_with_header(quote)), source];
            self.blocks.push(MemoBlock::Text { role: MemoRole::Quote, spans });
        }
        if !body.text.is_empty() {
            self.add_statements(body, MemoRole::Subheading);
        }
        comment.split("\n\n").for_each(|it| self.add(MemoRole::Paragraph, it.trim()));
    }

    fn add_comparison(&mut self, comparison: &Comparison, documents: [&Document; 2]) {
        self.add(MemoRole::Paragraph, &comparison.tally);
        comparison.notes.iter().for_each(|note| self.add(MemoRole::Aside, note));
        for change in &comparison.changes {
            self.add(MemoRole::Subheading, &wording::change_heading(change));
            let sides = [(&change.old, MemoLook::Removed), (&change.new, MemoLook::Added)];
            let cells = sides
                .map(|(side, look)| side.as_ref().map_or(Vec::new(), |it| self.side(it, look)));
            let header = documents.map(|it| vec![MemoLook::Plain.of(&it.file)]);
            self.blocks.push(MemoBlock::Table { rows: vec![header.into(), cells.into()] });
        }
    }

    fn side(&mut self, Side { pieces, citation, .. }: &Side, changed: MemoLook) -> Vec<MemoSpan> {
        let span = |it: &Piece| if it.is_changed { changed } else { MemoLook::Plain }.of(&it.text);
        let source = format!("{}, {}.", citation.file, wording::source_place(citation));
        pieces.iter().map(span).chain([self.footnote(source)]).collect()
    }
}
