//! All of the words that Carrel says to a model.
//!
//! A prompt runs fixed text, documents, then what belongs to one chat, so that all chats about a
//! document start with the same tokens.

use std::fmt::Write;

use carrel_text::{Citation, Doubt, Excerpt, Language};

use crate::{
    arithmetic::Operation,
    author::{Role, Turn},
    plan::{SummaryLength, SummaryPlan},
};

const PLAIN_CHAT: &str = "You are a helpful assistant. Answer clearly and concisely.";

const READER: &str = "You help the user understand their documents. Use only what the documents say, and keep \
their names, numbers and dates exact. If the documents do not hold the answer, say so.";

const SUMMARIZER: &str = "You write accurate summaries. Use only what the text says, and keep its names and numbers exact.";

pub(crate) fn plain_chat(instructions: &str) -> Turn {
    Turn::new(Role::System, if instructions.is_empty() { PLAIN_CHAT } else { instructions })
}

/// In a chat about documents, the user's instructions end each question: the system turn is shared
/// with other chats, and a small model heeds best what it read last.
pub(crate) fn instructed(question: Turn, instructions: &str) -> Turn {
    Turn::new(question.role, format!("{}\n\n{instructions}", question.content).trim_end())
}

/// The system turn of a chat about documents. It holds them, if they are read whole.
pub(crate) fn reader(whole: &[Excerpt]) -> Turn {
    Turn::new(Role::System, format!("{READER}\n\n{}", quoted(whole, true)).trim_end())
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Manner<'a> {
    /// The name of an only file tells nothing apart, and gets taken for an answer.
    pub names_files: bool,
    /// For the cell of a table.
    pub is_terse: bool,
    /// The documents'.
    pub languages: &'a [Language],
}

pub(crate) fn question(passages: &[Excerpt], question: &str, manner: Manner) -> Turn {
    let lead = match passages {
        [] => String::new(),
        _ => format!("{}Question: ", quoted(passages, manner.names_files)),
    };
    // Code finds the quotes. Asked for one, a small model makes it up or copies out the page.
    let request = match (manner.is_terse, passages) {
        (true, _) => "\n\nAnswer in one short sentence.",
        (false, []) => "",
        (false, _) => "\n\nAnswer from the text, as briefly as the question allows.",
    };
    // Left to itself, a model answers in the language of the text or of the request.
    let is_mixed = |own: &Language| {
        manner.languages.iter().any(|it| !(it.is_english() && own.is_english()))
            && !Language::is_any_named_in(question)
    };
    let language = Language::shown_by(question, manner.languages).filter(is_mixed);
    let gap = if request.is_empty() { "\n\n" } else { " " };
    let language = language.map(|it| format!("{gap}Answer in {}.", it.name())).unwrap_or_default();
    Turn::new(Role::User, format!("{lead}{question}{request}{language}"))
}

/// The same turn, with these sentences once more before its question. `None` if it has no passages.
pub(crate) fn pointing_at(sentences: &[String], turn: Turn, question: &str) -> Option<Turn> {
    let (passages, rest) =
        turn.content.split_at(turn.content.rfind(&format!("Question: {question}"))?);
    let list = String::from_iter(sentences.iter().map(|it| format!("- {it}\n")));
    Some(Turn::new(turn.role, format!("{passages}Closest to the question:\n{list}\n{rest}")))
}

/// Follows an answer that was broken off.
pub(crate) fn going_on() -> Turn {
    Turn::new(
        Role::User,
        "Go on from where you stopped, in the same language. Do not repeat anything.",
    )
}

/// Asks for other words to search by.
pub(crate) fn rewording(question: &str, language: Language) -> Vec<Turn> {
    let request = format!(
        "Question: {question}\n\nWrite the heading or the few terms, in {}, that a document would use where it answers this. Use other words than the question does, on one line.",
        language.name()
    );
    vec![Turn::new(Role::System, "You help to search documents."), Turn::new(Role::User, request)]
}

/// Follows an answer that these quotes contradict.
pub(crate) fn correction(quotes: &[&Citation], doubts: &[Doubt], question: &str) -> Turn {
    let plain = quotes.iter().filter(|it| it.blocks.is_empty());
    let says = String::from_iter(plain.map(|it| format!(" The text says: \"{}\"", it.quote)));
    let faults = String::from_iter(doubts.iter().map(|it| format!(" Note that {it}.")));
    let request =
        format!("That is not right.{says}{faults}\n\nAnswer again, in one sentence: {question}");
    Turn::new(Role::User, request)
}

const REVIEWER: &str = "Answer the question from the text alone.";
pub(crate) const YES_OR_NO: &str = "Answer Yes only if the text says so. Answer Yes or No.";
pub(crate) const NOT_STATED: &str = "Not stated";
pub(crate) const NAME: &str = "Answer with the name alone, or with: Not stated";
pub(crate) const NAMES: &str = "Answer with the names alone, or with: Not stated";

