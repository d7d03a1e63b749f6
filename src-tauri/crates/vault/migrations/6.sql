-- In ISO 639-3. Its passages stand in the index with this language's stems, so it changes only
-- when the document is read again.
ALTER TABLE documents ADD COLUMN language TEXT NOT NULL DEFAULT 'eng';
