//! Whether the documents bear a sentence out.
//!
//! [`evidence`] finds the sentences that it rests on. Code then checks what code does best: numbers,
//! rows and columns, sums, names, "not", "may" and who acts. Only a sentence that passes all of that
//! goes to the [`Judge`], so a judge can withhold the mark and never overrule a fault.

mod across;
mod amounts;
mod asked;
mod briefing;
mod cells;
mod evidence;
mod examine;
mod names;
mod numbers;
mod review;
mod standing;
mod statement;
mod sums;
#[cfg(test)]
mod tests;
mod text;
mod wording;

use carrel_text::{Citation, Doubt, Verdict};

pub use self::text::check;
pub(crate) use self::{
    evidence::{Evidence, Quote},
    statement::{Setting, asserted, without_list_mark},
};
use crate::judge::{Judge, Judgement};

/// What the check of a sentence came to.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Finding {
    pub verdict: Verdict,
    pub citations: Vec<Citation>,
    pub doubts: Vec<Doubt>,
    /// Whether a judge might have found for it, and there was none.
    pub lacked_judge: bool,
    /// Whether its source was found by meaning, and not by words.
    pub is_by_meaning: bool,
}

impl Finding {
    /// Of a claim that code has made from the cited text.
    pub fn by_code(verdict: Verdict, citations: Vec<Citation>) -> Self {
        Self { verdict, citations, doubts: Vec::new(), lacked_judge: false, is_by_meaning: false }
    }
}

/// All that code can say of a sentence. One that joins statements from different places has a part
/// for each.
#[derive(Debug)]
pub(crate) struct Case {
    parts: Vec<Part>,
    /// Set if its words found no source, which may be for their language.
    search: Option<across::Search>,
}

#[derive(Debug)]
struct Part {
    statement: String,
    citations: Vec<Citation>,
    doubts: Vec<Doubt>,
    /// With no judge.
    verdict: Verdict,
    hearing: Option<Hearing>,
}

/// What a judge is asked, if code has neither proved nor faulted a statement.
#[derive(Debug)]
struct Hearing {
    /// The cited sentences alone, and then with their neighbours if the first are not enough.
    sources: Vec<String>,
    /// The verdicts for a judge that leaves it open, and for one that finds a contradiction.
    if_open: Verdict,
    if_contradicted: Verdict,
    /// The words that differ from the source's, to show unless it is supported.
    differences: Vec<Doubt>,
}

impl Case {
    /// Whether its source has it in nearly the same words.
    pub fn is_quoted(&self) -> bool {
        self.parts.iter().all(|part| part.verdict == Verdict::Supported)
    }

    /// The worst of its parts' verdicts.
    pub async fn decide(self, judge: &dyn Judge) -> Finding {
        if let Some(search) = self.search
            && let Some(finding) = search.find(judge).await
        {
            return finding;
        }
        let mut finding = Finding::by_code(Verdict::Supported, Vec::new());
        for mut part in self.parts {
            if let Some(hearing) = part.hearing {
                let judged = hearing.verdict(judge, &part.statement).await;
                finding.lacked_judge |= judged.is_none() && part.verdict != Verdict::Supported;
                part.verdict = judged.unwrap_or(part.verdict);
                if part.verdict != Verdict::Supported {
                    part.doubts.extend(hearing.differences);
                }
            }
            finding.verdict = finding.verdict.max(part.verdict);
            finding.doubts.extend(part.doubts);
            finding
                .citations
                .extend(part.citations.into_iter().filter(|_| part.verdict != Verdict::NoSource));
        }
        finding
    }
}

impl Hearing {
    async fn verdict(&self, judge: &dyn Judge, statement: &str) -> Option<Verdict> {
        let mut is_contradicted = true;
        for source in &self.sources {
            match judge.judge(source, statement).await? {
                Judgement::Follows => return Some(Verdict::Supported),
                Judgement::Open => is_contradicted = false,
                Judgement::Contradicts => {}
            }
        }
        Some(if is_contradicted { self.if_contradicted } else { self.if_open })
    }
}
