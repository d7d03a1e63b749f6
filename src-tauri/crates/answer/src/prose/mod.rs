//! A document as whole sentences, which is how it is quoted.
//!
//! Half of a sentence can say the opposite of all of it: "may terminate on 30 days' notice / if the
//! rent is late". So a sentence here goes on over lines, running headers and pages, and one that leads
//! in to a list has its items.

mod abridging;
mod conditions;
mod pieces;
#[cfg(test)]
mod tests;

use carrel_text::{Excerpt, Heading};

pub(crate) use self::conditions::drops_condition;
use self::pieces::{BULLETS, Piece, dangles, has_label, length, starts_low, without_joint};
use crate::{
    check::Quote,
    english::{List, words},
};

/// No entry of a list can stand alone after a lead-in with one of these.
const GOVERNING: List = List("except if neither no not unless");

#[derive(Debug, Clone)]
pub(crate) struct Sentence {
    /// Where it stands: one part, and another after each break of a page.
    pub parts: Vec<Excerpt>,
    /// Its live words on one line, without the number of its clause.
    pub said: String,
    /// The title that it follows, as in "(b) Fees. The tenant pays…".
    pub title: Option<String>,
    /// False for a heading, or a table's row.
    pub is_prose: bool,
}

#[derive(Debug)]
pub(crate) struct Prose {
    /// In order. An entry of a list that can stand alone is there twice: in the list, and after it.
    pub sentences: Vec<Sentence>,
}

impl Prose {
    pub fn of(pages: &[Excerpt]) -> Self {
        let (pieces, mut sentences) = (pieces::of(pages), Vec::new());
        let (mut rest, mut title) = (&pieces[..], None);
        while let Some(first) = rest.first() {
            let is_label = first.marker.is_none() && first.said.ends_with(':') && length(rest) > 1;
            if first.is_title() && !is_label {
                (title, rest) = (Some(first.said.clone()), &rest[1..]);
                continue;
            }
            let own;
            (own, rest) = rest.split_at(length(rest));
            sentences.push(Sentence::of(own, title.take()));
            if own.len() > 1 && !GOVERNING.is_in(&words(&first.said)) {
                let bullets = own[1..].iter().filter(|it| it.is_whole_bullet());
                sentences.extend(bullets.map(|it| Sentence::of(std::slice::from_ref(it), None)));
            }
        }
        Self { sentences }
    }

    /// Without tables, headings and boilerplate.
    pub fn body(&self) -> impl Iterator<Item = &Sentence> {
        self.sentences.iter().filter(|it| it.is_prose && !it.is_boilerplate())
    }

    /// The shortest that has the excerpt's last word. Its first may be a clause's number.
    pub fn holding(&self, excerpt: &Excerpt) -> Option<&Sentence> {
        let last = excerpt.bytes_of(excerpt.text().trim_end()).end.checked_sub(1)?;
        let holds =
            |it: &Excerpt| it.page.number == excerpt.page.number && it.bytes().contains(&last);
        self.sentences.iter().rfind(|it| it.parts.iter().any(holds))
    }

    /// Of a form's "Allergies: Codeine.": that and the rest of its paragraph, up to the next label.
    pub fn entry<'p>(&'p self, labelled: &'p Sentence) -> Option<Vec<&'p Sentence>> {
        let last = labelled.parts.last().filter(|_| has_label(&labelled.said))?;
        let block = last.page.blocks_in(last.bytes()).last()?;
        let (page, end) = (last.page.number, last.bytes().end);
        let is_in_block = |it: &&Sentence| it.position() < (page, block.bytes.end);
        let after = self.sentences.iter().skip_while(|it| it.position() < (page, end));
        let rest = after.take_while(|it| is_in_block(it) && it.is_prose && !has_label(&it.said));
        Some([labelled].into_iter().chain(rest).collect())
    }

    /// The prose that stands under a heading.
    pub fn under<'p>(&'p self, heading: &Heading) -> impl Iterator<Item = &'p Sentence> {
        let before = |it: &Sentence| it.position() < (heading.page, heading.bytes.start);
        let after = &self.sentences[self.sentences.partition_point(before)..];
        after.iter().filter(|it| it.is_prose).take_while(|it| heading.holds(it.start()))
    }
}

impl Sentence {
    fn of(pieces: &[Piece], title: Option<String>) -> Self {
        let (mut parts, mut said) = (Vec::<Excerpt>::new(), String::new());
        for Piece { excerpt, marker, said: own, .. } in pieces {
            let marker = marker.filter(|_| !parts.is_empty());
            let marker = marker.map(|it| if it.contains(char::is_alphanumeric) { it } else { "•" });
            said.extend(marker.into_iter().chain([own.as_str()]).flat_map(|it| [it, " "]));
            let adjoins = |last: &mut Excerpt| {
                let gap = excerpt.page.text.get(last.bytes().end..excerpt.bytes().start);
                last.page.number == excerpt.page.number
                    && gap.is_some_and(|it| it.trim().is_empty())
            };
            let start = parts.pop_if(adjoins).as_ref().unwrap_or(excerpt).bytes().start;
            parts.extend(excerpt.at(start..excerpt.bytes().end));
        }
        let said = match pieces {
            [only] if only.is_whole_bullet() => without_joint(&only.said).into(),
            _ => said.trim_end().into(),
        };
        Self { parts, said, title, is_prose: pieces[0].block.is_prose() }
    }

    /// Its first part.
    pub fn start(&self) -> &Excerpt {
        &self.parts[0]
    }

    /// Its page, and its first byte there.
    pub fn position(&self) -> (u32, usize) {
        (self.start().page.number, self.start().bytes().start)
    }

    pub fn is_boilerplate(&self) -> bool {
        self.parts.iter().any(Excerpt::is_boilerplate)
    }

    /// Whether nothing shows that its start or its end is missing.
    pub fn is_whole(&self) -> bool {
        self.cuts() == [false; 2]
    }

    fn cuts(&self) -> [bool; 2] {
        let said = &self.said;
        [starts_low(said), dangles(said) || said.ends_with(':')].map(|it| it && self.is_prose)
    }

    /// In about so many characters at most, with "…" wherever words are left out or missing.
    pub fn abridged(&self, characters: usize) -> String {
        let ([at_start, at_end], said) = (self.cuts(), abridging::abridged(&self.said, characters));
        let after = if at_end && !said.ends_with('…') { " …" } else { "" };
        format!("{}{said}{after}", if at_start { "… " } else { "" })
    }

    /// For a model. A row's figures have their columns' names.
    pub fn in_words(&self, characters: usize) -> String {
        match self.is_prose {
            true => self.abridged(characters),
            false => Quote { excerpt: self.start().clone(), lead: None }.in_words(),
        }
    }

    /// Whether it has "such vote", and no vote before that.
    pub fn refers_back(&self) -> bool {
        let all = words(&self.said);
        all.array_windows().enumerate().any(|(at, [such, thing])| {
            such.lower == "such"
                && thing.is_telling()
                && thing.lower != "other"
                && !all[..at].iter().any(|before| before.term == thing.term)
        })
    }

    pub fn is_bullet(&self) -> bool {
        self.start().text().starts_with(BULLETS)
    }

    pub fn has_list(&self) -> bool {
        !abridging::items(&self.said).is_empty()
    }
}
