//! Which of Tesseract's languages a page needs. With the wrong one it still gives words, and is
//! sure of them, but they lack their accents.

use whatlang::{Detector, Lang, Script};

use super::Language;

/// Each language adds to the time of every page, and one package installs them all.
const MOST_IN_USE: usize = 3;
/// A page is judged in parts of about so many words, since it may be in two languages.
const PART: usize = 60;
const FEWEST_WORDS: usize = 6;

/// Tesseract has no data for the first four, and few documents are in the others.
const UNLIKELY: [Lang; 7] =
    [Lang::Aka, Lang::Sna, Lang::Tuk, Lang::Zul, Lang::Epo, Lang::Jav, Lang::Lat];
/// By their letters alone, a few lines show no language, and an English form's labels pass for
/// French. So these languages must show some of their small words.
const SMALL_WORDS: [(Lang, &str); 8] = [
    (Lang::Cat, "els amb dels les que una pel"),
    (
        Lang::Deu,
        "der die das und ist nicht mit von den dem ein eine zum zur wird sind bei auf wir sie",
    ),
    (Lang::Fra, "le la les des du et est une pour dans que qui sur au aux vous nous"),
    (Lang::Ita, "il di che la della del una sono con le gli alla"),
    (Lang::Nld, "de het een van en dat niet voor zijn wordt"),
    (Lang::Por, "de que os da dos das uma para com em ao"),
    (Lang::Ron, "de la cu pe este pentru sau din"),
    (Lang::Spa, "el la los las de del que una por para con en es"),
];

/// The scripts that Tesseract tells apart, each with its languages, the commonest first.
const SCRIPTS: &[(&str, &[&str])] = &[
    ("Latin", &["eng", "deu", "fra", "spa", "por", "ita", "nld", "pol", "tur", "vie"]),
    ("Arabic", &["ara", "fas", "urd"]),
    ("Bengali", &["ben"]),
    ("Cyrillic", &["rus", "ukr", "bul", "srp", "bel", "mkd"]),
    ("Devanagari", &["hin", "mar", "nep"]),
    ("Greek", &["ell"]),
    ("Han", &["chi_sim", "chi_tra", "jpn"]),
    ("Hangul", &["kor"]),
    ("Hebrew", &["heb", "yid"]),
    ("Hiragana", &["jpn"]),
    ("Japanese", &["jpn"]),
    ("Kannada", &["kan"]),
    ("Katakana", &["jpn"]),
    ("Korean", &["kor"]),
    ("Malayalam", &["mal"]),
    ("Tamil", &["tam"]),
    ("Telugu", &["tel"]),
    ("Thai", &["tha"]),
];

#[derive(Clone)]
pub(super) struct Languages {
    installed: Vec<String>,
    /// The first is preferred.
    in_use: Vec<String>,
    /// The user chose those.
    is_fixed: bool,
}

impl Languages {
    pub fn new(mut installed: Vec<String>, named: Option<&str>) -> Self {
        let named = named.unwrap_or_default().split('+').map(str::to_owned);
        let mut in_use: Vec<_> = named.filter(|name| installed.contains(name)).collect();
        let is_fixed = !in_use.is_empty();
        installed.retain(|name| !matches!(&**name, "osd" | "equ" | "snum") && !name.contains('/'));
        if !is_fixed {
            // A few words don't show their language, so the likeliest all take part at first.
            let rank = |name: &String| SCRIPTS[0].1.iter().position(|it| it == name);
            installed.sort_by_key(|name| rank(name).unwrap_or(usize::MAX));
            in_use.extend(installed.iter().take(MOST_IN_USE).cloned());
        }
        Self { installed, in_use, is_fixed }
    }

    /// As Tesseract takes them.
    pub fn in_use(&self) -> String {
        self.in_use.join("+")
    }

    fn has(&self, name: &str) -> bool {
        self.installed.iter().any(|it| it == name)
    }

    pub fn turn_to_script(&mut self, script: &str) -> Language {
        let Some((_, names)) = SCRIPTS[1..].iter().find(|(name, _)| *name == script) else {
            return Language::Right;
        };
        let installed: Vec<&str> = names.iter().copied().filter(|name| self.has(name)).collect();
        match installed[..] {
            [] => missing(&format!("{script} script"), names[0]),
            _ if installed.contains(&&*self.in_use[0]) => Language::Right,
            _ => self.prefer(&installed[..installed.len().min(MOST_IN_USE - 1)]),
        }
    }

    /// `found` has the page's main language first.
    pub fn turn_to(&mut self, found: &[Lang]) -> Language {
        let (installed, lacking): (Vec<Lang>, Vec<Lang>) =
            found.iter().partition(|&&language| self.has(data_name(language)));
        // English is read well beside any other language, and takes the accents off one that follows it.
        let wanted = installed.into_iter().filter(|&it| it != Lang::Eng).map(data_name);
        match (self.prefer(&Vec::from_iter(wanted.take(MOST_IN_USE - 1))), lacking.first()) {
            (Language::Right, Some(&language)) => missing(language.eng_name(), data_name(language)),
            (verdict, _) => verdict,
        }
    }

