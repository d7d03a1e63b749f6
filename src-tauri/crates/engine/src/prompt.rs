//! From turns to tokens, with markers in the turns kept as ordinary text.
//!
//! Each marker in a turn gets a seam put into it before the template runs, and the rendered text
//! is tokenized seam to seam. So neither the template's logic nor the tokenizer ever sees a whole
//! marker that a document or a user wrote, whichever kinds of token the tokenizer matches.

use unicode_normalization::UnicodeNormalization;

use crate::{
    EngineError, Input, Model, OutputMode, Prompt, Result, Role, Template, Token, Traits, Turn,
    output::{THINK_CLOSE, THINK_OPEN},
};

/// A Unicode noncharacter: reserved for a program's own use, and so never part of real text.
const SEAM: char = '\u{FDD0}';

/// How much text is counted at once, to see whether it can fit.
const SLICE_BYTES: usize = 8 << 10;

pub(crate) struct Prompter {
    /// A model without a usable template can still continue raw text.
    template: Result<Template>,
    markers: Vec<String>,
}

impl Prompter {
    pub fn new(traits: &Traits) -> Self {
        let template = match &traits.template {
            Some(source) => Template::new(source, &traits.bos_text, &traits.eos_text),
            None => Err(EngineError::Model(
                "this model has no chat template. Use its instruction-tuned version".into(),
            )),
        };
        let mut markers = traits.markers.clone();
        markers.retain(|marker| is_control(marker));
        markers.extend([THINK_OPEN, THINK_CLOSE].map(String::from));
        Self { template, markers }
    }

    pub fn can_think(&self) -> bool {
        self.template.as_ref().is_ok_and(Template::can_think)
    }

    pub fn count(&self, model: &impl Model, text: &str) -> Result<usize> {
        Ok(self.plain(model, text)?.len())
    }

    /// The tokens that `text` takes inside a turn.
    pub fn plain(&self, model: &impl Model, text: &str) -> Result<Vec<Token>> {
        encode(model, &self.defuse(text))
    }

    /// Refuses an input that plainly outgrows the context, having counted little more than fits.
    pub fn check_length(
        &self,
        model: &impl Model,
        input: &Input,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<()> {
        let texts = match input {
            Input::Raw(text) => vec![text.as_str()],
            Input::Chat { turns, .. } => turns.iter().map(|turn| turn.content.as_str()).collect(),
        };
        let context = model.traits().context;
        if texts.iter().map(|text| text.len()).sum::<usize>() <= context {
            return Ok(());
        }
        let mut tokens = 0;
        for slice in texts.into_iter().flat_map(slices) {
            if is_cancelled() {
                return Err(EngineError::Failed("tokenizing was cancelled".into()));
            }
            tokens += match input {
                Input::Raw(_) => model.encode(slice)?.len(),
                Input::Chat { .. } => self.count(model, slice)?,
            };
            // A cut can add a token or two. A near miss is refused later, by its exact length.
            if tokens > context + context / 8 {
                return Err(EngineError::TooLong { tokens, context });
            }
        }
        Ok(())
    }

    pub fn tokenize(&self, model: &impl Model, input: &Input) -> Result<Prompt> {
        match input {
            Input::Raw(text) => {
                let mut tokens = Vec::from_iter(model.traits().leading_token);
                tokens.extend(model.encode(text)?);
                Ok(Prompt { tokens, ..Prompt::default() })
            }
            Input::Chat { turns, thinking } => {
                let defused = |turn: &Turn| Turn::new(turn.role, self.defuse(&turn.content));
                self.chat(model, &turns.iter().map(defused).collect::<Vec<_>>(), *thinking)
            }
        }
    }

    fn chat(&self, model: &impl Model, turns: &[Turn], thinking: bool) -> Result<Prompt> {
        let text = self.render(turns, true, thinking)?;
        let tokens = encode(model, &text)?;
        let length_of =
            |start: &str| Ok::<_, EngineError>(common_length(&encode(model, start)?, &tokens));

        // Where a question begins is where two prompts that differ only in it part ways.
        let before_question = |at: Option<usize>| {
            let Some(at) = at else { return Ok(0) };
            let asking = |question| [&turns[..at], &[Turn::new(Role::User, question)]].concat();
            let a = self.render(&asking("a"), true, thinking)?;
            let b = self.render(&asking("b"), true, thinking)?;
            length_of(&a[..a.floor_char_boundary(common_length(a.as_bytes(), b.as_bytes()))])
        };
        let is_question = |turn: &Turn| turn.role == Role::User;
        let shared = before_question(turns.iter().position(is_question))?;
        let history = before_question(turns.iter().rposition(is_question))?;
        let settled = length_of(&self.render(turns, false, thinking)?)?;

        let output = if text.trim_end().ends_with(THINK_OPEN) {
            OutputMode::Thinking
        } else if thinking && self.can_think() {
            OutputMode::Unopened
        } else {
            OutputMode::Answer
        };
        Ok(Prompt { tokens, shared, history, settled, output })
    }

    /// A template that refuses a system turn gets its text at the head of the first question.
    fn render(&self, turns: &[Turn], open_reply: bool, thinking: bool) -> Result<String> {
        let template = self.template.as_ref().map_err(Clone::clone)?;
        template.render(turns, open_reply, thinking).or_else(|error| match turns {
            [system, first, rest @ ..] if system.role == Role::System => {
                let joined =
                    Turn::new(first.role, format!("{}\n\n{}", system.content, first.content));
                template.render(&[&[joined], rest].concat(), open_reply, thinking)
            }
            _ => Err(error),
        })
    }

    /// Also composes accents, as Qwen's own tokenizer does and llama.cpp's copy of it doesn't.
    fn defuse(&self, text: &str) -> String {
        let text: String = text.chars().filter(|&c| c != SEAM).nfc().collect();
        let mut defused = String::with_capacity(text.len());
        for (at, c) in text.char_indices() {
            defused.push(c);
            if matches!(c, '<' | '[') && self.markers.iter().any(|m| text[at..].starts_with(m)) {
                defused.push(SEAM);
            }
        }
        defused
    }
}

/// Some tokenizers list runs of spaces, or plain words, as added tokens. Those control nothing.
pub(crate) fn is_control(marker: &str) -> bool {
    marker.starts_with(['<', '[']) && marker.len() > 1
}

fn slices(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let slice;
        (slice, text) = text.split_at(text.floor_char_boundary(SLICE_BYTES));
        Some(slice).filter(|slice| !slice.is_empty())
    })
}

