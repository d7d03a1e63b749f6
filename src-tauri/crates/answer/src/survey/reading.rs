//! Reading a survey from an English question.

use super::{Form, Survey, Test, comparing::Comparison};
use crate::{
    cell::{Column, Kind},
    corpus::Source,
    english::{List, capitalized, terms},
    phrasing::{ASKING, AUXILIARIES, DETERMINERS, bare, names_documents, pieces, singular},
};

/// "Which contract terms…" is about terms.
const PARTS: List = List("clauses dates fees numbers parties rights sections terms");
const ENDINGS_OF_NOUNS: [&str; 4] = ["ions", "ments", "ties", "ors"];
/// "Which documents are needed?" asks for papers that the documents name.
const NAMED_BY_OTHERS: List = List(
    "attached cited delivered enclosed kept listed mentioned needed provided referenced referred \
     required submitted",
);

impl Survey {
    /// `None` unless it asks which of several documents, or how many, do something.
    pub fn of(question: &str, sources: &[Source]) -> Option<Self> {
        let all = pieces(question);
        let words = Vec::from_iter(all.iter().map(|it| bare(it)));
        let words = Vec::from_iter(words.iter().map(String::as_str));
        let (form, opening) = opening(&words).filter(|_| sources.len() > 1)?;
        let (noun, length) = documents(&words[opening..], sources)?;
        let rest = &all[opening + length..];
        let rest = &rest[rest.iter().take_while(|it| List("here that which").has(it)).count()..];
        // A second question, "…, and how much?", is answered by the quotes.
        let again = rest.windows(2).position(|it| it[0] == "and" && ASKING.has(it[1]));
        let (mut predicate, is_negated) = affirmed(&rest[..again.unwrap_or(rest.len())]);
        predicate.last_mut().map(|last| last.truncate(last.trim_end_matches(',').len()))?;

        // "In which leases may the tenant sublet?" has a subject of its own.
        let has_own_subject = List("for in under").has(words[0]);
        let points_at_them = has_own_subject
            || words[..opening + length].iter().any(|it| List("them these").has(it));
        let says_nothing = predicate.iter().all(|it| terms(it).is_empty());
        if says_nothing || (!points_at_them && is_of_other_papers(&predicate)) {
            return None;
        }
        let polar = |predicate: &[String]| match has_own_subject {
            true => predicate.join(" "),
            false => about_one(&singular(&noun), predicate),
        };
        let (column, test) = match Comparison::in_predicate(&predicate) {
            Some(it) => (it.column(&polar(&predicate[..it.start])), it.test),
            None => {
                let question = capitalized(&polar(&predicate)) + "?";
                (Column { question, kind: Kind::YesNo, ..Column::default() }, Test::Holds)
            }
        };
        let noun = if singular(&noun) == noun { "documents".into() } else { noun };
        Some(Self { column: column.checked().ok()?, test, is_negated, form, noun })
    }
}

/// Its form, and how many words lead up to the documents.
fn opening(words: &[&str]) -> Option<(Form, usize)> {
    match words {
        ["please", rest @ ..] | ["can" | "could", "you", rest @ ..] | ["tell", "me", rest @ ..] => {
            opening(rest).map(|(form, length)| (form, words.len() - rest.len() + length))
        }
        ["show" | "give" | "find", "me", ..] | ["how", "many", ..] => Some((Form::Which, 2)),
        ["in" | "under" | "for", "which", ..] => Some((Form::Which, 2)),
        ["in", "how", "many", ..] => Some((Form::Which, 3)),
        ["which" | "what" | "list" | "show" | "find" | "name" | "identify" | "count", ..] => {
            Some((Form::Which, 1))
        }
        ["is" | "are", "there", "any", ..] => Some((Form::Any, 3)),
        [verb, "any", ..] if AUXILIARIES.has(verb) => Some((Form::Any, 2)),
        [verb, "all" | "every" | "each", ..] if AUXILIARIES.has(verb) => Some((Form::All, 2)),
        _ => None,
    }
}

