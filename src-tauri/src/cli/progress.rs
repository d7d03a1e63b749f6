//! Shows a job's updates: a bar on a terminal, an occasional line elsewhere, and streamed text.

use std::{
    io::{self, IsTerminal},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use carrel_core::{Job, Update};
use indicatif::{ProgressBar, ProgressStyle};

use super::{terminal, wording};

const STEPS: u64 = 1000;
const LINE_EVERY: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Display(Arc<Mutex<State>>);

/// Which of a job's text is printed as it comes.
#[derive(Clone, Copy)]
pub enum Stream {
    Nothing,
    Text,
    /// A sentence at a time, with its pages.
    Sentences {
        name_files: bool,
    },
}

struct State {
    bar: Option<ProgressBar>,
    stream: Stream,
    /// Whether streamed text has left the cursor inside a line, which a bar would wipe.
    mid_line: bool,
    last_line: Instant,
}

impl Display {
    pub fn new() -> Self {
        let state = State {
            bar: None,
            stream: Stream::Nothing,
            mid_line: false,
            last_line: Instant::now(),
        };
        Self(Arc::new(Mutex::new(state)))
    }

    pub fn job(&self) -> Job {
        let display = self.clone();
        Job::new(move |update| display.state().show(update))
    }

    pub fn stream(&self, stream: Stream) {
        self.state().stream = stream;
    }

    /// Takes the bar away, and ends a line of streamed text.
    pub fn clear(&self) {
        let mut state = self.state();
        let end_of_line = if state.mid_line { "\n" } else { "" };
        state.write(end_of_line);
    }

    pub fn note(&self, line: &str) {
        self.clear();
        terminal::note(line);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn show(&mut self, update: Update) {
        match (update, self.stream) {
            (Update::Progress { label, fraction, seconds_left }, _) => {
                let left = seconds_left.filter(|&seconds| seconds > 0).map(wording::time_left);
                self.progress(label + &left.unwrap_or_default(), fraction);
            }
            (Update::Thinking { .. }, _) => self.progress("Thinking".into(), None),
            (Update::Notice { text }, _) => {
                self.write("");
                terminal::note(&text);
            }
            (Update::Section { title, text }, Stream::Sentences { .. })
                if io::stderr().is_terminal() =>
            {
                self.write("");
                terminal::note(&format!("{title}: {text}\n"));
            }
            (Update::Text { text }, Stream::Text) => self.write(&text),
            (
                Update::Sentence { text, citations, verdict, doubts },
                Stream::Sentences { name_files },
            ) => {
                self.write(&wording::cited(&text, &citations, verdict, &doubts, name_files));
            }
            _ => {}
        }
    }

    fn progress(&mut self, label: String, fraction: Option<f64>) {
        if !io::stderr().is_terminal() {
            if self.last_line.elapsed() > LINE_EVERY && !self.mid_line {
                self.last_line = Instant::now();
                terminal::note(&label);
            }
        } else if !(self.mid_line && io::stdout().is_terminal()) {
            let template = if fraction.is_some() {
                "{bar:24.cyan/dim} {wide_msg}"
            } else {
                "{spinner:.cyan} {wide_msg}"
            };
            let style = ProgressStyle::with_template(template).expect("the templates are valid");
            let bar = self.bar.get_or_insert_with(|| ProgressBar::new(STEPS));
            bar.set_style(style.progress_chars("━╸─"));
            bar.set_position((fraction.unwrap_or(0.0) * STEPS as f64) as u64);
            bar.set_message(label);
            bar.enable_steady_tick(Duration::from_millis(120));
        }
    }

    fn write(&mut self, text: &str) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        if !text.is_empty() {
            // The command's last print reports an output that can't be written.
            terminal::out(&terminal::printable(text)).ok();
            self.mid_line = !text.ends_with('\n');
        }
    }
}
