// Made from src-tauri/crates/core/src/api. Refresh it with `UPDATE_TYPES=1 scripts/test`.

export type Battery = { percent: number, 
/**
 * True on mains power, also when the battery is full or held at a charge limit.
 */
charging: boolean, };

export type Cause = "low_power" | "low_battery" | "warm" | "hot" | "critical" | "memory";

export type Chat = { id: string, title: string, 
/**
 * Whether the model thinks before it answers, if it can.
 */
thinking: boolean, 
/**
 * The id of the collection that the chat is about. `documents` are then the collection's.
 */
collection: string | null, setup: ChatSetup, 
/**
 * The question that is being typed.
 */
draft: string, documents: Array<Document>, 
/**
 * The versions that are shown.
 */
messages: Array<Message>, };

export type ChatEntry = { id: string, title: string, 
/**
 * Seconds since the Unix epoch.
 */
updated_at: number, pinned: boolean, };

/**
 * Who answers in a chat, and how.
 */
export type ChatSetup = { 
/**
 * Given to the model with each question.
 */
instructions: string, 
/**
 * An installed model's id. With none, the model in use answers.
 */
model: string | null, 
/**
 * Answers in the place of any model on this computer.
 */
server: Server | null, };

export type Citation = { 
/**
 * The document's id.
 */
document: string, file: string, page: number, 
/**
 * The document's own text on that page.
 */
quote: string, };

/**
 * A sentence of the answer. Each `text` stands in the answer exactly, in this order.
 */
export type Claim = { text: string, 
/**
 * Indices into the citations.
 */
citations: Array<number>, 
/**
 * Whether the cited text holds most of the sentence's words, and it has no `doubts`.
 */
supported: boolean, doubts: Array<Doubt>, };

export type Collection = { id: string, name: string, 
/**
 * The ids of its documents.
 */
documents: Array<string>, folder: WatchedFolder | null, };

/**
 * The connections to one host, for one purpose, that followed one another within minutes.
 */
export type Connection = { host: string, 
/**
 * Whether a chat sent its text there. If not, a model was downloaded.
 */
for_chat: boolean, 
/**
 * Of the first, in seconds since the Unix epoch.
 */
made_at: number, count: number, };

export type Coverage = { file: string, pages: number, 
/**
 * The pages that the model was given, wholly or in part.
 */
read: Array<number>, unreadable: Array<number>, };

/**
 * All that is known of a message besides its text. Empty for a user's message.
 */
export type Details = { state: MessageState, error: string | null, thinking: string | null, 
/**
 * False when the documents don't hold the answer.
 */
found: boolean, 
/**
 * The passages that come nearest, when `found` is false.
 */
nearest: Array<Citation>, 
/**
 * What the question names and the documents don't. The model is then asked only on a retry.
 */
unknown: Array<string>, 
/**
 * What kind of summary it is, if it is one.
 */
summary: SummaryPlan | null, citations: Array<Citation>, claims: Array<Claim>, 
/**
 * One for each document. Empty in a chat with no documents.
 */
coverage: Array<Coverage>, 
/**
 * How many of the chat's oldest messages no longer fitted the model's context.
 */
forgotten_messages: number, 
/**
 * What a smaller model wrote, because the machine was hot.
 */
stand_ins: Array<StandIn>, 
/**
 * The server that the text was sent to, if this computer did not write the reply.
 */
server: string | null, stats: Stats | null, };

export type Document = { id: string, 
/**
 * The file's name, without its folder.
 */
file: string, 
/**
 * In lower case, such as `pdf`, `markdown` or `text`.
 */
format: string, pages: number, 
/**
 * How many pages gave text, by OCR or not.
 */
pages_read: number, 
/**
 * Pages whose text was recognized from a picture.
 */
ocr: Array<number>, blank: Array<number>, 
/**
 * Pages that show something, but gave no text.
 */
unreadable: Array<number>, 
/**
 * What the parser had to say when the file was added.
 */
warnings: Array<string>, bytes: number, };

/**
 * A quote, number, date or name of a claim that is not where it should be.
 */
