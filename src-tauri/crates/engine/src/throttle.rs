//! What the app has last said about stopping and resting, shared with the pipe's thread.

use std::{
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use crate::{Effort, Finish};

#[derive(Default)]
pub(crate) struct Throttle {
    orders: Mutex<Orders>,
    changed: Condvar,
}

#[derive(Default, Clone, Copy, PartialEq)]
struct Orders {
    cancelled: bool,
    effort: Effort,
}

impl Throttle {
    pub fn set_cancelled(&self, cancelled: bool) {
        self.orders().cancelled = cancelled;
        self.changed.notify_one();
    }

    pub fn set_effort(&self, effort: Effort) {
        self.orders().effort = effort;
        self.changed.notify_one();
    }

    pub fn is_cancelled(&self) -> bool {
        self.orders().cancelled
    }

    /// Rests in proportion to the time just `worked`, or until the orders change. Then tells why
    /// the work must end, if it must.
    pub fn rest(&self, worked: Duration) -> Option<Finish> {
        let orders = self.orders();
        let before = *orders;
        let rest = match before {
            Orders { cancelled: false, effort: Effort::Percent(percent @ 1..100) } => {
                worked * u32::from(100 - percent) / u32::from(percent)
            }
            _ => Duration::ZERO,
        };
        let waited = self.changed.wait_timeout_while(orders, rest, |now| *now == before);
        match *waited.unwrap_or_else(PoisonError::into_inner).0 {
            Orders { cancelled: true, .. } => Some(Finish::Cancelled),
            Orders { effort: Effort::Pause, .. } => Some(Finish::Paused),
            _ => None,
        }
    }

    fn orders(&self) -> MutexGuard<'_, Orders> {
        self.orders.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
