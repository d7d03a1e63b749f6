//! What a released version stored opens whole. Each folder of `tests/vaults` was made by one.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::Value;

use crate::support::{Desk, Running, assert_holds, succeeds, wait_until};

struct Released {
    folder: PathBuf,
    expected: Value,
}

impl Released {
    fn all() -> Vec<Self> {
        let kept = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/vaults")).unwrap();
        let read = |folder: &Path| fs::read(folder.join("expected.json")).unwrap();
        let folders = kept.flatten().map(|it| it.path()).filter(|it| it.is_dir());
        let all = Vec::from_iter(folders.map(|folder| Self {
            expected: serde_json::from_slice(&read(&folder)).unwrap(),
            folder,
        }));
        assert!(!all.is_empty());
        all
    }

    fn copied(&self) -> Desk {
        let desk = Desk::new();
        fs::create_dir(desk.home()).unwrap();
        for name in ["keys", "vault.db"] {
            fs::copy(self.folder.join(name), desk.home().join(name)).unwrap();
        }
        desk
    }

    fn command(&self, desk: &Desk, arguments: &[&str]) -> Command {
        let mut command = desk.command(&[arguments, &["--json"]].concat());
        command.env("CARREL_PASSPHRASE", self.expected["recovery_code"].as_str().unwrap());
        command
    }

    #[track_caller]
    fn assert_whole(&self, desk: &Desk) {
        for case in self.expected["commands"].as_array().unwrap() {
            let arguments = case["arguments"].as_array().unwrap().iter().flat_map(Value::as_str);
            let arguments = Vec::from_iter(arguments);
            let given = succeeds(&mut self.command(desk, &arguments));
            assert_holds(&serde_json::from_str(&given).unwrap(), &case["gives"]);
        }
    }
}

#[test]
fn the_vault_and_the_backup_of_each_earlier_version_open_whole() {
    for released in Released::all() {
        let restored = Desk::new();
        restored.json(&["vault", "restore", released.folder.join("backup").to_str().unwrap()]);
        for desk in [released.copied(), restored] {
            released.assert_whole(&desk);
            assert_eq!(desk.json(&["vault", "check"])["sound"], true);
        }
    }
}

#[test]
fn a_kill_in_the_middle_of_the_migration_loses_nothing() {
    let mut random = fastrand::Rng::with_seed(12);
    for released in Released::all() {
        for _ in 0..6 {
            let desk = released.copied();
            let mut command = released.command(&desk, &["docs", "list"]);
            let mut running = Running(command.stdout(Stdio::null()).spawn().unwrap());
            // The log is made just before the migration begins.
            let log = desk.home().join("vault.db-wal");
            wait_until(|| log.exists() || running.0.try_wait().unwrap().is_some());
            thread::sleep(Duration::from_micros(random.u64(..10_000)));
            drop(running);
            released.assert_whole(&desk);
        }
    }
}
