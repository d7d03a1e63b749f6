//! What the tests of DOC, PPT and MSG build their files from.

use std::io::{Cursor, Write};

use image::GrayImage;

use crate::{
    fixtures::{SCANNED_TEXT, lettering},
    picture,
    testing::{damage, read},
};

pub type Streams = Vec<(String, Vec<u8>)>;

pub fn compound(streams: &[(String, Vec<u8>)]) -> Vec<u8> {
    let file = cfb::CompoundFile::create_with_version(cfb::Version::V3, Cursor::new(Vec::new()));
    let mut file = file.unwrap();
    for (path, bytes) in streams {
        file.create_storage_all(path.rsplit_once('/').map_or("", |(folder, _)| folder)).unwrap();
        file.create_stream(path).unwrap().write_all(bytes).unwrap();
    }
    file.into_inner().into_inner()
}

pub fn inside(folder: &str, streams: Streams) -> Streams {
    streams.into_iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes)).collect()
}

pub fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn longs(longs: &[u32]) -> Vec<u8> {
    longs.iter().flat_map(|long| long.to_le_bytes()).collect()
}

pub fn wide(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn record(kind: u16, instance: u16, body: &[Vec<u8>]) -> Vec<u8> {
    let body = body.concat();
    [words(&[instance << 4, kind]), longs(&[body.len() as u32]), body].concat()
}

/// A rectangle with these properties. One with data has that for its value.
pub fn shape(
    id: u32,
    properties: &[(u16, u32)],
    data: &[(u16, Vec<u8>)],
    more: &[Vec<u8>],
) -> Vec<u8> {
    let long = data.iter().map(|(id, bytes)| (id | 0x8000, bytes.len() as u32));
    let entries = properties.iter().copied().chain(long);
    let mut table =
        Vec::from_iter(entries.map(|(id, value)| [words(&[id]), longs(&[value])].concat()));
    let count = table.len() as u16;
    table.extend(data.iter().map(|(_, bytes)| bytes.clone()));
    record(
        0xf004,
        0,
        &[record(0xf00a, 1, &[longs(&[id, 0])]), record(0xf00b, count, &table), more.concat()],
    )
}

/// A PNG of `SCANNED_TEXT`.
pub fn scan() -> Vec<u8> {
    picture::png(&GrayImage::from_raw(612, 792, lettering(SCANNED_TEXT)).unwrap()).unwrap()
}

/// A picture store's entry that holds a PNG.
pub fn stored_picture(png: Vec<u8>) -> Vec<u8> {
    record(0xf007, 6, &[vec![0; 36], record(0xf01e, 0x6e0, &[vec![0; 17], png])])
}

/// Damages one stream at a time, so that the container stays whole.
pub fn assert_survives_damage(streams: &Streams) {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..300 {
        let mut streams = streams.clone();
        let (_, bytes) = random
            .choice(streams.iter_mut().filter(|it| !it.1.is_empty()).collect::<Vec<_>>())
            .unwrap();
        if random.bool() {
            *bytes = damage(bytes, &mut random);
        } else {
            for _ in 0..8 {
                let at = random.usize(..bytes.len());
                bytes[at] = random.u8(..);
            }
        }
        if let Ok(read) = read(compound(&streams), "") {
            assert!(
                read.pages.iter().any(|page| !page.text.is_empty()) || !read.warnings.is_empty()
            );
        }
    }
}
