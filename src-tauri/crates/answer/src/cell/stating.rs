//! A key fact that takes a sentence: the model's if that passes the check, or else the document's own.

use carrel_error::Result;
use carrel_text::{self as text, Line};

use super::{Cell, Clause, Kind, Outcome};
use crate::{
    check::Quote,
    corpus::excerpts_at,
    prompts,
    talk::Talk,
    vetted::{LONGEST_QUOTE, Vetted, is_quotable},
};

const MOST_CLAUSES: usize = 3;
const SENTENCE_TOKENS: usize = 70;
const MOST_ROWS: usize = 7;
/// In the reranker's points.
const NEARLY_AS_GOOD: f32 = 4.0;

impl Cell<'_, '_> {
    pub(super) async fn statement(&mut self) -> Result<Outcome> {
        let pages = self.pages()?;
        let is_amount = self.asking.column.kind == Kind::Amount;
        let may_hold = |said: &str| {
            !is_amount
                || text::amounts(said).iter().any(|it| it.unit.is_some() || it.scale.is_some())
        };
        let mut cued = self.cued_clauses(&pages);
        cued.retain(|it| may_hold(&it.said));
        self.writer.meet_author().await?;
        let talk = Talk::of(&pages);
        let is_spoken = talk.is_some();
        // A small model can't tell what talk has settled from what it has only suggested.
        if let Some(talk) = talk.filter(|_| self.writer.traits.is_easily_distracted()) {
            let said = as_spoken(&cued, &talk);
            return Ok(said.map_or(Outcome::NotFound, |it| Outcome::Stated(it, None)));
        }
        self.find(may_hold).await?;
        // A reranker finds a sentence on any subject, and a small or hurried model believes it.
        let is_credulous = self.is_hurried() || self.writer.traits.is_easily_distracted();
        if is_credulous && self.asking.cues.is_some_and(|it| !it.is_empty()) {
            self.clauses.all.clear();
        }
        self.clauses.all.retain(|it| !cued.iter().any(|own| own.excerpt() == it.excerpt()));
        self.clauses.all.splice(..0, cued);
        if self.has_nothing_to_read().await? {
            return Ok(Outcome::NotFound);
        }
        let mut clauses = self.best(MOST_CLAUSES);
        let own =
            clauses.first().filter(|it| it.relevance > 0.0 && !is_spoken).map(|it| self.quoted(it));
        if self.is_hurried() && !is_spoken {
            // Only a long sentence is worth the wait. Of a list, the model would make one up.
            let is_long = |it: &Clause| it.said.len() > LONGEST_QUOTE && !it.said.contains(':');
            if own.is_none() || self.asking.column.kind == Kind::Quotation || !is_long(&clauses[0])
            {
                return Ok(own.map_or(Outcome::NotFound, |it| Outcome::Stated(it, None)));
            }
            clauses.truncate(1);
        }
        let turns = self.turns(&clauses, prompts::STATEMENT).await?;
        let reply = self.writer.jot(turns, SENTENCE_TOKENS).await?;

        let record = &self.writer.record;
        let mut sources = Vec::from_iter(clauses.iter().flat_map(Clause::excerpts));
        if !self.is_hurried() {
            sources.extend(excerpts_at(
                record.corpus,
                self.clauses.passages.iter().map(|it| &it.span),
            )?);
        }
        let worded = Vetted::first_of(&reply, &record.evidence(&sources, ""), record.judge).await;
        let worded = worded.filter(|it| it.passes() || (is_spoken && it.is_faultless()));
        Ok(worded.or(own).map_or(Outcome::NotFound, |it| Outcome::Stated(it, None)))
    }

    /// With those near it that are nearly as good and still fit: each party may have its own right.
    fn quoted(&self, best: &Clause) -> Vetted {
        if let Some(rows) = with_its_rows(best) {
            return rows;
        }
        if let Some(list) = with_its_items(best) {
            return Vetted::quoting(&list);
        }
        let mut room = LONGEST_QUOTE.saturating_sub(best.said.chars().count());
        let belongs = |it: &&Clause| {
            let is_near =
                it.excerpt().place() == best.excerpt().place() && it.excerpt() != best.excerpt();
            let is_good =
                it.relevance > (best.relevance - NEARLY_AS_GOOD).max(0.0) && is_quotable(&it.quote);
            let left = room.checked_sub(it.said.chars().count()).filter(|_| is_near && is_good);
            room = left.unwrap_or(room);
            left.is_some()
        };
        let mut all = Vec::from_iter(self.clauses.all.iter().filter(belongs).chain([best]));
        all.sort_by_key(|it| it.excerpt().bytes().start);
        let first = Vetted::quoting(&all[0].quote);
        all[1..].iter().fold(first, |so_far, it| so_far.and(Vetted::quoting(&it.quote)))
    }
}

/// Of a sentence that leads in to a list: as much of the list as its page has, and can be quoted.
fn with_its_items(clause: &Clause) -> Option<Quote> {
    let (page, start) = (&clause.excerpt().page, clause.excerpt().bytes().start);
    let end = page.text.floor_char_boundary(start + 2 * LONGEST_QUOTE);
    let leads_in = !text::ends_sentence(&clause.said)
        || clause.said.rsplit_once(':').is_some_and(|it| it.1.len() < 6);
    let excerpt = clause
        .excerpt()
        .at(start..end)
        .filter(|_| leads_in && clause.said.contains(':') && page.table_at(start).is_none())?;
    Some(Quote { excerpt, lead: None })
}

/// Of a sentence that leads in to a table of two columns: its first rows, each label with its value.
fn with_its_rows(clause: &Clause) -> Option<Vetted> {
    let lead = Some(clause.excerpt()).filter(|it| it.text().ends_with(':'))?;
    let next = lead.page.structure.blocks.iter().find(|it| it.bytes.start >= lead.bytes().end)?;
    let table = lead.page.table(next.bytes.start).filter(|it| it.columns.len() == 2)?;
    let shown = &table.lines[..table.lines.len().min(MOST_ROWS)];
    let row = |line: &Line| Vec::from_iter(line.entries.iter().map(|it| &*it.text)).join(": ");
    let rows = Vec::from_iter(shown.iter().map(row)).join("; ");
    let more = if shown.len() < table.lines.len() { "; …" } else { "" };
    let source = lead.at(lead.bytes().start..shown.last()?.bytes.end)?;
    Some(Vetted::by_code(format!("“{}” {rows}{more}", clause.said), &[source]))
}

/// The first few that are statements and not long, each in its speaker's words.
fn as_spoken(clauses: &[Clause], talk: &Talk) -> Option<Vetted> {
    let spoken = |clause: &Clause| {
        let (speaker, excerpt) = talk.spoken(clause.excerpt())?;
        let quoted = Vetted::quoting(&Quote { excerpt, lead: None });
        Some(Vetted { text: format!("{speaker}: {}", quoted.text), ..quoted })
    };
    let are_apt = |it: &&Clause| !it.said.ends_with('?') && it.said.len() <= LONGEST_QUOTE;
    clauses.iter().filter(are_apt).filter_map(spoken).take(MOST_CLAUSES).reduce(Vetted::and)
}
