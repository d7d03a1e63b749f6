// Made from src-tauri/crates/core/src/api. Refresh it with `UPDATE_TYPES=1 scripts/test`.

export type Battery = { percent: number, 
/**
 * True on mains power, also when the battery is full or held at a charge limit.
 */
charging: boolean, };

export type Chat = { id: string, title: string, 
/**
 * Whether the model thinks before it answers, if it can.
 */
thinking: boolean, documents: Array<Document>, messages: Array<Message>, };

export type ChatEntry = { id: string, title: string, 
/**
 * Seconds since the Unix epoch.
 */
updated_at: number, };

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
 * Whether the cited text holds most of the sentence's words, and all of its numbers.
 */
supported: boolean, };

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
found: boolean, citations: Array<Citation>, claims: Array<Claim>, 
/**
 * One for each document. Empty in a chat with no documents.
 */
coverage: Array<Coverage>, 
/**
 * How many of the chat's oldest messages no longer fitted the model's context.
 */
forgotten_messages: number, stats: Stats | null, };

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
 * Pages that show something, but gave no text.
 */
unreadable: Array<number>, bytes: number, };

/**
 * `message` says what happened and what to do next.
 */
export type CarrelError = { code: ErrorCode, message: string, };

/**
 * An error has a code of its own only where a caller does something about it.
 */
export type ErrorCode = "password_needed" | "passphrase_needed" | "wrong_secret" | "stopped" | "failed";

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
document: string, file: string, page: number, text: string, };

export type LoadedModel = { id: string, engine: string, context: number, can_think: boolean, 
/**
 * The speed of the reply being written, or of the last one.
 */
tokens_per_second: number | null, };

export type Memory = { total_bytes: number, available_bytes: number, 
/**
 * The app and its workers together.
 */
app_bytes: number, };

export type Message = { id: number, role: Role, 
/**
 * Markdown, with no citation markers and no thinking.
 */
text: string, state: MessageState, error: string | null, thinking: string | null, 
/**
 * False when the documents don't hold the answer.
 */
found: boolean, citations: Array<Citation>, claims: Array<Claim>, 
/**
 * One for each document. Empty in a chat with no documents.
 */
coverage: Array<Coverage>, 
/**
 * How many of the chat's oldest messages no longer fitted the model's context.
 */
forgotten_messages: number, stats: Stats | null, };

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
 * What the default engine loads, or `null` if it is not installed.
 */
path: string | null, };

export type ModelList = { models: Array<ModelEntry>, 
/**
 * The model that suits this machine.
 */
recommended: string, 
/**
 * The installed model that answers when none is named.
 */
active: string | null, };

/**
 * A file that the user has handed to the window. The webview gets this in place of its path.
 */
export type Offer = { id: number, file: string, };

export type PageMatch = { range: TextRange, rects: Array<Highlight>, };

export type PageOutline = { label: string | null, size: [number, number] | null, characters: number, };

export type PageView = { "kind": "image", words: Array<PageWord>, highlights: Array<Highlight>, } | { "kind": "text", text: string, highlight: TextRange | null, };

export type PageWord = { text: string, rect: Highlight, };

export type MatchCount = { page: number, count: number, };

export type TextRange = { start: number, end: number, };

export type Role = "user" | "assistant";

export type Settings = { 
/**
 * The most disk space for snapshots. Zero keeps none.
 */
cache_quota_bytes: number, 
/**
 * How long the model stays in memory unused.
 */
idle_seconds: number, };

export type Stats = { engine: string, model: string, prompt_tokens: number, 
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
prompt_tokens_per_second: number, };

export type Status = { memory: Memory, thermal: Thermal | null, battery: Battery | null, 
/**
 * The model that is in memory.
 */
model: LoadedModel | null, };

export type Thermal = { heat: Heat, 
/**
 * macOS gives a state and no temperature.
 */
celsius: number | null, };

export type Update = { "kind": "progress", label: string, fraction: number | null, seconds_left: number | null, } | { "kind": "notice", text: string, } | { "kind": "thinking", text: string, } | { "kind": "text", text: string, } | { "kind": "sentence", text: string, citations: Array<Citation>, } | { "kind": "text_was_thinking" };

export type VaultState = { "state": "missing", keychain: boolean, } | { "state": "locked", passphrase: boolean, } | { "state": "open" };
