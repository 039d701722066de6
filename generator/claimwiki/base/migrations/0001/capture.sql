-- A row is never changed. `body` is the Source as JSON; the other columns are for lookups.
CREATE TABLE sources (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    url_identity TEXT NOT NULL,
    status TEXT NOT NULL,
    retrieved TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX sources_by_url ON sources (url_identity, retrieved, position);
