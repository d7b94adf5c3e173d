-- What was handed in, stored before its author is told that it has been received.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts,
    name TEXT NOT NULL,
    received_at TEXT NOT NULL,
    state TEXT NOT NULL,       -- queued, building, checking; then accepted or rejected
    version INTEGER,           -- of the bot `name`, once accepted
    filename TEXT NOT NULL DEFAULT '',
    note TEXT NOT NULL DEFAULT '',
    bundle TEXT NOT NULL DEFAULT '',     -- in `bundles`, until it is rejected
    held INTEGER NOT NULL DEFAULT 0,     -- queued, but the arena cannot try it for now
    error TEXT NOT NULL DEFAULT '',      -- why it is rejected or held
    recipe TEXT NOT NULL DEFAULT '{"language":"","protocol":"stdio","build":[],"run":[]}',
    findings TEXT NOT NULL DEFAULT '{}'  -- JSON: checks, warnings and logs
);
CREATE INDEX submissions_by_account ON submissions (account, id);
CREATE INDEX submissions_by_state ON submissions (state);
