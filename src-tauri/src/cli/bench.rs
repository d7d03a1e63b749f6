//! `bench`.

use std::path::PathBuf;

use carrel_core::{Bench, BenchReport, BenchRow, Options, Result};

use super::{Cli, wording};

const UNAVAILABLE: &str = "unavailable";

impl Cli<'_> {
    pub(super) async fn bench(
        &self,
        contexts: Vec<usize>,
        file: Option<PathBuf>,
        exact_kv: bool,
        options: Options,
    ) -> Result<()> {
        let mut bench = Bench { contexts, text: None, exact_kv };
        if let Some(file) = file {
            let pages = self.carrel.library.extract(&file, None, &self.job).await?.pages;
            bench.text = Some(Vec::from_iter(pages.into_iter().map(|it| it.text)).join("\n\n"));
        }
        let report = self
            .interrupt
            .winding_up(self.carrel.runtime.bench(&bench, &options, &self.job))
            .await?;
        self.print(&report, || describe(&report))
    }
}

fn describe(report: &BenchReport) -> String {
    let seconds = |ms: u64| format!("{:.2} s", ms as f64 / 1000.0);
    let row = |row: &BenchRow| {
        [
            row.context.to_string(),
            format!("{:.1}/s", row.reading_tokens_per_second),
            format!("{:.1}/s", row.writing_tokens_per_second),
            seconds(row.first_token_cold_ms),
            row.first_token_restored_ms.map_or(UNAVAILABLE.into(), seconds),
            wording::size(row.snapshot_bytes),
            row.joules.map_or(UNAVAILABLE.into(), |joules| format!("{joules:.0} J")),
        ]
    };
    let header = ["Tokens", "Reading", "Writing", "First token", "Restored", "Snapshot", "Energy"]
        .map(String::from);
    format!(
        "{} on {}, {} threads ({})\n\n{}\nLoading: {}\nPeak memory: {}, estimated at {}\n{}",
        report.model,
        report.engine,
        report.threads,
        report.state_format,
        wording::table([header].into_iter().chain(report.rows.iter().map(row))),
        seconds(report.load_ms),
        wording::size(report.peak_memory_bytes),
        wording::size(report.estimate.total_bytes),
        report
            .perplexity
            .map(|perplexity| format!("Perplexity: {perplexity:.3}"))
            .unwrap_or_default(),
    )
}
