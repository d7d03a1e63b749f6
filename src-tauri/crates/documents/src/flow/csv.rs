//! Values parted by commas, semicolons, tabs or bars. Values are kept as they are written.

use std::collections::HashMap;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::outline::Outline;

/// Of those that fit equally well, the last is taken: a comma is the likeliest to be in a value.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
const SAMPLE_ROWS: usize = 100;

pub(super) fn read(text: &str, outline: &mut Outline) {
    let (separator, text) = declared(text).unwrap_or_else(|| (guess(text), text));
    outline.start_sheet();
    for row in rows(text, separator) {
        outline.row(row.iter().map(String::as_str));
    }
    outline.end_table();
}

/// Excel's own first line: `sep=;`.
fn declared(text: &str) -> Option<(u8, &str)> {
    let (first, rest) = text.split_once('\n')?;
    match first.trim_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', separator] => Some((*separator, rest)),
        _ => None,
    }
}

/// The separator that gives the most rows of one width. Titles and notes may stand around them.
fn guess(text: &str) -> u8 {
    let agreeing_rows = |&separator: &u8| {
        let mut widths = HashMap::<usize, usize>::new();
        for row in rows(text, separator).take(SAMPLE_ROWS).filter(|row| row.len() > 1) {
            *widths.entry(row.len()).or_default() += 1;
        }
        widths.into_values().max()
    };
    SEPARATORS.into_iter().max_by_key(agreeing_rows).unwrap_or(b',')
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Vec<String>> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut rest = text.as_bytes();
    std::iter::from_fn(move || {
        // The parser passes over empty lines, which may part a title from its table.
        if let Some(after) = rest.strip_prefix(b"\n") {
            rest = after;
            return Some(Vec::new());
        }
        let (mut row, mut field, mut buffer) = (Vec::new(), Vec::new(), [0; 256]);
        loop {
            // People type `a, "b, c"`, and a quote counts only at the very start of a field.
            let indent = rest.iter().take_while(|&&byte| byte == b' ').count();
            if field.is_empty() && rest.get(indent) == Some(&b'"') {
                rest = &rest[indent..];
            }
            let (result, read, written) = reader.read_field(rest, &mut buffer);
            rest = &rest[read..];
            field.extend(&buffer[..written]);
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::End => return None,
                ReadFieldResult::Field { record_end } => {
                    row.push(String::from_utf8_lossy(&field).into_owned());
                    field.clear();
                    if record_end {
                        return Some(row);
                    }
                }
            }
        }
    })
}
