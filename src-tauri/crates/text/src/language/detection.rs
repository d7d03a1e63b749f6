//! Telling a text's language. Letters alone mislead on a question or a table, so its small words
//! count first, and so does what it is likely to be.

use std::collections::HashSet;

use whatlang::{Detector, Script};

use super::{KNOWN, Language};
use crate::words::is_unspaced;

/// In characters: what is looked at of a document, from so many of its pages.
const SAMPLE: usize = 12_000;
const SAMPLED_PAGES: usize = 12;
/// A language that is not likely must show so many different small words, or one fewer in a question,
/// and they must be one in so many of all words.
const FEWEST: usize = 3;
const SPARSEST: usize = 12;

impl Language {
    /// Of a document, from the text of its pages.
    pub fn of_pages(pages: &[&str]) -> Self {
        let spread =
            Vec::from_iter(pages.iter().step_by(pages.len().div_ceil(SAMPLED_PAGES).max(1)));
        let start = |page: &&&str| String::from_iter(page.chars().take(SAMPLE / spread.len()));
        Self::of(&Vec::from_iter(spread.iter().map(start)).join("\n"), &[Self::ENGLISH])
    }

    /// The first of those that are `likely`, unless the text shows another.
    pub fn of(text: &str, likely: &[Self]) -> Self {
        Self::shown_by(text, likely).or(likely.first().copied()).unwrap_or_default()
    }

    /// `None` if it doesn't show one, as a name or a figure doesn't. English is always likely.
    pub fn shown_by(text: &str, likely: &[Self]) -> Option<Self> {
        let text = in_main_script(text);
        let script = whatlang::detect_script(&text)?;
        if let [only] = script.langs() {
            // Japanese is partly written in Chinese characters.
            return Some(Self(whatlang::detect_lang(&text).unwrap_or(*only)));
        }
        let is_likely = |it: &Self| it.is_english() || likely.contains(it);
        let words = small_words(&text);
        let all = KNOWN.iter().map(|it| Self(it.0)).filter(|it| script.langs().contains(&it.0));
        let mut counts = Vec::from_iter(all.map(|it| (it.hits(&words).count(), it)));
        counts.sort_by_key(|it| std::cmp::Reverse(it.0));
        let mut likeliest = counts.iter().filter(|it| is_likely(&it.1));
        let (best, second) = (likeliest.next(), likeliest.next().map_or(0, |it| it.0));

        let fewest = FEWEST - usize::from(text.trim_end().ends_with('?'));
        let has_accent = text.chars().any(|c| c.is_alphabetic() && !c.is_ascii());
        let stands_out = |&&(count, language): &&(usize, Self)| {
            let different = HashSet::<&String>::from_iter(language.hits(&words)).len();
            // A column of names repeats its "de la", where prose goes on to other words.
            let fewest = fewest + (count / SPARSEST).min(2 * FEWEST);
            2 * count > 3 * best.map_or(0, |it| it.0)
                && 3 * count >= 2 * counts[0].0
                && different + usize::from(has_accent) >= fewest
                && count * SPARSEST >= words.len()
        };
        let others = Vec::from_iter(counts.iter().filter(stands_out).map(|it| it.1.0));
        match (&others[..], best) {
            ([_, ..], _) => Detector::with_allowlist(others).detect_lang(&text).map(Self),
            (_, Some(&(count, best))) if count > second || script != Script::Latin => Some(best),
            _ if script == Script::Latin => None,
            _ => whatlang::detect_lang(&text).map(Self),
        }
    }

    fn hits(self, words: &[String]) -> impl Iterator<Item = &String> {
        // One Latin letter is as often a label.
        words.iter().filter(move |word| word.len() > 1 && self.is_small_word(word))
    }
}

/// In lower case. A capital within a sentence marks a name, which is given as an empty word.
fn small_words(text: &str) -> Vec<String> {
    let is_shouted = !text.contains(char::is_lowercase);
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation() || "¿’؟،".contains(c));
    let words = words.filter(|word| word.contains(char::is_alphabetic)).enumerate();
    let small = |(at, word): (usize, &str)| match at == 0
        || is_shouted
        || !word.contains(char::is_uppercase)
    {
        true => word.to_lowercase(),
        false => String::new(),
    };
    words.map(small).collect()
}

/// Texts in all scripts quote words in Latin letters, so other letters count double.
fn in_main_script(text: &str) -> String {
    let is_latin = |c: char| c < '\u{250}' || ('\u{1e00}'..='\u{1eff}').contains(&c);
    let weight = |c: char| match c {
        _ if is_latin(c) => 1,
        _ if is_unspaced(c) => -3,
        _ => -2,
    };
    let is_mainly_latin = text.chars().filter(|c| c.is_alphabetic()).map(weight).sum::<i64>() >= 0;
    text.replace(|c: char| c.is_alphabetic() && is_latin(c) != is_mainly_latin, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, likely: &str) -> Option<&'static str> {
        Language::shown_by(text, &Vec::from_iter(Language::from_code(likely))).map(Language::code)
    }

    #[test]
    fn a_short_question_shows_its_language_whatever_the_document_is_in() {
        for (question, code) in [
            ("What is the rent?", "eng"),
            ("WHAT IS THE CASE NUMBER?", "eng"),
            ("Who is the 张三 of this lease?", "eng"),
            ("Wie hoch ist die Miete?", "deu"),
            ("¿Cuándo termina el contrato de alquiler?", "spa"),
            ("Quel est le montant du loyer ?", "fra"),
            ("Когда и как нужно платить за аренду?", "rus"),
            ("ما هو مبلغ الإيجار؟", "ara"),
            ("PDF的租金是多少？", "cmn"),
            ("家賃はいくらですか？", "jpn"),
            ("ค่าเช่าเท่าไร", "tha"),
        ] {
            for likely in ["eng", "deu", "cmn"] {
                assert_eq!(shown(question, likely), Some(code), "{question} beside {likely}");
            }
        }
    }

    #[test]
    fn names_figures_and_bare_keywords_show_none() {
        for text in ["Smith et al. 2020", "Juan de la Cruz", "1.200,50", "capex FY2018", ""] {
            assert_eq!(shown(text, "eng"), None, "{text}");
        }
        assert_eq!(shown("Wann endet der Vertrag?", "deu"), Some("deu"));
    }

    #[test]
    fn a_table_of_foreign_names_is_no_foreign_document() {
        let rows = "Ana de la Cruz | Rio del Mar | Paid | Sales Team North | 1,200\n".repeat(90);
        let prose = "Der Mieter zahlt die Miete am Ersten, und er hält das Dach in Ordnung.";
        let header = "The amount is paid to each of these, and it is in dollars.";
        assert_eq!(Language::of_pages(&[header, &rows]).code(), "eng");
        assert_eq!(Language::of_pages(&[&rows]).code(), "eng");
        assert_eq!(Language::of_pages(&["Contents", prose, ""]).code(), "deu");
        assert_eq!(Language::of_pages(&[]).code(), "eng");
    }
}
