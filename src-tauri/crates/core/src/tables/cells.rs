//! A cell as it is shown, and what a person does to one.

use std::env;

use carrel_answer::{CellState, Column, Value};
use carrel_error::{Error, Result};
use carrel_text::{Verdict, as_markdown};
use carrel_vault::{CellPlace, CellRow, NewMessage, decode};

use super::Tables;
use crate::{
    api::{Cell, CellEdit, CellView, Decision, Details, Message, MessageState},
    stored::{self, encode},
    wording,
};

/// In bytes. A cell of a workbook holds little more.
const LONGEST_TEXT: usize = 30_000;

impl Tables {
    pub fn cell(&self, row: i64, column: i64) -> Result<CellView> {
        let vault = self.access.vault()?;
        let stored = vault.cell(CellPlace { row, column })?.ok_or_else(no_cell)?;
        let column = decode(&vault.column(column)?.definition)?;
        let cell = from_row(stored, &column)?;
        Ok(CellView { reply: cell.reply.clone(), about: wording::about_cell(&cell, &column), cell })
    }

    pub fn edit_cell(&self, row: i64, column: i64, edit: CellEdit) -> Result<CellView> {
        let (vault, place) = (self.access.vault()?, CellPlace { row, column });
        let (stored, column_row) = (vault.cell(place)?.ok_or_else(no_cell)?, vault.column(column)?);
        let asked: Column = decode(&column_row.definition)?;
        let cell = from_row(stored.clone(), &asked)?;
        let decide = |text, value, is_correction| {
            let decision =
                Decision { text, value, is_correction, by: person(), column: asked.clone() };
            vault.set_decision(place, Some(&encode(&decision)))
        };
        let reopen = |reply: &Message| {
            let details = Details { state: MessageState::Unfinished, ..reply.details.clone() };
            let open = NewMessage { text: &reply.text, details: &encode(&details) };
            vault.set_answer(row, &column_row, &open, stored.details.as_deref())
        };
        match edit {
            CellEdit::Correct { text: Some(text) } | CellEdit::Comment { text }
                if text.len() > LONGEST_TEXT =>
            {
                return Err(Error::failed("That is too long for a cell. Shorten it"));
            }
            CellEdit::Correct { text: None } => decide(String::new(), None, true)?,
            CellEdit::Correct { text: Some(typed) } => {
                let (text, value) = asked.read(&typed)?;
                decide(text, Some(value), true)?;
            }
            CellEdit::Confirm { text } => match (&cell.decision, cell.state) {
                _ if text != cell.text => {
                    return Err(Error::failed("The cell has changed. Look at it again"));
                }
                (_, CellState::Open | CellState::Unclear) => {
                    return Err(Error::failed(
                        "This cell has no answer to confirm. Correct it instead",
                    ));
                }
                // The column has changed since, so it stands as their own.
                (Some(old), _) if !old.column.asks_as(&asked) && old.value.is_some() => {
                    let (text, value) = asked.read(&text)?;
                    decide(text, Some(value), true)?;
                }
                (old, _) => {
                    decide(text, cell.value, old.as_ref().is_some_and(|it| it.is_correction))?
                }
            },
            CellEdit::Undo => {
                // The answer beneath is to an earlier question too.
                if cell.decision.is_some_and(|it| !it.column.asks_as(&asked)) {
                    cell.reply.iter().try_for_each(reopen)?;
                }
                vault.set_decision(place, None)?;
            }
            CellEdit::Comment { text } => vault.set_comment(place, text.trim())?,
            CellEdit::Retry if cell.decision.is_some() => {
                return Err(Error::failed("A person has decided this cell. Undo that first"));
            }
            CellEdit::Retry => cell.reply.iter().try_for_each(reopen)?,
        }
        self.cell(row, column)
    }
}

impl Cell {
    /// As a reply would give it. A correction is one that cites nothing.
    pub fn as_reply(&self) -> Option<Message> {
        let Some(Decision { text, value, is_correction: true, .. }) = &self.decision else {
            return self.reply.clone();
        };
        let details =
            Details { found: value.is_some(), value: value.clone(), ..Details::default() };
        Some(stored::reply(as_markdown(if value.is_some() { text } else { "" }), details))
    }
}

pub(crate) fn from_row(row: CellRow, column: &Column) -> Result<Cell> {
    let reply = row.details.map(|details| stored::cell(row.text, &details)).transpose()?;
    let answered = reply.as_ref().filter(|it| it.is_finished()).map(answered);
    let mut cell = Cell { comment: row.comment, reply, ..answered.unwrap_or_default() };
    if let Some(decision) = row.decision.as_deref().map(decode::<Decision>).transpose()? {
        if decision.is_correction {
            (cell.verdict, cell.place, cell.author) = (None, String::new(), decision.by.clone());
        }
        cell.state =
            if decision.value.is_some() { CellState::Answered } else { CellState::NotFound };
        (cell.text, cell.value) = (decision.text.clone(), decision.value.clone());
        cell.is_doubtful = !decision.column.asks_as(column);
        cell.decision = Some(decision);
    }
    cell.mark = wording::cell_mark(&cell).into();
    if let Some(text) = wording::no_value(cell.state) {
        cell.text = text.into();
    }
    Ok(cell)
}

fn answered(reply: &Message) -> Cell {
    let Details { claims, citations, value, is_unclear, notes, .. } = &reply.details;
    let author = wording::author(reply);
    if !wording::shows_answer(reply) {
        let state = if *is_unclear { CellState::Unclear } else { CellState::NotFound };
        return Cell {
            state,
            author,
            is_doubtful: *is_unclear || !notes.is_empty(),
            ..Cell::default()
        };
    }
    let text = wording::plain(&reply.text);
    let verdict = claims.iter().filter_map(wording::verdict_of).max();
    Cell {
        state: CellState::Answered,
        // Free text is stored as Markdown, and an older cell has no value.
        value: value
            .clone()
            .filter(|it| *it != Value::Text(reply.text.clone()))
            .or(Some(Value::Text(text.clone()))),
        text,
        is_doubtful: verdict != Some(Verdict::Supported)
            || reply.details.state != MessageState::Done,
        verdict,
        place: citations.first().map(|it| it.place.clone()).unwrap_or_default(),
        author,
        ..Cell::default()
    }
}

fn person() -> String {
    env::var("USER").or_else(|_| env::var("USERNAME")).unwrap_or_else(|_| "a person".into())
}

fn no_cell() -> Error {
    Error::failed("There is no such cell")
}