export type Doubt = { 
/**
 * As it stands in the claim.
 */
text: string, 
/**
 * Whether the documents hold it somewhere, though the cited text doesn't.
 */
elsewhere: boolean, };

/**
 * `message` says what happened and what to do next.
 */
export type CarrelError = { code: ErrorCode, message: string, };

/**
 * An error has a code of its own only where a caller does something about it.
 */
export type ErrorCode = "password_needed" | "passphrase_needed" | "wrong_secret" | "too_long" | "stopped" | "failed";

export type ExportFormat = "markdown" | "html" | "json";

/**
 * How a model would be loaded, and the memory that it would take.
 */
export type Fit = { 
/**
 * If not, the rest is the least that it could do with.
 */
fits: boolean, 
/**
 * In tokens.
 */
context: number, 
/**
 * Whether experts stay on disk.
 */
low_memory: boolean, 
/**
 * The sum of the five that follow.
 */
total_bytes: number, 
/**
 * Those that are in memory.
 */
weights_bytes: number, 
/**
 * Keys, values and recurrent state at the full context.
 */
kv_bytes: number, reading_bytes: number, 
/**
 * The copy that passes through memory while a snapshot is saved.
 */
snapshot_bytes: number, 
/**
 * The app, the worker and its tokenizer.
 */
program_bytes: number, };

/**
 * A model that another program holds.
 */
export type FoundModel = { id: string, 
/**
 * Such as "Ollama".
 */
holder: string, bytes: number, 
/**
 * Whether Carrel must make a converted copy to use it.
 */
needs_conversion: boolean, };

/**
 * The documents' text that the model had for a reply.
 */
export type Given = { passages: Array<Citation>, 
/**
 * How many pages it had beyond these.
 */
more_pages: number, };

export type Heading = { text: string, page: number, };

/**
 * How close the machine is to slowing itself down, from least to most.
 */
export type Heat = "cool" | "warm" | "hot" | "critical";

/**
 * A rectangle in fractions of the page as shown, from its top left.
 */
export type Highlight = { x: number, y: number, width: number, height: number, };

export type Hit = { 
/**
 * The document's id.
 */
document: string, file: string, page: number, 
/**
 * The heading that it stands under.
 */
heading: string | null, 
/**
 * The header of the table whose rows it starts with.
 */
header: string | null, text: string, };

export type Import = { id: number, 
/**
 * The file's name, without its folder.
 */
file: string, chat: string | null, collection: string | null, state: ImportState, 
/**
 * Why it failed, or that the password was wrong.
 */
error: string | null, progress: Update | null, };

export type ImportQueue = { 
/**
 * Oldest first. Of a very long queue, only the first of each state and destination.
 */
files: Array<Import>, 
/**
 * How many files are waiting or being read.
 */
pending: number, 
/**
 * How many are locked or have failed.
 */
held: number, 
/**
 * How many have had their turn since the queue was last idle.
 */
done: number, 
/**
 * Changes when documents, or those of a chat or a collection, may have.
 */
library_version: number, };

export type ImportState = "waiting" | "reading" | "locked" | "failed";

export type Layout = { zoom_percent: number, sidebar_hidden: boolean, 
/**
 * In pixels.
 */
sidebar_width: number, 
/**
 * The viewer's part of the window's width.
 */
viewer_percent: number, };

/**
 * Where the user left off.
 */
export type LeftOff = { chat: Chat | null, 
/**
 * What was being typed in a new chat.
 */
draft: string, };

export type LoadedModel = { id: string, engine: string, context: number, can_think: boolean, gpu: string | null, 
/**
 * Whether its experts are read from disk.
 */
low_memory: boolean, 
/**
 * The speed of the reply being written, or of the last one.
 */
tokens_per_second: number | null, };

export type MatchCount = { page: number, count: number, };

export type Memory = { total_bytes: number, available_bytes: number, 
/**
 * The app and its workers together.
 */
app_bytes: number, 
/**
 * The workers' part of `app_bytes`.
 */
worker_bytes: number, 
/**
 * The model's part of `worker_bytes`: its weights, and its keys, values and recurrent state.
 */
weights_bytes: number, kv_bytes: number, budget_bytes: number | null, pressure: Pressure | null, };

