-- When each cited URL last gave a clear answer to `recheck`.
CREATE TABLE rechecks (url_identity TEXT PRIMARY KEY, time TEXT NOT NULL) WITHOUT ROWID;
