//! The pictures and style sheets that a message holds for its body to show.

use std::{collections::HashMap, mem};

use super::{html, outline::Outline, pictures};
use crate::extract::Reading;

/// Each is read once, and is then empty.
#[derive(Default)]
pub(super) struct InlineParts {
    /// With whether it is a picture.
    files: Vec<(Vec<u8>, bool)>,
    by_link: HashMap<String, usize>,
}

impl InlineParts {
    pub fn add(
        &mut self,
        file: Vec<u8>,
        is_picture: bool,
        id: Option<&str>,
        location: Option<&str>,
    ) {
        for link in
            [id.map(|id| format!("cid:{id}")), location.map(str::to_owned)].into_iter().flatten()
        {
            self.by_link.entry(link).or_insert(self.files.len());
        }
        self.files.push((file, is_picture));
    }

    pub fn read_html(&mut self, body: &str, outline: &mut Outline, reading: &mut Reading) {
        html::read_linked(body, &mut |link| self.take(link), outline, reading);
        // What the body names and didn't ask for is hidden there, or only a background.
        for id in content_ids(body) {
            self.take(&format!("cid:{id}"));
        }
    }

    fn take(&mut self, link: &str) -> Option<Vec<u8>> {
        Some(mem::take(&mut self.files[*self.by_link.get(link.trim())?].0))
    }

    /// Mail programs show the pictures that the body has no place for after it.
    pub fn read_rest(self, outline: &mut Outline, reading: &mut Reading) {
        for (file, _) in
            self.files.iter().filter(|(file, is_picture)| *is_picture && !file.is_empty())
        {
            pictures::read(file, outline, reading);
        }
    }
}

/// The ids of the parts that a body names.
pub(super) fn content_ids(html: &str) -> impl Iterator<Item = &str> {
    html.split("cid:").skip(1).filter_map(|link| link.split(['"', '\'', ' ', '>', ')']).next())
}