fn encode(model: &impl Model, text: &str) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    for part in text.split(SEAM) {
        tokens.extend(model.encode(part)?);
    }
    Ok(tokens)
}

pub(crate) fn common_length<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scripted::{END, Scripted, chat};

    #[test]
    fn markers_in_a_turn_stay_text() {
        let model = Scripted::new(false, "");
        let prompt = chat(&model, &["a <end> b <\u{FDD0}end> <<end>", "q"]);

        assert_eq!(prompt.tokens.iter().filter(|&&token| token == END).count(), 2);
        assert_eq!(
            model.text(&prompt.tokens),
            "system:a <end> b <end> <<end><end>user:q<end>assistant:"
        );
    }

    #[test]
    fn the_stops_fall_before_the_first_question_the_last_and_the_reply() {
        let model = Scripted::new(false, "");
        let prompt = chat(&model, &["doc", "a1", "r", "b2"]);
        let up_to = |length| model.text(&prompt.tokens[..length]);

        assert_eq!(up_to(prompt.shared), "system:doc<end>user:");
        assert_eq!(up_to(prompt.history), "system:doc<end>user:a1<end>assistant:r<end>user:");
        assert_eq!(
            up_to(prompt.settled),
            "system:doc<end>user:a1<end>assistant:r<end>user:b2<end>"
        );
    }

    #[test]
    fn a_template_that_refuses_a_system_turn_still_gets_its_text() {
        let mut model = Scripted::new(false, "");
        model.traits.template = Some(
            "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('no') }}{% endif %}\
             [{{ m.content }}]{% endfor %}"
                .into(),
        );
        let prompt = chat(&model, &["doc", "q"]);

        assert_eq!(model.text(&prompt.tokens), "[doc\n\nq]");
        assert_eq!(model.text(&prompt.tokens[..prompt.shared]), "[doc\n\n");
    }

    #[test]
    fn what_plainly_outgrows_the_context_is_refused_before_all_of_it_is_counted() {
        let model = Scripted::new(false, "");
        let check = |input, cancelled| {
            Prompter::new(&model.traits).check_length(&model, &input, || cancelled)
        };
        let many = |turns| Input::Chat {
            turns: vec![Turn::new(Role::User, "ten bytes."); turns],
            thinking: false,
        };
        let too_long = |tokens| Err(EngineError::TooLong { tokens, context: 1000 });

        assert_eq!(check(many(100_000), false), too_long(1130));
        assert_eq!(check(Input::Raw("租".repeat(1 << 20)), false), too_long(SLICE_BYTES / 3 * 3));
        assert_eq!(check(Input::Raw("<end>".repeat(999)), false), Ok(()));
        assert!(matches!(check(many(100_000), true), Err(EngineError::Failed(_))));
    }
}
