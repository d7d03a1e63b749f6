//! Pages for the viewer, drawn from the vault's own copy of the file.

mod find;
mod original;

use std::ops::Range;

use carrel_documents::{Layout, Rect};
use find::Sought;
pub(crate) use original::LastOriginal;

use crate::{
    Carrel, Highlight, MatchCount, PageMatch, PageOutline, PageView, PageWord, Result, TextRange,
    carrel::blocking,
};

impl Carrel {
    /// One for each page, in order.
    pub async fn page_outlines(&self, document: &str) -> Result<Vec<PageOutline>> {
        let (vault, document) = (self.vault()?, document.to_owned());
        blocking(move || {
            let outline = |number| -> Result<_> {
                let page = vault.page(&document, number)?;
                let size = Layout::from_bytes(&page.layout).and_then(|layout| layout.size());
                Ok(PageOutline { label: page.label, size, characters: page.text.chars().count() })
            };
            (1..=vault.document(&document)?.pages).map(outline).collect()
        })
        .await
    }

    /// `quote` is a citation's or a hit's text, which stands on the page exactly.
    pub fn page_view(&self, document: &str, page: u32, quote: Option<&str>) -> Result<PageView> {
        let (text, layout) = self.laid_out(document, page)?;
        let quoted = quote.and_then(|quote| text.find(quote).map(|at| at..at + quote.len()));
        Ok(match layout.size() {
            Some(_) => PageView::Image {
                words: words(&text, &layout),
                highlights: quoted.map(|bytes| highlights(&layout, bytes)).unwrap_or_default(),
            },
            None => PageView::Text { highlight: quoted.map(|bytes| in_utf16(&text, &bytes)), text },
        })
    }

    /// A PNG that is `width` pixels wide.
    pub async fn page_image(&self, document: &str, page: u32, width: u32) -> Result<Vec<u8>> {
        let original = self.original(document).await?;
        Ok(self.reader.render(&original.bytes, original.password.as_deref(), page, width).await?)
    }

    /// How often `query` stands on each page that has it, whatever its case, accents and spacing.
    pub async fn count_matches(&self, document: &str, query: &str) -> Result<Vec<MatchCount>> {
        let (vault, document, sought) = (self.vault()?, document.to_owned(), Sought::new(query));
        blocking(move || {
            let pages = vault.page_texts(&document)?.into_iter();
            let counts =
                pages.map(|(page, text)| MatchCount { page, count: sought.within(&text).len() });
            Ok(counts.filter(|matches| matches.count > 0).collect())
        })
        .await
    }

    /// The matches that [`Carrel::count_matches`] counts on this page, in order.
    pub fn page_matches(&self, document: &str, page: u32, query: &str) -> Result<Vec<PageMatch>> {
        let (text, layout) = self.laid_out(document, page)?;
        let place =
            |bytes| PageMatch { range: in_utf16(&text, &bytes), rects: highlights(&layout, bytes) };
        Ok(Sought::new(query).within(&text).into_iter().map(place).collect())
    }

    fn laid_out(&self, document: &str, page: u32) -> Result<(String, Layout)> {
        let page = self.vault()?.page(document, page)?;
        Ok((page.text, Layout::from_bytes(&page.layout).unwrap_or_default()))
    }
}

impl From<Rect> for Highlight {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x, y, width, height }
    }
}

fn highlights(layout: &Layout, bytes: Range<usize>) -> Vec<Highlight> {
    layout.rects(bytes).into_iter().map(Highlight::from).collect()
}

fn words(text: &str, layout: &Layout) -> Vec<PageWord> {
    let word = |(bytes, rect): (Range<usize>, Rect)| {
        let gap = match text.get(bytes.end..)?.chars().next() {
            Some(' ') => " ",
            Some('\n') | None => "\n",
            Some(_) => "",
        };
        Some(PageWord { text: [text.get(bytes)?, gap].concat(), rect: rect.into() })
    };
    layout.words().filter_map(word).collect()
}

fn in_utf16(text: &str, bytes: &Range<usize>) -> TextRange {
    let start = text[..bytes.start].encode_utf16().count();
    TextRange { start, end: start + text[bytes.clone()].encode_utf16().count() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_counted_as_javascript_counts() {
        let text = "é😀 租金 due";
        let at = text.find('租').unwrap();
        assert_eq!(in_utf16(text, &(at..at + "租金".len())), TextRange { start: 4, end: 6 });
    }
}
