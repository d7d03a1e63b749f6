//! All rows of a sheet or a CSV, which Carrel holds as a table on each of many pages.

use carrel_error::Result;
use carrel_text::{BlockKind, Entry, Excerpt, Line, Paging};

use crate::{
    corpus::{Corpus, Source},
    english::{List, words},
};

const TOTALS: List = List("grand sub subtotal sum total totals");

#[derive(Debug)]
pub(super) struct Ledger {
    /// Its sheet and its file.
    pub name: String,
    pub columns: Vec<String>,
    pub header: Excerpt,
    /// Each with the index of its page.
    pub rows: Vec<(usize, Line)>,
    pub pages: Vec<Excerpt>,
    /// How many rows were left out because they add others up, and because they are hidden or struck.
    pub totals: usize,
    pub unsaid: usize,
}

impl Ledger {
    pub fn all(corpus: &dyn Corpus) -> Result<Vec<Self>> {
        let mut ledgers = Vec::<Self>::new();
        for source in corpus.sources() {
            if is_spreadsheet(corpus, source)? {
                source.excerpts(corpus)?.iter().for_each(|page| add(&mut ledgers, page));
            }
        }
        ledgers.retain(|it| it.rows.len() > 1);
        Ok(ledgers)
    }

    pub fn entries(&self, column: usize) -> impl Iterator<Item = &Entry> {
        self.rows.iter().filter_map(move |(_, line)| line.entry(column))
    }

    /// Whether most of a column's cells are figures.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.entries(column).map(|it| if it.amount.is_some() { 1 } else { -1 }).sum::<i64>() > 0
    }

    pub fn source(&self, (page, line): &(usize, Line)) -> Option<Excerpt> {
        self.pages[*page].at(line.bytes.clone())
    }
}

/// A workbook, or a file without pages that starts as nothing but a table.
fn is_spreadsheet(corpus: &dyn Corpus, source: &Source) -> Result<bool> {
    if source.paging != Paging::Sections || source.pages == 0 {
        return Ok(source.paging == Paging::Sheets);
    }
    let page = corpus.page(&source.id, 1, source.reading)?;
    let tables = page.structure.blocks.iter().filter(|it| matches!(it.kind, BlockKind::Table(_)));
    Ok(2 * tables.map(|it| it.bytes.len()).sum::<usize>() > page.text.len())
}

/// A table goes on from the last one if it has the same sheet and the same header, or none.
fn add(ledgers: &mut Vec<Ledger>, page: &Excerpt) {
    let name = match page.page.sheet() {
        Some(sheet) => format!("{sheet} of {}", page.file),
        None => page.file.clone(),
    };
    for block in &page.page.structure.blocks {
        let (BlockKind::Table(grid), Some(table)) =
            (&block.kind, page.page.table(block.bytes.start))
        else {
            continue;
        };
        let goes_on = ledgers.last().is_some_and(|last| {
            let is_same =
                last.columns.iter().zip(&table.columns).all(|(a, b)| a == b || b.is_empty());
            last.header.document == page.document && last.name == name && is_same
        });
        if !goes_on {
            let header = grid.rows[..grid.header_rows].last();
            let Some(header) = header.and_then(|row| page.at(row.bytes.clone())) else { continue };
            let (name, columns, (rows, pages, totals, unsaid)) =
                (name.clone(), table.columns, Default::default());
            ledgers.push(Ledger { name, columns, header, rows, pages, totals, unsaid });
        }
        let Some(ledger) = ledgers.last_mut() else { continue };
        ledger.pages.push(page.clone());
        let body = grid.rows[grid.header_rows..].iter();
        ledger.unsaid += body.filter(|row| page.page.all_unsaid(&row.bytes).is_some()).count();
        for line in table.lines {
            let label = words(&line.label);
            // "Total", "Grand total" and "North total", but not a customer named "Total Foods Ltd".
            let is_total = label.last().is_some_and(|it| TOTALS.has(&it.lower))
                || (label.first().is_some_and(|it| TOTALS.has(&it.lower))
                    && line.entries.len() < ledger.columns.len());
            if is_total {
                ledger.totals += 1;
            } else if line.entries.len() > 1 || ledger.columns.len() == 1 {
                ledger.rows.push((ledger.pages.len() - 1, line));
            }
        }
    }
}
