//! Keeping the names of the user's folders and models out of a report.

use std::path::{Path, PathBuf};

use carrel_runtime::{Options, Runtime};

/// Private names, the longest first, with what to say in their place.
pub(super) struct Discretion(Vec<(String, &'static str)>);

impl Discretion {
    pub fn new(runtime: &Runtime, options: &Options) -> Self {
        const MODEL: &str = "<your model>";
        let [models, workers] = runtime.models.folders().map(PathBuf::from);
        let named = options
            .model
            .iter()
            .map(PathBuf::from)
            .filter(|path| path.parent() != Some(Path::new("")) || path.exists());
        let folders =
            [(runtime.home.path().into(), "<data>"), (models, "<models>"), (workers, "<program>")];
        let mut names = Vec::new();
        for (path, word) in named
            .map(|path| (path, MODEL))
            .chain(folders)
            .chain(std::env::home_dir().map(|home| (home, "~")))
        {
            let spellings = path.canonicalize().into_iter().chain([path]);
            names.extend(
                spellings
                    .filter(|it| it.file_name().is_some())
                    .map(|it| (it.display().to_string(), word)),
            );
        }
        let listed = runtime.models.list().into_iter().flat_map(|list| list.models).map(|it| it.id);
        let ids = listed.chain(options.model.clone()).chain(runtime.models.id_of(options));
        names.extend(ids.filter(|id| !carrel_models::is_in_catalog(id)).map(|id| (id, MODEL)));
        names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        Self(names)
    }

    /// A name counts only where it is not part of a longer word.
    pub fn applied(&self, text: String) -> String {
        self.0.iter().fold(text, |text, (name, word)| {
            let (mut discreet, mut done) = (String::new(), 0);
            for (start, _) in text.match_indices(name) {
                let end = start + name.len();
                if !text[..start].ends_with(char::is_alphanumeric)
                    && !text[end..].starts_with(char::is_alphanumeric)
                {
                    discreet.extend([&text[done..start], word]);
                    done = end;
                }
            }
            discreet + &text[done..]
        })
    }
}
