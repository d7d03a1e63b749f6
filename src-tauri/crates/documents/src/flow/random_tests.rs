//! Documents made at random in every format. Reading one checks its structure's invariants.

use std::collections::HashSet;

use fastrand::Rng;

use super::{
    packaged_tests::{book, deck, docx, odt, with, workbook, zipped},
    tests::attached,
};
use crate::{
    fixtures::{Pdf, show},
    testing::{blocks, read, stretches},
};

const WORDS: &[&str] = &[
    "Rent",
    "the tenant pays",
    "FEES",
    "4.2",
    "1.",
    "2.",
    "3",
    "(a)",
    "Article IV",
    "Table 2:",
    "•",
    "950",
    "2031",
    "(in thousands)",
    "é語",
    "第四条",
    "§",
    ".",
    "|",
    "~~",
    "#",
    "\u{ad}",
    "\u{a0}",
    "   ",
    "\t",
    "\n",
    "",
];

fn words(random: &mut Rng) -> String {
    // Some are longer than a section, to be cut.
    let count = if random.u8(..60) == 0 { 900 } else { random.usize(..5) };
    Vec::from_iter((0..count).map(|_| WORDS[random.usize(..WORDS.len())])).join(" ")
}

/// Nests the patterns in each other. In a pattern `@` is more of them, `*` words and `?` a digit.
fn grow(patterns: &[&str], depth: usize, random: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..random.usize(1..4) {
        for c in patterns[random.usize(..patterns.len())].chars() {
            match c {
                '@' if depth > 0 => text += &grow(patterns, depth - 1, random),
                '@' => {}
                '*' => text += &words(random),
                '?' => text.push(random.digit(4)),
                _ => text.push(c),
            }
        }
    }
    text
}

const PLAIN: &[&str] =
    &["*\n@", "*\n\n@", "*\n---\n\n", "*\t*\n*\t*\n*\t*\n", "*,*,*\n@", "\"*\",*\n", "\u{c}"];
const MARKDOWN: &[&str] = &[
    "*\n\n@",
    "## *\n@",
    "?. *\n@",
    "- ~~*~~\n",
    "|*|*|\n|-|-|\n|*|*|\n",
    "```\n*\n```\n",
    "<s>@</s>",
];
const HTML: &[&str] = &[
    "*",
    "<p>*@",
    "<h2>*</h2>",
    "<ol><li>*@</ol>",
    "<del>*@</del>",
    "<pre>*@</pre>",
    "<br>",
    "<td>*@",
    "<table><tr><th colspan=?>*<th>*<tr><td rowspan=?>*<td>*@<tr><td colspan=?>*<td>*</table>",
];
const RTF: &[&str] = &[
    "*\\par @",
    "{\\outlinelevel? *}",
    "{\\listtext *}*",
    "{\\strike *}{\\deleted *}{\\revised\\v? *@}",
    "{\\shp{\\shptxt @}}{\\header @}{\\footnote @}",
    "\\trowd\\clvmrg\\cellx?00\\clmrg\\cellx?00\\intbl *\\cell @\\cell\\row ",
    "\\trowd\\trhdr\\intbl *\\cell *\\cell\\row @\\pard ",
];
const DOCX: &[&str] = &[
    "<p><r><t>*</t><br/></r>@</p>",
    "<r><rPr><strike/></rPr><t>*</t></r>",
    r#"<r><rPr><vanish val="?"/><vertAlign val="superscript"/></rPr><t>*</t></r>"#,
    r#"<del author="?"><r><delText>*</delText></r>@</del><ins author="?"><t>*</t>@</ins>"#,
    r#"<p><pPr><outlineLvl val="?"/></pPr><t>*</t></p>"#,
    r#"<p><pPr><numPr><ilvl val="?"/><numId val="7"/></numPr></pPr><t>*</t></p>"#,
    r#"<tbl><tr><tc><t>*</t></tc><tc><t>*</t>@</tc></tr>
       <tr><tc><tcPr><vMerge/><gridSpan val="?"/></tcPr>@</tc><tc><t>*</t></tc></tr></tbl>"#,
];
const ODT: &[&str] = &[
    "<p>*@</p>",
    r#"<h outline-level="?">*</h>"#,
    "<list><list-item><p>*</p>@</list-item></list>",
    "<annotation><creator>*</creator><p>*</p></annotation>",
    "<table>@</table>",
    r#"<table-row><table-cell number-rows-spanned="?" number-columns-spanned="?">*</table-cell><table-cell>*@</table-cell></table-row>"#,
];
const PPTX: &[&str] = &[
    r#"<sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><txBody><p><t>*</t></p></txBody></sp>"#,
    "<sp><nvSpPr><nvPr><ph/></nvPr></nvSpPr><txBody><p><t>*</t></p>@</txBody></sp>",
    r#"<tbl><tr><tc rowSpan="?"><t>*</t></tc><tc><t>*</t></tc></tr><tr><tc gridSpan="?">@</tc><tc><t>*</t></tc></tr></tbl>"#,
];
const XLSX: &[&str] = &[
    r#"<row><c t="str"><v>*</v></c><c s="?"><v>?.?</v></c></row>@"#,
    r#"<row r="?"><c r="C1" t="str"><v>*</v></c></row>@"#,
    r#"<mergeCell ref="A?:C?"/>"#,
];

