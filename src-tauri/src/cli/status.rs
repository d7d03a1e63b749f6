//! `status`.

use carrel_core::{Battery, Result, Thermal};

use super::{Cli, wording};

impl Cli<'_> {
    pub(super) fn status(&self) -> Result<()> {
        let status = self.carrel.runtime.status();
        let [free, total] =
            [status.memory.available_bytes, status.memory.total_bytes].map(wording::size);
        let heat = status.thermal.map(|Thermal { heat, celsius }| {
            let degrees = celsius.map(|celsius| format!(", {celsius:.0} °C")).unwrap_or_default();
            format!("{heat:?}{degrees}")
        });
        let battery = status.battery.map(|Battery { percent, charging }| {
            format!("{percent:.0}%{}", if charging { ", charging" } else { "" })
        });

        let readings = [
            ("Memory", Some(format!("{free} free of {total}"))),
            ("Pressure", status.memory.pressure.map(|pressure| format!("{pressure:?}"))),
            ("Heat", heat),
            ("Battery", battery),
            ("Saving power", status.low_power.map(|on| if on { "Yes" } else { "No" }.into())),
            ("Offline", Some(if status.offline { "Yes" } else { "No" }.into())),
            (
                "Sandbox",
                status.sandbox.then(|| "Workers reach neither files nor the network".into()),
            ),
        ];
        let row = |(name, reading): (&str, Option<String>)| {
            [name.into(), reading.unwrap_or_else(|| "unavailable".into())]
        };
        self.print(&status, || {
            wording::table(readings.map(row)) + status.explanation.as_deref().unwrap_or_default()
        })
    }
}
