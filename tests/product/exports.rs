//! What leaves Carrel says all that the window would, and holds nothing that runs.

use crate::{
    mock::Mock,
    support::{Desk, QUICK, assert_mentions},
};

#[test]
fn the_commands_csv_is_the_windows() {
    let desk = Desk::new();
    let table = [
        "table",
        "--column",
        "Who pays?",
        "--doc",
        &desk.file("bail é.txt", "Mira pays."),
        "--csv",
    ];
    let csv = desk.text(&[&table[..], &QUICK].concat());
    assert!(
        csv.starts_with("\u{feff}\"Document\",\"Who pays?\",\"Pages\"\r\n\"bail é.txt\""),
        "{csv:?}"
    );
}

#[test]
fn a_markdown_export_escapes_the_users_text_and_shows_where_a_quote_is_cut() {
    let desk = Desk::new();
    let filler = String::from_iter((0..60).map(|n| format!("save for item {n}, ")));
    let text = format!(
        "It is agreed, {filler}that the *boiler* <video src=x> is serviced yearly, {filler}and so on."
    );
    let file = desk.file("a*b*.txt", text);
    let server = Mock::saying("The boiler is serviced yearly. <IMG SRC=http://example.invalid/a>");
    let reply = server.reply(&desk, &["ask", "Is 2*3*4 <IMG SRC=y> right?", "--doc", &file]);
    let export = |format| {
        desk.text(&["chats", "export", reply["chat"].as_str().unwrap(), "--format", format])
    };

    let markdown = export("markdown");
    assert!(!markdown.contains('<'), "{markdown}");
    for part in [
        "Is 2\\*3\\*4 &lt;IMG",
        "the \\*boiler\\* &lt;video",
        "a\\*b\\*.txt, para. 1",
        "> … ",
        " …",
    ] {
        assert_mentions(&markdown, part);
    }
    assert_mentions(&export("html"), " …</p><cite>a*b*.txt");
}
