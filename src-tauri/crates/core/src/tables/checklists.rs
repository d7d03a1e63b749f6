//! The checklists: those that come with Carrel, the user's own, and their files.

use std::{fs, path::Path};

use carrel_answer::{Checklist, Column, KeyColumn, Kind, OTHER_KIND};
use carrel_error::{Error, Result};
use carrel_job::blocking;
use carrel_vault::decode;
use serde::{Deserialize, Serialize};

use super::definitions;
use crate::{access::Access, paths::file_name, stored};

const SHIPPED: [&str; 7] = [
    include_str!("../../../../../checklists/contract.toml"),
    include_str!("../../../../../checklists/lease.toml"),
    include_str!("../../../../../checklists/financial-report.toml"),
    include_str!("../../../../../checklists/paper.toml"),
    include_str!("../../../../../checklists/clinical-record.toml"),
    include_str!("../../../../../checklists/meeting.toml"),
    include_str!("../../../../../checklists/correspondence.toml"),
];
const LARGEST_FILE: u64 = 1_000_000;

#[derive(Debug, Clone)]
pub struct Checklists {
    pub(crate) access: Access,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    signs: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    main_points: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    key_facts: Vec<KeyColumn>,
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
        let own = self.access.vault()?.checklists()?;
        let own = own.iter().map(|it| Ok(decode(it)?));
        own.chain(SHIPPED.iter().map(|file| parse(file))).collect()
    }

    pub fn get(&self, name: &str) -> Result<Checklist> {
        let named = self.list()?.into_iter().find(|it| it.name.eq_ignore_ascii_case(name.trim()));
        named.ok_or_else(|| Error::failed(format!("There is no checklist {name}")))
    }

    /// The name of a kind of document, as it is listed.
    pub(crate) fn kind(&self, name: &str) -> Result<String> {
        let kinds =
            Vec::from_iter(self.list()?.into_iter().map(|it| it.name).chain([OTHER_KIND.into()]));
        let named = kinds.iter().find(|it| it.eq_ignore_ascii_case(name.trim())).cloned();
        named.ok_or_else(|| {
            Error::failed(format!("There is no kind {name}. Choose one of: {}", kinds.join(", ")))
        })
    }

    pub fn save(&self, name: &str, columns: &[Column]) -> Result<Checklist> {
        self.add(Checklist { name: name.into(), columns: columns.into(), ..Checklist::default() })
    }

    /// Makes it one of the user's own.
    pub fn add(&self, checklist: Checklist) -> Result<Checklist> {
        let checklist = Checklist { name: checklist.name.trim().into(), is_own: true, ..checklist };
        let (vault, name) = (self.access.vault()?, &checklist.name);
        if name.is_empty() || definitions(&checklist.columns, 0)?.is_empty() {
            return Err(Error::failed("A checklist needs a name and a question"));
        }
        if self.kind(name).is_ok() || !vault.add_checklist(name, &stored::encode(&checklist))? {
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

    pub fn read(path: &Path) -> Result<Checklist> {
        let refused = |cause: String| {
            Error::failed(format!("{} can't be used as a checklist: {cause}", file_name(path)))
        };
        if fs::metadata(path).is_ok_and(|it| it.len() > LARGEST_FILE || !it.is_file()) {
            return Err(refused("it is not a file of at most 1 MB".into()));
        }
        let text = fs::read_to_string(path).map_err(|error| refused(error.to_string()))?;
        parse(&text).map_err(|error| refused(error.message))
    }

    pub fn to_toml(checklist: Checklist) -> Result<String> {
        let Checklist { name, signs, main_points, key_facts, columns, .. } = checklist;
        let entry = |Column { title, question, kind, options }| Entry {
            title,
            question,
            kind: Some(kind),
            options,
        };
        let columns = columns.into_iter().map(entry).collect();
        toml::to_string(&File { name, signs, main_points, key_facts, columns })
            .map_err(Error::failed)
    }
}

fn parse(text: &str) -> Result<Checklist> {
    let File { name, signs, main_points, key_facts, columns } =
        toml::from_str(text).map_err(|error| Error::failed(error.message()))?;
    let column = |Entry { title, question, kind, options }| {
        let usual = Column::asking(&question);
        let (usual, options) =
            if options.is_empty() { (usual.kind, usual.options) } else { (Kind::Choice, options) };
        Column { title, question, kind: kind.unwrap_or(usual), options }.checked()
    };
    let columns = columns.into_iter().map(column).collect::<Result<_>>()?;
    let checklist = Checklist { name, columns, signs, key_facts, main_points, is_own: false };
    match checklist
        .key_facts
        .iter()
        .map(|it| &it.title)
        .find(|title| checklist.column(title).is_none())
    {
        Some(title) => {
            Err(Error::failed(format!("key_facts names {title}, and no column has that title")))
        }
        None => Ok(checklist),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shipped_checklist_comes_back_from_its_own_export() {
        for file in SHIPPED {
            let checklist = parse(file).unwrap();
            assert!(checklist.signs.len() > 5 && checklist.key_facts.len() > 2);
            assert_eq!(parse(&Checklists::to_toml(checklist.clone()).unwrap()).unwrap(), checklist);
        }
    }

    #[test]
    fn a_file_needs_only_questions_and_a_mistake_in_it_is_named() {
        let parse = |column: &str| {
            super::parse(&format!("\u{feff}name = 'Mine'\r\n[[columns]]\r\n{column}"))
        };
        assert_eq!(parse("question = 'May it?'").unwrap().columns[0].kind, Kind::YesNo);
        for (column, fault) in [
            ("questoin = 'May it?'", "questoin"),
            ("question = 'Use?'\ntype = 'choice'", "options"),
            ("question = 'Use?'\ntype = 'colour'", "colour"),
        ] {
            assert!(parse(column).unwrap_err().message.contains(fault), "{column}");
        }
        let stray =
            "name = 'Mine'\nkey_facts = [{ title = 'Rent' }]\n[[columns]]\nquestion = 'Use?'";
        assert!(super::parse(stray).unwrap_err().message.contains("Rent"));
    }
}
