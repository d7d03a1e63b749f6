//! A review table for a spreadsheet.

use crate::{
    api::{Cell, Review, ReviewLine},
    wording,
};

/// Excel takes a file without it for one in a legacy encoding.
pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

impl Review {
    /// Two columns for each question: the answer with whatever is amiss with it, and its pages.
    pub fn to_csv(&self) -> String {
        let headings =
            self.columns.iter().flat_map(|it| [it.column.heading().into(), "Pages".into()]);
        let mut csv =
            BYTE_ORDER_MARK.to_owned() + &line(["Document".into()].into_iter().chain(headings));
        for ReviewLine { file, cells, .. } in &self.rows {
            let cell = |cell| [wording::cell(cell, false), pages(cell)];
            let cells = cells.iter().flat_map(cell);
            csv += &line([file.clone()].into_iter().chain(cells));
        }
        csv
    }
}

fn pages(cell: &Cell) -> String {
    let answer = cell.as_reply().filter(wording::shows_answer);
    answer.as_ref().map(wording::places_by_verdict).unwrap_or_default().join("; ")
}

fn line(fields: impl Iterator<Item = String>) -> String {
    Vec::from_iter(fields.map(|field| quoted(&inert(&field)))).join(",") + "\r\n"
}

/// Text that a spreadsheet would run as a formula gets an apostrophe, which marks it as text.
pub(super) fn inert(text: &str) -> String {
    let starts_formula = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{text}", if starts_formula { "'" } else { "" })
}

pub(super) fn quoted(field: &str) -> String {
    format!("\"{}\"", field.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use carrel_vault::CellRow;
    use serde_json::json;

    use super::*;
    use crate::{api::Column, tables::cells::from_row as cell_from};

    #[test]
    fn each_mark_is_kept_and_no_cell_claims_more_than_it_knows() {
        let cell = |text: &str, state, supported: Option<bool>| {
            let claim = |it| json!({"text": text, "citations": [0], "supported": it, "doubts": []});
            let details = json!({
                "state": state,
                "found": supported.is_some(),
                "citations": [{"document": "d", "file": "a.pdf", "page": 2, "quote": "Q."}],
                "claims": Vec::from_iter(supported.map(claim)),
            });
            Some((text.to_owned(), details.to_string()))
        };
        let cells = [
            cell("Sound.", "done", Some(true)),
            cell("Weak.", "done", Some(false)),
            cell("It seems", "cut", None),
            cell("Who knows.", "done", None),
            cell("It", "stopped", None),
            None,
        ];
        let stored = |cell: Option<(String, String)>| {
            let (text, details) = cell.unzip();
            let row = CellRow { text: text.unwrap_or_default(), details, ..CellRow::default() };
            cell_from(row, &Column::default()).unwrap()
        };
        let cells = cells.into_iter().map(stored).collect();
        let line = ReviewLine { id: 1, document: "d".into(), file: "a.pdf".into(), cells };
        let csv = Review { rows: vec![line], ..Review::default() }.to_csv();
        assert_eq!(
            csv.lines().nth(1).unwrap().replace('"', ""),
            "a.pdf,Sound.,p. 2,Weak. [unsure: p. 2],unsure: p. 2,\
             It seems [This reply reached the limit on its length.],,not found,,not answered,,not answered,"
        );
    }

    #[test]
    fn a_field_that_starts_like_a_formula_stays_text_and_money_is_unchanged() {
        let fields = ["=1+1", " -2", "@x", "\t", "$5 or $9", "a \"b\",\nc"].map(str::to_owned);
        assert_eq!(
            line(fields.into_iter()),
            "\"'=1+1\",\"' -2\",\"'@x\",\"'\t\",\"$5 or $9\",\"a \"\"b\"\",\nc\"\r\n"
        );
    }
}
