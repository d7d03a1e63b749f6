//! A mutated ZIP or compound file fails its container's checks, and never reaches a parser. So the
//! fuzzer's input holds the parts in plain view, and they are wrapped anew for each run.
//!
//! Such an input is its container's kind, then for each part `MARK`, its path, a newline and its bytes.

use std::io::{Cursor, Read, Write};

use cfb::{CompoundFile, Version};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

const MARK: &[u8] = b"\n--part:";
const ZIP: &[u8] = b"ZIP";
const COMPOUND: &[u8] = b"CFB";
const LONGEST_NAME: usize = 31;

/// Any other file is its own input.
pub fn unwrap(file: Vec<u8>) -> Vec<u8> {
    unzipped(&file).or_else(|| streams(&file)).unwrap_or(file)
}

fn add_part(input: &mut Vec<u8>, path: &str, mut part: impl Read) -> Option<()> {
    input.extend([MARK, path.as_bytes(), b"\n"].concat());
    part.read_to_end(input).ok().map(drop)
}

fn unzipped(file: &[u8]) -> Option<Vec<u8>> {
    let mut zip = ZipArchive::new(Cursor::new(file)).ok().filter(|_| file.starts_with(b"PK"))?;
    let mut input = ZIP.to_vec();
    for index in 0..zip.len() {
        let part = zip.by_index(index).ok()?;
        let path = part.name().to_owned();
        add_part(&mut input, &path, part)?;
    }
    Some(input)
}

fn streams(file: &[u8]) -> Option<Vec<u8>> {
    let mut compound = CompoundFile::open(Cursor::new(file)).ok()?;
    let mut input = COMPOUND.to_vec();
    for entry in Vec::from_iter(compound.walk().filter(cfb::Entry::is_stream)) {
        add_part(&mut input, entry.path().to_str()?, compound.open_stream(entry.path()).ok()?)?;
    }
    Some(input)
}

/// A part whose path the container refuses is left out.
pub fn wrap(input: &[u8]) -> Vec<u8> {
    let wrapped = match input.get(..3) {
        Some(ZIP) => zipped(parts(input)),
        Some(COMPOUND) => compound(parts(input)),
        _ => None,
    };
    wrapped.unwrap_or_else(|| input.to_vec())
}

fn parts(input: &[u8]) -> Vec<(&str, &[u8])> {
    let mut bounds: Vec<usize> = memchr::memmem::find_iter(input, MARK).collect();
    bounds.push(input.len());
    let part = |bounds: &[usize]| {
        let part = &input[bounds[0] + MARK.len()..bounds[1]];
        let newline = memchr::memchr(b'\n', part)?;
        Some((str::from_utf8(&part[..newline]).ok()?, &part[newline + 1..]))
    };
    bounds.windows(2).filter_map(part).collect()
}

fn zipped(parts: Vec<(&str, &[u8])>) -> Option<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (path, bytes) in parts {
        if path.len() <= u16::MAX.into() && zip.start_file(path, stored).is_ok() {
            zip.write_all(bytes).ok()?;
        }
    }
    Some(zip.finish().ok()?.into_inner())
}

fn compound(parts: Vec<(&str, &[u8])>) -> Option<Vec<u8>> {
    let mut file = CompoundFile::create_with_version(Version::V3, Cursor::new(Vec::new())).ok()?;
    // The library doesn't check the length of a name that it is given to write.
    let fits = |(path, _): &(&str, _)| path.split('/').all(|name| name.len() <= LONGEST_NAME);
    for (path, bytes) in parts.into_iter().filter(fits) {
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        if let Ok(mut stream) =
            file.create_storage_all(folder).and_then(|()| file.create_stream(path))
        {
            stream.write_all(bytes).and_then(|()| stream.flush()).ok()?;
        }
    }
    Some(file.into_inner().into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_of_an_input_are_those_of_its_file() {
        for input in [&b"ZIP\n--part:a/b.xml\n<b/>"[..], b"CFB\n--part:/a/b\n\0\x01", b"{\\rtf1}"] {
            assert_eq!(unwrap(wrap(input)), input);
        }
        assert!(wrap(b"ZIP\n--part:a\nb").starts_with(b"PK"));
    }
}
