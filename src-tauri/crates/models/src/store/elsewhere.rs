//! Models that other programs already hold on this machine.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{
    Store,
    install::free_id,
    local::{Form, Local},
};
use crate::{Engine, checkpoint::CONFIG, disk, gguf};

/// A chat model that [`Store::link`] can take.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    /// The id that suits it.
    pub id: String,
    /// The program that holds it.
    pub holder: &'static str,
    pub path: PathBuf,
    pub bytes: u64,
    /// Whether the engine can't run it as it is, so that a converted copy must be made.
    pub needs_conversion: bool,
}

impl Store {
    /// Looks in the usual folders of LM Studio, Ollama and Hugging Face's clients, and in those
    /// that their variables name. Leaves out the ids that the store already has.
    pub fn found_elsewhere(&self, engine: Engine) -> Vec<Found> {
        let home = env::home_dir().unwrap_or_default();
        let named = |variable| env::var_os(variable).filter(|it| !it.is_empty()).map(PathBuf::from);
        let hugging_face = named("HF_HUB_CACHE").or_else(|| Some(named("HF_HOME")?.join("hub")));
        let places = [
            ("LM Studio", lm_studio(&home.join(".lmstudio/models"))),
            ("LM Studio", lm_studio(&home.join(".cache/lm-studio/models"))),
            (
                "Ollama",
                ollama(&named("OLLAMA_MODELS").unwrap_or_else(|| home.join(".ollama/models"))),
            ),
            ("Ollama", ollama(Path::new("/usr/share/ollama/.ollama/models"))),
            (
                "Hugging Face",
                hub_cache(&hugging_face.unwrap_or_else(|| home.join(".cache/huggingface/hub"))),
            ),
        ];
        let mut all: Vec<Found> = Vec::new();
        for (holder, candidates) in places {
            for found in candidates.into_iter().filter_map(|it| inspect(holder, it, engine)) {
                if !self.slot(&found.id).is_filled() && all.iter().all(|it| it.id != found.id) {
                    all.push(found);
                }
            }
        }
        all
    }
}

/// A path, with its name if its own says nothing.
type Candidate = (PathBuf, Option<String>);

fn inspect(holder: &'static str, (path, name): Candidate, engine: Engine) -> Option<Found> {
    let local = Local::open(&path).ok()?;
    let can_chat = match &local.form {
        Form::Gguf { .. } => {
            gguf::survey(&path).ok()?.1.entries.contains_key("tokenizer.chat_template")
        }
        Form::Folder(checkpoint) => !(checkpoint.config.quantized && engine == Engine::Llama),
    };
    can_chat.then_some(Found {
        id: free_id(&name.unwrap_or_else(|| local.name())),
        holder,
        bytes: local.files().iter().map(|(path, _)| disk::length(path)).sum(),
        needs_conversion: local.in_place(engine).ok()?.is_none(),
        path,
    })
}

/// `<publisher>/<model>/`
fn lm_studio(root: &Path) -> Vec<Candidate> {
    below(root, 2).into_iter().flat_map(|folder| models_in(folder, None)).collect()
}

/// `models--<owner>--<name>/snapshots/<revision>/`
fn hub_cache(root: &Path) -> Vec<Candidate> {
    let of_repository = |repository: PathBuf| {
        let name = file_name(&repository).rsplit("--").next().map(String::from);
        let revisions = below(&repository.join("snapshots"), 1).into_iter();
        revisions.flat_map(move |folder| models_in(folder, name.clone()))
    };
    below(root, 1).into_iter().flat_map(of_repository).collect()
}

/// `manifests/<registry>/<owner>/<name>/<tag>` names a file in `blobs`.
fn ollama(root: &Path) -> Vec<Candidate> {
    let model = |manifest: PathBuf| {
        let json: Value = serde_json::from_slice(&fs::read(&manifest).ok()?).ok()?;
        let is_weights =
            |layer: &&Value| layer["mediaType"] == "application/vnd.ollama.image.model";
        let blob = json["layers"].as_array()?.iter().find(is_weights)?["digest"]
            .as_str()?
            .replace(':', "-");
        let name = format!("{}-{}", file_name(manifest.parent()?), file_name(&manifest));
        disk::is_plain_name(&blob).then(|| (root.join("blobs").join(blob), Some(name)))
    };
    below(&root.join("manifests"), 4).into_iter().filter_map(model).collect()
}

fn models_in(folder: PathBuf, name: Option<String>) -> Vec<Candidate> {
    let files = below(&folder, 1).into_iter().filter(|file| file_name(file).ends_with(".gguf"));
    let whole = folder.join(CONFIG).is_file().then_some((folder, name));
    files.map(|file| (file, None)).chain(whole).collect()
}

/// All that lies exactly `depth` levels down.
fn below(root: &Path, depth: usize) -> Vec<PathBuf> {
    let inside =
        |folder: PathBuf| disk::names(&folder).into_iter().flatten().map(move |it| folder.join(it));
    (0..depth)
        .fold(vec![root.to_owned()], |folders, _| folders.into_iter().flat_map(inside).collect())
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
