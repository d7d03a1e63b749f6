//! What stands after each claim of a reply: its verdict, its places and its doubts.

use carrel_text::{Drawn, DrawnCell, Run, Standing, shortened, some_of};

use super::{ending, verdicts};
use crate::api::{Citation, Claim, Cuts, Doubt, Mark, Message, Update, Verdict, WordedUpdate};

/// So much of a quote stands in a line of text, to show what the document says instead.
const QUOTED_CHARACTERS: usize = 160;
const FOOTNOTE_CHARACTERS: usize = 400;

/// A sentence with its marks, which go before the white space that ends it.
pub fn cited(
    sentence: &str,
    citations: &[Citation],
    verdict: Option<Verdict>,
    doubts: &[Doubt],
    name_files: bool,
) -> String {
    with_marks(sentence, &marks_of(citations.iter().collect(), verdict, doubts, name_files))
}

/// A stored message's text, with the places after each claim.
pub fn cited_message(message: &Message) -> String {
    marked(message, |claim| marks(claim, message))
}

/// The places and doubts of one of a message's claims.
pub(crate) fn marks(claim: &Claim, Message { details, .. }: &Message) -> Vec<String> {
    let citations = claim.citations.iter().filter_map(|&at| details.citations.get(at));
    // Each line of a list of documents starts with its file.
    let name_files = details.coverage.len() > 1 && details.matches.is_none();
    marks_of(citations.collect(), verdicts::of(claim), &claim.doubts, name_files)
}

fn marks_of(
    citations: Vec<&Citation>,
    verdict: Option<Verdict>,
    doubts: &[Doubt],
    name_files: bool,
) -> Vec<String> {
    let is_said = doubts.iter().any(|doubt| doubt.instead.is_some());
    let instead = citations.first().filter(|_| verdict == Some(Verdict::Contradicted) && !is_said);
    let instead = instead
        .map(|it| format!("the document says “{}”", shortened(&one_line(it), QUOTED_CHARACTERS)));
    let places = labelled(verdict, places(citations, name_files));
    places.into_iter().chain(instead).chain(doubts.iter().map(Doubt::to_string)).collect()
}

/// A place that bears a claim out stands alone. Any other has the verdict before it.
fn labelled(verdict: Option<Verdict>, places: Option<String>) -> Option<String> {
    match (verdict, places) {
        (None | Some(Verdict::Supported), places) => places,
        (_, Some(places)) => Some(format!("{}: {places}", verdicts::label(verdict))),
        (_, None) => Some(verdicts::label(verdict).into()),
    }
}

/// The places that bear a message out, and apart from them those of each other verdict.
pub(crate) fn places_by_verdict(Message { details, .. }: &Message) -> Vec<String> {
    let list = |verdict| {
        let claims = details.claims.iter().filter(|claim| verdicts::of(claim) == verdict);
        let cited = claims.flat_map(|it| &it.citations).filter_map(|&at| details.citations.get(at));
        labelled(verdict, Some(places(cited, false)?))
    };
    let verdicts =
        [Verdict::Supported, Verdict::WordsFound, Verdict::Unsure, Verdict::Contradicted].map(Some);
    [None].into_iter().chain(verdicts).filter_map(list).collect()
}

/// Each place once.
fn places<'a>(
    citations: impl IntoIterator<Item = &'a Citation>,
    name_files: bool,
) -> Option<String> {
    let mut places = Vec::new();
    for Citation { file, place, .. } in citations {
        let place = if name_files { format!("{file} {place}") } else { place.clone() };
        if !places.contains(&place) {
            places.push(place);
        }
    }
    (!places.is_empty()).then(|| places.join("; "))
}

pub(super) fn with_marks(sentence: &str, marks: &[String]) -> String {
    let (words, space) = sentence.split_at(sentence.trim_end().len());
    format!("{words}{}{space}", String::from_iter(marks.iter().map(|mark| format!(" [{mark}]"))))
}

/// Each claim with the text since the one before it, its own included.
pub(crate) fn claims(message: &Message) -> impl Iterator<Item = (&Claim, &str)> {
    let mut rest = message.text.as_str();
    message.details.claims.iter().filter_map(move |claim| {
        let so_far;
        (so_far, rest) = rest.split_at(rest.find(&claim.text)? + claim.text.len());
        Some((claim, so_far))
    })
}

