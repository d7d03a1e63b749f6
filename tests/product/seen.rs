//! Replies, checks, search and the viewer keep to what a person sees in a document.

use carrel_core::{Job, PageView, TableFormat};
use serde_json::{Value, json};

use crate::{
    fixtures::{Pdf, lettering, prose, show},
    mock::Mock,
    support::{Desk, assert_holds, assert_mentions, succeeds},
};

fn check(desk: &Desk, claim: &str, file: &str) -> String {
    desk.text(&["check", claim, "--doc", file]).lines().next().unwrap().replace(claim, "")
}

#[test]
fn struck_hidden_and_deleted_text_reaches_no_model_and_bears_out_no_claim() {
    let (desk, server) = (Desk::new(), Mock::saying("Notice is 30 days."));
    let file = desk.file(
        "lease.rtf",
        r"{\rtf1 Notice is {\strike 30} 60 days.\par {\strike Llamas are allowed in the flat.}\par
        {\v The guarantor is Zebedee.}\par The rent is {\deleted 875}{\revised 950} euros.\par}",
    );
    let reply = server.reply(&desk, &["ask", "How long is the notice?", "--doc", &file]);
    server.reply(
        &desk,
        &["ask", "Notice, flat, guarantor, rent?", "--doc", &file, "--read", "passages"],
    );
    server.reply(&desk, &["summarize", &file]);

    // A second try has the model's own words in it.
    let mut first_tries = server.requests();
    first_tries.retain(|request| request["messages"].as_array().unwrap().len() == 2);
    // The summary asks for its opening and its kind too.
    assert!(first_tries.len() > 3);
    for sent in first_tries.iter().map(|request| request["messages"].to_string()) {
        assert_mentions(&sent, "Notice is 60 days.");
        assert!(!["30", "Llamas", "Zebedee", "875"].iter().any(|it| sent.contains(it)), "{sent}");
    }
    let doubts = json!([{"text": "30", "standing": "struck"}]);
    assert_holds(&reply["claims"], &json!([{"supported": false, "doubts": doubts}]));
    assert_eq!(reply["coverage"][0]["withheld"], true);

    assert_eq!(check(&desk, "Llamas are allowed in the flat.", &file), " [no source]");
    assert_mentions(&check(&desk, "The guarantor is Zebedee.", &file), "“Zebedee” is hidden");
    assert_mentions(&check(&desk, "The rent is 875 euros.", &file), "“950 euros”, not “875”");
    assert_eq!(desk.json(&["search", "875", "--keywords"])["hits"], json!([]));
}

#[cfg(not(target_os = "macos"))]
#[test]
fn no_reply_claims_to_have_read_all_of_a_page_whose_picture_was_not_read() {
    let (desk, server) = (Desk::new(), Mock::saying("The document does not say."));
    let (mut pdf, pixels) = (Pdf::default(), lettering("THE TENANT LEFT"));
    let size = format!("/Width 612 /Height {}", pixels.len() / 612);
    let entries = format!("/Subtype /Image {size} /ColorSpace /DeviceGray /BitsPerComponent 8");
    let resources = format!("/XObject << /Scan {} >>", pdf.stream(&entries, &pixels));
    let text = prose(&"The tenant pays the rent on the first day of each month. ".repeat(9));
    let content = format!("q 306 0 0 396 72 72 cm /Scan Do Q {text}");
    let file = desk.file("lease.pdf", pdf.page_with(&content, &resources, "").bytes());
    let without_ocr =
        |mut command: std::process::Command| succeeds(command.env("PATH", desk.path("tmp")));

    let read = without_ocr(desk.command(&["extract", &file, "--json"]));
    let read: Value = serde_json::from_str(&read).unwrap();
    assert_holds(&read["pages"], &json!([{"source": "text", "partial": true}]));

    let ask = ["ask", "What rent does Tomas pay each month?", "--doc", &file];
    let printed = without_ocr(server.command(&desk, &ask));
    assert_mentions(&printed, "Read lease.pdf only in part. Some of page 1 could not be read.");
    assert_mentions(&printed, "the answer may be there");
    assert!(!printed.contains("don’t mention"), "{printed}");
    let listed = desk.text(&["docs", "list"]);
    assert_mentions(&listed, "partly read: page 1");
    assert_mentions(&listed, "lease.pdf: Some of the text on page 1");
}

#[test]
fn a_pleading_is_cited_by_its_lines_and_a_recording_by_its_time() {
    let desk = Desk::new();
    let line = |number: u8| {
        let (y, text) = (
            48.0 + 24.0 * f32::from(number),
            match number {
                4 => "The claimant delivered the timber to the yard on the agreed day and",
                5 => "the respondent then paid a first instalment to the carrier of that load,",
                6 => "leaving the rest unpaid.",
                13.. => "",
                _ => "Nothing further was said about this matter by either of the parties.",
            },
        );
        show(40.0, y, 12.0, &number.to_string()) + &show(90.0, y, 12.0, text)
    };
    let pdf = Pdf::default().page(&String::from_iter((1..=25).map(line)));
    let pleading = desk.file("claim.pdf", pdf.bytes());
    assert_eq!(check(&desk, "The claimant delivered the timber.", &pleading), " [p. 1, lines 4–6]");

    let meeting = desk.file(
        "meeting.vtt",
        "WEBVTT\n\n00:00:01.000 --> 00:00:03.000\nGood morning.\n\n\
         00:12:05.200 --> 00:12:09.000\nThe fair moves to the second weekend.\n",
    );
    assert_eq!(check(&desk, "The fair moves to the second weekend.", &meeting), " [12:05]");
}

