//! Finding what the user typed in a page's text.

use std::ops::Range;

use carrel_text::Page;
use unicode_normalization::char::decompose_compatible;

/// A query, in the form in which it is compared.
pub(crate) struct Sought(String);

impl Sought {
    pub fn new(query: &str) -> Self {
        Self(Folded::new(query, &[]).text.trim().to_owned())
    }

    pub fn each_word(query: &str) -> Vec<Self> {
        query.split_whitespace().map(Self::new).collect()
    }

    /// False if there are no `words`.
    pub fn are_all_in(words: &[Self], text: &str) -> bool {
        let text = Folded::new(text, &[]).text;
        !words.is_empty() && words.iter().all(|word| text.contains(&word.0))
    }

    /// The bytes of each match in what a person sees of the page, in order. Matches don't overlap.
    pub fn on(&self, page: &Page) -> Vec<Range<usize>> {
        self.within(&page.text, &page.marks(&(0..page.text.len())))
    }

    /// The same for a text, of which the bytes `skipped` don't count.
    pub fn within(&self, text: &str, skipped: &[Range<usize>]) -> Vec<Range<usize>> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let Folded { text, origins } = Folded::new(text, skipped);
        // A Korean syllable or a voiced kana folds to several letters, and half of one is no match.
        let starts_character = |at: usize| at == 0 || origins[at] != origins[at - 1];
        text.match_indices(&self.0)
            .map(|(start, found)| start..start + found.len())
            .filter(|found| starts_character(found.start) && starts_character(found.end))
            .map(|found| origins[found.start]..origins[found.end])
            .collect()
    }
}

/// Text without case, accents, ligatures and curled quotes, and with single spaces.
struct Folded {
    text: String,
    /// For each byte, and for the end, where its character starts in the original.
    origins: Vec<usize>,
}

impl Folded {
    fn new(original: &str, mut skipped: &[Range<usize>]) -> Self {
        let mut text = String::with_capacity(original.len());
        let mut origins = Vec::with_capacity(original.len() + 1);
        for (at, character) in original.char_indices() {
            while skipped.first().is_some_and(|bytes| bytes.end <= at) {
                skipped = &skipped[1..];
            }
            if skipped.first().is_some_and(|bytes| bytes.contains(&at)) {
                continue;
            }
            decompose_compatible(character, |part| match part {
                '\u{300}'..='\u{36f}' => {}
                '‘' | '’' => text.push('\''),
                '“' | '”' => text.push('"'),
                _ if part.is_whitespace() => {
                    if !text.ends_with(' ') {
                        text.push(' ');
                    }
                }
                _ if part.is_ascii() => text.push(part.to_ascii_lowercase()),
                // By way of capitals, so that "ß" is "ss" and both Greek sigmas are one.
                _ => text.extend(part.to_uppercase().flat_map(char::to_lowercase)),
            });
            origins.resize(text.len(), at);
        }
        origins.push(original.len());
        Self { text, origins }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find<'a>(query: &str, text: &'a str) -> Vec<&'a str> {
        Sought::new(query).within(text, &[]).into_iter().map(|bytes| &text[bytes]).collect()
    }

    #[test]
    fn case_accents_quotes_and_spacing_make_no_difference() {
        assert_eq!(find("rent", "Rent, RENT and parents"), ["Rent", "RENT", "rent"]);
        assert_eq!(find("cafe", "Café or cafe\u{301}."), ["Café", "cafe\u{301}"]);
        assert_eq!(find("STRASSE", "İ Straße"), ["Straße"]);
        assert_eq!(find("ΟΔΟΣ", "η οδός"), ["οδός"]);
        assert_eq!(find(" tenant's  final ", "the tenant’s\n\nﬁnal day"), ["tenant’s\n\nﬁnal"]);
    }

    #[test]
    fn the_marks_of_cells_and_strikes_make_none_either_but_a_typed_bar_does() {
        let page = carrel_text::testing::page("P Rent | 900\nT Rent | ~~900~~ now");
        let starts = |query| Vec::from_iter(Sought::new(query).on(&page).iter().map(|it| it.start));
        assert_eq!([starts("rent 900 now"), starts("|"), starts("~")], [vec![12], vec![5], vec![]]);
    }

    #[test]
    fn part_of_a_character_and_an_empty_query_match_nothing() {
        assert_eq!(find("하", "한 하"), ["하"]);
        assert_eq!(find("か", "がか"), ["か"]);
        assert!(find(" \u{301}", "a b").is_empty());
    }

    #[test]
    fn matches_in_any_text_are_whole_characters_in_order() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet: Vec<char> = "aAsß ﬁİ\u{301}\n|한😀".chars().collect();
        let mut string = |most| -> String {
            (0..random.usize(..most)).map(|_| alphabet[random.usize(..alphabet.len())]).collect()
        };
        for _ in 0..2000 {
            let (sought, text) = (Sought::new(&string(4)), string(40));
            let found = sought.within(&text, &[]);
            assert!(found.windows(2).all(|pair| pair[0].end <= pair[1].start));
            assert!(found.into_iter().all(|bytes| Sought::new(&text[bytes]).0 == sought.0));
        }
    }
}
