//! What the UI can call. `ui/src/ipc` is the other side. Nothing here runs on the main thread.

use carrel_core::{
    Carrel, Chat, ChatEntry, Depth, Error, Given, Hit, Job, Message, ModelEntry, ModelList,
    Options, Reading, Result, Settings, Status, SummaryPlan, Update, VaultState,
};
use tauri::{
    AppHandle, State, Url, command,
    ipc::{Channel, Invoke},
};

use super::{Jobs, library, picker, reviews, viewer_commands};

type Core<'a> = State<'a, Carrel>;

const SEARCH_HITS: usize = 20;

pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
    tauri::generate_handler![
        vault_state,
        create_vault,
        unlock_vault,
        lock_vault,
        get_settings,
        set_settings,
        cache_bytes,
        clear_cache,
        read_ahead,
        list_models,
        install_model,
        install_search_models,
        import_model,
        select_model,
        remove_model,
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
        viewer_commands::page_view,
        viewer_commands::page_image,
        viewer_commands::page_outlines,
        viewer_commands::count_matches,
        viewer_commands::page_matches,
        reviews::list_reviews,
        reviews::get_review,
        reviews::create_review,
        reviews::add_review_question,
        reviews::fill_review,
        reviews::export_review,
        reviews::delete_review,
        search,
        list_chats,
        get_chat,
        create_chat,
        attach_document,
        detach_document,
        set_chat_collection,
        set_chat_thinking,
        rename_chat,
        delete_chat,
        ask,
        summarize,
        retry,
        given,
        abandoned_summaries,
        stop,
        status,
        open_link,
    ]
}

#[command]
async fn vault_state(core: Core<'_>) -> Result<VaultState> {
    core.vault_state().await
}

#[command]
async fn create_vault(core: Core<'_>, passphrase: Option<String>) -> Result<String> {
    core.create_vault(passphrase.as_deref()).await
}

#[command]
async fn unlock_vault(core: Core<'_>, secret: String) -> Result<()> {
    core.unlock_vault(&secret).await
}

#[command]
async fn lock_vault(core: Core<'_>, passphrase: Option<String>) -> Result<()> {
    core.lock_vault(passphrase.as_deref()).await
}

#[command]
async fn get_settings(core: Core<'_>) -> Result<Settings> {
    core.settings()
}

#[command]
async fn set_settings(core: Core<'_>, settings: Settings) -> Result<()> {
    core.set_settings(settings).await
}

#[command]
async fn cache_bytes(core: Core<'_>) -> Result<u64> {
    core.cache_bytes()
}

#[command]
async fn clear_cache(core: Core<'_>) -> Result<()> {
    core.clear_cache().await
}

#[command]
async fn list_models(core: Core<'_>) -> Result<ModelList> {
    core.models()
}

#[command]
async fn install_model(
    core: Core<'_>,
    jobs: State<'_, Jobs>,
    id: Option<String>,
    job: String,
    updates: Channel<Update>,
) -> Result<ModelEntry> {
    jobs.run(job, updates, |job| async move {
        core.select_model(&core.install_model(id.as_deref(), None, &job).await?.id)
    })
    .await
}

#[command]
async fn install_search_models(
    core: Core<'_>,
    jobs: State<'_, Jobs>,
    job: String,
    updates: Channel<Update>,
) -> Result<()> {
    jobs.run(job, updates, |job| async move { core.install_search_models(&job).await }).await
}

#[command]
async fn import_model(
    app: AppHandle,
    core: Core<'_>,
    jobs: State<'_, Jobs>,
    folder: bool,
    job: String,
    updates: Channel<Update>,
) -> Result<Option<ModelEntry>> {
    let Some(path) = picker::model(&app, folder).await else { return Ok(None) };
    let import = |job| async move {
        core.select_model(&core.import_model(&path, None, None, None, &job).await?.id)
    };
    jobs.run(job, updates, import).await.map(Some)
}

#[command]
async fn select_model(core: Core<'_>, id: String) -> Result<ModelEntry> {
    core.select_model(&id)
}

