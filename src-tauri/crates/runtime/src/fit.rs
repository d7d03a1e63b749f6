//! How much memory a model will take, and the longest context that leaves room. Pure.

use carrel_engine::Streaming;
use carrel_models::{Engine as EngineKind, Experts, Shape};
use serde::Serialize;
use specta::Type;

const MEGABYTE: u64 = 1_000_000;
/// The command, with its vault open.
pub(crate) const APP_BYTES: u64 = 30 * MEGABYTE;

/// Less can't hold an answer with its passages.
const LEAST_CONTEXT: u64 = 2048;
/// llama.cpp and MLX both make room for so many tokens at a time.
const CONTEXT_STEP: u64 = 256;
const STREAMING_BATCHES: [u64; 3] = [2048, 1024, 512];

/// How a model would be loaded, and the memory that it would take.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct Fit {
    /// If not, the rest is the least that it could do with.
    pub fits: bool,
    /// In tokens.
    pub context: usize,
    /// Whether experts stay on disk.
    pub low_memory: bool,
    /// The sum of the six that follow.
    pub total_bytes: u64,
    /// Those that are in memory.
    pub weights_bytes: u64,
    /// Keys, values and recurrent state at the full context.
    pub kv_bytes: u64,
    pub reading_bytes: u64,
    /// The copy that passes through memory while a snapshot is saved.
    pub snapshot_bytes: u64,
    /// The app, the worker and its tokenizer.
    pub program_bytes: u64,
    /// The search models and the judge, as far as they fit beside it. Zero where none runs.
    pub search_bytes: u64,
}

/// All that an estimate depends on, but for the context.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Setup {
    pub shape: Shape,
    pub engine: EngineKind,
    pub on_gpu: bool,
    /// Whether keys and values may be kept in 8 bits.
    pub quantize_kv: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Plan {
    pub fit: Fit,
    pub streaming: Option<Streaming>,
}

/// The memory to fit into.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Room {
    /// More than this is refused.
    pub most: u64,
    /// What is taken beyond the least stays within this.
    pub comfortable: u64,
}

impl Setup {
    /// A `context` that was asked for is kept, as far as the model goes. Otherwise it is the
    /// longest, up to `longest`, that fits.
    pub fn plan(&self, room: Room, context: Option<usize>, longest: u64) -> Plan {
        let most = context.map_or(longest, |it| it as u64).min(self.shape.context).max(1);
        let least = if context.is_some() { most } else { LEAST_CONTEXT.min(most) };
        let shorter =
            (least / CONTEXT_STEP + 1..=most / CONTEXT_STEP).rev().map(|it| it * CONTEXT_STEP);
        let contexts = [most].into_iter().chain(shorter);

        let whole = |context| self.estimate(context, None);
        let plan = match self.shape.experts {
            Some(_) if whole(least).fit.total_bytes > room.most => {
                self.streamed(room, contexts, least)
            }
            _ => contexts
                .map(whole)
                .find(|it| it.fit.total_bytes <= room.comfortable)
                .unwrap_or(whole(least)),
        };
        Plan { fit: Fit { fits: plan.fit.total_bytes <= room.most, ..plan.fit }, ..plan }
    }

    /// Of what the least leaves over, a third may go to the context and a third to a larger batch.
    /// The rest holds experts: in the engine's cache on MLX, and in the system's on llama.cpp.
    fn streamed(&self, room: Room, mut contexts: impl Iterator<Item = u64>, least: u64) -> Plan {
        let plan = |context, batch: u64, cache_bytes| {
            self.estimate(context, Some(Streaming { cache_bytes, batch: batch as usize }))
        };
        let total = |context, batch| plan(context, batch, 0).fit.total_bytes;
        let small = STREAMING_BATCHES[2];
        let floor = total(least, small);
        let third = room.comfortable.saturating_sub(floor) / 3;
        let context = contexts.find(|&it| total(it, small) <= floor + third).unwrap_or(least);
        let batch =
            STREAMING_BATCHES.into_iter().find(|&it| total(context, it) <= floor + 2 * third);
        let batch = batch.unwrap_or(small);
        let cache = room.comfortable.saturating_sub(total(context, batch));
        // Each small array of the cache wastes part of a page.
        plan(context, batch, if self.engine == EngineKind::Mlx { cache / 5 * 4 } else { 0 })
    }

    fn estimate(&self, context: u64, streaming: Option<Streaming>) -> Plan {
        let Shape { recurrent_bytes, vocabulary, .. } = self.shape;
        let kv = self.kv_bytes(context.next_multiple_of(CONTEXT_STEP));
        let weights_bytes = self.weights_bytes(streaming);
        // The state itself, its four checkpoints, and one that is being exported.
        let kv_bytes = kv + 6 * recurrent_bytes;
        let reading_bytes = self.reading_bytes(context, streaming);
        let snapshot_bytes = 16 * MEGABYTE
            + match self.engine {
                EngineKind::Llama if recurrent_bytes > 0 => kv + recurrent_bytes,
                EngineKind::Llama => 2 * self.kv_bytes(64),
                EngineKind::Mlx => 2 * kv / self.shape.layers.max(1),
            };
        let program_bytes = APP_BYTES
            + match self.engine {
                EngineKind::Llama => 10 * MEGABYTE + 300 * vocabulary,
                EngineKind::Mlx => 40 * MEGABYTE + 900 * vocabulary,
            };
        let fit = Fit {
            fits: true,
            context: context as usize,
            low_memory: streaming.is_some(),
            total_bytes: weights_bytes + kv_bytes + reading_bytes + snapshot_bytes + program_bytes,
            weights_bytes,
            kv_bytes,
            reading_bytes,
            snapshot_bytes,
            program_bytes,
            search_bytes: 0,
        };
        Plan { fit, streaming }
    }

