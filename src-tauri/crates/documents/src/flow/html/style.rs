//! How the text in an element is shown, by its tag, its attributes and the page's style sheets.

use html5ever::tokenizer::{Tag, TagKind, Token};

use super::{
    Fetch, attribute,
    css::{self, Cascade, Sheet},
    properties::{self, Declared},
    selector::Identity,
    tokenize,
};
use crate::flow::{
    look::{Look, Paint, Shift},
    numbering::Numeral,
};

const UNSEEN: &[&str] = &[
    "script",
    "style",
    "title",
    "template",
    "defs",
    "desc",
    "metadata",
    "symbol",
    "nav",
    "iframe",
    "noembed",
    "noframes",
    "datalist",
    "rt",
    "rp",
    "annotation",
];

#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    pub look: Look,
    pub is_unseen: bool,
    /// It is unseen only because it is not displayed itself, and not for what it stands in.
    pub is_removed_itself: bool,
    /// Nothing in it can undo this, as it can `look.hidden`.
    is_hidden: bool,
    /// A rule that may or may not match would change whether all in it is live.
    is_unsure: bool,
    /// The same for its own text, by its colour or size.
    has_unsure_look: bool,
    pub adds_words: bool,
    pub is_verbatim: bool,
    pub in_table_head: bool,
    pub in_drawing: bool,
    pub numeral: Option<Numeral>,
}

impl Style {
    pub fn may_be_misread(&self) -> bool {
        self.is_unsure || self.has_unsure_look
    }
}

#[derive(Default)]
pub(super) struct Styles {
    pub sheet: Sheet,
    /// That of text which is in no element.
    pub page: Style,
    /// A script may show what a rule hides, as with tabs and folded answers.
    has_scripts: bool,
}

impl Styles {
    /// A rule holds for the text before it too, so all are gathered first.
    pub fn gather(&mut self, html: &str, fetch: &mut Fetch) {
        self.sheet.grant(html.len());
        let mut css: Option<String> = None;
        tokenize(html, |token| match token {
            Token::CharacterTokens(text) => css.iter_mut().for_each(|css| css.push_str(&text)),
            Token::TagToken(tag) => {
                css.take().into_iter().for_each(|css| self.sheet.add(&css));
                let media = attribute(&tag, "media").unwrap_or_default();
                let applies =
                    || tag.kind == TagKind::StartTag && css::applies(&format!("@media {media}"));
                let links_sheet =
                    attribute(&tag, "rel").is_some_and(|it| it.eq_ignore_ascii_case("stylesheet"));
                match &*tag.name {
                    "script" => self.has_scripts = true,
                    "style" if applies() && !tag.self_closing => css = Some(String::new()),
                    "link" if links_sheet && applies() => {
                        let link = attribute(&tag, "href").unwrap_or_default();
                        match fetch(link) {
                            Some(file) => self
                                .sheet
                                .add(String::from_utf8_lossy(&file).trim_start_matches('\u{feff}')),
                            None => self.sheet.is_incomplete |= !link.contains("font"),
                        }
                    }
                    _ => {}
                }
            }
            _ => {}
        });
        self.style_page();
    }

    /// A page need not write the two elements that all others are in, and their rules still hold.
    fn style_page(&mut self) {
        let (ink, ground) = match self.sheet.is_incomplete {
            true => (Paint::Unknown, Paint::Unknown),
            false => (Paint::BLACK, Paint::WHITE),
        };
        self.page.look = Look { ink: Some(ink), ..Look::on(ground) };
        for name in ["html", "body"] {
            let identity = Identity { name: name.into(), ..Identity::default() };
            let Look { ink, ground, .. } = self.sheet.cascade(&[&identity], "").declared.resolved();
            self.page.look = Look { ink, ground, ..Look::default() }.inside(self.page.look);
        }
    }

