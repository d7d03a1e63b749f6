//! The shapes and pictures of DOC, XLS and PPT files, and the nested records that hold them.

use std::{borrow::Cow, collections::HashSet, iter, ops::Range};

use super::{
    binary::{self, Fields},
    look::Paint,
    outline::Outline,
    pictures,
};
use crate::extract::Reading;

pub(super) const DRAWING_GROUP: u16 = 0xf000;
pub(super) const DRAWING: u16 = 0xf002;
pub(super) const GROUP: u16 = 0xf003;
pub(super) const SHAPE: u16 = 0xf004;
const PICTURE_STORE: u16 = 0xf001;
pub(super) const PICTURE_ENTRY: u16 = 0xf007;
const SHAPE_HEAD: u16 = 0xf00a;
const PROPERTY_TABLES: [u16; 3] = [0xf00b, 0xf121, 0xf122];
const PROPERTY_BYTES: usize = 6;

#[derive(Clone, Copy, Default)]
pub(super) struct Record<'a> {
    pub kind: u16,
    /// Tells records of one kind apart, or counts what is in one.
    pub instance: u16,
    pub body: &'a [u8],
}

impl<'a> Record<'a> {
    pub fn at(stream: &'a [u8], offset: usize) -> Option<Self> {
        Self::take(&mut stream.get(offset..)?)
    }

    /// Some writers overstate a record's length, so it ends with its parent at the latest.
    pub fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let (instance, kind, length) =
            (bytes.take_u16()? >> 4, bytes.take_u16()?, bytes.take_u32()?);
        Some(Self { kind, instance, body: bytes.take_bytes(bytes.len().min(length as usize))? })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = self.body;
        iter::from_fn(move || Self::take(&mut rest))
    }

    pub fn all(self, kind: u16) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind == kind)
    }

    /// The record at the end of a path of children.
    pub fn find(self, path: &[u16]) -> Option<Self> {
        path.iter().try_fold(self, |record, &kind| record.all(kind).next())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Shape<'a>(pub Record<'a>);

impl<'a> Shape<'a> {
    /// A shape, or the one that speaks for a group.
    pub fn of(record: Record<'a>) -> Option<Self> {
        match record.kind {
            SHAPE => Some(Self(record)),
            GROUP => record.find(&[SHAPE]).map(Self),
            _ => None,
        }
    }

    pub fn id(self) -> Option<u32> {
        self.0.find(&[SHAPE_HEAD])?.body.u32_at(0)
    }

    pub fn is_deleted(self) -> bool {
        let flags = self.0.find(&[SHAPE_HEAD]).and_then(|head| head.body.u32_at(4));
        flags.is_some_and(|flags| flags & 0x8 != 0)
    }

    pub fn is_rectangle(self) -> bool {
        const TEXT_BOX: u16 = 202;
        self.0.find(&[SHAPE_HEAD]).is_some_and(|head| matches!(head.instance, 1 | TEXT_BOX))
    }

    /// What it is filled with, if it says. A colour can be a place in the slide's `scheme`.
    pub fn fill(self, scheme: &[u8]) -> Option<Paint> {
        let is_plain = self.value(0x180).is_none_or(|kind| kind == 0)
            && self.value(0x182).is_none_or(|opacity| opacity >= 0x1_0000);
        match (self.flag(0x1bf, 0x10), self.value(0x181).map(u32::to_le_bytes)) {
            _ if self.picture().is_some() => Some(Paint::Unknown),
            (Some(false), _) => Some(Paint::Clear),
            (None, _) if self.master().is_some() => None,
            _ if !is_plain => Some(Paint::Unknown),
            (_, Some([index, _, _, 0x08])) => Some(scheme_colour(scheme, index)),
            (_, Some([red, green, blue, 0 | 2 | 4])) => Some(Paint::Solid([red, green, blue])),
            (_, Some(_)) => Some(Paint::Unknown),
            (_, None) => None,
        }
    }

    /// The id of the shape that it takes after.
    pub fn master(self) -> Option<u32> {
        self.value(0x301)
    }

    pub fn is_hidden(self) -> bool {
        self.flag(0x3bf, 0x2) == Some(true)
    }

    /// One of sixteen flags, if the high half of its property says that it is set either way.
    pub fn flag(self, property: u16, bit: u32) -> Option<bool> {
        self.value(property).filter(|flags| flags & bit << 16 != 0).map(|flags| flags & bit != 0)
    }

    /// The place in the picture store of the picture that it shows.
    pub fn picture(self) -> Option<usize> {
        (self.value(0x104)? as usize).checked_sub(1)
    }

    /// The text of WordArt, which is what a watermark is.
    pub fn lettering(self) -> Option<String> {
        self.data(0xc0).map(binary::utf16).filter(|text| !text.trim().is_empty())
    }

