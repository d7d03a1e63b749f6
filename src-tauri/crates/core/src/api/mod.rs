//! The types that core gives to the window and to scripts. Their JSON is a public contract.

mod bench;
mod chat;
mod document;
mod error;
mod governor;
mod library;
mod machine;
mod models;
mod review;
mod settings;
mod update;
mod viewer;

pub use bench::*;
pub use chat::*;
pub use document::*;
pub use error::*;
pub use governor::*;
pub use library::*;
pub use machine::*;
pub use models::*;
pub use review::*;
pub use settings::*;
pub use update::*;
pub use viewer::*;

#[cfg(test)]
mod tests {
    use ts_rs::{Config, TS};

    use super::*;

    #[test]
    fn the_windows_types_are_made_from_these() {
        macro_rules! declarations {
            ($($name:ty),*) => {{
                let config = Config::new().with_large_int("number");
                [$(format!("{}export {}\n", <$name>::docs().unwrap_or_default(), <$name>::decl(&config))),*]
            }};
        }
        let declarations = declarations!(
            Battery,
            Cause,
            Chat,
            ChatEntry,
            ChatSetup,
            Citation,
            Claim,
            Collection,
            Connection,
            Coverage,
            Details,
            Document,
            Doubt,
            Error,
            ErrorCode,
            ExportFormat,
            Fit,
            FoundModel,
            Given,
            Heading,
            Heat,
            Highlight,
            Hit,
            Import,
            ImportQueue,
            ImportState,
            Layout,
            LeftOff,
            LoadedModel,
            MatchCount,
            Memory,
            Message,
            MessageHit,
            MessageState,
            ModelEntry,
            ModelList,
            Overview,
            PageMatch,
            PageOutline,
            PageView,
            PageWord,
            Preferences,
            Pressure,
            Restraint,
            Review,
            ReviewEntry,
            ReviewLine,
            Role,
            SearchModels,
            Server,
            Settings,
            Speed,
            StandIn,
            Stats,
            Status,
            SummaryLength,
            SummaryPlan,
            TextRange,
            Thermal,
            Update,
            VaultState,
            WatchedFolder
        );
        let header = "// Made from src-tauri/crates/core/src/api. Refresh it with `UPDATE_TYPES=1 scripts/test`.";
        let expected = format!("{header}\n\n{}", declarations.join("\n"));

        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/src/ipc/types.ts");
        if std::env::var_os("UPDATE_TYPES").is_some() {
            std::fs::write(path, &expected).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == expected,
            "{path} is out of date. {header}"
        );
    }
}
