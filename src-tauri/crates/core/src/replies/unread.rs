//! The files that belong to a chat and that its reply had to do without.

use carrel_vault::{ImportRow, Stage};

use crate::{paths::file_name, wording};

pub(super) fn notes(queued: &[ImportRow]) -> impl Iterator<Item = String> {
    let note = |(held, text): (bool, &str)| {
        let files =
            queued.iter().filter(|it| matches!(it.stage, Stage::Locked | Stage::Failed) == held);
        let names = Vec::from_iter(files.map(|it| file_name(&it.path)));
        (!names.is_empty()).then(|| format!("{text} {}.", wording::some_of(&names)))
    };
    [
        (true, "This reply leaves out what could not be read:"),
        (false, "This reply lacks the latest text of what was still being read:"),
    ]
    .into_iter()
    .filter_map(note)
}
