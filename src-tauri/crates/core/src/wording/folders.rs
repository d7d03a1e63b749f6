//! What adding a folder left out, and why.

use carrel_text::some_of;

use crate::api::{PassReason, PassedOver};

/// Each with the words before and after the place of a plural's "s".
const REASONS: [(PassReason, &str, &str); 5] = [
    (PassReason::Format, "file", " of a kind that Carrel doesn’t read"),
    (PassReason::Hidden, "hidden file", ""),
    (PassReason::LockFile, "lock file", " of Office’s"),
    (PassReason::BrokenLink, "broken link", ""),
    (PassReason::HiddenFolder, "hidden folder", ""),
];

/// `None` if nothing was.
pub fn passed_over(all: &[PassedOver]) -> Option<String> {
    let count = |number: usize, noun: &str| {
        (number > 0).then(|| format!("{number} {noun}{}", if number == 1 { "" } else { "s" }))
    };
    let reason = |&(reason, noun, rest): &(PassReason, &str, &str)| {
        let own = all.iter().filter(|it| it.reason == reason);
        let names = Vec::from_iter(own.map(|it| it.file.clone()));
        Some(format!("{}{rest} ({})", count(names.len(), noun)?, some_of(&names)))
    };
    let folders = all.iter().filter(|it| it.reason == PassReason::HiddenFolder).count();
    let totals = [count(all.len() - folders, "file"), count(folders, "folder")];
    let totals = some_of(&Vec::from_iter(totals.into_iter().flatten()));
    match &Vec::from_iter(REASONS.iter().filter_map(reason))[..] {
        [] => None,
        [only] => Some(format!("Passed over {only}.")),
        reasons => Some(format!("Passed over {totals}: {}.", reasons.join(", "))),
    }
}
