//! Compound files: the small file systems that DOC, XLS, PPT and MSG are kept in.

use std::io::{self, Cursor, Read, Write};

use cfb::CompoundFile;

use super::{Result, binary::Fields};
use crate::{DocumentError, Format, Limit, allowance::Allowance, encoding, limits::MAX_NESTING};

pub(super) const WORD: &str = "WordDocument";
pub(super) const POWERPOINT: &str = "PowerPoint Document";
pub(super) const OUTLOOK: &str = "__properties_version1.0";

/// The stream that only one format has. Office's new formats come this way when they are encrypted.
const MAIN_STREAMS: [(&str, Result<Format>); 7] = [
    (WORD, Ok(Format::Doc)),
    (POWERPOINT, Ok(Format::Ppt)),
    (OUTLOOK, Ok(Format::Msg)),
    ("Workbook", Ok(Format::Xls)),
    ("Book", Ok(Format::Xls)),
    ("EncryptedPackage", Err(DocumentError::Protected)),
    ("\u{9}DRMContent", Err(DocumentError::Protected)),
];

pub(crate) fn compound_format(bytes: &[u8], named: Option<Format>) -> Result<Format> {
    let compound = Compound::open(bytes, named.unwrap_or(Format::Doc))?;
    // The last counts: a file under rights management has a stand-in that only says so.
    let main = MAIN_STREAMS.into_iter().rfind(|(stream, _)| compound.has(stream));
    main.map_or(Err(DocumentError::Unsupported), |(_, format)| format)
}

pub(super) struct Compound<'a> {
    file: CompoundFile<Cursor<&'a [u8]>>,
    format: Format,
    /// What may still be taken out. Streams can share their bytes.
    allowance: Allowance,
}

impl<'a> Compound<'a> {
    pub fn open(bytes: &'a [u8], format: Format) -> Result<Self> {
        const SECTOR: usize = 512;
        let file = CompoundFile::open(Cursor::new(bytes)).map_err(|_| {
            let is_cut = !bytes.len().is_multiple_of(SECTOR);
            if is_cut { DocumentError::Truncated } else { DocumentError::Damaged(format) }
        })?;
        Ok(Self { file, format, allowance: Allowance::of_unpacking(bytes) })
    }

    pub fn has(&self, path: &str) -> bool {
        self.file.exists(path)
    }

    pub fn stream(&mut self, path: &str) -> Result<Vec<u8>> {
        let damaged = DocumentError::Damaged(self.format);
        let stream = self.file.open_stream(path).map_err(|_| damaged.clone())?;
        let mut bytes = Vec::new();
        stream.take(self.allowance.left() + 1).read_to_end(&mut bytes).map_err(|_| damaged)?;
        self.allowance.spend(bytes.len())?;
        Ok(bytes)
    }

    /// No bytes if the stream is absent.
    pub fn optional(&mut self, path: &str) -> Result<Vec<u8>> {
        if self.file.is_stream(path) { self.stream(path) } else { Ok(Vec::new()) }
    }

    /// The names of the folders at the top that start in this way, in order.
    pub fn folders(&self, prefix: &str) -> Vec<String> {
        let folders = self.file.read_root_storage().filter(cfb::Entry::is_storage);
        folders.map(|it| it.name().to_owned()).filter(|name| name.starts_with(prefix)).collect()
    }

    /// The file that a folder holds as an embedded object, with a name for it. Gives none for
    /// an object that only its own program can show, such as an equation.
    pub fn object(&mut self, folder: &str) -> Result<Option<(String, Vec<u8>)>> {
        const NAME: &str = "Embedded file";
        let inside = |name: &str| format!("{folder}/{name}");
        // A chart of Microsoft Graph has a workbook's stream, with other records in it.
        const GRAPH: u16 = 0x0680;
        if (&self.optional(&inside("Workbook"))?[..]).u16_at(4) == Some(GRAPH) {
            return Ok(None);
        }
        if MAIN_STREAMS.iter().any(|(stream, _)| self.has(&inside(stream))) {
            return Ok(Some((NAME.into(), self.as_file(folder)?)));
        }
        for whole in ["Package", "package_stream", "CONTENTS"].map(inside) {
            let bytes = self.optional(&whole)?;
            if [&b"PK"[..], b"%PDF", b"BM"].iter().any(|start| bytes.starts_with(start)) {
                return Ok(Some((NAME.into(), bytes)));
            }
        }
        // Paint keeps a bitmap here, after its length.
        Ok(match &self.optional(&inside("\u{1}Ole10Native"))?[..] {
            [_, _, _, _, bitmap @ ..] if bitmap.starts_with(b"BM") => {
                Some((NAME.into(), bitmap.to_vec()))
            }
            packet => dropped_file(packet),
        })
    }

    /// A folder as a compound file of its own.
    fn as_file(&mut self, folder: &str) -> Result<Vec<u8>> {
        let format = self.format;
        let damaged = |_: io::Error| DocumentError::Damaged(format);
        let copy = CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new()));
        let mut copy = copy.map_err(damaged)?;
        let mut waiting = vec![(String::new(), 0)];
        while let Some((path, depth)) = waiting.pop() {
            Limit::Nesting.check(depth < MAX_NESTING)?;
            let entries = self.file.read_storage(format!("{folder}/{path}")).map_err(damaged)?;
            for entry in Vec::from_iter(entries) {
                let path = format!("{path}/{}", entry.name());
                self.allowance.spend(ENTRY_BYTES + path.len())?;
                if entry.is_storage() {
                    copy.create_storage(&path).map_err(damaged)?;
                    waiting.push((path, depth + 1));
                } else {
                    let bytes = self.stream(&format!("{folder}{path}"))?;
                    let mut stream = copy.create_stream(&path).map_err(damaged)?;
                    stream.write_all(&bytes).and_then(|()| stream.flush()).map_err(damaged)?;
                }
            }
        }
        Ok(copy.into_inner().into_inner())
    }
}

/// What a compound file needs to list one stream.
const ENTRY_BYTES: usize = 128;

/// The name and bytes of a file that was dropped on a document, and shows there as an icon.
fn dropped_file(mut packet: &[u8]) -> Option<(String, Vec<u8>)> {
    fn up_to_nul<'a>(packet: &mut &'a [u8]) -> Option<&'a [u8]> {
        packet.take_bytes(packet.iter().position(|&byte| byte == 0)? + 1)?.strip_suffix(&[0])
    }
    packet.take_bytes(4)?;
    packet.take_u16().filter(|&kind| kind == 2)?;
    let name = encoding::decode(up_to_nul(&mut packet)?).ok()?.0.into_owned();
    let _source_path = up_to_nul(&mut packet)?;
    packet.take_bytes(4)?;
    let temporary_path = packet.take_u32()?;
    packet.take_bytes(temporary_path as usize)?;
    Some((name, packet.part(4, packet.size_at(0)?)?.to_vec()))
}
