//! Files inside a PDF: a portfolio's documents, and what was attached to it or pinned to a page.

use std::collections::HashSet;

use hayro::hayro_syntax::{
    Pdf,
    object::{Array, Dict, Object, Stream},
};

use super::{annotations, strings};
use crate::{
    DocumentError, Limit, Page, allowance::Allowance, extract::Reading, limits::MAX_PAGES,
};

/// Far more nodes than a real tree has. A damaged one can hold a cycle.
const MOST_NODES: usize = 10_000;

/// Adds their pages after the PDF's own.
pub(super) fn read(
    pdf: &Pdf,
    pages: &mut Vec<Page>,
    (mut unpacked, mut text): (Allowance, Allowance),
    reading: &mut Reading,
) -> Result<(), DocumentError> {
    let mut seen = HashSet::new();
    for file in files(pdf) {
        let named = |key| strings::text(&file, key).filter(|name| !name.trim().is_empty());
        let name = named("UF").or_else(|| named("F")).unwrap_or_else(|| "attachment".into());
        // A portfolio writes its folder's number before the name: "<0>lease.pdf".
        let name = name.rsplit(['/', '\\', '>']).next().unwrap_or_default();
        let streams = file.get::<Dict>("EF").unwrap_or_default();
        let Some(stream) = streams.get::<Stream>("F").or_else(|| streams.get("UF")) else {
            continue;
        };
        // Acrobat Distiller attaches its settings.
        if name.ends_with(".joboptions") || !seen.insert(stream.obj_id()) {
            continue;
        }
        let bytes = stream.decoded_data().unwrap_or_default().into_owned();
        unpacked.spend(bytes.len())?;
        for page in reading.attached(name, bytes) {
            text.spend(page.text.len())?;
            Limit::Pages.check(pages.len() < MAX_PAGES)?;
            pages.push(Page { number: pages.len() as u32 + 1, ..page });
        }
    }
    Ok(())
}

fn files(pdf: &Pdf) -> Vec<Dict<'_>> {
    let catalog = pdf.xref().get::<Dict>(pdf.xref().root_id()).unwrap_or_default();
    let root = catalog.get::<Dict>("Names").and_then(|names| names.get("EmbeddedFiles"));
    let (mut nodes, mut files): (Vec<Dict>, _) = (root.into_iter().collect(), Vec::new());
    let mut visited = 0;
    while let Some(node) = nodes.pop().filter(|_| visited < MOST_NODES) {
        let kids: Vec<Dict> = node.get("Kids").unwrap_or_default();
        visited += kids.len();
        nodes.extend(kids.into_iter().rev());
        let pairs = node.get::<Array>("Names").unwrap_or_default();
        files.extend(pairs.iter::<Object>().filter_map(Object::into_dict).take(MAX_PAGES));
        files.truncate(MAX_PAGES);
    }
    let pinned = pdf.pages().iter().flat_map(annotations::all);
    files.extend(pinned.filter_map(|annotation| annotation.get::<Dict>("FS")));
    files
}
