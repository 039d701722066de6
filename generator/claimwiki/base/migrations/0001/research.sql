-- `body` is the Investigation as JSON. Only its state, budget and history ever change.
CREATE TABLE investigations (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    body TEXT NOT NULL
);

-- The frozen scope: one ScopeUrl a row, and one Card for each card that holds a bookmark of it.
CREATE TABLE research_scope (
    research TEXT NOT NULL REFERENCES investigations (id),
    position INTEGER NOT NULL,
    url_identity TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (research, position),
    UNIQUE (research, url_identity)
);
CREATE TABLE research_cards (
    research TEXT NOT NULL REFERENCES investigations (id),
    id TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (research, id)
);

-- Rows are only added. A question's last row is its answer.
CREATE TABLE research_answers (
    position INTEGER PRIMARY KEY,
    research TEXT NOT NULL REFERENCES investigations (id),
    question TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX research_answers_by_research ON research_answers (research, position);

CREATE TABLE research_waivers (
    research TEXT NOT NULL REFERENCES investigations (id),
    url_identity TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (research, url_identity)
);

-- URLs outside the scope that were fetched for an investigation.
CREATE TABLE research_finds (
    position INTEGER PRIMARY KEY,
    research TEXT NOT NULL REFERENCES investigations (id),
    url_identity TEXT NOT NULL,
    url TEXT NOT NULL,
    UNIQUE (research, url_identity)
);

-- `lease` names a lock file that the caller holds while its call runs.
CREATE TABLE research_operations (
    position INTEGER PRIMARY KEY,
    research TEXT NOT NULL REFERENCES investigations (id),
    id TEXT NOT NULL,
    request_sha256 TEXT NOT NULL,
    state TEXT NOT NULL,
    lease TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (research, id)
);
CREATE INDEX research_operations_by_request ON research_operations (research, request_sha256);

-- The sum of the operations' costs, written in the same transaction as they are.
CREATE TABLE research_spending (
    research TEXT NOT NULL REFERENCES investigations (id),
    kind TEXT NOT NULL,
    amount INTEGER NOT NULL,
    PRIMARY KEY (research, kind)
);

-- Sources of which some text was sent to an agent over MCP.
CREATE TABLE shown_sources (source TEXT PRIMARY KEY) WITHOUT ROWID;
