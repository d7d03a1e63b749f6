//! The language of a document, a question or a sentence, and what follows from it.

mod analysis;
mod detection;
mod months;

use rust_stemmers::Algorithm;
use whatlang::Lang;

pub(crate) use self::months::foreign_month;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Language(Lang);

/// What a language writes between the whole and the decimals of a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
    /// Its countries differ.
    Either,
}

/// The languages that have a list of stop words, each with that list's name and any stemmer.
const KNOWN: &[(Lang, &str, Option<Algorithm>, DecimalMark)] = {
    use self::DecimalMark::{Comma, Either, Point};
    &[
        (Lang::Eng, "en", Some(Algorithm::English), Point),
        (Lang::Ara, "ar", Some(Algorithm::Arabic), Point),
        (Lang::Ben, "bn", None, Point),
        (Lang::Bul, "bg", None, Comma),
        (Lang::Cat, "ca", None, Comma),
        (Lang::Ces, "cs", None, Comma),
        (Lang::Cmn, "zh", None, Point),
        (Lang::Dan, "da", Some(Algorithm::Danish), Comma),
        (Lang::Deu, "de", Some(Algorithm::German), Comma),
        (Lang::Ell, "el", Some(Algorithm::Greek), Comma),
        (Lang::Est, "et", None, Comma),
        (Lang::Fin, "fi", Some(Algorithm::Finnish), Comma),
        (Lang::Fra, "fr", Some(Algorithm::French), Comma),
        (Lang::Heb, "he", None, Point),
        (Lang::Hin, "hi", None, Point),
        (Lang::Hrv, "hr", None, Comma),
        (Lang::Hun, "hu", Some(Algorithm::Hungarian), Comma),
        (Lang::Ind, "id", None, Comma),
        (Lang::Ita, "it", Some(Algorithm::Italian), Comma),
        (Lang::Jpn, "ja", None, Point),
        (Lang::Kor, "ko", None, Point),
        (Lang::Lav, "lv", None, Comma),
        (Lang::Lit, "lt", None, Comma),
        (Lang::Nld, "nl", Some(Algorithm::Dutch), Comma),
        (Lang::Nob, "no", Some(Algorithm::Norwegian), Comma),
        (Lang::Pes, "fa", None, Point),
        (Lang::Pol, "pl", None, Comma),
        (Lang::Por, "pt", Some(Algorithm::Portuguese), Comma),
        (Lang::Ron, "ro", Some(Algorithm::Romanian), Comma),
        (Lang::Rus, "ru", Some(Algorithm::Russian), Comma),
        (Lang::Slk, "sk", None, Comma),
        (Lang::Slv, "sl", None, Comma),
        (Lang::Spa, "es", Some(Algorithm::Spanish), Either),
        (Lang::Swe, "sv", Some(Algorithm::Swedish), Comma),
        (Lang::Tam, "ta", Some(Algorithm::Tamil), Point),
        (Lang::Tha, "th", None, Point),
        (Lang::Tur, "tr", Some(Algorithm::Turkish), Comma),
        (Lang::Ukr, "uk", None, Comma),
        (Lang::Urd, "ur", None, Point),
        (Lang::Vie, "vi", None, Comma),
    ]
};

impl Default for Language {
    fn default() -> Self {
        Self::ENGLISH
    }
}

impl Language {
    pub const ENGLISH: Self = Self(Lang::Eng);

    /// From ISO 639-3: "deu".
    pub fn from_code(code: &str) -> Option<Self> {
        Lang::from_code(code).map(Self)
    }

    pub fn code(self) -> &'static str {
        self.0.code()
    }

    /// In English.
    pub fn name(self) -> &'static str {
        match self.0 {
            Lang::Cmn => "Chinese",
            Lang::Nob => "Norwegian",
            other => other.eng_name(),
        }
    }

    /// Whether `text` has the English name of any language: "Answer in French."
    pub fn is_any_named_in(text: &str) -> bool {
        let is_name = |word| Lang::all().iter().any(|&lang| Self(lang).name() == word);
        text.split(|c: char| !c.is_alphabetic()).any(is_name)
    }

    pub fn is_english(self) -> bool {
        self == Self::ENGLISH
    }

    /// Whether a capital marks any noun, and so no name.
    pub fn capitalizes_nouns(self) -> bool {
        self.0 == Lang::Deu
    }

    pub(crate) fn decimal_mark(self) -> DecimalMark {
        KNOWN.iter().find(|it| it.0 == self.0).map_or(DecimalMark::Point, |it| it.3)
    }
}
