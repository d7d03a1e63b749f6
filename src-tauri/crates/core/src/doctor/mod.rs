//! Trying each part of Carrel that depends on the machine.

mod discretion;

use std::env::consts::{ARCH, OS};

use carrel_documents::Reader;
use carrel_error::{Error, Result};
use carrel_job::{Job, blocking};
use carrel_runtime::{Bench, Checking, Options, Runtime};
use carrel_text::in_words;
use carrel_vault::{Protection, Unlock, Vault, VaultError};
use discretion::Discretion;

use crate::{
    api::{Diagnosis, Finding, Health, VaultState},
    vault::Keeper,
};

const PRINTED: &str = "The rent is due on the first day of each month";

#[derive(Debug)]
pub struct Doctor {
    pub(crate) vault: Keeper,
    pub(crate) reader: Reader,
    pub(crate) runtime: Runtime,
}

/// How a check ends, unless it fails.
enum Seen {
    Works(String),
    Absent(&'static str),
}

impl Doctor {
    /// Downloads nothing, and asks for no passphrase.
    pub async fn examine(&self, options: &Options, job: &Job) -> Result<Diagnosis> {
        let options = Options { fetch_model: false, ..options.clone() };
        let (discretion, mut checks) = (Discretion::new(&self.runtime, &options), Vec::new());
        let mut note = |name: &str, seen: Result<Seen>| {
            let (health, detail) = match seen {
                Ok(Seen::Works(detail)) => (Health::Passed, detail),
                Ok(Seen::Absent(reason)) => (Health::Skipped, reason.into()),
                Err(error) => (Health::Failed, error.message),
            };
            checks.push(Finding { name: name.into(), health, detail: discretion.applied(detail) });
            health
        };
        let all = async {
            job.busy("Checking this computer");
            note("Keychain", self.keychain().await);
            note("Vault", self.own_vault().await);
            note("Sandbox", self.sandbox().await);
            note("OCR", self.ocr().await);
            note("GPU", self.gpu(&options).await);
            let model = note("Model", self.model(&options, job).await);
            note("Snapshot", self.snapshot(model, &options, job).await);
        };
        job.unless_stopped(all).await?;

        let (memory, version) = (self.runtime.status().memory, env!("CARGO_PKG_VERSION"));
        let system = format!(
            "Carrel {version} on {OS} ({ARCH}), with {} of memory",
            in_words(memory.total_bytes)
        );
        let line = |Finding { name, health, detail }: &Finding| {
            format!("{name:<10}{:<9}{detail}\n", format!("{health:?}"))
        };
        Ok(Diagnosis {
            report: format!("{system}\n\n{}", String::from_iter(checks.iter().map(line))),
            healthy: checks.iter().all(|check| check.health != Health::Failed),
            system,
            checks,
        })
    }

    async fn keychain(&self) -> Result<Seen> {
        if self.vault.passphrase.is_some() {
            return Ok(Seen::Absent("CARREL_PASSPHRASE is set, so it is not used."));
        }
        let slots = Vault::slots(self.runtime.home.path()).ok().flatten();
        if !slots.is_some_and(|it| it.keychain) && !blocking(carrel_vault::keychain_available).await
        {
            return Ok(Seen::Absent("None is running, so a vault takes a passphrase."));
        }
        blocking(carrel_vault::try_keychain).await.map_err(|cause| {
            Error::failed(format!(
                "It kept no key: {cause}. Start or unlock it. Until then, the vault opens with its passphrase or its recovery code"
            ))
        })?;
        Ok(Seen::Works("It kept a key, and gave it back.".into()))
    }

    async fn own_vault(&self) -> Result<Seen> {
        let folder = self.scratch_folder()?;
        blocking(move || {
            const PASSPHRASE: &str = "a vault that holds nothing";
            drop(Vault::create(folder.path(), Protection::Passphrase(PASSPHRASE))?);
            Vault::open(folder.path(), Unlock::Secret(PASSPHRASE)).map(drop)
        })
        .await?;
        let own = match self.vault.state().await? {
            VaultState::Missing { .. } => "You have none yet.",
            VaultState::Locked { .. } => "Yours is locked, so it was not checked.",
            VaultState::Open | VaultState::Temporary if self.vault.check().await? => {
                "Yours is intact."
            }
            VaultState::Open | VaultState::Temporary => return Err(VaultError::Damaged.into()),
        };
        Ok(Seen::Works(format!("A new one can be made and opened. {own}")))
    }

