CREATE TABLE bundles (digest TEXT PRIMARY KEY, data BLOB NOT NULL);

CREATE TABLE bots (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    version INTEGER NOT NULL,  -- 0 for a draft
    bundle TEXT NOT NULL REFERENCES bundles,
    launch TEXT NOT NULL,      -- JSON: recipe, args and env
    house INTEGER NOT NULL,
    author TEXT NOT NULL,
    note TEXT NOT NULL,
    submitted_at TEXT NOT NULL,
    clock_share REAL NOT NULL
);
CREATE UNIQUE INDEX bot_versions ON bots (name, version) WHERE version > 0;

CREATE TABLE tournaments (
    name TEXT PRIMARY KEY,
    format TEXT NOT NULL,
    settings TEXT NOT NULL,    -- JSON
    games_per_pairing INTEGER NOT NULL,  -- 0 where the format decides
    parameters TEXT NOT NULL DEFAULT '{}',  -- JSON
    stopped INTEGER NOT NULL DEFAULT 0,  -- a format that may stop early wants no more
    created_at TEXT NOT NULL,
    last_run INTEGER NOT NULL, -- rises each time any tournament is run
    last_game INTEGER NOT NULL DEFAULT 0  -- the highest number given to a game
);

CREATE TABLE entrants (
    tournament TEXT NOT NULL REFERENCES tournaments,
    slot INTEGER NOT NULL,
    bot INTEGER NOT NULL REFERENCES bots,
    PRIMARY KEY (tournament, slot)
) WITHOUT ROWID;

CREATE TABLE withdrawals (
    tournament TEXT NOT NULL REFERENCES tournaments,
    slot INTEGER NOT NULL,
    disqualified INTEGER NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (tournament, slot)
) WITHOUT ROWID;

CREATE TABLE openings (
    tournament TEXT NOT NULL REFERENCES tournaments,
    number INTEGER NOT NULL,
    moves TEXT NOT NULL,
    position BLOB NOT NULL,    -- the same for positions that are mirror images
    PRIMARY KEY (tournament, number)
) WITHOUT ROWID;
CREATE INDEX opening_positions ON openings (tournament, position);

-- How far each pairing has been planned, which is how a lost game is noticed.
CREATE TABLE pairings (
    tournament TEXT NOT NULL REFERENCES tournaments,
    first INTEGER NOT NULL,
    second INTEGER NOT NULL,
    pairs INTEGER NOT NULL,
    PRIMARY KEY (tournament, first, second)
) WITHOUT ROWID;

-- Narrow, so that rating a million games reads little. `result` is null until it is played.
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    tournament TEXT NOT NULL REFERENCES tournaments,
    number INTEGER NOT NULL,
    black INTEGER NOT NULL,    -- slots
    white INTEGER NOT NULL,
    opening INTEGER NOT NULL,
    black_seed INTEGER NOT NULL,
    white_seed INTEGER NOT NULL,
    result TEXT,
    reason TEXT,
    line INTEGER,              -- a hash of the moves
    set_aside TEXT             -- why the arena could not play it
);
CREATE UNIQUE INDEX game_numbers ON games (tournament, number);
CREATE UNIQUE INDEX game_identities ON games (tournament, black, white, opening);
CREATE INDEX unplayed_games ON games (tournament, number) WHERE result IS NULL;

CREATE TABLE records (
    game INTEGER PRIMARY KEY REFERENCES games,
    record TEXT NOT NULL,      -- JSON, without the logs
    logs BLOB NOT NULL,        -- JSON, deflated
    digest TEXT NOT NULL       -- SHA-256 of the plan, the record and the logs
);
