//! The groups of an RTF file that are not its running text: fields, notes, equations and drawings.

use std::mem;

use super::{
    MARGINS, State, Walk,
    tables::Tables,
    tree::{self, Node},
};
use crate::{
    flow::{
        fields,
        layers::THINNEST_BOX,
        look::{self, Paint},
        math,
        outline::Kind,
        pictures,
        xml::{self, Element},
    },
    symbols::UNREAD,
};

/// A form field with this result has its default one.
const UNSET: i32 = 25;
/// The groups that make up an equation, and those that hold the value of a property.
const SHAPES: &str = "oMath r f num den e sub sup sSup sSub sSubSup sPre rad deg nary d func fName \
                      lim limLow limUpp acc bar eqArr m mr phant";
const PROPERTIES: &str = "chr begChr endChr sepChr type pos show";

impl<'a> Walk<'a, '_, '_> {
    /// Reads the rest of a group if `word` says what that is, and tells whether it does.
    pub(super) fn insert(&mut self, word: &'a str, rest: &'a [Node<'a>]) -> bool {
        let is_deleted = self.state.letters.is_deleted;
        match word {
            _ if MARGINS.contains(&word) => self.margins.push((word, rest)),
            "atnauthor" => self.commenter = self.tables.text(rest),
            "annotation" => self.comments.push((mem::take(&mut self.commenter), rest)),
            "footnote" => {
                let outer = self.state;
                self.state.letters.look = outer.letters.look.as_mark();
                self.write(" [", None);
                self.state = State { in_note: true, ..self.state };
                self.group(rest);
                self.write("]", None);
                self.state = outer;
            }
            "field" => self.field(rest),
            "moMathPara" | "shppict" | "ud" => self.group(rest),
            // The same text twice, and the second time in Unicode.
            "upr" => self.group(tree::groups(rest).last().unwrap_or_default()),
            "moMath" => {
                let mut equation = Element::named("oMath", Vec::new());
                self.add_math(rest, &mut equation);
                let text = math::office(&equation, &Element::text);
                self.write_apart(&text);
            }
            "object" | "pict" | "shp" | "shpgrp" | "do" if is_deleted => {}
            "object" => {
                let class = tree::all(rest, "objclass").first().map(|it| self.tables.text(it));
                if class.is_some_and(|class| class.starts_with("Equation")) {
                    self.write(&UNREAD.to_string(), None);
                }
                self.outline.unread();
                tree::all(rest, "result").into_iter().for_each(|result| self.group(result));
            }
            "pict" | "shp" | "shpgrp" | "do" => {
                self.enter_cell();
                self.story.drawings.push((word, rest, self.look().hidden == Some(true)));
            }
            _ => return false,
        }
        true
    }

    fn write_apart(&mut self, text: &str) {
        if self.state.letters.is_deleted {
            return self.write(text, None);
        }
        self.write("", None);
        self.outline.run_apart(text, &self.look());
    }

    fn field(&mut self, field: &'a [Node<'a>]) {
        let ink = self.ink;
        self.group(field);
        if self.ink > ink {
            return;
        }
        let form = tree::all(field, "formfield").first().and_then(|form| self.form_field(form));
        let instruction = tree::all(field, "fldinst").first().map(|it| self.tables.text(it));
        let instruction = instruction.unwrap_or_default();
        // LibreOffice saves a tick box without its state.
        let lost = instruction.contains("FORMCHECKBOX").then(|| format!(" {UNREAD} "));
        if let Some(shown) = form.or(lost).or_else(|| fields::drawn(&instruction)) {
            self.write_apart(&shown);
        }
    }

    fn form_field(&self, form: &[Node]) -> Option<String> {
        let number = |name| {
            [form].into_iter().chain(tree::groups(form)).find_map(|it| tree::number(it, name))
        };
        let result = number("ffres").filter(|&it| it != UNSET).or(number("ffdefres")).unwrap_or(0);
        match number("fftype")? {
            1 => Some(look::tick(result == 1).to_owned()),
            2 => Some(self.tables.text(tree::all(form, "ffl").get(usize::try_from(result).ok()?)?)),
            _ => None,
        }
    }

