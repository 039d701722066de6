-- The bytes are in drafts/<sha256>.json. A page has at most one pending draft.
CREATE TABLE drafts (
    position INTEGER PRIMARY KEY,
    sha256 TEXT NOT NULL UNIQUE,
    page TEXT NOT NULL,
    parent TEXT,
    research TEXT,
    summary TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('pending', 'superseded', 'approved', 'rejected', 'rework')),
    decided_by TEXT,
    note TEXT
);
CREATE UNIQUE INDEX one_pending_draft ON drafts (page) WHERE state = 'pending';
CREATE INDEX drafts_by_page ON drafts (page);
