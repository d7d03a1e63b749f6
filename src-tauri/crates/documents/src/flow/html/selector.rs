//! Which elements a CSS selector is for. A page is read in one pass, which knows an element's
//! ancestors and not its siblings, so some selectors match only perhaps.

/// States that a page is not in when it is opened, or in which an element has no text.
const NEVER: &[&str] =
    &["hover", "focus", "focus-within", "focus-visible", "active", "visited", "empty"];
const MOST_NESTED: usize = 8;

/// What a selector can ask of an element.
#[derive(Default)]
pub(super) struct Identity {
    pub name: String,
    /// Each class after a dot, and the id after a hash. They are sorted.
    pub labels: Vec<String>,
    pub attributes: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    Perhaps,
    Yes,
}

impl From<bool> for Fit {
    fn from(fits: bool) -> Self {
        if fits { Self::Yes } else { Self::No }
    }
}

enum Test {
    Name(String),
    Label(String),
    /// Its name, the sign before any `=`, and the value.
    Attribute(String, Option<(char, String)>),
    Any(Vec<Selector>),
    Not(Vec<Selector>),
    Always(Fit),
}

#[derive(Default)]
struct Step {
    tests: Vec<Test>,
    /// It must be the parent of what the next step matches, and not any ancestor.
    is_parent: bool,
}

#[derive(Default)]
pub(super) struct Selector {
    /// The element itself is the last.
    steps: Vec<Step>,
    /// Ids, classes and names, by which rules rank.
    pub weight: [usize; 3],
    /// It is for what a rule's `content` puts before or after the element.
    pub is_generated: bool,
    /// The classes and ids that it asks of earlier siblings.
    pub elders: Vec<String>,
}

impl Selector {
    /// Those of a list that a browser would follow.
    pub fn all(list: &str) -> impl Iterator<Item = Self> {
        Self::nested(list, 0)
    }

    fn nested(list: &str, depth: usize) -> impl Iterator<Item = Self> {
        split_outside_brackets(list, ',').filter_map(move |text| Self::parse(text.trim(), depth))
    }

    fn parse(mut rest: &str, depth: usize) -> Option<Self> {
        let (mut selector, mut step) = (Self::default(), Step::default());
        rest.chars().next()?;
        while !rest.is_empty() {
            let after = rest.trim_start_matches(|c: char| c.is_whitespace() || ">+~".contains(c));
            let combinator = &rest[..rest.len() - after.len()];
            rest = after;
            if combinator.is_empty() {
                step.tests.push(selector.take_test(&mut rest, depth)?);
            } else if combinator.contains(['+', '~']) {
                selector.elders.extend(step.tests.iter().filter_map(Test::label).cloned());
                step.tests = vec![Test::Always(Fit::Perhaps)];
            } else {
                step.is_parent = combinator.contains('>');
                // A page need not write the two elements that all others are in.
                let is_page =
                    matches!(&step.tests[..], [Test::Name(it)] if it == "html" || it == "body");
                let is_needed = step.is_parent || !is_page;
                selector.steps.extend(Some(std::mem::take(&mut step)).filter(|_| is_needed));
            }
        }
        selector.steps.push(step);
        Some(selector)
    }

    fn take_test(&mut self, rest: &mut &str, depth: usize) -> Option<Test> {
        let sign = rest.chars().next()?;
        match sign {
            '*' => {
                *rest = &rest[1..];
                Some(Test::Always(Fit::Yes))
            }
            '.' | '#' => {
                self.weight[usize::from(sign == '.')] += 1;
                *rest = &rest[1..];
                Some(Test::Label(format!("{sign}{}", take_name(rest)?)))
            }
            '[' => {
                self.weight[1] += 1;
                Some(attribute_test(take_bracketed(rest)?))
            }
            ':' => self.take_pseudo(rest, depth),
            _ => {
                self.weight[2] += 1;
                Some(Test::Name(take_name(rest)?.to_ascii_lowercase()))
            }
        }
    }

    fn take_pseudo(&mut self, rest: &mut &str, depth: usize) -> Option<Test> {
        let is_element = rest.starts_with("::");
        *rest = rest.trim_start_matches(':');
        let name = take_name(rest)?.to_ascii_lowercase();
        let argument = if rest.starts_with('(') { take_bracketed(rest)? } else { "" };
        if matches!(&*name, "is" | "where" | "not") && depth < MOST_NESTED {
            let list = Vec::from_iter(Self::nested(argument, depth + 1));
            let heaviest = list.iter().map(|it| it.weight).max().filter(|_| name != "where");
            self.weight
                .iter_mut()
                .zip(heaviest.unwrap_or_default())
                .for_each(|(own, more)| *own += more);
            return Some(if name == "not" { Test::Not(list) } else { Test::Any(list) });
        }
        self.weight[1] += 1;
        Some(match &*name {
            "before" | "after" | "marker" => {
                self.is_generated = true;
                Test::Always(Fit::Yes)
            }
            _ if is_element || name.starts_with('-') => return None,
            "first-letter" | "first-line" => return None,
            "root" => Test::Name("html".into()),
            "link" | "any-link" => Test::Attribute("href".into(), None),
            "checked" | "disabled" | "open" => Test::Attribute(name, None),
            name if NEVER.contains(&name) => Test::Always(Fit::No),
            _ => Test::Always(Fit::Perhaps),
        })
    }