#[command]
async fn remove_model(core: Core<'_>, id: String) -> Result<()> {
    core.remove_model(&id)
}

#[command]
async fn search(core: Core<'_>, query: String, depth: Depth) -> Result<Vec<Hit>> {
    Ok(core.search(&query, None, SEARCH_HITS, depth, &Job::silent()).await?.hits)
}

#[command]
async fn list_chats(core: Core<'_>) -> Result<Vec<ChatEntry>> {
    core.chats()
}

#[command]
async fn get_chat(core: Core<'_>, id: String) -> Result<Chat> {
    core.chat(&id)
}

#[command]
async fn create_chat(core: Core<'_>, documents: Vec<String>) -> Result<Chat> {
    core.create_chat(&documents)
}

#[command]
async fn attach_document(core: Core<'_>, id: String, document: String) -> Result<Chat> {
    core.attach_document(&id, &document)
}

#[command]
async fn detach_document(core: Core<'_>, id: String, document: String) -> Result<Chat> {
    core.detach_document(&id, &document)
}

#[command]
async fn set_chat_collection(
    core: Core<'_>,
    id: String,
    collection: Option<String>,
) -> Result<Chat> {
    core.set_chat_collection(&id, collection.as_deref())
}

#[command]
async fn set_chat_thinking(core: Core<'_>, id: String, thinking: bool) -> Result<()> {
    core.set_chat_thinking(&id, thinking)
}

#[command]
async fn rename_chat(core: Core<'_>, id: String, title: String) -> Result<()> {
    core.rename_chat(&id, &title)
}

#[command]
async fn delete_chat(core: Core<'_>, id: String) -> Result<()> {
    core.delete_chat(&id).await
}

#[command]
async fn ask(
    core: Core<'_>,
    jobs: State<'_, Jobs>,
    chat: String,
    question: String,
    job: String,
    updates: Channel<Update>,
) -> Result<Message> {
    jobs.run(job, updates, |job| async move {
        core.ask(&chat, &question, Reading::Auto, &Options::default(), &job).await
    })
    .await
}

#[command]
async fn summarize(
    core: Core<'_>,
    jobs: State<'_, Jobs>,
    chat: String,
    plan: SummaryPlan,
    job: String,
    updates: Channel<Update>,
) -> Result<Message> {
    jobs.run(job, updates, |job| async move {
        core.summarize(&chat, plan, &Options::default(), &job).await
    })
    .await
}

#[command]
async fn retry(
    core: Core<'_>,
    jobs: State<'_, Jobs>,
    chat: String,
    job: String,
    updates: Channel<Update>,
) -> Result<Message> {
    jobs.run(job, updates, |job| async move { core.retry(&chat, &Options::default(), &job).await })
        .await
}

#[command]
async fn given(core: Core<'_>, chat: String, reply: i64) -> Result<Given> {
    core.given(&chat, reply)
}

#[command]
async fn abandoned_summaries(core: Core<'_>) -> Result<Vec<String>> {
    core.abandoned_summaries()
}

#[command]
async fn read_ahead(
    core: Core<'_>,
    jobs: State<'_, Jobs>,
    chat: String,
    job: String,
    updates: Channel<Update>,
) -> Result<bool> {
    jobs.run(
        job,
        updates,
        |job| async move { core.read_ahead(&chat, &Options::default(), &job).await },
    )
    .await
}

#[command]
async fn stop(jobs: State<'_, Jobs>, job: String) -> Result<()> {
    jobs.stop(&job);
    Ok(())
}

#[command]
async fn status(core: Core<'_>) -> Result<Status> {
    Ok(core.status())
}

/// Other schemes could start programs, and a link comes from a model or a document.
#[command]
async fn open_link(url: String) -> Result<()> {
    let url =
        Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"));
    let url = url.ok_or_else(|| Error::failed("Only web and mail links can be opened"))?;
    open::that_detached(url.as_str())
        .map_err(|error| Error::failed(format!("The link can't be opened: {error}")))
}
