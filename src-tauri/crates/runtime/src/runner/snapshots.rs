//! Moving a model's state between its worker and the vault's cache.
//!
//! Snapshots form chains: each holds the state of some tokens, and needs that of the tokens before
//! them. Nothing here can fail a reply. A snapshot that can't be read or written costs only time.

use std::ops::Range;

use carrel_engine::{EngineError, Token};
use carrel_error::Result;
use carrel_vault::{Owners, TokenRange, Vault, VaultError};
use tokio_util::sync::CancellationToken;

use super::Runner;
use crate::settings::Settings;

impl Runner {
    /// How many of the first `tokens` need no evaluating, in memory or from snapshots.
    pub async fn known(&mut self, vault: &Vault, tokens: &[Token]) -> Result<usize> {
        let (held, chain) = self.way_to(vault, tokens).await?;
        Ok(chain.last().map_or(held, |last| last.end))
    }

    /// Brings the state as far along `tokens` as snapshots go.
    pub async fn restore(&mut self, vault: &Vault, tokens: &[Token]) -> Result<()> {
        let model = self.identity();
        // Each round that fails has discarded a snapshot, so this ends.
        'chains: loop {
            for range in self.way_to(vault, tokens).await?.1 {
                let span =
                    TokenRange { model: &model, tokens: &tokens[..range.end], start: range.start };
                let Ok(mut pieces) = vault.read_snapshot(span) else { return Ok(()) };
                match self.engine.import(span.tokens, span.start, &mut pieces).await {
                    Ok(()) if pieces.was_whole() => continue,
                    Err(error @ EngineError::Worker(_)) => return Err(error.into()),
                    _ => tracing::warn!("a snapshot was damaged"),
                }
                drop(pieces);
                if vault.discard_snapshot(span).is_ok() {
                    continue 'chains;
                }
                break;
            }
            return Ok(());
        }
    }

    /// Saves what the state holds of `tokens` and the cache doesn't.
    pub async fn save(
        &mut self,
        vault: &Vault,
        tokens: &[Token],
        owners: &Owners,
        stop: &CancellationToken,
    ) {
        if self.try_to_save(vault, tokens, owners, stop).await.is_err() && !stop.is_cancelled() {
            tracing::warn!("a snapshot could not be saved");
        }
    }

    async fn try_to_save(
        &mut self,
        vault: &Vault,
        tokens: &[Token],
        owners: &Owners,
        stop: &CancellationToken,
    ) -> Result<()> {
        let (model, quota) = (self.identity(), Settings::of(vault)?.cache_quota_bytes);
        let tokens = &tokens[..self.engine.reusable(tokens).await?];
        let start = chain(&vault.snapshots_along(&model, tokens)?, |start| start == 0)
            .last()
            .map_or(0, |last| last.end);
        vault.touch_snapshots(&model, tokens)?;
        if start == tokens.len() || quota == 0 || stop.is_cancelled() {
            return Ok(());
        }

        let span = TokenRange { model: &model, tokens, start };
        let mut writer = match vault.write_snapshot(span) {
            Err(VaultError::Missing) => return Ok(()),
            writer => Some(writer?),
        };
        let stop = stop.child_token();
        let on_piece = |piece| {
            if writer
                .as_mut()
                .is_some_and(|writer| !writer.push(piece).is_ok_and(|bytes| bytes <= quota))
            {
                // At once, so that a full disk gets its space back.
                writer = None;
                stop.cancel();
            }
        };
        self.engine.export(start..tokens.len(), &stop, on_piece).await?;
        if let Some(writer) = writer {
            vault.keep_snapshot(span, writer, owners, quota)?;
        }
        Ok(())
    }

    /// How much of `tokens` is in memory, and the snapshots that lead further.
    async fn way_to(
        &mut self,
        vault: &Vault,
        tokens: &[Token],
    ) -> Result<(usize, Vec<Range<usize>>)> {
        let held = self.engine.reusable(tokens).await?;
        let mut along = vault.snapshots_along(&self.identity(), tokens).unwrap_or_default();
        along.retain(|range| range.end > held);
        let trims = !self.engine.info().recurrent;
        Ok((held, chain(&along, |start| start == 0 || start == held || (trims && start < held))))
    }

    fn identity(&self) -> String {
        format!(
            "{} on {}: {}",
            self.model.fingerprint,
            self.model.engine,
            self.engine.info().state_format
        )
    }
}

/// The run of adjoining ranges that reaches furthest from a start that `is_held`. `ranges` are
/// sorted by their ends.
fn chain(ranges: &[Range<usize>], is_held: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut chains: Vec<Vec<Range<usize>>> = Vec::new();
    for range in ranges {
        let adjoining = || {
            chains
                .iter()
                .find(|chain| chain.last().is_some_and(|last| last.end == range.start))
                .cloned()
        };
        if let Some(mut chain) = if is_held(range.start) { Some(Vec::new()) } else { adjoining() } {
            chain.push(range.clone());
            chains.push(chain);
        }
    }
    chains.pop().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_goes_as_far_as_it_can_without_a_gap() {
        let ranges = [0..4, 0..6, 4..9, 10..12, 12..15];
        assert_eq!(chain(&ranges, |start| start == 0), [0..4, 4..9]);
        assert_eq!(chain(&ranges, |start| start <= 10), [10..12, 12..15]);
        assert!(chain(&ranges[2..], |start| start == 0).is_empty());
    }
}
