//! Equations on one line, as people type them: `(a+b)/c`, `x²`, `√(2)`. Office and MathML name
//! the same shapes differently.

use unicode_normalization::UnicodeNormalization;

use super::{look::is_symbol_code, xml::Element};
use crate::{
    print::writing,
    symbols::{SymbolFont, UNREAD},
};

/// Signs that stand over a letter.
const ACCENTS: [(&str, char); 6] = [
    ("¯‾―_", '\u{305}'),
    ("^ˆ", '\u{302}'),
    ("~˜", '\u{303}'),
    ("˙", '\u{307}'),
    ("¨", '\u{308}'),
    ("→", '\u{20d7}'),
];

#[derive(Default)]
struct Term {
    text: String,
    shape: Shape,
}

#[derive(Default, PartialEq)]
enum Shape {
    /// Letters, which run on into those beside them.
    #[default]
    Level,
    Fraction,
    /// A root or a base with scripts, whose ends must stay its own.
    Stacked,
}

impl<T: Into<String>> From<T> for Term {
    fn from(text: T) -> Self {
        Self { text: text.into(), shape: Shape::Level }
    }
}

/// An Office equation. `shown` gives the text of one of its runs.
pub(super) fn office(element: &Element, shown: &impl Fn(&Element) -> String) -> String {
    row(element.children().map(|child| office_term(child, shown)))
}

fn office_term(element: &Element, shown: &impl Fn(&Element) -> String) -> Term {
    let part = |name| element.child(name).map(|it| office(it, shown)).unwrap_or_default();
    let each = |parent: &Element, name: &str| {
        let parts = parent.children().filter(|child| child.name == name);
        Vec::from_iter(parts.map(|part| office(part, shown)))
    };
    let properties = element.children().find(|child| child.name.ends_with("Pr"));
    let property = |name| properties?.value(&[name]);
    match &*element.name {
        "r" => letters(&shown(element)).into(),
        "f" if property("type") == Some("noBar") => {
            format!("{}¦{}", part("num"), part("den")).into()
        }
        "f" => fraction(&part("num"), &part("den")),
        "sSup" | "sSub" | "sSubSup" => scripted(&part("e"), &part("sub"), &part("sup")),
        "sPre" => stacked(scripts("", &part("sub"), &part("sup")) + " " + &part("e")),
        "limLow" => scripted(&part("e"), &part("lim"), ""),
        "limUpp" => scripted(&part("e"), "", &part("lim")),
        "rad" => root(&part("e"), &part("deg")),
        "nary" => {
            let sign = property("chr").unwrap_or("∫");
            format!("{sign}{} {}", scripts("", &part("sub"), &part("sup")), part("e")).into()
        }
        "d" => {
            let inner = each(element, "e").join(first_sign(property("sepChr").unwrap_or("|")));
            let (open, close) = (property("begChr"), property("endChr"));
            format!("{}{inner}{}", open.unwrap_or("("), close.unwrap_or(")")).into()
        }
        "func" => {
            let (name, argument) = (part("fName"), part("e"));
            let gap = if argument.starts_with('(') { "" } else { " " };
            stacked(format!("{name}{gap}{argument}"))
        }
        "acc" => (grouped(&part("e")) + property("chr").unwrap_or("\u{302}")).into(),
        "bar" if property("pos") == Some("top") => (grouped(&part("e")) + "\u{305}").into(),
        "eqArr" => stacked(each(element, "e").join("; ").replace('&', "")),
        "m" => {
            let rows = element.children().filter(|child| child.name == "mr");
            stacked(Vec::from_iter(rows.map(|row| each(row, "e").join(", "))).join("; "))
        }
        "phant" if matches!(property("show"), Some("0" | "off" | "false")) => " ".into(),
        "del" | "moveFrom" => Term::default(),
        name if name.ends_with("Pr") => Term::default(),
        _ => only_or_row(element.children().map(|child| office_term(child, shown)).collect()),
    }
}

pub(super) fn mathml(element: &Element) -> String {
    mathml_term(element).text.trim().to_owned()
}