/// What "of these supply contracts" calls the documents, and how many words it takes. `None` if it
/// names something in them: "Which of the parties…".
fn documents(words: &[&str], sources: &[Source]) -> Option<(String, usize)> {
    let is_lead = |it: &&&str| {
        DETERMINERS.has(it) || List("every of them ones").has(it) || it.parse::<u16>().is_ok()
    };
    let lead = words.iter().take_while(is_lead).count();
    let names_files = |word: &str| {
        let named = sources
            .iter()
            .filter(|it| !terms(word).is_disjoint(&terms(&it.name.replace(['_', '.'], " "))));
        singular(word) != word && named.count() == sources.len()
    };
    let (has_led, is_plural) =
        (|word| words[..lead].contains(&word), |noun| singular(noun) != noun);
    let (noun, length) = match words[lead..] {
        [noun, ..] if is_plural(noun) && (names_documents(noun) || names_files(noun)) => {
            // These are more often kept under a document than they are the documents.
            let is_doubtful = List("notes records").has(noun) && lead == 0 && !names_files(noun);
            (!is_doubtful).then_some((noun, 1))?
        }
        [noun, next, ..] if names_documents(noun) && !has_led("the") && is_verb_for_one(next) => {
            (noun, 1)
        }
        [_, noun, ..] if has_led("these") && is_plural(noun) && names_documents(noun) => (noun, 2),
        [next, ..]
            if has_led("them")
                || has_led("ones")
                || (has_led("these") && (AUXILIARIES.has(next) || !is_plural(next))) =>
        {
            ("documents", 0)
        }
        _ => return None,
    };
    Some((noun.into(), lead + length))
}

/// "Which lease *allows*…", and not "Which lease *obligations*…".
fn is_verb_for_one(word: &str) -> bool {
    let is_noun = PARTS.has(word) || ENDINGS_OF_NOUNS.iter().any(|it| word.ends_with(it));
    AUXILIARIES.has(word)
        || word == "that"
        || word.ends_with("ed")
        || (word.ends_with('s') && !is_noun)
}

/// "What documents must the tenant provide?", or "Which documents are needed?".
fn is_of_other_papers(predicate: &[String]) -> bool {
    let mut words = predicate.iter().skip_while(|it| AUXILIARIES.has(it) || List("be to").has(it));
    let starts_with_modal = List("can did do does may must shall should will").has(&predicate[0]);
    words.next().is_some_and(|word| {
        let is_subject = DETERMINERS.has(word)
            || List("they we you").has(word)
            || word.starts_with(char::is_uppercase);
        NAMED_BY_OTHERS.has(word) || (starts_with_modal && is_subject)
    })
}

/// The predicate without its denial, and whether it had one. A later "not" or "without" is part of
/// what is asked: "allow subletting without consent".
fn affirmed(pieces: &[&str]) -> (Vec<String>, bool) {
    let mut words = Vec::new();
    for piece in pieces {
        match bare(piece).replace('’', "'").as_str() {
            "cannot" | "can't" => words.extend(["can".into(), "not".into()]),
            "won't" => words.extend(["will".into(), "not".into()]),
            word => match word.strip_suffix("n't") {
                Some(verb) => words.extend([verb.into(), "not".into()]),
                None => words.push((*piece).to_owned()),
            },
        }
    }
    let lower = Vec::from_iter(words.iter().map(|it| bare(it)));
    let (start, rest): (&[&str], _) = match Vec::from_iter(lower.iter().map(String::as_str))[..] {
        ["lack" | "lacks" | "lacking" | "omit" | "omits" | "without", ..] => (&["have"], 1),
        ["are" | "is", "missing" | "without", ..] => (&["have"], 2),
        ["are" | "is", "silent", "on" | "about", ..] => (&["mention"], 3),
        ["do" | "does", "not", ..] => (&[], 2),
        ["not" | "never", ..] => (&[], 1),
        [_, "not" | "never", ..] => {
            words.remove(1);
            return (words, true);
        }
        [_, "no", next, ..] if !List("more less later earlier").has(next) => {
            words[1] = if next.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" }.into();
            return (words, true);
        }
        _ => return (words, false),
    };
    (start.iter().map(|&it| it.into()).chain(words.split_off(rest)).collect(), true)
}

/// "does this lease allow pets", for "allow pets".
fn about_one(noun: &str, predicate: &[String]) -> String {
    let Some((first, after)) = predicate.split_first() else {
        return format!("is this {noun} dated");
    };
    let (verb, after) = (bare(first), after.join(" "));
    let follows_participle = after
        .split(' ')
        .next()
        .is_some_and(|it| it == "been" || it.ends_with("ed") && it.len() == after.len());
    let (auxiliary, verb) = match verb.as_str() {
        "are" | "is" => ("is", String::new()),
        "were" | "was" => ("was", String::new()),
        "do" | "does" => ("does", String::new()),
        "have" | "has" if follows_participle => ("has", String::new()),
        "have" | "has" | "with" | "having" => ("does", "have".into()),
        "containing" => ("does", "contain".into()),
        verb if AUXILIARIES.has(verb) => (verb, String::new()),
        "where" | "whose" => ("does", "say that".into()),
        verb if verb.ends_with("ed")
            || verb.ends_with("ing")
            || List("due from in made sent under written").has(verb) =>
        {
            ("is", verb.into())
        }
        verb => ("does", singular(verb)),
    };
    let parts = [auxiliary, "this", noun, &verb, &after];
    Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join(" ")
}
