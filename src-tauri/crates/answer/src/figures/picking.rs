//! Settles the operation and the operands: by the question's words if they leave no choice, and else
//! by the model.

use carrel_error::Result;
use serde::Deserialize;
use serde_json::json;

use super::{
    asked::Asked,
    working::{Operand, Working},
};
use crate::{
    arithmetic::Operation,
    english::{Terms, terms},
    prompts,
    writer::Writer,
};

const MOST_OPERANDS: usize = 12;

#[derive(Debug)]
pub(super) enum Options {
    Settled(Working),
    Open {
        operations: Vec<Operation>,
        figures: Vec<Operand>,
        /// What the question may say besides the operands' names.
        context: Terms,
    },
}

#[derive(Debug, Deserialize)]
struct Picked {
    operands: Vec<String>,
    /// "none" fails to parse, and so gives no working.
    operation: Operation,
}

pub(super) async fn pick(
    writer: &mut Writer<'_>,
    asked: &Asked<'_>,
    options: Options,
) -> Result<Option<Working>> {
    let (operations, figures, mut known) = match options {
        Options::Settled(working) => return Ok(Some(working)),
        Options::Open { operations, figures, context } => (operations, figures, context),
    };
    let lines = Vec::from_iter(figures.iter().map(Operand::line));
    let names = operations.iter().map(|it| json!(it)).chain([json!("none")]);
    let most =
        if operations.iter().any(|it| it.takes(3)) { MOST_OPERANDS.min(lines.len()) } else { 2 };
    let schema = json!({
        "type": "object",
        "properties": {
            "operands": {"type": "array", "items": {"enum": lines}, "minItems": 2, "maxItems": most},
            "operation": {"enum": Vec::from_iter(names)},
        },
        "required": ["operands", "operation"],
        "additionalProperties": false,
    });
    let meanings = Vec::from_iter(operations.iter().map(|&it| prompts::meaning(it)));
    let picked: Option<Picked> =
        writer.fill(prompts::calculation(asked.text, &lines, &meanings), schema).await?;
    let Some(Picked { operands: named, operation }) = picked else { return Ok(None) };

    let mut operands = Vec::new();
    for figure in named.iter().filter_map(|name| figures.iter().find(|it| it.line() == *name)) {
        if !operands.contains(figure) {
            operands.push(figure.clone());
        }
    }
    let wanted = terms(asked.text);
    let is_named = |it: &Operand| !terms(&it.line()).is_disjoint(&wanted);
    known.extend(operands.iter().flat_map(|it| terms(&it.line())));
    let is_sure = asked.unexplained(&known).is_empty() && operands.iter().all(is_named);
    let is_allowed = operations.contains(&operation) && operation.takes(operands.len());
    Ok(is_allowed.then_some(Working { operation: Some(operation), operands, is_sure }))
}
