//! From readings to a restraint. Pure: the caller brings the readings and the time.

use std::time::Duration;

use carrel_sensors::{Battery, Heat, Pressure, Readings};

use super::restraint::{Cause, Restraint, Speed};

/// A reading counts once it has held for so long. Processors spike for a moment when work starts,
/// and cool at once when it stops.
const RISE: Duration = Duration::from_secs(2);
const FALL: Duration = Duration::from_secs(10);

/// The battery is low from the first percentage until it is back at the second, or charging.
const LOW_BATTERY: (f32, f32) = (20.0, 25.0);

#[derive(Debug, Default)]
pub(super) struct Policy {
    heat: Settled<Heat>,
    /// Whether the heat is the system's verdict, and not a temperature.
    is_verdict: bool,
    short_of_memory: Settled<bool>,
    low_battery: bool,
    low_power: bool,
    pub speed: Speed,
    /// Whether the user has said to carry on. It lasts until the machine has recovered.
    pub overridden: bool,
    /// Whether a smaller model has taken over.
    pub standing_in: bool,
}

impl Policy {
    pub fn observe(&mut self, readings: &Readings, now: Duration) {
        let heat = readings.thermal.map_or(Heat::Cool, |thermal| thermal.heat);
        self.heat.observe(heat, now, heat == Heat::Critical);
        self.is_verdict = readings.thermal.is_some_and(|thermal| thermal.celsius.is_none());
        self.short_of_memory.observe(readings.pressure == Some(Pressure::Critical), now, false);
        let limit = if self.low_battery { LOW_BATTERY.1 } else { LOW_BATTERY.0 };
        self.low_battery = matches!(readings.battery, Some(Battery { charging: false, percent }) if percent < limit);
        self.low_power = readings.low_power == Some(true);
        self.overridden &= self.cause().is_some();
    }

    pub fn restraint(&self) -> Restraint {
        let usual = if self.speed == Speed::Quiet { 50 } else { 100 };
        let none = Restraint { percent: usual, overridden: self.overridden, ..Restraint::NONE };
        let Some(cause) = self.cause().filter(|_| !self.overridden) else { return none };
        let percent = match cause {
            Cause::Memory | Cause::Critical => 0,
            Cause::Hot if !self.standing_in => usual / 10 * 3,
            Cause::Hot | Cause::Warm => usual / 5 * 3,
            Cause::Fair | Cause::LowBattery | Cause::LowPower => usual,
        };
        Restraint { cause: Some(cause), percent, standing_in: self.standing_in, overridden: false }
    }

    /// The gravest one. At full speed only those that would harm the machine count.
    fn cause(&self) -> Option<Cause> {
        match self.heat.value.unwrap_or(Heat::Cool) {
            _ if self.short_of_memory.value == Some(true) => Some(Cause::Memory),
            Heat::Critical => Some(Cause::Critical),
            _ if self.speed == Speed::Full => None,
            Heat::Hot => Some(Cause::Hot),
            Heat::Warm if self.is_verdict => Some(Cause::Fair),
            Heat::Warm => Some(Cause::Warm),
            Heat::Cool if self.low_battery => Some(Cause::LowBattery),
            Heat::Cool => self.low_power.then_some(Cause::LowPower),
        }
    }
}

/// A reading with hysteresis.
#[derive(Debug)]
struct Settled<T> {
    value: Option<T>,
    /// While readings lie all above or all below `value`: the nearest of them, and since when.
    leaving: Option<(T, Duration)>,
}

impl<T> Default for Settled<T> {
    fn default() -> Self {
        Self { value: None, leaving: None }
    }
}

