use std::collections::HashMap;

use super::*;
use crate::{NewMessage, documents::tests::document};

fn table(vault: &Vault, documents: &[DocumentRow], chat: Option<&str>) -> ReviewRow {
    let columns = &["who".into(), "when".into()];
    let id = vault.create_review(NewReview { name: "", documents, columns, chat }).unwrap();
    vault.review(&id).unwrap()
}

fn added<const N: usize>(vault: &Vault, names: [&str; N]) -> [DocumentRow; N] {
    names.map(|name| vault.add_document(&document(name, &[name])).unwrap())
}

#[test]
fn a_table_follows_its_collection_and_keeps_the_rows_that_leave_it() {
    let vault = Vault::in_memory().unwrap();
    let (documents, matter) =
        (added(&vault, ["a", "b", "c"]), vault.create_collection("M").unwrap());
    let id = table(&vault, &documents[..1], None).id;
    let names =
        || String::from_iter(vault.review(&id).unwrap().lines.into_iter().map(|it| it.name));
    vault.add_to_collection(&matter, &documents[..2]).unwrap();
    vault.follow_collection(&id, Some(&matter)).unwrap();
    assert_eq!(names(), "ab");
    vault.add_to_collection(&matter, &documents).unwrap();
    vault.remove_from_collection(&matter, &documents[0].id).unwrap();
    vault.delete_collection(&matter).unwrap();
    assert_eq!((names(), vault.review(&id).unwrap().collection), ("abc".into(), None));
}

#[test]
fn a_chats_table_takes_anothers_cells_by_document_and_goes_with_the_chat_unless_it_is_listed() {
    let vault = Vault::in_memory().unwrap();
    let ([a, b], chat) = (added(&vault, ["a", "b"]), vault.create_chat(&[]).unwrap());
    let old = table(&vault, &[a, b.clone()], None);
    let [new, kept] = [(); 2].map(|()| table(&vault, std::slice::from_ref(&b), Some(&chat)));
    let (row, column) = (old.lines[1].id, &old.columns[1]);
    vault.set_answer(row, column, &NewMessage { text: "May", details: "{}" }, None).unwrap();
    vault.set_decision(CellPlace { row, column: column.id }, Some("June")).unwrap();

    vault.copy_cells(column.id, new.columns[0].id).unwrap();
    let copy =
        vault.cell(CellPlace { row: new.lines[0].id, column: new.columns[0].id }).unwrap().unwrap();
    assert_eq!((copy.text.as_str(), copy.decision.as_deref()), ("May", Some("June")));
    assert_eq!(vault.reviews().unwrap().len(), 1);
    vault.list_review(&kept.id).and(vault.delete_chat(&chat)).unwrap();
    assert!(vault.review(&new.id).is_err() && vault.reviews().unwrap().len() == 2);
}

/// Answers come late, as from a second process, while a person edits the table.
#[test]
fn no_order_of_answers_and_edits_loses_a_cell_or_puts_it_in_another_column() {
    let mut random = fastrand::Rng::with_seed(15);
    let vault = Vault::in_memory().unwrap();
    let ReviewRow { id, lines, .. } = table(&vault, &added(&vault, ["a", "b", "c"]), None);
    let (mut expected, mut under_way) = (HashMap::<CellPlace, CellRow>::new(), Vec::new());
    for step in 0..600 {
        let (columns, text) = (vault.review(&id).unwrap().columns, step.to_string());
        let column = columns[random.usize(..columns.len())].clone();
        let place = CellPlace { row: lines[random.usize(..lines.len())].id, column: column.id };
        match random.u8(..20) {
            0 => vault.add_columns(&id, &[text]).unwrap(),
            1 if columns.len() > 1 => vault.delete_column(column.id).unwrap(),
            2 => vault.move_column(column.id, random.usize(..9)).unwrap(),
            3 => {
                vault.set_column(column.id, &text, true).unwrap();
                expected.retain(|at, it| at.column != column.id || it.decision.is_some());
            }
            4..6 => {
                vault.set_decision(place, Some(&text)).unwrap();
                expected.entry(place).or_default().decision = Some(text);
            }
            6..14 => under_way.push((place, column)),
            _ if under_way.is_empty() => {}
            _ => {
                let (place, asked) = under_way.swap_remove(random.usize(..under_way.len()));
                vault
                    .set_answer(
                        place.row,
                        &asked,
                        &NewMessage { text: &text, details: &text },
                        None,
                    )
                    .unwrap();
                let cell = expected.entry(place).or_default();
                if columns.contains(&asked) && cell.details.is_none() {
                    (cell.details, cell.text) = (Some(text.clone()), text);
                }
            }
        }
        for (place, cell) in vault.cells(&id).unwrap() {
            assert_eq!(cell, expected.get(&place).cloned().unwrap_or_default(), "step {step}");
        }
    }
    vault.delete_review(&id).unwrap();
    let left = "SELECT 1 FROM cells UNION SELECT 1 FROM cell_edits";
    assert!(!vault.db().prepare(left).unwrap().exists([]).unwrap());
}
