//! All of a table, from the part of it that is on one page.

use carrel_error::{Error, Result};
use carrel_text::{Block, BlockKind, Grid, Page, Paging};

use crate::export::Sheet;

/// The tables of a page, in order.
pub(super) fn on(page: &Page) -> impl Iterator<Item = (&Block, &Grid)> {
    page.structure.blocks.iter().filter_map(|block| Some((block, grid(block)?)))
}

/// The table with that `index` on `page`, with its parts on the pages around. `page_at` gives the
/// page of a number, if the document has it.
pub(super) fn whole(
    page: &Page,
    index: usize,
    page_at: impl Fn(u32) -> Result<Option<Page>>,
) -> Result<Sheet> {
    let (block, own) =
        on(page).nth(index).ok_or_else(|| Error::failed("There is no such table"))?;
    let (mut before, mut after) = (Vec::<Page>::new(), Vec::<Page>::new());
    let mut is_open = body(page).next() == Some(block);
    while is_open {
        let next = before.last().unwrap_or(page);
        let Some(earlier) = page_at(next.number - 1)?.filter(|it| goes_on(it, next)) else { break };
        is_open = body(&earlier).count() == 1;
        before.push(earlier);
    }
    is_open = body(page).next_back() == Some(block);
    while is_open {
        let last = after.last().unwrap_or(page);
        let Some(later) = page_at(last.number + 1)?.filter(|it| goes_on(last, it)) else { break };
        is_open = body(&later).count() == 1;
        after.push(later);
    }
    let before = before.iter().rev().filter_map(|it| Some((it, grid(body(it).next_back()?)?)));
    let after = after.iter().filter_map(|it| Some((it, grid(body(it).next()?)?)));
    Sheet::new(&Vec::from_iter(before.chain([(page, own)]).chain(after)))
}

/// Whether a page ends with a table that the next one starts with the rest of: under the same
/// header, or under none.
fn goes_on(page: &Page, next: &Page) -> bool {
    let (Some(above), Some(below)) =
        (body(page).next_back().and_then(grid), body(next).next().and_then(grid))
    else {
        return false;
    };
    let header = |page: &Page, grid: &Grid| {
        Vec::from_iter(grid.rows[..grid.header_rows].iter().map(|row| page.words(&row.bytes)))
    };
    let width =
        |grid: &Grid| grid.rows.iter().flat_map(|row| &row.cells).map(|it| it.columns.end).max();
    let is_one_flow = match page.paging {
        _ if page.structure.is_attached != next.structure.is_attached => false,
        Paging::Pages => below.header_rows > 0 || width(above) == width(below),
        Paging::Slides => false,
        Paging::Sheets | Paging::Sections => page.label == next.label || page.structure.is_attached,
    };
    is_one_flow && header(page, above).starts_with(&header(next, below))
}

fn body(page: &Page) -> impl DoubleEndedIterator<Item = &Block> {
    let blocks = page.structure.blocks.iter();
    blocks.filter(|block| !matches!(block.kind, BlockKind::Furniture | BlockKind::Comment))
}

fn grid(block: &Block) -> Option<&Grid> {
    if let BlockKind::Table(grid) = &block.kind { Some(grid) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_followed_over_the_pages_as_far_as_its_header_or_its_columns_go_on() {
        let pages = carrel_text::testing::pages(&[
            "T x | y\nP Fees\nTH A | B\nT a | 1\nF Page 1",
            "F Draft\nTH A | B\nT b | 2",
            "T c | 3\nP Costs\nTH C | D\nT d | 4",
            "TH E | F\nT e | 5",
            "T f | 6 | 7",
        ]);
        let text = |page: usize, index| {
            let page_at = |number| Ok(pages.iter().find(|page| page.number == number).cloned());
            whole(&pages[page - 1], index, page_at).map(|it| it.to_text().replace(['\t', '\n'], ""))
        };
        for (page, index) in [(1, 1), (2, 0), (3, 0)] {
            assert_eq!(text(page, index).unwrap(), "ABa1b2c3");
        }
        assert_eq!(
            [text(1, 0), text(3, 1), text(4, 0)].map(Result::unwrap),
            ["xy", "CDd4", "EFe5"]
        );
        assert!(text(2, 1).is_err());
    }
}
