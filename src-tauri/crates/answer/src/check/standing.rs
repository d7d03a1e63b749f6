//! The doubts about a claim that rests on text that is struck, hidden or perhaps misread.

use carrel_text::{self as text, Doubt, Excerpt, Fact, Sort, Standing};

use crate::english::{Terms, bytes_in, terms};

/// For a fact that stands in `quotes`: whether OCR was unsure of it there.
pub(super) fn misread(fact: &Fact, quotes: &[Excerpt]) -> Option<Doubt> {
    let doubted = quotes.iter().flat_map(|quote| quote.page.doubted_figures(quote.bytes()));
    let is_its = |figure: &str| text::facts(figure).iter().any(|it| it.is_in(fact.text));
    let is_doubted = fact.sort != Sort::Quote && doubted.into_iter().any(is_its);
    is_doubted.then(|| doubt(fact.text, Standing::Doubtful))
}

/// For a fact that the live text of `quotes` lacks: whether it is struck or hidden there.
pub(super) fn unsaid_fact(fact: &Fact, quotes: &[Excerpt]) -> Option<Doubt> {
    let (_, standing) = quotes.iter().flat_map(unsaid).find(|(words, _)| fact.is_in(words))?;
    Some(doubt(fact.text, standing))
}

/// The words of a claim that `quotes` hold only as struck or hidden text. One is enough to turn a
/// sentence round: "The ~~landlord~~ tenant pays". `lacking` has the stems that the live text lacks.
pub(super) fn unsaid_words(claim: &str, lacking: &Terms, quotes: &[Excerpt]) -> Vec<Doubt> {
    let (mut lacking, mut doubts) = (lacking.clone(), Vec::new());
    for (unsaid, standing) in quotes.iter().flat_map(unsaid) {
        let taken = &lacking & &terms(unsaid);
        let words = claim.split(|c: char| !c.is_alphanumeric());
        let offset = |word: &str| bytes_in(claim, word).start;
        let words = Vec::from_iter(words.filter(|word| !terms(word).is_disjoint(&taken)));
        if let Some((first, last)) = words.first().zip(words.last()) {
            doubts.push(doubt(&claim[offset(first)..offset(last) + last.len()], standing));
        }
        lacking.retain(|stem| !taken.contains(stem));
    }
    doubts
}

/// What is struck or hidden in a quote, or next to either end of it on the same line.
fn unsaid(quote: &Excerpt) -> impl Iterator<Item = (&str, Standing)> {
    const GAP: [char; 2] = [' ', '|'];
    let (page, bytes) = (&*quote.page, quote.bytes());
    let start = page.text[..bytes.start].trim_end_matches(GAP).len();
    let end = page.text.len() - page.text[bytes.end..].trim_start_matches(GAP).len();
    let stretches = page.unsaid(&(start.saturating_sub(1)..end + 1));
    stretches.map(|stretch| (&page.text[stretch.words.clone()], stretch.standing))
}

fn doubt(text: &str, standing: Standing) -> Doubt {
    Doubt {
        text: text.into(),
        elsewhere: standing.is_live(),
        standing: Some(standing),
        instead: None,
    }
}

#[cfg(test)]
mod tests {
    use crate::{check::tests::found, testing::Shelf};

    const PAGE: &str = "P Notice is ~~30~~ 60 days. ~~Pets are allowed in the flat.~~ Smoking is banned.\n\
        P ~~Landlord~~ Tenant pays for all repairs to the slate roof.\n\
        P [hidden: Tomas guarantees the debt.]\nP The deposit is ¿1,900 euros, due in 14 days.\n\
        T Bench | [hidden: 160] | 210\nP The boiler is serviced once a year.\n\
        R {Ann:} Ask for a second key to the cellar.";

    /// The places of a claim, with a question mark unless they bear it out, and then its doubts.
    fn checked(claim: &str) -> String {
        let finding = found(&Shelf::sketched("a", &[PAGE]), "", claim);
        let hedge = if finding.verdict == carrel_text::Verdict::Supported { "" } else { "?" };
        let places = finding.citations.iter().map(|it| format!("{}{hedge}", it.place));
        Vec::from_iter(places.chain(finding.doubts.iter().map(ToString::to_string))).join("; ")
    }

    #[test]
    fn only_live_text_bears_a_claim_out() {
        for (claim, wanted) in [
            ("Notice is 60 days.", "p. 1"),
            ("Smoking is banned.", "p. 1"),
            ("A bench is 210.", "p. 1"),
            ("Pets are allowed in the flat.", ""),
            ("Notice is thirty days.", "p. 1?; “thirty” is struck out in the document"),
            ("The bench is 160.", "p. 1?; “160” is hidden in the document"),
            (
                "The landlord pays for all repairs to the slate roof.",
                "p. 1?; “landlord” is struck out in the document",
            ),
            (
                "The boiler is serviced once a year by Tomas.",
                "p. 1?; “Tomas” is hidden in the document",
            ),
        ] {
            assert_eq!(checked(claim), wanted, "{claim}");
        }
    }

    #[test]
    fn a_figure_that_ocr_doubted_is_marked_in_the_claim_that_uses_it() {
        assert_eq!(checked("The deposit is 1900 euros."), "p. 1?; “1900” may have been misread");
        assert_eq!(checked("The deposit is due in 14 days."), "p. 1");
    }

    #[test]
    fn a_comment_bears_out_only_what_is_said_to_be_from_one() {
        assert_eq!(checked("There is a second key to the cellar."), "comment, p. 1?");
        assert_eq!(checked("A comment asks for a second key to the cellar."), "comment, p. 1");
        assert_eq!(checked("The boiler is serviced once a year."), "p. 1");
    }
}
