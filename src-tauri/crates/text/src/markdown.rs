//! The user's own words inside Markdown.

/// Markdown that shows as `text` does, line breaks too.
pub fn as_markdown(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Vec::from_iter(text.split('\n').map(escaped_line)).join("  \n")
}

fn escaped_line(line: &str) -> String {
    let words = line.trim_start_matches([' ', '\t']);
    // An indent would make code of it.
    let mut escaped = "\u{a0}".repeat(line.len() - words.len());
    let digits = words.len() - words.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    for (at, c) in words.char_indices() {
        let (before, after) = (&words[..at], &words[at + c.len_utf8()..]);
        let is_special = match c {
            '\\' | '*' | '`' | '[' | '~' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '&' => after.starts_with(|next: char| next.is_ascii_alphabetic() || next == '#'),
            '#' | '>' | '-' | '+' | '=' | '|' | ':' => at == 0,
            '.' | ')' => at == digits && at > 0 && !after.starts_with(char::is_alphanumeric),
            _ => false,
        };
        match c {
            '<' => escaped += "&lt;",
            _ => escaped.extend(is_special.then_some('\\').into_iter().chain([c])),
        }
    }
    escaped
}