    async fn sandbox(&self) -> Result<Seen> {
        let folder = self.scratch_folder()?;
        match self.reader.can_list(folder.path()).await? {
            false => Ok(Seen::Works("A worker was kept out of the data folder.".into())),
            true if cfg!(windows) => Ok(Seen::Absent("On Windows, workers run without one.")),
            true => Err(Error::failed(
                "A worker could look into the data folder. On Linux, use a kernel from 5.13 on, with Landlock among its security modules",
            )),
        }
    }

    async fn ocr(&self) -> Result<Seen> {
        let content = format!("BT /F 14 Tf 40 70 Td ({PRINTED}) Tj ET");
        let page = format!(
            "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n\
             3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 150]/Contents 4 0 R\
             /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n\
             4 0 obj<</Length {}>>stream\n{content}\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF",
            content.len(),
        );
        let picture = self.reader.render(page.as_bytes(), None, 1, 1600).await?;
        let scan = self.reader.extract(&picture, "scan.png", None).await?;
        if scan.pages.iter().any(|page| page.text.contains(PRINTED)) {
            return Ok(Seen::Works("It read a line of print.".into()));
        }
        let cause = if scan.lacked_ocr {
            carrel_documents::MISSING_OCR
        } else {
            "It misread a clear line of English. Install its English data, or install it again"
        };
        Err(Error::failed(cause))
    }

    async fn gpu(&self, options: &Options) -> Result<Seen> {
        let engine = options.engine.unwrap_or(self.runtime.home.engine());
        let found = self.runtime.models.probe(engine).await.map_err(|error| {
            Error::failed(format!(
                "{error} Update the graphics driver, or use the processor alone: set CARREL_GPU=off, with llama.cpp as the engine"
            ))
        })?;
        if found.has_slow_gpu() {
            return Ok(Seen::Absent("It is slower than the processor, so models run on that."));
        }
        Ok(found
            .gpu
            .map_or(Seen::Absent("None is in use, so models run on the processor."), |gpu| {
                Seen::Works(format!("{} works, with {}.", gpu.name, in_words(gpu.memory_bytes)))
            }))
    }

    async fn model(&self, options: &Options, job: &Job) -> Result<Seen> {
        self.runtime.unload().await;
        self.runtime
            .load_model(&Options { checking: Checking::Always, ..options.clone() }, job)
            .await?;
        let loaded = self
            .runtime
            .status()
            .model
            .ok_or_else(|| Error::failed("It was unloaded at once. Close other programs"))?;
        let place = loaded.gpu.map(|gpu| format!(" on {gpu}")).unwrap_or_default();
        let engine = if loaded.engine == "mlx" { "MLX" } else { "llama.cpp" };
        Ok(Seen::Works(format!("{} writes sense with {engine}{place}.", loaded.id)))
    }

    async fn snapshot(&self, model: Health, options: &Options, job: &Job) -> Result<Seen> {
        if model != Health::Passed {
            return Ok(Seen::Absent("That takes a model that works."));
        }
        let bench = Bench { contexts: vec![64], ..Bench::default() };
        let report = self
            .runtime
            .bench(&bench, &Options { max_tokens: Some(1), ..options.clone() }, job)
            .await?;
        match report.rows.first().and_then(|row| row.first_token_restored_ms) {
            Some(_) => Ok(Seen::Works(
                "What the model had read was saved, and restored in a new worker.".into(),
            )),
            None => Err(Error::failed(
                "None could be saved and restored, so documents will be read again each time. Free some disk space",
            )),
        }
    }

    fn scratch_folder(&self) -> Result<tempfile::TempDir> {
        tempfile::TempDir::with_prefix_in("doctor-", self.runtime.home.made()?).map_err(|error| {
            Error::failed(format!(
                "The data folder can't be written to: {}. Free some disk space, or set CARREL_HOME",
                error.kind()
            ))
        })
    }
}