    pub fn value(self, property: u16) -> Option<u32> {
        self.property(property).map(|(value, _)| value)
    }

    pub fn data(self, property: u16) -> Option<&'a [u8]> {
        self.property(property).map(|(_, data)| data)
    }

    /// The values that are too long for the table follow it, in its order.
    fn property(self, wanted: u16) -> Option<(u32, &'a [u8])> {
        let mut tables = self.0.children().filter(|it| PROPERTY_TABLES.contains(&it.kind));
        tables.find_map(|table| {
            let (mut entries, mut long) =
                table.body.split_at_checked(PROPERTY_BYTES * usize::from(table.instance))?;
            loop {
                let (id, value) = (entries.take_u16()?, entries.take_u32()?);
                let length = if id & 0x8000 == 0 { 0 } else { long.len().min(value as usize) };
                let data = long.take_bytes(length)?;
                if id & 0x3fff == wanted {
                    return Some((value, data));
                }
            }
        })
    }
}

pub(super) fn scheme_colour(scheme: &[u8], index: u8) -> Paint {
    let colour = scheme.get(4 * usize::from(index)..).and_then(<[u8]>::first_chunk);
    colour.copied().map_or(Paint::Unknown, Paint::Solid)
}

pub(super) enum Picture<'a> {
    /// A metafile comes as it is stored, since nothing can read it, and a small one as no bytes.
    File(Cow<'a, [u8]>),
    Missing,
}

/// The entries of a drawing group's picture store.
pub(super) fn picture_store(group: Option<Record>) -> Vec<Record> {
    group.and_then(|it| it.find(&[PICTURE_STORE])).unwrap_or_default().children().collect()
}

/// An entry of the store holds its picture, or says where that is in the stream `elsewhere`.
pub(super) fn picture<'a>(entry: Record<'a>, elsewhere: &'a [u8]) -> Picture<'a> {
    const ENTRY_HEAD: usize = 36;
    const DIGEST: usize = 16;
    const METAFILES: Range<u16> = 0xf01a..0xf01d;
    let file = || {
        let mut picture = entry;
        if entry.kind == PICTURE_ENTRY {
            picture = Record::at(entry.body, ENTRY_HEAD + usize::from(entry.body.u8_at(33)?))
                .or_else(|| Record::at(elsewhere, entry.body.size_at(28)?))?;
        }
        let file = picture.body.get(DIGEST * (1 + usize::from(picture.instance & 1))..)?;
        if !METAFILES.contains(&picture.kind) {
            return file.get(1..);
        }
        let millimetres = |at: usize| Some(file.u32_at(at)? as f32 / 36_000.0);
        let (width, height) = pictures::SMALLEST_DRAWING;
        Some(if millimetres(20)? < width || millimetres(24)? < height { &[] } else { file })
    };
    file().map_or(Picture::Missing, |file| Picture::File(file_of(file)))
}

/// Reads each of a file's pictures once, however often it is shown.
pub(super) struct Pictures<'a> {
    store: Vec<Record<'a>>,
    elsewhere: &'a [u8],
    seen: HashSet<*const u8>,
}

impl<'a> Pictures<'a> {
    pub fn new(drawing_group: Option<Record<'a>>, elsewhere: &'a [u8]) -> Self {
        Self { store: picture_store(drawing_group), elsewhere, seen: HashSet::new() }
    }

    pub fn read_shown_by(&mut self, shape: Shape, outline: &mut Outline, reading: &mut Reading) {
        if let Some(index) = shape.picture() {
            self.read(self.store.get(index).copied().unwrap_or_default(), outline, reading);
        }
    }

    pub fn read(&mut self, entry: Record<'a>, outline: &mut Outline, reading: &mut Reading) {
        if outline.is_hidden() || !entry.body.is_empty() && !self.seen.insert(entry.body.as_ptr()) {
            return outline.picture();
        }
        match picture(entry, self.elsewhere) {
            // Any number of entries can point at the same bytes.
            Picture::File(file) if outline.affords(file.len() / 16) => {
                pictures::read(&file, outline, reading)
            }
            _ => outline.unread(),
        }
    }
}

/// A bitmap is stored without the header that it has as a file.
fn file_of(picture: &[u8]) -> Cow<'_, [u8]> {
    let pixels_at = || {
        let head = picture.u32_at(0).filter(|head| matches!(head, 40 | 108 | 124))?;
        let (depth, has_masks) = (picture.u16_at(14)?, head == 40 && picture.u32_at(16)? == 3);
        let colours = match picture.u32_at(32)? {
            0 if depth <= 8 => 1 << depth,
            stated => stated.min(256),
        };
        Some(14 + head + 4 * (colours + 3 * u32::from(has_masks)))
    };
    pixels_at().map_or(picture.into(), |at| {
        [b"BM", &[0; 8][..], &at.to_le_bytes(), picture].concat().into()
    })
}
