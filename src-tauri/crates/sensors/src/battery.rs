//! The charge of the machine's own batteries.

use serde::Serialize;
use specta::Type;
use starship_battery::{Manager, State};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct Battery {
    pub percent: f32,
    /// True on mains power, also when the battery is full or held at a charge limit.
    pub charging: bool,
}

/// All of the machine's batteries as one, or `None` if it has none.
pub fn battery() -> Option<Battery> {
    let batteries = Manager::new().ok()?.batteries().ok()?;
    combine(batteries.flatten().map(|one| Pack {
        charge: one.state_of_charge().value,
        capacity: one.energy_full().value,
        draining: matches!(one.state(), State::Discharging | State::Empty),
    }))
}

struct Pack {
    /// From 0 to 1.
    charge: f32,
    capacity: f32,
    draining: bool,
}

fn combine(packs: impl IntoIterator<Item = Pack>) -> Option<Battery> {
    let (mut held, mut capacity, mut draining) = (0.0, 0.0, false);
    for pack in packs.into_iter().filter(|pack| pack.charge.is_finite() && pack.capacity > 0.0) {
        held += pack.charge * pack.capacity;
        capacity += pack.capacity;
        draining |= pack.draining;
    }
    let percent = 100.0 * held / capacity;
    (capacity > 0.0).then(|| Battery { percent: percent.clamp(0.0, 100.0), charging: !draining })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_batteries_are_weighed_by_capacity_and_drain_if_either_does() {
        let small = Pack { charge: 1.0, capacity: 10.0, draining: false };
        let large = Pack { charge: 0.5, capacity: 30.0, draining: true };
        assert_eq!(combine([small, large]), Some(Battery { percent: 62.5, charging: false }));
    }

    #[test]
    fn an_empty_bay_is_no_battery() {
        assert_eq!(combine([Pack { charge: f32::NAN, capacity: 0.0, draining: false }]), None);
    }
}