pub(crate) const STATEMENT: &str =
    "Answer in one short sentence, with the text's own names and figures, or with: Not stated";

/// What a cell's question is asked of.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Text<'a> {
    /// It stands in the system turn, which the document's other cells share.
    Whole(&'a [Excerpt]),
    Excerpts(&'a [Excerpt]),
    /// To see how the model answers with nothing to go by.
    Blank,
}

pub(crate) fn cell(text: Text, question: &str, request: &str) -> Vec<Turn> {
    let (system, lead) = match text {
        Text::Whole(pages) => (reader(pages), String::new()),
        Text::Excerpts(given) => (Turn::new(Role::System, REVIEWER), quoted(given, false)),
        Text::Blank => {
            (Turn::new(Role::System, REVIEWER), "[Page 1]\nThis page is blank.\n\n".into())
        }
    };
    vec![system, Turn::new(Role::User, format!("{lead}Question: {question}\n\n{request}"))]
}

pub(crate) fn one_of(options: &[String]) -> String {
    format!("Answer with one of these alone: {}; {NOT_STATED}", options.join("; "))
}

pub(crate) fn quotation(sentences: &[&str], question: &str) -> Vec<Turn> {
    let list =
        String::from_iter((1..).zip(sentences).map(|(number, it)| format!("{number}. {it}\n\n")));
    let request = format!(
        "{list}Request: {question}\n\nAnswer with the number of the sentence that meets it best, or with: {NOT_STATED}"
    );
    vec![Turn::new(Role::System, REVIEWER), Turn::new(Role::User, request)]
}

const CALCULATOR: &str = "You set up a calculation, and a program carries it out. Reply in JSON.";

/// What a model is told of an operation.
pub(crate) fn meaning(operation: Operation) -> &'static str {
    match operation {
        Operation::Change => "change: the difference between two figures",
        Operation::PercentChange => {
            "percent_change: from the earlier figure to the later, in percent"
        }
        Operation::Ratio => "ratio: the first figure divided by the second",
        Operation::Share => "share: a part as a percentage of the whole",
        Operation::Average => "average: the mean of the figures",
        Operation::Total => "total: the sum of the figures",
        Operation::Product => "product: one figure times the other",
        Operation::Days => "days: the days between two dates",
    }
}

/// Asks for an operation and its operands. `operations` has a line on each.
pub(crate) fn calculation(question: &str, figures: &[String], operations: &[&str]) -> Vec<Turn> {
    let (figures, operations) = (figures.join("\n"), operations.join("\n"));
    let request = format!(
        "Figures:\n{figures}\n\nOperations:\n{operations}\nnone: the figures can't answer the question\n\n\
         Question: {question}\n\nGive the \"operands\" that the question is about, copied from the figures, and the \"operation\"."
    );
    vec![Turn::new(Role::System, CALCULATOR), Turn::new(Role::User, request)]
}

/// Asks what to do over all rows of a sheet. `columns` has a line on each, with some of its values.
pub(crate) fn query(question: &str, columns: &[String]) -> Vec<Turn> {
    let request = format!(
        "A spreadsheet has these columns:\n{}\n\nQuestion: {question}\n\n\
         Give the \"measure\" (count, total, average, largest or smallest; or none if the question asks for something \
         else), the \"column\" to take it of, and the \"filters\" that a row must pass, if any.",
        columns.join("\n")
    );
    vec![Turn::new(Role::System, CALCULATOR), Turn::new(Role::User, request)]
}

/// Asks for one entry of a timeline.
pub(crate) fn event(sentence: &str, date: &str, language: Language) -> Vec<Turn> {
    let request = format!(
        "In one short sentence in {}, with the date in it, say what the text above says of {date}.",
        language.name()
    );
    after(sentence, &request)
}

/// What is asked of one document's summary.
pub(crate) struct Brief<'a> {
    plan: &'a SummaryPlan,
    instructions: &'a str,
    /// A model that is only told "in its own language" answers in the language of the request.
    language: Option<&'static str>,
}

impl<'a> Brief<'a> {
    pub fn new(plan: &'a SummaryPlan, instructions: &'a str, pages: &[Excerpt]) -> Self {
        let own = pages.first().map(|it| it.page.language.name());
        Self { plan, instructions, language: own }
    }

    /// Follows [`reader`].
    pub fn whole(&self) -> Turn {
        Turn::new(Role::User, self.ask(match self.plan.length {
            SummaryLength::Brief => "Summarize the document in three sentences.",
            _ => "List the document's main points in order, from beginning to end, each as one short sentence with its names and figures.",
        }))
    }

