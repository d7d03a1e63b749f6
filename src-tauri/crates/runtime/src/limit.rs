//! The memory that a model may take on this machine.

use carrel_models::{Engine as EngineKind, Listing, Shape};

use crate::{
    encoders::Beside,
    fit::{APP_BYTES, Fit, Plan, Room, Setup},
    home::Home,
    options::{Options, Purpose},
};

pub(crate) const APPLE_SILICON: bool = cfg!(all(target_os = "macos", target_arch = "aarch64"));

/// A CPU would take many minutes to read more.
const LONGEST_CONTEXT: u64 = if APPLE_SILICON { 32_768 } else { 16_384 };

/// The memory that may be used, and whether a budget is what limits it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limit {
    pub room: Room,
    pub budget: Option<u64>,
}

/// A model that fits, with how to load it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Fitted {
    pub setup: Setup,
    pub plan: Plan,
    pub beside: Beside,
}

impl Fitted {
    /// The model's own, with the search models and the judge as far as they fit.
    pub fn in_all(&self) -> Fit {
        let (fit, search_bytes) = (self.plan.fit, self.beside.bytes());
        Fit { search_bytes, total_bytes: fit.total_bytes + search_bytes, ..fit }
    }
}

impl Limit {
    /// With no model in memory. A command's budget is for the command; the user's has to hold the
    /// window too.
    pub fn now(home: &Home, options: &Options) -> Self {
        let free = carrel_sensors::memory().available_bytes + APP_BYTES;
        match options.memory_budget {
            Some(budget) => Self::new(free, Some(budget), 0),
            None => Self::within(home, free),
        }
    }

    /// As if little else ran, so that a list doesn't change from one minute to the next.
    pub fn usual(home: &Home) -> Self {
        Self::within(home, carrel_sensors::memory().total_bytes / 5 * 4)
    }

    fn within(home: &Home, free: u64) -> Self {
        let budget = home.preferences().memory_budget_bytes;
        let window = budget.map(|_| carrel_sensors::app_memory()).unwrap_or_default();
        Self::new(free, budget, (window.all_bytes - window.worker_bytes).saturating_sub(APP_BYTES))
    }

    fn new(free: u64, budget: Option<u64>, outside: u64) -> Self {
        let free =
            carrel_sensors::gpu_working_set().map_or(free, |most| free.min(most + APP_BYTES));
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
        let with = |beside: Beside| {
            let [most, comfortable] =
                [most, comfortable].map(|it| it.saturating_sub(beside.bytes()));
            let plan = setup.plan(Room { most, comfortable }, context, LONGEST_CONTEXT);
            Fitted { setup, plan, beside }
        };
        let alone = with(Beside::None);
        let fits = |Fitted { plan: Plan { fit, .. }, .. }: &Fitted| {
            purpose == Purpose::Chat && fit.fits && fit.low_memory == alone.plan.fit.low_memory
        };
        [Beside::SearchAndJudge, Beside::Search].map(with).into_iter().find(fits).unwrap_or(alone)
    }

    pub fn fit_listed(&self, listing: &Listing, usual: EngineKind) -> Option<Fit> {
        let engine = listing.installed().map_or(usual, |model| model.engine);
        Some(self.fit(listing.shape()?, engine, Purpose::Chat, None).in_all())
    }
}
