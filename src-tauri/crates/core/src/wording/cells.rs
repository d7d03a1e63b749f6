//! What is said of a review table's cell.

use carrel_answer::{CellState, Column};
use pulldown_cmark::{Event, Parser, TagEnd};

use super::{ending, marked, marks, provenance, shows_answer, verdicts};
use crate::api::{Cell, Message};

/// What stands in a cell that has no value.
pub(crate) fn no_value(state: CellState) -> Option<&'static str> {
    match state {
        CellState::Open => Some("not answered"),
        CellState::Answered => None,
        CellState::NotFound => Some("not found"),
        CellState::Unclear => Some("unclear"),
    }
}

pub(crate) fn cell_mark(cell: &Cell) -> &'static str {
    match &cell.decision {
        Some(_) if cell.is_doubtful => "outdated",
        Some(decision) if decision.is_correction => "corrected",
        Some(_) => "confirmed",
        None if cell.state == CellState::Answered => verdicts::label(cell.verdict),
        None => "",
    }
}

pub(crate) fn author(Message { details, .. }: &Message) -> String {
    let model =
        details.stats.as_ref().filter(|it| it.prompt_tokens > 0 || details.server.is_some());
    let model =
        details.stand_ins.first().map(|it| it.model.as_str()).or(model.map(|it| it.model.as_str()));
    match (model, &details.server) {
        (Some("") | None, Some(host)) => host.clone(),
        (Some(model), Some(host)) => format!("{model} at {host}"),
        (Some(model), None) => model.into(),
        (None, None) => "Carrel’s code".into(),
    }
}

/// Who answered and who decided, and what else a reader should know.
pub(crate) fn about_cell(cell: &Cell, column: &Column) -> Vec<String> {
    let reply = cell.reply.as_ref().filter(|it| it.is_finished());
    let earlier = cell.decision.iter().filter(|it| !it.column.asks_as(column));
    let earlier = earlier
        .map(|it| format!("The column has changed since. It then asked: {}", it.column.question));
    let answered = reply.map(|it| format!("Answered by {}.", author(it)));
    let notes = reply
        .into_iter()
        .flat_map(|it| ending(it).map(String::from).into_iter().chain(it.details.notes.clone()));
    decided(cell).into_iter().chain(earlier).chain(answered).chain(notes).collect()
}

pub(crate) fn decided(cell: &Cell) -> Option<String> {
    let decision = cell.decision.as_ref()?;
    let did = if decision.is_correction { "Corrected" } else { "Confirmed" };
    let since = if cell.is_doubtful { ", before the column changed" } else { "" };
    Some(format!("{did} by {}{since}.", decision.by))
}

/// On its own, with its notes. Without `all_places`, only a claim that is not borne out is marked.
pub fn cell(cell: &Cell, all_places: bool) -> String {
    let reply = cell.as_reply().filter(Message::is_finished);
    let answer = match reply.as_ref().filter(|it| shows_answer(it)) {
        Some(reply) => plain(&marked(reply, |it| {
            if all_places || !it.supported { marks(it, reply) } else { Vec::new() }
        })),
        None => cell.text.clone(),
    };
    let notes =
        reply.iter().flat_map(|it| ending(it).map(String::from).into_iter().chain(provenance(it)));
    let comment = (!cell.comment.is_empty()).then(|| format!("Comment: {}", cell.comment));
    marks::with_marks(&answer, &Vec::from_iter(notes.chain(decided(cell)).chain(comment)))
}

/// What Markdown shows.
pub(crate) fn plain(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(part) | Event::Code(part) | Event::Html(part) | Event::InlineHtml(part) => {
                text += &part
            }
            Event::SoftBreak
            | Event::HardBreak
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_)) => text.push('\n'),
            _ => {}
        }
    }
    text.trim_end().into()
}
