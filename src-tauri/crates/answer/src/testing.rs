//! A corpus of strings, and an author that follows a script.

use std::{
    collections::{HashMap, VecDeque},
    sync::Mutex,
};

use async_trait::async_trait;
use carrel_error::{Error, Result};
use carrel_text::{Excerpt, Language, Page, Paging, Span, Structure, Words, stems, words};
use tokio::sync::mpsc::UnboundedSender;

use crate::{
    Author, Checklist, Choosing, Chosen, Column, Corpus, Depth, Finish, Found, Grammar, Heard,
    Judge, Judgement, Match, Prompt, Sequel, Source, Stats, Traits, Writing, Written,
};

fn page(number: u32, text: &str) -> Page {
    Page::new(number, text.into(), Structure::default())
}

pub fn excerpts(file: &str, pages: &[&str]) -> Vec<Excerpt> {
    let language = Language::of_pages(pages);
    let page = |(number, text): (u32, &&str)| Page { language, ..page(number, text) };
    (1..).zip(pages).map(|it| Excerpt::whole(file, file, page(it))).collect()
}

/// The signs stand between commas, and a question may have its title before a colon.
pub fn checklist(name: &str, signs: &str, questions: &[&str]) -> Checklist {
    let column = |line: &&str| {
        let (title, question) = line.split_once(": ").unwrap_or(("", line));
        Column { title: title.into(), ..Column::asking(question) }
    };
    Checklist {
        name: name.into(),
        columns: questions.iter().map(column).collect(),
        signs: signs.split_terminator(',').map(String::from).collect(),
        ..Checklist::default()
    }
}

/// A document's id is its name, and each of its paragraphs is a passage.
#[derive(Debug)]
pub struct Shelf {
    sources: Vec<Source>,
    pages: Vec<Excerpt>,
    notes: Mutex<HashMap<String, String>>,
}

impl Shelf {
    pub fn new(documents: &[(&str, &[&str])]) -> Self {
        let source = |&(name, pages): &(&str, &[&str])| Source {
            id: name.into(),
            name: name.into(),
            pages: pages.len() as u32,
            paging: Paging::Pages,
            language: Language::of_pages(pages),
            reading: 0,
            text_bytes: pages.concat().len(),
            scanned: Vec::new(),
            unreadable: Vec::new(),
            partial: Vec::new(),
        };
        Self {
            sources: documents.iter().map(source).collect(),
            pages: documents.iter().flat_map(|(name, pages)| excerpts(name, pages)).collect(),
            notes: Mutex::default(),
        }
    }

    /// One document, whose pages have the structure that [`carrel_text::testing`] gives them.
    pub fn sketched(name: &str, sketches: &[&str]) -> Self {
        let pages = carrel_text::testing::pages(sketches).into_iter();
        let pages = pages.map(|page| Excerpt::whole(name, name, page)).collect();
        Self { pages, ..Self::new(&[(name, sketches)]) }
    }

    pub fn in_sheets(mut self) -> Self {
        self.sources.iter_mut().for_each(|source| source.paging = Paging::Sheets);
        self
    }

    /// Has the first page of each document count as partly read.
    pub fn partly_read(mut self) -> Self {
        self.sources.iter_mut().for_each(|source| source.partial.push(1));
        self
    }

    fn passages(&self) -> impl Iterator<Item = Excerpt> {
        self.pages.iter().flat_map(|page| page.text().split("\n\n").map(|text| page.part(text)))
    }
}

#[async_trait]
impl Corpus for Shelf {
    fn sources(&self) -> &[Source] {
        &self.sources
    }

    fn page(&self, document: &str, number: u32, _: u32) -> Result<Page> {
        let mut own = self.pages.iter().filter(|page| page.document == document);
        Ok(Page::clone(&own.nth(number as usize - 1).unwrap().page))
    }

    async fn find(&self, question: &str, _: &[&str], _: Depth) -> Result<Found> {
        let shared = |it: &Excerpt| stems(it.text()).intersection(&stems(question)).count();
        let mut passages = Vec::from_iter(self.passages().filter(|it| shared(it) > 0));
        passages.sort_by_key(|it| std::cmp::Reverse(shared(it)));
        let to_match = |span: Span| Match { span, header: 0..0 };
        let matches = Vec::from_iter(passages.iter().map(Excerpt::span).map(to_match));
        Ok(Found {
            worth_reading: matches.clone(),
            is_weak: matches.is_empty(),
            matches,
            unindexed: Vec::new(),
        })
    }

    async fn rerank(&self, _: &str, _: Vec<String>) -> Result<Option<Vec<f32>>> {
        Ok(None)
    }

    fn only(&self, document: &str) -> Box<dyn Corpus> {
        Box::new(Self {
            sources: self.sources.iter().filter(|it| it.id == document).cloned().collect(),
            pages: self.pages.iter().filter(|it| it.document == document).cloned().collect(),
            notes: Mutex::default(),
        })
    }