    pub fn of<'a>(
        &mut self,
        tag: &Tag,
        identity: &'a Identity,
        ancestors: impl Iterator<Item = &'a Identity>,
        outer: Style,
    ) -> Style {
        let name = &*identity.name;
        let inline = attribute(tag, "style").unwrap_or_default();
        let Cascade { declared, extremes, adds_words } = match outer.is_unseen {
            true => Cascade::default(),
            false => self.sheet.cascade(&Vec::from_iter(ancestors.chain([identity])), inline),
        };
        let differs = |by: &dyn Fn(Declared) -> bool| {
            extremes.iter().flatten().any(|&it| by(it) != by(declared))
        };
        let is_live = |it: Declared| it.resolved().or(of_tag(tag)).inside(outer.look).is_live();
        let mut look = declared.resolved().or(of_tag(tag));
        if name == "svg" || self.sheet.is_incomplete && !identity.labels.is_empty() {
            let unknown = Some(Paint::Unknown);
            look = look.or(Look {
                ink: unknown,
                ground: unknown,
                tiny: Some(false),
                ..Look::default()
            });
        }
        // Only a run of text is raised or lowered. A line through an element crosses all in it.
        if !super::INLINE.contains(&name) {
            (look.shift, look.rise) = (None, None);
        }
        let is_struck = outer.look.struck == Some(true) || name == "del";
        look =
            Look { struck: is_struck.then_some(true).or(look.struck), ..look }.inside(outer.look);

        // A page hides the whole of itself only while it loads.
        let is_page = matches!(name, "html" | "body");
        let is = |flag: Option<bool>| flag == Some(true) && !is_page;
        let has_flag = attribute(tag, "hidden").is_some_and(|how| how != "until-found");
        let is_removed = is(declared.is_removed.or(Some(has_flag)));
        let can_unfold = self.has_scripts && !has_flag && !inline.contains("display");
        let is_hidden = outer.is_hidden
            || is_removed && can_unfold
            || is(declared.is_transparent) && !self.has_scripts
            || is(declared.is_off_screen)
            || declared.is_collapsed();
        look.hidden = Some(is_hidden || is(look.hidden));
        let is_gone = is_removed && !can_unfold;
        Style {
            look,
            is_unseen: outer.is_unseen
                || is_gone
                || UNSEEN.contains(&name)
                || attribute(tag, "role") == Some("navigation"),
            is_removed_itself: is_gone && !outer.is_unseen,
            is_hidden,
            is_unsure: outer.is_unsure || !is_page && differs(&Declared::conceals),
            has_unsure_look: differs(&is_live),
            adds_words,
            is_verbatim: outer.is_verbatim || name == "pre",
            in_table_head: outer.in_table_head && name != "table" || name == "thead",
            in_drawing: outer.in_drawing || name == "svg",
            numeral: declared.numeral,
        }
    }
}

pub(super) fn identity(tag: &Tag) -> Identity {
    let classes = attribute(tag, "class").unwrap_or_default().split_whitespace();
    let id = attribute(tag, "id").map(|id| format!("#{id}"));
    let mut labels = Vec::from_iter(classes.map(|class| format!(".{class}")).chain(id));
    labels.sort_unstable();
    labels.dedup();
    let attributes = tag.attrs.iter().map(|it| (it.name.local.to_string(), it.value.to_string()));
    Identity { name: tag.name.to_string(), labels, attributes: attributes.collect() }
}

/// What a tag and its attributes say, which any rule overrules.
fn of_tag(tag: &Tag) -> Look {
    let picture = attribute(tag, "background").map(|_| Paint::Unknown);
    let mut look =
        Look { ground: picture.or(attribute(tag, "bgcolor").map(Paint::parse)), ..Look::default() };
    match &*tag.name {
        "s" | "strike" => look.struck = Some(true),
        "sup" => look.shift = Some(Shift::Raised),
        "sub" => look.shift = Some(Shift::Lowered),
        "body" => look.ink = attribute(tag, "text").map(Paint::parse),
        "a" if attribute(tag, "href").is_some() => look.ink = Some(Paint::Unknown),
        "button" | "input" | "select" | "textarea" | "mark" => {
            (look.ink, look.ground, look.tiny) =
                (Some(Paint::Unknown), Some(Paint::Unknown), Some(false));
        }
        "font" => {
            look.ink = attribute(tag, "color").map(Paint::parse);
            look.font = attribute(tag, "face").map(properties::font);
            look.tiny = attribute(tag, "size").map(|_| false);
        }
        _ => {}
    }
    look
}
