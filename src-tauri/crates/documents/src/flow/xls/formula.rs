//! A formula as it was typed, from its tokens in postfix order. Only one that has no result is
//! shown, so arithmetic and the commonest functions are enough.

use super::place;
use crate::flow::{binary::Fields, sheet::Place};

/// Tokens 3 to 14.
const OPERATORS: [&str; 12] = ["+", "-", "*", "/", "^", "&", "<", "<=", "=", ">=", ">", "<>"];
/// Each one's number, its name, and how many arguments it has when its token doesn't say.
const FUNCTIONS: [(u16, &str, u8); 12] = [
    (0, "COUNT", 1),
    (1, "IF", 3),
    (4, "SUM", 1),
    (5, "AVERAGE", 1),
    (6, "MIN", 1),
    (7, "MAX", 1),
    (24, "ABS", 1),
    (27, "ROUND", 2),
    (169, "COUNTA", 1),
    (228, "SUMPRODUCT", 1),
    (344, "SUBTOTAL", 2),
    (345, "SUMIF", 3),
];
/// In bytes. Each token copies its operands.
const LONGEST: usize = 1000;

/// `None` if it has anything else.
pub(super) fn written(mut tokens: &[u8]) -> Option<String> {
    let mut stack: Vec<String> = Vec::new();
    // The top bits of a column say whether the reference is relative.
    let cell = |row: u16, column: u16| {
        place(&[row.to_le_bytes(), (column & 0x3fff).to_le_bytes()].concat()).map(Place::name)
    };
    while let Some(token) = tokens.take_u8().filter(|_| tokens.len() < LONGEST) {
        // From 0x20 on, each token has three forms.
        let text = match if token < 0x20 { token } else { token & 0x1f | 0x20 } {
            0x03..=0x0e => {
                let (right, left) = (stack.pop()?, stack.pop()?);
                format!("{left}{}{right}", OPERATORS[usize::from(token - 3)])
            }
            0x13 => format!("-{}", stack.pop()?),
            0x14 => format!("{}%", stack.pop()?),
            0x15 => format!("({})", stack.pop()?),
            0x19 => match tokens.take_bytes(3)?[0] {
                0x10 => format!("SUM({})", stack.pop()?),
                0x04 => return None,
                _ => continue,
            },
            0x1e => tokens.take_u16()?.to_string(),
            0x1f => f64::from_le_bytes(*tokens.take_bytes(8)?.first_chunk()?).to_string(),
            call @ (0x21 | 0x22) => {
                let count = if call == 0x22 { Some(tokens.take_u8()?) } else { None };
                let number = tokens.take_u16()?;
                let (_, name, usual) = FUNCTIONS.into_iter().find(|known| known.0 == number)?;
                let first = stack.len().checked_sub(count.unwrap_or(usual).into())?;
                format!("{name}({})", stack.split_off(first).join(","))
            }
            0x24 => cell(tokens.take_u16()?, tokens.take_u16()?)?,
            0x25 => {
                let rows = (tokens.take_u16()?, tokens.take_u16()?);
                let first = cell(rows.0, tokens.take_u16()?)?;
                format!("{first}:{}", cell(rows.1, tokens.take_u16()?)?)
            }
            _ => return None,
        };
        stack.push(text);
    }
    stack.pop().filter(|_| stack.is_empty())
}
