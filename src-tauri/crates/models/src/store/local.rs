//! A model that lies outside the store, or that has just been downloaded.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use sha2::{Digest, Sha256};

use super::{Installed, name, record::Origin};
use crate::{
    Engine,
    checkpoint::{CONFIG, Checkpoint},
    disk,
    error::{At, ModelError, Result},
    gguf,
};

/// How much of each file's start goes into a fingerprint.
const HEAD_BYTES: u64 = 64 << 10;

pub(super) struct Local {
    pub path: PathBuf,
    pub form: Form,
}

pub(super) enum Form {
    Gguf { parts: Vec<PathBuf> },
    Folder(Box<Checkpoint>),
}

impl Local {
    /// Checks the headers. A folder with one GGUF model and no config stands for that model, and
    /// a folder's config or shard stands for the folder.
    pub fn open(path: &Path) -> Result<Self> {
        let unknown = || ModelError::Unknown { name: path.display().to_string() };
        if path.is_dir() {
            let path = path.canonicalize().at(path)?;
            if let Some(file) = only_gguf(&path)? {
                return Self::open(&file);
            }
            return Ok(Self { form: Form::Folder(Box::new(Checkpoint::open(&path)?)), path });
        }
        let name = path.file_name().filter(|_| path.is_file()).ok_or_else(unknown)?;
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        if name == CONFIG || path.extension().is_some_and(|it| it == "safetensors") {
            return Self::open(folder);
        }
        // The file itself may be a link into a cache, where it has neither name nor siblings.
        let path = folder.canonicalize().at(folder)?.join(name);
        Ok(Self { form: Form::Gguf { parts: gguf::check(&path)? }, path })
    }

    /// The engine whose format this is, unless it is a folder that either engine can start from.
    pub fn fixed_engine(&self) -> Option<Engine> {
        match &self.form {
            Form::Gguf { .. } => Some(Engine::Llama),
            Form::Folder(checkpoint) => checkpoint.config.quantized.then_some(Engine::Mlx),
        }
    }

    /// `None` if the model has to be converted first, and can be.
    pub fn in_place(&self, preferred: Engine) -> Result<Option<Installed>> {
        let engine = self.fixed_engine().unwrap_or(preferred);
        if let (Form::Folder(checkpoint), Engine::Llama) = (&self.form, engine) {
            return gguf::architecture(&checkpoint.config).map(|_| None);
        }
        let (path, fingerprint) = (self.path.clone(), self.fingerprint()?);
        Ok(Some(Installed { id: self.name(), engine, path, fingerprint }))
    }

    pub fn name(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let suffix = match &self.form {
            Form::Gguf { parts } => gguf::part_name("", 1, parts.len()),
            Form::Folder(_) => String::new(),
        };
        name.strip_suffix(&suffix).unwrap_or(&name).into()
    }

    /// The id of this folder's automatic conversion. Folders of one name get different ones.
    pub fn conversion_id(&self) -> String {
        let place = disk::hex(Sha256::new_with_prefix(self.path.as_os_str().as_encoded_bytes()));
        format!("{}-{}", name::id_from(&self.name()), &place[..8])
    }

    pub fn origin(&self) -> Result<Origin> {
        Ok(Origin::Disk { fingerprint: self.fingerprint()? })
    }

    /// Each file, with the name that it gets in the store.
    pub fn files(&self) -> Vec<(PathBuf, String)> {
        match &self.form {
            Form::Gguf { parts } => (1..)
                .zip(parts)
                .map(|(number, part)| (part.clone(), gguf::part_name("model", number, parts.len())))
                .collect(),
            Form::Folder(checkpoint) => {
                checkpoint.files().into_iter().map(|name| (self.path.join(&name), name)).collect()
            }
        }
    }

    fn fingerprint(&self) -> Result<String> {
        let mut hasher = Sha256::new();
        for (path, _) in self.files() {
            stamp(&path, &mut hasher).at(&path)?;
        }
        Ok(disk::hex(hasher))
    }
}

fn stamp(path: &Path, hasher: &mut Sha256) -> io::Result<()> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let mut head = Vec::new();
    file.take(HEAD_BYTES).read_to_end(&mut head)?;
    hasher.update(path.as_os_str().as_encoded_bytes());
    hasher.update(metadata.len().to_le_bytes());
    hasher.update(modified.as_nanos().to_le_bytes());
    hasher.update(head);
    Ok(())
}

fn only_gguf(folder: &Path) -> Result<Option<PathBuf>> {
    if folder.join(CONFIG).exists() {
        return Ok(None);
    }
    let mut names = disk::names(folder)?;
    names.retain(|name| name.ends_with(".gguf") && folder.join(name).is_file());
    names.retain(|name| !name.contains("-of-0") || name.contains("-00001-of-"));
    match names.as_slice() {
        [] => Ok(None),
        [name] => Ok(Some(folder.join(name))),
        _ => Err(ModelError::Unsupported {
            what: format!("a folder of several GGUF models ({})", names.join(", ")),
            remedy: "Choose one of the files",
        }),
    }
}
