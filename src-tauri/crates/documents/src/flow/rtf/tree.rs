//! RTF's syntax: groups in braces, of control words and text.

use std::mem;

use super::control_word;
use crate::{DocumentError, Format, Limit, flow::Result, limits::MAX_NESTING};

pub(super) enum Node<'a> {
    Group(Vec<Node<'a>>),
    /// `\*` is the word "*".
    Word(&'a str, Option<i32>),
    Text(&'a [u8]),
    /// One that was escaped.
    Byte(u8),
    Binary(&'a [u8]),
}

/// What the document's own group holds.
pub(super) fn parse(bytes: &[u8]) -> Result<Vec<Node<'_>>> {
    let start = bytes.windows(5).position(|window| window.eq_ignore_ascii_case(b"{\\rtf"));
    let mut rest = &bytes[start.ok_or(DocumentError::Damaged(Format::Rtf))? + 1..];
    let (mut nodes, mut outer) = (Vec::new(), Vec::new());
    let mut was_closed = false;
    loop {
        let (node, after) = match rest {
            [] => return Err(DocumentError::Truncated),
            [b'{', after @ ..] => {
                outer.push(mem::take(&mut nodes));
                Limit::Nesting.check(outer.len() < MAX_NESTING)?;
                (None, after)
            }
            [b'}', after @ ..] => {
                match outer.pop() {
                    Some(parent) => {
                        let group = mem::replace(&mut nodes, parent);
                        nodes.push(Node::Group(group));
                    }
                    None => was_closed = true,
                }
                // Some programs close the document too early, and go on writing.
                if was_closed && outer.is_empty() && !after.contains(&b'}') {
                    return Ok(nodes);
                }
                (None, after)
            }
            [b'\\', b'\'', high, low, after @ ..] => {
                let digit = |digit: &u8| char::from(*digit).to_digit(16).unwrap_or(0) as u8;
                (Some(Node::Byte(digit(high) * 16 + digit(low))), after)
            }
            [b'\\', letter, ..] if letter.is_ascii_alphabetic() => match control_word(&rest[1..]) {
                ("bin", length, after) => {
                    let length = after.len().min(length.unwrap_or(0).max(0) as usize);
                    (Some(Node::Binary(&after[..length])), &after[length..])
                }
                (word, number, after) => (Some(Node::Word(word, number)), after),
            },
            [b'\\', symbol, after @ ..] => (escaped(*symbol), after),
            [b'\n' | b'\r' | b'\\', after @ ..] => (None, after),
            _ => {
                let length = rest.iter().take_while(|byte| !b"{}\\\n\r".contains(byte)).count();
                (Some(Node::Text(&rest[..length])), &rest[length..])
            }
        };
        nodes.extend(node);
        rest = after;
    }
}

fn escaped(symbol: u8) -> Option<Node<'static>> {
    Some(match symbol {
        b'*' => Node::Word("*", None),
        b'\n' | b'\r' => Node::Word("par", None),
        b'~' => Node::Byte(b' '),
        b'_' => Node::Byte(b'-'),
        b'\\' | b'{' | b'}' => Node::Byte(symbol),
        _ => return None,
    })
}

pub(super) fn groups<'n, 'a>(nodes: &'n [Node<'a>]) -> impl Iterator<Item = &'n [Node<'a>]> {
    nodes.iter().filter_map(|node| match node {
        Node::Group(inner) => Some(&inner[..]),
        _ => None,
    })
}

/// The word that a group starts with.
pub(super) fn name<'a>(group: &[Node<'a>]) -> &'a str {
    match group {
        [Node::Word("*", _), Node::Word(name, _), ..] | [Node::Word(name, _), ..] => name,
        _ => "",
    }
}

/// The outermost groups of this name, in order.
pub(super) fn all<'n, 'a>(nodes: &'n [Node<'a>], wanted: &str) -> Vec<&'n [Node<'a>]> {
    let within = |group| if name(group) == wanted { vec![group] } else { all(group, wanted) };
    groups(nodes).flat_map(within).collect()
}

/// The number of a word that stands in the group itself.
pub(super) fn number(nodes: &[Node], wanted: &str) -> Option<i32> {
    nodes.iter().find_map(|node| match node {
        Node::Word(word, number) if *word == wanted => *number,
        _ => None,
    })
}
