//! Names that a document sets out in a fixed form, which code reads better than a model: a contract's
//! [`parties`], and a transcript's speakers.

use carrel_error::Result;
use carrel_text as text;

use super::{Cell, parties};
use crate::{
    english::{List, Word},
    phrasing::names_documents,
    vetted::Vetted,
};

const OF_SPEAKERS: List = List("attendees participants speakers");
/// With no other words than these, a question asks for the parties and nothing about them.
const OF_PARTIES: List = List("contracting name names parties");
/// So many speakers' first turns are cited.
const MOST_CITED: usize = 3;

impl Cell<'_, '_> {
    /// `None` unless that is what was `asked`, and the document has them in that form.
    pub(super) fn people(&self, asked: &[Word]) -> Result<Option<Vetted>> {
        let asks_for = |list: List| {
            list.is_in(asked)
                && asked.iter().all(|it| {
                    !it.is_telling()
                        || list.has(&it.lower)
                        || names_documents(&it.lower)
                        || it.lower == "meeting"
                })
        };
        let (names, sources) = if asks_for(OF_SPEAKERS) {
            let speakers = text::speakers(&self.pages()?);
            (speakers.iter().map(|it| it.text().into()).collect(), speakers)
        } else if asks_for(OF_PARTIES) {
            parties::of(&self.pages()?).unwrap_or_default()
        } else {
            return Ok(None);
        };
        let cited = &sources[..sources.len().min(MOST_CITED)];
        Ok((!names.is_empty()).then(|| Vetted::by_code(names.join("; "), cited)))
    }
}