    fn holds(&self, wanted: Words) -> bool {
        let spaced = |text: &str| format!(" {} ", words(text).join(" "));
        self.passages().any(|passage| {
            let has = |phrase: &String| {
                spaced(passage.text()).contains(&spaced(phrase))
                    || (stems(phrase).len() == 1 && stems(phrase).is_subset(&stems(passage.text())))
            };
            match wanted {
                Words::Any(phrases) => phrases.iter().any(has),
                Words::All(phrases) => phrases.iter().all(has),
            }
        })
    }

    fn says(&self, wanted: Words) -> bool {
        self.passages().any(|it| wanted.are_in(&it.page.own_text(it.bytes()), it.page.language))
    }

    fn note(&self, _: &str, recipe: &str) -> Result<Option<String>> {
        Ok(self.notes.lock().unwrap().get(recipe).cloned())
    }

    fn keep_note(&self, _: &str, recipe: &str, text: &str) -> Result<()> {
        self.notes.lock().unwrap().insert(recipe.into(), text.into());
        Ok(())
    }
}

pub fn run<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(work)
}

#[derive(Debug)]
pub struct NoJudge;

#[async_trait]
impl Judge for NoJudge {
    async fn judge(&self, _: &str, _: &str) -> Option<Judgement> {
        None
    }
}

/// A judge that always says the same.
#[async_trait]
impl Judge for Judgement {
    async fn judge(&self, _: &str, _: &str) -> Option<Judgement> {
        Some(*self)
    }
}

/// Each word is a token. It fails at the word `FAIL`, and when its replies have run out.
#[derive(Debug)]
pub struct Script {
    pub traits: Traits,
    pub replies: VecDeque<String>,
    pub prompts: Vec<Prompt>,
    pub sequel: Option<Sequel>,
}

impl Script {
    pub fn new(context: usize, replies: &[&str]) -> Self {
        Self {
            traits: Traits {
                context,
                reading_speed: context as f64,
                size: Some(1.0),
                ..Traits::default()
            },
            replies: replies.iter().map(|&reply| reply.into()).collect(),
            prompts: Vec::new(),
            sequel: None,
        }
    }

    async fn reply_to(&mut self, prompt: Prompt, heard: &UnboundedSender<Heard>) -> Result<String> {
        assert!(self.measure(&prompt).await? < self.traits.context);
        self.prompts.push(prompt);
        let reply = self.replies.pop_front().ok_or_else(|| Error::failed("The script ran out"))?;
        heard.send(Heard::Reading(1.0)).ok();
        Ok(reply)
    }
}

fn tokens(text: &str) -> usize {
    text.split_whitespace().count()
}

#[async_trait]
impl Author for Script {
    async fn traits(&mut self) -> Result<Traits> {
        Ok(self.traits.clone())
    }

    async fn measure(&mut self, prompt: &Prompt) -> Result<usize> {
        Ok(prompt.turns.iter().map(|turn| tokens(&turn.content)).sum())
    }

    async fn count(&mut self, texts: Vec<String>) -> Result<Vec<usize>> {
        Ok(texts.iter().map(|text| tokens(text)).collect())
    }

    async fn unread(&mut self, prompt: &Prompt) -> Result<usize> {
        Ok(tokens(&prompt.turns[0].content))
    }

    async fn write(
        &mut self,
        Writing { prompt, max_tokens, grammar, stop }: Writing<'_>,
        heard: UnboundedSender<Heard>,
    ) -> Result<Written> {
        let reply = self.reply_to(prompt.clone(), &heard).await?;
        if matches!(grammar, Some(Grammar::Schema(_) | Grammar::Object)) && !reply.contains("FAIL")
        {
            serde_json::from_str::<serde_json::Value>(&reply).expect("no author could write this");
        }
        let ended = |finish| Ok(Written { finish, shortfall: None });
        for (count, word) in reply.split_inclusive(' ').enumerate() {
            tokio::task::yield_now().await;
            match word.trim() {
                _ if stop.is_cancelled() => return ended(Finish::Stopped),
                _ if count == max_tokens => return ended(Finish::Length),
                "FAIL" => return Err(Error::failed("The model stopped")),
                _ => drop(heard.send(Heard::Text(word.into()))),
            }
        }
        ended(Finish::Done)
    }

    /// Its next reply is the option that it picks.
    async fn choose(
        &mut self,
        Choosing { turns, options, stop }: Choosing<'_>,
        heard: UnboundedSender<Heard>,
    ) -> Result<Chosen> {
        let reply = self.reply_to(Prompt::without_thinking(turns.into()), &heard).await?;
        match options.iter().position(|option| *option == reply) {
            _ if stop.is_cancelled() => Err(Error::stopped()),
            Some(index) => Ok(Chosen { index, shares: None, shortfall: None }),
            None if reply == "FAIL" => Err(Error::failed("The model stopped")),
            None => panic!("{reply:?} is not among {options:?}"),
        }
    }

    fn prepare_for(&mut self, sequel: Sequel) {
        self.sequel = Some(sequel);
    }

    fn stats(&self) -> Option<Stats> {
        None
    }
}