    fn prefer(&mut self, names: &[&str]) -> Language {
        let leads = |name: &&str| self.in_use.iter().take(names.len()).any(|it| it == name);
        if self.is_fixed || names.iter().all(leads) {
            return Language::Right;
        }
        let english = self.has("eng").then_some("eng");
        self.in_use = names.iter().copied().chain(english).map(str::to_owned).collect();
        Language::Changed
    }
}

fn missing(language: &str, data: &str) -> Language {
    Language::Missing(format!(
        "Scanned text seems to be in {language}, and Tesseract's data for that is not installed, so \
         its letters and accents may be misread. Install it (on Debian or Ubuntu: sudo apt install \
         tesseract-ocr-{}), then remove the document and add it again.",
        data.replace('_', "-")
    ))
}

fn data_name(language: Lang) -> &'static str {
    match language {
        Lang::Cmn => "chi_sim",
        Lang::Nob => "nor",
        Lang::Pes => "fas",
        Lang::Tgl => "fil",
        other => other.code(),
    }
}

/// The languages that the words are plainly in, the main one first.
pub(super) fn of<'a>(words: impl Iterator<Item = &'a str>) -> Vec<Lang> {
    let words: Vec<&str> = words.filter(|word| word.contains(char::is_alphabetic)).collect();
    let length = words.len().div_ceil((words.len() / PART).max(1)).max(1);
    let parts: Vec<Lang> = words.chunks(length).filter_map(of_part).collect();
    let mut found = parts.clone();
    found.sort_by_key(|it| {
        (usize::MAX - parts.iter().filter(|part| *part == it).count(), *it as u8)
    });
    found.dedup();
    found
}

fn of_part(words: &[&str]) -> Option<Lang> {
    // A list of names is in no language.
    let is_small =
        |word: &&&str| word.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase());
    if words.len() < FEWEST_WORDS || words.iter().filter(is_small).count() * 4 < words.len() {
        return None;
    }
    let text = words.join(" ");
    let guess = Detector::with_denylist(UNLIKELY.to_vec()).detect(&text)?;
    let hits = |small: &str| {
        small.split(' ').filter(|it| words.iter().any(|word| word.eq_ignore_ascii_case(it))).count()
    };
    let shown = SMALL_WORDS.iter().filter(|(_, small)| hits(small) >= 2 + words.len() / 40);
    let shown: Vec<Lang> = shown.map(|(language, _)| *language).collect();
    let has_list = SMALL_WORDS.iter().any(|(language, _)| *language == guess.lang());
    let is_plain = !has_list && words.len() >= 3 * FEWEST_WORDS || guess.script() != Script::Latin;
    if guess.is_reliable() && (is_plain || guess.lang() == Lang::Deu) {
        return Some(guess.lang());
    }
    let likeliest = Detector::with_allowlist([&shown[..], &[Lang::Eng]].concat()).detect(&text)?;
    Some(likeliest.lang()).filter(|language| shown.contains(language))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn languages(installed: &str, named: Option<&str>) -> Languages {
        Languages::new(installed.split(' ').map(str::to_owned).collect(), named)
    }

    #[test]
    fn the_likeliest_languages_start_unless_some_are_named() {
        let installed = "afr deu eng fra osd rus script/Latin";
        assert_eq!(languages(installed, None).in_use(), "eng+deu+fra");
        assert_eq!(languages("osd", None).in_use(), "");

        let mut named = languages(installed, Some("deu+xyz"));
        assert_eq!((named.turn_to(&[Lang::Fra]), named.in_use()), (Language::Right, "deu".into()));
    }

    #[test]
    fn a_script_is_read_with_its_data_or_names_its_package() {
        let mut languages = languages("eng osd ukr", None);
        assert_eq!(languages.turn_to_script("Latin"), Language::Right);
        assert_eq!(languages.turn_to_script("Cyrillic"), Language::Changed);
        assert_eq!(languages.in_use(), "ukr+eng");
        assert_eq!(languages.turn_to_script("Cyrillic"), Language::Right);
        let Language::Missing(warning) = languages.turn_to_script("Han") else { panic!() };
        assert!(warning.contains("tesseract-ocr-chi-sim"));
    }

    #[test]
    fn a_language_shows_without_its_accents_and_names_and_labels_show_none() {
        let cases: [(&str, &[Lang]); 5] = [
            ("Die Kundigung ist fur den Mieter erst nach zwolf Monaten moglich.", &[Lang::Deu]),
            ("Le loyer est payable a la fin de chaque mois par le locataire.", &[Lang::Fra]),
            ("Alvaro Gutierrez Maria Fernandez Jose Ortega Lucia Navarro", &[]),
            ("Invoice total net amount due date item qty unit price", &[]),
            ("Paracetamol 500 mg oral tablet, amoxicillin 250 mg per dose", &[]),
        ];
        for (text, expected) in cases {
            let mut found = of(text.split(' '));
            found.retain(|&language| language != Lang::Eng);
            assert_eq!(found, expected, "{text}");
        }
    }
}
