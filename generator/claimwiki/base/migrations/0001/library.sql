-- Imported files, and the trees and layouts read from them, as LZ4 frames. `sha256` is of the
-- bytes before compression.
CREATE TABLE library_blobs (
    sha256 TEXT PRIMARY KEY,
    data BLOB NOT NULL
);

-- `name` is the imported name less its date. `path` is what a live collection follows, or what a
-- snapshot was last read from. `fingerprint` and `last_import` answer a repeated import.
CREATE TABLE collections (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    live INTEGER NOT NULL,
    fingerprint TEXT,
    last_import TEXT,
    following TEXT NOT NULL DEFAULT '{}'
);

-- A row is never changed. `body` is the Version as JSON, and `contents` names the blobs that
-- restore it.
CREATE TABLE collection_versions (
    collection TEXT NOT NULL REFERENCES collections (id),
    number INTEGER NOT NULL,
    body TEXT NOT NULL,
    contents TEXT NOT NULL,
    PRIMARY KEY (collection, number)
);

-- The tables below index each collection's latest version, and follow from its blobs.
-- A tree is a card's bookmarks, or a whole plain file's, whose `card` is empty.
CREATE TABLE bookmark_trees (
    id INTEGER PRIMARY KEY,
    collection TEXT NOT NULL REFERENCES collections (id),
    card TEXT NOT NULL,
    position INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    UNIQUE (collection, card)
);

-- Here and in `bookmarks`, `slot` is the tree's id shifted left by 24 bits, plus the position in
-- the tree. A tree's first folder is its nameless top.
CREATE TABLE bookmark_folders (
    slot INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    route TEXT NOT NULL
);

-- `url_hash` is the CRC-32 of the URL's identity. `added` is 0 where it is unknown. `tags` has one
-- tag on each line.
CREATE TABLE bookmarks (
    slot INTEGER PRIMARY KEY,
    folder INTEGER NOT NULL,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    url_hash INTEGER NOT NULL,
    title TEXT NOT NULL,
    tags TEXT NOT NULL,
    note TEXT NOT NULL,
    added INTEGER NOT NULL,
    extra TEXT NOT NULL
);
CREATE INDEX bookmarks_by_folder ON bookmarks (folder);
CREATE INDEX bookmarks_by_url ON bookmarks (url_hash);

CREATE TABLE bookmark_tags (
    tag TEXT NOT NULL,
    slot INTEGER NOT NULL,
    PRIMARY KEY (tag, slot)
) WITHOUT ROWID;

-- The rowid is the bookmark's slot. Each Chinese character is stored as a word of its own.
CREATE VIRTUAL TABLE bookmark_words USING fts5 (title, url, folder, tags, note, content = '');

-- What was put into `bookmark_words`, which keeps no copy and needs it again to delete a row. Terms
-- with punctuation are looked for here. An LZ4 frame of UTF-8, with a line for each bookmark and
-- NUL between its columns.
CREATE TABLE bookmark_texts (
    tree INTEGER PRIMARY KEY,
    data BLOB NOT NULL
);

-- The latest layout, so that a query need not parse a whole canvas. `body` is the Node or the Edge
-- as JSON. `card` is the node whose bookmarks this one shows, `names` has a folded name on each
-- line, and `groups` is a JSON array of ids.
CREATE TABLE canvas_nodes (
    collection TEXT NOT NULL,
    id TEXT NOT NULL,
    alias TEXT,
    kind TEXT NOT NULL,
    card TEXT NOT NULL,
    names TEXT NOT NULL,
    groups TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (collection, id)
);

CREATE TABLE canvas_edges (
    collection TEXT NOT NULL,
    start_node TEXT NOT NULL,
    end_node TEXT NOT NULL,
    body TEXT NOT NULL
);