fn mathml_term(element: &Element) -> Term {
    let parts = || Vec::from_iter(element.children().map(mathml));
    let part = |index| element.children().nth(index).map(mathml).unwrap_or_default();
    let all = || only_or_row(element.children().map(mathml_term).collect());
    match &*element.name {
        "mi" | "mn" | "mo" => letters(element.text().trim()).into(),
        "mtext" | "ms" => letters(&element.text()).into(),
        "mfrac" if matches!(element.attribute("linethickness"), Some("0" | "0pt" | "0px")) => {
            parts().join("¦").into()
        }
        "mfrac" => fraction(&part(0), &part(1)),
        "msub" | "munder" => scripted(&part(0), &part(1), ""),
        "msup" => scripted(&part(0), "", &part(1)),
        "mover" => {
            let (base, over) = (part(0), part(1));
            match ACCENTS.iter().find(|(signs, _)| !over.is_empty() && signs.contains(&over)) {
                Some((_, accent)) => format!("{}{accent}", grouped(&base)).into(),
                None => scripted(&base, "", &over),
            }
        }
        "msubsup" | "munderover" => scripted(&part(0), &part(1), &part(2)),
        "mmultiscripts" => {
            let before = element.children().position(|child| child.name == "mprescripts");
            let pair = |at: usize| scripts("", &part(at + 1), &part(at + 2));
            let after = if matches!(before, Some(..2)) { String::new() } else { pair(0) };
            stacked(before.map(pair).unwrap_or_default() + &part(0) + &after)
        }
        "msqrt" => root(&all().text, ""),
        "mroot" => root(&part(0), &part(1)),
        "mfenced" => {
            let sign = |name, usual| element.attribute(name).unwrap_or(usual);
            let inner = parts().join(&format!("{} ", first_sign(sign("separators", ","))));
            format!("{}{inner}{}", sign("open", "("), sign("close", ")")).into()
        }
        "mtable" => stacked(parts().join("; ")),
        "mtr" | "mlabeledtr" => parts().join(", ").into(),
        "semantics" | "maction" => element.children().next().map(mathml_term).unwrap_or_default(),
        "mspace" | "mphantom" => " ".into(),
        "annotation" | "annotation-xml" => Term::default(),
        _ if element.children().next().is_none() => stacked(letters(element.text().trim())),
        _ => all(),
    }
}

/// Mathematical italics as the letters that people type, and unseen operators as gaps.
fn letters(text: &str) -> String {
    let mut plain = String::new();
    for c in text.chars() {
        match c {
            '\u{1d400}'..='\u{1d7ff}' | 'ℎ' => plain.extend(c.nfkc()),
            '\u{2061}'..='\u{2064}' => plain.push(' '),
            _ if is_symbol_code(c) => plain.push(SymbolFont::Symbol.shows(c)),
            '\u{e000}'..='\u{f8ff}' => plain.push(UNREAD),
            _ => plain.push(c),
        }
    }
    plain
}

/// A separator is written once for each part, so a long one would multiply the text.
fn first_sign(signs: &str) -> &str {
    &signs[..signs.chars().next().map_or(0, char::len_utf8)]
}

fn only_or_row(mut terms: Vec<Term>) -> Term {
    terms.retain(|term| !term.text.is_empty());
    if terms.len() == 1 {
        return terms.remove(0);
    }
    let is_level = terms.iter().all(|term| term.shape == Shape::Level);
    let shape = if is_level { Shape::Level } else { Shape::Stacked };
    Term { text: row(terms.into_iter()), shape }
}

fn row(terms: impl Iterator<Item = Term>) -> String {
    let mut terms = terms.filter(|term| !term.text.is_empty()).peekable();
    let (mut text, mut after_level) = (String::new(), true);
    while let Some(term) = terms.next() {
        let is_factor =
            |next: &Term| next.text.starts_with(|c: char| c.is_alphanumeric() || "(√".contains(c));
        let own = match term.shape {
            Shape::Fraction if text.ends_with('/') || terms.peek().is_some_and(is_factor) => {
                format!("({})", term.text)
            }
            _ => term.text,
        };
        let would_join = match (after_level, &term.shape) {
            (true, Shape::Level) => false,
            (true, _) => own.starts_with(char::is_numeric) && text.ends_with(char::is_alphanumeric),
            (false, _) => {
                own.starts_with(char::is_alphanumeric) && text.ends_with(char::is_alphanumeric)
            }
        };
        text.extend([if would_join { " " } else { "" }, &own]);
        after_level = term.shape == Shape::Level;
    }
    text
}

fn stacked(text: String) -> Term {
    Term { text, shape: Shape::Stacked }
}

fn fraction(above: &str, below: &str) -> Term {
    Term { text: over(above, below), shape: Shape::Fraction }
}

