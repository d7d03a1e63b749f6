ALTER TABLE notes RENAME TO summary_notes;

-- What the user has kept or written. Each belongs to a collection, or to a chat that is about none.
CREATE TABLE notes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    collection TEXT REFERENCES collections ON DELETE CASCADE,
    chat       TEXT REFERENCES chats ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    -- The page that it highlights a passage of, if it does.
    document   TEXT REFERENCES documents ON DELETE SET NULL,
    page       INTEGER,
    -- JSON, owned by the caller.
    content    TEXT NOT NULL,
    CHECK ((collection IS NULL) != (chat IS NULL))
) STRICT;
CREATE INDEX notes_by_collection ON notes (collection);
CREATE INDEX notes_by_chat ON notes (chat);
CREATE INDEX notes_by_page ON notes (document, page);

CREATE TRIGGER hand_over_notes AFTER UPDATE OF collection ON chats WHEN new.collection NOT NULL BEGIN
    UPDATE notes SET collection = new.collection, chat = NULL,
        position = position + (SELECT max(position) FROM notes)
    WHERE chat = new.id;
END;

-- A watched file held `earlier` before it held `document`.
CREATE TABLE versions (
    document   TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    earlier    TEXT NOT NULL REFERENCES documents ON DELETE CASCADE
) STRICT;
CREATE INDEX versions_by_earlier ON versions (earlier);
