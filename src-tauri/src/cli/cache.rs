//! `cache`.

use carrel_core::{Result, Settings};
use serde_json::json;

use super::{Cli, access::Keeping, arguments::Cache, wording};

impl Cli<'_> {
    pub(super) async fn cache(&self, command: Cache) -> Result<()> {
        self.open_vault(Keeping::Needed).await?;
        match command {
            Cache::Show => {}
            Cache::Clear => self.carrel.vault.clear_cache().await?,
            Cache::Quota { size } => {
                self.carrel
                    .vault
                    .set_settings(Settings {
                        cache_quota_bytes: size,
                        ..self.carrel.vault.settings()?
                    })
                    .await?;
            }
        }
        let (bytes, quota) =
            (self.carrel.vault.cache_bytes()?, self.carrel.vault.settings()?.cache_quota_bytes);
        self.print(&json!({ "bytes": bytes, "quota_bytes": quota }), || {
            format!("Snapshots take {} of at most {}.", wording::size(bytes), wording::size(quota))
        })
    }
}
