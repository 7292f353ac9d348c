-- Stores of this format exist, so this file never changes.
PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
CREATE TABLE about (length INTEGER NOT NULL, sequence INTEGER NOT NULL, modified INTEGER NOT NULL);
CREATE TABLE texts (name TEXT PRIMARY KEY, text TEXT NOT NULL);
CREATE TABLE ancestors (key INTEGER PRIMARY KEY, name TEXT NOT NULL, xml TEXT NOT NULL, namespaces TEXT NOT NULL);
CREATE TABLE records (
  position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, parent INTEGER NOT NULL, lead TEXT NOT NULL, xml TEXT NOT NULL
);
CREATE INDEX records_by_parent ON records (parent);
CREATE TABLE changes (sequence INTEGER PRIMARY KEY, position INTEGER NOT NULL UNIQUE);
CREATE TABLE fields (number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE VIRTUAL TABLE words USING fts5(
  f0, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14, f15, rest, tagged,
  content='', contentless_delete=1, tokenize='ascii'
);

INSERT INTO about VALUES (2, 1, 1000);
INSERT INTO texts VALUES ('tail', '</list>');
INSERT INTO ancestors VALUES (1, 'list', '<list/>', '');
INSERT INTO records VALUES (1, 'a', 1, '<list>', '<p id="a"/>'), (2, 'b', 1, '', '<p id="b"/>');
INSERT INTO changes VALUES (1, 2);
INSERT INTO fields VALUES (0, 'name'), (16, 'late');
INSERT INTO words (rowid, f0) VALUES (1, 'zoe');
INSERT INTO words (rowid, rest, tagged) VALUES (2, 'Den Haag', replace('|16|den |16|haag', '|', char(0xE000)));
