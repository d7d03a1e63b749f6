//! The little-endian fields of Office's binary formats. What lies past the end is `None`.

/// The `take` methods also move the slice on.
pub(super) trait Fields<'a> {
    fn u8_at(&self, at: usize) -> Option<u8>;
    fn u16_at(&self, at: usize) -> Option<u16>;
    fn u32_at(&self, at: usize) -> Option<u32>;
    fn part(&self, at: usize, length: usize) -> Option<&'a [u8]>;
    fn take_bytes(&mut self, length: usize) -> Option<&'a [u8]>;

    /// A count or an offset of 32 bits.
    fn size_at(&self, at: usize) -> Option<usize> {
        self.u32_at(at).map(|size| size as usize)
    }

    fn take_u8(&mut self) -> Option<u8> {
        self.take_bytes(1)?.u8_at(0)
    }

    fn take_u16(&mut self) -> Option<u16> {
        self.take_bytes(2)?.u16_at(0)
    }

    fn take_u32(&mut self) -> Option<u32> {
        self.take_bytes(4)?.u32_at(0)
    }

    /// Bytes that follow their count of 16 bits.
    fn take_counted(&mut self) -> Option<&'a [u8]> {
        let length = self.take_u16()?;
        self.take_bytes(length.into())
    }

    /// UTF-16 that follows its count of units.
    fn take_string(&mut self) -> Option<String> {
        let length = usize::from(self.take_u16()?);
        Some(String::from_utf16_lossy(&Vec::from_iter(units(self.take_bytes(2 * length)?))))
    }
}

impl<'a> Fields<'a> for &'a [u8] {
    fn u8_at(&self, at: usize) -> Option<u8> {
        self.get(at).copied()
    }

    fn u16_at(&self, at: usize) -> Option<u16> {
        self.get(at..)?.first_chunk().copied().map(u16::from_le_bytes)
    }

    fn u32_at(&self, at: usize) -> Option<u32> {
        self.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
    }

    fn part(&self, at: usize, length: usize) -> Option<&'a [u8]> {
        self.get(at..)?.get(..length)
    }

    fn take_bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.split_off(..length)
    }
}

pub(super) fn units(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes)
}

/// UTF-16, up to its first NUL.
pub(super) fn utf16(bytes: &[u8]) -> String {
    String::from_utf16_lossy(&Vec::from_iter(units(bytes).take_while(|&unit| unit != 0)))
}
