//! What the UI can call. `ui/src/ipc` is the other side. Nothing here runs on the main thread.

mod chats;
mod desktop;
mod library;
mod models;
mod replies;
mod reviews;
mod vault;
mod viewer;

use carrel_core::Carrel;
use tauri::{State, ipc::Invoke};

type Core<'a> = State<'a, Carrel>;

pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
    tauri::generate_handler![
        chats::list_chats,
        chats::get_chat,
        chats::create_chat,
        chats::attach_document,
        chats::detach_document,
        chats::set_chat_collection,
        chats::set_chat_thinking,
        chats::rename_chat,
        chats::delete_chat,
        desktop::stop,
        desktop::status,
        desktop::get_preferences,
        desktop::set_preferences,
        desktop::override_governor,
        desktop::open_link,
        library::pick_files,
        library::has_offers,
        library::queue_offers,
        library::queue_picked,
        library::list_imports,
        library::retry_import,
        library::withdraw_import,
        library::withdraw_imports,
        library::list_documents,
        library::overview,
        library::remove_document,
        library::list_collections,
        library::create_collection,
        library::rename_collection,
        library::delete_collection,
        library::add_to_collection,
        library::remove_from_collection,
        library::watch_picked_folder,
        library::stop_watching,
        models::list_models,
        models::install_search_models,
        models::select_model,
        models::remove_model,
        models::install_model,
        models::import_model,
        models::found_models,
        models::link_found_model,
        models::verify_model,
        models::update_model,
        models::roll_back_model,
        models::remove_earlier_revision,
        replies::search,
        replies::ask,
        replies::summarize,
        replies::retry,
        replies::given,
        replies::abandoned_summaries,
        replies::read_ahead,
        reviews::list_reviews,
        reviews::get_review,
        reviews::create_review,
        reviews::add_review_question,
        reviews::fill_review,
        reviews::export_review,
        reviews::delete_review,
        vault::vault_state,
        vault::create_vault,
        vault::unlock_vault,
        vault::lock_vault,
        vault::get_settings,
        vault::set_settings,
        vault::cache_bytes,
        vault::clear_cache,
        viewer::page_outlines,
        viewer::page_view,
        viewer::page_image,
        viewer::count_matches,
        viewer::page_matches,
    ]
}
