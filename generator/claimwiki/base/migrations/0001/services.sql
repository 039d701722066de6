-- Deep research that a service runs for an investigation. `body` is the OutsideRun as JSON.
CREATE TABLE outside_runs (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    research TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX outside_runs_by_research ON outside_runs (research, position);