export type Message = { id: number, role: Role, 
/**
 * Markdown, with no citation markers and no thinking.
 */
text: string, 
/**
 * Of a reply: its own id and those of the replies in the other versions of its exchange, oldest first.
 */
versions: Array<number>, state: MessageState, error: string | null, thinking: string | null, 
/**
 * False when the documents don't hold the answer.
 */
found: boolean, 
/**
 * The passages that come nearest, when `found` is false.
 */
nearest: Array<Citation>, 
/**
 * What the question names and the documents don't. The model is then asked only on a retry.
 */
unknown: Array<string>, 
/**
 * What kind of summary it is, if it is one.
 */
summary: SummaryPlan | null, citations: Array<Citation>, claims: Array<Claim>, 
/**
 * One for each document. Empty in a chat with no documents.
 */
coverage: Array<Coverage>, 
/**
 * How many of the chat's oldest messages no longer fitted the model's context.
 */
forgotten_messages: number, 
/**
 * What a smaller model wrote, because the machine was hot.
 */
stand_ins: Array<StandIn>, 
/**
 * The server that the text was sent to, if this computer did not write the reply.
 */
server: string | null, stats: Stats | null, };

/**
 * A message that a search of the history found.
 */
export type MessageHit = { chat: string, title: string, message: number, text: string, };

export type MessageState = "done" | "cut" | "stopped" | "failed" | "unfinished";

export type ModelEntry = { id: string, name: string, 
/**
 * What it is good for, in a few words.
 */
about: string, licence: string | null, 
/**
 * What has to be fetched. Zero for an imported model.
 */
download_bytes: number, 
/**
 * What an unfinished download has fetched.
 */
downloaded_bytes: number, 
/**
 * Whether it can be downloaded in another precision than 4 bits.
 */
any_precision: boolean, 
/**
 * What the default engine loads, or `null` if it is not installed.
 */
path: string | null, 
/**
 * In the budget, or else in this machine when little else runs. A guess until it is installed.
 */
fit: Fit | null, 
/**
 * Whether the catalog names another revision than the installed one.
 */
outdated: boolean, 
/**
 * The size of the revision that the last update or rollback replaced, if it is kept.
 */
earlier_bytes: number | null, };

export type ModelList = { models: Array<ModelEntry>, 
/**
 * The model that suits this machine.
 */
recommended: string, 
/**
 * The installed model that answers when none is named.
 */
active: string | null, 
/**
 * A small model to take over from the active or the recommended one when the machine is hot.
 */
stand_in: string | null, search: SearchModels, };

export type Overview = { outline: Array<Heading>, key_sentences: Array<Citation>, };

/**
 * A place where the words that the user is looking for stand.
 */
export type PageMatch = { range: TextRange, 
/**
 * One for each printed line. None on a page that has no image.
 */
rects: Array<Highlight>, };

/**
 * Enough of a page to keep room for it.
 */
export type PageOutline = { 
/**
 * The printed page number where it differs, or the slide, sheet or heading.
 */
label: string | null, 
/**
 * Width and height in points, if the page has an image.
 */
size: [number, number] | null, characters: number, };

/**
 * A page as the viewer shows it.
 */
export type PageView = { "kind": "image", words: Array<PageWord>, highlights: Array<Highlight>, } | { "kind": "text", text: string, highlight: TextRange | null, };

export type PageWord = { 
/**
 * With the space or line end that follows it, if any.
 */
text: string, rect: Highlight, };

/**
 * The settings that hold before the vault is open, and without one.
 */
export type Preferences = { speed: Speed, 
/**
 * The most memory for the app and its workers. With none, what is available counts.
 */
memory_budget_bytes: number | null, 
/**
 * Whether all connections are refused.
 */
offline: boolean, layout: Layout, };

/**
 * How short of memory the whole system is.
 */
export type Pressure = "normal" | "raised" | "critical";

