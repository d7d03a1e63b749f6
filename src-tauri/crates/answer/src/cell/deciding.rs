//! Yes or no, a choice, and a quotation.
//!
//! The model, the judge and the reranker each add to the log-odds of an answer. What the last two
//! add is bounded, so they carry a model that hardly knows, and never overrule one that is sure.

use carrel_error::Result;
use carrel_text as text;

use super::{
    Cell, Clause, Outcome, UNRELATED, Value, bears_out, highest, judged, options, with_denial,
    yes_or_no,
};
use crate::{
    english::{List, words},
    judge::Judgement,
    phrasing::answered,
    prompts,
};

/// So many clauses are judged, and offered as a quotation.
const WEIGHED: usize = 3;
/// What it adds that the judge finds the answer in a clause, and in one that lacks the question's
/// main word, names or figures. With no such finding, it counts against it that all clauses lack those.
pub(super) const FOLLOWS: f64 = 2.5;
const FOLLOWS_LOOSELY: f64 = 1.0;
const LACKS_FACTS: f64 = -1.5;
/// Most documents don't have most things.
const PRIOR: f64 = -1.0;
/// Log-odds this near to even are no answer.
const UNCLEAR: f64 = 0.15;
const DENYING: List = List("neither never no nor not prohibited");

impl Cell<'_, '_> {
    pub(super) async fn yes_or_no(&mut self) -> Result<Outcome> {
        self.find(|_| true).await?;
        let (judge, question) = (self.writer.record.judge, &self.asking.column.question);
        let clauses = self.best(WEIGHED);
        let (statement, facts) = (answered(question, true), text::facts(question));
        let has_facts = |it: &Clause| facts.iter().all(|fact| fact.is_in(&it.said));
        let is_exact = |it: &Clause| it.has_act && has_facts(it);
        let mut heard = Vec::from_iter(clauses.iter().filter(|it| it.relevance > UNRELATED));
        heard.sort_by_key(|it| !is_exact(it));
        let (mut grants, mut denies, mut is_judged) = (None, None, false);
        for clause in heard {
            let judgement = judged(judge, clause.rule(), statement.as_deref()).await;
            is_judged |= judgement.is_some();
            match judgement {
                Some(Judgement::Follows) => {
                    grants = Some(clause);
                    break;
                }
                // A judge also finds a contradiction in a clause that is only about another case.
                Some(Judgement::Contradicts)
                    if clause.has_act && (is_negative(clause) || !has_facts(clause)) =>
                {
                    denies = denies.or(Some(clause));
                }
                _ => {}
            }
        }
        if grants.is_none() && self.has_nothing_to_read().await? {
            return Ok(Outcome::NotFound);
        }
        let Some(best) = clauses.first() else { return Ok(Outcome::NotFound) };
        let (options, request) = options(self.asking.column);
        let scores = self.scores(&clauses, &options, &request).await?;
        let by_judge = match grants {
            Some(clause) if is_exact(clause) => FOLLOWS,
            Some(_) => FOLLOWS_LOOSELY,
            None if clauses.iter().any(has_facts) => 0.0,
            None => LACKS_FACTS,
        };
        let by_others = if is_judged || self.clauses.are_ranked {
            by_judge + PRIOR + weight_of(best)
        } else {
            0.0
        };
        let odds = scores[0] - scores[1] + by_others;
        let found = |truth: bool, clause: &Clause, is_confirmed| Outcome::Found {
            text: yes_or_no(truth).into(),
            value: Value::Truth(truth),
            clauses: vec![clause.clone()],
            is_confirmed,
        };
        Ok(match (grants, denies) {
            _ if odds > UNCLEAR => found(
                true,
                grants.unwrap_or(best),
                by_judge == FOLLOWS && scores[0] > scores[1] - UNCLEAR,
            ),
            (None, Some(clause)) => found(false, clause, true),
            _ if odds > -UNCLEAR || by_judge == FOLLOWS => Outcome::Unclear,
            _ if best.has_act && best.relevance > 0.0 => found(false, best, false),
            _ => Outcome::NotFound,
        })
    }

    pub(super) async fn choice(&mut self) -> Result<Outcome> {
        self.find(|_| true).await?;
        let clauses = self.best(WEIGHED);
        let Some(best) = clauses.first() else { return Ok(Outcome::NotFound) };
        let (options, request) = options(self.asking.column);
        let scores = self.scores(&clauses, &options, &request).await?;
        let chosen = highest(&scores);
        if chosen + 1 == options.len() {
            return Ok(Outcome::NotFound);
        } else if scores.iter().filter(|&&it| it > scores[chosen] - UNCLEAR).count() > 1 {
            return Ok(Outcome::Unclear);
        }
        let (judge, question) = (self.writer.record.judge, &self.asking.column.question);
        let option = options[chosen].clone();
        for clause in &clauses {
            if bears_out(judge, question, clause, &option).await {
                return Ok(Outcome::text(option, clause, true));
            }
        }
        Ok(Outcome::text(option, best, false))
    }

    /// The model picks by number, so the words are the document's own.
    pub(super) async fn quotation(&mut self) -> Result<Outcome> {
        self.find(|_| true).await?;
        if self.has_nothing_to_read().await? {
            return Ok(Outcome::NotFound);
        }
        let clauses = self.best(WEIGHED);
        let (options, _) = with_denial((1..=clauses.len()).map(|it| it.to_string()).collect());
        let said = Vec::from_iter(clauses.iter().map(|it| it.said.as_str()));
        let turns = prompts::quotation(&said, &self.asking.column.question);
        self.writer.record.read.add(&Vec::from_iter(clauses.iter().flat_map(Clause::excerpts)));
        let mut scores = self.writer.scores(turns, &options).await?;
        let own_choice = highest(&scores);
        scores.iter_mut().zip(&clauses).for_each(|(score, it)| *score += 2.0 * weight_of(it));
        let chosen = highest(&scores);
        Ok(clauses.get(chosen).map_or(Outcome::NotFound, |clause| {
            let is_confirmed = chosen == own_choice && clause.relevance > 0.0;
            Outcome::text(clause.said.clone(), clause, is_confirmed)
        }))
    }
}

/// What a clause's relevance adds to the log-odds that it holds the answer.
pub(super) fn weight_of(clause: &Clause) -> f64 {
    f64::from(clause.relevance / 10.0).clamp(-1.0, 1.0)
}

fn is_negative(clause: &Clause) -> bool {
    DENYING.is_in(&words(clause.rule()))
}
