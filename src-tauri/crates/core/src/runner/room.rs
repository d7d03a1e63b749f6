//! Deciding, before a model is loaded, whether it fits this machine now.

use carrel_models::{Installed, Listing, Shape};

use super::{
    Purpose,
    fit::{APP_BYTES, Plan, Room, Setup},
};
use crate::{
    Carrel, EngineKind, Error, Fit, Options, Result, in_words,
    models::{APPLE_SILICON, DEFAULT_ENGINE},
};

/// A CPU would take many minutes to read more.
const LONGEST_CONTEXT: u64 = if APPLE_SILICON { 32_768 } else { 16_384 };
/// The search worker with both of its models at work.
const SEARCH_BYTES: u64 = 130_000_000;

/// The memory that may be used, and whether a budget is what limits it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limit {
    room: Room,
    budget: Option<u64>,
}

/// A model that fits, with how to load it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Fitted {
    pub setup: Setup,
    pub plan: Plan,
    /// Whether the search models fit beside it.
    pub with_search: bool,
}

impl Limit {
    fn new(free: u64, budget: Option<u64>, outside: u64) -> Self {
        // The system and other programs need some of what is free.
        let comfortable = free - (free / 8).min(1 << 30);
        let left = budget.map_or(u64::MAX, |budget| budget.saturating_sub(outside));
        let room = Room { most: free.min(left), comfortable: comfortable.min(left - left / 20) };
        Self { room, budget: budget.filter(|_| left < free) }
    }

    pub fn fit(
        &self,
        shape: Shape,
        engine: EngineKind,
        purpose: Purpose,
        context: Option<usize>,
    ) -> Fitted {
        let setup =
            Setup { shape, engine, on_gpu: APPLE_SILICON, quantize_kv: purpose == Purpose::Chat };
        let Room { most, comfortable } = self.room;
        let less = Room {
            most: most.saturating_sub(SEARCH_BYTES),
            comfortable: comfortable.saturating_sub(SEARCH_BYTES),
        };
        let [alone, beside] =
            [self.room, less].map(|room| setup.plan(room, context, LONGEST_CONTEXT));
        let with_search = purpose == Purpose::Chat
            && beside.fit.fits
            && beside.fit.low_memory == alone.fit.low_memory;
        Fitted { setup, plan: if with_search { beside } else { alone }, with_search }
    }

    pub fn fit_listed(&self, listing: &Listing) -> Option<Fit> {
        let engine = listing.installed().map_or(DEFAULT_ENGINE, |model| model.engine);
        Some(self.fit(listing.shape()?, engine, Purpose::Chat, None).plan.fit)
    }
}

impl Carrel {
    /// How the model that `options` ask for would be loaded now. Downloads and loads nothing.
    pub fn fit(&self, options: &Options) -> Result<Fit> {
        let (shape, engine) = match self.installed_model(options) {
            Some(model) => (Some(model.shape()?), model.engine),
            None => (self.guess_shape(options), options.engine.unwrap_or(DEFAULT_ENGINE)),
        };
        let shape = shape.ok_or_else(|| {
            Error::failed("That model is not installed. `carrel models list` shows those that are")
        })?;
        Ok(self.limit_now(options).fit(shape, engine, Purpose::Chat, options.context).plan.fit)
    }

    /// With no model in memory. A command's budget is for the command; the user's has to hold the
    /// window too.
    pub(crate) fn limit_now(&self, options: &Options) -> Limit {
        let free = carrel_sensors::memory().available_bytes + APP_BYTES;
        match options.memory_budget {
            Some(budget) => Limit::new(free, Some(budget), 0),
            None => self.limit_within(free),
        }
    }

    /// As if little else ran, so that a list doesn't change from one minute to the next.
    pub(crate) fn usual_limit(&self) -> Limit {
        self.limit_within(carrel_sensors::memory().total_bytes / 5 * 4)
    }

    fn limit_within(&self, free: u64) -> Limit {
        let budget = self.preferences().memory_budget_bytes;
        let window = budget.map(|_| carrel_sensors::app_memory()).unwrap_or_default();
        Limit::new(free, budget, (window.all_bytes - window.worker_bytes).saturating_sub(APP_BYTES))
    }

    pub(super) fn fit_or_refuse(
        &self,
        model: &Installed,
        purpose: Purpose,
        options: &Options,
    ) -> Result<Fitted> {
        let limit = self.limit_now(options);
        let fitted = limit.fit(model.shape()?, model.engine, purpose, options.context);
        if fitted.plan.fit.fits {
            Ok(fitted)
        } else {
            Err(self.refusal(&model.id, fitted.plan.fit, limit, model.engine))
        }
    }

    /// Spares the download of a model whose weights alone won't fit.
    pub(crate) fn refuse_if_hopeless(&self, name: &str, options: &Options) -> Result<()> {
        let (limit, engine) = (self.limit_now(options), options.engine.unwrap_or(DEFAULT_ENGINE));
        let fit = |shape| limit.fit(shape, engine, Purpose::Chat, options.context).plan.fit;
        match self.guess_shape(options).map(fit) {
            Some(fit) if fit.weights_bytes > limit.room.most => {
                Err(self.refusal(name, fit, limit, engine))
            }
            _ => Ok(()),
        }
    }

    fn guess_shape(&self, options: &Options) -> Option<Shape> {
        let listed = self.store.list(options.engine.unwrap_or(DEFAULT_ENGINE)).ok()?;
        listed.iter().find(|it| options.model.as_ref() == Some(&it.id))?.shape()
    }

    fn refusal(&self, id: &str, fit: Fit, limit: Limit, engine: EngineKind) -> Error {
        let Fit { total_bytes, weights_bytes, kv_bytes, context, .. } = fit;
        let [total, weights, kv, rest] =
            [total_bytes, weights_bytes, kv_bytes, total_bytes - weights_bytes - kv_bytes]
                .map(in_words);
        let (room, remedy) = match limit.budget {
            Some(budget) if budget == limit.room.most => {
                (format!("the budget is {}", in_words(budget)), "Raise the budget")
            }
            Some(budget) => {
                let [budget, left] = [budget, limit.room.most].map(in_words);
                (format!("{left} of the budget of {budget} is left for it"), "Raise the budget")
            }
            None => (format!("{} is free", in_words(limit.room.most)), "Close other programs"),
        };
        let others =
            self.store.list(engine).unwrap_or_default().into_iter().filter(|it| it.id != id);
        let others =
            others.filter_map(|it| Some((limit.fit_listed(&it).filter(|fit| fit.fits)?, it)));
        let best =
            others.max_by_key(|(fit, it)| (!fit.low_memory, fit.weights_bytes, it.path.is_some()));
        let other = best.map_or(". No model in the catalog is small enough".into(), |(_, it)| {
            format!(", or choose {}, which would fit", it.id)
        });
        Error::failed(format!(
            "{id} needs {total} of memory: {weights} for its weights, {kv} for a context of {context} tokens, and {rest} to work in. But {room}. {remedy}{other}"
        ))
    }
}
