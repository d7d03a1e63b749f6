//! What a sentence asserts, if anything, without the words that only lead up to it.

use carrel_text::{self as text, Amount};

use crate::{
    english::{List, Word, words},
    phrasing::answered,
};

/// What a writer says of the documents and of the answer, and not from them.
pub(super) const FRAMING: List = List(
    "above according answer based below clearly confirmed confirms context document documents \
     evidence excerpt explains explicitly following found given indicated indicates information \
     mentioned mentions noted notes page pages paragraph passage provided question quote quoted reads \
     relevant said say says seen sentence show shown shows source specifically specifies stated \
     statement states supported supports table text words",
);
const FRAMED: List = List(
    "according answer based document documents excerpt page passage quote sentence text words",
);
const CONNECTING: List = List(
    "addition additionally again also besides conclusion consequently finally first furthermore \
     hence however lastly moreover next overall second short similarly summary then therefore third thus",
);
const POLITE: List = List(
    "anything ask best certainly course else faithfully feel free further glad happy hello help \
     helpful helps hope kind know let more need other question questions regards sincerely sure thank \
     thanks yours",
);
const POINTED_AT: List = List("document page paper report text");
const LONGEST_HEADING: usize = 8;

/// Where a sentence stands.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Setting<'a> {
    /// All that was written before it.
    pub before: &'a str,
    /// Empty unless it answers one.
    pub question: &'a str,
}

/// The sentence without its list mark: the 2 of "2. Rent is due" is no number of the document's.
pub(crate) fn without_list_mark(sentence: &str) -> &str {
    let is_mark = |mark: &str| {
        let is_number = |digits: &str| digits.parse::<u8>().is_ok();
        mark.chars().all(|c| "-*+•#>".contains(c))
            || mark.strip_suffix(['.', ')']).is_some_and(is_number)
    };
    let sentence = sentence.trim();
    sentence
        .split_once(' ')
        .filter(|(mark, _)| is_mark(mark))
        .map_or(sentence, |(_, rest)| rest.trim_start())
}

/// `sentence` has the white space after it. A heading, a lead-in, a question, a greeting and a
/// connecting word assert nothing.
pub(crate) fn asserted(sentence: &str, setting: Setting) -> Option<String> {
    let plain = without_list_mark(sentence).replace(['*', '`'], "").replace('|', ",");
    let plain = plain.trim_matches([' ', ',']);
    let has_figure = text::amounts(plain).iter().any(|it: &Amount| it.unit.is_some());
    if plain.ends_with(['?', '？', '؟']) || (!has_figure && introduces(sentence, setting)) {
        return None;
    }
    let statement = &without_pointing(without_framing(plain));
    match &words(statement)[..] {
        [only] if only.lower == "yes" || only.lower == "no" => {
            Some(answered(setting.question, only.lower == "yes").unwrap_or(statement.into()))
        }
        words => {
            let is_idle =
                |it: &Word| [FRAMING, CONNECTING, POLITE].iter().any(|list| list.has(&it.lower));
            let says = |it: &Word| it.is_telling() && !is_idle(it) && !it.lower.contains('\'');
            words.iter().any(says).then(|| statement.into())
        }
    }
}

/// Whether it is a heading, the header of a table, or the lead-in to a list.
fn introduces(sentence: &str, Setting { before, question }: Setting) -> bool {
    let (line, bare) = (sentence.trim(), without_list_mark(sentence));
    let last_line = before.trim_end_matches(['\n', ' ']).rsplit('\n').next().unwrap_or_default();
    let is_own_line = (before.is_empty() || before.ends_with('\n')) && sentence.ends_with('\n');
    let is_short = bare.split(' ').count() <= LONGEST_HEADING && !bare.contains(": ");
    let is_title = bare.starts_with("**") && bare.ends_with("**")
        || bare.ends_with(',')
        || !line.starts_with(['-', '*', '+', '•']) && sentence.contains('\n');
    let is_closed =
        bare.trim_end_matches(['*', '"', '”', ')']).ends_with(['.', '!', '。', '|', ';']);
    // A first line may be all of the answer: "Mira Okafor".
    let may_answer = before.trim().is_empty() && !question.is_empty();
    line.starts_with('#')
        || bare.trim_end_matches('*').ends_with(':')
        || (line.starts_with('|') && !last_line.starts_with('|'))
        || (is_own_line
            && is_short
            && is_title
            && !is_closed
            && !may_answer
            && !last_line.ends_with(':'))
}

