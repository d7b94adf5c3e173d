-- The tournaments that the server directs, and what is wanted of each. The ladder has a row
-- once it has been paused.
CREATE TABLE hosted (
    tournament TEXT PRIMARY KEY,
    wish TEXT NOT NULL,                   -- running, paused or cancelled
    revision INTEGER NOT NULL DEFAULT 1,  -- rises with each change that a director must notice
    settled INTEGER NOT NULL DEFAULT 0,   -- a director has done all it can for this revision
    failure TEXT NOT NULL DEFAULT ''      -- why its director failed, or why the arena cancelled it
);

CREATE TABLE challenges (
    id INTEGER PRIMARY KEY,
    tournament TEXT NOT NULL UNIQUE REFERENCES tournaments,
    account INTEGER NOT NULL REFERENCES accounts,
    made_at TEXT NOT NULL
);
CREATE INDEX challengers ON challenges (account, made_at);

-- Why each of the names in the rules' list of disqualified bots is there.
CREATE TABLE disqualifications (
    bot TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    made_at TEXT NOT NULL
) WITHOUT ROWID;

-- What each disqualification did, so that undoing it leaves other withdrawals alone.
CREATE TABLE disqualified_entrants (
    bot TEXT NOT NULL REFERENCES disqualifications ON DELETE CASCADE,
    tournament TEXT NOT NULL REFERENCES tournaments,
    slot INTEGER NOT NULL,
    PRIMARY KEY (bot, tournament, slot)
) WITHOUT ROWID;
