//! Pages for the viewer, drawn from the vault's own copy of the file.

use carrel_documents::{Layout, Rect};

use crate::{Carrel, Highlight, PageView, Result, carrel::blocking};

impl Carrel {
    /// `quote` is a citation's or a hit's text, which stands on the page exactly.
    pub fn page_view(&self, document: &str, page: u32, quote: Option<&str>) -> Result<PageView> {
        let page = self.vault()?.page(document, page)?;
        let quoted = quote.and_then(|quote| page.text.find(quote).map(|at| at..at + quote.len()));
        let layout = Layout::from_bytes(&page.layout).unwrap_or_default();

        Ok(match layout.size() {
            Some((width, height)) => {
                let rects = quoted.into_iter().flat_map(|range| layout.rects(range));
                let highlight = |Rect { x, y, width, height }| Highlight { x, y, width, height };
                PageView::Image { width, height, highlights: rects.map(highlight).collect() }
            }
            None => {
                let quoted = quoted.unwrap_or(page.text.len()..page.text.len());
                PageView::Text {
                    before: page.text[..quoted.start].into(),
                    after: page.text[quoted.end..].into(),
                    highlight: page.text[quoted].into(),
                }
            }
        })
    }

    /// A PNG that is `width` pixels wide.
    pub async fn page_image(&self, document: &str, page: u32, width: u32) -> Result<Vec<u8>> {
        let (vault, document) = (self.vault()?, document.to_owned());
        let original = blocking(move || vault.original(&document)).await?;
        Ok(self.reader.render(&original.bytes, original.password.as_deref(), page, width).await?)
    }
}
