//! The ZIP files that Office, OpenDocument and EPUB use, unpacked in memory and within a limit.

use std::io::{Cursor, Read};

use zip::{ZipArchive, result::ZipError};

use super::{
    Result,
    xml::{self, Element},
};
use crate::{DocumentError, Format, allowance::Allowance, encoding};

pub(crate) fn packaged_format(bytes: &[u8]) -> Result<Format> {
    let mut archive = Archive::open(bytes, Format::Docx)?;
    let kind = if archive.has("mimetype") { archive.text("mimetype")? } else { String::new() };
    let has_folder = |folder: &str| archive.zip.file_names().any(|name| name.starts_with(folder));
    match kind.trim() {
        "application/epub+zip" => Ok(Format::Epub),
        kind if kind.starts_with("application/vnd.oasis.opendocument.text") => Ok(Format::Odt),
        kind if kind.starts_with("application/vnd.oasis.opendocument.presentation") => {
            Ok(Format::Odp)
        }
        kind if kind.starts_with("application/vnd.oasis.opendocument.spreadsheet") => {
            Ok(Format::Ods)
        }
        _ if archive.has("META-INF/container.xml") => Ok(Format::Epub),
        _ if !archive.has("[Content_Types].xml") => Err(DocumentError::Unsupported),
        _ if has_folder("word/") => Ok(Format::Docx),
        _ if has_folder("ppt/") => Ok(Format::Pptx),
        _ if has_folder("xl/") && !archive.has("xl/workbook.bin") => Ok(Format::Xlsx),
        _ => Err(DocumentError::Unsupported),
    }
}

pub(super) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    format: Format,
    /// What may still be unpacked. Pictures and videos are never unpacked, and don't count.
    allowance: Allowance,
}

/// A link from one part of an Office file to another.
pub(super) struct Relation {
    pub id: String,
    /// The last word of its type: "slide", "styles".
    pub kind: String,
    pub path: String,
}

/// The paths that the relations of one kind lead to.
pub(super) fn of_kind<'a>(
    relations: &'a [Relation],
    kind: &'a str,
) -> impl Iterator<Item = &'a str> {
    relations.iter().filter(move |relation| relation.kind == kind).map(|relation| &*relation.path)
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8], format: Format) -> Result<Self> {
        // The table of contents is at the end, so a file that starts well and lacks it was cut.
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| DocumentError::Truncated)?;
        Ok(Self { zip, format, allowance: Allowance::of_unpacking(bytes) })
    }

    pub fn damaged(&self) -> DocumentError {
        DocumentError::Damaged(self.format)
    }

    pub fn has(&self, path: &str) -> bool {
        self.index(path).is_some()
    }

    fn index(&self, path: &str) -> Option<usize> {
        self.zip.index_for_name(path).or_else(|| {
            let is_alike = |name: &&str| name.replace('\\', "/").eq_ignore_ascii_case(path);
            self.zip.index_for_name(self.zip.file_names().find(is_alike)?)
        })
    }

    pub fn bytes(&mut self, path: &str) -> Result<Vec<u8>> {
        let damaged = self.damaged();
        let index = self.index(path).ok_or(damaged.clone())?;
        let entry = self.zip.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => DocumentError::Protected,
            _ => damaged.clone(),
        })?;
        // The stated size makes the refusal quick, but it can lie.
        self.allowance.clone().spend(entry.size().try_into().unwrap_or(usize::MAX))?;
        let mut bytes = Vec::new();
        entry.take(self.allowance.left() + 1).read_to_end(&mut bytes).map_err(|_| damaged)?;
        self.allowance.spend(bytes.len())?;
        Ok(bytes)
    }

    fn text(&mut self, path: &str) -> Result<String> {
        let bytes = self.bytes(path)?;
        Ok(encoding::decode(&bytes).map_err(|_| self.damaged())?.0.into_owned())
    }

    pub fn xml(&mut self, path: &str) -> Result<Element> {
        self.stream(path, "", |_| Ok(()))
    }

    /// Gives each element called `name` to `take`, and returns the rest of the tree.
    pub fn stream(
        &mut self,
        path: &str,
        name: &str,
        take: impl FnMut(Element) -> Result<()>,
    ) -> Result<Element> {
        xml::parse(&self.text(path)?, self.format, name, take)
    }

    /// An empty element if the part is absent.
    pub fn optional_xml(&mut self, path: &str) -> Result<Element> {
        if self.has(path) { self.xml(path) } else { Ok(Element::default()) }
    }

    pub fn relations(&mut self, part: &str) -> Result<Vec<Relation>> {
        let name = part.rsplit('/').next().unwrap_or_default();
        let list = self.optional_xml(&resolve(part, &format!("_rels/{name}.rels")))?;
        // Each path will start with the part's folder.
        self.allowance.spend(part.len().saturating_mul(list.nodes.len()))?;
        let relation = |element: &Element| {
            Some(Relation {
                id: element.attribute("Id")?.to_owned(),
                kind: element.attribute("Type")?.rsplit('/').next()?.to_owned(),
                path: resolve(part, element.attribute("Target")?),
            })
        };
        Ok(list.children().filter_map(relation).collect())
    }

    /// The first related part of this kind, or an empty element.
    pub fn related(&mut self, relations: &[Relation], kind: &str) -> Result<Element> {
        let relation = relations.iter().find(|relation| relation.kind == kind);
        relation
            .map_or_else(|| Ok(Element::default()), |relation| self.optional_xml(&relation.path))
    }

    /// The path of an Office file's document, presentation or workbook.
    pub fn main_part(&mut self) -> Result<String> {
        let main =
            self.relations("")?.into_iter().find(|relation| relation.kind == "officeDocument");
        main.map(|relation| relation.path).ok_or_else(|| self.damaged())
    }
}

/// The path inside the archive that a link in the part `from` leads to.
pub(super) fn resolve(from: &str, link: &str) -> String {
    let link = unescape(link.split('#').next().unwrap_or_default());
    let mut steps: Vec<&str> =
        if link.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    steps.pop();
    for step in link.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

fn unescape(link: &str) -> String {
    let mut pieces = link.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend([b'%'].into_iter().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
