//! The real workers are confined. The worker crate tests what confinement allows.

use std::path::Path;

use carrel_engine::{Encoder, Texts};

use crate::support::{CARREL, models};

#[tokio::test]
async fn a_worker_reads_only_the_model_that_it_was_given() {
    let model = models().join(".search/e5-small-v2/llama");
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
