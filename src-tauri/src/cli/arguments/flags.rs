//! The flags of the commands that run a model.

use std::path::PathBuf;

use carrel_core::{ChatSetup, Checking, EngineKind, Options, Server};
use clap::{Args, builder::RangedU64ValueParser};

use super::values::{Read, positive, size, temperature};

#[derive(Debug, Args)]
pub struct Ask {
    pub question: String,
    /// A document to ask about; may be repeated
    #[arg(long = "doc", value_name = "FILE")]
    pub documents: Vec<PathBuf>,
    /// Ask about whatever this collection holds; the chat remembers this
    #[arg(long, value_name = "NAME", conflicts_with = "documents")]
    pub collection: Option<String>,
    /// Go on with this chat
    #[arg(long, value_name = "ID")]
    pub chat: Option<String>,
    /// How much of the documents the model reads
    #[arg(long, value_enum, default_value_t = Read::Auto)]
    pub read: Read,
    /// Let the model think before it answers, if it can; the chat remembers this
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub think: Option<bool>,
    /// Ask the model even if the question names something that the documents don't
    #[arg(long)]
    pub anyway: bool,
    /// Print the documents' text that the model was given
    #[arg(long)]
    pub show_given: bool,
    /// Store nothing: neither the chat nor its documents
    #[arg(long, conflicts_with_all = ["chat", "collection", "server"])]
    pub temporary: bool,
    #[command(flatten)]
    pub setup: SetupFlags,
    #[command(flatten)]
    pub model: ModelFlags,
}

/// The chat or the table remembers these.
#[derive(Debug, Args)]
#[command(next_help_heading = "Who answers, and how")]
pub struct SetupFlags {
    /// Given to the model with each question
    #[arg(long, value_name = "TEXT")]
    instructions: Option<String>,
    /// Send the text to your own OpenAI-compatible server, such as http://box:8080/v1
    #[arg(long, value_name = "URL", conflicts_with = "model")]
    pub server: Option<String>,
    /// The model to ask that server for
    #[arg(long, value_name = "NAME", requires = "server")]
    server_model: Option<String>,
    /// The length of that server's context, in tokens
    #[arg(long, value_name = "N", requires = "server", default_value_t = 8192)]
    server_context: usize,
}

impl SetupFlags {
    /// The key to keep for the server that the flags name.
    pub fn key(&self) -> Option<String> {
        std::env::var("CARREL_SERVER_KEY").ok().filter(|_| self.server.is_some())
    }

    /// Changes what the flags name, and leaves the rest.
    pub fn over(self, old: ChatSetup) -> ChatSetup {
        let (model, context) = (self.server_model.unwrap_or_default(), self.server_context);
        ChatSetup {
            instructions: self.instructions.unwrap_or(old.instructions),
            server: self.server.map(|url| Server { url, model, context }).or(old.server),
            model: old.model,
        }
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Model")]
pub struct ModelFlags {
    /// A catalog id, a GGUF file or a model folder
    #[arg(long)]
    model: Option<String>,
    /// mlx or llama [default: mlx on Apple Silicon, else llama]
    #[arg(long)]
    engine: Option<EngineKind>,
    /// 0 is greedy, with no penalties [default: the model's own]
    #[arg(long, value_parser = temperature)]
    temperature: Option<f32>,
    /// The most tokens to write
    #[arg(long, value_name = "N", value_parser = positive())]
    max_tokens: Option<usize>,
    /// Don't speed up quotes by drafting them from the document
    #[arg(long)]
    no_draft: bool,
    /// Don't check at its first load that the model writes sense
    #[arg(long)]
    no_check: bool,
    /// The most memory for all of the command's processes, such as 512M or 4G
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory_budget: Option<u64>,
    /// The context's length in tokens [default: the longest that fits]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(512..))]
    context: Option<usize>,
}

impl From<ModelFlags> for Options {
    fn from(flags: ModelFlags) -> Self {
        let ModelFlags {
            model,
            engine,
            temperature,
            max_tokens,
            no_draft,
            no_check,
            memory_budget,
            context,
        } = flags;
        Self {
            model,
            fetch_model: true,
            engine,
            temperature,
            max_tokens,
            no_draft,
            memory_budget,
            context,
            checking: if no_check { Checking::Never } else { Checking::First },
            ..Self::default()
        }
    }
}
