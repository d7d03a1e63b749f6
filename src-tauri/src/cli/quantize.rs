//! `models quantize`.

use carrel_core::{Calibration, Error, Figures, Quantized, Quantizing, Result, wording::SENTENCES};

use super::{Cli, arguments::Quantize, terminal, wording};

impl Cli<'_> {
    pub(super) async fn quantize(&self, order: Quantize) -> Result<()> {
        let Quantize { source, bits, id, calibration, no_calibration, yes } = order;
        let calibration = match calibration {
            Some(file) => {
                if !yes && !terminal::confirm(SENTENCES.weights_are_not_encrypted)? {
                    return Err(Error::failed(
                        "Nothing was made. To use that file all the same, add --yes",
                    ));
                }
                Calibration::Text(self.carrel.library.own_text(&file, &self.job).await?)
            }
            None if no_calibration => Calibration::None,
            None => Calibration::BuiltIn,
        };
        let order = Quantizing { source, id, bits, calibration };
        let report =
            self.interrupt.winding_up(self.carrel.runtime.quantize(&order, &self.job)).await?;
        self.print(&report, || describe(&report))
    }
}

fn describe(Quantized { id, source, result, .. }: &Quantized) -> String {
    let row = |name: &str, figures: &Figures| {
        [
            name.into(),
            wording::size(figures.bytes),
            format!("{:.1}/s", figures.reading_tokens_per_second),
            format!("{:.1}/s", figures.writing_tokens_per_second),
            format!("{:.2}", figures.perplexity),
        ]
    };
    let header = ["", "Size", "Reading", "Writing", "Perplexity"].map(String::from);
    let table = wording::table([header, row("Source", source), row(id, result)]);
    format!(
        "{table}\nA lower perplexity is better. `carrel models use {id}` makes it the model that answers."
    )
}
