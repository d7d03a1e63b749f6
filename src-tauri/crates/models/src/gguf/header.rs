//! Builds a GGUF version 3 header.

use super::{ALIGNMENT, MAGIC, encoding::Encoding, kind};

#[derive(Default)]
pub(super) struct Header {
    entries: u64,
    metadata: Vec<u8>,
    tensors: u64,
    table: Vec<u8>,
    data_bytes: u64,
}

impl Header {
    pub fn set<T: Field>(&mut self, key: &str, value: T) {
        self.key(key, T::KIND);
        value.put(&mut self.metadata);
    }

    pub fn set_all<T: Field>(&mut self, key: &str, values: impl ExactSizeIterator<Item = T>) {
        self.key(key, kind::ARRAY);
        T::KIND.put(&mut self.metadata);
        self.metadata.extend((values.len() as u64).to_le_bytes());
        values.for_each(|value| value.put(&mut self.metadata));
    }

    fn key(&mut self, key: &str, kind: u32) {
        self.entries += 1;
        key.put(&mut self.metadata);
        kind.put(&mut self.metadata);
    }

    /// `shape` is in the checkpoint's order, with the row's length last. GGUF's is the reverse.
    pub fn add_tensor(&mut self, name: &str, shape: &[usize], encoding: Encoding) {
        self.tensors += 1;
        name.put(&mut self.table);
        (shape.len() as u32).put(&mut self.table);
        self.table.extend(shape.iter().rev().flat_map(|&size| (size as u64).to_le_bytes()));
        (encoding as u32).put(&mut self.table);
        self.table.extend(self.data_bytes.to_le_bytes());
        self.data_bytes += encoding.bytes(shape.iter().product()).next_multiple_of(ALIGNMENT);
    }

    pub fn data_bytes(&self) -> u64 {
        self.data_bytes
    }

    /// Padded, so that the first tensor can follow directly.
    pub fn to_bytes(&self) -> Vec<u8> {
        let counts = [self.tensors.to_le_bytes(), self.entries.to_le_bytes()];
        let mut bytes =
            [&MAGIC, &3u32.to_le_bytes(), counts.as_flattened(), &self.metadata, &self.table]
                .concat();
        bytes.resize(bytes.len().next_multiple_of(ALIGNMENT as usize), 0);
        bytes
    }
}

pub(super) trait Field {
    const KIND: u32;

    fn put(&self, output: &mut Vec<u8>);
}

macro_rules! number_fields {
    ($($number:ty => $kind:expr),*) => {$(
        impl Field for $number {
            const KIND: u32 = $kind;

            fn put(&self, output: &mut Vec<u8>) {
                output.extend(self.to_le_bytes());
            }
        }
    )*};
}

number_fields!(u16 => kind::U16, u32 => kind::U32, i32 => kind::I32, f32 => kind::F32);

impl Field for bool {
    const KIND: u32 = kind::BOOL;

    fn put(&self, output: &mut Vec<u8>) {
        output.push(u8::from(*self));
    }
}

impl Field for &str {
    const KIND: u32 = kind::TEXT;

    fn put(&self, output: &mut Vec<u8>) {
        output.extend((self.len() as u64).to_le_bytes());
        output.extend(self.as_bytes());
    }
}
