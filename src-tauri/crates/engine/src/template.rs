//! A model's Jinja chat template, rendered with the settings that Hugging Face's library uses.

use minijinja::{
    Environment, Error, ErrorKind, Value, context, syntax::SyntaxConfig, value::Serde,
};

use crate::{EngineError, Result, Turn};

const NAME: &str = "chat";
/// A template comes with a downloaded file, so it may not run for ever.
const FUEL: u64 = 200_000_000;

#[derive(Debug)]
pub struct Template {
    environment: Environment<'static>,
    can_think: bool,
}

impl Template {
    pub fn new(source: &str, bos_token: &str, eos_token: &str) -> Result<Self> {
        let mut environment = Environment::new();
        let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
        environment.set_syntax(syntax.map_err(failed)?);
        environment.set_fuel(Some(FUEL));
        environment
            .set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.add_function(
            "raise_exception",
            |message: String| -> std::result::Result<Value, Error> {
                Err(Error::new(ErrorKind::InvalidOperation, message))
            },
        );
        // Today's date in a prompt would make each snapshot useless overnight.
        environment.add_function("strftime_now", |_format: String| "");
        environment.add_global("bos_token", bos_token.to_owned());
        environment.add_global("eos_token", eos_token.to_owned());
        environment.add_template_owned(NAME, without_training_tags(source)).map_err(failed)?;
        Ok(Self { environment, can_think: source.contains("enable_thinking") })
    }

    pub fn can_think(&self) -> bool {
        self.can_think
    }

    /// With `open_reply`, ends with the header after which the assistant writes.
    pub fn render(&self, turns: &[Turn], open_reply: bool, thinking: bool) -> Result<String> {
        let variables = context! {
            messages => Value::from(Serde(turns)),
            add_generation_prompt => open_reply,
            enable_thinking => thinking,
        };
        self.environment.get_template(NAME).and_then(|chat| chat.render(variables)).map_err(failed)
    }
}

/// `{% generation %}` marks the assistant's text for training, and renders as its body.
fn without_training_tags(source: &str) -> String {
    let mut source = source.to_owned();
    for open in ["{% ", "{%- "] {
        for (tag, plain) in [("generation ", "if true "), ("endgeneration ", "endif ")] {
            source = source.replace(&format!("{open}{tag}"), &format!("{open}{plain}"));
        }
    }
    source
}

fn failed(error: Error) -> EngineError {
    EngineError::Template(error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Role;

    fn render(source: &str) -> Result<String> {
        Template::new(source, "<s>", "</s>")?.render(&[Turn::new(Role::User, " hi ")], true, false)
    }

    #[test]
    fn blocks_are_trimmed_and_python_methods_work() {
        let source = "{{ bos_token }}\n  {% for m in messages %}\n{{ m.content.strip().upper() }}\n  {% endfor %}\n";
        assert_eq!(render(source).unwrap(), "<s>\nHI\n");
    }

    #[test]
    fn training_tags_render_as_their_body() {
        assert_eq!(render("a{% generation %}b{%- endgeneration %}").unwrap(), "ab");
    }

    #[test]
    fn a_templates_own_refusal_is_passed_on() {
        let error = render("{{ raise_exception('No user query found') }}").unwrap_err();
        assert!(error.to_string().contains("No user query found"), "{error}");
    }
}
