//! HTML as a reader sees it, without scripts, menus or hidden parts. Nothing is fetched.

use std::cell::RefCell;

use carrel_text::Standing;
use html5ever::{
    TokenizerResult,
    tokenizer::{
        BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, states::RawKind,
    },
};

use super::{
    numbering::{self, Numeral},
    outline::{Kind, Outline, Traits},
};
use crate::{limits::MAX_NESTING, print::writing};

const UNSEEN: &[&str] = &[
    "script",
    "style",
    "title",
    "template",
    "svg",
    "nav",
    "iframe",
    "noembed",
    "noframes",
    "datalist",
    "rt",
    "rp",
    "annotation",
];
const BLOCKS: &[&str] = &[
    "address",
    "article",
    "aside",
    "blockquote",
    "caption",
    "center",
    "details",
    "div",
    "dl",
    "fieldset",
    "figcaption",
    "figure",
    "footer",
    "form",
    "header",
    "hr",
    "legend",
    "main",
    "p",
    "section",
    "summary",
];
const INLINE: &[&str] = &[
    "a", "abbr", "b", "code", "em", "font", "i", "img", "ins", "kbd", "mark", "small", "span",
    "strong", "sub", "sup", "u",
];
const VOID: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];

pub(super) fn read(html: &str, outline: &mut Outline) {
    let outer_tables = outline.open_tables();
    let walk = Walk { outline, outer_tables, open: Vec::new(), lists: Vec::new() };
    let tokenizer = Tokenizer::new(Sink(RefCell::new(walk)), Default::default());
    let input = BufferQueue::default();
    input.push_back(html.into());
    while !matches!(tokenizer.feed(&input), TokenizerResult::Done) {}
    tokenizer.end();
    let mut walk = tokenizer.sink.0.into_inner();
    walk.close_from(0);
    walk.outline.end();
}

pub(super) fn is_inline_tag(tag: &str) -> bool {
    let name =
        tag.trim_start_matches(['<', '/']).split([' ', '>', '/', '\n']).next().unwrap_or_default();
    name.starts_with('!') || INLINE.contains(&&*name.to_ascii_lowercase())
}

struct Sink<'a>(RefCell<Walk<'a>>);

impl TokenSink for Sink<'_> {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let mut walk = self.0.borrow_mut();
        match token {
            Token::CharacterTokens(text) => walk.text(&text),
            Token::TagToken(tag) if tag.kind == TagKind::EndTag => walk.close(&[&tag.name], &[]),
            Token::TagToken(tag) => {
                walk.open(&tag);
                match &*tag.name {
                    // XHTML, which EPUB uses, can close any tag this way.
                    name if tag.self_closing || VOID.contains(&name) => walk.close(&[name], &[]),
                    "script" => return TokenSinkResult::RawData(RawKind::ScriptData),
                    "style" | "iframe" | "noembed" => {
                        return TokenSinkResult::RawData(RawKind::Rawtext);
                    }
                    "title" | "textarea" => return TokenSinkResult::RawData(RawKind::Rcdata),
                    _ => {}
                }
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }
}

/// How text is shown inside an element.
#[derive(Clone, Copy, Default)]
struct Style {
    unseen: bool,
    verbatim: bool,
    raised: bool,
    struck: bool,
    in_table_head: bool,
}

struct Open {
    name: String,
    style: Style,
    /// Columns that a cell spans beyond its own.
    extra_columns: usize,
}

struct Walk<'a> {
    outline: &'a mut Outline,
    outer_tables: usize,
    open: Vec<Open>,
    /// For each open list, how it counts and its next number.
    lists: Vec<(Numeral, usize)>,
}

