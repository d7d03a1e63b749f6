//! The compiled-in catalog, and the choice of a model for a machine.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::{Engine, Experts, Shape};

/// The model to go on with when the hub refuses the recommended one.
pub const FALLBACK: &str = "smollm2-1.7b";

/// The id that stands for both search models.
pub const SEARCH_MODELS: &str = "search";

pub fn is_in_catalog(id: &str) -> bool {
    entry(id).is_some()
}

/// The usual proportions for a catalog model's size.
pub fn guessed_shape(id: &str, engine: Engine) -> Option<Shape> {
    Some(entry(id)?.guess_shape(engine))
}

/// The small model to offer beside `id`, to take over when the machine is hot.
pub fn stand_in_for(id: &str) -> Option<&'static str> {
    entry(id)?.stand_in.as_deref()
}

#[derive(Debug, Deserialize)]
pub(crate) struct Entry {
    pub id: String,
    pub name: String,
    pub about: String,
    pub licence: String,
    stand_in: Option<String>,
    experts: Option<Mixture>,
    #[serde(flatten)]
    sources: Sources,
}

#[derive(Debug, Deserialize)]
struct Mixture {
    count: u64,
    used: u64,
    percent_of_weights: u64,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Sources {
    ReadyMade { gguf: Source, mlx: Source },
    Original { safetensors: Source },
}

impl Entry {
    /// Whether it comes unquantized, so that any precision can be made of it.
    pub fn is_original(&self) -> bool {
        matches!(self.sources, Sources::Original { .. })
    }

    pub fn guess_shape(&self, engine: Engine) -> Shape {
        let bytes = self.source(engine).bytes();
        let bytes = if self.is_original() { bytes / 10 * 3 } else { bytes };
        let experts =
            |it: &Mixture| Experts::new(bytes / 100 * it.percent_of_weights, it.count, it.used);
        Shape::guess(bytes, self.experts.as_ref().and_then(experts))
    }

    pub fn source(&self, engine: Engine) -> &Source {
        match (&self.sources, engine) {
            (Sources::ReadyMade { gguf, .. }, Engine::Llama) => gguf,
            (Sources::ReadyMade { mlx, .. }, Engine::Mlx) => mlx,
            (Sources::Original { safetensors }, _) => safetensors,
        }
    }
}

/// Files on the hub. Whatever isn't pinned here is asked of the hub.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Source {
    pub repository: String,
    pub revision: Option<String>,
    /// Empty for a whole model folder.
    #[serde(default)]
    pub files: Vec<RemoteFile>,
    pub about_bytes: Option<u64>,
}

impl Source {
    pub fn bytes(&self) -> u64 {
        self.about_bytes.unwrap_or_else(|| self.files.iter().map(|file| file.bytes).sum())
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RemoteFile {
    pub name: String,
    pub bytes: u64,
    pub sha256: Option<String>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Search {
    /// The best first.
    pub embedders: Vec<EmbedderEntry>,
    pub reranker: SearchEntry,
    pub judge: JudgeEntry,
}

#[derive(Debug, Deserialize)]
pub(crate) struct EmbedderEntry {
    #[serde(flatten)]
    pub entry: SearchEntry,
    pub prefixes: [String; 2],
    pub multilingual: bool,
    pub related: f32,
    pub alike: f32,
}

#[derive(Debug, Deserialize)]
pub(crate) struct JudgeEntry {
    #[serde(flatten)]
    pub entry: SearchEntry,
    pub follows: Class,
    pub contradicts: Option<Class>,
}

/// One of a classifier's outputs, and the least probability at which it holds.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct Class {
    pub class: usize,
    pub least: f32,
}

impl Search {
    /// Those that are downloaded.
    pub fn current(&self) -> [&SearchEntry; 3] {
        [&self.embedders[0].entry, &self.reranker, &self.judge.entry]
    }

    /// With the embedders that a user may still have.
    pub fn all(&self) -> impl Iterator<Item = &SearchEntry> {
        self.current().into_iter().chain(self.embedders[1..].iter().map(|it| &it.entry))
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct SearchEntry {
    pub id: String,
    pub source: Source,
}

#[derive(Deserialize)]
struct Catalog {
    model: Vec<Entry>,
    search: Search,
}

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../models/catalog.toml"))
        .expect("the catalog is compiled in, and a test parses it")
});

pub(crate) fn entries() -> &'static [Entry] {
    &CATALOG.model
}

pub(crate) fn search() -> &'static Search {
    &CATALOG.search
}

pub(crate) fn entry(id: &str) -> Option<&'static Entry> {
    entries().iter().find(|entry| entry.id == id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_has_a_unique_id_and_well_formed_pins() {
        let hex = |text: &str, length| {
            text.len() == length && text.bytes().all(|c| b"0123456789abcdef".contains(&c))
        };
        for model in entries() {
            assert!(std::ptr::eq(entry(&model.id).unwrap(), model), "{} is repeated", model.id);
            for source in Engine::ALL.map(|engine| model.source(engine)) {
                assert!(source.bytes() > 100_000_000, "{}", model.id);
                assert!(source.revision.iter().all(|revision| hex(revision, 40)), "{}", model.id);
                assert!(source.files.is_empty() || source.revision.is_some(), "{}", model.id);
                assert!(source.files.iter().flat_map(|file| &file.sha256).all(|sum| hex(sum, 64)));
            }
        }
        assert!(entry(FALLBACK).is_some());
    }
}
