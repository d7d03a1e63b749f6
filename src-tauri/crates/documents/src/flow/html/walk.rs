//! The elements of a page as they open and close, and the blocks that they make.

use data_url::DataUrl;
use html5ever::tokenizer::{Tag, TagKind, Token};

use super::{
    Fetch, INLINE, attribute,
    selector::Identity,
    style::{self, Style, Styles},
    tokenize,
};
use crate::{
    extract::Reading,
    flow::{
        look, math,
        numbering::{self, Numeral},
        outline::{Kind, Outline, Traits},
        pictures,
        xml::{Element, Node},
    },
    limits::MAX_NESTING,
};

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
const VOID: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];

/// In pixels. A missing picture of this width and height may be a page or a table.
const LARGE_PICTURE: [usize; 2] = [400, 200];

const TOO_MANY_RULES: &str = "The page has too many style rules to follow, so text that they hide \
    or strike out may read as plain text.";
const MISSING_RULES: &str = "A style sheet that the page links to was not read, so text that it \
    hides or strikes out may read as plain text. Print the page to a PDF, and add that.";
const UNSURE_RULE: &str = "A style rule that Carrel can't follow may hide or strike out some text \
    that was read as plain text. Print the page to a PDF, and add that.";
const ADDED_WORDS: &str = "A style rule adds words or numbers to the page, and those were not \
    read. Print the page to a PDF, and add that.";
const LINKED: &str = "Pictures or frames that the document only links to were not read.";

struct Open {
    identity: Identity,
    style: Style,
    /// Columns that a cell spans beyond its own.
    extra_columns: usize,
}

/// A drop-down list shows its chosen entry, or else its first.
#[derive(Default)]
struct Choice {
    shown: Option<String>,
    is_chosen: bool,
    in_shown_entry: bool,
}

pub(in crate::flow) struct Walk<'a, 'f, 'r> {
    pub outline: &'a mut Outline,
    reading: &'a mut Reading<'r>,
    fetch: &'a mut Fetch<'f>,
    styles: Styles,
    outer_tables: usize,
    open: Vec<Open>,
    /// For each open list, how it counts and its next number.
    lists: Vec<(Numeral, usize)>,
    choice: Option<Choice>,
    /// The open elements of an equation.
    equation: Vec<Element>,
    /// No text has come since an equation, so what is drawn next may be the same again.
    after_equation: bool,
}

impl<'a, 'f, 'r> Walk<'a, 'f, 'r> {
    pub fn new(
        fetch: &'a mut Fetch<'f>,
        outline: &'a mut Outline,
        reading: &'a mut Reading<'r>,
    ) -> Self {
        Self {
            outer_tables: outline.open_tables(),
            outline,
            reading,
            fetch,
            styles: Styles::default(),
            open: Vec::new(),
            lists: Vec::new(),
            choice: None,
            equation: Vec::new(),
            after_equation: false,
        }
    }

    /// Reads a page, or a piece of one. What it leaves open stays so.
    pub fn feed(&mut self, html: &str) {
        self.styles.gather(html, self.fetch);
        tokenize(html, |token| match token {
            Token::CharacterTokens(text) => self.text(&text, false),
            Token::TagToken(tag) if tag.kind == TagKind::EndTag => self.close(&[&tag.name], &[]),
            Token::TagToken(tag) => {
                self.open(&tag);
                if tag.self_closing || VOID.contains(&&*tag.name) {
                    self.close(&[&tag.name], &[]);
                }
            }
            _ => {}
        });
    }

    pub fn finish(mut self) {
        self.close_from(0);
        self.end_paragraph();
        if self.styles.sheet.is_spent() {
            self.reading.warn(TOO_MANY_RULES);
        }
        if self.styles.sheet.is_incomplete && !self.styles.sheet.labels.is_empty() {
            self.reading.warn(MISSING_RULES);
        }
    }

    /// Ends a block, and the runs of text or the equation that were left open in it.
    pub fn end_paragraph(&mut self) {
        self.close_from(self.open.len() - self.equation.len());
        let runs = self.open.iter().rev().take_while(|it| INLINE.contains(&&*it.identity.name));
        self.close_from(self.open.len() - runs.count());
        self.outline.end();
    }

    pub fn in_equation(&self) -> bool {
        !self.equation.is_empty()
    }

