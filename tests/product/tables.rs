//! Review tables: typed cells, what a person does to them, checklists and the workbook.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Desk, assert_holds, assert_mentions};

pub const FLAT: &str = "This lease is made on 13 May 2031 between Harbour Estates and Mira Okafor.\n\n\
    The rent is $1,200 each month.\n\nThe tenant may sublet the flat.";
pub const MILL: &str = "This lease is made on the 2nd day of March, 2029.\n\n\
    The rent is $500 each month.\n\nThe landlord repairs the wheel.";

fn cells(table: &Value, row: usize) -> Value {
    let cells = table["rows"][row]["cells"].as_array().unwrap();
    cells.iter().map(|cell| json!([cell["value"], cell["mark"]])).collect()
}

#[test]
fn a_table_is_listed_shown_as_it_was_given_and_deleted_and_it_leaves_no_chat() {
    let desk = Desk::new();
    let made = desk.reply(&["table", "--column", "What is the rent?", "--doc", &desk.lease()]);
    let id = made["id"].as_str().unwrap();

    let entry = json!({"id": id, "title": "What is the rent?", "documents": 1, "collection": null});
    let listed = json!({"tables": [entry]});
    assert_eq!(desk.json(&["tables", "list"]), listed);
    assert_eq!(desk.json(&["tables", "show", id]), made);
    assert_eq!(desk.json(&["chats", "search", "rent"]), json!({"hits": []}));

    desk.json(&["tables", "delete", id]);
    assert_mentions(&desk.error(&["tables", "show", id]), "no such table");
    assert_eq!(desk.files(&[]), ["lease.pdf"]);
}

#[test]
fn cells_are_typed_a_persons_value_stands_and_the_workbook_has_both_with_their_evidence() {
    let desk = Desk::new();
    let files = [desk.file("flat.txt", FLAT), desk.file("=mill.txt", MILL)];
    let questions =
        ["What is the date of this lease?", "What is the rent?", "May the tenant sublet?"];
    let table = desk.reply(
        &[&["table", "--column"][..], &questions, &["--doc", &files[0], &files[1]]].concat(),
    );
    assert_holds(
        &table["columns"],
        &json!([{"type": "date"}, {"type": "amount"}, {"type": "yes_no"}]),
    );
    assert_eq!(
        cells(&table, 0),
        json!([["2031-05-13", "supported"], [1200.0, "supported"], [true, "supported"]])
    );
    assert_eq!(
        cells(&table, 1),
        json!([["2029-03-02", "supported"], [500.0, "supported"], [null, ""]])
    );
    assert_eq!(
        table["rows"][0]["cells"][2]["citations"][0]["quote"],
        "The tenant may sublet the flat."
    );

    let id = table["id"].as_str().unwrap();
    let cell = |more: &[&str]| {
        [&["tables", "cell", id, "2"], more]
            .concat()
            .into_iter()
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let edit = |more: &[&str]| desk.json(&Vec::from_iter(cell(more).iter().map(String::as_str)));
    assert_mentions(
        &desk.error(&["tables", "cell", id, "2", "1", "--set", "soon"]),
        "takes a date",
    );
    edit(&["1", "--confirm"]);
    edit(&["2", "--set", "$650", "--comment", "=See the side letter"]);
    assert_mentions(&desk.error(&["tables", "cell", id, "2", "2", "--retry"]), "Undo that first");
    assert_eq!(edit(&["3", "--retry"])["state"], "unfinished");

    let workbook = desk.path("files/review.xlsx");
    let workbook = workbook.to_str().unwrap();
    let table = desk.reply(&["tables", "continue", id, "--xlsx", workbook]);
    assert_holds(
        &cells(&table, 1),
        &json!([["2029-03-02", "confirmed"], [650.0, "corrected"], {}]),
    );
    assert_holds(
        &table["rows"][1]["cells"][2],
        &json!({"state": "done", "author": "smollm2-135m"}),
    );
    let read = desk.text(&["extract", workbook]);
    for part in [
        "=mill.txt | 2029-03-02 | $650",
        "The tenant may sublet the flat.",
        "Corrected by",
        "=See the side letter",
    ] {
        assert_mentions(&read, part);
    }
    assert_eq!(edit(&["2", "--undo"])["value"], 500.0);
}

#[test]
fn a_tables_columns_are_saved_shared_as_a_file_and_used_in_another_vault() {
    let (desk, other) = (Desk::new(), Desk::new());
    let table =
        desk.reply(&["table", "--column", "What is the rent?", "--doc", &desk.file("a.txt", MILL)]);
    let id = table["id"].as_str().unwrap();
    assert_mentions(&desk.error(&["checklists", "save", "lease", id]), "already a checklist");
    desk.json(&["checklists", "save", "Rents", id]);
    let file = other.file("rents.toml", desk.text(&["checklists", "show", "rents"]));

    other.json(&["checklists", "add", &file]);
    fs::write(&file, "name = 3").unwrap();
    assert_mentions(&other.error(&["checklists", "add", &file]), "rents.toml can't be used");
    let table =
        other.reply(&["table", "--checklist", "Rents", "--doc", &other.file("b.txt", FLAT)]);
    assert_eq!(cells(&table, 0), json!([[1200.0, "supported"]]));
    other.json(&["checklists", "delete", "Rents"]);
    assert_eq!(other.json(&["checklists", "list"])["checklists"].as_array().unwrap().len(), 7);
}
