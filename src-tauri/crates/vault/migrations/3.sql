-- A review table's columns and rows stand in the order of their ids.
CREATE TABLE review_columns (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    review     TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE,
    question   TEXT NOT NULL
) STRICT;
CREATE INDEX review_columns_by_review ON review_columns (review);

CREATE TABLE review_rows (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    review     TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE,
    document   TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    -- What the document is called in this table.
    name       TEXT NOT NULL
) STRICT;
CREATE INDEX review_rows_by_review ON review_rows (review, document);
CREATE INDEX review_rows_by_document ON review_rows (document);

CREATE TABLE cells (
    id            INTEGER PRIMARY KEY,
    review_row    INTEGER NOT NULL REFERENCES review_rows ON DELETE CASCADE,
    review_column INTEGER NOT NULL REFERENCES review_columns ON DELETE CASCADE,
    text          TEXT NOT NULL,
    -- JSON, owned by the caller.
    details       TEXT NOT NULL,
    UNIQUE (review_row, review_column)
) STRICT;
CREATE INDEX cells_by_column ON cells (review_column);

-- Up to version 2, a row was a hidden chat about its document, and the replies that this showed were
-- its cells, in order.
INSERT INTO review_columns (review, question)
SELECT reviews.id, value FROM reviews, json_each(questions) ORDER BY reviews.rowid, key;

INSERT INTO review_rows
SELECT chats.rowid, review, document, name FROM chats JOIN chat_documents ON chat = chats.id
WHERE review IS NOT NULL AND discarded_at IS NULL
    AND position = (SELECT min(position) FROM chat_documents WHERE chat = chats.id);

INSERT INTO cells
WITH RECURSIVE shown (review_row, message) AS (
    SELECT review_rows.id, head FROM review_rows JOIN chats ON chats.rowid = review_rows.id
    UNION ALL
    SELECT review_row, parent FROM shown JOIN messages ON messages.id = message
), replies AS (
    SELECT review_row, message, text, details,
        row_number() OVER (PARTITION BY review_row ORDER BY message) AS place
    FROM shown JOIN messages ON messages.id = message WHERE NOT from_user
), asked AS (
    SELECT id, review, row_number() OVER (PARTITION BY review ORDER BY id) AS place
    FROM review_columns
)
SELECT message, review_row, asked.id, text, details
FROM replies JOIN review_rows ON review_rows.id = review_row
JOIN asked ON asked.review = review_rows.review AND asked.place = replies.place;

-- One in which the user went on asking becomes a chat like any other. The rest are on their way out.
UPDATE chats SET discarded_at = 0
WHERE review IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM messages WHERE chat = chats.id AND from_user
        AND iif(json_valid(details), details ->> 'alone', NULL) IS NOT 1);

ALTER TABLE chats DROP COLUMN review;
ALTER TABLE reviews DROP COLUMN questions;
