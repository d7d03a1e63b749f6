//! PowerPoint 97 to 2003: each slide with its tables, pictures, comments and speaker's notes.

mod file;
mod objects;
mod scene;
mod shapes;
mod table;
#[cfg(test)]
mod tests;
mod text;

use std::collections::{HashMap, HashSet};

use carrel_text::Standing;

use self::{
    file::{DAMAGED, File},
    objects::Objects,
    scene::Scene,
    shapes::{Slide, Walk},
};
use super::{
    Result,
    binary::{self, Fields},
    compound::{Compound, POWERPOINT},
    email,
    office_art::{DRAWING_GROUP, Pictures, Record},
    outline::{Kind, Outline},
};
use crate::{DocumentError, allowance::Allowance, extract::Reading, symbols::SymbolFont};

const SLIDE_HEAD: u16 = 0x03ef;
const SLIDE_ENTRY: u16 = 0x03f3;
const SHOW_SETTINGS: u16 = 0x03f9;
const SLIDE_LIST: u16 = 0x0ff0;
const STRING: u16 = 0x0fba;
const FOOTERS: u16 = 0x0fd9;
const FOOTER_FLAGS: u16 = 0x0fda;
const COMMENT: u16 = 0x2ee0;
const FONTS: [u16; 2] = [0x03f2, 0x07d5];
const FONT: u16 = 0x0fb7;
const DRAWINGS: [u16; 2] = [0x040b, DRAWING_GROUP];
const DOCUMENT_HEAD: u16 = 0x03e9;
const DOCUMENT_SETTINGS: u16 = 0x07d0;
const OUTLINE_NUMBERING: u16 = 0x0fae;
const OUTLINE_NUMBERING_HEAD: u16 = 0x0faf;

pub(super) fn read(
    compound: &mut Compound,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    // PowerPoint 97 could save a second copy for its forerunner, which is then the one at the top.
    let folder = if compound.has("PP97_DUALSTORAGE") { "PP97_DUALSTORAGE/" } else { "" };
    if folder.is_empty() && compound.has("Header") {
        return Err(DocumentError::OldOffice);
    }
    let stream = compound.stream(&format!("{folder}{POWERPOINT}"))?;
    let pictures = compound.optional(&format!("{folder}Pictures"))?;
    let file = File::new(&stream, &compound.optional(&format!("{folder}Current User"))?)?;
    let document = file.document;
    let fonts = document.find(&FONTS).unwrap_or_default().all(FONT);
    let mut walk = Walk {
        outline,
        reading,
        fonts: fonts
            .filter_map(|it| Some((it.instance, SymbolFont::named(&binary::utf16(it.body))?)))
            .collect(),
        pictures: Pictures::new(document.find(&DRAWINGS), &pictures),
        objects: Objects::new(&file, Allowance::of_unpacking(&stream)),
    };
    let [slides, masters, notes] = [0, 1, 2].map(|list| entries(document, list));
    let [masters, notes]: [HashMap<_, _>; 2] =
        [masters, notes].map(|list| list.into_iter().map(|entry| (entry.id, entry)).collect());
    let size = document.find(&[DOCUMENT_HEAD]).unwrap_or_default().body;
    let numberings = outline_numberings(document);
    let footers = document.all(FOOTERS).find(|footers| footers.instance == 3).map(footer_texts);
    let (mut seen_masters, mut seen_footers) = (HashSet::new(), HashSet::new());

    for (number, entry) in (1..).zip(&slides) {
        let record = file.get(entry.record).ok_or(DAMAGED)?;
        let head = record.find(&[SLIDE_HEAD]).unwrap_or_default().body;
        let master =
            head.u32_at(12).and_then(|id| file.get(masters.get(&id)?.record)).unwrap_or_default();
        let settings = record.find(&[SHOW_SETTINGS]).and_then(|it| it.body.u16_at(10));
        let is_hidden = settings.is_some_and(|flags| flags & 4 != 0);
        walk.outline.start_part(&format!("Slide {number}"));
        walk.outline.set_standing(is_hidden.then_some(Standing::Hidden));

        let slide = Slide { number, texts: &entry.texts, numberings: numberings.get(&entry.id) };
        let scene = Scene::new(record, master, head.u16_at(20).unwrap_or(0), size);
        walk.outline.affords(record.body.len());
        walk.shapes(&scene, &slide);
        // What a master or a footer puts on every slide is read on the first.
        if !is_hidden && scene.shows_master() && seen_masters.insert(master.body.as_ptr()) {
            walk.master(&scene, &slide);
        }
        let own = record.find(&[FOOTERS]).map(footer_texts);
        for text in own.as_ref().or(footers.as_ref()).into_iter().flatten() {
            if walk.outline.affords(text.len()) && !is_hidden && seen_footers.insert(text.clone()) {
                walk.outline.block(Kind::Paragraph, text);
            }
        }
        if let Some(entry) = head.u32_at(16).and_then(|id| notes.get(&id)) {
            let record = file.get(entry.record).unwrap_or_default();
            walk.outline.affords(record.body.len());
            walk.notes(record, &Slide { number, texts: &entry.texts, numberings: None });
        }
        write_comments(record, walk.outline);
        walk.outline.end();
        walk.outline.allowance().check()?;
    }
    walk.outline.set_standing(None);
    // These follow the slides, so that those keep their numbers.
    let mut files = walk.objects.files.into_iter();
    files.try_for_each(|(name, file)| email::attach(&name, file, walk.outline, walk.reading))
}