/// Without "in this paper" and "mentioned on the first page", which a paper seldom says of itself.
fn without_pointing(sentence: &str) -> String {
    let all = words(sentence);
    let is = |list: List, at: usize| all.get(at).is_some_and(|it| list.has(&it.lower));
    // How many words from there on point at the document.
    let pointer = |at: usize| {
        let start = at + usize::from(is(List("mentioned"), at));
        let noun = start + 2 + usize::from(is(List("first last"), start + 2));
        let is_whole = all.get(noun + 1).is_none_or(|next| {
            !next.is_telling()
                || !all[noun].gap_to(next, sentence).trim().is_empty()
                || next.lower.ends_with(['s', 'd'])
        });
        let points =
            is(List("in of on"), start) && is(List("the this"), start + 1) && is(POINTED_AT, noun);
        // "The date of the report" is about the report.
        let is_its_own =
            is(List("of"), start) && is(List("the"), start + 1) && !is(POINTED_AT, at - 1);
        (points && is_whole && !is_its_own).then_some(noun + 1 - at)
    };
    let (mut kept, mut from, mut at) = (String::new(), 0, 1);
    while at < all.len() {
        let length = pointer(at);
        if let Some(length) = length {
            kept += sentence.get(from..all[at - 1].bytes.end).unwrap_or_default();
            from = all[at + length - 1].bytes.end;
        }
        at += length.unwrap_or(1);
    }
    kept + &sentence[from..]
}

/// Without "However,", "The text states that" and ", according to page 3".
fn without_framing(sentence: &str) -> &str {
    let all = words(sentence);
    let is_page_number =
        |at: usize| at > 0 && all[at - 1].term == "page" && text::is_number(&all[at].term);
    let is_frame = |at: usize| {
        let (word, follows) = (&all[at], &sentence[all[at].bytes.end..]);
        let opens = at == 0 && ["yes", "no"].contains(&&*word.lower) && follows.starts_with(',');
        let is_known = FRAMING.has(&word.lower) || CONNECTING.has(&word.lower);
        opens || is_known || is_page_number(at) || !word.is_telling()
    };
    let gap = |at: usize| all[at - 1].gap_to(&all[at], sentence);
    let lead =
        (0..all.len()).take_while(|&at| is_frame(at)).count().min(all.len().saturating_sub(1));
    let start = (1..=lead).rev().find(|&at| {
        let is_framed = FRAMED.is_in(&all[..at]);
        let is_joint = all[at - 1].lower == "that"
            || (all[at - 1].lower == "is" && all[..at].iter().any(|it| it.lower == "answer"));
        let is_connecting =
            CONNECTING.is_in(&all[..at]) || at == 1 && ["yes", "no"].contains(&&*all[0].lower);
        (is_framed && (is_joint || gap(at).contains([',', ':', '"', '“'])))
            || (is_connecting && gap(at).contains(','))
    });
    let start = start.unwrap_or(0);
    let tail =
        (start + 1..all.len()).rev().take_while(|&at| is_frame(at)).last().unwrap_or(all.len());
    let end = (tail..all.len()).find(|&at| {
        FRAMED.is_in(&all[at..])
            && (gap(at).contains([',', '(', '"', '”']) || all[at].lower == "according")
    });
    // The quotation marks, signs and brackets next to the first and last words are theirs.
    let from = if start == 0 {
        0
    } else {
        sentence[..all[start].bytes.start].rfind(' ').map_or(0, |at| at + 1)
    };
    let to = end.map_or(sentence.len(), |at| {
        sentence[..all[at].bytes.start].rfind(' ').unwrap_or(sentence.len())
    });
    sentence.get(from..to).unwrap_or(sentence).trim_end_matches(',')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(sentence: &str) -> Option<String> {
        asserted(sentence, Setting { before: "It is so.\n\n", question: "May the tenant sublet?" })
    }

    #[test]
    fn headings_and_connecting_words_assert_nothing() {
        for sentence in [
            "## Key Terms\n",
            "**Payment Terms**\n",
            "Memorandum to Tomas Berg\n\n",
            "Dear Ms Okafor,\n",
            "The main points are:\n",
            "| Item | Amount |\n",
            "Is that fair?",
            "In summary.",
            "I hope this helps!",
            "---\n",
        ] {
            assert_eq!(check(sentence), None, "{sentence}");
        }
    }

    #[test]
    fn what_only_frames_a_statement_is_left_out() {
        for (sentence, wanted) in [
            ("However, rent is due.", "rent is due."),
            ("According to the document, **rent** is due.", "rent is due."),
            ("The text on page 3 states that “rent is due”.", "“rent is due”."),
            ("Yes, rent is due (page 3).", "rent is due"),
            ("The answer is -$5, as stated in the text.", "-$5"),
            ("The method of this paper is new.", "The method is new."),
            ("The agent mentioned on the first page of the text is Mira.", "The agent is Mira."),
            (
                "The date of the report is in the text box.",
                "The date of the report is in the text box.",
            ),
            ("- No pets\n", "No pets"),
            ("## Rent: $1,200\n", "Rent: $1,200"),
            ("The second table is oak.", "The second table is oak."),
            ("No.", "the tenant may not sublet."),
        ] {
            assert_eq!(check(sentence).as_deref(), Some(wanted));
        }
    }
}
