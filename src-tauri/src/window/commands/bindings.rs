//! Makes the window's typed calls from the commands' signatures.

use std::{env, fs, path::Path};

use specta::datatype::{DataType, Fields};
use specta_typescript::{Error, Typescript, semantic::Configuration};
use tauri_specta::{BuilderConfiguration, ErrorHandlingMode, LanguageExt};

const REFRESH: &str = "Refresh it with `UPDATE_BINDINGS=1 scripts/check`.";

/// `#[serde(default)]` is there for records that older versions stored. The window gets and gives
/// every field, so its types have no optional ones.
struct WithEveryField(Typescript);

impl LanguageExt for WithEveryField {
    type Error = Error;

    fn export(self, config: &BuilderConfiguration, path: &Path) -> Result<(), Error> {
        let mut config = config.clone();
        config.types.iter_mut(|named| {
            let Some(DataType::Struct(record)) = &mut named.ty else { return };
            record.attributes.remove("serde:container:default");
            if let Fields::Named(named) = &mut record.fields {
                for (_, field) in &mut named.fields {
                    field.attributes.remove("serde:field:default");
                }
            }
        });
        self.0.export(&config, path)
    }
}

#[test]
fn the_windows_bindings_are_up_to_date() {
    let kept = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/src/ipc/bindings.ts"));
    let scratch = tempfile::tempdir().unwrap();
    let made = scratch.path().join("bindings.ts");
    super::all()
        .typ::<carrel_core::Error>()
        .constant("SENTENCES", carrel_core::wording::SENTENCES)
        .constant("VERSION", env!("CARGO_PKG_VERSION"))
        .constant("SHORTEST_PASSPHRASE", carrel_vault::SHORTEST_PASSPHRASE)
        .error_handling(ErrorHandlingMode::Throw)
        .disable_serde_phases()
        // No id or size comes near 2^53, and no measure is NaN.
        .dangerously_cast_bigints_to_number()
        .semantic_types(Configuration::empty().enable_lossless_floats())
        .export(WithEveryField(Typescript::default().header(format!("// {REFRESH}"))), &made)
        .unwrap();

    if env::var_os("UPDATE_BINDINGS").is_some() {
        fs::copy(&made, kept).unwrap();
    }
    assert!(fs::read(made).unwrap() == fs::read(kept).unwrap(), "{kept:?} is stale. {REFRESH}");
}
