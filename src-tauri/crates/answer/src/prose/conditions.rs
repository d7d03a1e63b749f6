//! A right or a duty that holds only in some case. The judge lets a sentence pass that leaves the
//! case out, since all that it says is there.

use crate::{
    cue,
    english::{List, words},
};

const CONDITIONS: [&str; 10] = [
    "if",
    "unless",
    "except",
    "provided that",
    "provided however",
    "in the event",
    "upon the occurrence",
    "for cause",
    "for breach",
    "for material breach",
];
/// With one of these, a sentence has a condition in its own words.
const LIMITING: List = List(
    "after breach breaches case cases cause certain default event events except failure if only \
     provided subject unless until when where without",
);
const RULING: List = List("can cannot entitled may must right shall will");

pub(super) fn is_conditional(said: &str) -> bool {
    cue::first_in(&CONDITIONS, said).is_some()
}

pub(crate) fn drops_condition(claim: &str, source: &str) -> bool {
    let claim = words(claim);
    RULING.is_in(&claim) && !LIMITING.is_in(&claim) && is_conditional(source)
}
