//! The small models that search and checking use. They have a store of their own inside the models
//! folder, so that none is ever taken for a chat model.

use std::path::PathBuf;

use super::{
    Store,
    record::{self, Origin, Record, VERSION},
    slot::Slot,
    verify,
};
use crate::{
    Engine, Hub, OnProgress, Stage,
    catalog::{self, Class, JudgeEntry, SearchEntry},
    error::{ModelError, Result},
    progress::Meter,
};

/// They run on ggml, which comes with llama.cpp.
const ENGINE: Engine = Engine::Llama;

#[derive(Debug, Clone, PartialEq)]
pub struct SearchModels {
    /// The best of those that are installed, which embeds new passages.
    pub embedder: Embedder,
    /// The others, whose vectors a vault may still hold.
    pub former: Vec<Embedder>,
    pub reranker: PathBuf,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Embedder {
    /// Vectors from different ones can't be compared.
    pub id: &'static str,
    pub folder: PathBuf,
    /// What it was trained to find before a query, and before a passage.
    pub prefixes: [&'static str; 2],
    /// If not, it knows only English.
    pub is_multilingual: bool,
    /// The least cosine of a query and a passage that have to do with each other.
    pub related: f32,
    /// The least of two sentences that say much the same.
    pub alike: f32,
}

impl SearchModels {
    pub fn embedders(&self) -> impl Iterator<Item = &Embedder> {
        [&self.embedder].into_iter().chain(&self.former)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct JudgeModel {
    pub folder: PathBuf,
    pub follows: Class,
    pub contradicts: Option<Class>,
}

impl Store {
    /// `None` unless an embedder and the reranker are both installed and whole.
    pub fn search_models(&self) -> Option<SearchModels> {
        let catalog::Search { embedders, reranker, .. } = catalog::search();
        let mut installed = embedders.iter().filter_map(|it| {
            Some(Embedder {
                id: &it.entry.id,
                folder: folder(&self.search_slot(&it.entry))?,
                prefixes: it.prefixes.each_ref().map(String::as_str),
                is_multilingual: it.multilingual,
                related: it.related,
                alike: it.alike,
            })
        });
        Some(SearchModels {
            embedder: installed.next()?,
            former: installed.collect(),
            reranker: folder(&self.search_slot(reranker))?,
        })
    }

    pub fn judge_model(&self) -> Option<JudgeModel> {
        let &JudgeEntry { ref entry, follows, contradicts } = &catalog::search().judge;
        Some(JudgeModel { folder: folder(&self.search_slot(entry))?, follows, contradicts })
    }

    /// The folders of those that are installed.
    pub fn search_folders(&self) -> Vec<PathBuf> {
        catalog::search().all().filter_map(|it| folder(&self.search_slot(it))).collect()
    }

    /// What is left to download. Zero once all are installed.
    pub fn missing_search_bytes(&self) -> u64 {
        let is_missing = |entry: &&SearchEntry| folder(&self.search_slot(entry)).is_none();
        catalog::search().current().into_iter().filter(is_missing).map(|it| it.source.bytes()).sum()
    }

    /// What a download of all takes.
    pub fn search_models_bytes() -> u64 {
        catalog::search().current().iter().map(|entry| entry.source.bytes()).sum()
    }

    /// Downloads whichever is absent or damaged.
    pub fn install_search_models(&self, hub: &Hub, on: OnProgress) -> Result<()> {
        let mut meter = Meter::new(Stage::Downloading, on);
        for entry in catalog::search().current() {
            let slot = self.search_slot(entry);
            let reservation = slot.reserve(ENGINE, &mut meter)?;
            if folder(&slot).is_some() {
                continue;
            }
            let snapshot = hub.snapshot(&entry.source, &mut meter)?;
            let download = reservation.download_folder(&snapshot.revision)?;
            let files = hub.download(&snapshot, &download, 0, &mut meter)?;
            let (id, repository, revision) =
                (entry.id.clone(), snapshot.repository, snapshot.revision);
            let origin = Origin::Hub { repository, revision, files: files.clone() };
            let record = Record {
                version: VERSION,
                id,
                engine: ENGINE,
                origin,
                precision: None,
                quantized: None,
                files,
            };
            reservation.commit(&download, &record)?;
        }
        Ok(())
    }

    pub fn verify_search_models(&self, on: OnProgress) -> Result<()> {
        let store = self.search_store();
        catalog::search().current().iter().try_for_each(|entry| store.verify(&entry.id, on))
    }

    /// As [`Store::verify_changed`].
    pub fn verify_changed_search_models(&self, on: OnProgress) -> Result<()> {
        self.search_folders().iter().try_for_each(|folder| verify::hash_changed(folder, on))
    }

    pub fn remove_search_models(&self) -> Result<()> {
        let store = self.search_store();
        catalog::search().all().try_for_each(|entry| match store.remove(&entry.id) {
            Err(ModelError::NotInstalled { .. }) => Ok(()),
            removed => removed,
        })
    }

    fn search_store(&self) -> Self {
        Self::new(self.folder.join(".search"))
    }

    fn search_slot(&self, entry: &SearchEntry) -> Slot {
        self.search_store().slot(&entry.id)
    }
}

fn folder(slot: &Slot) -> Option<PathBuf> {
    let (record, folder) = (slot.record(ENGINE).ok()??, slot.folder(ENGINE));
    record.files.iter().all(|file| record::check_length(&folder, file).is_ok()).then_some(folder)
}
