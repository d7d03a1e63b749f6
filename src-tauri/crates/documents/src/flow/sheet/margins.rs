//! Excel's code for a printed header or footer: `&L&"Arial,Bold"Draft&RPage &P`.

/// Its left, middle and right parts, less those that number the pages.
pub(in crate::flow) fn printed_lines(code: &str) -> Vec<String> {
    let mut parts = vec![Some(String::new())];
    let mut rest = code.chars().peekable();
    while let Some(c) = rest.next() {
        let letter = match if c == '&' { rest.next() } else { None } {
            None | Some('&') => Some(c),
            Some('L' | 'C' | 'R') => {
                parts.push(Some(String::new()));
                None
            }
            Some('P') => {
                parts.pop();
                parts.push(None);
                None
            }
            // A font, its size and its colour.
            Some('"') => rest.find(|&c| c == '"').and(None),
            Some('0'..='9') => {
                std::iter::from_fn(|| rest.next_if(char::is_ascii_digit)).last().and(None)
            }
            Some('K') => rest.nth(5).and(None),
            Some(_) => None,
        };
        if let Some(Some(part)) = parts.last_mut() {
            part.extend(letter);
        }
    }
    parts.into_iter().flatten().filter(|part| part.contains(char::is_alphanumeric)).collect()
}
