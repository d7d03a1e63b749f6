//! What a package holds beside its text: pictures, and other programs' files.

use std::collections::{HashMap, HashSet};

use super::{
    Result,
    archive::{Archive, Relation, of_kind},
    chart,
    outline::Outline,
    pictures,
    xml::Element,
};
use crate::{Page, extract::Reading};

/// One XML file of an Office package, with the others that it links to.
#[derive(Default)]
pub(super) struct Part {
    pub root: Element,
    pub relations: Vec<Relation>,
    by_id: HashMap<String, usize>,
}

impl Part {
    pub fn read(archive: &mut Archive, path: &str) -> Result<Self> {
        let relations = archive.relations(path)?;
        let by_id = relations.iter().enumerate().map(|(at, it)| (it.id.clone(), at)).collect();
        Ok(Self { root: archive.xml(path)?, relations, by_id })
    }

    /// An empty part if there is none at the path.
    pub fn optional(archive: &mut Archive, path: Option<&str>) -> Result<Self> {
        match path {
            Some(path) if archive.has(path) => Self::read(archive, path),
            _ => Ok(Self::default()),
        }
    }

    pub fn path(&self, id: Option<&str>) -> Option<&str> {
        Some(&self.relations[*self.by_id.get(id?)?].path)
    }

    pub fn paths<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a str> {
        of_kind(&self.relations, kind)
    }
}

pub(super) struct Embedded<'a, 'z, 'r> {
    pub archive: &'a mut Archive<'z>,
    pub reading: &'a mut Reading<'r>,
    /// A logo on every slide is read once.
    met: HashSet<String>,
    attached: Vec<Page>,
}

impl<'a, 'z, 'r> Embedded<'a, 'z, 'r> {
    pub fn new(archive: &'a mut Archive<'z>, reading: &'a mut Reading<'r>) -> Self {
        Self { archive, reading, met: HashSet::new(), attached: Vec::new() }
    }

    pub fn picture(&mut self, path: Option<&str>, outline: &mut Outline) {
        match path.filter(|&path| !outline.is_hidden() && self.met.insert(path.to_owned())) {
            Some(path) => match self.archive.bytes(path) {
                Ok(file) => pictures::read(&file, outline, self.reading),
                Err(_) => outline.unread(),
            },
            None => outline.picture(),
        }
    }

    /// An empty element, and a section that is partly read, if it can't be had.
    pub fn xml(&mut self, path: Option<&str>, outline: &mut Outline) -> Element {
        path.and_then(|path| self.archive.xml(path).ok()).unwrap_or_else(|| {
            outline.unread();
            Element::default()
        })
    }

    pub fn chart(&mut self, path: Option<&str>, outline: &mut Outline) {
        chart::read(&self.xml(path, outline), outline);
    }

    /// Another program's file, by that program's name for its kind: "Excel.Sheet.12". A document,
    /// a workbook or a deck is read as an attachment.
    pub fn object(&mut self, path: Option<&str>, kind: &str, outline: &mut Outline) {
        let is_known =
            ["Word.Doc", "Excel.Sheet", "PowerPoint."].iter().any(|it| kind.starts_with(it));
        match path.filter(|_| is_known) {
            _ if outline.is_hidden() => {}
            Some(path) if !self.met.insert(path.to_owned()) => {}
            Some(path) => match self.archive.bytes(path) {
                Ok(file) if outline.affords(0) => {
                    let name = path.rsplit('/').next().unwrap_or_default();
                    let pages = self.reading.attached(name, file);
                    if outline.affords(pages.iter().map(|page| page.text.len()).sum()) {
                        self.attached.extend(pages);
                    }
                }
                _ => outline.unread(),
            },
            None => outline.unread(),
        }
    }

    /// Adds the pages of the files that were read as attachments.
    pub fn finish(self, outline: &mut Outline) {
        self.attached.into_iter().for_each(|page| outline.page(page));
    }
}
