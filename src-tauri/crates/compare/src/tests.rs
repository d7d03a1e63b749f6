//! Versions are sketches of pages: see `carrel_text::testing`.

use carrel_text::{Excerpt, testing::pages};

use crate::{Compared, Difference, DifferenceKind, Side, Subject, Version, compare};

fn compared_with(old: &[&str], new: &[&str], scanned: &[u32]) -> Compared {
    let [old, new] = [old, new].map(|sketches| {
        Vec::from_iter(pages(sketches).into_iter().map(|page| Excerpt::whole("a", "a", page)))
    });
    compare(Version { pages: &old, scanned: &[] }, Version { pages: &new, scanned })
}

/// Each side with its changed words in brackets.
fn marked(change: &Difference) -> String {
    let side = |side: &Side| {
        let piece = |it: &crate::Piece| match it.is_changed {
            true => format!("[{}]", it.text),
            false => it.text.clone(),
        };
        String::from_iter(side.pieces.iter().map(piece))
    };
    let sides = Vec::from_iter(change.old.iter().chain(&change.new).map(side));
    format!("{}: {}", change.kind.name(), sides.join(" => "))
}

#[track_caller]
fn check(old: &[&str], new: &[&str], expected: &[&str]) {
    assert_eq!(Vec::from_iter(compared_with(old, new, &[]).changes.iter().map(marked)), expected);
}

#[test]
fn layout_is_no_change() {
    check(
        &["H1 {##} Contents\nP Rent .... 1\nH1 {1.} Rent\n\
           P The tenant's **sub-lease** ends \"at once\" -- if rent is late. It may be renewed for a year.\n\
           I {-} by post\nR Too harsh?\nT Fee | 1,200"],
        &[
            "F Draft 2\nH1 CONTENTS\nP Rent ...... 2\nP 1. RENT The tenant’s sub-\nF 1",
            "F Draft 2\nP lease ends “at once” — if ~~the~~ rent is late.\nP It may be renewed for a year.\n\
             I {•} by post\nP Fee 1,200\nF 2",
        ],
        &[],
    );
}

#[test]
fn a_header_that_one_reader_left_in_the_text_is_no_change() {
    check(
        &["P Lease, draft 3\nP Rent is due.\nF 1", "F Lease, draft 3\nP Pets stay out.\nF 2"],
        &["P Lease, draft 4\nP Rent is due.\nP 1", "P Lease, draft 4\nP Pets stay out.\nP 2"],
        &[],
    );
}

#[test]
fn what_matters_most_comes_first_with_only_its_own_words_marked() {
    let version = |[colour, days, date, party, verb, not, term]: [&str; 7]| {
        format!(
            "P The door is painted {colour} each spring.\nP Notice takes {days} days from its delivery.\n\
             P The lease ends on {date} 2031 at noon.\nP The {party} insures the whole building.\n\
             P Either side {verb} inspect the roof.\nP Pets are {not}allowed in the yard.\n\
             P Payment covers the {term} of that month."
        )
    };
    let old = version(["red", "60", "3 May", "Landlord", "may", "", "Services"]);
    let new = version(["blue", "14", "3 June", "Tenant", "shall", "not ", "services"]);
    let changes = compared_with(&[&old], &[&new], &[]).changes;

    use Subject::*;
    let subjects = Vec::from_iter(changes.iter().map(|it| it.subjects.clone()));
    assert_eq!(subjects, [&[Amount][..], &[Date], &[Name], &[Duty], &[Negation], &[Name], &[]]);
    assert_eq!(
        changes[0].summary,
        "“Notice takes 60 days from its” became “Notice takes 14 days from its”."
    );
    assert_eq!(
        marked(&changes[4]),
        "Changed: Pets are allowed in the yard. => Pets are [not] allowed in the yard."
    );
}

#[test]
fn a_reference_changes_only_if_it_leads_to_another_clause() {
    let old = "C1 {1.} Rent is due monthly.\nC1 {2.} Repairs fall to the landlord.\n\
        C1 {3.} Clause 2 yields to clause 1 for 2 years.";
    let new = "C1 {1.} Rent is due monthly.\nC1 {2.} Pets stay outside.\nC1 {3.} Repairs fall to the landlord.\n\
        C1 {4.} Clause 3 yields to clause 2 for 3 years.";
    check(
        &[old],
        &[new],
        &[
            "Changed: 3. Clause 2 yields to clause [1] for [2] years. => 4. Clause 3 yields to clause [2] for [3] years.",
            "Added: 2. [Pets stay outside.]",
        ],
    );
}

