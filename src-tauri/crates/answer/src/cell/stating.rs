//! A key fact that takes a sentence: the model's if that passes the check, or else the document's own.

use carrel_error::Result;
use carrel_text::{self as text, Line};

use super::{Cell, Clause, Fact, Kind, Outcome, cues::Sign};
use crate::{
    corpus::excerpts_at,
    cue, prompts,
    prose::{Prose, Sentence},
    talk::Talk,
    vetted::{LONGEST_FACT, LONGEST_QUOTE, Vetted},
};

const MOST_SENTENCES: usize = 3;
const SENTENCE_TOKENS: usize = 70;
const MOST_ROWS: usize = 7;

impl Cell<'_, '_> {
    pub(super) async fn statement(&mut self, fact: Fact<'_>) -> Result<Outcome> {
        let stated =
            |it: Option<Vetted>| it.map_or(Outcome::NotFound, |it| Outcome::Stated(it, None));
        let is_amount = self.asking.column.kind == Kind::Amount;
        let may_hold = |said: &str| {
            !is_amount
                || text::amounts(said).iter().any(|it| it.unit.is_some() || it.scale.is_some())
        };
        let (prose, talk) = (fact.prose, Talk::of(fact.pages));
        let mut cued = self.cued(fact);
        cued.retain(|it| may_hold(&it.1.said));
        self.writer.meet_author().await?;
        // A small model can't tell what talk has settled from what it has only suggested. It words a
        // clause wrongly too often, and believes a reranker, which finds a sentence on any subject.
        let has_cues = !self.asking.cues().is_empty();
        match &talk {
            _ if !self.writer.traits.is_easily_distracted() => {}
            Some(talk) => return Ok(stated(as_spoken(&cued, talk))),
            None if has_cues => return Ok(stated(self.quoted(&cued, prose))),
            None => {}
        }

        self.find(may_hold).await?;
        if self.is_hurried() && has_cues {
            self.clauses.all.clear();
        }
        let sure = Vec::from_iter(cued.iter().flat_map(|it| &it.1.parts).map(Clause::cued));
        self.clauses.all.retain(|it| !sure.iter().any(|own| it.starts_in(own.excerpt())));
        self.clauses.all.splice(..0, sure);
        if self.has_nothing_to_read().await? {
            return Ok(Outcome::NotFound);
        }
        let mut clauses = self.best(MOST_SENTENCES);
        let found = clauses.first().filter(|it| it.relevance > 0.0 && talk.is_none());
        let found = found.and_then(|it| prose.holding(it.excerpt()));
        let own = found.and_then(|it| {
            self.quoted(&cued, prose).or_else(|| self.quoted(&[(Sign::Cue, it)], prose))
        });
        if self.is_hurried() && talk.is_none() {
            // Only a long sentence is worth the wait. Of a list, the model would make one up.
            let is_long = |it: &&Sentence| it.said.len() > LONGEST_QUOTE && !it.said.contains(':');
            match found.filter(is_long).filter(|_| self.asking.column.kind != Kind::Quotation) {
                Some(long) => clauses = long.parts.iter().map(Clause::cued).collect(),
                None => return Ok(stated(own)),
            }
        }
        Ok(stated(self.worded(&clauses, prose, talk.is_some()).await?.or(own)))
    }

    fn quoted(&self, cued: &[(Sign, &Sentence)], prose: &Prose) -> Option<Vetted> {
        let best = cued.first()?.1;
        let entry = || as_entry(&prose.entry(best)?, self.asking.cues());
        with_its_rows(best).or_else(entry).or_else(|| with_its_equals(cued))
    }

    /// The model's sentence, if it passes. Talk seldom says a thing plainly enough for the judge.
    async fn worded(
        &mut self,
        clauses: &[Clause],
        prose: &Prose,
        is_spoken: bool,
    ) -> Result<Option<Vetted>> {
        let turns = self.turns(clauses, prompts::STATEMENT).await?;
        let reply = self.writer.jot(turns, SENTENCE_TOKENS).await?;

        let record = &self.writer.record;
        let mut sources = Vec::from_iter(clauses.iter().flat_map(Clause::excerpts));
        if !self.is_hurried() {
            let spans = self.clauses.passages.iter().map(|it| &it.span);
            sources.extend(excerpts_at(record.corpus, spans)?);
        }
        let worded = Vetted::first_of(&reply, &record.evidence(&sources, ""), record.judge).await;
        Ok(worded.filter(|it| {
            if is_spoken {
                it.is_faultless()
            } else {
                it.passes() && it.keeps_its_condition(prose, &sources)
            }
        }))
    }
}

