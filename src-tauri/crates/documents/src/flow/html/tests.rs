use crate::{
    flow::packaged_tests::{book, open, parts, with},
    testing::{read, texts},
};

#[track_caller]
fn check(page: &str, expected: &str) {
    assert_eq!(texts(&read(page, "a.html").unwrap()), [expected]);
}

#[test]
fn css_strikes_text_inline_and_by_the_rule_that_ranks_highest() {
    check(
        "<span style='font:9px/2 Arial; TEXT-DECORATION: red line-through'>30</span>60",
        "~~30~~60",
    );
    let css = "<style><!-- /* a{ */ @media print{b{text-decoration:line-through}} .old,ul>li i{text-decoration:line-through}
        #new{text-decoration:none} a:hover{text-decoration:line-through} @media screen{u{text-decoration:line-through!important}} --></style>";
    let body = "<p class='x old'>a <b style='text-decoration:none'>b</b></p><p class=old id=new>c <b>d</b> <a>e</a> <i>f</i>
        <u style='text-decoration:none'>g</u><ul><li><b><i>h</i></b></ul>";
    check(&format!("{body}{css}"), "~~a b~~\n\nc d e f ~~g~~\n\n• ~~h~~");
}

#[test]
fn what_is_not_displayed_is_left_out_unless_a_script_may_unfold_it() {
    let page = "<style>.fold{display:none}</style>Pay <span class=fold>later</span>";
    check(page, "Pay");
    check(&format!("{page}<script></script>"), "Pay [hidden: later]");
    check(&format!("{page}<style>.fold:target{{display:block}}</style>"), "Pay later");
}

#[test]
fn text_that_cannot_be_seen_is_marked_and_black_on_black_is_left_out() {
    for style in [
        "color:white",
        "color:rgb(254,254,254)",
        "visibility:hidden",
        "opacity:0",
        "font-size:0",
        "position:absolute;left:-9999px",
        "max-height:0;overflow:hidden",
    ] {
        check(&format!("Pay <span style='{style}'>never</span>"), "Pay [hidden: never]");
    }
    check("Buyer: <span style='background:#000'>Ann</span>.", "Buyer: [redacted].");
}

#[test]
fn light_text_is_live_wherever_something_may_be_behind_it() {
    for page in [
        "<table bgcolor=003366><td><font color=white>Rent</font></table>",
        "<div style='background:url(a.png) #fff'><p style='color:#fff'>Rent",
        "<div style='position:absolute;color:#fff'>Rent",
        "<link rel=stylesheet href=a.css><div class=dark><p style='color:#fff'>Rent",
        "<style>p{color:#fff}div:first-child{background:navy}</style><div><p>Rent",
        "<style>body{color:#fff}p{background:#111}</style><p>Rent",
        "<style>:root{color-scheme:dark}p{background:#111}</style><p>Rent",
        r"<style>.md\:light{color:#fff}p{background:#111}</style><p class=md:light>Rent",
        "<div style='font-size:0'><p style='font:12px Arial'>Rent",
    ] {
        check(page, "Rent");
    }
}

#[test]
fn symbols_marks_lists_and_forms_read_as_they_are_shown() {
    check(
        "50&nbsp;<font face=Symbol>m&nbsp;</font>g <span style='font-family:Wingdings'>&thorn;</span>",
        "50 µ g [x]",
    );
    check(
        "10<sup>-3</sup> 1<sup>st</sup> 5<sup><a>[</a>2]</sup> O<sub>2</sub> $9<span style='position:relative;top:-4pt'>1</span>",
        "10^-3 1st 5[2] O₂ $9^1",
    );
    check("<ol style='list-style-type:lower-roman' start=4><li>Gas</ol>", "iv. Gas");
    check(
        "<input type=checkbox>Tea <select><option>A<option selected>B</select><select><option>C<option>D</select>",
        "[ ] Tea B C",
    );
}

#[test]
fn an_equation_is_read_once_from_its_mathml() {
    let math = "<math><mfrac><mn>1</mn><mn>3</mn></mfrac></math>";
    check(&format!("2{math} of it"), "2 1/3 of it");
    check(
        &format!("Pay <span style='display:none'>{math}</span><span aria-hidden=true>31</span>."),
        "Pay 1/3.",
    );
}

#[test]
fn a_picture_that_may_hold_text_and_cannot_be_read_is_admitted() {
    let is_partial =
        |tag: &str| read(format!("<p>See {tag}"), "a.html").unwrap().pages[0].structure.is_partial;

    assert!(
        is_partial("<img src=scan.png width=600 height=800>") && is_partial("<embed src=a.pdf>")
    );
    assert!(!is_partial("<img src=logo.png width=60 height=20>"));
}

