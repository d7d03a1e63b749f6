use carrel_answer::{Corpus, Depth};
use carrel_job::Job;
use carrel_runtime::{Folders, Runtime};
use carrel_text::{Cutter, Language, Page, Paging, Words, testing};
use carrel_vault::{Content, DocumentRow, NewDocument, Original, PageRow, Vault};

use super::*;

/// A paragraph of `pages` that starts with `# ` is a heading, and one with `9. ` a clause.
pub fn add(vault: &Vault, name: &str, pages: &[&str]) -> DocumentRow {
    let block = |text: &str| match text.strip_prefix("# ") {
        Some(heading) => format!("H1 {heading}\n"),
        None if text.starts_with("_ ") => format!("F {}\n", &text[2..]),
        None => match text.split_once(". ").filter(|it| it.0.parse::<u8>().is_ok()) {
            Some((number, rest)) => format!("C1 {{{number}.}} {rest}\n"),
            None => format!("P {text}\n"),
        },
    };
    let mut cutter = Cutter::default();
    let page = |(number, text): (u32, &&str)| {
        let sketch = String::from_iter(text.lines().filter(|it| !it.is_empty()).map(block));
        let label = Some((number + 100).to_string());
        let page = Page { number, label, ..testing::page(&sketch) };
        let passages = cutter.page(&page);
        (PageRow { page, source: "text".into(), layout: Vec::new() }, passages)
    };
    let new = NewDocument {
        name: name.into(),
        path: name.into(),
        original: Original { bytes: pages.concat().into_bytes(), password: None },
        content: Content {
            language: Language::of_pages(pages),
            format: "text".into(),
            paging: Paging::Pages,
            pages: (1..).zip(pages).map(page).collect(),
            warnings: Vec::new(),
            reader: 1,
            lacked_ocr: false,
        },
    };
    vault.add_document(&new).unwrap()
}

#[tokio::test]
async fn a_question_finds_its_page_by_words_by_place_or_by_the_questions_before() {
    let vault = Vault::in_memory().unwrap();
    let pages = [
        "Contents\nAnnex B .... 5",
        "The warranty runs for two years.",
        "12.3 Rent is due monthly, and is due in cash.\n\nRent, rent and more rent is due.",
        "Cash is due to the landlord. Rent in arrears bears interest.",
        "# Annex B\n\nKeys are listed here.",
        "# Late Fees\n\nRent for the shed is extra.",
    ];
    let documents = [add(&vault, "a", &pages)];
    let finder = Finder::new(Runtime::new(Folders::default()));
    let first = async |text, earlier: &[&str]| {
        let (question, job) = (Question::new(text, earlier), Job::silent());
        let found = finder.find(&vault, &question, Some(&documents), 9, Depth::Full, &job);
        found.await.unwrap().passages.first().map(|passage| passage.page.number)
    };

    assert_eq!(first("When is the rent due?", &["Is there a warranty?"]).await, Some(3));
    assert_eq!(first("What is the shed?", &["When is the rent due in cash?"]).await, Some(6));
    assert_eq!(first("And when does that end?", &["Is there a warranty?"]).await, Some(2));
    assert_eq!(first("Why?", &["Is there a warranty?", "When does it end?"]).await, Some(2));
    assert_eq!(first("Where is \"rent in arrears\" due?", &[]).await, Some(4));
    assert_eq!(first("What does clause 12.3 say?", &[]).await, Some(3));
    assert_eq!(first("Is rent due on p. 2?", &[]).await, Some(2));
    assert_eq!(first("What is on page 104?", &[]).await, Some(4));
    assert_eq!(first("What is on the last page?", &[]).await, Some(6));
    assert!(first("When is rent due in cash, in the annex?", &[]).await >= Some(5));
    assert_eq!(first("What is on page 99?", &[]).await, None);
}

#[tokio::test]
async fn hidden_text_is_found_last_and_is_neither_worth_reading_nor_said() {
    let (vault, job) = (std::sync::Arc::new(Vault::in_memory().unwrap()), Job::silent());
    let pages = ["[hidden: Rent, rent, Tomas.]", "The rent is paid by ~~Ann~~ Mira each month."];
    let documents = vec![add(&vault, "a", &pages)];
    let shelf = Shelf::new(&Finder::new(Runtime::new(Folders::default())), &vault, documents, &job);

    let found = shelf.find("rent", &[], Depth::Keywords).await.unwrap();
    let pages = [found.matches, found.worth_reading]
        .map(|all| Vec::from_iter(all.iter().map(|it| it.span.page)));
    assert_eq!(pages, [vec![2, 1], vec![2]]);
    for (name, is_said) in [("Tomas", false), ("Ann", false), ("Mira", true)] {
        let name = [name.into()];
        assert_eq!(
            (shelf.holds(Words::Any(&name)), shelf.says(Words::Any(&name))),
            (true, is_said)
        );
    }
}

#[tokio::test]
async fn a_passage_brings_the_clause_that_it_refers_to_and_the_definition_of_an_asked_term() {
    let (vault, job) = (std::sync::Arc::new(Vault::in_memory().unwrap()), Job::silent());
    let pages = [
        "1. “Key Staff” means the two founders.",
        "4. A bonus is paid to Key Staff on a sale, as defined in clause 9.",
        "5. The office opens at 9 and closes at 5.",
        "9. Any transfer of half of the shares counts.",
    ];
    let documents = vec![add(&vault, "a", &pages)];
    let shelf = Shelf::new(&Finder::new(Runtime::new(Folders::default())), &vault, documents, &job);
    let read = async |question| {
        let found = shelf.find(question, &[], Depth::Keywords).await.unwrap();
        Vec::from_iter(found.worth_reading.iter().map(|it| it.span.page))
    };
    assert_eq!(read("When is a bonus paid?").await, [2, 4]);

    let bonus =
        vault.passages(&vault.opening_passages(&shelf.ids()[0], 2).unwrap()).unwrap().remove(1);
    let needed = references::needed_by(&vault, &bonus, "Which key staff get one?").unwrap();
    assert_eq!(Vec::from_iter(needed.iter().map(|it| it.page.number)), [4, 1]);
}
