use std::{
    fs::{self, File},
    ops::ControlFlow,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde_json::json;
use tempfile::TempDir;

use super::name;
use crate::{
    Engine::{self, Llama, Mlx},
    Hub, Installed, ModelError, Precision, Store, catalog, disk,
    fixture::{Tiny, assert_refused, go_on},
};

struct Desk {
    home: TempDir,
    store: Store,
}

impl Desk {
    fn new() -> Self {
        let home = TempDir::new().unwrap();
        Self { store: Store::new(home.path().join("models")), home }
    }

    fn folder(&self, name: &str, model: &Tiny) -> PathBuf {
        model.write(self.home.path().join(name))
    }

    fn gguf(&self, name: &str, model_type: &str) -> PathBuf {
        let (_home, model) = Tiny::new(model_type).import(Llama, Precision::Q4).unwrap();
        let path = self.home.path().join(name);
        fs::copy(model.path, &path).unwrap();
        path
    }

    fn find(&self, path: &Path, engine: Engine) -> Result<Option<Installed>, ModelError> {
        self.store.find(path.to_str().unwrap(), None, engine)
    }

    fn install(&self, path: &Path) -> Installed {
        let nowhere = Hub::at("", None);
        self.store.install(path.to_str().unwrap(), Llama, &nowhere, &mut go_on).unwrap()
    }

    fn import(&self, path: &Path, id: Option<&str>) -> Result<Installed, ModelError> {
        self.store.import(path, id, Llama, None, &mut go_on)
    }

    fn extras(&self, engine: Engine) -> Vec<(String, Option<PathBuf>)> {
        let listings = self.store.list(engine).unwrap().into_iter().skip(catalog::entries().len());
        listings.map(|listing| (listing.id, listing.path)).collect()
    }
}

#[test]
fn looking_into_a_store_that_does_not_exist_creates_nothing() {
    let desk = Desk::new();
    let listings = desk.store.list(Llama).unwrap();
    assert!(listings.iter().any(|listing| listing.id == "smollm2-135m"));
    assert!(listings.iter().all(|listing| listing.path.is_none()));
    assert_eq!(desk.store.find("smollm2-135m", None, Llama).unwrap(), None);
    assert_refused(desk.store.remove("smollm2-135m"), "isn't installed");
    assert_refused(desk.store.verify("smollm2-135m", &mut go_on), "isn't installed");
    assert!(disk::names(desk.home.path()).unwrap().is_empty());
}

#[test]
fn a_mistyped_id_or_path_is_not_taken_for_a_repository() {
    for name in ["", "qwen9", "./a/b", "/no/such", "a/b.gguf", "src/missing", "a/b/c", "a/../b"] {
        assert_refused(Desk::new().store.find(name, None, Llama), "There is no model called");
    }
}

#[test]
fn a_gguf_file_is_used_in_place_and_only_by_llama() {
    let desk = Desk::new();
    let path = desk.gguf("Tiny.gguf", "llama");
    let found = desk.find(&path, Mlx).unwrap().unwrap();
    assert_eq!((found.engine, &*found.id), (Llama, "Tiny"));
    assert_eq!(found.path, path.canonicalize().unwrap());
    assert_eq!(desk.find(desk.home.path(), Llama).unwrap().as_ref(), Some(&found));
    assert_refused(desk.store.find(path.to_str().unwrap(), Some(Mlx), Mlx), "--engine llama");

    File::options().write(true).open(&path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    assert_ne!(desk.find(&path, Llama).unwrap().unwrap().fingerprint, found.fingerprint);
}

#[test]
fn a_quantized_folder_is_used_in_place_and_only_by_mlx() {
    let desk = Desk::new();
    let (_home, model) = Tiny::new("qwen3").import(Mlx, Precision::Q4).unwrap();
    assert_eq!(desk.find(&model.path, Llama).unwrap().unwrap().engine, Mlx);
    assert_refused(desk.store.find(model.path.to_str().unwrap(), Some(Llama), Mlx), "--engine mlx");

    let copy = desk.import(&model.path, Some("copy")).unwrap();
    let weights = |model: &Installed| fs::read(model.path.join("model.safetensors")).unwrap();
    assert_eq!((copy.engine, weights(&copy)), (Mlx, weights(&model)));
    assert_eq!(desk.extras(Llama), [("copy".into(), None)]);
}

#[test]
fn a_plain_folder_is_converted_for_llama_once_and_again_when_it_changes() {
    let desk = Desk::new();
    let folder = desk.folder("Tiny", &Tiny::new("llama"));
    assert_eq!(desk.find(&folder, Mlx).unwrap().unwrap().path, folder.canonicalize().unwrap());
    assert_eq!(desk.find(&folder, Llama).unwrap(), None);
    let first = desk.install(&folder);
    assert_eq!(desk.find(&folder.join("config.json"), Llama).unwrap().as_ref(), Some(&first));
    let mut no_work = |_| ControlFlow::Break(());
    let again =
        desk.store.install(folder.to_str().unwrap(), Llama, &Hub::at("", None), &mut no_work);
    assert_eq!(again.unwrap(), first);

    desk.folder("Tiny", &Tiny::new("qwen2"));
    assert_eq!(desk.find(&folder, Llama).unwrap(), None);
    let second = desk.install(&folder);
    assert_ne!(second.fingerprint, first.fingerprint);
    assert_eq!(desk.extras(Llama), [(first.id, Some(second.path))]);
}

#[test]
fn an_import_outlives_its_source_and_serves_either_default_engine() {
    let desk = Desk::new();
    let path = desk.gguf("My Model (v2.Q4_0).gguf", "llama");
    let model = desk.import(&path, None).unwrap();
    fs::remove_file(path).unwrap();
    assert_eq!(model.id, "my-model-v2.q4_0");
    for engine in Engine::ALL {
        assert_eq!(desk.store.find(&model.id, None, engine).unwrap().as_ref(), Some(&model));
        assert_eq!(desk.extras(engine), [(model.id.clone(), Some(model.path.clone()))]);
    }
    desk.store.remove(&model.id).unwrap();
    assert!(desk.extras(Llama).is_empty() && !model.path.exists());
}

#[test]
fn an_import_never_replaces_another_model() {
    let desk = Desk::new();
    let (one, other) = (desk.gguf("one.gguf", "llama"), desk.gguf("smollm2-135m.gguf", "qwen2"));
    assert_eq!(desk.import(&one, None).unwrap(), desk.import(&one, None).unwrap());
    assert_refused(desk.import(&other, Some("one")), "is taken");
    assert_refused(desk.import(&other, Some("smollm2-135m")), "is taken");
    assert_eq!(desk.import(&other, None).unwrap().id, "smollm2-135m-imported");
    let result = desk.store.import(&one, Some("two"), Llama, Some(Precision::Q8), &mut go_on);
    assert_refused(result, "already set");
}

#[test]
fn no_id_reaches_outside_the_store() {
    let desk = Desk::new();
    let path = desk.gguf("one.gguf", "llama");
    desk.import(&path, None).unwrap();
    for id in ["", ".", "..", "../one", "/one", ".work", "One", "a--b", "one/.."] {
        assert_refused(desk.import(&path, Some(id)), "can't be a model's id");
        assert_refused(desk.store.remove(id), "isn't installed");
    }
    let mut random = fastrand::Rng::with_seed(3);
    let letters = ['a', 'Z', '-', '.', '_', '/', ' ', 'é', '語'];
    for length in 0..300 {
        let name: String = (0..length).map(|_| random.choice(letters).unwrap()).collect();
        assert!(name::is_id(&format!("{}-imported", name::id_from(&name))), "{name}");
    }
}

#[test]
fn a_stopped_import_leaves_nothing_behind() {
    let desk = Desk::new();
    let path = desk.gguf("one.gguf", "llama");
    let result = desk.store.import(&path, None, Llama, None, &mut |now| match now.done {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    assert!(matches!(result, Err(ModelError::Stopped)));
    assert!(desk.extras(Llama).is_empty());
    assert!(disk::names(&desk.home.path().join("models/.work")).unwrap().is_empty());
}

#[test]
fn verify_finds_one_flipped_bit() {
    let desk = Desk::new();
    let model = desk.import(&desk.gguf("one.gguf", "llama"), None).unwrap();
    desk.store.verify("one", &mut go_on).unwrap();
    let mut bytes = fs::read(&model.path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&model.path, bytes).unwrap();
    assert_refused(desk.store.verify("one", &mut go_on), "SHA-256 has changed");
}

#[test]
fn version_one_records_are_read_and_newer_ones_are_left_alone() {
    let desk = Desk::new();
    let path = desk.gguf("one.gguf", "llama");
    let record = desk.import(&path, None).unwrap().path.with_file_name("record.json");
    let released = json!({
        "version": 1, "id": "one", "engine": "llama", "precision": "q4",
        "origin": { "from": "hub", "repository": "a/b", "revision": "c", "files": [] },
        "files": [{ "name": "model.gguf", "bytes": disk::length(&path), "sha256": "abc" }],
    });
    fs::write(&record, released.to_string()).unwrap();
    assert_eq!(desk.store.find("one", None, Llama).unwrap().unwrap().fingerprint, "abc");

    fs::write(&record, r#"{"version": 2}"#).unwrap();
    assert_refused(desk.store.find("one", None, Llama), "newer Carrel");
    assert_refused(desk.import(&path, None), "newer Carrel");
    fs::write(&record, "{").unwrap();
    assert_refused(desk.store.find("one", None, Llama), "record.json can't be read");
    assert_eq!(desk.extras(Llama), [("one".into(), None)]);
    desk.store.remove("one").unwrap();
}

#[test]
fn only_a_file_that_has_changed_is_hashed_again() {
    let desk = Desk::new();
    let model = desk.import(&desk.gguf("one.gguf", "llama"), None).unwrap();
    let hashed_bytes = || {
        let mut bytes = 0;
        let mut count = |now: crate::Progress| {
            bytes = now.done;
            ControlFlow::Continue(())
        };
        desk.store.verify_changed(&model, &mut count).map(|()| bytes)
    };
    assert_eq!(hashed_bytes().unwrap(), 0);

    let (mut bytes, modified) =
        (fs::read(&model.path).unwrap(), fs::metadata(&model.path).unwrap().modified());
    let rewrite = |bytes: &[u8]| {
        // Longer than a tick of the file system's clock.
        std::thread::sleep(std::time::Duration::from_millis(20));
        fs::write(&model.path, bytes).unwrap();
        File::options()
            .write(true)
            .open(&model.path)
            .unwrap()
            .set_modified(*modified.as_ref().unwrap())
            .unwrap();
    };
    rewrite(&bytes);
    assert_eq!([hashed_bytes().unwrap(), hashed_bytes().unwrap()], [bytes.len() as u64, 0]);
    *bytes.last_mut().unwrap() ^= 1;
    rewrite(&bytes);
    for _ in 0..2 {
        assert_refused(hashed_bytes(), "SHA-256 has changed");
    }
}

#[cfg(unix)]
#[test]
fn a_linked_model_is_not_copied_and_its_removal_leaves_the_file() {
    let desk = Desk::new();
    let path = desk.gguf("sha256-0123", "llama");
    let model = desk.store.link(&path, Some("theirs"), Llama, &mut go_on).unwrap();
    assert_eq!(fs::read_link(&model.path).unwrap(), path.canonicalize().unwrap());
    desk.store.verify("theirs", &mut go_on).unwrap();
    desk.store.remove("theirs").unwrap();

    desk.store.link(&path, Some("theirs"), Llama, &mut go_on).unwrap();
    fs::remove_file(path).unwrap();
    assert_refused(desk.store.find("theirs", None, Llama), "the file is missing");
}

#[test]
fn a_download_paused_in_another_precision_is_listed_and_can_be_removed() {
    let desk = Desk::new();
    let (id, store) = ("smollm2-135m-q8", &desk.store);
    let listed = || store.list(Llama).unwrap().into_iter().find(|it| it.id == id);
    assert_eq!((listed(), store.find(id, None, Llama).unwrap()), (None, None));

    let download = desk.home.path().join(format!("models/.work/{id}/llama/{}", "a".repeat(40)));
    fs::create_dir_all(&download).unwrap();
    fs::write(download.join("model.safetensors"), [0; 9000]).unwrap();
    let paused = listed().unwrap();
    assert_eq!((&*paused.name, paused.downloaded_bytes), ("SmolLM2 135M in 8 bits", 9000));

    store.remove(id).unwrap();
    assert_eq!(listed(), None);
}
