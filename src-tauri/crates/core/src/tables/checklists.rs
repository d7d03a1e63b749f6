//! Sets of columns to use again: those that come with Carrel, the user's own, and their files.

use std::{fs, path::Path};

use carrel_answer::{Column, Kind};
use carrel_error::{Error, Result};
use carrel_job::blocking;
use carrel_vault::decode;
use serde::{Deserialize, Serialize};

use super::definitions;
use crate::{access::Access, api::Checklist, paths::file_name, stored};

const SHIPPED: [&str; 5] = [
    include_str!("../../../../../checklists/contract.toml"),
    include_str!("../../../../../checklists/lease.toml"),
    include_str!("../../../../../checklists/financial-report.toml"),
    include_str!("../../../../../checklists/paper.toml"),
    include_str!("../../../../../checklists/clinical-record.toml"),
];
const LARGEST_FILE: u64 = 1_000_000;

#[derive(Debug)]
pub struct Checklists {
    pub(crate) access: Access,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    name: String,
    columns: Vec<Entry>,
}

/// A column as a person writes it. Only its question is needed.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    title: String,
    question: String,
    #[serde(rename = "type")]
    kind: Option<Kind>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    options: Vec<String>,
}

impl Checklists {
    /// The user's own first.
    pub fn list(&self) -> Result<Vec<Checklist>> {
        let own = |(name, columns): (String, String)| {
            Ok(Checklist { name, columns: decode(&columns)?, is_own: true })
        };
        let own = self.access.vault()?.checklists()?.into_iter().map(own);
        own.chain(SHIPPED.iter().map(|file| Checklist::parse(file))).collect()
    }

    pub fn get(&self, name: &str) -> Result<Checklist> {
        let named = self.list()?.into_iter().find(|it| it.name.eq_ignore_ascii_case(name.trim()));
        named.ok_or_else(|| Error::failed(format!("There is no checklist {name}")))
    }

    pub fn save(&self, name: &str, columns: &[Column]) -> Result<Checklist> {
        let name = name.trim();
        if name.is_empty() || definitions(columns, 0)?.is_empty() {
            return Err(Error::failed("A checklist needs a name and a question"));
        }
        let (vault, columns) = (self.access.vault()?, stored::encode(&columns));
        if self.get(name).is_ok() || !vault.add_checklist(name, &columns)? {
            return Err(Error::failed(format!(
                "There is already a checklist {name}. Use another name, or delete that one"
            )));
        }
        self.get(name)
    }

    pub async fn delete(&self, name: &str) -> Result<()> {
        let (vault, name) = (self.access.vault()?, name.trim().to_owned());
        Ok(blocking(move || vault.delete_checklist(&name)).await?)
    }
}

impl Checklist {
    pub fn read(path: &Path) -> Result<Self> {
        let refused = |cause: String| {
            Error::failed(format!("{} can't be used as a checklist: {cause}", file_name(path)))
        };
        if fs::metadata(path).is_ok_and(|it| it.len() > LARGEST_FILE || !it.is_file()) {
            return Err(refused("it is not a file of at most 1 MB".into()));
        }
        let text = fs::read_to_string(path).map_err(|error| refused(error.to_string()))?;
        Self::parse(&text).map_err(|error| refused(error.message))
    }

    pub fn to_toml(&self) -> Result<String> {
        let entry = |Column { title, question, kind, options }| Entry {
            title,
            question,
            kind: Some(kind),
            options,
        };
        let columns = self.columns.iter().cloned().map(entry).collect();
        toml::to_string(&File { name: self.name.clone(), columns }).map_err(Error::failed)
    }

    fn parse(text: &str) -> Result<Self> {
        let File { name, columns } =
            toml::from_str(text).map_err(|error| Error::failed(error.message()))?;
        let column = |Entry { title, question, kind, options }| {
            let usual = Column::asking(&question);
            let (usual, options) = if options.is_empty() {
                (usual.kind, usual.options)
            } else {
                (Kind::Choice, options)
            };
            Column { title, question, kind: kind.unwrap_or(usual), options }.checked()
        };
        Ok(Self {
            name,
            columns: columns.into_iter().map(column).collect::<Result<_>>()?,
            is_own: false,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shipped_checklist_comes_back_from_its_own_export() {
        for file in SHIPPED {
            let checklist = Checklist::parse(file).unwrap();
            assert!(checklist.columns.len() > 5);
            assert_eq!(Checklist::parse(&checklist.to_toml().unwrap()).unwrap(), checklist);
        }
    }

    #[test]
    fn a_file_needs_only_questions_and_a_mistake_in_it_is_named() {
        let parse = |column: &str| {
            Checklist::parse(&format!("\u{feff}name = 'Mine'\r\n[[columns]]\r\n{column}"))
        };
        assert_eq!(parse("question = 'May it?'").unwrap().columns[0].kind, Kind::YesNo);
        for (column, fault) in [
            ("questoin = 'May it?'", "questoin"),
            ("question = 'Use?'\ntype = 'choice'", "options"),
            ("question = 'Use?'\ntype = 'colour'", "colour"),
        ] {
            assert!(parse(column).unwrap_err().message.contains(fault), "{column}");
        }
    }
}