/// A slide as the document lists it. Its title and points may be kept here, for the outline view.
struct Entry<'a> {
    record: u32,
    id: u32,
    texts: Vec<Vec<Record<'a>>>,
}

fn entries(document: Record<'_>, list: u16) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    for record in
        document.all(SLIDE_LIST).filter(|it| it.instance == list).flat_map(Record::children)
    {
        if record.kind == SLIDE_ENTRY {
            let [record, id] = [0, 12].map(|at| record.body.u32_at(at).unwrap_or(0));
            entries.push(Entry { record, id, texts: Vec::new() });
        } else if let Some(Entry { texts, .. }) = entries.last_mut() {
            texts.extend((record.kind == text::TEXT_HEAD).then(Vec::new));
            texts.last_mut().into_iter().for_each(|text| text.push(record));
        }
    }
    entries
}

/// Later versions of PowerPoint keep what they added in tags, which earlier ones pass over.
fn extensions(record: Record<'_>) -> impl Iterator<Item = Record<'_>> {
    let tags = record.all(0x1388).flat_map(|tags| tags.all(0x138a));
    tags.flat_map(|tag| tag.all(0x138b)).flat_map(Record::children)
}

/// By the slide's id, and then by the text's place in its entry.
fn outline_numberings(document: Record<'_>) -> HashMap<u32, HashMap<usize, &[u8]>> {
    let mut numberings: HashMap<u32, HashMap<_, _>> = HashMap::new();
    let lists = document.all(DOCUMENT_SETTINGS).flat_map(extensions);
    let records =
        Vec::from_iter(lists.filter(|it| it.kind == OUTLINE_NUMBERING).flat_map(Record::children));
    for pair in records.windows(2).filter(|pair| pair[0].kind == OUTLINE_NUMBERING_HEAD) {
        let slide = numberings.entry(pair[0].body.u32_at(0).unwrap_or(0)).or_default();
        slide.insert(pair[0].instance.into(), pair[1].body);
    }
    numberings
}

fn string(parent: Record, instance: u16) -> Option<String> {
    parent.all(STRING).find(|it| it.instance == instance).map(|it| binary::utf16(it.body))
}

/// A typed date and the footer, where they are switched on.
fn footer_texts(footers: Record) -> Vec<String> {
    let flags = footers.find(&[FOOTER_FLAGS]).and_then(|it| it.body.u16_at(2)).unwrap_or(0);
    let shown = [(0, 0x5), (2, 0x20)].into_iter().filter(|(_, bits)| flags & bits == *bits);
    shown.filter_map(|(instance, _)| string(footers, instance)).collect()
}

fn write_comments(slide: Record, outline: &mut Outline) {
    for comment in extensions(slide).filter(|it| it.kind == COMMENT) {
        outline.start(Kind::Comment);
        outline.set_marker(&format!("{}:", string(comment, 0).as_deref().unwrap_or("Comment")));
        outline.text(&string(comment, 1).unwrap_or_default());
    }
}
