//! `compare`.

use std::path::Path;

use carrel_core::{Difference, MemoSource, Piece, Result, Side};

use super::{Cli, access::Keeping, arguments::Save, wording};

impl Cli<'_> {
    pub(super) async fn compare(&self, old: &Path, new: &Path, save: Save) -> Result<()> {
        self.open_vault(Keeping::Optional).await?;
        let (old, new) = (self.add(old, None).await?, self.add(new, None).await?);
        let comparison = self.carrel.library.compare(&old, &new).await?;
        self.print(&comparison, || {
            let ending = [&comparison.tally].into_iter().chain(&comparison.notes);
            comparison.changes.iter().map(shown).chain(ending.map(|it| format!("{it}\n"))).collect()
        })?;
        self.save_memo(&MemoSource::Comparison { old: old.into(), new: new.into() }, save.file)
            .await
    }
}

/// With its changed words marked as `git diff --word-diff` marks them.
fn shown(change: &Difference) -> String {
    let line = |name: &str, side: &Option<Side>, [open, close]: [&str; 2]| {
        let piece = |Piece { text, is_changed }: &Piece| match is_changed {
            true => format!("{open}{text}{close}"),
            false => text.clone(),
        };
        let line = |Side { pieces, citation, .. }: &Side| {
            let text = String::from_iter(pieces.iter().map(piece)).replace('\n', "\n       ");
            format!("  {name}: {text} [{}]\n", citation.place)
        };
        side.as_ref().map(line).unwrap_or_default()
    };
    let (old, new) =
        (line("old", &change.old, ["[-", "-]"]), line("new", &change.new, ["{+", "+}"]));
    format!("{}\n{old}{new}\n", wording::change_heading(change))
}
