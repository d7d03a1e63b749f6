//! XML as a tree of local names. Entities that a file defines for itself are never expanded.

use quick_xml::{
    Reader, XmlVersion,
    escape::resolve_predefined_entity,
    events::{BytesStart, Event},
};

use super::Result;
use crate::{DocumentError, Format, Limit, limits::MAX_NESTING};

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    /// By qualified name.
    attributes: Vec<(String, String)>,
    pub nodes: Vec<Node>,
}

pub(super) enum Node {
    Element(Element),
    Text(String),
}

impl Element {
    fn new(start: &BytesStart) -> Self {
        let mut attributes = start.attributes();
        let attributes = attributes.with_checks(false).flatten().map(|attribute| {
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            (
                attribute.key.0.to_owned(),
                value.unwrap_or_else(|_| attribute.value.clone()).into_owned(),
            )
        });
        Self {
            name: local(start.name().0).to_owned(),
            attributes: attributes.collect(),
            nodes: Vec::new(),
        }
    }

    /// For a tree that is built from another syntax.
    pub fn named(name: &str, attributes: Vec<(String, String)>) -> Self {
        Self { name: local(name).to_owned(), attributes, nodes: Vec::new() }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| local(key) == name).map(|(_, value)| &**value)
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.attribute(name)?.parse::<u32>().ok().map(|number| number as usize)
    }

    /// Whether an attribute says yes. One that is missing is neither on nor off.
    pub fn is_on(&self, name: &str) -> bool {
        matches!(self.attribute(name), Some("1" | "true"))
    }

    pub fn is_off(&self, name: &str) -> bool {
        matches!(self.attribute(name), Some("0" | "false"))
    }

    /// Office's `r:id`, which can stand beside a plain `id`.
    pub fn relation(&self) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key.ends_with(":id")).map(|(_, value)| &**value)
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children().find(|child| child.name == name)
    }

    /// The element at the end of a path of children.
    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |element, name| element.child(name))
    }

    /// The `val` of the element at a path, which is how Office writes a property.
    pub fn value(&self, path: &[&str]) -> Option<&str> {
        self.at(path)?.attribute("val")
    }

    /// The outermost descendants of this name, in order.
    pub fn all(&self, name: &str) -> Vec<&Self> {
        let within = |child| -> Vec<&Self> {
            let child: &Self = child;
            if child.name == name { vec![child] } else { child.all(name) }
        };
        self.children().flat_map(within).collect()
    }

    /// Whether it or anything in it passes a test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    /// How many elements it is made of: what reading it once more costs.
    pub fn size(&self) -> usize {
        1 + self.children().map(Self::size).sum::<usize>()
    }

    pub fn text(&self) -> String {
        let text = |node: &Node| match node {
            Node::Element(element) => element.text(),
            Node::Text(text) => text.clone(),
        };
        self.nodes.iter().map(text).collect()
    }
}

fn local(name: &str) -> &str {
    name.rsplit_once(':').map_or(name, |(_, local)| local)
}

/// Gives the root. Elements named `streamed` go to `take` in place of the tree, so that a sheet of
/// a million rows is never in memory as one.
pub(super) fn parse(
    xml: &str,
    format: Format,
    streamed: &str,
    mut take: impl FnMut(Element) -> Result<()>,
) -> Result<Element> {
    let damaged = || DocumentError::Damaged(format);
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    loop {
        let text = match reader.read_event().map_err(|_| damaged())? {
            Event::Start(start) => {
                open.push(Element::new(&start));
                Limit::Nesting.check(open.len() <= MAX_NESTING)?;
                continue;
            }
            Event::End(_) => {
                let element = open.pop().ok_or_else(damaged)?;
                match open.last_mut() {
                    None => return Ok(element),
                    Some(_) if element.name == streamed => take(element)?,
                    Some(parent) => parent.nodes.push(Node::Element(element)),
                }
                continue;
            }
            Event::Text(text) => text.xml10_content().into_owned(),
            Event::CData(text) => text.xml10_content().into_owned(),
            Event::GeneralRef(name) => match name.resolve_char_ref() {
                Ok(Some(c)) => c.to_string(),
                _ => {
                    resolve_predefined_entity(&name.xml10_content()).unwrap_or_default().to_owned()
                }
            },
            Event::Eof => return Err(damaged()),
            _ => continue,
        };
        if let Some(parent) = open.last_mut() {
            parent.nodes.push(Node::Text(text));
        }
    }
}
