//! One fuzzer for all readers. `scripts/fuzz` sets its environment:
//!
//! | Variable | Meaning |
//! |---|---|
//! | `FUZZ_PARSER` | the extension that each input is read under |
//! | `FUZZ_SEED_INTO` | don't fuzz: turn the files that are the arguments into inputs in this folder |
//! | `FUZZ_SAVE_AS` | write each input here, as the file that the reader is given |

mod container;

use std::{
    env, fs, panic,
    path::Path,
    process,
    sync::LazyLock,
    time::{Duration, Instant},
};

/// A longer input is slow to read, and its mutations mostly miss.
const LONGEST_SEED: usize = 200_000;
/// The mutations of an input that runs into a limit do so too, and would take all of the time.
const SLOWEST_KEPT: Duration = Duration::from_millis(500);

static FILE_NAME: LazyLock<String> =
    LazyLock::new(|| format!("a.{}", env::var("FUZZ_PARSER").expect("FUZZ_PARSER is set")));

/// Tells whether the input is quick enough to mutate further.
pub fn read(input: &[u8]) -> bool {
    let file = container::wrap(input);
    if let Some(path) = env::var_os("FUZZ_SAVE_AS") {
        fs::write(path, &file).expect("the file can be saved");
    }
    let start = Instant::now();
    // An error is a right answer. Only a panic, a hang or a flood of memory is a finding.
    drop(carrel_documents::extract_unguarded(file, &FILE_NAME));
    start.elapsed() < SLOWEST_KEPT
}

pub fn set_up() {
    seed_if_asked();
    // The readers catch the panics of some libraries. One that nothing catches still ends the run.
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| match panic.location() {
        Some(place) if place.file().contains("/registry/") => eprintln!("a library {panic}"),
        _ => abort(panic),
    }));
}

fn seed_if_asked() {
    let Some(folder) = env::var_os("FUZZ_SEED_INTO") else { return };
    for path in env::args_os().skip(1) {
        let input = container::unwrap(fs::read(&path).expect("the seed can be read"));
        if let Some(name) = Path::new(&path).file_name().filter(|_| input.len() <= LONGEST_SEED) {
            fs::write(Path::new(&folder).join(name), input).expect("the input can be written");
        }
    }
    process::exit(0);
}
