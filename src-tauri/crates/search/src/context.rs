//! What the search models are given of a passage.

use carrel_vault::PassageRow;

/// Without the bars between cells: each would be a token, and a table has as many as figures.
pub(crate) fn in_context(PassageRow { page, place, .. }: &PassageRow) -> String {
    [page.setting(place), page.live_words(&place.bytes)].join("\n").trim_start().into()
}
