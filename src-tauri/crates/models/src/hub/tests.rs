use std::{fs, ops::ControlFlow, sync::Barrier, thread, time::Duration};

use serde_json::json;
use tempfile::TempDir;

use crate::{
    Engine, Hub, Installed, ModelError, OnProgress, Precision, Progress, Stage, Store,
    catalog::{RemoteFile, Source},
    disk,
    fixture::{FakeHub, REPOSITORY, Tiny, Trouble, Trouble::*, assert_refused, go_on},
};

struct Pull {
    home: TempDir,
    store: Store,
    server: FakeHub,
    hub: Hub,
}

impl Pull {
    fn new(troubles: &[Trouble]) -> Self {
        Self::of(&Tiny::new("llama"), troubles)
    }

    fn of(model: &Tiny, troubles: &[Trouble]) -> Self {
        let (home, server) = (TempDir::new().unwrap(), FakeHub::new(model.contents(), troubles));
        let hub = Hub::at(&server.endpoint, Some("secret".into()));
        let hub = Hub { pause: Duration::from_millis(1), ..hub };
        Self { store: Store::new(home.path().into()), home, server, hub }
    }

    fn run(&self) -> Result<Installed, ModelError> {
        self.watch(&mut go_on)
    }

    fn watch(&self, on: OnProgress) -> Result<Installed, ModelError> {
        self.store.install(REPOSITORY, Engine::Llama, &self.hub, on)
    }