#[test]
fn a_figure_is_never_taken_for_a_label_and_a_rows_number_is_one() {
    check(
        &["C2 {2.5} mg is taken each day.\nT 1 | tablet at night\nP The balance is -40."],
        &["C2 {7.5} mg is taken each day.\nT 2 | tablet at night\nP The balance is 40."],
        &[
            "Changed: [2.5] mg is taken each day. => [7.5] mg is taken each day.",
            "Changed: [1] | tablet at night => [2] | tablet at night",
            "Changed: The balance is [-]40. => The balance is 40.",
        ],
    );
    check(
        &["T 1 | Desk | 90\nT 2 | Lamp | 20\nT 3 | Shelf | 45"],
        &["T 1 | Chair | 60\nT 2 | Desk | 90\nT 3 | Lamp | 20\nT 4 | Shelf | 45"],
        &["Added: 1 [Chair | 60]"],
    );
}

#[test]
fn a_clause_moves_as_one_with_its_heading_and_shows_what_changed_on_the_way() {
    let law =
        |place| format!("H1 Law\nP This lease is governed by the laws of {place} and its courts.");
    let rest = "P Rent is due.\nP Pets stay out.\nP Keys are returned.";
    let (old, new) = (format!("{}\n{rest}", law("Ohio")), format!("{rest}\n{}", law("Utah")));
    let [change] = &compared_with(&[&old], &[&new], &[]).changes[..] else { panic!() };
    assert_eq!((change.kind, &change.subjects[..]), (DifferenceKind::Moved, &[Subject::Name][..]));
    assert!(
        marked(change)
            .ends_with("Law\nThis lease is governed by the laws of [Utah] and its courts.")
    );
}

#[test]
fn a_scans_specks_are_no_change_and_its_figures_are() {
    let old =
        ["P The modern lift is oiled, monthly.\nP The fee is 1.50 a day.\nP The cap is 900 euros."];
    let new =
        ["P The modem 1ift is oiled. monthly\nP The fee is 150 a day.\nP The cap is ¿800 euros."];
    let changes = compared_with(&old, &new, &[1]).changes;
    assert_eq!(Vec::from_iter(changes.iter().map(|it| it.is_doubtful)), [false, true]);
}

#[test]
fn other_documents_are_no_versions_and_empty_ones_compare() {
    let lease = ["P The tenant pays the rent on the first day."];
    assert!(!compared_with(&lease, &["P Zebras cross quiet meadows at dawn"], &[]).are_versions);
    check(&[], &lease, &["Added: [The tenant pays the rent on the first day.]"]);
    check(&["F 1"], &[""], &[]);
}

#[test]
fn any_two_texts_compare_and_a_text_never_differs_from_itself() {
    let mut random = fastrand::Rng::with_seed(17);
    let starts = ["P", "H1", "C1 {1.}", "C1 {2.}", "I {(a)}", "T", "F"];
    let words =
        ["1", "2", "3.", "Article", "é", "租", "-", "rent", "Contents", "(", "*", "clause", "."];
    let mut sketch = || {
        let line = |_| {
            let words = (0..random.usize(1..7)).map(|_| words[random.usize(..words.len())]);
            let words = Vec::from_iter(words).join(" ");
            format!("{} {words}\n", starts[random.usize(..starts.len())])
        };
        String::from_iter((0..8).map(line))
    };
    for _ in 0..1000 {
        let [a, b, c] = [(); 3].map(|()| sketch());
        check(&[&a, &b], &[&a, &b], &[]);
        for change in compared_with(&[&a, &b], &[&b, &c], &[2]).changes {
            assert!(change.old.iter().chain(&change.new).all(|it| !it.text.is_empty()));
        }
    }
}

#[test]
fn a_change_is_quoted_with_the_words_of_its_own_phrase() {
    let version = |count| format!("P Under the stock plan, {count} shares (the “Grant”) are sold.");
    let changes = compared_with(&[&version(900)], &[&version(990)], &[]).changes;
    assert_eq!(changes[0].summary, "“900 shares” became “990 shares”.");
}
