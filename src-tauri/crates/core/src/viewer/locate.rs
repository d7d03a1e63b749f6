//! Where quoted text stands now. Its document may have been read again since.

use std::ops::Range;

use carrel_error::Result;
use carrel_text::Page;
use carrel_vault::Vault;

use super::find::Sought;
use crate::api::Quoted;

/// At its own bytes, if they still hold it. Else the same words, as near to those as can be.
pub(crate) fn on_page(page: &Page, quoted: &Quoted) -> Option<Range<usize>> {
    let Quoted { quote, bytes, .. } = quoted;
    let own = bytes.clone().filter(|bytes| page.text.get(bytes.clone()) == Some(quote));
    let start = bytes.as_ref().map_or(0, |bytes| bytes.start);
    own.or_else(|| matches(page, quote).into_iter().min_by_key(|it| it.start.abs_diff(start)))
}

/// Another reading may cut a file that has no pages elsewhere. A quote that has left its section
/// is followed only if there is no doubt where to.
pub(super) fn page(vault: &Vault, document: &str, quoted: &Quoted) -> Result<u32> {
    let document = vault.document(document)?;
    let own = quoted.page.clamp(1, document.pages.max(1));
    if document.paging.is_numbered()
        || on_page(&vault.page_as_read(&document.id, own, document.reading)?, quoted).is_some()
    {
        return Ok(own);
    }
    let mut holders = Vec::new();
    for page in vault.pages(&document) {
        let page = page?;
        holders.extend(matches(&page, &quoted.quote).iter().map(|_| page.number));
    }
    Ok(if let [only] = holders[..] { only } else { own })
}

fn matches(page: &Page, quote: &str) -> Vec<Range<usize>> {
    let exact = page.text.match_indices(quote).map(|(at, _)| at..at + quote.len());
    let (mut found, sought) = (Vec::from_iter(exact), Sought::new(quote));
    if found.is_empty() {
        found = sought.within(&page.text, &[]);
    }
    if found.is_empty() { sought.on(page) } else { found }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_hold_other_text_now_are_never_highlighted() {
        let page = carrel_text::testing::page("P Pay now. Or not. Pay now.");
        let find =
            |quote: &str, bytes| on_page(&page, &Quoted { page: 1, quote: quote.into(), bytes });
        assert_eq!(find("Pay now.", Some(17..25)), Some(17..25));
        assert_eq!(find("Pay\nnow.", Some(14..22)), Some(17..25));
        assert_eq!(find("Pay now.", None), Some(0..8));
        assert_eq!(find("Pay all.", Some(0..8)), None);
    }
}