    /// An equation has the shape that it has in a DOCX, with an "m" before each name.
    fn add_math(&self, nodes: &[Node], parent: &mut Element) {
        let is_among = |names: &str, name| names.split(' ').any(|it| it == name);
        for nodes in
            nodes.chunk_by(|a, b| !matches!(a, Node::Group(_)) && !matches!(b, Node::Group(_)))
        {
            let mut element = Element::named("r", Vec::new());
            match nodes {
                [Node::Group(group)] => {
                    match tree::name(group).strip_prefix('m').unwrap_or_default() {
                        name if is_among(PROPERTIES, name) => {
                            let value = self.tables.text(group).trim().to_owned();
                            element = Element::named(name, vec![("val".into(), value)]);
                        }
                        "r" => element.nodes.push(xml::Node::Text(self.tables.text(group))),
                        name if is_among(SHAPES, name) || name.ends_with("Pr") => {
                            element = Element::named(name, Vec::new());
                            self.add_math(group, &mut element);
                        }
                        name if name.ends_with("Hide") || name == "mathPict" => continue,
                        _ => {
                            self.add_math(group, parent);
                            continue;
                        }
                    }
                }
                _ => element.nodes.push(xml::Node::Text(self.tables.text(nodes))),
            }
            parent.nodes.push(xml::Node::Element(element));
        }
    }

    pub(super) fn drawing(&mut self, kind: &str, nodes: &'a [Node<'a>]) {
        match kind {
            "pict" if self.outline.is_hidden() => self.outline.picture(),
            "pict" => pictures::read(&picture_file(nodes), self.outline, self.reading),
            "shprslt" => {}
            "shptxt" | "dptxbxtext" => self.story(nodes, Paint::Unknown),
            _ => {
                let shape = Shape::new(nodes, self.tables);
                if let Some(words) = shape.property("gtextUNICODE") {
                    let name = shape.property("wzName").unwrap_or_default().to_ascii_lowercase();
                    let label = if name.contains("watermark") { "Watermark: " } else { "" };
                    self.outline.block(Kind::Item, &format!("{label}{words}"));
                }
                if shape.is_black_box() {
                    self.outline.black_box();
                }
                tree::groups(nodes).for_each(|group| self.drawing(tree::name(group), group));
            }
        }
    }
}

/// What the text of the pages is seen against.
pub(super) fn paper(document: &[Node], tables: &Tables) -> Paint {
    let mut paper = Paint::WHITE;
    for shape in tree::all(document, "shpinst").into_iter().map(|it| Shape::new(it, tables)) {
        if shape.property("fBackground").as_deref() == Some("1") {
            if shape.property("fillColor").is_some_and(|colour| colour != "16777215") {
                return Paint::Unknown;
            }
        } else if shape.lies_on_text() && shape.property("gtextUNICODE").is_none() {
            paper = Paint::PaperOrShape;
        }
    }
    paper
}

struct Shape<'a> {
    nodes: &'a [Node<'a>],
    tables: &'a Tables,
}

impl<'a> Shape<'a> {
    fn new(nodes: &'a [Node<'a>], tables: &'a Tables) -> Self {
        Self { nodes, tables }
    }

    fn property(&self, name: &str) -> Option<String> {
        tree::groups(self.nodes).filter(|group| tree::name(group) == "sp").find_map(|property| {
            let mut parts = tree::groups(property).map(|part| self.tables.text(part));
            (parts.next()?.trim() == name).then(|| parts.next())?
        })
    }

    /// Text doesn't make way for it. Its edges are in twentieths of a point.
    fn lies_on_text(&self) -> bool {
        let edge = |name| tree::number(self.nodes, name).unwrap_or(0) as f32 / 20.0;
        tree::number(self.nodes, "shpwr") == Some(3)
            && edge("shpbottom") - edge("shptop") >= THINNEST_BOX
    }

    fn is_black_box(&self) -> bool {
        let has = |name, value| self.property(name).as_deref() == Some(value);
        let has_words = |text: &&[Node]| !self.tables.text(text).trim().is_empty();
        self.lies_on_text()
            && has("shapeType", "1")
            && has("fillColor", "0")
            && !has("fBehindDocument", "1")
            && !tree::all(self.nodes, "shptxt").iter().any(has_words)
    }
}

/// It is written as it is, or in hexadecimal digits.
fn picture_file(picture: &[Node]) -> Vec<u8> {
    let mut digits = Vec::new();
    for node in picture {
        match node {
            Node::Binary(file) => return file.to_vec(),
            Node::Text(text) => digits.extend(
                text.iter().filter_map(|&it| char::from(it).to_digit(16)).map(|it| it as u8),
            ),
            _ => {}
        }
    }
    digits.as_chunks().0.iter().map(|[high, low]| high * 16 + low).collect()
}
