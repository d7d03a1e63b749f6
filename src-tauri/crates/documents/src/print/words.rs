//! The glyphs of one fragment to its words, in the order in which they are read.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{glyph::Glyph, writing};

/// Wider than kerning, and narrower than the tightest justified space.
const SPACE: f32 = 0.14;
/// A space character that moves the pen less than this was only kerning.
const LEAST_SPACE: f32 = 0.05;

/// Each Chinese or Japanese character is a word, so that a highlight can start at any of them.
pub(super) fn form(mut glyphs: Vec<Glyph>, page_reads_leftwards: bool) -> Vec<Glyph> {
    let bidirectional = glyphs.iter().any(|glyph| glyph.text.contains(writing::is_right_to_left));
    if bidirectional {
        glyphs.sort_by(|a, b| (a.left + a.right).total_cmp(&(b.left + b.right)));
    }
    place_accents(&mut glyphs);
    find_spaces(&mut glyphs, bidirectional);
    if bidirectional {
        let leftwards =
            page_reads_leftwards || writing::mostly_right_to_left(glyphs.iter().map(|g| &*g.text));
        glyphs = in_logical_order(glyphs, leftwards);
    }

    let mut words: Vec<Glyph> = Vec::new();
    for glyph in glyphs {
        match words.last_mut() {
            Some(word)
                if !glyph.spaced
                    && glyph.is_struck() == word.is_struck()
                    && !glyph.text.starts_with(writing::is_unspaced)
                    && !word.text.ends_with(writing::is_unspaced) =>
            {
                word.text.push_str(&glyph.text);
                word.standing = word.standing.or(glyph.standing);
                (word.left, word.right) = (word.left.min(glyph.left), word.right.max(glyph.right));
                if glyph.size > word.size {
                    (word.size, word.baseline) = (glyph.size, glyph.baseline);
                }
            }
            _ => words.push(glyph),
        }
    }
    for word in words.iter_mut().filter(|word| !word.text.is_ascii()) {
        word.text = word.text.nfc().collect();
    }
    words
}

/// TeX draws "ü" as a free-standing accent and a letter under it.
fn place_accents(glyphs: &mut Vec<Glyph>) {
    for at in 0..glyphs.len() {
        let Some(mark) = combining_form(&glyphs[at].text) else { continue };
        let middle = glyphs[at].left.midpoint(glyphs[at].right);
        let is_base = |glyph: &Glyph| {
            (glyph.left..=glyph.right).contains(&middle)
                && glyph.text.starts_with(char::is_alphabetic)
                && combining_form(&glyph.text).is_none()
        };
        let neighbours = [at + 1, at.wrapping_sub(1)];
        if let Some(base) = neighbours.into_iter().find(|&n| glyphs.get(n).is_some_and(is_base)) {
            glyphs[base].spaced |= glyphs[at].spaced && base > at;
            glyphs[base].text = format!("{}{mark}", glyphs[base].text.replace('ı', "i"));
            glyphs[at].text.clear();
        }
    }
    glyphs.retain(|glyph| !glyph.text.is_empty());
}

fn combining_form(text: &str) -> Option<char> {
    let mut characters = text.chars();
    let only = characters.next().filter(|_| characters.next().is_none())?;
    match only {
        '`' => Some('\u{300}'),
        'ˆ' => Some('\u{302}'),
        'ˇ' => Some('\u{30c}'),
        '¨' | '¯' | '´' | '¸' | '˘'..='˝' => only.nfkd().last(),
        '\u{590}'..='\u{8ff}' if is_combining_mark(only) => Some(only),
        _ => None,
    }
}

