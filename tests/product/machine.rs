//! Fitting the machine: the governor under recorded sensors, the budget, and other programs' models.

use std::{
    fs,
    path::Path,
    sync::{Arc, Mutex},
};

use carrel_core::{
    Carrel, Job, Message, MessageState, Options, Reading, SummaryLength, SummaryPlan, Update,
};

use crate::{
    replies::{chat_about, long_report},
    support::{Desk, MODEL, assert_mentions, engine_workers_of, quick},
};

/// The test model in 16 bits, for which the one in 4 can stand in.
const LARGER: &str = "smollm2-135m-f16";

pub fn record(sensors: &Path, file: &str, reading: &str) {
    let path = sensors.join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(sensors.join("next"), reading).and(fs::rename(sensors.join("next"), path)).unwrap();
}

/// Runs `work` under the governor, and gives its reply with each notice.
async fn governed(
    carrel: &Carrel,
    react: impl Fn(&Update) + Send + Sync + 'static,
    work: impl AsyncFnOnce(Job) -> Message,
) -> (Message, String) {
    let notices = Arc::new(Mutex::new(String::new()));
    let heard = Arc::clone(&notices);
    let job = Job::new(move |update| {
        react(&update);
        if let Update::Notice { text } = update {
            *heard.lock().unwrap() += &format!("{text}\n");
        }
    });
    let reply = tokio::select! { biased; never = carrel.runtime.govern(None) => match never {}, reply = work(job) => reply };
    (reply, notices.lock().unwrap().clone())
}

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
async fn as_the_machine_heats_and_cools_a_summary_slows_falls_back_pauses_resumes_and_completes() {
    let desk = Desk::new();
    let (carrel, sensors) = (desk.core().await, desk.path("sensors"));
    record(&sensors, "sys/class/hwmon/hwmon0/name", "coretemp");
    record(&sensors, "sys/class/hwmon/hwmon0/temp1_crit", "105000");
    let heat = move |celsius: u32| {
        record(&sensors, "sys/class/hwmon/hwmon0/temp1_input", &format!("{celsius}000"))
    };
    heat(85);
    let steps = [("is warm", 97), ("smaller model", 104), ("paused", 45)];
    let next = Mutex::new(0);
    let react = move |update: &Update| {
        let mut next = next.lock().unwrap();
        if let (Update::Notice { text }, Some((sign, celsius))) = (update, steps.get(*next))
            && text.contains(sign)
        {
            heat(*celsius);
            *next += 1;
        }
    };
    let chat = chat_about(&carrel, &desk.file("report.txt", long_report(10))).await;
    let options = Options {
        model: Some(LARGER.into()),
        context: Some(2048),
        max_tokens: Some(600),
        ..quick()
    };
    let plan = SummaryPlan { length: SummaryLength::Sections, ..SummaryPlan::default() };
    let (summary, notices) = governed(&carrel, react, async |job| {
        carrel.replies.summarize(&chat, plan, &options, &job).await.unwrap()
    })
    .await;

    let at = |sign| notices.find(sign).unwrap_or_else(|| panic!("no {sign} in {notices}"));
    assert!(["is warm", "smaller model", "paused", "usual speed"].map(at).is_sorted(), "{notices}");
    assert_eq!(
        (summary.details.state, summary.details.coverage[0].read.len()),
        (MessageState::Done, 10)
    );
    let stand_ins = &summary.details.stand_ins;
    assert!((1..summary.text.matches("#### ").count()).contains(&stand_ins.len()), "{stand_ins:?}");
    assert!(stand_ins.iter().all(|it| it.model == MODEL));
}

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
async fn under_memory_pressure_the_model_is_unloaded_and_the_answer_then_goes_on() {
    let desk = Desk::new();
    let (carrel, sensors) = (desk.core().await, desk.path("sensors"));
    let free = move |percent: u32| {
        record(
            &sensors,
            "proc/meminfo",
            &format!("MemTotal: 100000 kB\nMemAvailable: {percent}000 kB"),
        )
    };
    free(50);
    // In Quiet, so that the reply outlasts the governor's two seconds of doubt.
    carrel
        .runtime
        .set_preferences(carrel_core::Preferences {
            speed: carrel_core::Speed::Quiet,
            ..carrel.runtime.home.preferences()
        })
        .unwrap();
    let workers = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&workers);
    let react = move |update: &Update| match update {
        Update::Text { .. } if seen.lock().unwrap().is_empty() => {
            seen.lock().unwrap().extend(engine_workers_of(std::process::id()));
            free(1);
        }
        Update::Notice { text } if text.contains("unloaded") => free(50),
        _ => {}
    };
    let chat = carrel.chats.create(&[]).unwrap().id;
    let options = Options { max_tokens: Some(600), no_draft: true, ..quick() };
    let question = "Write a very long story about a lighthouse keeper, in twenty chapters.";
    let (reply, notices) = governed(&carrel, react, async |job| {
        carrel.replies.ask(&chat, question, Reading::Auto, &options, &job).await.unwrap()
    })
    .await;

    assert_mentions(&notices, "unloaded the model");
    assert!(matches!(reply.details.state, MessageState::Done | MessageState::Cut), "{reply:?}");
    let (before, after) = (workers.lock().unwrap().clone(), engine_workers_of(std::process::id()));
    assert!(after.len() == 1 && before != after);
}

