//! `bench`.

use std::path::PathBuf;

use carrel_core::{Bench, BenchReport, BenchRow, Options, Result};

use super::{Cli, wording};

const UNAVAILABLE: &str = "unavailable";

impl Cli<'_> {
    pub(super) async fn bench(
        &self,
        mut bench: Bench,
        file: Option<PathBuf>,
        options: Options,
    ) -> Result<()> {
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
        "{} on {}, {} threads ({})\n\n{}\nLoading: {}\nPeak memory: {}, estimated at {}\n{}{}",
        report.model,
        report.engine,
        report.threads,
        report.state_format,
        wording::table([header].into_iter().chain(report.rows.iter().map(row))),
        seconds(report.load_ms),
        wording::size(report.peak_memory_bytes),
        wording::size(report.estimate.total_bytes),
        String::from_iter(report.rows.iter().filter_map(drafts)),
        report
            .perplexity
            .map(|perplexity| format!("Perplexity: {perplexity:.3}"))
            .unwrap_or_default(),
    )
}

fn drafts(row: &BenchRow) -> Option<String> {
    let costs = row.drafts.as_ref()?;
    let steps = Vec::from_iter(costs.steps.iter().map(|steps| format!("{steps:.2}"))).join(", ");
    let output = if costs.same_output { "the same" } else { "different" };
    Some(format!(
        "At {} tokens, a draft of four with none to all of them right costs {steps} plain steps. The reply is {output}.\n",
        row.context
    ))
}
