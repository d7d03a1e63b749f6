//! What is said of a comparison.

use carrel_text::shortened;

use crate::api::{Difference, DifferenceKind, Side};

/// So much of each side goes into a question about it.
const ASKED_CHARACTERS: usize = 1200;

/// "Changed: clause 4, p. 2 (amount, date)".
pub fn change_heading(change: &Difference) -> String {
    let place = change.new.as_ref().or(change.old.as_ref()).map_or("", |it| &it.citation.place);
    let subjects = change.subjects.iter().map(|it| it.name());
    let about = Vec::from_iter(subjects.chain(change.is_doubtful.then_some("may be misread")));
    let about = if about.is_empty() { String::new() } else { format!(" ({})", about.join(", ")) };
    format!("{}: {place}{about}", change.kind.name())
}

pub(crate) fn change_tally(changes: &[Difference]) -> String {
    use DifferenceKind::{Added, Changed, Moved, Removed};
    let part = |kind: DifferenceKind| {
        let count = changes.iter().filter(|it| it.kind == kind).count();
        (count > 0).then(|| format!("{count} {}", kind.name().to_lowercase()))
    };
    let parts = Vec::from_iter([Changed, Removed, Added, Moved].into_iter().filter_map(part));
    match changes.len() {
        0 => "No word changed.".into(),
        1 => format!("1 clause differs: {}.", parts.concat()),
        count => format!("{count} clauses differ: {}.", parts.join(", ")),
    }
}

/// The question that has a model explain a change.
pub fn explanation_request(change: &Difference) -> String {
    let says = |which: &str, side: &Option<Side>| match side {
        Some(it) => {
            let text = shortened(&it.text.replace('\n', " "), ASKED_CHARACTERS);
            format!("The {which} version says: “{text}”")
        }
        None => format!("The {which} version has no such clause."),
    };
    let (old, new) = (says("old", &change.old), says("new", &change.new));
    format!("{old}\n\n{new}\n\nWhat does this change mean in practice?")
}
