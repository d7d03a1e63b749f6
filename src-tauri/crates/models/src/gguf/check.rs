//! Checks a GGUF file's header against its length, because llama.cpp aborts on some bad files.

use std::{
    collections::{HashMap, hash_map::Entry},
    fs::File,
    io::{self, BufReader, Read},
    path::{Path, PathBuf},
};

use super::{ALIGNMENT, MAGIC, kind};
use crate::error::{At, ModelError, Result};

const MAX_NAME_BYTES: u64 = 65_535;
const MAX_LAYERS: u64 = 1024;

/// Checks a model without reading its weights, and gives its files: several, if it is split.
pub(crate) fn check(path: &Path) -> Result<Vec<PathBuf>> {
    Ok(survey(path)?.0)
}

/// What a model's headers say.
#[derive(Default)]
pub(crate) struct Contents {
    pub architecture: Option<String>,
    /// Each entry, with its value if that is a whole number, or its length if it is a list of texts.
    /// A list of numbers, one for each layer, gives its largest.
    pub entries: HashMap<String, Option<u64>>,
    pub tensor_bytes: HashMap<String, u64>,
}

/// As [`check`], with the contents of all parts.
pub(crate) fn survey(path: &Path) -> Result<(Vec<PathBuf>, Contents)> {
    let mut contents = check_file(path)?;
    let (count, mut parts) = (contents.parts(), vec![path.to_owned()]);
    if count > 1 {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let stem = name.strip_suffix(&part_name("", 1, count)).ok_or(ModelError::Unsupported {
            what: format!("{name} alone, which is one of {count} parts"),
            remedy: "Choose the first part, under its original name",
        })?;
        for number in 2..=count {
            let name = part_name(stem, number, count);
            let part = path.with_file_name(&name);
            if !part.is_file() {
                return Err(ModelError::corrupt(path, format!("its part {name} is missing")));
            }
            contents.tensor_bytes.extend(check_file(&part)?.tensor_bytes);
            parts.push(part);
        }
    }
    Ok((parts, contents))
}

impl Contents {
    pub fn number(&self, key: &str) -> Option<u64> {
        *self.entries.get(key)?
    }

    fn parts(&self) -> usize {
        self.number("split.count").unwrap_or(1).clamp(1, u16::MAX.into()) as usize
    }
}

/// The name under which llama.cpp looks for a part, counting from 1.
pub(crate) fn part_name(stem: &str, number: usize, count: usize) -> String {
    match count {
        1 => format!("{stem}.gguf"),
        _ => format!("{stem}-{number:05}-of-{count:05}.gguf"),
    }
}

fn check_file(path: &Path) -> Result<Contents> {
    let file = File::open(path).at(path)?;
    let length = file.metadata().at(path)?.len();
    let mut reader = Reader { path, input: BufReader::new(file), position: 0, length };

    if length < 4 || reader.array()? != MAGIC {
        return Err(reader.corrupt(if length == 0 {
            "it is empty"
        } else {
            "it isn't a GGUF file"
        }));
    }
    let version = reader.u32()?;
    if !matches!(version, 2 | 3) {
        let what = format!("GGUF version {version}, which {} claims", path.display());
        return Err(ModelError::Unsupported { what, remedy: "Get a current file of this model" });
    }
    let (tensors, entries) = (reader.u64()?, reader.u64()?);
    let mut contents = reader.metadata(entries)?;
    let alignment = contents.number("general.alignment").unwrap_or(ALIGNMENT);
    if !alignment.is_power_of_two() || alignment > u32::MAX.into() {
        return Err(reader.corrupt("its alignment isn't a power of two"));
    }
    if contents.parts() == 1 && !(contents.architecture.is_some() && tensors > 0) {
        return Err(reader.corrupt("it holds no model"));
    }
    let data_bytes = reader.tensor_table(tensors, alignment, &mut contents.tensor_bytes)?;
    let expected = reader.position.next_multiple_of(alignment).saturating_add(data_bytes);
    if tensors > 0 && length < expected {
        return Err(reader.corrupt(format!("it is cut short, at {length} of {expected} bytes")));
    }
    Ok(contents)
}

struct Reader<'a> {
    path: &'a Path,
    input: BufReader<File>,
    position: u64,
    length: u64,
}

