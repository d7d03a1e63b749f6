//! Which rows and columns of a table a sentence names.

use carrel_text::{Excerpt, Line, Table, is_number, shortened};

use crate::{
    arithmetic::Operation,
    english::{List, Terms, Word, terms, words, year},
};

/// These stand in the header of one column or of all, as the table happens to be laid out.
const OF_ANY_PERIOD: List = List("end ended ending fiscal period year years");
/// A row is named in full without these: "Granted during the year".
const DURING: &str = "during period year";
/// How much of what stands above a table may say what it is of.
const TITLE_BYTES: usize = 400;

/// A table, and where it stands.
#[derive(Debug, Clone)]
pub(crate) struct Placed {
    /// All of it.
    pub excerpt: Excerpt,
    pub table: Table,
    /// Its headings, the text just above it, its unit and the name of its first column.
    pub title: String,
}

/// The rows, or the columns, that some words of a sentence fit equally well.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Mention {
    pub members: Vec<usize>,
    /// The sentence's words of the name, and those with any that narrow it down.
    pub own: Terms,
    pub terms: Terms,
    /// Whether the sentence has all of the name.
    pub is_whole: bool,
    /// The byte of the sentence at which it is told from the others.
    pub at: usize,
}

struct Name {
    index: usize,
    own: Terms,
    /// What narrows it down, and need not be said: its section, or words in brackets.
    more: Terms,
}

impl Placed {
    /// The table that the byte `at` of the excerpt's page stands in.
    pub fn at(excerpt: &Excerpt, at: usize) -> Option<Self> {
        let page = &excerpt.page;
        let (table, bytes) =
            (page.table(at)?, page.blocks_in(&(at..at + 1)).first()?.bytes.clone());
        let above = page.text.ceil_char_boundary(bytes.start.saturating_sub(TITLE_BYTES));
        let title = [
            page.surroundings(bytes.start),
            page.own_text(&(above..bytes.start)),
            table.unit.clone().unwrap_or_default(),
            table.columns.first().cloned().unwrap_or_default(),
        ];
        Some(Self { excerpt: excerpt.at(bytes)?, table, title: title.join("\n") })
    }

    /// The columns that hold figures.
    pub fn value_columns(&self) -> Vec<usize> {
        let figures = self.table.lines.iter().flat_map(Line::figures);
        std::collections::BTreeSet::from_iter(figures.map(|it| it.0.column)).into_iter().collect()
    }

    /// What the names of all those columns have alike.
    pub fn shared_terms(&self) -> Terms {
        let names = self.value_columns().into_iter().map(|it| terms(&self.table.columns[it]));
        names.reduce(|a, b| &a & &b).unwrap_or_default()
    }

    /// The last year in a column's name.
    pub fn year_of(&self, column: usize) -> Option<u16> {
        terms(&self.table.columns[column]).iter().filter_map(|term| year(term)).max()
    }

    pub fn columns_named(&self, said: &[Word]) -> Vec<Mention> {
        let name = |index: usize| {
            let words = words(&self.table.columns[index]).into_iter();
            let own = words.filter(|it| it.is_telling() && !OF_ANY_PERIOD.has(&it.lower));
            Name { index, own: own.map(|it| it.term).collect(), more: Terms::new() }
        };
        let mut names = Vec::from_iter(self.value_columns().into_iter().map(name));
        let shared = names.iter().map(|it| it.own.clone()).reduce(|a, b| &a & &b);
        if let Some(shared) = shared.filter(|_| names.len() > 1) {
            names.iter_mut().for_each(|name| name.own = &name.own - &shared);
        }
        let is_said = |term: &String| said.iter().any(|word| word.term == *term);
        let years =
            |name: &Name| Vec::from_iter(name.own.iter().filter(|it| year(it).is_some()).cloned());
        if said.iter().any(|word| year(&word.term).is_some()) {
            names.retain(|name| years(name).is_empty() || years(name).iter().any(is_said));
        }
        // A column "2031 vs. 2030" is not what the two years name.
        if names.iter().any(|name| years(name).len() == 1) {
            let has_word = |name: &Name| name.own.iter().any(|it| !is_number(it) && is_said(it));
            names.retain(|name| years(name).len() < 2 || has_word(name));
        }
        mentions(names, said, |_, _| true)
    }