/// A stored message's text, with some marks after each claim.
pub(crate) fn marked(message: &Message, mut marks: impl FnMut(&Claim) -> Vec<String>) -> String {
    let (mut result, mut end) = (String::new(), 0);
    for (claim, text) in claims(message) {
        result += &with_marks(text, &marks(claim));
        end += text.len();
    }
    result + &message.text[end..]
}

/// For the window, which draws them itself.
pub(super) fn in_text(message: &Message) -> Vec<Mark> {
    let mut offset = 0;
    let mark = |(claim, text): (&Claim, &str)| {
        offset += text.encode_utf16().count();
        mark_at(offset, claim, &message.details.citations)
    };
    claims(message).map(mark).collect()
}

/// Gives a checked sentence the mark that it will have in the finished reply.
pub fn worded(update: Update) -> WordedUpdate {
    let Update::Sentence { text, citations, verdict: verdict @ Some(_), doubts } = &update else {
        return WordedUpdate { update, mark: None };
    };
    let claim = Claim {
        text: text.trim_end().into(),
        citations: (0..citations.len()).collect(),
        supported: *verdict == Some(Verdict::Supported),
        verdict: *verdict,
        doubts: doubts.clone(),
    };
    let mark = mark_at(claim.text.encode_utf16().count(), &claim, citations);
    WordedUpdate { update, mark: Some(mark) }
}

fn mark_at(offset: usize, claim: &Claim, citations: &[Citation]) -> Mark {
    let verdict = verdicts::of(claim);
    Mark {
        offset,
        citations: sources(claim, citations),
        verdict,
        label: verdicts::label(verdict).into(),
        explanation: verdicts::explanation(verdict).into(),
        doubts: claim.doubts.iter().map(Doubt::to_string).collect(),
    }
}

/// The indices of one citation for each of a claim's places, or of only the closest.
fn sources(claim: &Claim, citations: &[Citation]) -> Vec<usize> {
    let mut own = claim.citations.clone();
    own.retain(|&at| at < citations.len());
    own.dedup_by_key(|&mut at| (&citations[at].document, citations[at].page, &citations[at].place));
    own.truncate(if claim.supported { usize::MAX } else { 1 });
    own
}