    fn style(&self) -> Style {
        self.open.last().map_or(self.styles.page, |open| open.style)
    }

    pub fn text(&mut self, text: &str, is_verbatim: bool) {
        let style = self.style();
        if let Some(element) = self.equation.last_mut() {
            element.nodes.push(Node::Text(text.to_owned()));
        } else if let Some(choice) = &mut self.choice {
            choice
                .shown
                .iter_mut()
                .filter(|_| choice.in_shown_entry)
                .for_each(|it| it.push_str(text));
        } else if !style.is_unseen {
            let is_blank = text.trim().is_empty();
            self.after_equation &= is_blank;
            if style.may_be_misread() && style.look.is_live() && !is_blank {
                self.reading.warn(UNSURE_RULE);
            }
            match is_verbatim || style.is_verbatim {
                true => self.outline.verbatim_run(text, &style.look),
                false => self.outline.run(text, &style.look),
            }
        }
    }

    /// Takes a picture by its link, with the width and the height that the page states.
    pub fn picture(&mut self, link: &str, size: [Option<usize>; 2]) {
        let style = self.style();
        self.outline.picture();
        if style.is_unseen || !style.look.is_live() {
            return;
        }
        let file = match DataUrl::process(link) {
            // A drawing that is written into a page is an icon.
            Ok(url) if url.mime_type().subtype.starts_with("svg") => return,
            Ok(url) => url.decode_to_vec().ok().map(|(file, _)| file),
            Err(_) => (self.fetch)(link),
        };
        match file {
            Some(file) => pictures::read(&file, self.outline, self.reading),
            // An e-mail reads the pictures that it holds after its body.
            None if link.starts_with("cid:") => {}
            None => self.leave_unread(size),
        }
    }

    /// What states a small size is a logo or a counter. What states none may be one too.
    fn leave_unread(&mut self, size: [Option<usize>; 2]) {
        if size.iter().zip(LARGE_PICTURE).all(|(it, large)| it.is_none_or(|it| it >= large)) {
            self.reading.warn(LINKED);
            if !size.contains(&None) {
                self.outline.unread();
            }
        }
    }

