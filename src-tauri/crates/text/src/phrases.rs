//! Sizes and lists, as a person would say them.

/// So many of a list are named, and the rest are counted.
const NAMED: usize = 3;

/// A number of bytes.
pub fn in_words(bytes: u64) -> String {
    match bytes as f64 {
        bytes @ 999.5e6.. => format!("{:.1} GB", bytes / 1e9),
        bytes @ 1e6.. => format!("{:.0} MB", bytes / 1e6),
        bytes => format!("{:.0} kB", (bytes / 1e3).ceil()),
    }
}

/// "a", "a and b", or "a, b, c and 2 more".
pub fn some_of(names: &[String]) -> String {
    match names {
        [] | [_] => names.concat(),
        [first @ .., last] if first.len() <= NAMED => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and {} more", names[..NAMED].join(", "), names.len() - NAMED),
    }
}

/// "page 3", or "pages 3, 7-9". The numbers are in order.
pub fn numbered(noun: &str, numbers: &[u32]) -> String {
    let run = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<String> = numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    format!("{noun}{} {}", if numbers.len() == 1 { "" } else { "s" }, runs.join(", "))
}

/// A line, cut at a word if it has more than so many characters.
pub fn shortened(line: &str, characters: usize) -> String {
    let Some((limit, _)) = line.char_indices().nth(characters) else { return line.into() };
    format!("{}…", &line[..line[..limit].rfind(' ').filter(|&at| at > limit / 2).unwrap_or(limit)])
}