/// For the clipboard: the text with a number after each claim, then its notes and its quotes.
pub(super) fn with_sources(message: &Message) -> String {
    let (citations, mut cited) = (&message.details.citations, Vec::new());
    let text = marked(message, |claim| {
        let number = |at: usize| {
            if !cited.contains(&at) {
                cited.push(at);
            }
            (1 + cited.iter().take_while(|&&other| other != at).count()).to_string()
        };
        let numbers = Vec::from_iter(sources(claim, citations).into_iter().map(number));
        let numbers =
            labelled(verdicts::of(claim), (!numbers.is_empty()).then(|| numbers.join(", ")));
        numbers.into_iter().chain(claim.doubts.iter().map(Doubt::to_string)).collect()
    });
    let source = |(number, &at): (usize, &usize)| {
        let citation = &citations[at];
        let (file, place) = (&citation.file, source_place(citation));
        format!("[{number}] {file}, {place}: “{}”", one_line(citation))
    };
    let mut parts = vec![text];
    parts.extend(verdicts::tally_of(message));
    parts.extend(ending(message).map(String::from));
    parts.extend(message.details.notes.iter().cloned());
    parts.push(Vec::from_iter((1..).zip(&cited).map(source)).join("\n"));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

/// A source, with the start of its words unless the reader `has_seen` those.
pub(crate) fn footnote(citation: &Citation, has_seen: impl Fn(&str) -> bool) -> String {
    let quote = shortened(&one_line(citation), FOOTNOTE_CHARACTERS);
    let source = format!("{}, {}", citation.file, source_place(citation));
    if has_seen(quote.trim_end_matches(['…', '.'])) {
        format!("{source}.")
    } else {
        format!("{source}: “{quote}”")
    }
}

fn one_line(citation: &Citation) -> String {
    Vec::from_iter(quote(citation).split_whitespace()).join(" ")
}

/// The place of a quote that is shown, with a warning of any figure that OCR was unsure of.
pub fn source_place(Citation { place, doubtful, .. }: &Citation) -> String {
    let figures = Vec::from_iter(doubtful.iter().map(|figure| format!("“{figure}”")));
    match figures[..] {
        [] => place.clone(),
        _ => format!("{place} ({} may have been misread)", some_of(&figures)),
    }
}

/// With an ellipsis where it breaks off.
pub fn quote(Citation { quote, cut: Cuts { start, end }, .. }: &Citation) -> String {
    format!("{}{quote}{}", if *start { "… " } else { "" }, if *end { " …" } else { "" })
}

/// Rows of a table come whole, under its unit and its header. Any other quote is as [`quote`] has it.
pub fn quote_with_header(citation: &Citation) -> String {
    let [Drawn::Table { unit, rows, .. }] = &citation.blocks[..] else { return quote(citation) };
    let run = |Run { text, standing, .. }: &Run| {
        let (open, close) = standing.map(Standing::marks).unwrap_or_default();
        format!("{open}{text}{close}")
    };
    let cell = |cell: &DrawnCell| {
        String::from_iter(cell.runs.iter().map(run)) + &" | ".repeat(cell.columns.saturating_sub(1))
    };
    let rows = rows.iter().map(|row| Vec::from_iter(row.iter().map(cell)).join(" | "));
    let lines = unit.iter().map(|unit| format!("({unit})")).chain(rows);
    Vec::from_iter(lines.map(|line| line.trim().to_owned())).join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::stored::tests::reply;

    fn claim(text: &str, citations: &[usize], supported: bool) -> Value {
        json!({"text": text, "citations": citations, "supported": supported, "doubts": []})
    }

    /// Each mark's offset and citations, of which the first two are of one page.
    fn check(text: &str, claims: &[Value]) -> Vec<(usize, Vec<usize>)> {
        let citations =
            [4, 4, 9].map(|page| json!({"document": "d", "file": "a", "page": page, "quote": ""}));
        let marks = reply(text, json!({"claims": claims, "citations": citations})).wording.marks;
        marks.into_iter().map(|mark| (mark.offset, mark.citations)).collect()
    }

    #[test]
    fn a_repeated_sentence_gets_each_citation_at_its_own_place() {
        let claims = [&[0][..], &[], &[2]].map(|cited| claim("😀 Yes.", cited, true));
        assert_eq!(
            check("😀 Yes. 😀 Yes. 😀 Yes.", &claims),
            [(7, vec![0]), (15, vec![]), (23, vec![2])]
        );
    }

    #[test]
    fn a_claim_has_one_citation_for_each_place_or_only_the_closest() {
        assert_eq!(check("Yes.", &[claim("Yes.", &[0, 1, 2], true)]), [(4, vec![0, 2])]);
        assert_eq!(check("Yes.", &[claim("Yes.", &[0, 2], false)]), [(4, vec![0])]);
    }

    #[test]
    fn each_verdict_is_told_in_words() {
        let (file, place, quote) = ("a.pdf".into(), "p. 2".into(), "No.".into());
        let page = [Citation { file, place, quote, ..Citation::default() }];
        let marked = |cited_at, verdict| cited("Yes. ", cited_at, Some(verdict), &[], false);
        assert_eq!(marked(&page, Verdict::Supported), "Yes. [p. 2] ");
        assert_eq!(marked(&page, Verdict::Unsure), "Yes. [unsure: p. 2] ");
        assert_eq!(
            marked(&page, Verdict::Contradicted),
            "Yes. [contradicted: p. 2] [the document says “No.”] "
        );
        assert_eq!(marked(&[], Verdict::NoSource), "Yes. [no source] ");
    }

    #[test]
    fn a_claim_that_is_not_in_the_text_or_cites_nothing_real_spoils_no_other() {
        let claims = [("None.", 0), ("One.", 7), ("Two.", 2)].map(|it| claim(it.0, &[it.1], true));
        assert_eq!(check("One. Two.", &claims), [(4, vec![]), (9, vec![2])]);
    }

    #[test]
    fn a_copy_carries_its_quotes_places_and_doubts() {
        let mut doubted = claim("Or $7.", &[0], false);
        doubted["doubts"] = json!([{"text": "$7", "elsewhere": false}]);
        let details = json!({
            "notes": ["A note."],
            "claims": [claim("It costs $5.", &[0], true), doubted],
            "citations": [{
                "document": "d", "file": "a.pdf", "page": 2, "place": "clause 4, p. 2",
                "doubtful": ["$9"],
                "quote": "from $5\nto $9", "cut": {"start": true, "end": false},
            }],
        });
        assert_eq!(
            reply("It costs $5. Or $7.", details).wording.copy,
            "It costs $5. [1] Or $7. [unsure: 1] [“$7” not found in the documents]\n\nA note.\n\n\
             [1] a.pdf, clause 4, p. 2 (“$9” may have been misread): “… from $5 to $9”"
        );
    }
}
