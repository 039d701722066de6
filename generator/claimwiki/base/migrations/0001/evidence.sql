-- Each `body` is the record's JSON for that thing.
CREATE TABLE claims (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    body TEXT NOT NULL,
    author TEXT,
    research TEXT,
    retraction TEXT
);
CREATE INDEX retracted_claims ON claims (position) WHERE retraction IS NOT NULL;
CREATE TABLE claim_sources (
    source TEXT NOT NULL,
    claim TEXT NOT NULL,
    PRIMARY KEY (claim, source)
) WITHOUT ROWID;
CREATE INDEX claims_by_source ON claim_sources (source);
-- Two investigations may come to the same claim.
CREATE TABLE claim_research (
    research TEXT NOT NULL,
    claim TEXT NOT NULL,
    PRIMARY KEY (research, claim)
) WITHOUT ROWID;

-- The newest review of a source is the one in force.
CREATE TABLE source_reviews (
    position INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    time TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX reviews_by_source ON source_reviews (source, position);

CREATE TABLE conflicts (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    research TEXT,
    body TEXT NOT NULL
);
CREATE TABLE conflict_claims (
    claim TEXT NOT NULL,
    conflict TEXT NOT NULL,
    PRIMARY KEY (claim, conflict)
) WITHOUT ROWID;

CREATE TABLE observations (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    claim TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX observations_by_claim ON observations (claim);

-- The rest is derived from the record.
CREATE TABLE adopted_log (checkpoint BLOB NOT NULL);
-- The newest revision of each page in which a claim quotes a source.
CREATE TABLE published_evidence (
    claim TEXT NOT NULL,
    source TEXT NOT NULL,
    page TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (claim, source, page)
) WITHOUT ROWID;
CREATE INDEX published_by_source ON published_evidence (source);
CREATE TABLE dropped_observations (
    page TEXT NOT NULL,
    observation TEXT NOT NULL,
    PRIMARY KEY (page, observation)
) WITHOUT ROWID;
