//! What is typed at a line's start to label it: "4.2", "(a)", "Article IV" or a bullet.

use crate::print::writing;

/// What the numbered parts of a document are called.
const PARTS: &[&str] = &[
    "anexo",
    "anhang",
    "anlage",
    "annex",
    "annexe",
    "appendix",
    "addendum",
    "art.",
    "article",
    "articolo",
    "artículo",
    "artigo",
    "artikel",
    "attachment",
    "chapitre",
    "chapter",
    "clause",
    "cláusula",
    "exhibit",
    "item",
    "kapitel",
    "note",
    "part",
    "schedule",
    "section",
    "§",
    "глава",
    "приложение",
    "статья",
    "المادة",
];
/// A document that has only one of these gives it no number.
const UNNUMBERED_PARTS: [&str; 3] = ["annex", "appendix", "addendum"];
/// Others stand at the top whatever their number is, as "Exhibit 10.1" does.
const NESTED_PARTS: [&str; 5] = ["article", "clause", "item", "section", "§"];
const CAPTIONS: &[&str] =
    &["abbildung", "fig.", "figura", "figure", "tabelle", "tabla", "table", "tableau", "таблица"];
const LONGEST_WORD: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    /// A bullet, "(a)" or "3)".
    List,
    /// "B."
    Letter,
    /// "4.", "4.2", "4(b)" or "IV."
    Number { depth: u8 },
    /// "4", which is seldom a clause's number.
    Bare,
    /// "Article IV" or "Section 4.2".
    Part { depth: u8 },
    /// "Table 2".
    Caption,
    /// "##".
    Hashes,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Marker {
    pub mark: Mark,
    /// In bytes.
    pub length: usize,
}

pub(crate) fn leading(line: &str) -> Option<Marker> {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let whole = |mark| Marker { mark, length: word.len() };
    if let Some(marker) = chinese_part(line).or_else(|| named_part(line, word)) {
        return Some(marker);
    }
    let apart = Some(word).filter(|_| !rest.is_empty()).and_then(mark_of).map(whole);
    apart.or_else(|| {
        let length = glued(word)?;
        Some(Marker { mark: mark_of(&word[..length])?, length })
    })
}

/// The text that a marker of this length labels.
pub(super) fn after(line: &str, length: usize) -> &str {
    line[length..].trim_start_matches(|c: char| c.is_whitespace() || "-–—:".contains(c))
}

fn mark_of(word: &str) -> Option<Mark> {
    let is_capital = |word: &str| matches!(word.as_bytes(), [b'A'..=b'Z']);
    let is_digits = |step: &str, most| {
        (1..=most).contains(&step.len()) && step.bytes().all(|b| b.is_ascii_digit())
    };
    let bare = word.strip_suffix(['.', '、']).unwrap_or(word);
    let number = bare.split('(').next().filter(|_| bare.ends_with(')')).unwrap_or(bare);
    let mut steps = number.split('.');
    let first = steps.next()?;
    let is_dotted = number != first;
    // Three digits after a point are thousands, and a nought in front is a time or a fraction.
    let is_number = (is_digits(first, 3) && !first.starts_with('0')
        || is_capital(first) && is_dotted)
        && steps.all(|step| is_digits(step, 2));
    let is_roman = writing::is_roman(bare) && !bare.contains(char::is_lowercase) && bare != "L";
    Some(match word {
        _ if word.len() > LONGEST_WORD => return None,
        _ if is_digits(word, 2) => Mark::Bare,
        _ if is_number && word != first => Mark::Number { depth: depth(bare) },
        _ if is_roman && bare != word => Mark::Number { depth: 1 },
        _ if word.strip_suffix(['.', ')']).is_some_and(is_capital) => Mark::Letter,
        _ if (1..=6).contains(&word.len()) && word.bytes().all(|b| b == b'#') => Mark::Hashes,
        _ if writing::is_bullet(word) || writing::is_tick_box(word) => Mark::List,
        // "o" is a word too, and "0.5" an amount.
        _ if writing::is_enumerator(word) && !word.ends_with(char::is_alphanumeric) => Mark::List,
        _ => return None,
    })
}

/// 1 for "4.", and 2 for "4.2" or "4(b)". Some number their first level "4.0".
pub(crate) fn depth(number: &str) -> u8 {
    let steps = number.trim_end_matches('.').trim_end_matches(".0").split(['.', '(']);
    steps.filter(|step| !step.is_empty()).take(9).count().max(1) as u8
}

/// The length of a number that lost the space after it, as in "4.2Notice" or "(a)The".
fn glued(word: &str) -> Option<usize> {
    let length = if word.starts_with('(') {
        word.find(')')? + 1
    } else {
        word.find(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | '、'))?
    };
    let (number, rest) = word.split_at(length);
    let is_word = rest.starts_with(char::is_uppercase)
        && rest.chars().take(3).filter(|c| c.is_alphabetic()).count() == 3;
    let is_closed = number.ends_with(['.', '、', ')']);
    let is_text = is_word
        || rest.starts_with(['“', '"'])
        || is_closed && rest.starts_with(writing::is_unspaced);
    (is_text && (is_closed || number.contains('.'))).then_some(length)
}

/// "Annex B" or "Table 2: Costs", but not "Table 2 shows the costs".
fn named_part(line: &str, word: &str) -> Option<Marker> {
    let word = if word.starts_with('§') { "§" } else { word };
    if word.len() > LONGEST_WORD || word.starts_with(char::is_lowercase) {
        return None;
    }
    let name = word.trim_end_matches(':').to_lowercase();
    let is_caption = CAPTIONS.contains(&&*name);
    if !is_caption && !PARTS.contains(&&*name) {
        return None;
    }
    let rest = line[word.len()..].trim_start();
    let is_in_label = |c: char| c.is_ascii_alphanumeric() || ".()\"“”".contains(c);
    let typed = rest.split(|c| !is_in_label(c)).next()?;
    let label = typed.trim_matches(|c: char| !c.is_alphanumeric());
    let is_cut_word = rest[typed.len()..].starts_with(char::is_alphabetic);
    let length = match is_label(label) && !is_cut_word {
        true => line.len() - rest.len() + typed.len(),
        false if UNNUMBERED_PARTS.contains(&&*name) && super::is_short(line) => word.len(),
        false => return None,
    };
    let runs_on = after(line, length).starts_with(|c: char| c.is_lowercase() || c == ',');
    let depth = if NESTED_PARTS.contains(&&*name) { depth(label) } else { 1 };
    let mark = if is_caption { Mark::Caption } else { Mark::Part { depth } };
    let is_set_off = line[length..].starts_with(':');
    (!runs_on || is_set_off).then_some(Marker { mark, length })
}

/// "7", "7A", "10.1", "B", "B.1" or "IV".
fn is_label(label: &str) -> bool {
    let first = label.split('.').next().unwrap_or_default();
    (1..=12).contains(&label.len())
        && (first.starts_with(|c: char| c.is_ascii_digit())
            || first.chars().all(|c| "IVXL".contains(c))
            || matches!(first.as_bytes(), [b'A'..=b'Z']))
}

/// "第四条", in Chinese or Japanese.
fn chinese_part(line: &str) -> Option<Marker> {
    let counted = line.strip_prefix('第')?;
    let name = counted
        .trim_start_matches(|c: char| c.is_numeric() || "一二三四五六七八九十百零〇".contains(c));
    let rest = name.strip_prefix(['章', '节', '節', '条', '條']).filter(|_| name != counted)?;
    Some(Marker { mark: Mark::Part { depth: 1 }, length: line.len() - rest.len() })
}