#[test]
fn a_budget_shortens_the_context_and_then_refuses_with_the_numbers() {
    let desk = Desk::new();
    let fit = |budget| {
        desk.json(&[
            "models",
            "fit",
            "--model",
            MODEL,
            "--engine",
            "llama",
            "--memory-budget",
            budget,
        ])
    };
    let (roomy, tight) = (fit("2G"), fit("250M"));
    assert!(tight["fits"] == true && tight["total_bytes"].as_u64() <= Some(250_000_000), "{tight}");
    assert!(tight["context"].as_u64() < roomy["context"].as_u64());

    for model in [LARGER, "smollm2-1.7b"] {
        let error = desk.error(&[
            "complete",
            "Hello",
            "--model",
            model,
            "--engine",
            "llama",
            "--memory-budget",
            "300M",
        ]);
        for part in ["for its weights", "the budget is 300 MB", "smollm2-135m, which would fit"] {
            assert_mentions(&error, part);
        }
    }
    assert!(!desk.home().join("connections.log").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_estimate_is_within_15_percent_of_the_real_peak() {
    let report =
        Desk::new().json(&["bench", "--model", LARGER, "--engine", "llama", "--contexts", "512"]);
    let ratio = report["estimate"]["total_bytes"].as_f64().unwrap()
        / report["peak_memory_bytes"].as_f64().unwrap();
    assert!((0.85..1.15).contains(&ratio), "{report}");
}

#[cfg(unix)]
#[test]
fn a_model_in_another_programs_cache_runs_where_it_lies() {
    let desk = Desk::new();
    let installed = desk.json(&["models", "pull", MODEL, "--engine", "llama"]);
    let repository = desk.path("user/.cache/huggingface/hub/models--someone--tiny");
    for folder in ["blobs", "snapshots/abc"] {
        fs::create_dir_all(repository.join(folder)).unwrap();
    }
    fs::copy(installed["path"].as_str().unwrap(), repository.join("blobs/1")).unwrap();
    std::os::unix::fs::symlink("../../blobs/1", repository.join("snapshots/abc/tiny.gguf"))
        .unwrap();
    let run = |arguments: &[&str]| {
        let mut command = desk.command(arguments);
        crate::support::succeeds(
            command
                .env("CARREL_MODELS", desk.path("models"))
                .env_remove("HF_HOME")
                .env_remove("HF_HUB_CACHE"),
        )
    };
    assert_mentions(&run(&["models", "found"]), "Hugging Face");
    run(&["models", "link", "tiny"]);
    assert_mentions(
        &run(&[
            "complete",
            "One, two, three,",
            "--model",
            "tiny",
            "--temperature",
            "0",
            "--max-tokens",
            "2",
        ]),
        "four",
    );
    run(&["models", "remove", "tiny"]);
    assert!(repository.join("blobs/1").exists());
}
