//! EPUB books: the chapters in the order of the spine.

use std::collections::{HashMap, HashSet};

use super::{
    Result,
    archive::{Archive, resolve},
    html,
    outline::Outline,
    pictures, text,
};
use crate::{DocumentError, encoding, extract::Reading};

pub(super) fn read(
    archive: &mut Archive,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    let container = archive.xml("META-INF/container.xml")?;
    let root = container.all("rootfile").first().and_then(|file| file.attribute("full-path"));
    let root = root.ok_or_else(|| archive.damaged())?;
    let package = archive.xml(root)?;
    let files: HashMap<_, _> = package
        .all("item")
        .into_iter()
        .map(|item| (item.attribute("id"), item.attribute("href")))
        .collect();

    // Free books encrypt their fonts too, so only an encrypted chapter means a protected book.
    let encryption = archive.optional_xml("META-INF/encryption.xml")?;
    let encrypted: Vec<String> = encryption
        .all("CipherReference")
        .iter()
        .filter_map(|file| Some(resolve("", file.attribute("URI")?)))
        .collect();

    // An ornament at the head of every chapter is read once.
    let mut met = HashSet::new();
    for chapter in package.all("itemref") {
        let link = files.get(&chapter.attribute("idref")).copied().flatten();
        let path = resolve(root, link.ok_or_else(|| archive.damaged())?);
        if encrypted.contains(&path) {
            return Err(DocumentError::Protected);
        }
        let bytes = archive.bytes(&path)?;
        outline.start_section();
        let mut fetch = |link: &str| {
            let linked = resolve(&path, link);
            let is_new = linked.ends_with(".css") || met.insert(linked.clone());
            if is_new { archive.bytes(&linked).ok() } else { Some(Vec::new()) }
        };
        match encoding::decode(&bytes) {
            Ok((chapter, _)) => {
                html::read_linked(&text::plain(&chapter), &mut fetch, outline, reading)
            }
            // A spine can name a picture.
            Err(_) => pictures::read(&bytes, outline, reading),
        }
        outline.allowance().check()?;
    }
    Ok(())
}
