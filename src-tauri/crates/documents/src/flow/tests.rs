//! Formats that are a single stream of text.

use crate::{
    DocumentError, Format, Limit, Source, fixtures,
    testing::{damage, read, sources, texts},
};

#[track_caller]
fn check(file_name: &str, file: impl AsRef<[u8]>, pages: &[&str]) {
    assert_eq!(texts(&read(file.as_ref(), file_name).unwrap()), pages);
}

#[test]
fn wrapped_prose_is_joined_and_other_lines_are_kept() {
    let text = "The tenant pays the rent on the first day of each\nmonth, by transfer.\n\n\
        Acme Ltd\n1 High Street\n\n\
        09:14 the pump started and ran with no alarm raised\n09:15 the pump stopped\u{c}Second page.";
    let first = "The tenant pays the rent on the first day of each month, by transfer.\n\nAcme Ltd\n1 High Street\n\n\
        09:14 the pump started and ran with no alarm raised\n09:15 the pump stopped";
    for line_end in ["\n", "\r\n", "\r"] {
        check("a.txt", text.replace('\n', line_end), &[first, "Second page."]);
    }
}

#[test]
fn long_text_is_cut_into_sections_that_lose_nothing() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..30 {
        let gaps = [" ", " ", " ", ". ", "。", "\n", "\n\n"];
        let gaps = &gaps[..random.usize(1..=gaps.len())];
        let mut word =
            || format!("{}{}", "é語x".repeat(random.usize(1..9)), gaps[random.usize(..gaps.len())]);
        let text: String = (0..1500).map(|_| word()).collect();
        let read = read(&*text, "a.txt").unwrap();
        let ink = |text: &str| text.split_whitespace().collect::<String>();
        assert_eq!(ink(&texts(&read).concat()), ink(&text));
        assert!(read.pages.iter().all(|page| (1..3300).contains(&page.text.chars().count())));
    }
}

#[test]
fn a_file_of_white_space_is_blank_and_says_so() {
    let read = read(" \n\t\n", "a.txt").unwrap();
    assert_eq!(sources(&read), [Source::Blank]);
    assert!(read.warnings[0].contains("blank"));
}

#[test]
fn line_ends_no_break_spaces_and_terminal_colours_leave_plain_text() {
    check("a.log", "\u{feff}a\r\nb\rc\n\x1b[1;32m950\u{a0}€\x1b[0m\x1a", &["a\nb\nc\n950 €"]);
}

#[test]
fn mail_and_rtf_that_were_saved_as_utf16_are_refused_and_not_misread() {
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let mail = wide("\u{feff}From: ann@example.org\r\nSubject: Rent\r\n\r\nPay 950.");
    assert_eq!(read(mail, "a.eml"), Err(DocumentError::NoMailHeaders));
    assert_eq!(
        read(wide(&format!("\u{feff}{RTF}")), "a.rtf"),
        Err(DocumentError::Damaged(Format::Rtf))
    );
}

#[test]
fn source_code_keeps_its_indentation() {
    check(
        "a.py",
        "def f():\n    return 1\n\n    # done\n",
        &["def f():\n    return 1\n\n    # done"],
    );
}

pub(super) const MARKDOWN: &str = "# Lease\n\n## Rent\n\nPay **950** to\n[Acme](https://example.org), ~~not~~ <name>.\n\n\
    3. water\n4. gas\n\n## Table\n\n| Item | Cost |\n|---|---|\n| Keys | 5 |\n\n```\n# code\n```\n";

#[test]
fn markdown_is_cited_by_heading_and_read_without_its_markup() {
    let read = read(MARKDOWN, "a.md").unwrap();
    let first = "Lease\n\nRent\n\nPay 950 to Acme, ~~not~~ <name>.\n\n3. water\n4. gas";
    assert_eq!(texts(&read), [first, "Table\n\nItem | Cost\nKeys | 5\n\n# code"]);
    let labels: Vec<_> = read.pages.iter().map(|page| page.label.as_deref()).collect();
    assert_eq!(labels, [Some("Rent"), Some("Table")]);
}

#[test]
fn the_separator_of_a_csv_file_changes_nothing() {
    let files = [
        "Item,Cost\n\"Rent, May\",\"950,50\"\nKeys,5\n",
        "Item, Cost\n\"Rent, May\", \"950,50\"\n\nKeys, 5",
        "Item;Cost\r\nRent, May;950,50\r\n;\r\nKeys;5\r\n",
        "Item\tCost\nRent, May\t950,50\nKeys\t5\n",
        "sep=:\nItem:Cost\nRent, May:950,50\nKeys:5\n",
    ];
    for file in files {
        check("a.csv", file, &["Item | Cost\nRent, May | 950,50\nKeys | 5"]);
    }
}

#[test]
fn a_long_table_repeats_its_header_in_every_section() {
    let read = read(format!("Costs\nItem,Cost\n{}", "Keys,5\n".repeat(1000)), "a.csv").unwrap();
    assert!(read.pages.len() > 2);
    assert!(read.pages[1..].iter().all(|page| page.text.starts_with("Item | Cost\nKeys | 5")));
}

