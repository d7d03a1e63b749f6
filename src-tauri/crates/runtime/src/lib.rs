//! The models on disk and in memory: which one fits, whose turn it is, its snapshots, and the meters
//! that it obeys. A model here, or the user's own server, is the author of an answer. No prompt is
//! worded here.

mod authors;
mod bench;
mod complete;
mod encoders;
mod fit;
mod governor;
mod home;
mod limit;
mod loading;
mod models;
mod network;
mod options;
mod quantizing;
mod runner;
mod runtime;
mod settings;
mod slot;
mod soundness;
mod speeds;
mod stand_in;
mod status;
mod upkeep;

pub use authors::{LocalAuthor, RemoteAuthor, Server};
pub use bench::{Bench, BenchReport, BenchRow};
pub use carrel_network::Remote;
pub use carrel_sensors::{Battery, Heat, Pressure, Thermal};

pub use complete::Completion;
pub use encoders::Encoders;
pub use fit::Fit;
pub use governor::{Cause, Governor, Restraint, Speed};
pub use home::Home;
pub use models::{FoundModel, ModelEntry, ModelList, Models, SearchModels, Waiting};
pub use network::Connection;
pub use options::Options;
pub use quantizing::{Calibration, Figures, Quantized, Quantizing};
pub use runner::LoadedModel;
pub use runtime::{Folders, Runtime};
pub use settings::{Layout, Preferences, Settings};
pub use soundness::Checking;
pub use status::{Memory, Status};
