//! What the meters make the app do.

use serde::{Deserialize, Serialize};
use specta::Type;

/// How the user weighs speed against noise and heat.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "lowercase")]
pub enum Speed {
    /// Works half of the time, and less when warm.
    Quiet,
    #[default]
    Balanced,
    /// Backs off only when the machine is critically hot or out of memory.
    Full,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    LowPower,
    LowBattery,
    /// Warm by the verdict of macOS, which then asks only that work which nobody sees is put off.
    Fair,
    Warm,
    Hot,
    Critical,
    Memory,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
pub struct Restraint {
    /// While there is one, background work waits.
    pub cause: Option<Cause>,
    /// How much of the time the model may work. Zero is a pause.
    pub percent: u8,
    /// Whether a smaller model has taken over.
    pub standing_in: bool,
    /// Whether there is a cause, and the user has said to carry on.
    pub overridden: bool,
}

impl Restraint {
    pub(crate) const NONE: Self =
        Self { cause: None, percent: 100, standing_in: false, overridden: false };

    pub(crate) fn pauses(&self) -> bool {
        self.percent == 0
    }

    pub(crate) fn unloads(&self) -> bool {
        self.cause == Some(Cause::Memory)
    }

    pub fn allows_background(&self) -> bool {
        self.cause.is_none()
    }

    /// What is done, and why.
    pub fn explanation(&self) -> Option<&'static str> {
        Some(match self.cause? {
            Cause::LowPower => "The computer is saving power, so background work waits.",
            Cause::LowBattery => "The battery is low, so background work waits for power.",
            Cause::Fair => "The computer is warm, so background work waits.",
            Cause::Warm => "The computer is warm, so Carrel has slowed down.",
            Cause::Hot if self.standing_in => {
                "The computer is hot, so a smaller model has taken over."
            }
            Cause::Hot => "The computer is hot, so Carrel has slowed down further.",
            Cause::Critical => {
                "The computer is too hot, so Carrel has paused. It goes on by itself once that has passed."
            }
            Cause::Memory => {
                "The computer is short of memory, so Carrel has unloaded the model. It goes on by itself once there is room."
            }
        })
    }
}
