//! Figures, pages and citations in plain words.

pub use carrel_core::in_words as size;
use carrel_core::{Citation, Coverage, Doubt, Message};

pub fn time_left(seconds: u64) -> String {
    match seconds {
        ..90 => format!(", about {seconds} s left"),
        _ => format!(", about {} min left", seconds.div_ceil(60)),
    }
}

pub fn count(number: u32, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "page 3", or "pages 3, 7-9".
pub fn pages(numbers: &[u32]) -> String {
    let run = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<String> = numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    format!("{} {}", if numbers.len() == 1 { "page" } else { "pages" }, runs.join(", "))
}

pub fn coverage(Coverage { file, pages: total, read, unreadable }: &Coverage) -> String {
    let mut line = match read.len() as u32 {
        0 => format!("Read none of {file}."),
        1 if *total == 1 => format!("Read all of {file}."),
        all if all == *total => format!("Read all {total} pages of {file}."),
        _ => format!("Read {} of the {total} in {file}.", pages(read)),
    };
    if !unreadable.is_empty() {
        line += &format!(" No text could be read from {}.", pages(unreadable));
    }
    line
}

pub fn passage(file: &str, page: u32, text: &str) -> String {
    format!("{file}, p. {page}\n    {}\n\n", text.replace('\n', "\n    "))
}

/// A sentence with its pages and doubts, which go before the white space that ends it.
pub fn cited(sentence: &str, citations: &[Citation], doubts: &[Doubt], name_files: bool) -> String {
    let place = |Citation { file, page, .. }: &Citation| {
        if name_files { format!("{file} p. {page}") } else { format!("p. {page}") }
    };
    let mut places: Vec<String> = citations.iter().map(place).collect();
    places.dedup();
    let places = (!places.is_empty()).then(|| places.join(", "));
    let marks = places.into_iter().chain(doubts.iter().map(Doubt::to_string));
    let (words, space) = sentence.split_at(sentence.trim_end().len());
    format!("{words}{}{space}", String::from_iter(marks.map(|mark| format!(" [{mark}]"))))
}

/// A stored message's text, with the pages after each claim.
pub fn cited_message(Message { text, details, .. }: &Message) -> String {
    let (mut result, mut rest) = (String::new(), text.as_str());
    for claim in &details.claims {
        let Some((before, after)) = rest.split_once(&claim.text) else { continue };
        let citations: Vec<Citation> =
            claim.citations.iter().filter_map(|&at| details.citations.get(at).cloned()).collect();
        result += &(before.to_owned()
            + &cited(&claim.text, &citations, &claim.doubts, details.coverage.len() > 1));
        rest = after;
    }
    result + rest
}

/// Rows in columns that line up.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = rows.into_iter().collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells: Vec<String> =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