    /// Stops once the server has stalled after 9000 bytes of the weights.
    fn stop_in_stall(&self) {
        self.server.state().troubles.push_back(StallAfter(9000));
        let left = self.server.state().files["model.safetensors"].len() as u64 - 9000;
        let result = self.watch(&mut |now: Progress| match now.total - now.done {
            rest if rest > 0 && rest < left + 1000 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
        assert!(matches!(result, Err(ModelError::Stopped)), "{result:?}");
    }

    fn found(&self) -> Option<Installed> {
        self.store.find(REPOSITORY, None, Engine::Llama).unwrap()
    }

    /// Pulls, and checks the result against an undisturbed pull, and the ranges that it asked for.
    #[track_caller]
    fn check(&self, offsets: &[usize]) {
        assert_eq!(self.run().unwrap().fingerprint, Self::new(&[]).run().unwrap().fingerprint);
        assert_eq!(self.server.offsets(), offsets);
    }
}

#[test]
fn a_repository_is_downloaded_and_converted_once_and_its_source_deleted() {
    let pull = Pull::new(&[]);
    pull.server.state().files.insert("modeling.py".into(), b"import os".into());
    assert_eq!(pull.found(), None);
    let mut seen: Vec<Progress> = Vec::new();
    let model = pull.watch(&mut |now| {
        seen.push(now);
        go_on(now)
    });
    let model = model.unwrap();

    let stages: Vec<_> = seen.chunk_by(|a, b| a.stage == b.stage).collect();
    let names: Vec<_> = stages.iter().map(|stage| stage[0].stage).collect();
    assert_eq!(names, [Stage::Downloading, Stage::Converting]);
    for stage in stages {
        assert!(stage.is_sorted_by_key(|now| now.done));
        assert!(stage.last().is_some_and(|last| last.done == last.total && last.total > 0));
    }
    assert_eq!(pull.found().as_ref(), Some(&model));
    assert_eq!(pull.run().unwrap(), model);
    assert_eq!(pull.server.offsets(), [0]);
    assert!(!pull.server.state().requests.iter().any(|request| request.path.ends_with(".py")));
    assert!(disk::names(&pull.home.path().join(".work")).unwrap().is_empty());
    assert_eq!(
        disk::names(model.path.parent().unwrap()).unwrap(),
        ["model.gguf", "record.json", "verified.json"]
    );
    assert_eq!(pull.store.list(Engine::Llama).unwrap().last().unwrap().id, REPOSITORY);
}

#[test]
fn drops_are_resumed_for_as_long_as_they_make_progress() {
    let offsets: Vec<_> = (0..=9).map(|count| count * 1000).collect();
    Pull::new(&vec![DropAfter(1000); 9]).check(&offsets);
}

#[test]
fn a_silent_connection_is_given_up_and_resumed() {
    let mut pull = Pull::new(&[StallAfter(5000)]);
    pull.hub.stall = Duration::from_secs(2);
    pull.check(&[0, 5000]);
}

#[test]
fn a_range_that_is_ignored_or_misserved_starts_the_file_again() {
    Pull::new(&[DropAfter(5000), IgnoreRange]).check(&[0, 5000]);
    Pull::new(&[DropAfter(5000), WrongRange]).check(&[0, 5000, 0]);
    Pull::new(&[DropAfter(5000), Status(416)]).check(&[0, 5000, 0]);
}

#[test]
fn a_busy_hub_is_tried_again_but_not_for_ever() {
    Pull::new(&[Status(429), Status(503)]).check(&[0, 0, 0]);
    assert_refused(Pull::new(&vec![Status(503); 5]).run(), "HTTP 503");
    assert_refused(Pull::new(&vec![DropAfter(0); 5]).run(), "Couldn't download");
}

#[test]
fn a_wait_that_the_hub_asks_for_is_shown_and_the_download_then_goes_on() {
    let pull = Pull::new(&[DropAfter(5000), Limit("Retry-After: 1")]);
    let mut stages = Vec::new();
    let mut note = |now: Progress| {
        stages.push(now.stage);
        go_on(now)
    };
    pull.watch(&mut note).unwrap();
    stages.dedup();
    assert_eq!(stages, [Stage::Downloading, Stage::Waiting, Stage::Downloading, Stage::Converting]);
    assert_eq!(pull.server.offsets(), [0, 5000, 5000]);
}

#[test]
fn nothing_is_asked_during_a_wait_and_stop_ends_it() {
    let pull = Pull::new(&[Limit(r#"RateLimit: "resolvers";r=0;t=290"#)]);
    let mut waits = Vec::new();
    let result = pull.watch(&mut |now| {
        waits.extend((now.stage == Stage::Waiting).then_some(now.total));
        if waits.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert!(matches!(result, Err(ModelError::Stopped)), "{result:?}");
    assert_eq!((waits, pull.server.offsets()), (vec![290; 3], vec![0]));
}

#[test]
fn a_wait_of_hours_or_a_wait_without_end_says_when_to_come_back() {
    let pull = Pull::new(&[DropAfter(5000), Limit("Retry-After: 10000")]);
    assert_refused(pull.run(), "Try again in 3 hours");
    pull.check(&[0, 5000, 5000]);
    assert_refused(Pull::new(&vec![Limit("Retry-After: 0"); 5]).run(), "Try again in a minute");
}

#[test]
fn a_refusal_costs_a_paused_download_nothing() {
    let pull = Pull::new(&[]);
    pull.stop_in_stall();
    pull.server.state().troubles.push_back(Status(403));
    assert_refused(pull.run(), "HTTP 403");
    pull.check(&[0, 9000, 9000]);
}

#[test]
fn a_stopped_pull_installs_nothing_and_the_next_one_resumes() {
    let pull = Pull::new(&[]);
    pull.stop_in_stall();
    assert_eq!(pull.found(), None);
    pull.check(&[0, 9000]);
}

#[test]
fn stop_works_while_the_server_is_silent() {
    let pull = Pull::new(&[StallAfter(0)]);
    let result = pull.watch(&mut |_| match pull.server.offsets().len() {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    assert!(matches!(result, Err(ModelError::Stopped)));
    assert_eq!(pull.server.offsets(), [0]);
}

#[test]
fn a_stopped_conversion_keeps_its_download() {
    let pull = Pull::new(&[]);
    let result = pull.watch(&mut |now| match now.stage {
        Stage::Converting if now.done > 0 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    assert!(matches!(result, Err(ModelError::Stopped)));
    assert_eq!(pull.found(), None);
    pull.check(&[0]);
}

#[test]
fn a_partial_file_that_went_bad_is_fetched_again() {
    let pull = Pull::new(&[]);
    pull.stop_in_stall();
    let partial = format!(".work/owner--tiny/llama/{}/model.safetensors", "a".repeat(40));
    fs::write(pull.home.path().join(partial), [0; 9000]).unwrap();
    pull.check(&[0, 9000, 0]);
}

#[test]
fn a_new_revision_is_not_joined_to_part_of_an_old_one() {
    let pull = Pull::new(&[]);
    pull.stop_in_stall();
    pull.server.state().revision = "b".repeat(40);
    pull.check(&[0, 0]);
}

#[test]
fn removing_a_model_drops_its_unfinished_download() {
    let pull = Pull::new(&[]);
    pull.stop_in_stall();
    pull.store.remove(REPOSITORY).unwrap();
    pull.check(&[0, 0]);
}

#[test]
fn altered_bytes_are_refused_and_not_kept() {
    let pull = Pull::new(&[FlipByte]);
    assert_refused(pull.run(), "model.safetensors with the wrong SHA-256");
    assert_eq!(pull.found(), None);
    pull.check(&[0, 0]);
}

#[test]
fn a_login_page_is_refused_and_costs_no_progress() {
    let pull = Pull::new(&[DropAfter(5000), LoginPage]);
    assert_refused(pull.run(), "wrong size");
    pull.check(&[0, 5000, 5000]);
}

#[test]
fn a_refusal_is_its_own_error_and_is_not_tried_again() {
    for status in [401, 403, 404] {
        let pull = Pull::new(&[Status(status)]);
        assert!(
            matches!(pull.run(), Err(ModelError::Refused { status: got, .. }) if got == status)
        );
        assert_eq!(pull.server.offsets(), [0]);
    }
    let pull = Pull::new(&[]);
    let result = pull.store.install("qwen3.5-4b", Engine::Llama, &pull.hub, &mut go_on);
    assert!(matches!(result, Err(ModelError::Refused { status: 404, .. })));
}

#[test]
fn the_token_follows_a_redirect_within_the_hub_but_not_to_another_host() {
    let storage = FakeHub::new(Tiny::new("llama").contents(), &[DropAfter(5000)]);
    let away = Redirect(storage.endpoint.replace("127.0.0.1", "localhost"));
    let pull = Pull::new(&[Redirect(String::new()), away.clone(), away]);
    pull.check(&[0, 0, 5000]);

    assert_eq!(storage.offsets(), [0, 5000]);
    assert!(storage.state().requests.iter().all(|request| request.token.is_none()));
    assert!(pull.server.state().requests.iter().all(|it| it.token.as_deref() == Some("secret")));
    assert!(!format!("{:?}", pull.hub).contains("secret"));
}

#[test]
fn a_repository_that_the_engine_cannot_use_is_refused_before_its_weights() {
    for (key, value, words) in [
        ("model_type", json!("qwen4"), "\"qwen4\""),
        ("model_type", json!("qwen3_next"), "\"qwen3_next\" to GGUF"),
        ("quantization", json!({ "bits": 4 }), "only on the mlx engine"),
        ("quantization_config", json!({ "quant_method": "awq" }), "\"awq\""),
    ] {
        let mut model = Tiny::new("llama");
        model.file("config.json")[key] = value;
        let pull = Pull::of(&model, &[]);
        assert_refused(pull.run(), words);
        assert!(pull.server.offsets().is_empty());
    }
}

#[test]
fn a_quantized_mlx_repository_is_installed_as_it_is() {
    let mut model = Tiny { shards: 2, ..Tiny::new("qwen3") };
    model.file("config.json")["quantization"] = json!({ "bits": 4, "group_size": 64 });
    let pull = Pull::of(&model, &[]);
    let installed = pull.store.install(REPOSITORY, Engine::Mlx, &pull.hub, &mut go_on).unwrap();
    for (name, bytes) in model.contents() {
        assert_eq!(fs::read(installed.path.join(name)).unwrap(), bytes);
    }
    pull.store.verify(REPOSITORY, &mut go_on).unwrap();
}

#[test]
fn a_catalog_file_is_held_to_its_pins_or_else_to_the_hubs_hash() {
    let (_home, model) = Tiny::new("llama").import(Engine::Llama, Precision::Q4).unwrap();
    let content = fs::read(&model.path).unwrap();
    let length = content.len() as u64;
    let pull = |bytes, sha256: Option<&str>, troubles: &[Trouble]| {
        let pull = Pull::new(troubles);
        pull.server.state().files.insert("Tiny.gguf".into(), content.clone());
        let source = Source {
            repository: REPOSITORY.into(),
            revision: Some("a".repeat(40)),
            files: vec![RemoteFile {
                name: "Tiny.gguf".into(),
                bytes,
                sha256: sha256.map(Into::into),
            }],
            about_bytes: None,
        };
        let result = pull.store.pull("tiny", &source, Engine::Llama, &pull.hub, &mut go_on);
        result.map(|installed| installed.fingerprint)
    };
    let sum = model.fingerprint.as_str();
    assert_eq!(pull(length, Some(sum), &[]).unwrap(), sum);
    assert_eq!(pull(length, None, &[]).unwrap(), sum);
    assert_refused(pull(length, Some(&"0".repeat(64)), &[]), "wrong SHA-256");
    assert_refused(pull(length, None, &[FlipByte]), "wrong SHA-256");
    assert_refused(pull(length - 1, Some(sum), &[]), "wrong size");
    assert_refused(pull(1 << 60, Some(sum), &[]), "disk space");
}

#[test]
fn installs_that_race_download_once() {
    let (pull, start) = (Pull::new(&[]), Barrier::new(4));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                start.wait();
                assert_eq!(Some(pull.run().unwrap()), pull.found());
            });
        }
    });
    assert_eq!(pull.server.offsets(), [0]);
}

#[test]
fn pulling_again_replaces_a_model_that_was_cut_short() {
    let pull = Pull::new(&[]);
    let model = pull.run().unwrap();
    fs::write(&model.path, "GGUF").unwrap();
    assert_refused(pull.store.find(REPOSITORY, None, Engine::Llama), "it has 4 bytes");
    pull.check(&[0, 0]);
}

#[test]
fn an_update_downloads_no_weights_that_it_has() {
    let pull = Pull::new(&[]);
    let update = |engine, revision: &str| {
        pull.server.state().revision = revision.repeat(40);
        pull.server.state().requests.clear();
        let model = pull.store.update(REPOSITORY, engine, &pull.hub, &mut go_on).unwrap().unwrap();
        pull.store.verify(REPOSITORY, &mut go_on).unwrap();
        (model, pull.server.offsets().len())
    };
    let change = |file: &str| pull.server.state().files.get_mut(file).unwrap().push(b' ');

    // A converted model is kept if none of its sources has changed, and else made again.
    let first = pull.run().unwrap();
    assert_eq!(update(Engine::Llama, "b"), (first, 0));
    change("config.json");
    assert_eq!(update(Engine::Llama, "c").1, 1);

    let (_home, ready_made) = Tiny::new("llama").import(Engine::Mlx, Precision::Q4).unwrap();
    let names = disk::names(&ready_made.path).unwrap().into_iter().filter(|it| it != "record.json");
    pull.server.state().files =
        names.map(|name| (name.clone(), fs::read(ready_made.path.join(name)).unwrap())).collect();
    pull.store.install(REPOSITORY, Engine::Mlx, &pull.hub, &mut go_on).unwrap();
    change("config.json");
    let (model, downloads) = update(Engine::Mlx, "d");
    assert_eq!(
        (fs::read(model.path.join("config.json")).unwrap().last(), downloads),
        (Some(&b' '), 0)
    );
}

#[test]
fn an_update_keeps_the_earlier_revision_and_a_failed_one_changes_nothing() {
    let pull = Pull::new(&[]);
    let first = pull.run().unwrap();
    let update = || pull.store.update(REPOSITORY, Engine::Llama, &pull.hub, &mut go_on);
    let roll_back = || pull.store.roll_back(REPOSITORY, Engine::Llama, &mut go_on);
    assert_eq!(update().unwrap(), None);
    assert_refused(roll_back(), "No other revision");

    pull.server.state().revision = "b".repeat(40);
    pull.server.state().files = Tiny::new("qwen2").contents();
    pull.server.state().troubles.push_back(FlipByte);
    assert_refused(update(), "wrong SHA-256");
    assert_eq!(pull.found().as_ref(), Some(&first));

    let second = update().unwrap().unwrap();
    assert_ne!(second.fingerprint, first.fingerprint);
    assert_eq!(roll_back().unwrap(), first);
    pull.store.verify(REPOSITORY, &mut go_on).unwrap();
    let downloads = pull.server.offsets();
    assert_eq!((update().unwrap(), pull.server.offsets()), (Some(second), downloads));

    pull.store.remove_earlier(REPOSITORY, Engine::Llama, &mut go_on).unwrap();
    assert_refused(roll_back(), "No other revision");
}

#[test]
fn a_download_can_be_quantized_to_a_chosen_precision() {
    let pull = Pull::new(&[]);
    let finer = pull
        .store
        .install_as(REPOSITORY, Engine::Llama, Precision::Q8, &pull.hub, &mut go_on)
        .unwrap();
    assert!(
        finer.id.ends_with("-q8")
            && disk::length(&finer.path) > disk::length(&pull.run().unwrap().path)
    );
}
