//! What hayro doesn't tell of a page's fonts: which draw symbols, and the characters of Chinese,
//! Japanese and Korean fonts that follow one of Adobe's standard collections. It looks those up only
//! for fonts that are not embedded.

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

use crate::symbols::SymbolFont;

#[derive(Default)]
pub(super) struct Fonts {
    /// By the font's name.
    fonts: HashMap<String, Font>,
    parsed: HashMap<Vec<u8>, Option<Rc<CMap>>>,
    /// Those of the page, and whether a byte names each of their glyphs.
    symbols: Vec<(SymbolFont, bool)>,
}

struct Font {
    /// From codes to the collection's numbers. `None` where they are the same.
    encoding: Option<Rc<CMap>>,
    characters: Rc<CMap>,
}

impl Fonts {
    /// Notes the fonts of the page and of the forms that it draws.
    pub fn learn(&mut self, page: &Page, settings: &InterpreterSettings) {
        self.symbols.clear();
        let resources = page.resources();
        let forms =
            resources.x_objects.keys().filter_map(|key| resources.x_objects.get::<Stream>(key));
        let theirs =
            forms.filter_map(|form| form.dict().get::<Dict>("Resources")?.get::<Dict>("Font"));
        for fonts in theirs.chain([resources.fonts.clone()]) {
            for font in fonts.keys().filter_map(|key| fonts.get::<Dict>(key)) {
                let name = font.get::<Name>("BaseFont");
                if let Some(symbols) = name.and_then(|name| SymbolFont::named(name.as_str())) {
                    self.symbols.push((symbols, !font.contains_key("DescendantFonts")));
                }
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

    /// The font of a glyph, if that draws symbols.
    pub fn symbols_of(&self, glyph: &Glyph) -> Option<SymbolFont> {
        let (Glyph::Outline(outline), false) = (glyph, self.symbols.is_empty()) else {
            return None;
        };
        SymbolFont::named(&outline.font_data()?.postscript_name?)
    }

    /// The page's one font of symbols. A glyph names its font only if that is embedded.
    pub fn only_symbols(&self) -> Option<SymbolFont> {
        let (first, _) = *self.symbols.first()?;
        self.symbols.iter().all(|(font, _)| *font == first).then_some(first)
    }

    /// For a glyph whose font has no table of characters.
    pub fn look_up(&self, glyph: &Glyph) -> Option<BfString> {
        if let Some(font) = self.symbols_of(glyph)
            && !self.symbols.contains(&(font, false))
        {
            return char::from_u32(0xf000 + glyph.char_code()).map(BfString::Char);
        }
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
