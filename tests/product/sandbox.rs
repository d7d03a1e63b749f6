//! The real workers are confined. The worker crate tests what confinement allows.

use std::path::Path;

use carrel_encoders::{Encoder, Texts};

use crate::support::{CARREL, EMBEDDER, models};

#[tokio::test]
async fn a_worker_reads_only_the_model_that_it_was_given() {
    let model = models().join(".search").join(EMBEDDER).join("llama");
    for (given, reads) in
        [(vec![model.clone()], true), (Vec::new(), !carrel_worker::is_sandbox_whole())]
    {
        let mut worker = Encoder::start(Path::new(CARREL).parent().unwrap(), given, 1).unwrap();
        let encoded = worker.encode(&model, vec![Texts::One("rent".into())]).await;
        assert_eq!(encoded.is_ok(), reads, "{encoded:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn each_kind_of_worker_is_confined_before_its_first_request() {
    use std::{
        fs,
        process::{Command, Stdio},
        thread,
        time::Duration,
    };

    for name in ["documents", "llama", "mlx", "search"] {
        let worker = crate::support::Running(
            Command::new(format!("{CARREL}-{name}")).stdin(Stdio::piped()).spawn().unwrap(),
        );
        let is_confined = || {
            let status =
                |process: &str| fs::read_to_string(format!("/proc/{process}/status")).unwrap();
            let filters = |process: &str| {
                status(process)
                    .lines()
                    .find(|it| it.starts_with("Seccomp_filters"))
                    .map(String::from)
            };
            thread::sleep(Duration::from_millis(50));
            filters(&worker.0.id().to_string()) != filters("self")
        };
        assert!((0..600).any(|_| is_confined()), "{name}");
    }
}

/// Linux shows a process's root to the user's other programs only while the process is dumpable.
#[cfg(target_os = "linux")]
#[test]
fn neither_the_app_nor_any_worker_is_dumpable() {
    use std::{
        fs,
        os::unix::fs::MetadataExt,
        process::{Command, Stdio},
        thread,
        time::Duration,
    };

    use crate::support::{Desk, MODEL, Running};

    let desk = Desk::new();
    // Root sees everything, until it gives up its capabilities.
    let as_a_user = |program: &str| -> Command {
        let is_root = fs::metadata(desk.path("user")).unwrap().uid() == 0;
        let mut command = desk.isolated("setpriv");
        command.args(is_root.then_some("--bounding-set=-all")).arg(program);
        command.stdin(Stdio::piped()).stdout(Stdio::null());
        command
    };
    let comes_to_be = |dumpable: bool, command: &mut Command| {
        let mut process = Running(command.spawn().unwrap());
        let folder = format!("/proc/{}", process.0.id());
        let is_so = || {
            thread::sleep(Duration::from_millis(50));
            fs::read_to_string(format!("{folder}/comm")).unwrap() != "setpriv\n"
                && as_a_user("readlink").arg(format!("{folder}/root")).status().unwrap().success()
                    == dumpable
        };
        (0..600).any(|_| is_so()) && process.0.try_wait().unwrap().is_none()
    };

    assert!(comes_to_be(true, &mut as_a_user("cat")));
    assert!(comes_to_be(false, as_a_user(CARREL).args(["serve", "--port", "0", "--model", MODEL])));
    for name in ["documents", "llama", "mlx", "search"] {
        assert!(comes_to_be(false, &mut as_a_user(&format!("{CARREL}-{name}"))), "{name}");
    }
}
