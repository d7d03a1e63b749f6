use crate::{
    Extraction,
    testing::{blocks, read, revisions, texts},
};

fn open(body: &str) -> Extraction {
    let lists = r"{\fonttbl{\f0 Arial;}{\f1\fcharset2{\*\panose 0505}Symbol;}{\f2\fcharset2 Wingdings;}}
{\colortbl;\red0\green0\blue0;\red255\green255\blue255;}{\stylesheet{\*\cs9\strike Gone;}}{\*\revtbl{Unknown;}{Ann;}}";
    read(format!(r"{{\rtf1\ansi{lists}{body}}}"), "a.rtf").unwrap()
}

#[track_caller]
fn check(body: &str, expected: &str) {
    assert_eq!(texts(&open(body)), [expected]);
}

#[test]
fn text_is_struck_hidden_and_blacked_out() {
    check(
        r"{\strike 30}60 {\striked1 a} b {\cs9 c} \strike d\strike0  e",
        "~~30~~60 ~~a~~ b ~~c d~~ e",
    );
    check(
        r"{\v a} b {\cf2 c} {\cf2\highlight1 d} {\highlight1 Ann} {\chcbpat1 e}",
        "[hidden: a] b [hidden: c] d [redacted] e",
    );
    check(r"\trowd\clcbpat1\cellx9\intbl\cf2 Rent\cell\row", "Rent");
}

#[test]
fn symbols_marks_and_equations_read_as_they_are_shown() {
    check(
        r"50 {\f1 m}g {\f1\'b3} {\f2\u-3842\'fe}Yes 10{\super 3} 15{\super th} H{\sub 2}O",
        "50 µg ≥ [x] Yes 10^3 15th H₂O",
    );
    check(r#"7 {\field{\*\fldinst SYMBOL 177 \\f "Symbol" \\s 12}{\fldrslt\f1}} 2"#, "7 ± 2");
    check(r"{\listtext\f2 \'a7\tab}Keys", "• Keys");
    check(
        r"2{\mmath{\*\moMath{\mf{\mfPr{\mctrlPr}}{\mnum{\i{\mr 3}}}{\mden{\mr 8}}}}{\mmathPict{\pict 00}}}",
        "2 3/8",
    );
}

#[test]
fn forms_show_their_ticks_and_their_chosen_entries() {
    let field = |form: &str| {
        format!(r"{{\field{{\*\fldinst FORM{{\*\formfield{{{form}}}}}}}{{\fldrslt}}}}")
    };
    let fields = [
        r"\fftype1\ffres25\ffdefres1",
        r"\fftype2\ffres1{\*\ffl Attic}{\*\ffl Cellar}",
        r"\fftype1\ffres0",
    ];
    check(&fields.map(field).concat(), "[x] Cellar [ ]");
    check(r"{\field{\*\fldinst { FORMCHECKBOX }}{\fldrslt {}}}Tea", "\u{fffd} Tea");
}

#[test]
fn a_numbered_heading_stays_a_heading() {
    assert_eq!(
        blocks(&open(r"\outlinelevel1{\listtext 4.\tab}Rent\par").pages[0]),
        ["H2 {4.} Rent"]
    );
}

#[test]
fn headers_watermarks_text_boxes_and_comments_are_read_apart_from_the_body() {
    let body = r"{\header Acme{\shp{\*\shpinst{\sp{\sn gtextUNICODE}{\sv DRAFT}}{\sp{\sn wzName}{\sv WaterMark1}}}}\par}
{\headerf Old firm\par}{\footer 2\par}Pay {\shp{\*\shpinst{\shptxt Aside.\par}}{\shprslt Aside.}}now.{\*\atnauthor Ann}{\*\annotation Why?}\par";
    let expected = [
        "Pay now.\n\nAside.\n\nComments\n\nAnn: Why?",
        "Headers and footers\n\nAcme\n\nWatermark: DRAFT",
    ];
    assert_eq!(texts(&open(body)), expected);
}

#[test]
fn tracked_changes_are_accepted_and_kept() {
    let read = open(r"Pay {\deleted\revauthdel1 900}{\revised\revauth1 950} now.");
    assert_eq!(
        (texts(&read), revisions(&read.pages[0])),
        (vec!["Pay 950 now."], vec!["Pay -900 +950 by Ann".into()])
    );
}

#[test]
fn merged_cells_keep_the_others_in_their_columns() {
    let body = r"\trowd\trhdr\cellx2000\cellx3000\intbl Site\cell Sum\cell\row
\trowd\clvmgf\cellx1000\cellx2000\cellx3000\intbl North\cell Mill\cell 1\cell\row
\trowd\clvmrg\cellx1000\cellx2000\cellx3000\intbl\cell Quay\cell 2\cell\row";
    let rows = ["Table", "# 0-1:Site 2:Sum", "- 0:North 1:Mill 2:1", "- 0:North 1:Quay 2:2"];
    assert_eq!(blocks(&open(body).pages[0]), rows);
}

#[test]
fn an_object_leaves_its_section_partly_read() {
    assert!(open(r"See{\object{\*\objclass Excel}{\*\objdata 00}}").pages[0].structure.is_partial);
}