    fn open(&mut self, tag: &Tag) {
        let name = &*tag.name;
        let number = |wanted| attribute(tag, wanted)?.trim().parse::<u16>().ok().map(usize::from);
        self.close_implied_by(name);
        // Browsers stop nesting at some depth too, and show the text all the same.
        if self.open.len() >= MAX_NESTING {
            self.close_from(MAX_NESTING - 1);
        }

        let (mut outer, identity) = (self.style(), style::identity(tag));
        // Sites draw an equation as a picture or as placed letters, beside its hidden MathML.
        let is_equation = name.rsplit(':').next() == Some("math");
        outer.is_unseen &= !(is_equation && outer.is_removed_itself);
        outer.is_unseen |= self.after_equation && attribute(tag, "aria-hidden") == Some("true");
        let ancestors = self.open.iter().map(|open| &open.identity);
        let style = self.styles.of(tag, &identity, ancestors, outer);
        let extra_columns = number("colspan").unwrap_or(1).clamp(1, 64) - 1;
        self.open.push(Open { identity, style, extra_columns });
        if self.in_equation() || is_equation && !style.is_unseen {
            let attributes =
                tag.attrs.iter().map(|it| (it.name.local.to_string(), it.value.to_string()));
            return self.equation.push(Element::named(name, attributes.collect()));
        }
        let size = [number("width"), number("height")];
        if name == "iframe" && !outer.is_unseen && !style.is_removed_itself && style.look.is_live()
        {
            self.leave_unread(size);
        }
        if style.is_unseen {
            return;
        } else if style.adds_words && style.look.is_live() {
            self.reading.warn(ADDED_WORDS);
            self.outline.unread();
        }

        match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                self.outline.start(Kind::Heading(name.as_bytes()[1] - b'0'));
            }
            "ul" | "ol" => {
                let usual = if name == "ul" {
                    Numeral::Bullet
                } else {
                    Numeral::like(attribute(tag, "type").unwrap_or("1"))
                };
                self.lists.push((style.numeral.unwrap_or(usual), number("start").unwrap_or(1)));
            }
            "li" => {
                let (numeral, next) =
                    self.lists.last_mut().map_or((Numeral::Bullet, 0), |(numeral, next)| {
                        *next = number("value").unwrap_or(*next) + 1;
                        (style.numeral.unwrap_or(*numeral), *next)
                    });
                match numeral {
                    Numeral::Bullet => self.outline.start_item("•"),
                    _ => self
                        .outline
                        .start_item(&format!("{}.", numbering::write(numeral, next - 1))),
                }
            }
            "dt" | "dd" => self.outline.start(Kind::Item),
            "table" => self.outline.start_table(),
            "td" | "th" if self.in_table() => {
                self.outline.skip_covered_cells();
                self.outline.start_cell_with(Traits {
                    columns: 1 + extra_columns,
                    // Zero means all the rows below.
                    rows: number("rowspan")
                        .map_or(1, |rows| if rows == 0 { u16::MAX.into() } else { rows }),
                    is_header: name == "th" || style.in_table_head,
                    ..Traits::default()
                });
            }
            "br" => self.outline.line_break(),
            "img" | "image" => {
                let link =
                    ["src", "href", "xlink:href"].iter().find_map(|name| attribute(tag, name));
                self.picture(link.unwrap_or_default(), size);
            }
            "object" | "embed" | "frame" | "canvas" => self.outline.unread(),
            "text" | "tspan" if style.in_drawing => self.outline.text(" "),
            "input" | "select" | "option" => self.control(tag),
            "pre" => {
                self.outline.part();
                self.outline.set_kind(Kind::Code);
            }
            _ if BLOCKS.contains(&name) => self.outline.part(),
            _ => {}
        }
    }

    fn control(&mut self, tag: &Tag) {
        let kind = attribute(tag, "type").unwrap_or("text").to_ascii_lowercase();
        match (&*tag.name, &*kind) {
            ("select", _) => self.choice = Some(Choice::default()),
            ("option", _) => {
                let Some(choice) = &mut self.choice else { return };
                let is_chosen = attribute(tag, "selected").is_some();
                choice.in_shown_entry = is_chosen || choice.shown.is_none();
                match choice.shown.get_or_insert_default() {
                    shown if is_chosen && choice.is_chosen => shown.push_str(", "),
                    shown if is_chosen => shown.clear(),
                    _ => {}
                }
                choice.is_chosen |= is_chosen;
            }
            // Sites make the switch of a menu from a tick box.
            _ if attribute(tag, "role") == Some("button") => {}
            (_, "checkbox" | "radio") => {
                self.text(look::tick(attribute(tag, "checked").is_some()), false)
            }
            (_, "text" | "number" | "date" | "time" | "email" | "tel" | "url") => {
                self.text(&format!(" {} ", attribute(tag, "value").unwrap_or_default()), false);
            }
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
            open.identity.name == "table"
                || names.contains(&&*open.identity.name)
                || barriers.contains(&&*open.identity.name)
        };
        if let Some(at) = self
            .open
            .iter()
            .rposition(stops)
            .filter(|&at| names.contains(&&*self.open[at].identity.name))
        {
            self.close_from(at);
        }
    }

    fn close_from(&mut self, depth: usize) {
        for Open { identity, style, extra_columns } in self.open.split_off(depth).into_iter().rev()
        {
            if let Some(element) = self.equation.pop() {
                match self.equation.last_mut() {
                    Some(parent) => parent.nodes.push(Node::Element(element)),
                    None => self.outline.run_apart(&math::mathml(&element), &style.look),
                }
                self.after_equation = true;
                continue;
            }
            match &*identity.name {
                _ if style.is_unseen => {}
                "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "li" | "dt" | "dd" | "pre" => {
                    self.outline.end();
                }
                "ul" | "ol" => {
                    self.lists.pop();
                    self.outline.end();
                }
                "select" => {
                    let shown = self.choice.take().and_then(|choice| choice.shown);
                    self.outline.run(&format!(" {} ", shown.unwrap_or_default()), &style.look);
                }
                "text" if style.in_drawing => self.outline.text(" "),
                "table" => self.outline.end_table(),
                "tr" if self.in_table() => self.outline.end_row(),
                "td" | "th" if self.in_table() => {
                    (0..extra_columns).for_each(|_| self.outline.start_cell());
                }
                name if BLOCKS.contains(&name) || matches!(name, "tr" | "td" | "th") => {
                    self.outline.part()
                }
                _ => {}
            }
        }
    }
}
