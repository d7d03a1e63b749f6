//! Memory, heat and battery readings.
