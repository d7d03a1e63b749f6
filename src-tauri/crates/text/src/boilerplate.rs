//! English text that most documents of a kind have, and that so says nothing of this one.

use crate::{Excerpt, Page, words};

/// Headings and titles of clauses, by their first words.
const HEADINGS: &[&str] = &[
    "acknowledgement",
    "acknowledgements",
    "acknowledgment",
    "acknowledgments",
    "bibliography",
    "captions",
    "cautionary",
    "ccs concepts",
    "conference call",
    "contact information",
    "contents",
    "counterparts",
    "disclaimer",
    "effect of headings",
    "entire agreement",
    "force majeure",
    "forward looking",
    "further assurances",
    "headings",
    "keywords",
    "notices",
    "pronouns",
    "references",
    "safe harbor",
    "severability",
    "signature",
    "signatures",
    "successors and assigns",
    "survival",
    "table of contents",
];
const PHRASES: &[&str] = &[
    "all rights reserved",
    "authority to enter into",
    "check mark",
    "confidential treatment",
    "duly and validly authorized",
    "duly authorized",
    "duly organized",
    "forward looking statements",
    "good and valuable consideration",
    "in counterparts",
    "in witness whereof",
    "incorporated by reference",
    "incorporated herein by reference",
    "intended recipient",
    "intentionally left blank",
    "material redacted",
    "power and authority",
    "the entire agreement",
];

impl Excerpt {
    /// By its own words, or by a heading that it stands under.
    pub fn is_boilerplate(&self) -> bool {
        let own = spaced(self.text());
        PHRASES.iter().any(|phrase| own.contains(&format!(" {phrase} ")))
            || is_under_boilerplate(&self.page, self.bytes().start)
    }
}

fn is_under_boilerplate(page: &Page, at: usize) -> bool {
    let clause = page.trail_at(at);
    let openings = clause.steps.iter().filter(|step| step.opening.page == page.number);
    let openings = openings.filter_map(|step| {
        let block = page.blocks_in(&(step.opening.byte..step.opening.byte + 1)).first()?;
        let start = block.marker.as_ref().map_or(block.bytes.start, |marker| marker.end);
        page.text.get(start..block.bytes.end)
    });
    openings.chain(clause.titles()).any(|text| {
        let title = spaced(text.split(['.', ':']).next().unwrap_or_default());
        // "Notices of default must be given within ten days" is a clause, and no title.
        title.matches(' ').count() <= 7
            && HEADINGS.iter().any(|heading| title.starts_with(&format!(" {heading} ")))
    })
}

fn spaced(text: &str) -> String {
    format!(" {} ", words(text).join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boilerplate_is_told_by_its_heading_or_its_words() {
        let pages = crate::testing::pages(&[
            "C1 {1.} Notices of default must be given within ten days. Rent is due.\n\
             C1 {2.} Severability. The rest stands.\nC1 {3.} Term. It may be signed in counterparts.\n\
             H1 References\nP Berg, 2029.",
            "P Okafor, 2031.\nH1 Appendix\nP The yield rose.",
        ]);
        let is_boilerplate = |words: &str| {
            let page = pages.iter().find(|it| it.text.contains(words)).unwrap();
            let at = page.text.find(words).unwrap();
            Excerpt::whole("a", "a", page.clone())
                .at(at..at + words.len())
                .unwrap()
                .is_boilerplate()
        };
        assert!(
            ["The rest stands", "signed in counterparts", "Berg", "Okafor"]
                .into_iter()
                .all(is_boilerplate)
        );
        assert!(!["Rent is due", "Term.", "The yield rose"].into_iter().any(is_boilerplate));
    }
}
