//! Bounds on a text's tokens, for a server whose tokenizer Carrel doesn't have.

/// On the high side for any common tokenizer. Some give each digit a token.
pub(super) fn at_most(text: &str) -> usize {
    let twelfths = |c: char| match c {
        'a'..='z' | ' ' => 3,
        'A'..='Z' => 6,
        '\u{800}'.. => 18,
        _ => 12,
    };
    text.chars().map(twelfths).sum::<usize>().div_ceil(12)
}

pub(super) fn at_least(text: &str) -> usize {
    let mut least = Least::default();
    least.take(text, usize::MAX);
    least.tokens()
}

/// Counts on the low side, as text comes. No common tokenizer joins two words in one token, or more
/// than three digits.
#[derive(Debug, Default)]
pub(super) struct Least {
    tenths: usize,
    /// The kind of the last character, and how many of that kind stand in a row.
    run: (Kind, usize),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Space,
    Letter,
    Digit,
    Ideograph,
    Sign,
}

impl Least {
    pub fn tokens(&self) -> usize {
        self.tenths / 10
    }

    /// Counts `text`, and gives as much of it as keeps the count within `limit`.
    pub fn take<'a>(&mut self, text: &'a str, limit: usize) -> &'a str {
        for (at, c) in text.char_indices() {
            let kind = match c {
                _ if c.is_whitespace() => Kind::Space,
                '0'..='9' => Kind::Digit,
                '\u{3000}'.. => Kind::Ideograph,
                _ if c.is_ascii_punctuation() => Kind::Sign,
                _ => Kind::Letter,
            };
            let before = if kind == self.run.0 { self.run.1 } else { 0 };
            let tenths = match kind {
                Kind::Letter if before % 32 == 0 => 10,
                Kind::Digit if before % 3 == 0 => 10,
                Kind::Sign if before % 64 == 0 => 5,
                Kind::Space if before % 128 == 127 => 10,
                Kind::Ideograph => 4,
                _ => 0,
            };
            if (self.tenths + tenths).div_ceil(10) > limit {
                return &text[..at];
            }
            (self.tenths, self.run) = (self.tenths + tenths, (kind, before + 1));
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_is_the_same_in_any_pieces_and_a_limit_cuts_between_words() {
        let text = "The tenant's rent is 1200.50, 租金每月支付";
        let mut least = Least::default();
        for piece in text.split_inclusive(['n', '0']) {
            assert_eq!(least.take(piece, usize::MAX), piece);
        }
        assert!(least.tokens() == at_least(text) && at_least(text) < at_most(text));
        assert_eq!(Least::default().take("one two three", 2), "one two ");
    }
}
