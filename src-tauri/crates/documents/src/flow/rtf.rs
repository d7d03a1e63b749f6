//! Rich Text Format.

use std::{collections::HashMap, mem};

use encoding_rs::{Encoding, WINDOWS_1252};

use super::{
    Result,
    outline::{Kind, Outline, Traits},
};
use crate::{DocumentError, Format, Limit, limits::MAX_NESTING, print::writing};

/// Groups that hold settings or binary data, although they are not marked with `\*`.
const UNSEEN: &[&str] = &[
    "colortbl",
    "stylesheet",
    "info",
    "pict",
    "nonshppict",
    "objdata",
    "fldinst",
    "header",
    "headerl",
    "headerr",
    "headerf",
    "footer",
    "footerl",
    "footerr",
    "footerf",
    "listtable",
    "revtbl",
    "sp",
    "shprslt",
    "tc",
    "xe",
    "nonesttables",
];
/// Groups that hold text, although they are marked with `\*`.
const SEEN: &[&str] = &["shpinst", "shppict", "footnote"];

/// What a group inherits from the one around it.
#[derive(Clone, Copy, Default)]
struct State {
    unseen: bool,
    in_font_table: bool,
    in_footnote: bool,
    hidden: bool,
    deleted: bool,
    raised: bool,
    font: Option<i32>,
    /// How many characters follow each `\u`, for readers that don't know Unicode.
    fallback_length: usize,
}

struct Walk<'a> {
    outline: &'a mut Outline,
    state: State,
    code_page: &'static Encoding,
    fonts: HashMap<Option<i32>, &'static Encoding>,
    /// Text that waits to be decoded: one character can be several `\'hh` or two `\u`.
    bytes: Vec<u8>,
    units: Vec<u16>,
    to_skip: usize,
    in_table: bool,
    cell_is_open: bool,
    row_is_header: bool,
}

pub(super) fn read(bytes: &[u8], outline: &mut Outline) -> Result<()> {
    let state = State { fallback_length: 1, ..State::default() };
    let mut walk = Walk {
        outline,
        state,
        code_page: WINDOWS_1252,
        fonts: HashMap::new(),
        bytes: Vec::new(),
        units: Vec::new(),
        to_skip: 0,
        in_table: false,
        cell_is_open: false,
        row_is_header: false,
    };
    let start = bytes.windows(5).position(|window| window.eq_ignore_ascii_case(b"{\\rtf"));
    let mut rest = &bytes[start.ok_or(DocumentError::Damaged(Format::Rtf))?..];
    let mut outer = Vec::new();
    let mut is_optional = false;
    loop {
        rest = match rest {
            [] => return Err(DocumentError::Truncated),
            [b'{', after @ ..] => {
                walk.flush();
                outer.push(walk.state);
                Limit::Nesting.check(outer.len() <= MAX_NESTING)?;
                after
            }
            [b'}', after @ ..] => {
                walk.leave_group(outer.pop().unwrap_or(state));
                // Some programs close the document too early, and go on writing.
                if outer.is_empty() && !after.contains(&b'}') {
                    return Ok(());
                }
                after
            }
            [b'\\', b'\'', high, low, after @ ..] => {
                let digit = |digit: &u8| char::from(*digit).to_digit(16).unwrap_or(0) as u8;
                walk.byte(digit(high) * 16 + digit(low));
                after
            }
            [b'\\', letter, ..] if letter.is_ascii_alphabetic() => {
                let (word, number, after) = control_word(&rest[1..]);
                walk.state.unseen |= mem::take(&mut is_optional) && !SEEN.contains(&word);
                walk.control(word, number);
                let binary = if word == "bin" { number.unwrap_or(0).max(0) as usize } else { 0 };
                after.get(binary..).unwrap_or_default()
            }
            [b'\\', symbol, after @ ..] => {
                match symbol {
                    b'*' => is_optional = true,
                    b'\n' | b'\r' => walk.control("par", None),
                    b'~' => walk.byte(b' '),
                    b'_' => walk.byte(b'-'),
                    b'\\' | b'{' | b'}' => walk.byte(*symbol),
                    _ => {}
                }
                after
            }
            [b'\n' | b'\r', after @ ..] => after,
            [byte, after @ ..] => {
                walk.byte(*byte);
                after
            }
        };
    }
}

