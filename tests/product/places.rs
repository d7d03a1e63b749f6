//! A document's structure, from its file to the model, the citation and the viewer.

use carrel_core::{Drawn, PageView, Quoted};
use serde_json::{Value, json};

use crate::{
    fixtures,
    mock::Mock,
    support::{Desk, assert_mentions, succeeds},
};

const TWICE: &str = "Notice must be given in writing.";

fn contract() -> [String; 2] {
    [
        format!(
            "1. The tenant pays a rent of 900 euros.\n\
             2. The tenant may keep pets in the yard. {TWICE}\n\
             3. The landlord may raise the deposit. {TWICE}\n\
             4. The tenant services the boiler every autumn, at her own cost."
        ),
        "That duty lapses while the roof leaks.\n5. The keys go back on the last day.".into(),
    ]
}

fn pdf(desk: &Desk) -> String {
    let [first, second] = contract();
    desk.file("lease.pdf", fixtures::pdf(&[&first, &second]))
}

#[tokio::test]
async fn a_sentence_that_stands_twice_is_named_and_highlighted_where_it_was_cited() {
    let (desk, server) = (Desk::new(), Mock::saying(TWICE));
    let (file, core) = (pdf(&desk), desk.core().await);
    let mut tops = Vec::new();
    for (question, place) in [("And for pets?", "clause 2"), ("And for the deposit?", "clause 3")] {
        let cited = server.reply(&desk, &["ask", question, "--doc", &file])["citations"][0].take();
        assert_eq!([&cited["quote"], &cited["place"]], [TWICE, &format!("{place}, p. 1")]);

        let quoted: Quoted = serde_json::from_value(cited.clone()).unwrap();
        let view = core.viewer.page_view(cited["document"].as_str().unwrap(), 1, Some(&quoted));
        let Ok(PageView::Image { highlights, .. }) = view else { panic!("{view:?}") };
        tops.push(highlights[0].y);
    }
    assert!(tops[0] < tops[1], "{tops:?}");
}

#[test]
fn the_model_is_given_all_of_a_clause_that_goes_on_over_the_page() {
    let (desk, server) = (Desk::new(), Mock::saying("That duty lapses while the roof leaks."));
    let ask = ["ask", "Who services the boiler?", "--doc", &pdf(&desk), "--read", "passages"];
    let reply = server.reply(&desk, &ask);

    let prompt = server.requests()[0].to_string();
    assert!(prompt.contains("while the roof leaks") && !prompt.contains("The keys"), "{prompt}");
    assert_eq!(reply["citations"][0]["place"], "clause 4, p. 2");
}

#[test]
fn a_file_with_no_pages_is_outlined_cited_and_covered_by_its_clauses() {
    let (desk, server) = (Desk::new(), Mock::saying("The keys go back on the last day."));
    let [first, second] = contract().map(|page| page.replace('\n', "<p>"));
    let html = format!("<h1>Lease</h1><p>{first}<p>{second}<h1>Parking</h1><p>One bay is let.");
    let file = desk.file("lease.html", html);

    let outline = desk.json(&["outline", &file])["outline"].take();
    let texts = Vec::from_iter(outline.as_array().unwrap().iter().map(|it| it["text"].to_string()));
    assert_eq!((texts.len(), &*texts[2]), (7, "\"2. The tenant may keep pets in the yard.\""));
    let hits = desk.text(&["search", "bay", "--keywords", "--doc", &file]);
    assert_mentions(&hits, "lease.html, “Parking”\n");
    assert_mentions(&desk.text(&["docs", "list"]), "2 sections");

    let ask = ["ask", "When do the keys go back?", "--doc", &file, "--read", "passages"];
    let printed = succeeds(&mut server.command(&desk, &ask));
    assert_mentions(&printed, "last day. [clause 5]");
    assert_mentions(&printed, "Read excerpts from lease.html: ");
    assert!(!printed.contains("page"), "{printed}");

    let chat = desk.json(&["chats", "list"])["chats"][0]["id"].take();
    let shown = desk.json(&["chats", "show", chat.as_str().unwrap()])["messages"][1].take();
    assert_mentions(&printed, shown["wording"]["coverage"][0].as_str().unwrap());
    assert_mentions(shown["wording"]["copy"].as_str().unwrap(), "[1] lease.html, clause 5: “5.");
    assert_eq!(shown["citations"][0]["page"], 1);
}

#[tokio::test]
async fn a_cited_row_has_its_header_and_unit_and_the_viewer_gets_the_same_cells() {
    let (desk, server) = (Desk::new(), Mock::saying("Zennor sold 777."));
    let rows = String::from_iter((0..90).map(|n| format!("<tr><td>Shop {n}<td>{n}.5<td>a | b")));
    let html = format!(
        "<table><caption>Sales (in thousands)</caption><tr><th>Site<th>Sold<th>Note{rows}\
         <tr><td>Zennor<td>777<td><del>shut</del></table>"
    );
    let file = desk.file("sales.html", html);
    let ask = ["ask", "What did Zennor sell?", "--doc", &file, "--read", "passages"];
    let reply = server.reply(&desk, &ask);
    assert_mentions(&server.requests()[0].to_string(), "(in thousands)\\nSite | Sold | Note");

    let cited = &reply["citations"][0];
    let cells = |row: &Value| {
        Value::from_iter(row.as_array().unwrap().iter().map(|it| it["runs"][0]["text"].clone()))
    };
    let table = &cited["blocks"][0];
    let shown = Value::from_iter(table["rows"].as_array().unwrap().iter().map(cells));
    assert_eq!(shown, json!([["Site", "Sold", "Note"], ["Zennor", "777", "shut"]]));
    assert_eq!(table["unit"], "in thousands");
    assert_eq!(table["rows"][1][2]["runs"][0]["standing"], "struck");
    let export =
        desk.text(&["chats", "export", reply["chat"].as_str().unwrap(), "--format", "html"]);
    assert_mentions(&export, "(in thousands)\nSite | Sold | Note\nZennor | 777");

    let (core, id) = (desk.core().await, cited["document"].as_str().unwrap());
    let Ok(PageView::Text { blocks, .. }) = core.viewer.page_view(id, 1, None) else { panic!() };
    let Some(Drawn::Table { rows, .. }) = blocks.last() else { panic!("{blocks:?}") };
    assert_eq!((rows[1].len(), &*rows[1][2].runs[0].text), (3, "a | b"));
    assert_eq!(core.viewer.count_matches(id, "zennor 777 shut").await.unwrap().len(), 1);
}