    /// For one part of a long document, or the notes on several parts.
    pub fn part(&self, text: &str) -> Vec<Turn> {
        let request = "List the three most important points above, each as one short sentence with its names and figures.";
        after(text, &self.ask(request))
    }

    /// For one part of a transcript. Asked what was decided, a small model makes a decision up.
    pub fn talk(&self, text: &str, speakers: &[&str], with_decisions: bool) -> Vec<Turn> {
        let of = |name: &&str| {
            format!(
                "Report the view that {name} gave, in one short sentence that starts with \"{name} said that\"."
            )
        };
        let mut requests = Vec::from_iter(speakers.iter().map(of));
        requests.extend(
            with_decisions.then(|| "If they decided something, add one sentence on that.".into()),
        );
        after(text, &self.ask(&requests.join(" ")))
    }

    /// For the start of a document, with no focus: a request, and another if that gives a wrong name.
    pub fn openings(&self, text: &str, noun: &str) -> [Vec<Turn>; 2] {
        let request = format!(
            "What kind of {noun} is this, and on what subject? Answer in one short sentence that starts with \"This is\""
        );
        [".", " and has no names or figures."]
            .map(|end| after(text, &self.in_its_language(&format!("{request}{end}"))))
    }

    /// For a sentence of the document that is too long to quote.
    pub fn plainly(&self, sentence: &str) -> Vec<Turn> {
        after(
            sentence,
            &self.in_its_language("Say this in one short sentence, with its names and figures."),
        )
    }

    fn ask(&self, request: &str) -> String {
        let mut ask = request.to_owned();
        if !self.plan.focus.is_empty() {
            write!(ask, " Keep to what it says about this: {}.", self.plan.focus).ok();
        }
        self.in_its_language(&ask)
    }

    fn in_its_language(&self, request: &str) -> String {
        let ask = match self.language {
            Some("English") => request.into(),
            Some(language) => format!("{request} Write in {language}."),
            None => format!("{request} Write in its own language."),
        };
        format!("{ask} {}", self.instructions).trim_end().into()
    }
}

fn after(text: &str, request: &str) -> Vec<Turn> {
    vec![Turn::new(Role::System, SUMMARIZER), Turn::new(Role::User, format!("{text}\n\n{request}"))]
}

/// Starts as [`Brief::openings`] does, so that the text is read once.
pub(crate) fn kind(opening: &str, kinds: &[String]) -> Vec<Turn> {
    after(
        opening,
        &format!(
            "What kind of document is this? Answer with one of these alone: {}",
            kinds.join("; ")
        ),
    )
}

pub(crate) fn summarize_together(
    summaries: &str,
    plan: &SummaryPlan,
    instructions: &str,
) -> Vec<Turn> {
    let ask = Brief { plan, instructions, language: None }.ask(
        "In one short paragraph, say what these documents have in common and how they differ.",
    );
    after(summaries, &ask)
}

/// What the model gets of an excerpt. A small model takes struck or hidden text for live however it
/// is marked, so that is left out.
pub(crate) fn given_text(excerpt: &Excerpt) -> String {
    let (page, bytes) = (&excerpt.page, excerpt.bytes());
    let (mut text, mut at) = (String::new(), bytes.start);
    for comment in page.comments(bytes) {
        text += &page.live(&(at..comment.start));
        if page.all_unsaid(&comment).is_none() {
            write!(text, "[A reviewer's comment, not the document: {}]", page.live(&comment)).ok();
        }
        at = comment.end;
    }
    (text + &page.live(&(at..bytes.end))).trim_end().into()
}

/// Excerpts under their file names and page numbers.
fn quoted(excerpts: &[Excerpt], names_files: bool) -> String {
    let mut text = String::new();
    for of_one_file in excerpts.chunk_by(|a, b| a.document == b.document) {
        if names_files {
            writeln!(text, "Document: {}\n", of_one_file[0].file).ok();
        }
        for excerpt in of_one_file {
            let given = given_text(excerpt);
            if given.is_empty() {
                continue;
            }
            let page = &excerpt.page;
            let from = page.attachment().map(|name| format!("(From the {name})\n"));
            let unit =
                excerpt.unstated_unit().map(|unit| format!("({unit})\n")).unwrap_or_default();
            writeln!(text, "[Page {}]\n{}{unit}{given}\n", page.number, from.unwrap_or_default())
                .ok();
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::excerpts;

    #[test]
    fn a_summary_is_asked_for_with_its_focus_and_in_the_documents_language() {
        let plan = SummaryPlan { focus: "Miete".into(), ..SummaryPlan::default() };
        let page = "Der Mieter zahlt die Miete am ersten Tag jedes Monats, und der Vermieter hält das Dach in Ordnung. ";
        let ask = Brief::new(&plan, "", &excerpts("a", &[&page.repeat(3)])).whole().content;
        assert!(ask.ends_with("about this: Miete. Write in German."), "{ask}");
    }
}