pub(super) fn over(above: &str, below: &str) -> String {
    format!("{}/{}", grouped(above), grouped(below))
}

fn root(of: &str, degree: &str) -> Term {
    stacked(format!("{}√({})", scripts("", "", degree), of.trim()))
}

fn scripted(base: &str, below: &str, above: &str) -> Term {
    let is_compound = base.trim().chars().skip(1).any(|c| "/+-−^".contains(c));
    let base = if is_compound { grouped(base) } else { base.to_owned() };
    stacked(format!("{base}{}", scripts(&base, below, above)))
}

fn scripts(base: &str, below: &str, above: &str) -> String {
    let script = |text: &str, sign: char, small: fn(&str, &str) -> String| {
        let text = text.trim();
        let is_number = text.contains(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_digit() || "+-−".contains(c));
        match text {
            _ if text.chars().all(|c| "′″'*°†".contains(c)) => text.to_owned(),
            _ if is_number => small(text, base),
            _ if text.chars().count() == 1 || is_enclosed(text) => format!("{sign}{text}"),
            _ => format!("{sign}({text})"),
        }
    };
    script(below, '_', writing::lowered) + &script(above, '^', writing::raised)
}

/// In brackets, unless it is one number or one name.
fn grouped(text: &str) -> String {
    let text = text.trim();
    let is_small = |c: char| c.is_numeric() && !c.is_ascii_digit();
    let base = text.trim_end_matches(is_small);
    let is_number = base.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
    let is_whole = is_number || base.chars().count() == 1 || is_enclosed(base);
    if is_whole { text.to_owned() } else { format!("({text})") }
}

/// "(a+b)" is, and "(a)+(b)" is not.
fn is_enclosed(text: &str) -> bool {
    let mut depth = 0;
    let closes = |&(_, c): &(usize, char)| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    };
    text.starts_with('(')
        && text.char_indices().find(closes).is_some_and(|(at, _)| at + 1 == text.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Format, flow::xml};

    fn tree(content: &str) -> Element {
        xml::parse(&format!("<math>{content}</math>"), Format::Docx, "", |_| Ok(())).unwrap()
    }

    #[test]
    fn office_equations_read_on_one_line() {
        let cases = [
            ("<f><num><r>a+b</r></num><den><r>c</r></den></f>", "(a+b)/c"),
            ("<r>2</r><f><num><r>1</r></num><den><r>3</r></den></f>", "2 1/3"),
            ("<f><num><r>1</r></num><den><r>2</r></den></f><r>𝑥</r>", "(1/2)x"),
            ("<f><num><r>(a)+(b)</r></num><den><r>2a</r></den></f>", "((a)+(b))/(2a)"),
            ("<sSup><e><r>10</r></e><sup><r>-3</r></sup></sSup>", "10^-3"),
            ("<sSup><e><r>e</r></e><sup><r>st</r></sup></sSup>", "e^(st)"),
            ("<sSub><e><r>x</r></e><sub><r>i</r></sub></sSub><r>y</r>", "x_i y"),
            ("<r>2</r><rad><deg><r>3</r></deg><e><r>8</r></e></rad>", "2 ³√(8)"),
            (
                r#"<nary><naryPr><chr val="∑"/></naryPr><sub><r>i=1</r></sub><sup><r>n</r></sup><e><r>i</r></e></nary>"#,
                "∑_(i=1)^n i",
            ),
            (
                "<d><e><m><mr><e><r>1</r></e><e><r>2</r></e></mr><mr><e><r>3</r></e><e><r>4</r></e></mr></m></e></d>",
                "(1, 2; 3, 4)",
            ),
        ];
        for (content, expected) in cases {
            assert_eq!(office(&tree(content), &Element::text), expected);
        }
    }

    #[test]
    fn mathml_reads_the_same_way() {
        let cases = [
            (
                "<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><msup><mi>c</mi><mn>2</mn></msup></mfrac>",
                "(a+b)/c²",
            ),
            ("<mn>2</mn><mrow><mfrac><mn>1</mn><mn>3</mn></mfrac></mrow>", "2 1/3"),
            ("<msqrt><mn>2</mn></msqrt><mn>3</mn>", "√(2)3"),
            ("<mover><mi>x</mi><mo>¯</mo></mover>", "x\u{305}"),
            ("<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>", "¹⁴C"),
            ("<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr></mtable>", "1, 2"),
        ];
        for (content, expected) in cases {
            assert_eq!(mathml(&tree(content)), expected);
        }
    }
}