fn pdf(random: &mut Rng) -> Vec<u8> {
    let page = |pdf: Pdf, _| {
        let mut content = show(72.0, 770.0, 9.0, "Acme Holdings");
        for line in 0..random.u8(1..20) {
            for column in (0..3).filter(|&column| random.u8(..2 + column) == 0).collect::<Vec<_>>()
            {
                let text: String = words(random).chars().filter(char::is_ascii).take(70).collect();
                let (x, y) = (72.0 + 150.0 * f32::from(column), 700.0 - 14.0 * f32::from(line));
                content += &show(x, y, [10.0, 10.0, 10.0, 14.0][random.usize(..4)], &text);
            }
        }
        pdf.page(&content)
    };
    (0..2).fold(Pdf::default(), page).bytes()
}

#[test]
fn the_structure_of_any_document_holds_its_text_in_order() {
    let mut random = Rng::with_seed(7);
    let mut met = HashSet::new();
    for _ in 0..60 {
        let printed = pdf(&mut random);
        let mut some = |patterns| grow(patterns, 4, &mut random);
        let files: [(&str, Vec<u8>); 13] = [
            ("a.txt", some(PLAIN).into()),
            ("a.py", some(PLAIN).into()),
            ("a.csv", some(PLAIN).into()),
            ("a.md", some(MARKDOWN).into()),
            ("a.html", some(HTML).into()),
            ("a.eml", attached("a.html", some(HTML).as_bytes())),
            ("a.rtf", format!("{{\\rtf1 {}}}", some(RTF)).into()),
            ("a.docx", zipped(&docx(&some(DOCX)))),
            (
                "a.odt",
                zipped(&with(odt(), "content.xml", &format!("<d><body>{}</body></d>", some(ODT)))),
            ),
            ("a.pptx", zipped(&with(deck(), "ppt/s/b.xml", &format!("<s>{}</s>", some(PPTX))))),
            ("a.xlsx", zipped(&with(workbook(), "xl/a.xml", &format!("<s>{}</s>", some(XLSX))))),
            ("a.epub", zipped(&with(book(), "b/a.xhtml", &some(HTML)))),
            ("a.pdf", printed),
        ];
        for (name, file) in files.into_iter().filter(|(_, file)| !file.is_empty()) {
            for page in read(file, name).unwrap().pages {
                let lines = blocks(&page).into_iter().chain(stretches(&page));
                met.extend(lines.filter_map(|line| Some(line.split(' ').next()?.to_owned())));
            }
        }
    }
    for kind in ["H1", "Clause2", "Item", "Code", "Comment", "Furniture", "Table", "#", "Struck"] {
        assert!(met.contains(kind), "no document had a {kind}");
    }
}
