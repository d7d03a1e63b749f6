//! Making a note of something. It is a copy, so it stays when its chat, table or document goes.

use carrel_error::{Error, Result};
use carrel_text::{Excerpt, as_markdown, page_place};

use super::{Content, Notes};
use crate::{
    api::{Citation, Claim, Clipping, Details, Document, Matter, Message, Note, Quoted, Verdict},
    stored::{self, encode},
    viewer, wording,
};

/// In bytes.
const LONGEST_TEXT: usize = 500_000;

impl Notes {
    /// After the matter's other notes.
    pub async fn keep(&self, matter: &Matter, clipping: Clipping, comment: &str) -> Result<Note> {
        let mut content = match clipping {
            Clipping::Passage { document, page, quote } => self.passage(&document, page, quote)?,
            Clipping::Reply { chat, message, claim } => self.reply(&chat, message, claim)?,
            Clipping::Cell { table, row, column } => self.cell(&table, row, column)?,
            Clipping::Change { old, new, index } => self.change(&old, &new, index).await?,
        };
        content.comment = [&content.comment, comment].join("\n").trim().into();
        within_limit([&content.comment, content.quote.as_ref().map_or("", |it| &it.quote)])?;
        let page = content.quote.as_ref().map(|it| (it.document.as_str(), it.page));
        self.get(self.access.vault()?.add_note(matter.holder(), page, &encode(&content))?)
    }

    /// Words that run on to the next page are kept as they were selected, and can't be marked.
    fn passage(&self, document: &Document, page: u32, quote: String) -> Result<Content> {
        let whole = self.access.vault()?.page(&document.id, page)?.page;
        let whole = Excerpt::whole(&document.id, &document.file, whole);
        let quoted = Quoted { page, quote, bytes: None };
        let found = viewer::on_page(&whole.page, &quoted).and_then(|bytes| whole.at(bytes));
        let as_selected = || Citation {
            document: document.id.clone(),
            file: document.file.clone(),
            page,
            place: if whole.page.paging.is_numbered() { page_place(page) } else { whole.place() },
            quote: quoted.quote.clone(),
            ..Citation::default()
        };
        let quote = Some(found.map_or_else(as_selected, |it| it.citation()));
        Ok(Content { quote, ..Content::default() })
    }

    fn reply(&self, chat: &str, message: i64, claim: Option<usize>) -> Result<Content> {
        let (title, Message { text, details, .. }) = self.chats.titled_reply(chat, message)?;
        let Some(index) = claim else {
            let details = Details { thinking: None, stats: None, table: None, ..details };
            return Ok(Content { title, text, details, ..Content::default() });
        };
        let own = details.claims.get(index).ok_or_else(|| gone("statement"))?;
        let mut citations = Vec::new();
        let claims = vec![citing(own, &details.citations, &mut citations)];
        let details = Details { found: true, claims, citations, ..Details::default() };
        Ok(Content { text: own.text.clone(), details, ..Content::default() })
    }

    fn cell(&self, table: &str, row: i64, column: i64) -> Result<Content> {
        let table = self.access.vault()?.review(table)?;
        let line = table.lines.iter().find(|it| it.id == row).ok_or_else(|| gone("cell"))?;
        let columns = crate::tables::columns(&table)?;
        let asked = columns.iter().find(|it| it.id == column).ok_or_else(|| gone("cell"))?;
        let cell = self.tables.cell(row, column)?.cell;
        let Message { text, details, .. } = (cell.as_reply().filter(wording::shows_answer))
            .unwrap_or_else(|| stored::reply(as_markdown(&cell.text), Details::default()));
        let Details { citations, claims, mut notes, .. } = details;
        notes.extend(wording::decided(&cell));
        Ok(Content {
            title: format!("{} ({})", asked.column.heading(), line.name),
            quote: None,
            text,
            details: Details { found: true, citations, claims, notes, ..Details::default() },
            comment: cell.comment,
        })
    }

    async fn change(&self, old: &Document, new: &Document, index: usize) -> Result<Content> {
        let changes = self.library.compare(old, new).await?.changes;
        let change = changes.get(index).ok_or_else(|| gone("change"))?;
        let (text, citations) = (as_markdown(&change.summary), change.citations());
        let claim = Claim {
            text: text.clone(),
            citations: (0..citations.len()).collect(),
            supported: !change.is_doubtful,
            verdict: Some(if change.is_doubtful { Verdict::Unsure } else { Verdict::Supported }),
            doubts: Vec::new(),
        };
        let details = Details { found: true, citations, claims: vec![claim], ..Details::default() };
        Ok(Content { title: wording::change_heading(change), text, details, ..Content::default() })
    }
}

/// The claim with its citations taken `from` one list, and added `to` another.
pub(super) fn citing(claim: &Claim, from: &[Citation], to: &mut Vec<Citation>) -> Claim {
    let start = to.len();
    to.extend(claim.citations.iter().filter_map(|&at| from.get(at)).cloned());
    Claim { citations: (start..to.len()).collect(), ..claim.clone() }
}

pub(super) fn within_limit<const N: usize>(texts: [&str; N]) -> Result<()> {
    match texts.iter().map(|it| it.len()).sum() {
        0..=LONGEST_TEXT => Ok(()),
        _ => Err(Error::failed("That is too long for a note. Make several of it")),
    }
}

fn gone(what: &str) -> Error {
    Error::failed(format!("That {what} is no longer there"))
}