export type Restraint = { 
/**
 * While there is one, background work waits.
 */
cause: Cause | null, 
/**
 * How much of the time the model may work. Zero is a pause.
 */
percent: number, 
/**
 * Whether a smaller model has taken over.
 */
standing_in: boolean, 
/**
 * Whether there is a cause, and the user has said to carry on.
 */
overridden: boolean, };

export type Review = { id: string, questions: Array<string>, rows: Array<ReviewLine>, };

export type ReviewEntry = { id: string, title: string, documents: number, };

export type ReviewLine = { 
/**
 * The chat that holds its questions and answers.
 */
chat: string, 
/**
 * The document's id.
 */
document: string, file: string, 
/**
 * The replies so far, in the order of the questions.
 */
cells: Array<Message>, };

export type Role = "user" | "assistant";

/**
 * The models with which search goes by meaning too.
 */
export type SearchModels = { installed: boolean, download_bytes: number, };

/**
 * A server of the user's own that has OpenAI's API.
 */
export type Server = { url: string, model: string, 
/**
 * In tokens.
 */
context: number, };

/**
 * Kept in the vault.
 */
export type Settings = { 
/**
 * The most disk space for snapshots. Zero keeps none.
 */
cache_quota_bytes: number, 
/**
 * How long the model stays in memory unused.
 */
idle_seconds: number, 
/**
 * How long the window stays unlocked while it is left alone. Zero is for ever.
 */
lock_seconds: number, };

/**
 * How the user weighs speed against noise and heat.
 */
export type Speed = "quiet" | "balanced" | "full";

export type StandIn = { model: string, 
/**
 * Such as "this reply", or "the summary of pages 3–9 of lease.pdf".
 */
wrote: string, };

export type Stats = { engine: string, model: string, 
/**
 * The GPU that llama.cpp ran on.
 */
gpu: string | null, prompt_tokens: number, 
/**
 * The part of `prompt_tokens` that the engine did not have to evaluate.
 */
reused_tokens: number, generated_tokens: number, 
/**
 * From the loaded model to the first token.
 */
first_token_ms: number, tokens_per_second: number, 
/**
 * The speed at which the rest of the prompt was evaluated.
 */
prompt_tokens_per_second: number, 
/**
 * The writing time that drafting saved, judged by the steps that had no draft.
 */
drafting_saved_ms: number, };

export type Status = { memory: Memory, thermal: Thermal | null, battery: Battery | null, 
/**
 * Whether the system is set to save power.
 */
low_power: boolean | null, restraint: Restraint, 
/**
 * The restraint in plain words, if it has a cause.
 */
explanation: string | null, offline: boolean, 
/**
 * Whether this system lets workers be kept from files as well as from the network.
 */
sandbox: boolean, 
/**
 * The model that is in memory.
 */
model: LoadedModel | null, };

export type SummaryLength = "brief" | "standard" | "sections";

export type SummaryPlan = { length: SummaryLength, 
/**
 * The subject to dwell on, if any.
 */
focus: string, };

/**
 * A part of a page's text, in UTF-16 units as JavaScript counts.
 */
export type TextRange = { start: number, end: number, };

export type Thermal = { heat: Heat, 
/**
 * macOS gives a state and no temperature.
 */
celsius: number | null, };

export type Update = { "kind": "progress", label: string, fraction: number | null, seconds_left: number | null, } | { "kind": "notice", text: string, } | { "kind": "thinking", text: string, } | { "kind": "text", text: string, } | { "kind": "sentence", text: string, citations: Array<Citation>, supported: boolean, doubts: Array<Doubt>, } | { "kind": "passages", passages: Array<Citation>, } | { "kind": "section", title: string, text: string, } | { "kind": "cell", row: number, column: number, } | { "kind": "text_was_thinking" };

export type VaultState = { "state": "missing", keychain: boolean, } | { "state": "locked", passphrase: boolean, } | { "state": "open" } | { "state": "temporary" };

export type WatchedFolder = { name: string, 
/**
 * It can't be found now, as when its disk is unplugged.
 */
missing: boolean, };