pub(super) const HTML: &str = "<!doctype html><title>Tab</title><style>p{}</style><nav><a>Menu</a></nav>\
    <h1>Lease</h1><script>if (a<b) x('<p>')</script><p>Pay <b>950</b>&nbsp;&euro;<sup>2</sup>\
    <p hidden>Secret<p>Now<ol type=a start=2><li><p>water<li>gas</ol>\
    <table><tr><th colspan=2>Item<th>Cost<tr><td>Keys<td><td><p>5</div></table>";

#[test]
fn html_is_read_as_it_is_seen() {
    check(
        "a.html",
        HTML,
        &["Lease\n\nPay 950 €²\n\nNow\n\nb. water\nc. gas\n\nItem |  | Cost\nKeys |  | 5"],
    );
}

#[test]
fn html_takes_its_declared_encoding_and_a_layout_table_is_not_one_row() {
    check("a.htm", b"<meta charset=koi8-r><p>\xc4\xc1", &["да"]);
    check("a.htm", "<table><tr><td><p>One.</p><p>Two.</p></td></tr></table>", &["One.\n\nTwo."]);
}

#[test]
fn html_nested_past_any_reason_is_still_read() {
    check("a.html", format!("{}Deep.", "<div><font>".repeat(5000)), &["Deep."]);
}

const RTF: &str = r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}{\f2\fcharset128 Mincho;}}
{\*\themedata 504b}{\info{\title Hidden}}\pard Pa{\b y} 950\'80 {\f1\'e4\'e0} {\f2\'89\'c6} \u8364?\u-10179?\u-8704?
{\deleted never}{\field{\*\fldinst HYPERLINK x}{\fldrslt  now}}\par
\trowd\pard\intbl Keys\cell\cell 5\cell\row\pard After.\par}";

#[test]
fn rtf_is_read_across_fonts_fields_and_tables() {
    check("a.rtf", RTF, &["Pay 950€ да 家 €😀 now\n\nKeys |  | 5\n\nAfter."]);
    assert_eq!(read(&RTF[..RTF.len() - 9], "a.rtf"), Err(DocumentError::Truncated));
    let nested = format!(r"{{\rtf1{}", "{".repeat(999));
    assert_eq!(read(nested, "a.rtf"), Err(DocumentError::PastLimit(Limit::Nesting)));
}

/// An e-mail with one attachment.
pub(super) fn attached(name: &str, file: &[u8]) -> Vec<u8> {
    let head = format!(
        "From: ann@example.org\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\
        Content-Type: application/octet-stream\r\nContent-Disposition: attachment; filename={name}\r\n\r\n"
    );
    [head.as_bytes(), file, b"\r\n--b--\r\n"].concat()
}

fn email() -> Vec<u8> {
    let attach = |name: &str| {
        format!(
            "\r\n--b\r\nContent-Type: application/octet-stream\r\nContent-Disposition: attachment; filename={name}\r\n\r\n"
        )
    };
    let head = "From: Ann <ann@example.org>\r\nTo: bo@example.org\r\nSubject: =?utf-8?q?Caf=C3=A9?=\r\n\
        MIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n\
        --b\r\nContent-Type: text/plain; charset=iso-8859-1\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\nSee the =A3 sum.";
    let lease = fixtures::pdf(&["Rent is 950."]);
    [
        head.as_bytes(),
        attach("lease.pdf").as_bytes(),
        &lease,
        attach("cut.pdf").as_bytes(),
        &lease[..99],
        b"\r\n--b--\r\n",
    ]
    .concat()
}

#[test]
fn an_email_is_read_with_its_attachments_and_a_bad_one_is_named() {
    let read = read(email(), "a.eml").unwrap();
    let body = "Café\n\nFrom: Ann <ann@example.org>\nTo: bo@example.org\n\nSee the £ sum.";
    assert_eq!(texts(&read), [body, "Rent is 950.", ""]);
    assert_eq!(read.pages[1].label.as_deref(), Some("lease.pdf"));
    let named = format!("In the attachment cut.pdf: {}", DocumentError::Truncated);
    assert_eq!(read.warnings, ["No text could be read on page 3.", &named]);
}

#[test]
fn damaged_files_give_pages_or_an_error() {
    let files = [
        ("a.md", MARKDOWN.into()),
        ("a.html", HTML.into()),
        ("a.rtf", RTF.into()),
        ("a.eml", email()),
        ("a.csv", "é;\"b\"\"\n\";c\n1;2;3".into()),
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for (name, file) in files {
        for _ in 0..300 {
            if let Ok(read) = read(damage(&file, &mut random), name) {
                assert!(
                    read.pages.iter().any(|page| !page.text.is_empty())
                        || !read.warnings.is_empty()
                );
            }
        }
    }
}
