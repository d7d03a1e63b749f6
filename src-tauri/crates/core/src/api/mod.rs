//! The types that core gives to the window and to scripts. Their JSON is a public contract.

mod chat;
mod doctor;
mod document;
mod library;
mod memo;
mod note;
mod review;
mod vault;
mod viewer;

pub use carrel_answer::{
    CellState, Checklist, Claim, Column, Coverage, Event, KeyFact, KeyFacts, Kind, Listed, StandIn,
    Stats, SummaryLength, SummaryPlan, Value,
};
pub use carrel_compare::{Difference, DifferenceKind, Piece, Side, Subject};
pub use carrel_error::{Error, ErrorCode, Result};
pub use carrel_job::Update;
pub use carrel_runtime::{
    Battery, BenchReport, BenchRow, Cause, Completion, Connection, Figures, Fit, FoundModel, Heat,
    Layout, LoadedModel, Memory, ModelEntry, ModelList, Preferences, Pressure, Quantized,
    Restraint, SearchModels, Server, Settings, Speed, Status, Thermal, Waiting,
};
pub use carrel_search::SearchTimes;
pub use carrel_text::{
    Change, Citation, Cuts, Doubt, Drawn, DrawnCell, Heading, Look, Paging, Run, Standing, Verdict,
};
pub use chat::*;
pub use doctor::*;
pub use document::*;
pub use library::*;
pub use memo::*;
pub use note::*;
pub use review::*;
pub use vault::*;
pub use viewer::*;
