-- A page's blocks, and the clause in force at its start. Empty until its document is read again.
ALTER TABLE pages ADD COLUMN structure BLOB NOT NULL DEFAULT x'';

-- It gave text, and shows more that could not be read.
ALTER TABLE pages ADD COLUMN is_partial INTEGER NOT NULL DEFAULT 0;
CREATE INDEX partial_pages ON pages (document, number) WHERE is_partial;

-- What its pages are to a person who opens the file.
ALTER TABLE documents ADD COLUMN paging TEXT NOT NULL DEFAULT 'sections';
UPDATE documents SET paging = CASE
    WHEN format IN ('pdf', 'png', 'jpeg', 'tiff') THEN 'pages'
    WHEN format = 'pptx' THEN 'slides'
    WHEN format = 'xlsx' THEN 'sheets'
    ELSE 'sections' END;

-- How often it has been read again.
ALTER TABLE documents ADD COLUMN reading INTEGER NOT NULL DEFAULT 0;
-- The version of the reader that read it last, and whether that needed OCR and had none.
ALTER TABLE documents ADD COLUMN reader INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN lacked_ocr INTEGER NOT NULL DEFAULT 0;
-- The last version that failed to read it again, and how often it did.
ALTER TABLE documents ADD COLUMN failed_reader INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN failures INTEGER NOT NULL DEFAULT 0;

-- A page whose text a later reading changed, as it was up to `reading`. Chats point into that text.
CREATE TABLE former_pages (
    document   TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    reading    INTEGER NOT NULL,
    label      TEXT,
    text       TEXT NOT NULL,
    structure  BLOB NOT NULL,
    PRIMARY KEY (document, number, reading)
) STRICT;