impl Walk<'_> {
    fn style(&self) -> Style {
        self.open.last().map(|open| open.style).unwrap_or_default()
    }

    fn text(&mut self, text: &str) {
        let outer = self.outline.set_standing(self.style().struck.then_some(Standing::Struck));
        match self.style() {
            Style { unseen: true, .. } => {}
            Style { verbatim: true, .. } => self.outline.verbatim(text),
            Style { raised: true, .. } if text.trim().parse::<u32>().is_ok() => {
                self.outline.text(&text.chars().map(writing::superscript).collect::<String>());
            }
            _ => self.outline.text(text),
        }
        self.outline.set_standing(outer);
    }

    fn open(&mut self, tag: &Tag) {
        let name = &*tag.name;
        let attribute = |wanted: &str| {
            tag.attrs.iter().find(|found| &*found.name.local == wanted).map(|found| &*found.value)
        };
        let number = |wanted: &str| attribute(wanted)?.trim().parse::<u16>().ok().map(usize::from);
        self.close_implied_by(name);
        // Browsers stop nesting at some depth too, and show the text all the same.
        if self.open.len() >= MAX_NESTING {
            self.close_from(MAX_NESTING - 1);
        }

        let outer = self.style();
        let css = attribute("style").unwrap_or_default().replace(' ', "").to_ascii_lowercase();
        let is_page = matches!(name, "html" | "body");
        let hidden = attribute("hidden").is_some_and(|how| how != "until-found")
            || css.contains("display:none");
        let style = Style {
            unseen: outer.unseen
                || UNSEEN.contains(&name)
                || attribute("role") == Some("navigation")
                || name == "option" && attribute("selected").is_none()
                || hidden && !is_page,
            verbatim: outer.verbatim || name == "pre",
            raised: outer.raised || name == "sup",
            struck: outer.struck || matches!(name, "del" | "s" | "strike"),
            in_table_head: outer.in_table_head && name != "table" || name == "thead",
        };
        let extra_columns = number("colspan").unwrap_or(1).clamp(1, 64) - 1;
        self.open.push(Open { name: name.to_owned(), style, extra_columns });
        if style.unseen {
            return;
        }

        match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.outline.start(Kind::Heading(name.as_bytes()[1] - b'0'));
            }
            "ul" => self.lists.push((Numeral::Bullet, 0)),
            "ol" => {
                let numeral = Numeral::like(attribute("type").unwrap_or("1"));
                self.lists.push((numeral, number("start").unwrap_or(1)));
            }
            "li" => match self.lists.last_mut() {
                Some((numeral, next)) if *numeral != Numeral::Bullet => {
                    let current = number("value").unwrap_or(*next);
                    *next = current + 1;
                    self.outline.start_item(&format!("{}.", numbering::write(*numeral, current)));
                }
                _ => self.outline.start_item("•"),
            },
            "dt" | "dd" => self.outline.start(Kind::Item),
            "table" => self.outline.start_table(),
            "td" | "th" if self.in_table() => {
                self.outline.skip_covered_cells();
                self.outline.start_cell_with(Traits {
                    columns: 1 + extra_columns,
                    rows: number("rowspan").unwrap_or(1),
                    is_header: name == "th" || style.in_table_head,
                    raw: None,
                });
            }
            "br" => self.outline.line_break(),
            "img" => self.outline.picture(),
            "input" => match attribute("type").unwrap_or("text") {
                "checkbox" | "radio" if attribute("checked").is_some() => self.outline.text("[x] "),
                "text" | "number" | "date" | "email" | "tel" => {
                    self.outline.text(&format!(" {} ", attribute("value").unwrap_or_default()));
                }
                _ => {}
            },
            "pre" => {
                self.outline.part();
                self.outline.set_kind(Kind::Code);
            }
            _ if BLOCKS.contains(&name) => self.outline.part(),
            _ => {}
        }
    }

    fn in_table(&self) -> bool {
        self.outline.open_tables() > self.outer_tables
    }

    /// HTML lets these end tags be left out.
    fn close_implied_by(&mut self, name: &str) {
        match name {
            "td" | "th" => self.close(&["td", "th"], &["table"]),
            "tr" | "tbody" | "tfoot" => {
                self.close(&["td", "th"], &["table"]);
                self.close(&["tr"], &["table"]);
                if name != "tr" {
                    self.close(&["thead"], &["table"]);
                }
            }
            "li" => self.close(&["li"], &["ul", "ol", "table"]),
            "dt" | "dd" => self.close(&["dt", "dd"], &["dl", "table"]),
            "option" | "rt" => self.close(&[name], &["select", "ruby"]),
            _ if BLOCKS.contains(&name)
                || matches!(
                    name,
                    "ul" | "ol" | "table" | "pre" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6"
                ) =>
            {
                self.close(&["p"], &["table"]);
            }
            _ => {}
        }
    }

    /// Closes the innermost element of these names, unless one of `barriers` is further in. A stray
    /// end tag in a cell never closes the table.
    fn close(&mut self, names: &[&str], barriers: &[&str]) {
        let stops = |open: &Open| {
            open.name == "table" || names.contains(&&*open.name) || barriers.contains(&&*open.name)
        };
        if let Some(at) =
            self.open.iter().rposition(stops).filter(|&at| names.contains(&&*self.open[at].name))
        {
            self.close_from(at);
        }
    }

    fn close_from(&mut self, depth: usize) {
        for Open { name, style, extra_columns } in self.open.split_off(depth).into_iter().rev() {
            match &*name {
                _ if style.unseen => {}
                "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "li" | "dt" | "dd" | "pre" => {
                    self.outline.end()
                }
                "ul" | "ol" => {
                    self.lists.pop();
                    self.outline.end();
                }
                "table" => self.outline.end_table(),
                "tr" if self.in_table() => self.outline.end_row(),
                "td" | "th" if self.in_table() => {
                    (0..extra_columns).for_each(|_| self.outline.start_cell())
                }
                name if BLOCKS.contains(&name) || matches!(name, "tr" | "td" | "th") => {
                    self.outline.part()
                }
                _ => {}
            }
        }
    }
}
