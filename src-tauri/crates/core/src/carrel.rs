//! The app's services, put together.

use carrel_documents::Reader;
use carrel_runtime::{Folders, Models, Runtime};
use carrel_search::Finder;

use crate::{
    access::Access,
    activity::Activity,
    chats::Chats,
    config::Config,
    doctor::Doctor,
    imports::Imports,
    library::Library,
    memos::Memos,
    notes::Notes,
    replies::Replies,
    search::Search,
    tables::{Checklists, Tables},
    vault::Keeper,
    viewer::Viewer,
};

/// Their async methods need tokio's runtime, and their others may wait briefly on the disk.
#[derive(Debug)]
pub struct Carrel {
    pub vault: Keeper,
    pub library: Library,
    pub imports: Imports,
    pub search: Search,
    pub viewer: Viewer,
    pub chats: Chats,
    pub replies: Replies,
    pub tables: Tables,
    pub checklists: Checklists,
    pub notes: Notes,
    pub memos: Memos,
    pub doctor: Doctor,
    pub models: Models,
    pub runtime: Runtime,
}

impl Carrel {
    /// Touches no file and starts no worker.
    pub fn new(Config { home, models, workers, sensors, passphrase }: Config) -> Self {
        let (reader, own_folders) = (Reader::new(workers.clone()), [home.clone(), models.clone()]);
        let runtime = Runtime::new(Folders { home, models, workers, sensors });
        let finder = Finder::new(runtime.clone());
        let (access, activity) = (Access::closed(), Activity::default());
        let checklists = Checklists { access: access.clone() };
        let library = Library {
            checklists: checklists.clone(),
            access: access.clone(),
            activity: activity.clone(),
            reader: reader.clone(),
            runtime: runtime.clone(),
            finder: finder.clone(),
        };
        let chats =
            Chats { access: access.clone(), activity: activity.clone(), runtime: runtime.clone() };
        let tables = Tables {
            access: access.clone(),
            chats: chats.clone(),
            runtime: runtime.clone(),
            finder: finder.clone(),
        };
        let notes = Notes {
            access: access.clone(),
            chats: chats.clone(),
            library: library.clone(),
            tables: tables.clone(),
            finder: finder.clone(),
        };
        let vault = Keeper { access: access.clone(), runtime: runtime.clone(), passphrase };
        Self {
            doctor: Doctor {
                vault: vault.clone(),
                reader: reader.clone(),
                runtime: runtime.clone(),
            },
            memos: Memos { notes: notes.clone() },
            notes,
            vault,
            imports: Imports {
                access: access.clone(),
                activity,
                library: library.clone(),
                own_folders,
            },
            search: Search { access: access.clone(), finder: finder.clone() },
            viewer: Viewer::new(access.clone(), reader),
            replies: Replies {
                checklists: checklists.clone(),
                access: access.clone(),
                chats: chats.clone(),
                runtime: runtime.clone(),
                tables: tables.clone(),
                finder,
            },
            tables,
            checklists,
            models: runtime.models.clone(),
            library,
            chats,
            runtime,
        }
    }
}
