//! What a table's caption or header says of the scale of its amounts.

use carrel_text::Grid;

const SCALES: &[&str] = &[
    "thousand",
    "thousands",
    "million",
    "millions",
    "billion",
    "billions",
    "lakhs",
    "crores",
    "tausend",
    "tsd",
    "teur",
    "mio",
    "mrd",
    "millionen",
    "milliers",
    "milliards",
    "millones",
    "тыс",
    "млн",
    "млрд",
];
const UNSPACED_SCALES: [&str; 6] = ["千元", "万元", "亿元", "千円", "百万", "億円"];
/// A title, a date and the unit may each have a line above a table.
const BLOCKS_ABOVE: usize = 3;
/// In bytes. Only the end of a paragraph introduces the table under it.
const LONGEST: usize = 160;

/// The unit as it is written. `above` holds the blocks before the table, the nearest first.
pub(crate) fn of<'a>(
    text: &str,
    grid: &Grid,
    above: impl Iterator<Item = &'a str>,
) -> Option<String> {
    // The unit may be the first row under the header, where it looks like a label.
    let rows = grid.rows.iter().enumerate().take(grid.header_rows + 1);
    let rows = rows.filter(|(at, row)| *at < grid.header_rows || row.cells.len() == 1);
    let mut cells = rows.flat_map(|(_, row)| &row.cells).map(|cell| &text[cell.bytes.clone()]);
    let own =
        cells.find_map(|cell| within(cell).or_else(|| is_unit(cell).then(|| without_name(cell))));
    own.map(str::to_owned).or_else(|| above.take(BLOCKS_ABOVE).find_map(within).map(str::to_owned))
}

/// "(in thousands, except per share)" or "Amounts in millions", anywhere near the end of a text.
fn within(text: &str) -> Option<&str> {
    let end = &text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST))..];
    let bracketed =
        end.split(['(', '（']).skip(1).filter_map(|rest| rest.split([')', '）']).next());
    bracketed.filter(|inner| is_unit(inner)).last().map(str::trim).or_else(|| {
        let line = end.lines().rfind(|line| is_unit(line))?;
        let from = line.to_ascii_lowercase().match_indices("in ").map(|(at, _)| at).find(|&at| {
            !line[..at].ends_with(char::is_alphabetic)
                && line[at..].split(' ').take(3).any(is_scale)
        });
        let is_all = line.split(' ').count() <= 3 && line.len() == text.len();
        let unit = from.map(|from| &line[from..]).or_else(|| is_all.then(|| without_name(line)))?;
        Some(unit.trim_end_matches([':', '.', ' ']))
    })
}

/// "$ million", of "Net sales $ million".
fn without_name(cell: &str) -> &str {
    let sign =
        cell.match_indices(['$', '£', '€']).map(|(at, _)| at).find(|&at| cell[..at].ends_with(' '));
    sign.map(|at| &cell[at..]).filter(|unit| is_unit(unit)).unwrap_or(cell)
}

/// Whether it names a scale, and is no amount such as "$5 million".
pub(super) fn is_unit(text: &str) -> bool {
    let is_number = |word: &str| word.ends_with(|c: char| c.is_ascii_digit());
    let before = [""].into_iter().chain(text.split_whitespace());
    text.len() <= LONGEST
        && text
            .split_whitespace()
            .zip(before)
            .any(|(word, before)| is_scale(word) && !is_number(before))
}

fn is_scale(word: &str) -> bool {
    let word = word.trim_matches(['(', ')', ',', '.', ':', ';']);
    let short =
        word.strip_prefix("US").unwrap_or(word).trim_start_matches(['$', '£', '€', '\'', '’']);
    match short {
        "000s" | "000's" => true,
        "000" | "m" | "M" | "bn" | "k" | "MM" => short != word,
        _ if word.contains(|c: char| c.is_ascii_digit()) => false,
        _ => {
            SCALES.contains(&&*short.to_lowercase())
                || UNSPACED_SCALES.iter().any(|scale| word.contains(scale))
        }
    }
}
