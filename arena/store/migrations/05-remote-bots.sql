-- A bot that plays from its author's machine. Its versions are in `bots`, and its owner in `owners`.
CREATE TABLE remote_bots (
    name TEXT PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,  -- SHA-256; the token itself is never stored
    fingerprint TEXT NOT NULL    -- what its author says of the latest version's files
) WITHOUT ROWID;
