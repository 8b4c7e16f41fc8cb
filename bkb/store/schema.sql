-- Files are named relative to the workspace when they lie in it. Dates are seconds since the epoch.

CREATE TABLE bank (source TEXT NOT NULL, target TEXT NOT NULL, root TEXT);

-- Every distinct pair. It is in the bank while a published source or a confirmation has it.
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key INTEGER NOT NULL,  -- a hash of the two texts
    is_term INTEGER NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    context TEXT NOT NULL,
    seen REAL NOT NULL
);
CREATE INDEX pairs_by_key ON pairs (key);

-- What the files say.

CREATE TABLE requests (path TEXT PRIMARY KEY, role TEXT NOT NULL, original TEXT);

-- One reading of one file. A build adds readings unpublished, then swaps them all in at once.
CREATE TABLE readings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file TEXT NOT NULL,
    stamp TEXT NOT NULL,  -- changes with the file's bytes and with how they are to be read
    penalty INTEGER NOT NULL,
    tally TEXT,
    is_published INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE occurrences (
    pair INTEGER NOT NULL,
    reading INTEGER NOT NULL,
    position INTEGER NOT NULL,
    line INTEGER NOT NULL,
    date INTEGER,
    codes TEXT NOT NULL,
    digest INTEGER NOT NULL DEFAULT 0,  -- of the unit's text in the file, to know it by next time
    PRIMARY KEY (pair, reading)
) WITHOUT ROWID;

-- What the translator decided. No build may lose any of it.

CREATE TABLE confirmations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    segment INTEGER UNIQUE,  -- a hash of the segment's place; NULL for a term or a correction
    pair INTEGER NOT NULL,
    file TEXT,
    line INTEGER NOT NULL,
    date REAL NOT NULL,
    codes TEXT NOT NULL,
    earlier TEXT NOT NULL,  -- the target before, which an unsaved file may still have
    replaced_by INTEGER NOT NULL DEFAULT 0  -- a reading in which the segment has changed since
);
CREATE INDEX confirmations_by_pair ON confirmations (pair);

CREATE TABLE forgotten (key INTEGER PRIMARY KEY);

CREATE TABLE structures (key INTEGER PRIMARY KEY, date REAL NOT NULL, body TEXT NOT NULL);

-- Segments that were typed in or drafted, and not confirmed since.
CREATE TABLE unconfirmed (
    segment INTEGER PRIMARY KEY,
    file TEXT NOT NULL,
    source TEXT NOT NULL,
    context TEXT NOT NULL,
    finished TEXT NOT NULL  -- the translation that it had before, if any
);

-- Drafts that went into a file with no way to mark them, whatever it is called now.
CREATE TABLE drafts (key INTEGER PRIMARY KEY);

-- What is derived.

CREATE TABLE generation (
    number INTEGER NOT NULL,
    format INTEGER NOT NULL,
    checksum TEXT NOT NULL,
    last_change INTEGER NOT NULL
);

-- Pairs that decisions have touched since the generation was made.
CREATE TABLE changes (number INTEGER PRIMARY KEY AUTOINCREMENT, pair INTEGER NOT NULL);
