//! Chinese, Japanese and Korean fonts that have no table of characters, because they follow one of
//! Adobe's standard collections. hayro looks those up only for fonts that are not embedded.

use std::{collections::HashMap, rc::Rc};

use hayro::{
    hayro_interpret::{
        InterpreterSettings,
        font::Glyph,
        hayro_cmap::{BfString, CMap, CMapName, CidFamily},
    },
    hayro_syntax::{
        object::{self, Array, Dict, Name, Stream},
        page::Page,
    },
};

#[derive(Default)]
pub(super) struct Collections {
    /// By the font's name.
    fonts: HashMap<String, Font>,
    parsed: HashMap<Vec<u8>, Option<Rc<CMap>>>,
}

struct Font {
    /// From codes to the collection's numbers. `None` where they are the same.
    encoding: Option<Rc<CMap>>,
    characters: Rc<CMap>,
}

impl Collections {
    /// Notes the fonts of the page and of the forms that it draws.
    pub fn learn(&mut self, page: &Page, settings: &InterpreterSettings) {
        let resources = page.resources();
        let forms =
            resources.x_objects.keys().filter_map(|key| resources.x_objects.get::<Stream>(key));
        let theirs =
            forms.filter_map(|form| form.dict().get::<Dict>("Resources")?.get::<Dict>("Font"));
        for fonts in theirs.chain([resources.fonts.clone()]) {
            for font in fonts.keys().filter_map(|key| fonts.get::<Dict>(key)) {
                self.learn_font(&font, settings);
            }
        }
    }

    fn learn_font(&mut self, font: &Dict, settings: &InterpreterSettings) -> Option<()> {
        if font.contains_key("ToUnicode") {
            return None;
        }
        let descendant = font.get::<Array>("DescendantFonts")?.iter::<Dict>().next()?;
        let system = descendant.get::<Dict>("CIDSystemInfo")?;
        let [registry, ordering] =
            ["Registry", "Ordering"].map(|key| system.get::<object::String>(key));
        let family = CidFamily::from_registry_ordering(registry?.as_bytes(), ordering?.as_bytes());
        let characters = self.parse(family.ucs2_cmap()?, settings)?;
        let encoding = match CMapName::from_bytes(&font.get::<Name>("Encoding")?) {
            CMapName::IdentityH | CMapName::IdentityV => None,
            other => Some(self.parse(other, settings)?),
        };
        let name = font.get::<Name>("BaseFont")?;
        let name = name.as_str().split_once('+').map_or(name.as_str(), |(_subset, name)| name);
        self.fonts.insert(name.to_owned(), Font { encoding, characters });
        Some(())
    }

    fn parse(&mut self, name: CMapName, settings: &InterpreterSettings) -> Option<Rc<CMap>> {
        let resolver = settings.cmap_resolver.clone();
        let key = name.to_bytes().to_vec();
        let parse = || CMap::parse(resolver(name)?, move |base| resolver(base)).map(Rc::new);
        self.parsed.entry(key).or_insert_with(parse).clone()
    }

    pub fn look_up(&self, glyph: &Glyph) -> Option<BfString> {
        let (Glyph::Outline(outline), false) = (glyph, self.fonts.is_empty()) else { return None };
        let font = self.fonts.get(&outline.font_data()?.postscript_name?)?;
        let code = glyph.char_code();
        let number = match &font.encoding {
            Some(encoding) => (1..=4).find_map(|length| encoding.lookup_cid_code(code, length))?,
            None => code,
        };
        font.characters.lookup_bf_string(number)
    }
}
