//! Quoting a long sentence in part. Of a list, the start of each item says more than all of the first.

use carrel_text::{self as text, shortened};

use super::conditions::is_conditional;
use crate::{
    cue,
    english::{List, bytes_in, words},
};

/// In characters.
const SHORTEST_ITEM: usize = 70;
const LONGEST_ASIDE: usize = 40;
const BANS: [&str; 4] = ["shall not", "will not", "may not", "must not"];
const CASES: [&str; 4] = ["If ", "In the event", "Should ", "When "];
const RULING: List = List("must shall will");
const DENYING: List = List("neither never no none nor not nothing unless");
const FIRST_MARKS: [&str; 4] = ["a", "i", "1", "•"];
const ROMAN: &str = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx";

pub(super) fn abridged(said: &str, characters: usize) -> String {
    if length(said) <= characters {
        return said.into();
    }
    let said = &without_asides(said);
    let starts = items(said);
    let Some(&first) = starts.first().filter(|_| length(said) > characters) else {
        return with_its_verb(said, characters);
    };
    let lead = lead(said[..first].trim_end(), characters / 2);
    let Some(mut room) = characters.checked_sub(length(&lead)).filter(|&it| it >= SHORTEST_ITEM)
    else {
        return with_its_verb(said, characters);
    };
    let ends = starts.iter().skip(1).copied().chain([said.len()]);
    let mut kept = Vec::from_iter(Some(lead).filter(|it| !it.is_empty()));
    for (at, (&start, end)) in starts.iter().zip(ends).enumerate() {
        let share = SHORTEST_ITEM.max(room / (starts.len() - at)) - " … ".chars().count();
        let item = cut(said[start..end].trim_end(), share);
        let Some(left) = room.checked_sub(length(&item) + 1) else {
            kept.extend(kept.last().is_none_or(|it| !it.ends_with('…')).then(|| "…".into()));
            break;
        };
        room = left;
        kept.push(item);
    }
    kept.join(" ")
}

/// A rule may come to its "shall" only after a long case. Then the case is cut too, unless that would
/// lose a denial, or whom the rule binds.
fn with_its_verb(said: &str, characters: usize) -> String {
    let (whole, case) = (cut(said, characters), cut(said, characters * 2 / 5));
    let verb = |text: &str| RULING.first_in(&words(text)).map(|it| it.bytes.start);
    let is_late = verb(&whole).is_none() && CASES.iter().any(|it| said.starts_with(it));
    let rule = verb(said).filter(|_| is_late).and_then(|at| said[..at].rfind(", "));
    let kept = case.trim_end_matches([' ', '…']).len();
    let binds = |rule: &str| rule.starts_with(char::is_uppercase) || rule.starts_with("the ");
    match rule.and_then(|at| Some((said.get(kept..at)?, &said[at + 2..]))) {
        Some((lost, rule)) if binds(rule) && !DENYING.is_in(&words(lost)) => {
            format!("{case} {}", cut(rule, characters - length(&case)))
        }
        _ => whole,
    }
}

/// With "…" for each long bracket that neither sets a condition nor denies.
fn without_asides(said: &str) -> String {
    let (mut kept, mut depth, mut start, mut done) = (String::new(), 0_usize, 0, 0);
    for (at, mark) in said.match_indices(['(', ')']) {
        if mark == "(" {
            (start, depth) = (if depth == 0 { at } else { start }, depth + 1);
        } else if depth > 0 {
            depth -= 1;
            let aside = &said[start..=at];
            let is_apart = said[..start].ends_with(' ');
            let limits = || is_conditional(aside) || DENYING.is_in(&words(aside));
            if depth == 0 && is_apart && length(aside) > LONGEST_ASIDE && !limits() {
                kept.extend([&said[done..start], "…"]);
                done = at + 1;
            }
        }
    }
    kept + &said[done..]
}

/// A long ban names all who are bound and all the ways, and says what it bans only in its list.
fn lead(said: &str, characters: usize) -> String {
    let rest = BANS.iter().filter_map(|it| cue::after(it, said)).max_by_key(|it| it.len());
    // After another colon or a semicolon, the list would be part of something else.
    let leads_in = |rest: &&str| rest.find([':', ';']).is_some_and(|at| at + 1 == rest.len());
    match rest.filter(leads_in).filter(|_| length(said) > characters) {
        Some(rest) => format!("{} …", said[..said.len() - rest.len()].trim_end_matches(',')),
        None => said.into(),
    }
}

/// Where each item of its outermost list starts. Empty unless there are two.
pub(super) fn items(said: &str) -> Vec<usize> {
    // A lead-in may have a list of its own. After a colon, "a." is an item's mark too.
    let after_lead = said.split_once(": ").filter(|(lead, rest)| {
        let first = rest.split(' ').next().unwrap_or_default();
        !lead.contains(['•', ';']) && FIRST_MARKS.contains(&&*mark(first, first.ends_with('.')))
    });
    let has_stops = after_lead.is_some_and(|it| !it.1.starts_with(['(', '•']));
    let (mut starts, mut first, mut before) = (Vec::new(), None, ":");
    for word in after_lead.map_or(said, |it| it.1).split(' ') {
        let mark = mark(word, has_stops);
        // "One (1) year" is no item.
        let is_apart = mark.parse::<u32>().is_err()
            || !before.ends_with(char::is_alphabetic)
            || matches!(before, "and" | "or");
        first = first.or(FIRST_MARKS.into_iter().find(|it| is_apart && *it == mark));
        if is_apart && first.and_then(|it| mark_of(it, starts.len())) == Some(mark) {
            starts.push(bytes_in(said, word).start);
        }
        before = word;
    }
    if starts.len() > 1 { starts } else { Vec::new() }
}

/// "b", for "(B)" or "B.".
fn mark(word: &str, has_stop: bool) -> String {
    let bracketed = word.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let mark = if has_stop { word.strip_suffix('.') } else { bracketed };
    mark.or((word == "•").then_some(word)).unwrap_or_default().to_lowercase()
}

/// Of the item at that index, in a list that starts with `first`.
fn mark_of(first: &str, at: usize) -> Option<String> {
    match first {
        "a" => ('a'..='z').nth(at).map(String::from),
        "i" => ROMAN.split(' ').nth(at).map(String::from),
        "1" => Some((at + 1).to_string()),
        _ => Some(first.into()),
    }
}

/// At a comma if one is near, and else after a word that says something. No bracket is left open.
fn cut(said: &str, characters: usize) -> String {
    let short = shortened(said, characters);
    let Some(kept) = short.strip_suffix('…').filter(|_| short != said) else { return short };
    let open = kept.rfind(" (").filter(|&at| !kept[at..].contains(')') && at > kept.len() / 3);
    let pause = [", ", "; "].iter().filter_map(|it| kept.rfind(it)).max();
    let mut kept =
        &kept[..open.or(pause.filter(|&at| at > kept.len() * 2 / 3)).unwrap_or(kept.len())];
    while let Some((start, _)) = kept.rsplit_once(' ').filter(|it| text::is_stop_word(it.1)) {
        kept = start;
    }
    format!("{} …", kept.trim_end_matches([',', ';', '…', ' ']))
}

fn length(said: &str) -> usize {
    said.chars().count()
}