    /// A label or the name that the element must have, or else nothing.
    pub fn key(&self) -> &str {
        let tests = self.steps.last().map_or(&[][..], |step| &step.tests);
        match (tests.iter().find_map(Test::label), tests) {
            (Some(key), _) | (_, [Test::Name(key), ..]) => key,
            _ => "",
        }
    }

    /// `line` has the element last, after its ancestors. Each test costs some of `work_left`.
    pub fn fit(&self, line: &[&Identity], work_left: &mut usize) -> Fit {
        fit(&self.steps, line, work_left)
    }
}

fn fit(steps: &[Step], line: &[&Identity], work_left: &mut usize) -> Fit {
    let Some((step, outer)) = steps.split_last() else { return Fit::Yes };
    *work_left = work_left.saturating_sub(1);
    let mut own = Fit::from(!line.is_empty() && *work_left > 0);
    for test in &step.tests {
        if own == Fit::No {
            break;
        }
        own = own.min(test.fit(line, work_left));
    }
    let Some(next) = outer.last().filter(|_| own != Fit::No) else { return own };
    let mut best = Fit::No;
    for end in (1..line.len()).rev().take(if next.is_parent { 1 } else { line.len() }) {
        best = best.max(fit(outer, &line[..end], work_left));
        if best == Fit::Yes || *work_left == 0 {
            break;
        }
    }
    own.min(best)
}

impl Test {
    fn label(&self) -> Option<&String> {
        if let Self::Label(label) = self { Some(label) } else { None }
    }

    fn fit(&self, line: &[&Identity], work_left: &mut usize) -> Fit {
        let Some(Identity { name, labels, attributes }) = line.last() else { return Fit::No };
        *work_left = work_left.saturating_sub(1);
        let mut any = |list: &[Selector]| list.iter().map(|it| it.fit(line, work_left)).max();
        match self {
            Self::Name(wanted) => (wanted == name).into(),
            Self::Label(wanted) => labels.binary_search(wanted).is_ok().into(),
            Self::Any(list) => any(list).unwrap_or(Fit::No),
            Self::Not(list) => match any(list) {
                Some(Fit::Perhaps) => Fit::Perhaps,
                fit => (fit == Some(Fit::No)).into(),
            },
            Self::Always(fit) => *fit,
            Self::Attribute(name, wanted) => {
                let value = attributes.iter().find(|it| it.0 == *name).map(|it| &*it.1);
                *work_left =
                    work_left.saturating_sub(attributes.len() + value.map_or(0, str::len) / 16);
                let is_wanted = |value: &str| match wanted {
                    None => true,
                    Some(('~', word)) => value.split_whitespace().any(|it| it == word),
                    Some(('|', start)) => value == start || value.split('-').next() == Some(start),
                    Some(('^', start)) => value.starts_with(start),
                    Some(('$', end)) => value.ends_with(end),
                    Some(('*', part)) => value.contains(part),
                    Some((_, whole)) => value == whole,
                };
                value.is_some_and(is_wanted).into()
            }
        }
    }
}

fn attribute_test(text: &str) -> Test {
    let (before, value) = text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b.trim())));
    let name = before.trim_end_matches(['~', '|', '^', '$', '*']);
    let sign = before[name.len()..].chars().next().unwrap_or('=');
    let unquoted = |value: &str| match value.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.rsplit_once(['"', '\'']).unwrap_or_default().0.to_owned(),
        None => value.split(' ').next().unwrap_or_default().to_owned(),
    };
    // A book's `epub|type` is written `epub:type` in its pages.
    let name = name.trim().replace('|', ":").replace('\\', "").to_ascii_lowercase();
    Test::Attribute(name, value.map(|value| (sign, unquoted(value))))
}

fn take_name(rest: &mut &str) -> Option<String> {
    let (mut name, mut chars) = (String::new(), rest.chars());
    loop {
        *rest = chars.as_str();
        match chars.next() {
            Some('\\') => name.extend(chars.next()),
            Some(c) if c.is_alphanumeric() || matches!(c, '-' | '_') => name.push(c),
            _ => return (!name.is_empty()).then_some(name),
        }
    }
}

/// What is inside the bracket that `rest` starts with.
fn take_bracketed<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let mut depth = 0;
    let end = rest.find(|c| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        depth == 0
    })?;
    let inside = &rest[1..end];
    *rest = &rest[end + 1..];
    Some(inside)
}

pub(super) fn split_outside_brackets(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |c| {
        depth = (depth + usize::from(matches!(c, '(' | '[')))
            .saturating_sub(usize::from(matches!(c, ')' | ']')));
        depth == 0 && c == separator
    })
}
