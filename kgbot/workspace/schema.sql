-- Format 1 of kgbot.sqlite. Records are MessagePack, and blobs marked "packed" are zlib streams.

CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB NOT NULL);

CREATE TABLE files (
    key TEXT PRIMARY KEY,
    path BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER  -- NULL until the file has been built without a problem
);

-- A row is one version of a document. Readers see those of the current snapshot, marked
-- `published`. A writer marks those that it wants next, and one transaction switches everybody.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL,
    wanted INTEGER NOT NULL DEFAULT 1,
    published INTEGER NOT NULL DEFAULT 0,
    file TEXT NOT NULL,
    entry BLOB NOT NULL,
    recipe BLOB NOT NULL,
    triples INTEGER NOT NULL
);
CREATE INDEX documents_by_key ON documents (key);
CREATE INDEX documents_by_file ON documents (file);

CREATE TABLE heads (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    -- The Document as its reader gave it, without the text.
    head BLOB NOT NULL
);

-- A row is one block of a document.
CREATE TABLE parts (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    shared BLOB NOT NULL,  -- packed N-Triples that other parts may state too
    counts BLOB NOT NULL,  -- packed
    text BLOB NOT NULL,  -- packed UTF-8
    analysis BLOB NOT NULL,  -- packed, without decisions
    own BLOB NOT NULL,  -- packed N-Triples that no other part states
    PRIMARY KEY (document, start)
);

CREATE TABLE names (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    name TEXT NOT NULL,
    taxon TEXT,
    status TEXT,
    mentions INTEGER NOT NULL,
    example BLOB
);
CREATE INDEX names_by_document ON names (document);
CREATE INDEX names_to_review ON names (status, name, taxon, document, mentions)
    WHERE status IS NOT NULL;

-- The rest is the shared triples of the current snapshot.
CREATE TABLE totals (
    resource TEXT PRIMARY KEY,
    mentions INTEGER NOT NULL,
    documents INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE taxa (
    key TEXT PRIMARY KEY,
    parent TEXT,
    record BLOB NOT NULL,
    triples BLOB NOT NULL  -- packed
);

CREATE TABLE former_taxa (key TEXT PRIMARY KEY, record BLOB NOT NULL)