/// The best, with those that are as good and still fit: each party may have its own right.
fn with_its_equals(cued: &[(Sign, &Sentence)]) -> Option<Vetted> {
    let (&(sign, best), others) = cued.split_first()?;
    let is_headed = sign == Sign::CueUnderItsHeading;
    let mut room = if is_headed { LONGEST_FACT } else { LONGEST_QUOTE };
    room = room.saturating_sub(best.said.chars().count());
    let belongs = |(own, it): &&(Sign, &Sentence)| {
        let is_as_good = *own == sign && (is_headed || it.start().place() == best.start().place());
        let is_new = it.is_whole()
            && text::ends_sentence(&it.said)
            && !it.refers_back()
            && !best.said.contains(&it.said);
        let left = room.checked_sub(it.said.chars().count()).filter(|_| is_as_good && is_new);
        room = left.unwrap_or(room);
        left.is_some()
    };
    let others = others.iter().filter(belongs).take(MOST_SENTENCES - 1).map(|it| it.1);
    let mut all = Vec::from_iter(others.chain([best]));
    all.sort_by_key(|it| it.position());
    all.into_iter().map(|it| Vetted::quoting(it, LONGEST_FACT)).reduce(Vetted::and)
}

/// All that a form has after a label that is a cue. Half a list of medicines would mislead.
fn as_entry(lines: &[&Sentence], cues: &[String]) -> Option<Vetted> {
    let (label, value) = lines.first()?.said.split_once(": ")?;
    cue::first_in(cues, &format!("{label}:"))?;
    let more = lines[1..].iter().map(|it| &*it.said);
    let all = more.fold(value.to_owned(), |so_far, line| {
        format!("{so_far}{} {line}", if text::ends_sentence(&so_far) { "" } else { ";" })
    });
    let sources = Vec::from_iter(lines.iter().flat_map(|it| it.parts.clone()));
    Some(Vetted::by_code(format!("“{}”", text::shortened(&all, 2 * LONGEST_FACT)), &sources))
}

/// Of a sentence that leads in to a table of two columns: its first rows, each label with its value.
fn with_its_rows(sentence: &Sentence) -> Option<Vetted> {
    let lead = sentence.parts.last().filter(|it| it.text().ends_with(':'))?;
    let next = lead.page.structure.blocks.iter().find(|it| it.bytes.start >= lead.bytes().end)?;
    let table = lead.page.table(next.bytes.start).filter(|it| it.columns.len() == 2)?;
    let shown = &table.lines[..table.lines.len().min(MOST_ROWS)];
    let row = |line: &Line| Vec::from_iter(line.entries.iter().map(|it| &*it.text)).join(": ");
    let rows = Vec::from_iter(shown.iter().map(row)).join("; ");
    let more = if shown.len() < table.lines.len() { "; …" } else { "" };
    let source = lead.at(lead.bytes().start..shown.last()?.bytes.end)?;
    Some(Vetted::by_code(format!("“{}” {rows}{more}", sentence.said), &[source]))
}

/// The first few that are whole statements and not long, each in its speaker's words.
fn as_spoken(cued: &[(Sign, &Sentence)], talk: &Talk) -> Option<Vetted> {
    let spoken = |sentence: &Sentence| {
        let (speaker, _) = talk.spoken(sentence.start())?;
        let said =
            sentence.said.split_once(&format!("{speaker}: ")).map_or(&*sentence.said, |it| it.1);
        Some(Vetted::by_code(format!("{speaker}: “{said}”"), &sentence.parts))
    };
    let is_apt = |it: &&Sentence| it.said.ends_with(['.', '!']) && it.said.len() <= LONGEST_QUOTE;
    let apt = cued.iter().map(|it| it.1).filter(is_apt);
    apt.filter_map(spoken).take(MOST_SENTENCES).reduce(Vetted::and)
}
