//! Word's fields that save no result, and are drawn from their instruction each time.

use super::{look::Look, math};
use crate::symbols::{SymbolFont, UNREAD};

/// What a field shows, if it is one of those.
pub(super) fn drawn(instruction: &str) -> Option<String> {
    let (name, rest) = instruction.trim().split_once(char::is_whitespace)?;
    match &*name.to_ascii_uppercase() {
        "SYMBOL" => Some(symbol(rest).unwrap_or(UNREAD.into())),
        "EQ" => Some(equation(rest.trim())),
        "MACROBUTTON" | "GOTOBUTTON" => Some(rest.trim().split_once(' ')?.1.to_owned()),
        _ => None,
    }
}

/// `109 \f "Symbol" \s 12`
fn symbol(arguments: &str) -> Option<String> {
    let code = arguments.split_whitespace().next()?;
    let code = code.strip_prefix("0x").map_or(code.parse(), |hex| u32::from_str_radix(hex, 16));
    let font = arguments.split_once("\\f").and_then(|(_, rest)| rest.split('\\').next());
    let font = font.and_then(|name| SymbolFont::named(name.trim().trim_matches('"')));
    let look = Look { font: Some(font), ..Look::default() };
    Some(look.shown(&char::from_u32(code.ok()?)?.to_string()).into_owned())
}

/// A fraction, `\f(1,3)`, is what these are mostly used for. Any other keeps its own notation.
fn equation(code: &str) -> String {
    let fraction = || {
        let rest = code.strip_prefix("\\f").or(code.strip_prefix("\\F"))?.trim_start();
        let inner = rest.strip_prefix('(')?.strip_suffix(')').filter(|it| !it.contains('\\'))?;
        inner.split_once(';').or(inner.split_once(','))
    };
    fraction().map_or_else(|| code.to_owned(), |(above, below)| math::over(above, below))
}