    pub fn kv_bytes(&self, tokens: u64) -> u64 {
        // Carrel's own attention, which alone reads 8 bits quickly, is for these.
        let has_own_attention = cfg!(target_arch = "x86_64")
            && (self.engine, self.on_gpu) == (EngineKind::Llama, false)
            && [64, 128, 256].contains(&self.shape.head_size);
        let bytes_of_32 = if self.quantize_kv && has_own_attention { 34 } else { 64 };
        (self.shape.values_per_token * bytes_of_32 / 32).saturating_mul(tokens).min(1 << 56)
    }

    fn weights_bytes(&self, streaming: Option<Streaming>) -> u64 {
        let Shape { weight_bytes, experts, layers, .. } = self.shape;
        // MLX on a CPU widens the scales to 32 bits.
        let widened = |bytes| {
            if (self.engine, self.on_gpu) == (EngineKind::Mlx, false) {
                bytes / 9 * 10
            } else {
                bytes
            }
        };
        let Some((Experts { bytes, count, .. }, streaming)) = experts.zip(streaming) else {
            return widened(weight_bytes);
        };
        let layer = bytes / layers.max(1);
        let in_use = match self.engine {
            // The largest of a layer's three matrices.
            EngineKind::Llama => layer * 2 / 5,
            // A group of them, as bytes and as arrays.
            EngineKind::Mlx => 48 * layer / count,
        };
        widened(weight_bytes - bytes) + in_use + streaming.cache_bytes
    }

    fn reading_bytes(&self, context: u64, streaming: Option<Streaming>) -> u64 {
        let Shape { width, inner_width, heads, vocabulary, experts, .. } = self.shape;
        let usual = match self.engine {
            _ if self.on_gpu => 512,
            EngineKind::Llama => 128,
            EngineKind::Mlx => 64,
        };
        let batch = streaming.map_or(usual, |it| it.batch as u64).min(context);
        let activations = 3 * inner_width + width * (4 + 3 * experts.map_or(0, |it| it.used));
        let (attention, kept) = match (self.engine, self.on_gpu) {
            (EngineKind::Llama, _) => (context, 0),
            // It fuses attention only for smaller heads, and else holds every score in 16 bits.
            (EngineKind::Mlx, true) => (
                if self.shape.head_size > 128 { heads * context / 2 } else { 0 },
                if streaming.is_some() { 16 } else { 256 } * MEGABYTE,
            ),
            (EngineKind::Mlx, false) => (heads * context, 16 * MEGABYTE),
        };
        // Logits are for one token, or for a draft of a few.
        4 * (batch * (activations + attention) + 16 * vocabulary) + kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DENSE: Shape = Shape {
        weight_bytes: 1000 * MEGABYTE,
        experts: None,
        layers: 24,
        width: 2048,
        inner_width: 8192,
        heads: 32,
        head_size: 64,
        values_per_token: 98_304,
        recurrent_bytes: 0,
        vocabulary: 49_152,
        context: 8192,
    };
    /// Qwen3-Next-80B in 4 bits.
    const MIXTURE: Shape = Shape {
        weight_bytes: 45_000 * MEGABYTE,
        experts: Some(Experts { bytes: 43_500 * MEGABYTE, count: 512, used: 10 }),
        layers: 48,
        inner_width: 5120,
        heads: 16,
        head_size: 256,
        values_per_token: 12_288,
        recurrent_bytes: 80 * MEGABYTE,
        vocabulary: 151_936,
        context: 262_144,
        ..DENSE
    };

    fn fit(shape: Shape, engine: EngineKind, megabytes: u64, context: Option<usize>) -> Fit {
        let room = Room { most: megabytes * MEGABYTE, comfortable: megabytes * MEGABYTE };
        let setup = Setup { shape, engine, on_gpu: engine == EngineKind::Mlx, quantize_kv: false };
        setup.plan(room, context, 32_768).fit
    }

    #[test]
    fn the_context_shrinks_with_the_room_until_the_least_is_refused() {
        let at = |megabytes| fit(DENSE, EngineKind::Llama, megabytes, None);
        assert_eq!((at(8000).context, at(8000).fits), (8192, true));
        assert!(at(2000).fits && (2049..8192).contains(&at(2000).context));
        assert_eq!((at(1200).context, at(1200).fits), (2048, false));
        assert!(!fit(DENSE, EngineKind::Llama, 2000, Some(8192)).fits);
    }

    #[test]
    fn a_mixture_leaves_its_experts_on_disk_only_when_it_must() {
        for engine in EngineKind::ALL {
            let at = |megabytes| fit(MIXTURE, engine, megabytes, None);
            assert!(at(64_000).fits && !at(64_000).low_memory);
            assert!(
                at(4000).fits && at(4000).low_memory && at(4000).context >= 8192,
                "{:?}",
                at(4000)
            );
            assert!(!at(1500).fits);
        }
    }

    #[test]
    fn whatever_is_said_to_fit_is_within_the_room() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let (shape, engine) =
                ([DENSE, MIXTURE][random.usize(..2)], EngineKind::ALL[random.usize(..2)]);
            let (megabytes, context) =
                (1 << random.u32(..17), random.bool().then(|| random.usize(1..)));
            let (fit, more) = (
                fit(shape, engine, megabytes, context),
                fit(shape, engine, megabytes * 2, context),
            );
            assert_eq!(fit.fits, fit.total_bytes <= megabytes * MEGABYTE);
            assert!(more.fits >= fit.fits && fit.context as u64 <= shape.context);
        }
    }
}
