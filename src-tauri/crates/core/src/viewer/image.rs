//! What lies over the picture of a page.

use std::ops::Range;

use carrel_documents::{Layout, Rect};
use carrel_text::Page;

use super::tables;
use crate::api::{Highlight, PageComment, PageTable, PageView, PageWord};

pub(super) fn view(page: &Page, layout: &Layout, quoted: Option<Range<usize>>) -> PageView {
    let comment = |bytes: Range<usize>| {
        let is_cited = quoted.as_ref().is_some_and(|it| bytes.contains(&it.start));
        Some(PageComment { text: page.words(&bytes), is_cited, rect: around(layout, bytes)? })
    };
    // A line of prose with a wide gap can pass for a table of one row.
    let tables = tables::on(page).enumerate().filter(|(_, (_, grid))| grid.rows.len() > 1);
    let tables = tables.filter_map(|(index, (block, _))| {
        Some(PageTable { index, rect: around(layout, block.bytes.clone())? })
    });
    PageView::Image {
        words: words(page, layout),
        comments: page.comments(&(0..page.text.len())).into_iter().filter_map(comment).collect(),
        tables: tables.collect(),
        highlights: quoted.map(|bytes| highlights(layout, bytes)).unwrap_or_default(),
    }
}

impl From<Rect> for Highlight {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x, y, width, height }
    }
}

pub(super) fn highlights(layout: &Layout, bytes: Range<usize>) -> Vec<Highlight> {
    layout.rects(bytes).into_iter().map(Highlight::from).collect()
}

fn around(layout: &Layout, bytes: Range<usize>) -> Option<Highlight> {
    highlights(layout, bytes).into_iter().reduce(|a, b| {
        let (x, y) = (a.x.min(b.x), a.y.min(b.y));
        let [right, bottom] =
            [(a.x + a.width).max(b.x + b.width), (a.y + a.height).max(b.y + b.height)];
        Highlight { x, y, width: right - x, height: bottom - y }
    })
}

/// Those that the picture shows.
fn words(page: &Page, layout: &Layout) -> Vec<PageWord> {
    let is_shown = |(bytes, _): &(Range<usize>, Rect)| page.comments(bytes).is_empty();
    let word = |(bytes, rect): (Range<usize>, Rect)| {
        let mark = page.unsaid(&bytes).last().filter(|it| it.words.end <= bytes.end);
        let end = mark.map_or(bytes.end, |it| it.bytes.end.max(bytes.end));
        let gap = match page.text.get(end..)?.chars().next() {
            Some(' ') => " ",
            Some('\n') | None => "\n",
            Some(_) => "",
        };
        page.text.get(bytes.clone())?;
        let is_struck = page.all_unsaid(&bytes).is_some();
        Some(PageWord { text: page.words(&bytes) + gap, is_struck, rect: rect.into() })
    };
    layout.words().filter(is_shown).filter_map(word).collect()
}
