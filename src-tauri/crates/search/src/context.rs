//! What the search models are given of a passage.

use carrel_vault::PassageRow;

/// Without the bars between cells: each would be a token, and a table has as many as figures.
pub(crate) fn in_context(PassageRow { page, place, .. }: &PassageRow) -> String {
    let [header, text] = [&place.header, &place.bytes].map(|bytes| page.live_words(bytes));
    let opening = place.heading.split(' ').next().unwrap_or_default();
    let has_heading = text.trim_start().starts_with(opening);
    [if has_heading { "" } else { &place.heading }, &header, &text].join("\n").trim_start().into()
}
