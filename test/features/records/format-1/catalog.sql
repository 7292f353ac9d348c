-- Stores of this format exist, so this file never changes.
PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
CREATE TABLE generations (
  name TEXT NOT NULL, published INTEGER NOT NULL, generation TEXT NOT NULL UNIQUE,
  layout TEXT NOT NULL, source TEXT, expires INTEGER, PRIMARY KEY (name, published)
) WITHOUT ROWID;
INSERT INTO generations
VALUES ('people', 1, '11111111111111111111111111111111', '{"record":"/list/*","id":"@id"}', NULL, NULL);