/// The word, its number, and what follows them.
fn control_word(bytes: &[u8]) -> (&str, Option<i32>, &[u8]) {
    let (word, rest) =
        bytes.split_at(bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let sign = usize::from(matches!(rest, [b'-', b'0'..=b'9', ..]));
    let (number, rest) =
        rest.split_at(sign + rest[sign..].iter().take_while(|byte| byte.is_ascii_digit()).count());
    let text = |ascii| str::from_utf8(ascii).unwrap_or_default();
    (text(word), text(number).parse().ok(), rest.strip_prefix(b" ").unwrap_or(rest))
}

impl Walk<'_> {
    fn is_shown(&self) -> bool {
        !(self.state.unseen || self.state.in_font_table || self.state.hidden || self.state.deleted)
    }

    fn byte(&mut self, byte: u8) {
        if self.to_skip > 0 {
            self.to_skip -= 1;
        } else if self.is_shown() {
            self.bytes.push(byte);
        }
    }

    fn flush(&mut self) {
        if !self.units.is_empty() || !self.bytes.is_empty() {
            let encoding = self.fonts.get(&self.state.font).unwrap_or(&self.code_page);
            let mut text = String::from_utf16_lossy(&mem::take(&mut self.units));
            text.push_str(&encoding.decode_without_bom_handling(&mem::take(&mut self.bytes)).0);
            self.write(&text);
        }
    }

    fn write(&mut self, text: &str) {
        if self.is_shown() {
            self.enter_cell();
            let mut plain = String::new();
            for c in text.chars() {
                writing::push_plain(
                    &mut plain,
                    if self.state.raised { writing::superscript(c) } else { c },
                );
            }
            self.outline.text(&plain);
        }
    }

    /// RTF has no mark for a table's start or end: each paragraph says whether it is in one.
    fn enter_cell(&mut self) {
        match (self.in_table, self.outline.open_tables() > 0) {
            _ if self.state.in_footnote => return,
            (true, false) => self.outline.start_table(),
            (false, true) if !self.cell_is_open => self.outline.end_table(),
            _ => {}
        }
        if self.in_table && !mem::replace(&mut self.cell_is_open, true) {
            self.outline
                .start_cell_with(Traits { is_header: self.row_is_header, ..Traits::default() });
        }
    }

    fn leave_group(&mut self, outer: State) {
        self.flush();
        if self.state.in_footnote && !outer.in_footnote {
            self.write("]");
        }
        (self.state, self.to_skip) = (outer, 0);
    }

    fn control(&mut self, word: &str, number: Option<i32>) {
        if word != "u" || !self.bytes.is_empty() {
            self.flush();
        }
        let on = number != Some(0);
        match word {
            "fonttbl" => self.state.in_font_table = true,
            "pict" if !self.state.unseen => {
                self.outline.picture();
                self.state.unseen = true;
            }
            _ if UNSEEN.contains(&word) => self.state.unseen = true,
            "ansicpg" => self.code_page = number.and_then(code_page).unwrap_or(self.code_page),
            "mac" => self.code_page = encoding_rs::MACINTOSH,
            "f" | "deff" => self.state.font = number,
            "fcharset" => self
                .fonts
                .extend(number.and_then(character_set).map(|found| (self.state.font, found))),
            "uc" => self.state.fallback_length = number.unwrap_or(1).clamp(0, 8) as usize,
            "u" => {
                self.units.extend(number.map(|unit| unit as u16));
                self.to_skip = self.state.fallback_length;
            }
            "v" => self.state.hidden = on,
            "deleted" => self.state.deleted = on,
            "super" | "nosupersub" => self.state.raised = word == "super",
            "plain" => {
                self.state = State { hidden: false, deleted: false, raised: false, ..self.state }
            }
            _ if !self.is_shown() => {}
            "footnote" => {
                self.write(" [");
                self.state.in_footnote = true;
            }
            "par" | "pard" | "line" if self.state.in_footnote => {}
            "pard" => self.in_table = false,
            "intbl" => self.in_table = on,
            "trowd" | "trhdr" => self.row_is_header = word == "trhdr",
            "outlinelevel" if number < Some(9) => {
                self.outline.set_kind(Kind::Heading(1 + number.unwrap_or(0).max(0) as u8));
            }
            "listtext" | "pntext" => self.outline.set_kind(Kind::Item),
            "par" | "sect" | "page" | "nestrow" => self.outline.end(),
            "line" => self.outline.line_break(),
            "cell" => {
                self.in_table = true;
                self.enter_cell();
                self.cell_is_open = false;
            }
            "row" => {
                self.outline.end_row();
                self.cell_is_open = false;
            }
            _ => symbol(word).into_iter().for_each(|text| self.write(text)),
        }
    }
}

fn symbol(word: &str) -> Option<&'static str> {
    Some(match word {
        "tab" | "emspace" | "enspace" | "nestcell" => " ",
        "emdash" => "—",
        "endash" => "–",
        "bullet" => "•",
        "lquote" => "‘",
        "rquote" => "’",
        "ldblquote" => "“",
        "rdblquote" => "”",
        _ => return None,
    })
}

fn code_page(number: i32) -> Option<&'static Encoding> {
    match number {
        932 => Some(encoding_rs::SHIFT_JIS),
        936 => Some(encoding_rs::GBK),
        949 => Some(encoding_rs::EUC_KR),
        950 => Some(encoding_rs::BIG5),
        10000 => Some(encoding_rs::MACINTOSH),
        65001 => Some(encoding_rs::UTF_8),
        _ => Encoding::for_label(format!("windows-{number}").as_bytes()),
    }
}

fn character_set(number: i32) -> Option<&'static Encoding> {
    code_page(match number {
        77 => 10000,
        128 => 932,
        129 => 949,
        134 => 936,
        136 => 950,
        161 => 1253,
        162 => 1254,
        163 => 1258,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        222 => 874,
        238 => 1250,
        _ => return None,
    })
}
