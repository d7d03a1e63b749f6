//! The few CSS properties that change what text means, and the rules that set them.

use std::collections::HashMap;

use super::properties::{self, Declared};

/// How many steps of matching each byte of a page pays for.
const STEPS_FOR_BYTE: usize = 200;
/// States that a page is not in when it is opened.
const PASSING: &[&str] =
    &[":hover", ":focus", ":active", ":visited", "::selection", "::placeholder"];

/// What a selector can ask of an element.
#[derive(Default)]
pub(super) struct Identity {
    pub name: String,
    /// Each class after a dot, and the id after a hash. An element's are sorted.
    pub labels: Vec<String>,
}

struct Step {
    /// An empty name matches any.
    identity: Identity,
    /// It must be the parent of what the next step matches, and not any ancestor.
    is_parent: bool,
}

struct Rule {
    /// From the element itself outwards.
    steps: Vec<Step>,
    /// Ids, classes and names, by which rules rank.
    weight: [usize; 3],
    declared: [Declared; 2],
}

#[derive(Default)]
pub(super) struct Sheet {
    rules: Vec<Rule>,
    /// The rules' indices by one label of their first step, or else by its name.
    index: HashMap<String, Vec<usize>>,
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
        let css = without_comments(css);
        let mut rest = &*css;
        while let Some(end) = rest.find(['{', '}', ';']) {
            let (head, after) = (rest[..end].trim(), &rest[end + 1..]);
            let opens = rest[end..].starts_with('{');
            self.is_incomplete |= head.starts_with("@import") && !head.contains("font");
            rest = after;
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
            // Nested rules and escaped names are not followed.
            self.is_incomplete |=
                !head.starts_with('@') && (body.contains('{') || head.contains('\\'));
            if let Some(declared) = properties::parse(body).filter(|_| !head.starts_with('@')) {
                split_outside_brackets(head, ',')
                    .for_each(|selector| self.add_rule(selector, declared));
            }
        }
    }

    fn add_rule(&mut self, selector: &str, declared: [Declared; 2]) {
        let Some((steps, is_exact)) = steps(selector) else { return };
        let count = |sign| {
            steps
                .iter()
                .flat_map(|it| &it.identity.labels)
                .filter(|it| it.starts_with(sign))
                .count()
        };
        let names = steps.iter().filter(|step| !step.identity.name.is_empty()).count();
        let weight = [count('#'), count('.') + usize::from(!is_exact), names];
        let own = &steps[0].identity;
        let key = own.labels.first().unwrap_or(&own.name).clone();
        self.index.entry(key).or_default().push(self.rules.len());
        let declared = if is_exact { declared } else { declared.map(Declared::perhaps) };
        self.rules.push(Rule { steps, weight, declared });
    }

    /// What holds for an element. `ancestors` are from its parent outwards.
    pub fn declared<'a>(
        &mut self,
        own: &Identity,
        ancestors: impl Iterator<Item = &'a Identity> + Clone,
        inline: &str,
    ) -> Declared {
        let keys = own.labels.iter().map(String::as_str).chain([&*own.name, ""]);
        let mut matched = Vec::new();
        for &at in keys.filter_map(|key| self.index.get(key)).flatten() {
            if self.steps_left == 0 {
                break;
            } else if matches(&self.rules[at].steps, own, ancestors.clone(), &mut self.steps_left) {
                matched.push((self.rules[at].weight, at));
            }
        }
        matched.sort_unstable();
        let rules = matched.iter().map(|&(_, at)| self.rules[at].declared);
        let all = Vec::from_iter(rules.chain(properties::parse(inline)));
        let ranked =
            [0, 1].into_iter().flat_map(|importance| all.iter().map(move |it| it[importance]));
        ranked.fold(Declared::default(), |lower, higher| higher.or(lower))
    }
}

fn matches<'a>(
    steps: &[Step],
    own: &Identity,
    mut ancestors: impl Iterator<Item = &'a Identity>,
    steps_left: &mut usize,
) -> bool {
    let mut fits = |step: &Step, element: &Identity| {
        let Identity { name, labels } = &step.identity;
        *steps_left = steps_left.saturating_sub(1 + labels.len() * element.labels.len().min(8));
        (name.is_empty() || *name == element.name)
            && labels.iter().all(|label| element.labels.binary_search(label).is_ok())
    };
    fits(&steps[0], own)
        && steps[1..].iter().all(|step| match step.is_parent {
            true => ancestors.next().is_some_and(|parent| fits(step, parent)),
            // A page need not write the two elements that all others are in.
            false => {
                matches!(&*step.identity.name, "html" | "body") && step.identity.labels.is_empty()
                    || ancestors.any(|ancestor| fits(step, ancestor))
            }
        })
}

/// Its steps, and whether they say all that it does. Without its pseudo-classes, attributes and
/// siblings, a selector matches more than it should.
fn steps(selector: &str) -> Option<(Vec<Step>, bool)> {
    if PASSING.iter().any(|state| selector.contains(state)) {
        return None;
    }
    let selector = selector.replace(":root", "html").replace(":link", "");
    let spaced =
        selector.replace(char::is_whitespace, " ").replace('>', " > ").replace(['+', '~'], " + ");
    let (mut steps, mut is_exact) = (Vec::<Step>::new(), true);
    for word in split_outside_brackets(&spaced, ' ').filter(|word| !word.is_empty()) {
        match word {
            ">" => steps.last_mut()?.is_parent = true,
            "+" => is_exact &= steps.pop().is_none(),
            _ => {
                let plain = word.split([':', '[']).next().unwrap_or_default();
                is_exact &= plain.len() == word.len();
                let mut starts = Vec::from_iter(plain.match_indices(['.', '#']).map(|(at, _)| at));
                starts.push(plain.len());
                let name = plain[..starts[0]].trim_matches('*').to_ascii_lowercase();
                let labels = starts.windows(2).map(|pair| plain[pair[0]..pair[1]].to_owned());
                steps.push(Step {
                    identity: Identity { name, labels: labels.collect() },
                    is_parent: false,
                });
            }
        }
    }
    steps.reverse();
    (!steps.is_empty()).then_some((steps, is_exact))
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

pub(super) fn split_outside_brackets(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |c| {
        depth = (depth + usize::from(matches!(c, '(' | '[')))
            .saturating_sub(usize::from(matches!(c, ')' | ']')));
        depth == 0 && c == separator
    })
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
