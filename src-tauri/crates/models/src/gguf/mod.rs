//! GGUF, the format that llama.cpp loads: checking a file, and making one from a checkpoint.

mod check;
mod convert;
mod encoding;
mod header;
mod rope;
#[cfg(test)]
mod tests;
mod vocabulary;

pub(crate) use self::{
    check::{check, part_name, survey},
    convert::{architecture, convert},
};

const MAGIC: [u8; 4] = *b"GGUF";
const ALIGNMENT: u64 = 32;

/// The codes of the metadata types that Carrel reads or writes.
mod kind {
    pub const U16: u32 = 2;
    pub const U32: u32 = 4;
    pub const I32: u32 = 5;
    pub const F32: u32 = 6;
    pub const BOOL: u32 = 7;
    pub const TEXT: u32 = 8;
    pub const ARRAY: u32 = 9;
}
