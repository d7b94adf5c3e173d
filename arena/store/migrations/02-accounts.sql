-- At most one row: how this home's contest is run.
CREATE TABLE contest (only INTEGER PRIMARY KEY CHECK (only = 1), rules TEXT NOT NULL);  -- JSON

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    handle TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    email TEXT NOT NULL,
    student_id TEXT NOT NULL,
    deadline TEXT NOT NULL,    -- empty, or the author's own
    revoked INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    last_login TEXT NOT NULL DEFAULT ''
);

CREATE TABLE invitations (
    id INTEGER PRIMARY KEY,
    link_hash TEXT NOT NULL UNIQUE,
    code_hash TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    note TEXT NOT NULL,
    uses INTEGER,              -- null for any number
    used INTEGER NOT NULL,
    expires_at TEXT NOT NULL,  -- empty for never
    revoked INTEGER NOT NULL,
    created_by INTEGER NOT NULL REFERENCES accounts,
    created_at TEXT NOT NULL
);

CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,     -- SHA-256; the token itself is never stored
    account INTEGER NOT NULL REFERENCES accounts,
    kind TEXT NOT NULL,
    created_at TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE owners (
    bot TEXT PRIMARY KEY,      -- a name, with all of its versions
    account INTEGER NOT NULL REFERENCES accounts
) WITHOUT ROWID;