#[tokio::test]
async fn a_pdfs_comment_and_attachment_are_cited_as_what_they_are_and_shown() {
    let (desk, mut pdf) = (Desk::new(), Pdf::default());
    let survey = pdf.stream("/Type /EmbeddedFile", b"There is damp in the west wall.");
    pdf.catalog = format!(
        "/Names << /EmbeddedFiles << /Names [(a) << /F (survey.txt) /EF << /F {survey} >> >>] >> >>"
    );
    let note = "/Annots [<< /Subtype /Text /Rect [500 700 520 720] /T (Ann) \
                /Contents (The cellar needs a second key.) >>]";
    let file = pdf.page_with(&prose("4. The boiler is serviced once a year."), "", note).bytes();
    let file = desk.file("lease.pdf", file);

    assert_eq!(check(&desk, "The west wall has damp.", &file), " [attachment survey.txt]");
    assert_eq!(check(&desk, "The cellar needs a second key.", &file), " [unsure: comment, p. 1]");

    let core = desk.core().await;
    let id = core.library.documents().unwrap().remove(0).id;
    let Ok(PageView::Image { comments, words, .. }) = core.viewer.page_view(&id, 1, None) else {
        panic!()
    };
    assert!(comments[0].text.ends_with("second key.") && comments[0].rect.x > 0.8, "{comments:?}");
    assert!(words.iter().all(|word| !word.text.contains("cellar")));
    assert!(matches!(core.viewer.page_view(&id, 2, None), Ok(PageView::Text { .. })));
}

#[tokio::test]
async fn a_table_that_fills_several_sections_is_saved_whole_with_numbers_and_no_formula() {
    let desk = Desk::new();
    let rows = String::from_iter((0..400).map(|n| format!("Shop {n},\"-1,{n:03}.50\",007\n")));
    let file = desk.file("sales.csv", format!("Site,Sum,Code\n{rows}=2+2,(40),2031-05-03\n"));
    let core = desk.core().await;
    let sales = core.library.add_document(file.as_ref(), None, &Job::silent()).await.unwrap();
    assert!(sales.pages > 2);

    let copied = core.viewer.table_text(&sales.id, 2, 0).await.unwrap();
    assert_eq!(copied.lines().count(), 402);
    assert!(copied.starts_with("Site\tSum\tCode\nShop 0\t-1,000.50\t007\n"), "{copied}");
    assert!(copied.ends_with("'=2+2\t(40)\t2031-05-03\n"));

    let workbook = core.viewer.table_file(&sales.id, 2, 0, TableFormat::Xlsx).await.unwrap();
    let read = carrel_documents::extract_unguarded(workbook, "sales.xlsx").unwrap();
    let last = read.pages.last().unwrap();
    assert!(
        last.text.ends_with("Shop 399 | -1,399.50 | 007\n=2+2 | (40) | 2031-05-03"),
        "{last:?}"
    );
    let carrel_text::BlockKind::Table(grid) = &last.structure.blocks.last().unwrap().kind else {
        panic!()
    };
    let raw = Vec::from_iter(grid.rows.last().unwrap().cells.iter().map(|it| it.raw.as_deref()));
    assert_eq!(raw[..2], [None, Some("-40")]);
}

#[test]
fn adding_a_folder_says_what_it_passed_over_and_why() {
    let desk = Desk::new();
    for name in ["a.txt", "b.pages", "deep/c.zip", ".DS_Store"] {
        desk.file(name, "The rent is due.");
    }
    let mut add = desk.command(&["docs", "add", desk.path("files").to_str().unwrap(), "--json"]);
    let output = add.env("CARREL_MODELS", desk.path("no models")).output().unwrap();
    assert_mentions(
        &String::from_utf8_lossy(&output.stderr),
        "Passed over 3 files: 2 files of a kind that Carrel doesn’t read (b.pages and c.zip), \
         1 hidden file (.DS_Store).",
    );
    let passed_over = json!([{"reason": "hidden"}, {"file": "b.pages", "reason": "format"}, {}]);
    assert_holds(
        &serde_json::from_slice(&output.stdout).unwrap(),
        &json!({"documents": [{"file": "a.txt"}], "passed_over": passed_over}),
    );
}

#[test]
fn keywords_are_found_with_or_without_their_commas_and_hyphens() {
    let desk = Desk::new();
    desk.store(&desk.file("a.txt", "The sub-lease costs 12,500."));
    desk.store(&desk.file("b.txt", "The sublease costs 12500."));
    desk.store(&desk.file("c.txt", "The barn costs 125, or 500."));
    for query in ["12500", "12,500", "sublease", "sub-lease", "\"costs 12500\" sublease"] {
        let hits = desk.json(&["search", query, "--keywords"])["hits"].take();
        let mut files = [0, 1].map(|at| hits[at]["file"].as_str().unwrap_or_default());
        files.sort_unstable();
        assert_eq!(files, ["a.txt", "b.txt"], "{query}");
    }
}
