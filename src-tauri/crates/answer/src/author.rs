//! Who writes: a model on this computer, the user's own server, or a script in a test.

use async_trait::async_trait;
use carrel_error::Result;
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use crate::answer::Stats;

/// It serves one task. Its first call may take long, to wait for a model or to load one.
#[async_trait]
pub trait Author: Send {
    async fn traits(&mut self) -> Result<Traits>;

    /// How many tokens the whole prompt takes.
    async fn measure(&mut self, prompt: &Prompt) -> Result<usize>;

    /// How many tokens each text takes inside a turn.
    async fn count(&mut self, texts: Vec<String>) -> Result<Vec<usize>>;

    /// How many tokens of the prompt's system turn would have to be read before writing.
    async fn unread(&mut self, prompt: &Prompt) -> Result<usize>;

    /// Sends what it writes to `heard`, as it comes.
    async fn write(
        &mut self,
        writing: Writing<'_>,
        heard: UnboundedSender<Heard>,
    ) -> Result<Written>;

    /// Picks one of the options as its whole reply, with no thinking. It reads the prompt once, and
    /// tells `heard` how far it is. A Stop is an error, since there is no part of a choice to keep.
    async fn choose(
        &mut self,
        choosing: Choosing<'_>,
        heard: UnboundedSender<Heard>,
    ) -> Result<Chosen>;

    /// Called between the sections of a long task, where another model may take over. The next
    /// section takes about so many tokens.
    async fn between_sections(&mut self, _tokens: usize) -> Result<()> {
        Ok(())
    }

    /// The last call, if any follows the writing. It may get ready in the background.
    fn prepare_for(&mut self, _sequel: Sequel) {}

    /// Of all that it has written.
    fn stats(&self) -> Option<Stats>;
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Traits {
    /// In tokens.
    pub context: usize,
    /// Tokens a second.
    pub reading_speed: f64,
    pub writing_speed: f64,
    /// Billions of parameters, if that is known.
    pub size: Option<f64>,
    /// The user's limit on the tokens that are written.
    pub max_tokens: Option<usize>,
    pub can_think: bool,
    /// What tells apart the model that was chosen, and the one that writes now.
    pub chosen: String,
    pub writing: String,
    /// The name of the one that writes now, if it is not the chosen one.
    pub stand_in: Option<String>,
    /// The host that it sends text to.
    pub server: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Turn {
    pub role: Role,
    pub content: String,
}

impl Turn {
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self { role, content: content.into() }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Prompt {
    pub turns: Vec<Turn>,
    pub thinking: bool,
}

impl Prompt {
    pub fn without_thinking(turns: Vec<Turn>) -> Self {
        Self { turns, thinking: false }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Writing<'a> {
    pub prompt: &'a Prompt,
    pub max_tokens: usize,
    /// Holds for the answer, and not for thinking. Only an answer that is [`Finish::Done`] is whole.
    pub grammar: Option<&'a Grammar>,
    pub stop: &'a CancellationToken,
}

/// The form of an answer. The author isn't shown it, so the prompt must ask for the same.
///
/// A server may ignore it. That is an error, unless it still writes JSON where a schema was given:
/// whoever reads the JSON must check its fields. Few servers take a regex or Lark.
#[derive(Debug, Clone, PartialEq)]
pub enum Grammar {
    /// JSON that meets this schema.
    Schema(serde_json::Value),
    /// Any JSON object.
    Object,
    /// Text that matches as a whole.
    Regex(String),
    /// In llguidance's variant.
    Lark(String),
}

#[derive(Debug, Clone, Copy)]
pub struct Choosing<'a> {
    /// The author isn't shown the options, so these must name them.
    pub turns: &'a [Turn],
    /// At least one, and none empty. Each token lowers an option's score, so keep them alike in length.
    pub options: &'a [String],
    pub stop: &'a CancellationToken,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Chosen {
    pub index: usize,
    /// Each option's probability among them all, uncalibrated. A server may give none.
    pub shares: Option<Vec<f64>>,
    /// What to tell the user, if not all of the prompt was read.
    pub shortfall: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Heard {
    /// This share of the prompt has been read. One comes before the first word.
    Reading(f64),
    Thinking(String),
    Text(String),
    /// The text so far was thinking: the model closed a tag that it never opened.
    TextWasThinking,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Written {
    pub finish: Finish,
    /// What to tell the user, if not all of the prompt was read.
    pub shortfall: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    Done,
    /// It reached `max_tokens`, or the end of the context.
    Length,
    Stopped,
}

/// What the next prompt will probably start with.
#[derive(Debug, Clone, PartialEq)]
pub struct Sequel {
    /// Up to the reply, which is its last turn.
    pub prompt: Prompt,
    /// The ids of the documents in the system turn, which other chats share.
    pub shared: Vec<String>,

    /// False after a Stop or a failure, when the user wants the machine to rest.
    pub may_read: bool,
}
