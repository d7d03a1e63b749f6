//! Pages for the viewer, drawn from the vault's own copy of the file.

mod find;
mod image;
mod locate;
mod original;
mod tables;

use std::ops::Range;

use carrel_documents::{Layout, Reader};
use carrel_error::Result;
use carrel_job::blocking;
use carrel_text::{Outline, Page};
use carrel_vault::{DocumentRow, PageRow};
pub(crate) use find::Sought;
pub(crate) use locate::on_page;
use original::LastOriginal;

use crate::{
    access::Access,
    api::{
        Citation, Heading, MatchCount, Note, PageMatch, PageNote, PageOutline, PageView, Quoted,
        TableFormat, TextRange,
    },
    export::{self, Sheet},
};

/// As many as a list can hold and still be drawn at once.
const HEADINGS: usize = 1000;

#[derive(Debug)]
pub struct Viewer {
    access: Access,
    reader: Reader,
    last_original: LastOriginal,
}

impl Viewer {
    pub(crate) fn new(access: Access, reader: Reader) -> Self {
        Self { access, reader, last_original: LastOriginal::default() }
    }

    /// One for each page, in order.
    pub async fn page_outlines(&self, document: &str) -> Result<Vec<PageOutline>> {
        let (vault, document) = (self.access.vault()?, document.to_owned());
        blocking(move || {
            let outline = |number| -> Result<_> {
                let PageRow { page, layout, .. } = vault.page(&document, number)?;
                let size = Layout::from_bytes(&layout).and_then(|layout| layout.size());
                Ok(PageOutline {
                    size,
                    characters: page.text.chars().count(),
                    is_attached: page.structure.is_attached,
                    has_changes: !page.structure.revisions.is_empty(),
                    label: page.label,
                })
            };
            (1..=vault.document(&document)?.pages).map(outline).collect()
        })
        .await
    }

    /// Its headings and clauses.
    pub async fn outline(&self, document: &str) -> Result<Vec<Heading>> {
        let (vault, document) = (self.access.vault()?, document.to_owned());
        blocking(move || {
            let mut outline = Outline::default();
            for page in vault.pages(&vault.document(&document)?) {
                outline.add(&page?);
            }
            Ok(outline.finish(HEADINGS))
        })
        .await
    }

    /// The page to show `quoted` on.
    pub async fn locate(&self, document: &str, quoted: Quoted) -> Result<u32> {
        let (vault, document) = (self.access.vault()?, document.to_owned());
        blocking(move || locate::page(&vault, &document, &quoted)).await
    }

    /// Nothing is highlighted if the page doesn't hold `quoted`.
    pub fn page_view(
        &self,
        document: &str,
        page: u32,
        quoted: Option<&Quoted>,
    ) -> Result<PageView> {
        let (page, layout) = self.laid_out(document, page)?;
        let quoted = quoted.and_then(|quoted| locate::on_page(&page, quoted));
        Ok(match layout.size() {
            Some(_) => image::view(&page, &layout, quoted),
            None => PageView::Text {
                blocks: page.drawn_with_changes(),
                highlight: quoted.map(|bytes| in_utf16(&page.text, &bytes)),
            },
        })
    }

    /// A PNG that is `width` pixels wide.
    pub async fn page_image(&self, document: &str, page: u32, width: u32) -> Result<Vec<u8>> {
        let original = self.last_original.get(&self.access, document).await?;
        Ok(self.reader.render(&original.bytes, original.password.as_deref(), page, width).await?)
    }

    /// How often `query` stands on each page that has it, whatever its case, accents and spacing.
    pub async fn count_matches(&self, document: &str, query: &str) -> Result<Vec<MatchCount>> {
        let (vault, document, sought) =
            (self.access.vault()?, document.to_owned(), Sought::new(query));
        blocking(move || {
            let mut counts = Vec::new();
            for page in vault.pages(&vault.document(&document)?) {
                let page = page?;
                let count = sought.on(&page).len();
                counts.extend((count > 0).then_some(MatchCount { page: page.number, count }));
            }
            Ok(counts)
        })
        .await
    }

    /// The matches that [`Viewer::count_matches`] counts on this page, in order.
    pub fn page_matches(&self, document: &str, page: u32, query: &str) -> Result<Vec<PageMatch>> {
        let (page, layout) = self.laid_out(document, page)?;
        let place = |bytes| PageMatch {
            range: in_utf16(&page.text, &bytes),
            rects: image::highlights(&layout, bytes),
        };
        Ok(Sought::new(query).on(&page).into_iter().map(place).collect())
    }

    /// The highlights of all notes that are on this page.
    pub fn page_notes(&self, document: &str, number: u32) -> Result<Vec<PageNote>> {
        let rows = self.access.vault()?.notes_on_page(document, number)?;
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let (page, layout) = self.laid_out(document, number)?;
        let on_page = |Note { quote, comment, .. }| {
            let Citation { quote, bytes, .. } = quote?;
            let bytes = locate::on_page(&page, &Quoted { page: number, quote, bytes })?;
            let range = in_utf16(&page.text, &bytes);
            Some(PageNote {
                place: PageMatch { range, rects: image::highlights(&layout, bytes) },
                comment,
            })
        };
        let notes = rows.into_iter().map(Note::try_from).collect::<Result<Vec<_>>>()?;
        Ok(notes.into_iter().filter_map(on_page).collect())
    }

    /// A table as text for the clipboard. `index` counts the tables of `page`, from 0. One that
    /// goes on over several pages is given whole.
    pub async fn table_text(&self, document: &str, page: u32, index: usize) -> Result<String> {
        let sheet = self.table(document, page, index).await?;
        Ok(blocking(move || sheet.to_text()).await)
    }

    /// The same, as a file.
    pub async fn table_file(
        &self,
        document: &str,
        page: u32,
        index: usize,
        format: TableFormat,
    ) -> Result<Vec<u8>> {
        let sheet = self.table(document, page, index).await?;
        blocking(move || export::table(&sheet, format)).await
    }

    async fn table(&self, document: &str, page: u32, index: usize) -> Result<Sheet> {
        let vault = self.access.vault()?;
        let DocumentRow { id, pages, reading, .. } = vault.document(document)?;
        blocking(move || {
            let read = |number| vault.page_as_read(&id, number, reading);
            let page_at =
                |number| Ok((1..=pages).contains(&number).then(|| read(number)).transpose()?);
            tables::whole(&read(page)?, index, page_at)
        })
        .await
    }

    fn laid_out(&self, document: &str, page: u32) -> Result<(Page, Layout)> {
        let PageRow { page, layout, .. } = self.access.vault()?.page(document, page)?;
        Ok((page, Layout::from_bytes(&layout).unwrap_or_default()))
    }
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
