//! A model for unit tests: a token is a byte, the reply is fixed, and a breach of the contract panics.

use std::{
    io::{Read, Write},
    ops::Range,
};

use crate::{
    Input, Load, Model, Prompt, Result, Role, Sampling, Token, Traits, Turn, prompt::Prompter,
};

pub const END: Token = 0;

pub struct Scripted {
    pub traits: Traits,
    pub held: Vec<Token>,
    /// How often it has been run to write.
    pub steps: usize,
    reply: Vec<Token>,
    written: usize,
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
            reply: reply.bytes().map(Token::from).collect(),
            written: 0,
            steps: 0,
        }
    }

    pub fn text(&self, tokens: &[Token]) -> String {
        String::from_utf8(tokens.iter().flat_map(|&token| self.piece(token)).collect()).unwrap()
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
    const CHECKS_DRAFTS: bool = true;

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
        Ok(())
    }

    fn begin(&mut self, _: &Sampling) -> Result<()> {
        self.written = 0;
        Ok(())
    }

    fn next(&mut self) -> Result<Token> {
        let token = self.reply.get(self.written).copied().unwrap_or(END);
        self.written += 1;
        self.steps += 1;
        self.held.push(token);
        assert!(self.held.len() <= self.traits.context);
        Ok(token)
    }

    fn next_with_draft(&mut self, draft: &[Token]) -> Result<Vec<Token>> {
        assert!(!self.traits.recurrent && !draft.contains(&END));
        let mut written = vec![self.next()?];
        while draft.starts_with(&written) {
            written.push(self.next()?);
            self.steps -= 1;
        }
        Ok(written)
    }

    fn score(&mut self, tokens: &[Token], targets: &[Token]) -> Result<Vec<f32>> {
        self.append(tokens)?;
        Ok(targets.iter().map(|&target| -(target as f32).ln()).collect())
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