    pub fn rows_named(&self, said: &[Word]) -> Vec<Mention> {
        let name = |(index, line): (usize, &Line)| {
            line.figures().next()?;
            let others = line.entries.iter().skip(1).filter(|it| it.amount.is_none());
            let more = [&line.section, &line.label].into_iter().chain(others.map(|it| &it.text));
            // Under a column of figures, a row with no name is their sum.
            let label = if line.label.is_empty() { "total".into() } else { bare(&line.label) };
            let own = Some(&terms(&label) - &terms(DURING)).filter(|it| !it.is_empty());
            let more = more.flat_map(|it| terms(it)).collect();
            Some(Name { index, own: own.unwrap_or_else(|| terms(&label)), more })
        };
        let names = self.table.lines.iter().enumerate().filter_map(name).collect();
        let mut rows = mentions(names, said, |held, all| 2 * held >= all);

        // The "change" of "the change in rent" is not half of the row "Change in stock".
        let cues = said.iter().filter(|word| Operation::is_named_by(word));
        let cues = Terms::from_iter(cues.map(|word| word.term.clone()));
        rows.retain(|it| it.is_whole || !it.terms.is_subset(&cues));
        // Beside a row that is named in full, one that shares only the table's subject is not meant.
        let whole = rows.iter().filter(|it| it.is_whole && !it.is_only_total());
        let explained = Terms::from_iter(whole.flat_map(|it| it.terms.clone()));
        if !explained.is_empty() {
            let known = &(&explained | &terms(&self.title)) | &cues;
            rows.retain(|it| !it.is_only_total() && (it.is_whole || !it.terms.is_subset(&known)));
        }
        rows
    }

    /// A column's name, without its unit and the marks of its footnotes.
    pub fn column_label(&self, column: usize) -> String {
        let name = bare(&self.table.columns[column]);
        let is_unit = |word: &&str| word.contains(['$', '£', '€', '’']) && !word.ends_with("’s");
        shortened(&Vec::from_iter(name.split(' ').filter(|it| !is_unit(it))).join(" "), 80)
    }

    /// With its section, if another row has the same label.
    pub fn row_label(&self, row: usize) -> String {
        let Line { label, section, .. } = &self.table.lines[row];
        let is_shared = self.table.lines.iter().filter(|it| it.label == *label).count() > 1;
        let own = if label.is_empty() { "Total".into() } else { without_notes(label) };
        match bare(section) {
            section if section.is_empty() || !(is_shared || own == "Total") => own,
            section => format!("{own} ({section})"),
        }
    }
}

impl Mention {
    fn is_only_total(&self) -> bool {
        self.terms.iter().eq(["total"])
    }
}

/// In the order in which they are said. A name that is only part of another that is said goes.
fn mentions(names: Vec<Name>, said: &[Word], suffices: fn(usize, usize) -> bool) -> Vec<Mention> {
    let all = Terms::from_iter(said.iter().map(|word| word.term.clone()));
    let mut found = Vec::<Mention>::new();
    for Name { index, own, more } in names {
        let held = &own & &all;
        if held.is_empty() || !suffices(held.len(), own.len()) {
            continue;
        }
        let (is_whole, terms) = (held == own, &held | &(&more & &all));
        match found.iter_mut().find(|it| it.terms == terms) {
            Some(same) if same.is_whole == is_whole => same.members.push(index),
            Some(same) if is_whole => (same.members, same.is_whole) = (vec![index], true),
            Some(_) => {}
            None => found.push(Mention { members: vec![index], own: held, terms, is_whole, at: 0 }),
        }
    }
    let others = found.clone();
    found.retain(|it| {
        !others.iter().any(|more| it.terms != more.terms && it.terms.is_subset(&more.terms))
    });
    let others = found.clone();
    for mention in &mut found {
        let sharers =
            |word: &&Word| others.iter().filter(|it| it.terms.contains(&word.term)).count();
        let own = said.iter().filter(|word| mention.terms.contains(&word.term));
        mention.at = own.min_by_key(sharers).map_or(0, |word| word.bytes.start);
    }
    found.sort_by_key(|mention| mention.at);
    found
}

/// Without what stands in brackets, unless that is all.
fn bare(name: &str) -> String {
    let bare = without_brackets(name, |_| true);
    if bare.is_empty() { name.into() } else { bare }
}

/// Without "(1)", "(a)" and "(Note 7)".
fn without_notes(name: &str) -> String {
    without_brackets(name, |inside| inside.len() <= 2 || inside.to_lowercase().starts_with("note"))
}

fn without_brackets(name: &str, goes: fn(&str) -> bool) -> String {
    let (mut kept, mut depth, mut start) = (String::new(), 0_usize, 0);
    for c in name.chars() {
        start = if depth == 0 { kept.len() } else { start };
        kept.push(c);
        depth += usize::from(c == '(');
        if c == ')' && depth > 0 {
            depth -= 1;
            if depth == 0 && goes(&kept[start + 1..kept.len() - 1]) {
                kept.truncate(start);
            }
        }
    }
    Vec::from_iter(kept.split_whitespace()).join(" ").trim_end_matches([':', '*', ',']).into()
}