impl Reader<'_> {
    fn metadata(&mut self, entries: u64) -> Result<Contents> {
        let mut found = Contents::default();
        for _ in 0..entries {
            let (key, mut kind, mut count) = (self.name()?, self.u32()?, 1);
            let is_list = kind == kind::ARRAY;
            if is_list {
                (kind, count) = (self.u32()?, self.u64()?);
            }
            let number = match kind {
                kind::TEXT if key == "general.architecture" && !is_list => {
                    found.architecture = Some(self.name()?);
                    None
                }
                kind::U16 if !is_list => Some(u16::from_le_bytes(self.array()?).into()),
                kind::U32 | kind::I32 if count <= MAX_LAYERS => {
                    let numbers: Result<Vec<u32>> = (0..count).map(|_| self.u32()).collect();
                    numbers?.into_iter().max().map(u64::from)
                }
                _ => self
                    .skip_values(kind, count)
                    .map(|()| (is_list && kind == kind::TEXT).then_some(count))?,
            };
            found.entries.insert(key, number);
        }
        Ok(found)
    }

    /// Gives the length of the data. As llama.cpp requires, each tensor must follow the last.
    fn tensor_table(
        &mut self,
        tensors: u64,
        alignment: u64,
        sizes: &mut HashMap<String, u64>,
    ) -> Result<u64> {
        let mut end = 0u64;
        for _ in 0..tensors {
            let (name, rank) = (self.name()?, self.u32()?);
            if rank > 4 {
                return Err(self.corrupt(format!("tensor {name:?} has {rank} dimensions")));
            }
            let mut shape = [1; 4];
            for size in &mut shape[..rank as usize] {
                *size = self.u64()?;
            }
            let (encoding, offset) = (self.u32()?, self.u64()?);
            let (values, bytes) = block(encoding).ok_or_else(|| ModelError::Unsupported {
                what: format!(
                    "the type ({encoding}) of tensor {name:?} in {}",
                    self.path.display()
                ),
                remedy: "Use another quantization of this model",
            })?;
            let elements = shape.into_iter().try_fold(1, u64::checked_mul);
            let next = elements
                .filter(|_| shape[0].is_multiple_of(values))
                .filter(|_| Some(offset) == end.checked_next_multiple_of(alignment))
                .and_then(|elements| (elements / values).checked_mul(bytes)?.checked_add(offset));
            end = next.ok_or_else(|| {
                self.corrupt(format!("tensor {name:?} has an impossible shape or position"))
            })?;
            match sizes.entry(name) {
                Entry::Vacant(new) => new.insert(end - offset),
                Entry::Occupied(old) => {
                    return Err(self.corrupt(format!("tensor {:?} appears twice", old.key())));
                }
            };
        }
        Ok(end)
    }

    fn skip_values(&mut self, kind: u32, count: u64) -> Result<()> {
        let bytes = match kind {
            0 | 1 | kind::BOOL => 1,
            2 | 3 => 2,
            4..=6 => 4,
            10..=12 => 8,
            kind::TEXT => {
                return (0..count).try_for_each(|_| self.u64().and_then(|bytes| self.skip(bytes)));
            }
            _ => return Err(self.corrupt(format!("its header has a value of unknown type {kind}"))),
        };
        self.skip(count.saturating_mul(bytes))
    }

    fn name(&mut self) -> Result<String> {
        let bytes = self.u64()?;
        if !(1..=MAX_NAME_BYTES).contains(&bytes) {
            return Err(self.corrupt("its header has a name of impossible length"));
        }
        let mut name = vec![0; bytes as usize];
        self.fill(&mut name)?;
        String::from_utf8(name).map_err(|_| self.corrupt("its header has a name that isn't text"))
    }

    fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> Result<u64> {
        self.array().map(u64::from_le_bytes)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        self.claim(buffer.len() as u64)?;
        self.input.read_exact(buffer).at(self.path)
    }

    fn skip(&mut self, bytes: u64) -> Result<()> {
        self.claim(bytes)?;
        let bytes = i64::try_from(bytes).map_err(io::Error::other);
        bytes.and_then(|bytes| self.input.seek_relative(bytes)).at(self.path)
    }

    fn claim(&mut self, bytes: u64) -> Result<()> {
        if bytes > self.length - self.position {
            return Err(self.corrupt("it is cut short, inside its header"));
        }
        self.position += bytes;
        Ok(())
    }

    fn corrupt(&self, fault: impl Into<String>) -> ModelError {
        ModelError::corrupt(self.path, fault)
    }
}

/// The values and the bytes in one block of each type that the bundled llama.cpp knows.
fn block(encoding: u32) -> Option<(u64, u64)> {
    Some(match encoding {
        0 | 26 => (1, 4),      // F32, I32
        1 | 25 | 30 => (1, 2), // F16, I16, BF16
        24 => (1, 1),          // I8
        27 | 28 => (1, 8),     // I64, F64
        2 | 20 => (32, 18),    // Q4_0, IQ4_NL
        3 => (32, 20),         // Q4_1
        6 => (32, 22),         // Q5_0
        7 => (32, 24),         // Q5_1
        8 => (32, 34),         // Q8_0
        9 => (32, 36),         // Q8_1
        10 => (256, 84),       // Q2_K
        11 | 21 => (256, 110), // Q3_K, IQ3_S
        12 => (256, 144),      // Q4_K
        13 => (256, 176),      // Q5_K
        14 => (256, 210),      // Q6_K
        15 => (256, 292),      // Q8_K
        16 | 35 => (256, 66),  // IQ2_XXS, TQ2_0
        17 => (256, 74),       // IQ2_XS
        18 => (256, 98),       // IQ3_XXS
        19 => (256, 50),       // IQ1_S
        22 => (256, 82),       // IQ2_S
        23 => (256, 136),      // IQ4_XS
        29 => (256, 56),       // IQ1_M
        34 => (256, 54),       // TQ1_0
        39 => (32, 17),        // MXFP4
        40 => (64, 36),        // NVFP4
        41 => (128, 18),       // Q1_0
        42 => (64, 18),        // Q2_0
        _ => return None,
    })
}
