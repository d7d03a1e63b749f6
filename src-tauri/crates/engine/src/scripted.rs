//! A model for unit tests: a token is a byte, the reply is fixed, and a breach of the contract panics.

use std::{
    io::{Read, Write},
    ops::Range,
    time::Duration,
};

use crate::{
    Event, Finish, Input, Load, Mask, Model, Processors, Prompt, Result, Role, Sampling, Token,
    Traits, Turn, generate::Listener, prompt::Prompter,
};

pub const END: Token = 0;

pub struct Scripted {
    pub traits: Traits,
    pub held: Vec<Token>,
    /// How often it has been run to write.
    pub steps: usize,
    /// How many tokens it has been given to read.
    pub evaluated: usize,
    reply: String,
    /// What it writes in place of the rest, once its thinking is closed.
    answer: String,
    /// Whether a reply has begun since the last `append`.
    begun: bool,
}

impl Scripted {
    pub fn new(recurrent: bool, reply: &str) -> Self {
        let template = "{% for m in messages %}{{ m.role }}:{{ m.content }}<end>{% endfor %}\
                        {% if add_generation_prompt %}assistant:{% endif %}";
        let traits = Traits {
            context: 1000,
            batch: 8,
            vocabulary: 256,
            recurrent,
            template: Some(template.into()),
            stop_tokens: vec![END],
            markers: vec!["<end>".into()],
            ..Traits::default()
        };
        Self {
            traits,
            held: Vec::new(),
            reply: reply.into(),
            answer: String::new(),
            begun: false,
            steps: 0,
            evaluated: 0,
        }
    }

    pub fn thinking(recurrent: bool, thought: &str, answer: &str) -> Self {
        Self { answer: answer.into(), ..Self::new(recurrent, thought) }
    }

    /// Goes by the state alone, as a real model does.
    fn following(&self) -> Token {
        let held = self.text(&self.held);
        let (_, written) = held.rsplit_once("assistant:").unwrap();
        let next = match written.split_once("</think>\n\n") {
            Some((_, answered)) => self.answer.as_bytes().get(answered.len()),
            None => self.reply.as_bytes().get(written.len()),
        };
        next.map_or(END, |&byte| byte.into())
    }

    pub fn text(&self, tokens: &[Token]) -> String {
        String::from_utf8(tokens.iter().flat_map(|&token| self.piece(token)).collect()).unwrap()
    }
}

/// Keeps the events, and stops the work once there are so many.
#[derive(Default)]
pub struct Heard {
    pub events: Vec<Event>,
    pub cancel_after: Option<usize>,
    pub pause_after: Option<usize>,
}

impl Listener for Heard {
    fn event(&mut self, event: Event) {
        self.events.push(event);
    }

    fn rest(&mut self, _: Duration) -> Option<Finish> {
        let is_due = |after: Option<usize>| after.is_some_and(|count| self.events.len() >= count);
        let paused = is_due(self.pause_after).then_some(Finish::Paused);
        is_due(self.cancel_after).then_some(Finish::Cancelled).or(paused)
    }
}

/// The prompt for a system turn, then the user and the assistant by turns.
pub fn chat(model: &Scripted, texts: &[&str]) -> Prompt {
    let roles = [Role::System].into_iter().chain([Role::User, Role::Assistant].into_iter().cycle());
    let turns = roles.zip(texts).map(|(role, &text)| Turn::new(role, text)).collect();
    Prompter::new(&model.traits).tokenize(model, &Input::Chat { turns, thinking: false }).unwrap()
}

impl Model for Scripted {
    type Checkpoint = usize;

    fn probe(_: usize, _: bool) -> Result<Processors> {
        Ok(Processors { cpu: None, gpu: None })
    }

    fn load(_: &Load) -> Result<Self> {
        Ok(Self::new(false, ""))
    }

    fn traits(&self) -> &Traits {
        &self.traits
    }

    fn encode(&self, text: &str) -> Result<Vec<Token>> {
        Ok(text.replace("<end>", "\0").bytes().map(Token::from).collect())
    }

    fn piece(&self, token: Token) -> Vec<u8> {
        if token == END { b"<end>".to_vec() } else { vec![token as u8] }
    }

    fn append(&mut self, tokens: &[Token]) -> Result<()> {
        assert!((1..=self.traits.batch).contains(&tokens.len()));
        self.held.extend(tokens);
        self.evaluated += tokens.len();
        self.begun = false;
        Ok(())
    }

    fn begin(&mut self, _: &Sampling) -> Result<()> {
        self.begun = true;
        Ok(())
    }

    /// Where its script is not allowed, it writes the first token that is.
    fn next(&mut self, allowed: Option<&Mask>) -> Result<Token> {
        assert!(self.begun);
        let mut token = self.following();
        if let Some(mask) = allowed.filter(|mask| mask.tokens().all(|it| it != token)) {
            token = mask.tokens().next().unwrap();
        }
        self.steps += 1;
        self.held.push(token);
        assert!(self.held.len() <= self.traits.context);
        Ok(token)
    }

    fn next_with_draft(&mut self, draft: &[Token], allowed: &[Mask]) -> Result<Vec<Token>> {
        assert!(!draft.iter().any(|it| self.traits.stop_tokens.contains(it)));
        assert!([0, draft.len() + 1].contains(&allowed.len()));
        let mut written = vec![self.next(allowed.first())?];
        while draft.starts_with(&written) {
            written.push(self.next(allowed.get(written.len()))?);
            self.steps -= 1;
        }
        Ok(written)
    }

    fn score(&mut self, tokens: &[Token], targets: &[Token]) -> Result<Vec<f32>> {
        self.append(tokens)?;
        self.score_next(targets)
    }

    fn score_next(&mut self, candidates: &[Token]) -> Result<Vec<f32>> {
        Ok(candidates.iter().map(|&token| -(token as f32).ln()).collect())
    }

    fn checkpoint(&mut self) -> Result<usize> {
        Ok(self.held.len())
    }

    fn restore(&mut self, length: usize, checkpoint: Option<&usize>) -> Result<()> {
        assert!(!self.traits.recurrent || length == 0 || checkpoint == Some(&length));
        self.held.truncate(length);
        Ok(())
    }

    fn export(
        &mut self,
        range: Range<usize>,
        at: Option<&usize>,
        out: &mut dyn Write,
    ) -> Result<()> {
        assert!(!self.traits.recurrent || at == Some(&range.end));
        Ok(out.write_all(&self.held[range].iter().map(|&token| token as u8).collect::<Vec<_>>())?)
    }

    fn import(&mut self, range: Range<usize>, input: &mut dyn Read) -> Result<()> {
        assert_eq!(self.held.len(), range.start);
        let mut bytes = vec![0; range.len()];
        input.read_exact(&mut bytes)?;
        self.held.extend(bytes.into_iter().map(Token::from));
        Ok(())
    }
}