#[test]
fn a_books_own_style_sheets_count() {
    let chapter = "<link rel=stylesheet href='css/a.css'/><p class=x>Gone</p><img src=a.png />";
    let files = [
        with(book(), "b/a.xhtml", chapter),
        parts(&[("b/css/a.css", ".x{text-decoration:line-through}")]),
    ]
    .concat();

    let page = open(&files).pages.remove(1);
    assert_eq!(page.text, "~~Gone~~");
}

#[test]
fn the_html_in_markdown_strikes_raises_and_hides_its_text() {
    let text = "<del>30</del>60 m<sup>2</sup> <span hidden>x</span><s>open\n\nNext.\n\n<div style='color:#fff'>\n\nUnseen.\n\n</div>\n";
    assert_eq!(
        texts(&read(text, "a.md").unwrap()),
        ["~~30~~60 m² ~~open~~\n\nNext.\n\n[hidden: Unseen.]"]
    );
}

#[test]
fn an_equation_that_markdown_leaves_open_ends_with_its_paragraph() {
    assert_eq!(texts(&read("Use <math><mi>x\n\nNext.", "a.md").unwrap()), ["Use x\n\nNext."]);
}

#[test]
fn rules_that_would_take_too_long_to_match_are_given_up_with_a_warning() {
    let page = format!("<style>{}</style>{}", "i b{color:red}".repeat(3000), "<b>a ".repeat(3000));
    assert!(read(page, "a.html").unwrap().warnings[0].contains("too many style rules"));
}

fn warnings(page: &str) -> String {
    read(page, "a.html").unwrap().warnings.concat()
}

#[test]
fn attributes_negations_escapes_and_nested_rules_select_what_a_browser_would() {
    let body = "<main><div><div><p><b class='md:old x' data-state='was due' epub:type=a-b>30</b><b class=new>60</b>";
    for rule in [
        "[data-state]{%}",
        "b[data-state~=due]{%}",
        "[data-state^='was d'][data-state$=\"ue\"]{%}",
        "[epub|type|=a]{%}",
        "b:not(.new, :hover){%}",
        ":is(h1, p) > :where(.x){%}",
        "main > div .x{%}",
        r".md\:old{%}",
        "main{color:red; p{&>.x{%}}}",
        ".x{i{color:red} %}",
    ] {
        let page =
            format!("<style>{}</style>{body}", rule.replace('%', "text-decoration:line-through"));
        let read = read(page, "a.html").unwrap();
        assert_eq!((texts(&read), &read.warnings[..]), (vec!["~~30~~60"], &[][..]), "{rule}");
    }
}

#[test]
fn a_rule_that_cannot_be_followed_is_warned_of_only_if_it_could_change_the_text() {
    let warns = |css: &str| {
        let page = format!("<style>{css}</style><h2 class=old>Rent</h2><p>30</p><p>60</p><hr>");
        warnings(&page).contains("can't follow")
    };
    for css in [
        "p:last-child{display:none}",
        ".old + p{text-decoration:line-through}",
        "p:nth-child(2n+1){color:#fff}",
        "p:first-of-type{background:#000}",
        "p{display:none} p:first-of-type{display:block}",
    ] {
        assert!(warns(css), "{css}");
    }
    for css in [
        "p:nth-child(odd){background:#eee;color:#333}",
        "p:first-child{background:#000;color:#fff}",
        "[hidden], p:empty, hr:last-child, .other + p, p::after, p:hover{display:none}",
    ] {
        assert!(!warns(css), "{css}");
    }
}

#[test]
fn words_that_a_rule_adds_leave_the_section_partly_read_and_ornaments_do_not() {
    let is_partial = |content: &str| {
        let page = format!("<style>p::before{{content:{content}}}</style><p>Rent");
        read(page, "a.html").unwrap().pages[0].structure.is_partial
    };
    assert_eq!(
        ["'Void: '", "counter(clause) '.'", "attr(title)", "'$'"].map(is_partial),
        [true; 4]
    );
    assert_eq!(
        ["''", "' · '", r"'\f101'", "open-quote", "url('a.png')"].map(is_partial),
        [false; 5]
    );
}

#[test]
fn what_a_page_only_links_to_is_warned_of_unless_it_cannot_matter() {
    assert!(warnings("<link rel=stylesheet href=a.css><p class=a>Rent").contains("style sheet"));
    for linked in ["<img src=a.png>", "<iframe src=a.html></iframe>"] {
        assert!(warnings(&format!("Rent {linked}")).contains("only links to"), "{linked}");
    }
    let harmless = "<link rel=stylesheet href=fonts.css><p class=a>Rent <img src=a.png width=32>
        <iframe src=a.html style='display:none'></iframe>";
    assert_eq!(warnings(harmless), "");
}