/// Decides `spaced` from the gaps. After sorting, the source's own spaces may be on either side.
fn find_spaces(glyphs: &mut [Glyph], sorted: bool) {
    let mut pen = f32::MIN;
    let mut gaps = Vec::with_capacity(glyphs.len());
    for pair in glyphs.windows(2) {
        pen = pen.max(pair[0].right);
        gaps.push((pair[1].left - pen) / pair[0].size.max(pair[1].size));
    }
    let tracking = tracking(glyphs, &gaps);
    for (at, gap) in gaps.into_iter().enumerate() {
        let (before, glyph) = (&glyphs[at].text, &glyphs[at + 1]);
        let whole_words = before.chars().nth(3).or(glyph.text.chars().nth(3)).is_some();
        glyphs[at + 1].spaced = if writing::joins_without_space(before, &glyph.text) {
            gap > 0.7
        } else if glyph.spaced && (!sorted || whole_words) {
            whole_words || gap > LEAST_SPACE + tracking.min(0.0)
        } else {
            gap > SPACE + tracking
        };
    }
}

/// The extra space between all letters, as in a heading set wide. Never taken from figures: "1 2 3"
/// must not become "123".
fn tracking(glyphs: &[Glyph], gaps: &[f32]) -> f32 {
    let is_letter = |glyph: &Glyph| glyph.text.starts_with(char::is_alphabetic);
    let mut between_letters: Vec<f32> = (glyphs.windows(2).zip(gaps))
        .filter(|(pair, _)| !pair[1].spaced && pair.iter().all(is_letter))
        .map(|(_, &gap)| gap)
        .collect();
    if between_letters.len() < 3 || between_letters.len() * 2 < gaps.len() {
        return 0.0;
    }
    let middle = between_letters.len() / 2;
    let usual = *between_letters.select_nth_unstable_by(middle, f32::total_cmp).1;
    if (-0.08..0.5).contains(&usual) { usual } else { 0.0 }
}

/// Undoes the bidirectional algorithm: from the order on the page to the order of typing.
fn in_logical_order(glyphs: Vec<Glyph>, leftwards: bool) -> Vec<Glyph> {
    // `None` is a space.
    let mut items: Vec<Option<Glyph>> = Vec::new();
    for glyph in glyphs {
        if glyph.spaced && !items.is_empty() {
            items.push(None);
        }
        items.push(Some(glyph));
    }
    let has = |item: &Option<Glyph>, test: fn(char) -> bool| {
        item.as_ref().is_some_and(|glyph| glyph.text.contains(test))
    };
    let is_backward = |item: &Option<Glyph>| has(item, writing::is_right_to_left);
    let is_forward = |item: &Option<Glyph>| has(item, char::is_alphanumeric) && !is_backward(item);
    let is_latin = |item: &Option<Glyph>| has(item, char::is_alphabetic) && !is_backward(item);

    let reverse = |span: &mut [Option<Glyph>]| {
        span.reverse();
        span.iter_mut().flatten().for_each(mirror_bracket);
    };
    let restore_forward_runs = |span: &mut [Option<Glyph>]| {
        for between in span.split_mut(is_backward) {
            if between.iter().any(is_latin) {
                reverse(trimmed(between, is_forward));
            } else {
                // Numbers follow each other leftwards, and each is written rightwards.
                between.split_mut(Option::is_none).for_each(|n| reverse(trimmed(n, is_forward)));
            }
        }
    };
    if leftwards {
        reverse(&mut items);
        restore_forward_runs(&mut items);
    } else {
        for between in items.split_mut(is_latin) {
            let quoted = trimmed(between, is_backward);
            reverse(quoted);
            restore_forward_runs(quoted);
        }
    }

    let mut spaced = true;
    let restore_space = |item: Option<Glyph>| {
        let spaced = std::mem::replace(&mut spaced, item.is_none());
        item.map(|glyph| Glyph { spaced, ..glyph })
    };
    items.into_iter().filter_map(restore_space).collect()
}

/// From the first item that passes the test to the last.
fn trimmed<T>(items: &mut [T], test: impl Fn(&T) -> bool) -> &mut [T] {
    match items.iter().position(&test).zip(items.iter().rposition(&test)) {
        Some((first, last)) => &mut items[first..=last],
        None => &mut [],
    }
}

fn mirror_bracket(glyph: &mut Glyph) {
    for (open, close) in [("(", ")"), ("[", "]"), ("{", "}"), ("«", "»")] {
        if glyph.text == open || glyph.text == close {
            glyph.text = if glyph.text == open { close } else { open }.to_owned();
        }
    }
}
