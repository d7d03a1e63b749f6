-- Empty until the user names it.
ALTER TABLE reviews ADD COLUMN name TEXT NOT NULL DEFAULT '';
-- JSON, owned by the caller: who answers.
ALTER TABLE reviews ADD COLUMN setup TEXT NOT NULL DEFAULT '{}';
-- Each document that joins this collection gets a row.
ALTER TABLE reviews ADD COLUMN collection TEXT REFERENCES collections ON DELETE SET NULL;
-- Set while it only holds the answers behind a reply. It is then not listed, and goes with that chat.
ALTER TABLE reviews ADD COLUMN chat TEXT REFERENCES chats ON DELETE CASCADE;
CREATE INDEX reviews_by_collection ON reviews (collection);
CREATE INDEX reviews_by_chat ON reviews (chat);

CREATE TRIGGER follow_collection AFTER INSERT ON collection_documents BEGIN
    INSERT INTO review_rows (review, document, name)
    SELECT id, new.document, new.name FROM reviews
    WHERE collection = new.collection
        AND NOT EXISTS (SELECT 1 FROM review_rows WHERE review = reviews.id AND document = new.document);
END;

-- JSON, owned by the caller.
ALTER TABLE review_columns ADD COLUMN definition TEXT NOT NULL DEFAULT '';
ALTER TABLE review_columns ADD COLUMN position INTEGER NOT NULL DEFAULT 0;
-- It rises when the column comes to ask something else, so that a late answer is not stored.
ALTER TABLE review_columns ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
UPDATE review_columns SET position = id,
    definition = json_object('title', '', 'question', question, 'type', 'text', 'options', json_array());
ALTER TABLE review_columns DROP COLUMN question;

-- What a person put into a cell. Filling never writes here.
CREATE TABLE cell_edits (
    review_row    INTEGER NOT NULL REFERENCES review_rows ON DELETE CASCADE,
    review_column INTEGER NOT NULL REFERENCES review_columns ON DELETE CASCADE,
    -- JSON, owned by the caller.
    decision      TEXT,
    comment       TEXT NOT NULL DEFAULT '',
    UNIQUE (review_row, review_column)
) STRICT;
CREATE INDEX cell_edits_by_column ON cell_edits (review_column);

CREATE TABLE checklists (
    name       TEXT NOT NULL UNIQUE COLLATE NOCASE,
    -- JSON, owned by the caller.
    columns    TEXT NOT NULL
) STRICT;
