//! Fields: a code, then the result that Word last showed for it. A few kinds keep no result.

use super::file::names;
use crate::{
    flow::{binary::Fields, fields, look},
    symbols::UNREAD,
};

/// Only a code's start tells what it shows.
const LONGEST_CODE: usize = 1000;

#[derive(Default)]
struct Field {
    code: String,
    /// The mark between code and result has been met. It has an embedded object's number.
    has_result: bool,
    object: Option<u32>,
    form: Option<usize>,
}

/// The fields that are open at a place, the innermost last.
#[derive(Default)]
pub(super) struct OpenFields {
    fields: Vec<Field>,
    in_codes: usize,
}

impl OpenFields {
    pub fn is_in_code(&self) -> bool {
        self.in_codes > 0
    }

    pub fn open(&mut self) {
        self.fields.push(Field::default());
        self.in_codes += 1;
    }

    pub fn add_to_code(&mut self, c: char) {
        if let Some(field) = self.fields.last_mut().filter(|it| it.code.len() < LONGEST_CODE) {
            field.code.push(c);
        }
    }

    /// Notes where the data stream has the state of a form's field.
    pub fn set_form(&mut self, location: Option<u32>) {
        if let Some(field) = self.fields.last_mut() {
            field.form = location.map(|at| at as usize);
        }
    }

    pub fn start_result(&mut self, object: Option<u32>) {
        if let Some(field) = self.fields.last_mut().filter(|it| !it.has_result) {
            field.has_result = true;
            field.object = object;
            self.in_codes -= 1;
        }
    }

    /// The number of the embedded object that the current result is a picture of.
    pub fn object(&self) -> Option<u32> {
        self.fields.last()?.object
    }

    /// Gives what the field shows besides its result. `numbered` counts the paragraphs that fields
    /// number.
    pub fn close(&mut self, data: &[u8], numbered: &mut usize) -> Option<String> {
        let Field { code, has_result, form, .. } = self.fields.pop()?;
        self.in_codes -= usize::from(!has_result);
        let name = code.split_whitespace().next()?;
        let unread = || UNREAD.to_string();
        match &*name.to_ascii_uppercase() {
            _ if self.is_in_code() => None,
            "FORMCHECKBOX" | "FORMDROPDOWN" => {
                Some(form.and_then(|at| choice(data.get(at..)?)).unwrap_or_else(unread))
            }
            _ if has_result => None,
            "AUTONUM" => {
                *numbered += 1;
                Some(format!("{numbered}. "))
            }
            "AUTONUMLGL" | "AUTONUMOUT" | "LISTNUM" => Some(unread()),
            _ => fields::drawn(&code),
        }
    }
}

/// A tick box's state, or the chosen entry of a drop-down.
fn choice(record: &[u8]) -> Option<String> {
    const DEFAULT: u16 = 25;
    let mut form = record.get(record.u16_at(4)?.into()..record.size_at(0)?.min(MOST_FORM_BYTES))?;
    let bits = form.take_bytes(10)?.u16_at(4)?;
    let skip_string = |form: &mut &[u8]| form.take_string().and_then(|_| form.take_u16());
    skip_string(&mut form)?;
    let default = form.take_u16()?;
    let chosen = Some(bits >> 2 & 31).filter(|&it| it != DEFAULT).unwrap_or(default);
    if bits & 3 == 1 {
        return Some(look::tick(chosen != 0).into());
    }
    (0..5).try_for_each(|_| skip_string(&mut form).map(drop))?;
    Some(names(form)?.into_iter().nth(chosen.into()).unwrap_or_default())
}

/// A drop-down has at most 25 entries, of at most 255 characters.
const MOST_FORM_BYTES: usize = 16_000;
