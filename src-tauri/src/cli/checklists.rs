//! `checklists`.

use std::path::Path;

use carrel_core::{Checklist, Result};
use serde_json::json;

use super::{Cli, access::Keeping, arguments::Checklists, wording};

impl Cli<'_> {
    pub(super) async fn checklists(&self, command: Checklists) -> Result<()> {
        self.open_vault(Keeping::Needed).await?;
        let checklists = &self.carrel.checklists;
        let saved = match command {
            Checklists::List => {
                let list = checklists.list()?;
                let row = |it: &Checklist| {
                    let whose = if it.is_own { "yours" } else { "" };
                    [
                        it.name.clone(),
                        wording::count(it.columns.len() as u32, "column"),
                        whose.into(),
                    ]
                };
                return self.print(&json!({ "checklists": list }), || {
                    wording::table(list.iter().map(row))
                });
            }
            Checklists::Show { name } => {
                let checklist = checklists.get(&name)?;
                let file = carrel_core::Checklists::to_toml(checklist.clone())?;
                return self.print(&checklist, || file);
            }
            Checklists::Delete { name } => {
                checklists.delete(&name).await?;
                return self.print(&json!({ "deleted": name }), || "Deleted the checklist.".into());
            }
            Checklists::Save { name, table } => {
                let columns = self.carrel.tables.get(&table)?.columns.into_iter();
                checklists.save(&name, &Vec::from_iter(columns.map(|it| it.column)))?
            }
            Checklists::Add { file } => checklists.add(carrel_core::Checklists::read(&file)?)?,
        };
        self.print(&saved, || format!("Saved the checklist {}.", saved.name))
    }

    /// By its name, or from a file that ends in `.toml`.
    pub(super) fn checklist(&self, given: &str) -> Result<Checklist> {
        let path = Path::new(given);
        match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
            true => carrel_core::Checklists::read(path),
            false => self.carrel.checklists.get(given),
        }
    }
}
