//! What stands after each claim of a reply: its places and its doubts.

use carrel_text::{Drawn, DrawnCell, Run, Standing, some_of};

use super::ending;
use crate::api::{Citation, Claim, Cuts, Doubt, Mark, MarkedDoubt, Message};

const HEDGE: &str = "closest:";

/// A sentence with its places and doubts, which go before the white space that ends it.
pub fn cited(
    sentence: &str,
    citations: &[Citation],
    supported: bool,
    doubts: &[Doubt],
    name_files: bool,
) -> String {
    with_marks(sentence, &marks_of(citations, supported, doubts, name_files))
}

/// A stored message's text, with the places after each claim.
pub fn cited_message(message: &Message) -> String {
    marked(message, |claim| marks(claim, message))
}

/// The places and doubts of one of a message's claims.
pub(crate) fn marks(claim: &Claim, Message { details, .. }: &Message) -> Vec<String> {
    let citations = claim.citations.iter().filter_map(|&at| details.citations.get(at));
    marks_of(citations, claim.supported, &claim.doubts, details.coverage.len() > 1)
}

fn marks_of<'a>(
    citations: impl IntoIterator<Item = &'a Citation>,
    supported: bool,
    doubts: &[Doubt],
    name_files: bool,
) -> Vec<String> {
    // A doubt says for itself what is wrong.
    let places = places(citations, supported || !doubts.is_empty(), name_files);
    places.into_iter().chain(doubts.iter().map(Doubt::to_string)).collect()
}

/// Each place once. Unless they bear a claim out, they are only the closest.
pub(crate) fn places<'a>(
    citations: impl IntoIterator<Item = &'a Citation>,
    bear_out: bool,
    name_files: bool,
) -> Option<String> {
    let mut places = Vec::new();
    for Citation { file, place, .. } in citations {
        let place = if name_files { format!("{file} {place}") } else { place.clone() };
        if !places.contains(&place) {
            places.push(place);
        }
    }
    let list = (!places.is_empty()).then(|| places.join("; "))?;
    Some(if bear_out { list } else { format!("{HEDGE} {list}") })
}

pub(super) fn with_marks(sentence: &str, marks: &[String]) -> String {
    let (words, space) = sentence.split_at(sentence.trim_end().len());
    format!("{words}{}{space}", String::from_iter(marks.iter().map(|mark| format!(" [{mark}]"))))
}

/// Each claim with the text since the one before it, its own included.
fn claims(message: &Message) -> impl Iterator<Item = (&Claim, &str)> {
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
        let doubt = |it: &Doubt| MarkedDoubt { text: it.to_string(), elsewhere: it.elsewhere };
        Mark {
            offset,
            citations: sources(claim, &message.details.citations),
            hedge: (!claim.supported).then(|| HEDGE.into()),
            doubts: claim.doubts.iter().map(doubt).collect(),
        }
    };
    claims(message).map(mark).filter(|it| it.citations.len() + it.doubts.len() > 0).collect()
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
            let number = 1 + cited.iter().take_while(|&&other| other != at).count();
            if claim.supported { number.to_string() } else { format!("{HEDGE} {number}") }
        };
        let numbers = sources(claim, citations).into_iter().map(number);
        numbers.chain(claim.doubts.iter().map(Doubt::to_string)).collect()
    });
    let source = |(number, &at): (usize, &usize)| {
        let citation = &citations[at];
        let (file, place) = (&citation.file, source_place(citation));
        let quote = Vec::from_iter(quote(citation).split_whitespace()).join(" ");
        format!("[{number}] {file}, {place}: “{quote}”")
    };
    let mut parts = vec![text];
    parts.extend(ending(message).map(String::from));
    parts.extend(message.details.notes.iter().cloned());
    parts.push(Vec::from_iter((1..).zip(&cited).map(source)).join("\n"));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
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
        assert_eq!(check("😀 Yes. 😀 Yes. 😀 Yes.", &claims), [(7, vec![0]), (23, vec![2])]);
    }

    #[test]
    fn a_claim_has_one_citation_for_each_place_or_only_the_closest() {
        assert_eq!(check("Yes.", &[claim("Yes.", &[0, 1, 2], true)]), [(4, vec![0, 2])]);
        assert_eq!(check("Yes.", &[claim("Yes.", &[0, 2], false)]), [(4, vec![0])]);
        let page = [Citation { file: "a.pdf".into(), place: "p. 2".into(), ..Citation::default() }];
        assert_eq!(cited("Yes. ", &page, true, &[], false), "Yes. [p. 2] ");
        assert_eq!(cited("Yes.", &page, false, &[], true), "Yes. [closest: a.pdf p. 2]");
    }

    #[test]
    fn a_claim_that_is_not_in_the_text_or_cites_nothing_real_spoils_no_other() {
        let claims = [("None.", 0), ("One.", 7), ("Two.", 2)].map(|it| claim(it.0, &[it.1], true));
        assert_eq!(check("One. Two.", &claims), [(9, vec![2])]);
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
            "It costs $5. [1] Or $7. [closest: 1] [“$7” not found in the documents]\n\nA note.\n\n\
             [1] a.pdf, clause 4, p. 2 (“$9” may have been misread): “… from $5 to $9”"
        );
    }
}
