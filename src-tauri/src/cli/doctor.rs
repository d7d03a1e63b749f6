//! `doctor`.

use carrel_core::{Error, Health, Options, Result};

use super::Cli;

impl Cli<'_> {
    pub(super) async fn doctor(&self, options: Options) -> Result<()> {
        let found =
            self.interrupt.winding_up(self.carrel.doctor.examine(&options, &self.job)).await?;
        self.print(&found, || found.report.clone())?;
        let failed = found.checks.iter().filter(|check| check.health == Health::Failed);
        let failed = Vec::from_iter(failed.map(|check| &*check.name)).join(", ");
        if found.healthy {
            Ok(())
        } else {
            Err(Error::failed(format!("These checks failed: {failed}")))
        }
    }
}
