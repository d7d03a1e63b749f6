CREATE TABLE documents (
    id         TEXT PRIMARY KEY,
    sha256     BLOB NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    format     TEXT NOT NULL,
    bytes      INTEGER NOT NULL,
    text_bytes INTEGER NOT NULL,
    -- A JSON list of what the parser had to say.
    warnings   TEXT NOT NULL,
    -- Needed again to draw the pages of a locked PDF.
    password   TEXT,
    added_at   INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

-- The file as it was added, in pieces, because one value holds at most 1 GB.
CREATE TABLE originals (
    document   TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    bytes      BLOB NOT NULL,
    PRIMARY KEY (document, number)
) STRICT;

CREATE TABLE pages (
    document   TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    source     TEXT NOT NULL,
    label      TEXT,
    text       TEXT NOT NULL,
    layout     BLOB NOT NULL,
    PRIMARY KEY (document, number)
) STRICT;
CREATE INDEX pages_by_source ON pages (document, source, number);

-- Offsets count bytes of the page's text. The header is that of a table that began before it.
-- No id is used twice, so a vector that is still being made can't land on another passage.
CREATE TABLE passages (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    document   TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    page       INTEGER NOT NULL,
    start      INTEGER NOT NULL,
    end        INTEGER NOT NULL,
    header_start INTEGER NOT NULL,
    header_end INTEGER NOT NULL,
    heading    TEXT NOT NULL
) STRICT;
CREATE INDEX passages_by_document ON passages (document);

-- Its rowid is the passage's id, and `context` its heading and header.
-- Only a document's first passage has the name.
CREATE VIRTUAL TABLE passage_index USING fts5 (
    text, context, name, tokenize = 'porter unicode61 remove_diacritics 2'
);
INSERT INTO passage_index (passage_index, rank) VALUES ('secure-delete', 1);

CREATE TRIGGER unindex_passage AFTER DELETE ON passages BEGIN
    DELETE FROM passage_index WHERE rowid = old.id;
END;

CREATE TABLE vectors (
    passage    INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    model      TEXT NOT NULL,
    -- Of the text that was embedded.
    digest     BLOB NOT NULL,
    vector     BLOB NOT NULL
) STRICT;
CREATE INDEX vectors_by_text ON vectors (model, digest);

CREATE TABLE notes (
    document   TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    -- Of the model and its prompt.
    digest     BLOB NOT NULL,
    text       TEXT NOT NULL,
    PRIMARY KEY (document, digest)
) STRICT;

CREATE TABLE reviews (
    id         TEXT PRIMARY KEY,
    -- A JSON list.
    questions  TEXT NOT NULL
) STRICT;

CREATE TABLE collections (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL UNIQUE COLLATE NOCASE,
    -- The path of the folder that it watches, and the file system that this was last seen on.
    folder     BLOB,
    device     INTEGER
) STRICT;

CREATE TABLE collection_documents (
    collection TEXT NOT NULL REFERENCES collections ON DELETE CASCADE,
    document   TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    PRIMARY KEY (collection, document)
) STRICT;
CREATE INDEX collection_documents_by_document ON collection_documents (document);

CREATE TABLE watched_files (
    id         INTEGER PRIMARY KEY,
    collection TEXT NOT NULL REFERENCES collections ON DELETE CASCADE,
    -- Of its path.
    digest     BLOB NOT NULL,
    -- Its size and time when it was last queued.
    stamp      TEXT NOT NULL,
    document   TEXT REFERENCES documents ON DELETE SET NULL,
    UNIQUE (collection, digest)
) STRICT;
CREATE INDEX watched_files_by_document ON watched_files (document);

CREATE TABLE chats (
    id         TEXT PRIMARY KEY,
    title      TEXT,
    thinking   INTEGER NOT NULL DEFAULT 0,
    pinned     INTEGER NOT NULL DEFAULT 0,
    -- JSON, owned by the caller.
    setup      TEXT NOT NULL DEFAULT '{}',
    draft      TEXT NOT NULL DEFAULT '',
    -- The last message of the versions that are shown.
    head       INTEGER,
    -- Set for the few seconds in which deleting it can be undone.
    discarded_at INTEGER,
    -- While it is set, the collection's documents stand in for the chat's own.
    collection TEXT REFERENCES collections ON DELETE SET NULL,
    -- The review that it is a row of.
    review     TEXT REFERENCES reviews ON DELETE CASCADE,
    updated_at REAL NOT NULL DEFAULT (unixepoch('subsec'))
) STRICT;

CREATE TABLE chat_documents (
    chat       TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    document   TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    PRIMARY KEY (chat, document)
) STRICT;
CREATE INDEX chat_documents_by_document ON chat_documents (document);

CREATE TRIGGER drop_review_rows BEFORE DELETE ON documents BEGIN
    DELETE FROM chats
    WHERE review IS NOT NULL AND id IN (SELECT chat FROM chat_documents WHERE document = old.id);
END;

CREATE TRIGGER hand_down_documents BEFORE DELETE ON collections BEGIN
    DELETE FROM chat_documents WHERE chat IN (SELECT id FROM chats WHERE collection = old.id);
    INSERT INTO chat_documents
        SELECT chats.id, document, collection_documents.rowid
        FROM chats JOIN collection_documents USING (collection) WHERE collection = old.id;
END;

CREATE TABLE imports (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    path       BLOB NOT NULL,
    chat       TEXT REFERENCES chats ON DELETE CASCADE,
    collection TEXT REFERENCES collections ON DELETE CASCADE,
    watched    INTEGER UNIQUE REFERENCES watched_files ON DELETE CASCADE,
    -- Whether it is in the lane for files that came one by one.
    single     INTEGER NOT NULL DEFAULT 0,
    stage      TEXT NOT NULL DEFAULT 'waiting',
    error      TEXT,
    password   TEXT
) STRICT;
CREATE INDEX imports_by_path ON imports (path, watched);

CREATE TABLE messages (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    chat       TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    -- The message before it. Questions with the same parent are versions of one another.
    parent     INTEGER,
    from_user  INTEGER NOT NULL,
    text       TEXT NOT NULL,
    -- JSON, owned by the caller.
    details    TEXT NOT NULL,
    created_at INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX messages_by_chat ON messages (chat);
CREATE INDEX messages_by_parent ON messages (parent);

-- Its rowid is the message's id.
CREATE VIRTUAL TABLE message_index USING fts5 (
    text, tokenize = 'porter unicode61 remove_diacritics 2'
);
INSERT INTO message_index (message_index, rank) VALUES ('secure-delete', 1);

CREATE TRIGGER unindex_message AFTER DELETE ON messages BEGIN
    DELETE FROM message_index WHERE rowid = old.id;
END;

-- Those to the user's own servers, whose names are private.
CREATE TABLE connections (
    host       TEXT NOT NULL,
    made_at    INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

-- Values are JSON, owned by the caller.
CREATE TABLE settings (
    name       TEXT PRIMARY KEY,
    value      TEXT NOT NULL
) STRICT;

-- The keys to what cache.db holds. Deleting a row makes its pieces there unreadable.
CREATE TABLE snapshots (
    id         INTEGER PRIMARY KEY,
    key        BLOB NOT NULL,
    -- Names the weights, the engine's version and the state's layout.
    model      TEXT NOT NULL,
    -- The state is that of tokens `start..end`. `digest` is of the model and of tokens `0..end`.
    start      INTEGER NOT NULL,
    end        INTEGER NOT NULL,
    digest     BLOB NOT NULL,
    bytes      INTEGER NOT NULL,
    -- NULL for a snapshot that holds only documents, which chats share.
    chat       TEXT REFERENCES chats ON DELETE CASCADE,
    used_at    REAL NOT NULL DEFAULT (unixepoch('subsec')),
    UNIQUE (digest, start)
) STRICT;

CREATE TABLE snapshot_documents (
    snapshot   INTEGER NOT NULL REFERENCES snapshots ON DELETE CASCADE,
    document   TEXT NOT NULL REFERENCES documents,
    PRIMARY KEY (snapshot, document)
) STRICT;

CREATE TRIGGER drop_snapshots BEFORE DELETE ON documents BEGIN
    DELETE FROM snapshots WHERE id IN (SELECT snapshot FROM snapshot_documents WHERE document = old.id);
END;
