//! A model folder in the Hugging Face layout: a config, a tokenizer and safetensors shards.

mod config;
mod layout;
mod tensor;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
};

use serde_json::Value;

pub(crate) use self::{
    config::{Config, Family},
    layout::{Layout, Role, Weight},
    tensor::{Float, Tensor, transcode},
};
use crate::{
    disk,
    error::{At, ModelError, Result},
};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
const INDEX: &str = "model.safetensors.index.json";

/// The files beside the config and the weights that an engine, or mlx-lm, may read.
pub(crate) const COMPANIONS: [&str; 5] = [
    TOKENIZER,
    "tokenizer_config.json",
    "special_tokens_map.json",
    "generation_config.json",
    "chat_template.jinja",
];

/// Whether a file of this name belongs to the model. Code and pickles never do.
pub(crate) fn is_part(name: &str) -> bool {
    is_shard(name) || name == CONFIG || name == INDEX || COMPANIONS.contains(&name)
}

pub(crate) fn is_shard(name: &str) -> bool {
    name.starts_with("model") && name.ends_with(".safetensors") && disk::is_plain_name(name)
}

pub(crate) struct Checkpoint {
    pub folder: PathBuf,
    pub config: Config,
    pub tensors: BTreeMap<String, Tensor>,
    shards: Vec<String>,
}

impl Checkpoint {
    /// Reads the config and each shard's header, but no weights.
    pub fn open(folder: &Path) -> Result<Self> {
        let config = read_json(folder, CONFIG)?;
        if config.is_null() {
            return Err(ModelError::corrupt(folder, format!("it has no {CONFIG}")));
        }
        let config = Config::new(folder, config)?;
        let shards = shards(folder)?;
        let mut tensors = BTreeMap::new();
        for shard in &shards {
            tensors.extend(tensor::read_header(&folder.join(shard))?);
        }
        Ok(Self { folder: folder.into(), config, tensors, shards })
    }

    /// The names of the files that make up the model.
    pub fn files(&self) -> Vec<String> {
        let mut files = self.shards.clone();
        let others = [CONFIG, INDEX].into_iter().chain(COMPANIONS);
        files.extend(others.filter(|name| self.folder.join(name).is_file()).map(String::from));
        files
    }

    /// `Null` if there is no such file.
    pub fn json(&self, name: &str) -> Result<Value> {
        read_json(&self.folder, name)
    }

    pub fn text(&self, name: &str) -> Result<Option<String>> {
        read_text(&self.folder, name)
    }

    pub fn layout(&self) -> Result<Layout> {
        Layout::new(&self.config, self.tensors.keys().any(|name| name.ends_with("lm_head.weight")))
    }

    /// A tensor of floats, in the given shape.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<&Tensor> {
        match self.tensors.get(name) {
            Some(tensor) if tensor.shape == shape => tensor.float().map(|_| tensor),
            Some(tensor) => Err(self.corrupt(format!(
                "tensor {name} has the shape {:?}, where {CONFIG} calls for {shape:?}",
                tensor.shape
            ))),
            None => Err(self.corrupt(format!("tensor {name} is missing"))),
        }
    }

    pub fn corrupt(&self, fault: impl Into<String>) -> ModelError {
        ModelError::corrupt(&self.folder, fault)
    }
}

fn shards(folder: &Path) -> Result<Vec<String>> {
    let mut present = disk::names(folder)?;
    present.retain(|name| is_shard(name));

    let index = read_json(folder, INDEX)?;
    let listed = index["weight_map"].as_object().into_iter().flat_map(|map| map.values());
    let mut wanted: BTreeSet<_> = listed.filter_map(Value::as_str).map(String::from).collect();
    // Some conversions keep the index of the model that they were made from.
    if !present.is_empty() && !present.iter().any(|name| wanted.contains(name)) {
        wanted = present.iter().cloned().collect();
        wanted.extend(present.first().and_then(|name| series(name)).into_iter().flatten());
    }
    match wanted.iter().find(|name| !present.contains(name)) {
        Some(name) => Err(ModelError::corrupt(folder, format!("shard {name} is missing"))),
        None if wanted.is_empty() => {
            Err(ModelError::corrupt(folder, "it has no model.safetensors"))
        }
        None => Ok(wanted.into_iter().collect()),
    }
}

/// All the names in a series like `model-00002-of-00005.safetensors`.
fn series(name: &str) -> Option<impl Iterator<Item = String>> {
    let (first, last) = name.strip_suffix(".safetensors")?.rsplit_once("-of-")?;
    let (stem, number) = first.rsplit_once('-')?;
    let (count, width) = (last.parse::<u16>().ok()?, number.len());
    Some((1..=count).map(move |part| format!("{stem}-{part:0width$}-of-{last}.safetensors")))
}

fn read_text(folder: &Path, name: &str) -> Result<Option<String>> {
    let path = folder.join(name);
    match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => {
            Err(ModelError::corrupt(folder, format!("{name} isn't text")))
        }
        text => text.map(Some).at(&path),
    }
}

fn read_json(folder: &Path, name: &str) -> Result<Value> {
    let Some(text) = read_text(folder, name)? else { return Ok(Value::Null) };
    serde_json::from_str(&text)
        .map_err(|error| ModelError::corrupt(folder, format!("{name} isn't JSON ({error})")))
}
