-- Deleting can be undone while `discarded_at` is a time. At zero, here and in `chats`, it can't,
-- and the rows are on their way out.
ALTER TABLE documents ADD COLUMN discarded_at INTEGER;
CREATE INDEX discarded_documents ON documents (discarded_at) WHERE discarded_at IS NOT NULL;
CREATE VIEW kept_documents AS SELECT id FROM documents WHERE discarded_at IS NULL;
DROP TRIGGER drop_review_rows;

-- Each name that a document was added by. Its own `name` is the first.
CREATE TABLE document_names (
    document   TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    name       TEXT NOT NULL,
    -- Of the file's path, or empty if that is not known.
    digest     BLOB NOT NULL,
    UNIQUE (document, name, digest)
) STRICT;
INSERT INTO document_names SELECT id, name, x'' FROM documents;

-- What a document is called in one collection, or in one chat or row of a table.
ALTER TABLE collection_documents ADD COLUMN name TEXT NOT NULL DEFAULT '';
UPDATE collection_documents SET name = (SELECT name FROM documents WHERE id = document);

-- Version 1 had one name for all chats. A chat gets back the name that it first cited.
ALTER TABLE chat_documents ADD COLUMN name TEXT NOT NULL DEFAULT '';
UPDATE chat_documents SET name = coalesce(
    (SELECT value ->> 'file'
     FROM messages, json_each(iif(json_valid(details), details, '{}'), '$.citations')
     WHERE messages.chat = chat_documents.chat AND value ->> 'document' = chat_documents.document
     ORDER BY messages.id LIMIT 1),
    (SELECT name FROM documents WHERE id = document));
INSERT OR IGNORE INTO document_names SELECT document, name, x'' FROM chat_documents;

DROP TRIGGER hand_down_documents;
CREATE TRIGGER hand_down_documents BEFORE DELETE ON collections BEGIN
    DELETE FROM chat_documents WHERE chat IN (SELECT id FROM chats WHERE collection = old.id);
    INSERT INTO chat_documents
    SELECT chats.id, document, collection_documents.rowid, name
    FROM chats JOIN collection_documents USING (collection) WHERE collection = old.id;
END;

-- The table that the file becomes a row of.
ALTER TABLE imports ADD COLUMN review TEXT REFERENCES reviews ON DELETE CASCADE;

-- The digests of the folders that the file lies in, one after another. NULL until it is next seen.
ALTER TABLE watched_files ADD COLUMN folders BLOB;

-- Set for a passage that gets no vector.
ALTER TABLE passages ADD COLUMN keywords_only INTEGER NOT NULL DEFAULT 0;
