//! Long contracts from a seed, with edits, as Markdown, Word and PDF files.
//!
//! Their clauses are made of few phrases, so that many resemble each other, as real ones do.

use std::io::Cursor;

use docx_rs::{Docx, Paragraph, Run};
use fastrand::Rng;

use crate::fixtures::{Pdf, show};

const PARTIES: &str = "The Supplier|The Customer|Each party|The Guarantor|The Agent";
const ACTS: &str =
    "deliver|insure|inspect|repair|return|store|audit|replace|approve|label|test|register";
const THINGS: &str = "the goods|the records|all spare parts|the sub-contracted work|the samples|\
    each shipment|the software|its equipment|the drawings|the premises|any third-party data";
const WAYS: &str = "at its own cost|in good faith|on written request|with reasonable care|\
    during business hours|as the law requires|before final payment|at the agreed site";
const CLAUSES_IN_ARTICLE: usize = 9;

#[derive(Clone)]
pub struct Clause {
    id: usize,
    pub text: String,
    /// The id of a clause that it refers to.
    refers: Option<usize>,
}

/// Each article is a list of clauses, which are numbered as they are written.
#[derive(Clone)]
pub struct Contract(Vec<Vec<Clause>>);

/// What a comparison must report: a kind, and the clause on each side.
pub type Expected = (&'static str, Option<String>, Option<String>);

fn clause(id: usize, random: &mut Rng) -> Clause {
    let sentence = |_| {
        let [party, act, thing, way] = [PARTIES, ACTS, THINGS, WAYS]
            .map(|all| random.choice(Vec::from_iter(all.split('|'))).unwrap());
        format!("{party} shall {act} {thing} {way} within {} days.", random.u32(10..99))
    };
    let count = 2 + id % 3;
    Clause { id, text: Vec::from_iter((0..count).map(sentence)).join(" "), refers: None }
}

impl Contract {
    pub fn new(articles: usize, random: &mut Rng) -> Self {
        let mut all =
            Vec::from_iter((0..articles * CLAUSES_IN_ARTICLE).map(|id| clause(id, random)));
        // Those that are referred to are never edited.
        for referring in all.iter_mut().skip(7).step_by(CLAUSES_IN_ARTICLE) {
            referring.refers = Some(random.usize(..articles) * CLAUSES_IN_ARTICLE + 8);
        }
        Self(all.chunks(CLAUSES_IN_ARTICLE).map(<[_]>::to_vec).collect())
    }

    /// With one edit in each of so many articles.
    pub fn edited(&self, edits: usize, random: &mut Rng) -> (Self, Vec<Expected>) {
        let (mut new, mut expected) = (self.clone(), Vec::new());
        let mut articles = Vec::from_iter(0..self.0.len());
        random.shuffle(&mut articles);
        let (edited, others) = articles.split_at(edits);
        for (count, &article) in edited.iter().enumerate() {
            let (clauses, at) = (&mut new.0[article], random.usize(..7));
            let old = clauses[at].text.clone();
            let mut change = |from: &str, to: &str| {
                let places = Vec::from_iter(old.match_indices(from).map(|it| it.0));
                let start = random.choice(places).unwrap();
                clauses[at].text.replace_range(start..start + from.len(), to);
                ("changed", Some(old.clone()), Some(clauses[at].text.clone()))
            };
            expected.push(match count % 7 {
                0 => change("within ", "within 1"),
                1 => change("shall", "shall not"),
                2 => change("shall", "may"),
                3 => change(" days.", " months."),
                4 => ("removed", Some(clauses.remove(at).text), None),
                5 => {
                    clauses.insert(at, clause(1_000_000 + count, random));
                    ("added", None, Some(clauses[at].text.clone()))
                }
                _ => {
                    let moved = clauses.remove(at);
                    new.0[others[count % others.len()]].insert(4, moved);
                    ("moved", Some(old.clone()), Some(old))
                }
            });
        }
        (new, expected)
    }

    /// Each with whether it is a heading.
    fn paragraphs(&self) -> Vec<(bool, String)> {
        let numbered = |(article, clauses): (usize, &Vec<Clause>)| {
            Vec::from_iter((1..).zip(clauses).map(|(at, it)| (it.id, format!("{article}.{at}"))))
        };
        let numbers =
            std::collections::HashMap::<_, _>::from_iter((1..).zip(&self.0).flat_map(numbered));
        let mut all = Vec::new();
        for (article, clauses) in (1..).zip(&self.0) {
            let act = ACTS.split('|').cycle().nth(article).unwrap();
            all.push((true, format!("{article}. Duty to {act}")));
            for Clause { id, text, refers } in clauses {
                let more = refers.map(|it| format!(" This is subject to clause {}.", numbers[&it]));
                all.push((false, format!("{} {text}{}", numbers[id], more.unwrap_or_default())));
            }
        }
        all
    }

    /// A PDF's lines and pages break where the seed has them.
    pub fn file(&self, format: &str, random: &mut Rng) -> Vec<u8> {
        let paragraphs = self.paragraphs().into_iter();
        match format {
            "md" => {
                let line = |(is_heading, text)| {
                    format!("{}{text}\n\n", if is_heading { "## " } else { "" })
                };
                String::from_iter(paragraphs.map(line)).into_bytes()
            }
            "docx" => {
                let add = |docx: Docx, (is_heading, text): (bool, String)| {
                    let paragraph = Paragraph::new().add_run(Run::new().add_text(text));
                    docx.add_paragraph(if is_heading {
                        paragraph.outline_lvl(0)
                    } else {
                        paragraph
                    })
                };
                let mut file = Cursor::new(Vec::new());
                paragraphs.fold(Docx::new(), add).build().pack(&mut file).unwrap();
                file.into_inner()
            }
            _ => pdf(paragraphs, random),
        }
    }
}

fn pdf(paragraphs: impl Iterator<Item = (bool, String)>, random: &mut Rng) -> Vec<u8> {
    let (columns, rows, draft) = (random.usize(62..88), random.usize(36..48), random.u32(..99));
    let mut lines = Vec::new();
    for (is_heading, text) in paragraphs {
        let (size, mut line) = (if is_heading { 13.0 } else { 10.5 }, String::new());
        for word in text.split_inclusive([' ', '-']) {
            if line.len() + word.len() > columns {
                lines.push((size, std::mem::take(&mut line)));
            }
            line += word;
        }
        lines.extend([(size, line), (size, String::new())]);
    }
    let page = |pdf: Pdf, (number, lines): (u32, &[(f32, String)])| {
        let line = |(at, (size, text)): (u8, &(f32, String))| {
            show(72.0, 90.0 + 13.0 * f32::from(at), *size, text.trim_end())
        };
        let header = show(72.0, 40.0, 8.0, &format!("Supply agreement, draft {draft}"));
        let footer = show(300.0, 760.0, 8.0, &format!("Page {number}"));
        pdf.page(&[header, (0..).zip(lines).map(line).collect(), footer].concat())
    };
    (1..).zip(lines.chunks(rows)).fold(Pdf::default(), page).bytes()
}
