//! Running headers, footers and page numbers: lines apart from the body that recur across pages.

use std::collections::HashMap;

use super::{Line, Sheet, writing};

/// The share of a page's height, at its top and at its bottom, in which a header can stand.
const MARGIN: f32 = 0.15;
const MOST_LINES: usize = 4;

pub(super) fn mark(sheets: &mut [Sheet]) {
    let mut places = HashMap::<String, Vec<(usize, usize)>>::new();
    for (page, sheet) in sheets.iter().enumerate() {
        for line in outlying_lines(sheet) {
            for pattern in patterns(&sheet.lines[line], page) {
                places.entry(pattern).or_default().push((page, line));
            }
        }
    }
    let enough = sheets.len().clamp(2, 3);
    for (pattern, mut places) in places {
        places.dedup_by_key(|(page, _)| *page);
        if places.len() >= enough {
            // A header is often the only place that names the document, so it is text once.
            let has_words = pattern.contains(char::is_alphabetic);
            for &(page, line) in &places[usize::from(has_words)..] {
                sheets[page].lines[line].is_furniture = true;
            }
        }
    }
}

fn outlying_lines(sheet: &Sheet) -> Vec<usize> {
    let spans: Vec<(f32, f32)> = sheet.lines.iter().map(span).collect();
    let height = sheet.size.1;
    let upside_down: Vec<_> =
        spans.iter().map(|(top, bottom)| (height - bottom, height - top)).collect();
    let mut outlying = Vec::new();
    for spans in [spans, upside_down] {
        let mut from_edge: Vec<usize> = (0..spans.len()).collect();
        from_edge.sort_by(|&a, &b| spans[a].0.total_cmp(&spans[b].0));
        let in_margin =
            |&line: &usize| spans[line].1 < MARGIN * height || sheet.lines[line].tokens.len() == 1;
        let candidates =
            from_edge.iter().take(MOST_LINES).take_while(|line| in_margin(line)).count();
        let parted_from_body = |&count: &usize| {
            let (top, bottom) = spans[from_edge[count - 1]];
            from_edge.get(count).is_some_and(|&next| spans[next].0 - bottom > 0.7 * (bottom - top))
        };
        outlying.extend(&from_edge[..(1..=candidates).rfind(parted_from_body).unwrap_or(0)]);
    }
    outlying
}

fn span(line: &Line) -> (f32, f32) {
    let edges = line.tokens.iter().map(|token| token.edges);
    edges.fold((f32::MAX, f32::MIN), |(top, bottom), edges| {
        (top.min(edges[1]), bottom.max(edges[3]))
    })
}

/// The line as it is, and with each number in turn taken as a count of pages. Other numbers must
/// match: an invoice's number is not furniture for standing in the same place on each page.
fn patterns(line: &Line, page: usize) -> Vec<String> {
    let text = line.tokens.iter().map(|token| &*token.text).collect::<Vec<_>>().join(" ");
    if writing::is_roman(&text) {
        return vec!["#".to_owned()];
    }
    // The last words of a paragraph, such as "days.", may happen to open several pages.
    if text.starts_with(char::is_lowercase) && text.ends_with('.') {
        return Vec::new();
    }
    let mut patterns = Vec::new();
    let mut start = 0;
    for piece in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let end = start + piece.len();
        if piece[0].is_ascii_digit()
            && let Ok(number) = text[start..end].parse::<u16>()
        {
            let offset = i64::from(number) - page as i64;
            if offset < 1000 || piece.len() == text.len() {
                patterns.push(format!("{}#{offset}#{}", &text[..start], &text[end..]));
            }
        }
        start = end;
    }
    patterns.push(text);
    patterns
}
