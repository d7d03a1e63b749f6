//! Tracked changes, put back among the runs of a page that is drawn.

use std::{iter::Peekable, slice::Iter};

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Revision, Run};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Change {
    /// If so, the run is not in the page's text, and takes no room there.
    pub is_deletion: bool,
    pub author: Option<String>,
}

/// The deletions of a page that are not drawn yet.
pub(crate) struct Deletions<'a>(Peekable<Iter<'a, Revision>>);

impl<'a> Deletions<'a> {
    pub fn of(revisions: &'a [Revision]) -> Self {
        Self(revisions.iter().peekable())
    }

    /// The next ones for which `is_due` holds. Their runs get `start`.
    pub fn take(&mut self, start: usize, is_due: impl Fn(&Revision) -> bool) -> Vec<Run> {
        let due = std::iter::from_fn(|| self.0.next_if(|revision| is_due(revision)));
        let run = |Revision { deleted, author, .. }: &Revision| Run {
            start,
            text: deleted.clone(),
            standing: None,
            change: Some(Change { is_deletion: true, author: author.clone() }),
        };
        due.filter(|revision| !revision.deleted.trim().is_empty()).map(run).collect()
    }
}