impl<T: Copy + Ord> Settled<T> {
    fn observe(&mut self, reading: T, now: Duration, at_once: bool) {
        let Some(value) = self.value.filter(|&value| value != reading && !at_once) else {
            *self = Self { value: Some(reading), leaving: None };
            return;
        };
        let rising = reading > value;
        let same_way = self.leaving.filter(|&(nearest, _)| (nearest > value) == rising);
        let (nearest, since) = same_way.unwrap_or((reading, now));
        let nearest = if rising { nearest.min(reading) } else { nearest.max(reading) };
        self.leaving = Some((nearest, since));
        if now - since >= if rising { RISE } else { FALL } {
            *self = Self { value: Some(nearest), leaving: None };
        }
    }
}

#[cfg(test)]
mod tests {
    use carrel_sensors::Thermal;

    use super::*;

    #[test]
    fn a_mac_that_is_only_warm_holds_back_background_work_alone() {
        let (mut policy, thermal) =
            (Policy::default(), Thermal { heat: Heat::Warm, celsius: None });
        policy.observe(&Readings { thermal: Some(thermal), ..Readings::default() }, Duration::ZERO);
        assert_eq!(
            (policy.restraint().percent, policy.restraint().allows_background()),
            (100, false)
        );
    }

    /// Takes a letter for each second, and gives one for each second's cause.
    fn run(policy: &mut Policy, script: &str) -> String {
        let step = |(second, letter): (usize, char)| {
            let heat = [('w', Heat::Warm), ('h', Heat::Hot), ('c', Heat::Critical)].into_iter();
            let readings = Readings {
                thermal: heat
                    .filter(|it| it.0 == letter)
                    .map(|(_, heat)| Thermal { heat, celsius: Some(80.0) })
                    .next(),
                pressure: Some(if letter == 'm' { Pressure::Critical } else { Pressure::Raised }),
                battery: letter
                    .to_digit(10)
                    .map(|it| Battery { percent: 18.0 + it as f32, charging: false }),
                low_power: Some(letter == 'p'),
            };
            policy.observe(&readings, Duration::from_secs(second as u64));
            match policy.restraint().cause {
                None => '.',
                Some(Cause::Fair) => 'f',
                Some(Cause::Warm) => 'w',
                Some(Cause::Hot) => 'h',
                Some(Cause::Critical) => 'c',
                Some(Cause::Memory) => 'm',
                Some(Cause::LowBattery) => 'b',
                Some(Cause::LowPower) => 'p',
            }
        };
        script.chars().enumerate().map(step).collect()
    }

    #[test]
    fn a_cause_must_last_to_begin_and_longer_to_end() {
        for (script, expected) in [
            (".h.hh.w.", "........"),
            (".wwwhhhc", "...wwwhc"),
            (".whw", "...w"),
            ("c...........", "ccccccccccc."),
            ("h.h.h.h.h.h.h.h.", "hhhhhhhhhhhhhhhh"),
            ("c.....w.....", "cccccccccccw"),
            (".mmm...........", "...mmmmmmmmmmm."),
            ("932147.", "...bb.."),
            (".p.", ".p."),
        ] {
            assert_eq!(run(&mut Policy::default(), script), expected, "{script}");
        }
    }

    #[test]
    fn each_speed_has_its_own_pace_and_none_works_when_it_is_critical() {
        let percents = |speed, standing_in| {
            [".", "w", "h", "c", "m", "0"].map(|script| {
                let mut policy = Policy { speed, standing_in, ..Policy::default() };
                run(&mut policy, script);
                policy.restraint().percent
            })
        };
        assert_eq!(percents(Speed::Quiet, false), [50, 30, 15, 0, 0, 50]);
        assert_eq!(percents(Speed::Balanced, false), [100, 60, 30, 0, 0, 100]);
        assert_eq!(percents(Speed::Balanced, true), [100, 60, 60, 0, 0, 100]);
        assert_eq!(percents(Speed::Full, false), [100, 100, 100, 0, 0, 100]);
    }

    #[test]
    fn an_override_lasts_until_the_machine_has_recovered() {
        let mut policy = Policy { overridden: true, ..Policy::default() };
        assert_eq!(run(&mut policy, "cc...........c"), ".............c");
    }
}
