//! How far a file may grow as it is read.
//!
//! Most formats can say a thing once and use it many times, so a file's size says little of its
//! text's. Whatever would repeat is paid for from an allowance before it is copied.

use crate::{
    DocumentError,
    limits::{Growth, TEXT, UNPACKED},
};

/// Bytes that are still to be had. Once it is overdrawn, it stays so.
#[derive(Debug, Clone)]
pub(crate) struct Allowance {
    growth: &'static Growth,
    granted: u64,
    spent: u64,
}

impl Allowance {
    pub fn of_text(file: &[u8]) -> Self {
        Self::new(&TEXT, file)
    }

    pub fn of_unpacking(file: &[u8]) -> Self {
        Self::new(&UNPACKED, file)
    }

    fn new(growth: &'static Growth, file: &[u8]) -> Self {
        let granted = growth.most.min(growth.least + growth.times * file.len() as u64);
        Self { growth, granted, spent: 0 }
    }

    pub fn left(&self) -> u64 {
        self.granted.saturating_sub(self.spent)
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), DocumentError> {
        self.spent = self.spent.saturating_add(bytes as u64);
        self.check()
    }

    pub fn check(&self) -> Result<(), DocumentError> {
        let Growth { most, past_most, past_times, .. } = *self.growth;
        let limit = if self.spent > most { past_most } else { past_times };
        limit.check(self.spent <= self.granted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limit;

    #[test]
    fn a_file_is_granted_more_for_its_size_up_to_a_ceiling_and_each_limit_has_its_name() {
        for (file_bytes, granted, limit) in
            [(14_000, 6_400_000, Limit::TextGrowth), (3_000_000, 200_000_000, Limit::TextSize)]
        {
            let mut allowance = Allowance::of_text(&vec![0; file_bytes]);
            assert_eq!(allowance.spend(granted), Ok(()));
            assert_eq!(allowance.spend(1), Err(DocumentError::PastLimit(limit)));
            assert!(allowance.spend(0).is_err() && allowance.spend(usize::MAX).is_err());
        }
    }
}
