//! Between an answer's terms and an engine's. Neither crate knows the other.

use carrel_answer::{Finish, Grammar, Heard, Prompt, Role};
use carrel_engine::{self as engine, Event, Input};
use tokio::sync::mpsc::UnboundedSender;

pub(super) fn turns(prompt: &Prompt) -> Vec<engine::Turn> {
    let role = |role| match role {
        Role::System => engine::Role::System,
        Role::User => engine::Role::User,
        Role::Assistant => engine::Role::Assistant,
    };
    prompt.turns.iter().map(|turn| engine::Turn::new(role(turn.role), &turn.content)).collect()
}

pub(super) fn input(prompt: &Prompt) -> Input {
    Input::Chat { turns: turns(prompt), thinking: prompt.thinking }
}

pub(super) fn grammar(grammar: &Grammar) -> engine::Grammar {
    match grammar.clone() {
        Grammar::Schema(schema) => engine::Grammar::Schema(schema),
        Grammar::Object => engine::Grammar::Object,
        Grammar::Regex(text) => engine::Grammar::Regex(text),
        Grammar::Lark(text) => engine::Grammar::Lark(text),
    }
}

pub(super) fn events_to(heard: UnboundedSender<Heard>) -> impl FnMut(Event) {
    move |event| {
        let event = match event {
            Event::Reading { done, total } if done == total => Heard::Reading(1.0),
            Event::Reading { done, total } => Heard::Reading(done as f64 / total as f64),
            Event::Thinking(text) => Heard::Thinking(text),
            Event::Text(text) => Heard::Text(text),
            Event::TextWasThinking => Heard::TextWasThinking,
            Event::Speed(_) | Event::Rounding { .. } => return,
        };
        heard.send(event).ok();
    }
}

pub(super) fn finish(finish: engine::Finish) -> Finish {
    match finish {
        engine::Finish::Done => Finish::Done,
        engine::Finish::Length => Finish::Length,
        engine::Finish::Cancelled | engine::Finish::Paused => Finish::Stopped,
    }
}
