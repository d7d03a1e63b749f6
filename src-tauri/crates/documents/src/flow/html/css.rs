//! The few CSS properties that change what text means, and the rules that set them.

use std::collections::{HashMap, HashSet};

use super::{
    properties::{self, Declared},
    selector::{Fit, Identity, Selector, split_outside_brackets},
};

/// How many steps of matching each byte of a page pays for, and how many a selector's byte costs.
const STEPS_FOR_BYTE: usize = 200;
const STEPS_TO_PARSE: usize = 20;
/// In bytes. The rules that are nested in one with a longer selector are not followed.
const LONGEST_OUTER: usize = 500;

struct Rule {
    selector: Selector,
    declared: [Declared; 2],
}

/// What the rules come to for one element.
#[derive(Default)]
pub(super) struct Cascade {
    pub declared: Declared,
    /// The same if none of the rules that perhaps match does, and if all do.
    pub extremes: Option<[Declared; 2]>,
    /// A rule writes words or numbers beside the element.
    pub adds_words: bool,
}

#[derive(Default)]
pub(super) struct Sheet {
    rules: Vec<Rule>,
    /// The rules' indices by their selectors' keys.
    index: HashMap<String, Vec<usize>>,
    /// The classes and ids of the elements so far.
    pub labels: HashSet<String>,
    /// A style sheet or a rule is missing, so any class may set a colour.
    pub is_incomplete: bool,
    steps_left: usize,
}

impl Sheet {
    pub fn grant(&mut self, bytes: usize) {
        self.steps_left += bytes * STEPS_FOR_BYTE;
    }

    /// Rules were left unapplied, because matching them would have taken too long.
    pub fn is_spent(&self) -> bool {
        self.steps_left == 0 && !self.rules.is_empty()
    }

    pub fn add(&mut self, css: &str) {
        self.grant(css.len());
        self.add_rules(&without_comments(css), "");
    }

    /// `outer` has the selectors of the rule that these are nested in.
    fn add_rules(&mut self, mut rest: &str, outer: &str) {
        while let Some(end) = rest.find(['{', '}', ';']) {
            let (head, after) = (rest[..end].trim(), &rest[end + 1..]);
            let opens = rest[end..].starts_with('{');
            self.is_incomplete |= head.starts_with("@import") && !head.contains("font");
            rest = after;
            if !opens {
                self.add_rule(outer, head);
            }
            // The rules inside one that applies are read as if they stood outside it.
            if !opens || head.starts_with('@') && applies(head) {
                continue;
            }
            let mut depth = 1;
            let closes = |c| {
                depth += i32::from(c == '{') - i32::from(c == '}');
                depth == 0
            };
            let (body, after) = after.split_at(after.find(closes).unwrap_or(after.len()));
            rest = after;
            if head.starts_with('@') {
                continue;
            }
            match within(outer, head) {
                selectors if !body.contains('{') => self.add_rule(&selectors, body),
                selectors if (1..=LONGEST_OUTER).contains(&selectors.len()) => {
                    self.add_rules(body, &selectors)
                }
                _ => self.is_incomplete = true,
            }
        }
        self.add_rule(outer, rest);
    }

    fn add_rule(&mut self, selectors: &str, block: &str) {
        let Some(declared) = properties::parse(block) else { return };
        self.steps_left = self.steps_left.saturating_sub(selectors.len() * STEPS_TO_PARSE);
        for selector in Selector::all(selectors).take_while(|_| self.steps_left > 0) {
            self.index.entry(selector.key().to_owned()).or_default().push(self.rules.len());
            self.rules.push(Rule { selector, declared });
        }
    }

    /// `line` has the element last, after its ancestors.
    pub fn cascade(&mut self, line: &[&Identity], inline: &str) -> Cascade {
        let Some(own) = line.last() else { return Cascade::default() };
        let keys = own.labels.iter().map(String::as_str).chain([&*own.name, ""]);
        let (mut matched, mut adds_words) = (Vec::new(), false);
        for &at in keys.filter_map(|key| self.index.get(key)).flatten() {
            if self.steps_left == 0 {
                break;
            }
            let Rule { selector, declared } = &self.rules[at];
            self.steps_left = self.steps_left.saturating_sub(selector.elders.len());
            match selector.fit(line, &mut self.steps_left) {
                Fit::No => {}
                _ if !selector.elders.iter().all(|it| self.labels.contains(it)) => {}
                _ if selector.is_generated => adds_words |= declared.iter().any(|it| it.adds_words),
                fit => matched.push((selector.weight, at, fit)),
            }
        }
        self.labels.extend(own.labels.iter().cloned());
        matched.sort_unstable();
        let inline = properties::parse(inline);
        let with = |unsure: fn(Declared) -> Declared| {
            let rules = matched.iter().map(|&(_, at, fit)| match self.rules[at].declared {
                declared if fit == Fit::Yes => declared,
                declared => declared.map(unsure),
            });
            let all = rules.chain(inline);
            let ranked =
                [0, 1].into_iter().flat_map(|importance| all.clone().map(move |it| it[importance]));
            ranked.fold(Declared::default(), |lower, higher| higher.or(lower))
        };
        let is_unsure = matched.iter().any(|it| it.2 == Fit::Perhaps);
        let extremes = is_unsure.then(|| [with(|_| Declared::default()), with(|it| it)]);
        Cascade { declared: with(Declared::perhaps), extremes, adds_words }
    }
}

/// The selectors of a nested rule, written out.
fn within(outer: &str, selectors: &str) -> String {
    let written = |selector: &str| match selector.split_once('&') {
        _ if outer.is_empty() => selector.to_owned(),
        Some((before, after)) => format!("{before}:is({outer}){after}"),
        None => format!(":is({outer}) {selector}"),
    };
    Vec::from_iter(split_outside_brackets(selectors, ',').map(written)).join(",")
}

/// Whether the rules in an at-rule hold on a wide screen with a light theme.
pub(super) fn applies(rule: &str) -> bool {
    let rule = rule.to_ascii_lowercase();
    let is_for_others =
        ["max-", "dark", "forced", "not ", "amzn", "speech"].iter().any(|it| rule.contains(it))
            || rule.contains("print") && !rule.contains("screen");
    rule.starts_with("@layer")
        || (rule.starts_with("@media") || rule.starts_with("@supports")) && !is_for_others
}

/// Word wraps a style sheet in an HTML comment, and XHTML in a CDATA section.
fn without_comments(css: &str) -> String {
    let (mut kept, mut rest) = (String::new(), css);
    while let Some((before, after)) = rest.split_once("/*") {
        kept.push_str(before);
        rest = after.split_once("*/").map_or("", |(_, after)| after);
    }
    ["<!--", "-->", "<![CDATA[", "]]>"].iter().fold(kept + rest, |css, mark| css.replace(mark, " "))
}
